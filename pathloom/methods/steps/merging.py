"""One network of the interactome's arcs and the signed network's, complexes and molecules too."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from pathloom.model.network import Ints, Mask, Network, cost_of, frozen
from pathloom.model.nodes import kinds_of, members_of


@lru_cache(maxsize=4)
def spelled_in(interactome: Network, signed: Network) -> Ints:
    """For each node of the signed network, its number in the interactome, or -1."""
    index, names = interactome.index, interactome.names
    numbers = np.array([index.get(node, -1) for node in signed.ids], int)
    others = signed.ids[(numbers < 0) & (kinds_of(signed) == "protein")]
    taken = set(numbers.tolist())
    for label, protein in (names.identify(others, index) if names else {}).items():
        if protein in index and index[protein] not in taken:
            taken.add(index[protein])
            numbers[signed.index[label]] = index[protein]
    return frozen(numbers)


def merge(interactome: Network, signed: Network | None) -> tuple[Network, Ints]:
    """The arcs of both, and each one's number in the signed network, or -1.

    The interactome's proteins keep their numbers, and complexes and molecules follow them.
    """
    if signed is None:
        return interactome, np.full(interactome.arc_count, -1)
    number, nodes = _numbered(interactome, signed)
    usable = np.flatnonzero((number[signed.tails] >= 0) & (number[signed.heads] >= 0))
    if not len(usable):
        return interactome, np.full(interactome.arc_count, -1)
    extra = number >= interactome.protein_count
    count = interactome.protein_count + int(extra.sum())
    own = interactome.tails.astype(np.int64) * count + interactome.heads
    added = number[signed.tails[usable]] * count + number[signed.heads[usable]]
    keys, place = np.unique(np.concatenate([own, added]), return_inverse=True)
    own_place, added_place = place[: len(own)], place[len(own) :]
    in_signed = np.full(len(keys), -1)
    in_signed[added_place] = usable

    def both(name: str) -> tuple[np.ndarray, np.ndarray]:
        ours, theirs = np.zeros((2, len(keys)), getattr(signed, name).dtype)
        ours[own_place] = getattr(interactome, name)
        theirs[added_place] = getattr(signed, name)[usable]
        return ours, theirs

    def either(name: str) -> Mask:
        return np.logical_or(*both(name))

    ours, theirs = both("sign")
    sign = np.where((theirs != 0) | both("both_signs")[1], theirs, ours)
    confidence = both("confidence")[1]
    confidence[own_place] = interactome.confidence
    network = replace(
        interactome,
        ids=frozen(np.concatenate([interactome.ids, signed.ids[extra]])),
        id_hashes=frozen(np.concatenate([interactome.id_hashes, signed.id_hashes[extra]])),
        tails=frozen(keys // count, np.int32),
        heads=frozen(keys % count, np.int32),
        confidence=frozen(confidence),
        cost=frozen(cost_of(confidence)),
        directed=frozen(either("directed")),
        sign=frozen(sign, np.int8),
        both_signs=frozen(either("both_signs") & (sign == 0)),
        disputed=frozen(either("disputed") | (ours * theirs < 0)),
        transcriptional=frozen(either("transcriptional")),
        nodes=nodes,
    )
    return network, in_signed


def _numbered(interactome: Network, signed: Network) -> tuple[Ints, pd.DataFrame | None]:
    """Each signed node's number in the merged network, or -1; and the nodes that it describes."""
    number = spelled_in(interactome, signed).copy()
    is_extra = (number < 0) & (kinds_of(signed) != "protein")
    is_cut = (number >= 0) & interactome.mask(interactome.left_out)[number]
    is_cut |= signed.mask(signed.left_out)
    is_extra &= ~is_cut
    number[is_cut] = -1
    if signed.nodes is None or not is_extra.any():
        return number, interactome.nodes
    nodes = signed.nodes.set_index("id")
    members, symbols = (nodes[column].to_dict() for column in ("members", "member_symbols"))
    for node, own in members_of(signed).items():
        left, name = own[number[own] >= 0], signed.ids[node]
        is_extra[node] &= len(left) > is_cut[own].sum()
        labels = dict(zip(members[name].split("|"), symbols[name].split("|"), strict=True))
        spelled = dict(zip(signed.ids[left], interactome.ids[number[left]], strict=True))
        members[name] = "|".join(spelled.values())
        symbols[name] = "|".join(labels[member] for member in spelled)
    number[is_extra] = interactome.protein_count + np.arange(is_extra.sum())
    return number, nodes.assign(members=members, member_symbols=symbols).reset_index()
