"""Random walks with restart, by Gauss-Seidel sweeps with Anderson acceleration."""

import math
from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints, Mask, Network, frozen, per_network

# How little every protein's share must change in a sweep, relative to that share. An absolute
# bound would leave the order of distant proteins to chance.
TOLERANCE = 1e-10
# Acceleration carries no guarantee, so sweeps after these are plain, and must converge.
ACCELERATED_SWEEPS = 150
# A small, nearly closed group of proteins converges last. It is known by the chance that two
# steps lead back, and its rows are swept more often.
TRAP_RETURN_CHANCE = 0.1
TRAP_SWEEPS = 3
# Shares below this are lost to underflow, and take no part in convergence.
NEGLIGIBLE = 1e-290


class Walk(NamedTuple):
    """Transition probabilities by the protein that they lead to, in the order of a sweep.

    Row ``i`` is protein ``proteins[i]``. It is entered from the rows
    ``origins[start[i]:start[i + 1]]`` with the ``probabilities`` beside them.
    """

    proteins: Ints
    start: Ints
    origins: Ints
    probabilities: Floats
    # The rows that one sweep updates, in order.
    schedule: Ints
    can_leave: Mask

    @classmethod
    def along(cls, network: Network, weights: Floats, reverse: bool = False) -> "Walk":
        """Steps in proportion to the arcs' ``weights``, or against the arcs if ``reverse``."""
        entering = network.outgoing if reverse else network.incoming
        left = network.heads if reverse else network.tails
        strength = np.bincount(left, weights, network.protein_count).astype(float)
        # Rows of one length in a run let the processor predict where each ends.
        proteins = frozen(np.argsort(-np.diff(entering.start), kind="stable"), np.int32)
        start, origins, probabilities, returning = _lay_out(
            proteins, *entering, frozen(weights, float), strength
        )
        traps = np.flatnonzero(returning > TRAP_RETURN_CHANCE)
        schedule = np.concatenate([np.arange(len(proteins)), np.tile(traps, TRAP_SWEEPS)])
        can_leave = strength[proteins] > 0
        return cls(proteins, start, origins, probabilities, schedule.astype(np.uint32), can_leave)

    def shares(self, restarts: list[Floats], alpha: float) -> list[Floats]:
        """The share of its time that the walk spends at each protein, for one restart or two.

        Solves ``visits = arriving + alpha * steps(visits)``, in which dead ends lose walks.
        """
        arriving = np.array([each[self.proteins] / each.max() for each in restarts], float)
        visits, before = arriving.copy(), arriving.copy()
        last_visits, last_change = np.zeros((2, *visits.shape))
        states = list(zip(arriving, visits, before, last_visits, last_change, strict=True))
        # By then even plain power iteration has left nothing that a float can hold.
        most_sweeps = 2 + math.ceil(math.log(NEGLIGIBLE) / math.log(max(alpha, NEGLIGIBLE)))
        for sweep in range(ACCELERATED_SWEEPS + most_sweeps):
            if len(states) == 2:
                _sweep_two(*self[1:5], alpha, arriving, visits)
            else:
                _sweep(*self[1:5], alpha, *states[0][:2])
            states = [each for each in states if _adjust(self.can_leave, alpha, sweep, *each)]
            if not states:
                break
        shares = np.empty(visits.shape)
        shares[:, self.proteins] = visits / visits.sum(axis=1, keepdims=True)
        return list(shares)


def restart_at(network: Network, terminals: Ints, weights: Floats | None = None) -> Floats:
    """A restart vector: each terminal's weight, or 1 if they have none, and 0 elsewhere."""
    restart = np.zeros(network.protein_count)
    restart[terminals] = 1.0 if weights is None else weights
    return restart


def personalised_pagerank(
    network: Network, restart: Floats, alpha: float, reverse: bool = False
) -> Floats:
    """The stationary distribution of a walk that restarts with probability ``1 - alpha``.

    A step takes an arc in proportion to its confidence, from head to tail if ``reverse``. A
    restart, which a dead end forces, goes to a protein in proportion to ``restart``. Each share
    is right to about nine digits, and is zero only where the walk cannot go.

    >>> network = Network.from_arcs([("EGFR", "GRB2", 0.9)])
    >>> shares = personalised_pagerank(network, network.mask(["EGFR"]) * 1.0, alpha=0.5)
    >>> shares[network.numbers(["EGFR", "GRB2"])].round(3).tolist()
    [0.667, 0.333]

    A sweep is linear in the arcs, and an interactome takes about twenty.

    Page, Brin, Motwani and Winograd (1999), The PageRank citation ranking; Walker and Ni (2011),
    Anderson acceleration for fixed-point iterations.
    """
    walk = _backward_walk(network) if reverse else _forward_walk(network)
    return walk.shares([np.asarray(restart, float)], float(alpha))[0]


def opposite_pageranks(
    network: Network, forward: Floats, backward: Floats, alpha: float
) -> list[Floats]:
    """``personalised_pagerank`` from one restart along the arcs, and from another against them."""
    along, against = _forward_walk(network), _backward_walk(network)
    if along is against:
        return along.shares([forward, backward], alpha)
    return along.shares([forward], alpha) + against.shares([backward], alpha)


@per_network
def _forward_walk(network: Network) -> Walk:
    return Walk.along(network, network.confidence)


@per_network
def _backward_walk(network: Network) -> Walk:
    """If every arc has an equal twin the other way, this is the forward walk."""
    twins = network.incoming.arcs
    if (
        np.array_equal(network.incoming.neighbours, network.heads)
        and np.array_equal(network.incoming.start, network.outgoing.start)
        and np.array_equal(network.confidence[twins], network.confidence)
    ):
        return _forward_walk(network)
    return Walk.along(network, network.confidence, reverse=True)


@kernel
def _lay_out(
    proteins: Ints, first: Ints, neighbours: Ints, arcs: Ints, weights: Floats, strength: Floats
) -> tuple[Ints, Ints, Floats, Floats]:
    row_of = np.empty(len(proteins), np.uint32)
    for row in range(len(proteins)):
        row_of[proteins[row]] = row
    # Unsigned numbers spare every look-up the test for a negative index.
    start = np.zeros(len(proteins) + 1, np.uint32)
    origins = np.empty(len(arcs), np.uint32)
    probabilities = np.empty(len(arcs))
    returning = np.zeros(len(proteins))
    filled = 0
    for row in range(len(proteins)):
        protein = proteins[row]
        for place in range(first[protein], first[protein + 1]):
            weight = weights[arcs[place]]
            if weight > 0:
                origins[filled] = row_of[neighbours[place]]
                probabilities[filled] = weight / strength[neighbours[place]]
                if strength[protein] >= weight:
                    # As if the arc had a twin the other way, which most have.
                    returning[row] += probabilities[filled] * weight / strength[protein]
                filled += 1
        start[row + 1] = filled
    return start, origins, probabilities, returning


@kernel(fastmath={"reassoc", "contract"})
def _sweep(
    start: Ints,
    origins: Ints,
    probabilities: Floats,
    schedule: Ints,
    alpha: float,
    arriving: Floats,
    visits: Floats,
) -> None:
    for row in schedule:
        inflow = 0.0
        for place in range(start[row], start[row + 1]):
            inflow += probabilities[place] * visits[origins[place]]
        visits[row] = arriving[row] + alpha * inflow


@kernel(fastmath={"reassoc", "contract"})
def _sweep_two(
    start: Ints,
    origins: Ints,
    probabilities: Floats,
    schedule: Ints,
    alpha: float,
    arriving: Floats,
    visits: Floats,
) -> None:
    """Two sweeps in little more than the time of one, since a look-up finds both values."""
    both = np.empty(visits.shape[1], np.complex128)
    for row in range(len(both)):
        both[row] = complex(visits[0, row], visits[1, row])
    for row in schedule:
        one = other = 0.0
        for place in range(start[row], start[row + 1]):
            pair = both[origins[place]]
            one += probabilities[place] * pair.real
            other += probabilities[place] * pair.imag
        visits[0, row] = one = arriving[0, row] + alpha * one
        visits[1, row] = other = arriving[1, row] + alpha * other
        both[row] = complex(one, other)


@kernel(fastmath={"reassoc", "contract"}, error_model="numpy")
def _adjust(
    can_leave: Mask,
    alpha: float,
    sweep: int,
    arriving: Floats,
    visits: Floats,
    before: Floats,
    last_visits: Floats,
    last_change: Floats,
) -> bool:
    """Improve the visits after a sweep. Return whether they need another."""
    count = len(arriving)
    # As many walks must end as begin. Rescaling to that removes the slowest error.
    begun = ended = 0.0
    for row in range(count):
        begun += arriving[row]
        ended += visits[row] * (1.0 - alpha * can_leave[row])
    accelerated = sweep < ACCELERATED_SWEEPS
    scale = begun / ended if accelerated else 1.0
    unsettled = 0
    along = across = 0.0
    for row in range(count):
        visits[row] *= scale
        change = visits[row] - before[row]
        unsettled += abs(change) > TOLERANCE * visits[row] + NEGLIGIBLE
        weighted_turn = (change - last_change[row]) / (visits[row] + NEGLIGIBLE)
        along += weighted_turn * change
        across += weighted_turn * (change - last_change[row])
    if not unsettled:
        return False

    # Anderson's step: the mix of the last two sweeps that would have changed least.
    mix = along / across if accelerated and sweep > 0 and across > 0 else 0.0
    for row in range(count):
        swept = visits[row]
        mixed = swept - mix * (swept - last_visits[row])
        last_visits[row], last_change[row] = swept, swept - before[row]
        visits[row] = before[row] = mixed if mixed > 0 else swept
    return True
