"""Every step that a signal might take, and how well the lab's knowledge supports it."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy import sparse

from pathloom.kernels.neighbourhoods import shared_neighbours
from pathloom.kernels.traversal import arcs_within
from pathloom.knowledge.memberships import Memberships, joint_profiles
from pathloom.model.network import Floats, Ints, Mask, Network, cost_of, frozen

# A step's support, from the quantile q of its interaction's confidence, is BINDING · q^8, plus
# CURATED + q^4 if a sign or the signed network states it.
BINDING, CURATED = 0.05, 0.2
# What a curated step counts for if the interactome gives it no direction, or only the other one.
UNCONFIRMED, OPPOSED = 0.6, 0.25
# What a step along an undirected interaction counts for.
UNDIRECTED = 0.25
LEAST_SUPPORT = 1e-9
# The likeness that any two proteins are granted, so that unstudied ones can take part.
LEAST_LIKENESS = 0.025
# Proteins this alike are a family, whose members work side by side more often than in a row.
FAMILY_LIKENESS, WITHIN_FAMILY = 0.6, 0.3
# Walks over the whole network skip a step that is below this share at both of its ends.
NEGLIGIBLE_SHARE = 0.004


@dataclass(frozen=True, eq=False)
class Steps:
    """The interactome's arcs and the signed network's, in the interactome's numbering."""

    network: Network
    # For each arc, from 0 to 1: its support times the likeness of its ends.
    strength: Floats
    # The same for choosing routes: raised where the step is among the best that its ends have.
    merit: Floats
    # Whether it is curated, and the interactome gives it that direction too.
    confirmed: Mask
    # The strength of all the steps that leave and that enter each protein.
    leaving: Floats
    entering: Floats
    # One step of a walk along the arcs, and of one against them.
    forward: sparse.csr_array
    backward: sparse.csr_array

    def among(self, inside: Mask) -> Ints:
        """The arcs with both ends inside."""
        return arcs_within(self.network.outgoing.start, self.network.heads, inside)


@lru_cache(maxsize=4)
def steps_of(interactome: Network, signed: Network | None, sets: tuple[Memberships, ...]) -> Steps:
    network, is_curated, ways, likeness = _outline(
        interactome.original, signed and signed.original, sets
    )
    if interactome is not interactome.original:
        own = ways[0]
        network = network.reweighted(
            np.where(own >= 0, interactome.confidence[own], network.confidence)
        )
    tails, heads, count = network.tails, network.heads, network.protein_count
    # An arc that the interactome lacks has the number -1, and so takes the appended value.
    quantile = np.maximum(*(np.append(interactome.quantiles, 0)[arcs] for arcs in ways))
    confirmed, opposed = (np.append(interactome.directed, False)[arcs] for arcs in ways)
    agreement = np.select([confirmed, opposed], [1, OPPOSED], UNCONFIRMED)
    support = BINDING * quantile**8 + is_curated * (CURATED + quantile**4) * agreement
    support = support * np.where(network.directed, 1, UNDIRECTED) + LEAST_SUPPORT

    if likeness is None:
        likeness = _products(_partner_profiles(network, support), tails, heads)
    strength = support * (LEAST_LIKENESS + likeness)
    strength /= strength.max()
    best_out, best_in = np.zeros(count), np.zeros(count)
    np.maximum.at(best_out, tails, strength)
    np.maximum.at(best_in, heads, strength)
    merit = strength / (best_out[tails] * best_in[heads]) ** 0.25
    merit[(likeness > FAMILY_LIKENESS) & ~confirmed & bool(sets)] *= WITHIN_FAMILY

    leaving, entering = (np.bincount(end, strength, count).astype(float) for end in (tails, heads))
    onward, back = strength / leaving[tails], strength / entering[heads]
    kept = np.maximum(onward, back) > NEGLIGIBLE_SHARE
    forward = sparse.csr_array((onward[kept], (heads[kept], tails[kept])), (count, count))
    backward = sparse.csr_array((back[kept], (tails[kept], heads[kept])), (count, count))
    return Steps(
        network, strength, merit, confirmed & is_curated, leaving, entering, forward, backward
    )


@lru_cache(maxsize=4)
def _outline(
    interactome: Network, signed: Network | None, sets: tuple[Memberships, ...]
) -> tuple[Network, Mask, tuple[Ints, Ints], Floats | None]:
    """What no weight changes, and so serves all of a network's reweighted copies.

    That is the merged network; which arcs are curated; each one's number in the interactome, and
    that of its reverse; and how alike its ends are in their sets, if there are any.
    """
    network, is_curated = _merged(interactome, signed)
    tails, heads = network.tails, network.heads
    ways = interactome.find_arcs(tails, heads), interactome.find_arcs(heads, tails)
    profiles = joint_profiles(sets, np.arange(network.protein_count)) if sets else None
    return (
        network,
        is_curated,
        ways,
        None if profiles is None else _products(profiles, tails, heads),
    )


@lru_cache(maxsize=4)
def spelled_in(interactome: Network, signed: Network) -> dict[int, str]:
    """The signed network's id for each protein of the interactome that it has."""
    index, names = interactome.index, interactome.names
    found = {index[protein]: protein for protein in signed.ids if protein in index}
    others = [protein for protein in signed.ids if protein not in index]
    for label, protein in (names.identify(others, index) if names else {}).items():
        if protein in index:
            found.setdefault(index[protein], label)
    return found


def _merged(interactome: Network, signed: Network | None) -> tuple[Network, Mask]:
    """The arcs of both, with every direction and sign that either states; and which are curated."""
    has_sign = (interactome.sign != 0) | interactome.both_signs
    if signed is None:
        return interactome, has_sign
    count = interactome.protein_count
    # A protein that a job's filters cut off must not come back through the signed network.
    degrees = np.bincount(np.concatenate([interactome.tails, interactome.heads]), minlength=count)
    number = np.full(signed.protein_count, -1)
    spelled = spelled_in(interactome, signed)
    number[signed.numbers(spelled.values())] = list(spelled)
    number[degrees[number] == 0] = -1
    usable = np.flatnonzero((number[signed.tails] >= 0) & (number[signed.heads] >= 0))
    if not len(usable):
        return interactome, has_sign
    own = interactome.tails.astype(np.int64) * count + interactome.heads
    added = number[signed.tails[usable]] * count + number[signed.heads[usable]]
    keys, place = np.unique(np.concatenate([own, added]), return_inverse=True)
    own_place, added_place = place[: len(own)], place[len(own) :]

    def either(in_interactome: Mask, in_signed: Mask) -> Mask:
        stated = np.zeros(len(keys), bool)
        stated[own_place] = in_interactome
        stated[added_place] |= in_signed[usable]
        return stated

    activates, inhibits = (
        either(*((each.sign == sign) | each.both_signs for each in (interactome, signed)))
        for sign in (1, -1)
    )
    confidence = np.empty(len(keys))
    confidence[added_place] = signed.confidence[usable]
    confidence[own_place] = interactome.confidence
    network = replace(
        interactome,
        tails=frozen(keys // count, np.int32),
        heads=frozen(keys % count, np.int32),
        confidence=frozen(confidence),
        cost=frozen(cost_of(confidence)),
        directed=frozen(either(interactome.directed, signed.directed)),
        sign=frozen(activates.astype(np.int8) - inhibits, np.int8),
        both_signs=frozen(activates & inhibits),
        disputed=frozen(activates & inhibits),
        transcriptional=frozen(np.zeros(len(keys), bool)),
    )
    return network, either(has_sign, np.ones(signed.arc_count, bool))


def _partner_profiles(network: Network, support: Floats) -> sparse.csr_array:
    """With no sets, proteins are alike if they have the same partners."""
    count = network.protein_count
    ends = network.tails, network.heads
    arcs = sparse.csr_array((support / support.max(), ends), (count, count))
    partners = (arcs + arcs.T + sparse.eye_array(count)).tocsr()
    return Memberships(network.ids, network.ids, partners).profiles


def _products(rows: sparse.csr_array, ones: Ints, others: Ints) -> Floats:
    """The product of each pair of rows. The kernel wants a square matrix, so it is padded."""
    start = np.pad(rows.indptr, (0, max(rows.shape[1] - rows.shape[0], 0)), "edge")
    arrays = (np.array(each, np.int32) for each in (start, rows.indices))
    ends = (np.array(each, np.int32) for each in (ones, others))
    return shared_neighbours(*arrays, rows.data, np.zeros(len(start)), *ends)[1]
