"""The signed arcs along which a change spreads, and each one's share of its head's input."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from pathloom.kernels.signed_walks import signed_walk
from pathloom.methods.steps import Steps
from pathloom.model.network import Floats, Ints, Mask, Network
from pathloom.model.regulons import Regulons

Readout = Literal["activity", "expression"]

STEPS = 8
# The weight of a protein's unknown activators, and of its unknown inhibitors.
UNKNOWN_ACTIVATORS, UNKNOWN_INHIBITORS = 0.1, 0.5
# What all of a protein's inhibitors count for in a screen, beside all of its activators. Among all
# known steps, routes through several inhibitions are the least often right.
INHIBITION = 1 / 3
# A protein's activity with no stimulus, as a share of the stimulus.
BASAL = 1e-4
# What a step counts for if its sign is disputed.
DISPUTED = 0.3
# The weight of a gene's regulator, for each unit of evidence; and the evidence of a regulon.
TRANSCRIPTION, REGULON_EVIDENCE = 0.1, 0.2


@dataclass(frozen=True)
class Arcs:
    """Signed arcs between the nodes of a ``Steps``."""

    tails: Ints
    heads: Ints
    # Negative for an inhibition.
    weights: Floats
    # Each one's number among the steps, or -1 if only a regulon states it.
    steps: Ints

    def __getitem__(self, rows: Mask | Ints) -> "Arcs":
        return Arcs(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __add__(self, other: "Arcs") -> "Arcs":
        names = (each.name for each in fields(self))
        return Arcs(*(np.r_[getattr(self, name), getattr(other, name)] for name in names))

    def rows(self) -> Iterator[tuple[int, int, float, int]]:
        return zip(*(getattr(self, each.name).tolist() for each in fields(self)), strict=True)

    def leaving(self, count: int) -> Floats:
        """For each arc, the weight of all that leave its tail, known or not."""
        return (np.bincount(self.tails, np.abs(self.weights), count) + UNKNOWN_ACTIVATORS)[
            self.tails
        ]


def signed_steps(steps: Steps) -> Arcs:
    network = steps.network
    arcs = np.flatnonzero((network.sign != 0) & network.directed)
    weights = steps.strength[arcs] * np.where(network.disputed[arcs], DISPUTED, 1)
    return Arcs(network.tails[arcs], network.heads[arcs], network.sign[arcs] * weights, arcs)


def arcs_towards(steps: Steps, regulons: Regulons | None, ends: Mask, readout: Readout) -> Arcs:
    """The arcs that can lead to a readout. None leaves it, since what follows cannot cause it."""
    arcs = signed_steps(steps)
    if readout == "activity":
        # What acts on a readout's complex acts on the readout.
        own = arcs[ends[arcs.tails] & steps.membership[arcs.steps]]
        arcs += Arcs(own.heads, own.tails, own.weights, own.steps)
    else:
        arcs = arcs[~ends[arcs.heads]] + transcribing(steps, regulons, ends)
    return arcs[~ends[arcs.tails]]


def transcribing(steps: Steps, regulons: Regulons | None, genes: Mask) -> Arcs:
    """The arcs from transcription factors to these genes. A step overrules a regulon."""
    network = steps.network
    stated = np.flatnonzero(network.transcriptional & genes[network.heads] & (network.sign != 0))
    evidence = np.maximum(steps.evidence[stated], REGULON_EVIDENCE)
    weights = TRANSCRIPTION * evidence * network.sign[stated]
    arcs = Arcs(network.tails[stated], network.heads[stated], weights, stated)
    if regulons is None or regulons.target_kind != "genes":
        return arcs
    rows = regulons.table[regulons.table["target"].isin(network.ids[genes])]
    tails = np.array([network.index.get(each, -1) for each in rows["regulator"].tolist()], int)
    heads = network.numbers(rows["target"].tolist())
    # A protein that a job's filters cut off must not come back through its regulon.
    is_linked = np.append(np.diff(network.outgoing.start) > 0, False)[tails]
    is_new = is_linked & ~np.isin(network.find_arcs(tails, heads), stated)
    weights = TRANSCRIPTION * REGULON_EVIDENCE * np.sign(rows["weight"].to_numpy())
    return arcs + Arcs(tails, heads, weights, np.full(len(rows), -1))[is_new]


def stimulated(arcs: Arcs, stimulus: Mask) -> tuple[Floats, Floats]:
    """Each node's activity as a multiple of its basal one, when a stimulus spreads along the arcs.

    The second says how surely the stimulus switches it on (1) or off (-1).
    """
    if not stimulus.any():
        return np.ones(len(stimulus)), np.zeros(len(stimulus))
    onward = arcs.weights / arcs.leaving(len(stimulus))
    arrived = signed_walk(arcs.tails, arcs.heads, onward, stimulus / stimulus.sum(), STEPS)
    return 1 + arrived.total / BASAL, arrived.net / (arrived.total + 10 * BASAL)


def input_shares(arcs: Arcs, output: Floats, inhibition: float = INHIBITION) -> Floats:
    """The relative change in each arc's head for a relative change in its tail.

    A protein's activators share its activation by their weights and their ``output``, of which
    one with many targets gives each less. Its inhibitors share its inhibition likewise, so that a
    phosphatase that is always on is not lost beside a kinase that the stimulus drives.
    """
    count, sizes, inhibits = len(output), np.abs(arcs.weights), arcs.weights < 0
    side = 2 * arcs.heads + inhibits
    known = np.bincount(side, sizes, 2 * count)[side]
    whole = np.where(
        inhibits,
        -inhibition / (1 + UNKNOWN_INHIBITORS / known),
        1 / (1 + UNKNOWN_ACTIVATORS / known),
    )
    given = sizes * output[arcs.tails] / np.sqrt(arcs.leaving(count))
    return np.asarray(whole * given / np.bincount(side, given, 2 * count)[side])


def route_text(network: Network, start: int, arcs: Arcs) -> str:
    """Such as ``PTEN ⊣ PIP3 → AKT1``. A question mark follows a sign that is disputed."""
    words = [network.label(start)]
    for _, head, weight, step in arcs.rows():
        doubt = "?" * bool(step >= 0 and network.disputed[step])
        words += [("→" if weight > 0 else "⊣") + doubt, network.label(head)]
    return " ".join(words)
