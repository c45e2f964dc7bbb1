"""Every step that a signal might take, and how well the lab's knowledge supports it."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from scipy import sparse

from pathloom.kernels.neighbourhoods import shared_neighbours
from pathloom.kernels.traversal import arcs_within
from pathloom.knowledge.memberships import Memberships, joint_profiles, memberships_of
from pathloom.methods.steps.merging import merge
from pathloom.model.context import Context
from pathloom.model.network import Floats, Ints, Mask, Network, per_network
from pathloom.model.nodes import kinds_of, members_of
from pathloom.problem import Problem

# scripts/fit_cascade.py fits these. A step's support, from the quantile q of its interaction's
# confidence and the weight w of the evidence for its sign, is BINDING · q^6 + w² · (UNSEEN + q³).
BINDING, UNSEEN = 0.012, 1.6
# What a step counts for if its direction is unknown, or is not the one that the interactome gives.
UNSURE = 0.25
# The likeness that any two proteins are granted, so that unstudied ones can take part; and the
# power of the likeness in a step's strength.
LEAST_LIKENESS, LIKENESS_POWER = 0.01, 1.45
NEXT_TO_NOTHING = 1e-9


@dataclass(frozen=True, eq=False)
class Steps:
    """``network`` has the interactome's arcs and the signed network's.

    The interactome's proteins keep their numbers, and complexes and small molecules follow them.
    Its ``sign``, ``directed``, ``disputed`` and ``transcriptional`` hold for each step.
    """

    network: Network
    # For each arc, from 0 to 1: its support, times the likeness and the expression of its ends.
    strength: Floats
    # The weight of the evidence for its sign, from 0 to 1; 0 if it is only an interaction.
    evidence: Floats
    # How alike its ends are in their GO processes and gene sets, from 0 to 1.
    likeness: Floats
    # Its number in the signed network, or -1.
    in_signed: Ints
    # For each node, shares of the interactome's proteins that sum to 1: itself, a complex's
    # members, or a molecule's partners.
    stands_for: sparse.csr_array

    @cached_property
    def membership(self) -> Mask:
        """Which arcs lead from a member to its complex. A member that inhibits it has none."""
        return _arcs_of_complexes(self.network.original)[0] & (self.network.sign > 0)

    def among(self, inside: Mask) -> Ints:
        """The arcs with both ends inside."""
        return arcs_within(self.network.outgoing.start, self.network.heads, inside)


def steps_for(problem: Problem) -> Steps:
    """The steps of a problem's interactome and signed network, weighed by all its knowledge."""
    sets = tuple(memberships_of(problem).values())
    return steps_of(problem.network, problem.signed_network, sets, problem.context)


@lru_cache(maxsize=4)
def steps_of(
    interactome: Network,
    signed: Network | None,
    sets: tuple[Memberships, ...] = (),
    context: Context | None = None,
) -> Steps:
    """The first call for a network weighs every arc, and later ones return the same object."""
    network, in_signed, ways, stands_for, likeness = _outline(
        interactome.original, signed and signed.original, sets
    )
    if interactome is not interactome.original:
        own = ways[0]
        network = network.reweighted(
            np.where(own >= 0, interactome.confidence[own], network.confidence)
        )
    tails, heads = network.tails, network.heads
    evidence = np.where((network.sign != 0) | network.both_signs, network.confidence, 0)
    if signed is not None:
        evidence[in_signed >= 0] = signed.confidence[in_signed[in_signed >= 0]]
    # An arc that the interactome lacks has the number -1, and so takes the appended value.
    quantile = np.maximum(*(np.append(interactome.quantiles, 0)[arcs] for arcs in ways))
    # No interactome has the steps of complexes and molecules, so their absence says nothing.
    quantile[np.maximum(tails, heads) >= interactome.protein_count] = 1
    along, against = (np.append(interactome.directed, False)[arcs] for arcs in ways)
    cube = quantile**2 * quantile
    support = BINDING * cube**2 + evidence**2 * (UNSEEN + cube)
    support[~network.directed | (against & ~along)] *= UNSURE
    # A change in how much of a protein is made is slower than a signal, and seldom its way.
    support[network.transcriptional] *= UNSURE**2
    support[_arcs_of_complexes(network.original)[1]] = 0
    support += NEXT_TO_NOTHING

    if likeness is None:
        likeness = row_products(_partner_profiles(network, support), tails, heads)
    strength = support * (LEAST_LIKENESS + likeness) ** LIKENESS_POWER
    if context is not None:
        presence = np.sqrt(context.presence(network))
        strength *= presence[tails] * presence[heads]
    strength /= strength.max(initial=NEXT_TO_NOTHING**2)
    return Steps(network, strength, evidence, likeness, in_signed, stands_for)


@lru_cache(maxsize=4)
def _outline(
    interactome: Network, signed: Network | None, sets: tuple[Memberships, ...]
) -> tuple[Network, Ints, list[Ints], sparse.csr_array, Floats | None]:
    """What no weight changes, and so serves all of a network's reweighted copies.

    The third is each arc's number in the interactome, and that of its reverse.
    """
    network, in_signed = merge(interactome, signed)
    tails, heads, count = network.tails, network.heads, interactome.protein_count
    of_proteins = np.maximum(tails, heads) < count
    ways = [
        np.where(of_proteins, interactome.find_arcs(*ends), -1)
        for ends in ((tails, heads), (heads, tails))
    ]
    stands_for = _stands_for(network, count)
    if not sets:
        return network, in_signed, ways, stands_for, None
    own = joint_profiles(sets, np.arange(count))
    profiles = stands_for @ own
    # A mean of unlike profiles is short, so it is given the mean of their lengths.
    wanted, lengths = stands_for @ _lengths(own), _lengths(profiles)
    profiles = (sparse.diags_array(wanted / np.maximum(lengths, 1e-9)) @ profiles).tocsr()
    return network, in_signed, ways, stands_for, row_products(profiles, tails, heads)


@per_network
def _arcs_of_complexes(network: Network) -> tuple[Mask, Mask]:
    """Which arcs lead from a member to its complex, and which from a complex to a member."""
    inward, outward = np.zeros((2, network.arc_count + 1), bool)
    for node, members in members_of(network).items():
        own = np.full(len(members), node)
        inward[network.find_arcs(members, own)] = outward[network.find_arcs(own, members)] = True
    return inward[:-1], outward[:-1]


def _stands_for(network: Network, proteins: int) -> sparse.csr_array:
    kinds = kinds_of(network)
    rows: list[Ints] = [np.flatnonzero(kinds[:proteins] == "protein")]
    columns = rows.copy()
    for node, members in members_of(network).items():
        rows.append(np.full(len(members), node))
        columns.append(members)
    is_molecule, is_protein = kinds == "molecule", kinds == "protein"
    for own, other in ((network.tails, network.heads), (network.heads, network.tails)):
        partners = is_molecule[own] & is_protein[other]
        rows.append(own[partners])
        columns.append(other[partners])
    row, column = np.concatenate(rows), np.concatenate(columns)
    shares = 1 / np.bincount(row)[row]
    return sparse.csr_array((shares, (row, column)), (network.protein_count, proteins))


def _lengths(rows: sparse.csr_array) -> Floats:
    return np.sqrt(rows.power(2).sum(axis=1))


def _partner_profiles(network: Network, support: Floats) -> sparse.csr_array:
    """With no sets, proteins are alike if they have the same partners."""
    count = network.protein_count
    ends = network.tails, network.heads
    arcs = sparse.csr_array((support / support.max(initial=NEXT_TO_NOTHING), ends), (count, count))
    partners = (arcs + arcs.T + sparse.eye_array(count)).tocsr()
    return Memberships(network.ids, network.ids, partners).profiles


def row_products(rows: sparse.csr_array, ones: Ints, others: Ints) -> Floats:
    """The product of each pair of rows. The kernel wants a square matrix, so it is padded."""
    start = np.pad(rows.indptr, (0, max(rows.shape[1] - rows.shape[0], 0)), "edge")
    arrays = (np.array(each, np.int32) for each in (start, rows.indices))
    ends = (np.array(each, np.int32) for each in (ones, others))
    return shared_neighbours(*arrays, rows.data, np.zeros(len(start)), *ends)[1]
