"""The predicted effect on a readout of losing each protein."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.errors import InputError
from pathloom.kernels.signed_walks import signed_walk
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.memberships import Memberships, memberships_of
from pathloom.knowledge.registry import opened
from pathloom.methods.controls.wiring import (
    STEPS,
    Arcs,
    Readout,
    arcs_towards,
    input_shares,
    signed_steps,
    stimulated,
    transcribing,
)
from pathloom.methods.expand.belonging import SIZE_PRIOR, Hits, belonging, links_of
from pathloom.methods.steps import Steps, steps_for
from pathloom.model.context import Context
from pathloom.model.network import Floats, Ints, Mask, Network
from pathloom.problem import Problem

# The proteins of greatest effect, whose partners and gene sets bring in the unstudied ones.
CORE = 10
# The walk and the other evidence have equal say in the direction of the protein with this rank.
TRUSTED_RANK = 50
# How much belonging with the readout and the stimulus adds to a protein's output, and up to where.
FAVOUR, MOST_BELONGING = 0.5, 6
# The votes on a protein's direction of its partners, of its GO terms and of what the stimulus does
# to it, beside the one vote of its routes.
PARTNERS_VOTE, TERMS_VOTE, STIMULUS_VOTE = 0.5, 0.3, 0.3
# Votes for no direction, so that one faint partner or one broad term decides little.
SILENT_PARTNERS, SILENT_TERMS = 0.02, 0.1
# A readout's substrates belong with it, and yet do not control it.
DOWNSTREAM = 2
LIGAND_ACTIVITY = "GO:0048018"


@dataclass(frozen=True)
class Screen:
    steps: Steps
    readout: Readout
    arcs: Arcs
    # For each arc, its signed share of its head's input.
    shares: Floats
    # For each of the interactome's proteins: its worth as a proposal, or minus infinity;
    scores: Floats
    # whether it raises the readout (up to 1) or lowers it (down to -1), on all the evidence;
    direction: Floats
    # and the same on its signed routes alone.
    by_routes: Floats

    def ranked(self) -> Ints:
        """The proteins that have a prediction, best first."""
        kept = np.flatnonzero(np.isfinite(self.scores))
        return kept[np.argsort(-self.scores[kept], kind="stable")]

    @cached_property
    def confidence(self) -> Floats:
        """The chance that the direction is right, if the loss has any effect."""
        return 0.5 + 0.4 * np.sqrt(np.abs(self.direction))


def screen(problem: Problem, readout: Readout | None = None) -> Screen:
    """One walk back from the readout gives every protein's share in it at once."""
    if problem.context is None and problem.knowledge is not None:
        problem = replace(problem, context=_typical_cell(problem.knowledge))
    steps, sets = steps_for(problem), memberships_of(problem, every_aspect=True)
    if not steps.network.is_signed:
        raise InputError(
            "Predicting a knock-out needs a network of activations and inhibitions, and there is "
            "none. `pathloom load dataset human` brings one."
        )
    count, nodes = problem.network.protein_count, np.arange(steps.network.protein_count)
    ends, stimulus = np.isin(nodes, problem.targets), np.isin(nodes, problem.sources)
    readout = readout or _usual_readout(problem, steps, sets, ends)
    arcs = arcs_towards(steps, problem.regulons, ends, readout)
    # The partners of a gene's product have nothing to do with its transcription.
    seeds = np.flatnonzero(stimulus | ends & (readout == "activity"))
    active, switched = stimulated(arcs, stimulus)
    theme = steps.stands_for @ _belonging(problem, sets, seeds, np.ones(len(seeds)))
    shares = input_shares(arcs, active * np.exp(FAVOUR * np.minimum(theme, MOST_BELONGING)))

    back = signed_walk(arcs.heads, arcs.tails, shares, ends / ends.sum(), STEPS)
    # What the stimulus switches on mostly works its way, which settles routes that disagree.
    with_stimulus = STIMULUS_VOTE * switched * np.sign(back.net @ stimulus)
    agreement = np.clip(back.net / np.maximum(back.total, 1e-300) + with_stimulus, -1, 1)[:count]
    is_given = (ends | stimulus)[:count]
    effect = np.where(is_given, 0, (back.total * active)[:count])
    order = np.argsort(-effect, kind="stable")[: max(np.count_nonzero(effect), 1)]
    least_core, trusted = (effect[order[:rank][-1]] or 1 for rank in (CORE, TRUSTED_RANK))
    core = order[:CORE][effect[order[:CORE]] > 0]
    members = np.r_[seeds, core]
    weights = np.r_[np.ones(len(seeds)), np.sqrt(effect[core] / effect[order[0]])]

    trust = effect / (effect + trusted)
    trust[is_given] = np.isin(np.flatnonzero(is_given), seeds)
    by_routes = trust * agreement + _direct(steps, arcs, ends)[:count]
    known = trust * agreement
    known[seeds] = np.where(agreement[seeds] < 0, -1, 1)
    direction = by_routes + PARTNERS_VOTE * (1 - trust) * _of_partners(problem, steps, known, trust)
    if (processes := sets.get("biological_process")) is not None and len(members):
        direction += TERMS_VOTE * _of_terms(processes, members, weights / weights.mean(), known)
    direction = np.clip(direction, -1, 1).astype(np.float32).astype(float)

    scores = np.log1p(effect / least_core) + _belonging(problem, sets, members, weights)
    scores += np.log(np.abs(direction) + 0.05)
    if readout == "activity":
        scores -= DOWNSTREAM * _downstream(steps, ends)[:count]
    if problem.context is not None:
        scores += np.log(problem.context.presence(problem.network))
    is_open = ~is_given & (direction != 0) & (links_of(problem.network).degree > 1)
    # Single precision keeps the order of summation from parting equals.
    scores = np.where(is_open, scores.astype(np.float32), -np.inf).astype(float)
    return Screen(steps, readout, arcs, shares, scores, direction, by_routes)


def _typical_cell(knowledge: Knowledge) -> Context | None:
    """With no context, a protein that most cells have is the likelier one to matter."""
    if not (atlases := knowledge.source.all("atlas", knowledge.organism)):
        return None

    def medians() -> Context:
        levels = pd.concat([opened(each) for each in atlases], axis=1).median(axis=1)
        return Context(
            "a typical cell", levels.groupby(knowledge.respell(list(levels.index))).max()
        )

    knowledge.read |= dict.fromkeys(atlases)
    return knowledge.remember("typical cell", atlases, medians)


def _usual_readout(
    problem: Problem, steps: Steps, sets: dict[str, Memberships], ends: Mask
) -> Readout:
    """Expression if it has known regulators, and no readout acts on others inside the cell."""
    acts = np.isin(problem.targets, signed_steps(steps).tails)
    if (functions := sets.get("molecular_function")) is not None:
        acts &= functions.spread(1.0 * (functions.ids == LIGAND_ACTIVITY))[problem.targets] == 0
    if acts.any() or not len(transcribing(steps, problem.regulons, ends).tails):
        return "activity"
    return "expression"


def _belonging(
    problem: Problem, sets: dict[str, Memberships], members: Ints, weights: Floats
) -> Floats:
    count = problem.network.protein_count
    if not len(members):
        return np.zeros(count)
    hits = Hits(members, weights / weights.mean(), np.ones(count, bool))
    return belonging(problem.network, hits, sets)[0]


def _direct(steps: Steps, arcs: Arcs, ends: Mask) -> Floats:
    """The signed evidence that each node acts on the readout itself."""
    last = arcs[ends[arcs.heads] & (arcs.steps >= 0)]
    evidence = steps.evidence[last.steps] * ~steps.network.disputed[last.steps]
    return np.bincount(last.tails, evidence * np.sign(last.weights), len(ends)).astype(float)


def _downstream(steps: Steps, ends: Mask) -> Floats:
    """By how much the evidence that the readout acts on each node exceeds that for the reverse."""
    arcs = signed_steps(steps)
    after, before = (
        np.bincount(own, steps.evidence[arcs.steps] * ends[other], len(ends))
        for own, other in ((arcs.heads, arcs.tails), (arcs.tails, arcs.heads))
    )
    return np.maximum(after - before, 0.0)


def _of_partners(problem: Problem, steps: Steps, known: Floats, trust: Floats) -> Floats:
    """Proteins that bind each other mostly work together, unless one is known to inhibit."""
    links = links_of(problem.network)
    partners, discount = allies(steps, problem.network), links.degree**-0.5
    return np.asarray(
        partners @ (known * discount) / (partners @ (trust * discount) + SILENT_PARTNERS)
    )


@lru_cache(maxsize=4)
def allies(steps: Steps, interactome: Network) -> sparse.csr_array:
    """The weights of the interactions, without those in which one protein inhibits the other."""
    network, weights = steps.network, links_of(interactome).weights
    ends = np.stack([network.tails, network.heads])[:, network.sign < 0]
    tails, heads = ends[:, ends.max(axis=0, initial=0) < interactome.protein_count]
    inhibits = sparse.csr_array((np.ones(len(tails)), (tails, heads)), weights.shape)
    return (weights - weights * inhibits.maximum(inhibits.T)).tocsr()


def _of_terms(processes: Memberships, members: Ints, weights: Floats, known: Floats) -> Floats:
    """Whether GO has each protein regulate the core's processes positively or negatively."""
    worth = (
        _polarity(processes) * processes.totals(members, weights) / (processes.sizes + SIZE_PRIOR)
    )
    leaning = processes.spread(worth) / (processes.spread(np.abs(worth)) + SILENT_TERMS)
    # A pathway may well switch its readout off.
    return np.asarray(leaning * np.sign(leaning @ known))


@lru_cache(maxsize=4)
def _polarity(processes: Memberships) -> Floats:
    names = processes.names.astype(str)
    up, down = (
        np.char.startswith(names, f"{way} regulation of") for way in ("positive", "negative")
    )
    return up.astype(float) - down
