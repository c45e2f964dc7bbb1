"""Which sequences of proteins count as paths, as a finite automaton.

Terminals, the order of locations and the colours that an estimate keeps track of are all states
of it, so neither the estimate nor the search has a case for any of them.
"""

from collections.abc import Collection
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.model.network import Ints, Mask, Network
from pathloom.model.ontology import COMPARTMENTS

REFUSED = -1

# Where a path may be, each as the place of its compartment and how many it has used.
Readings = frozenset[tuple[int, int]]


class Rules(NamedTuple):
    # The state of a path that starts at a protein, or REFUSED.
    first: Ints
    # By state and protein: the state after a step to that protein, or REFUSED.
    after: Ints
    # By state and protein: whether a path may go on from there, and whether it may end there.
    goes_on: Mask
    ends: Mask


class Locations(NamedTuple):
    # A bit for each of COMPARTMENTS, by protein.
    compartments: Ints
    # How many compartments a path must use.
    needed: int


def path_rules(sources: Mask, targets: Mask, colors: Ints, locations: Locations | None) -> Rules:
    """Paths from a source to a target, in the order of ``locations`` if there are any."""
    after: Ints
    if locations is None:
        after, accepts = np.zeros((1, len(colors)), np.int16), np.ones(1, bool)
    else:
        moves, accepts = _location_automaton(locations.needed)
        after = moves.take(locations.compartments, axis=1)
    first = np.where(sources, after[0], np.int16(REFUSED))
    # A colour that all sources have, or all targets, can be nowhere else on a colourful path.
    after[:, _has_only_color(sources, colors)] = REFUSED
    goes_on = _occupied(first, after) & ~_has_only_color(targets, colors)
    return Rules(first, after, goes_on, accepts[:, None] & targets)


def at_most_once(rules: Rules, proteins: Mask) -> Rules:
    """The same rules with twice the states, refusing a second visit to any of ``proteins``."""
    count = np.int16(len(rules.after))

    def marked(states: Ints) -> Ints:
        return np.where(states == REFUSED, states, states + count)

    first = np.where(proteins, marked(rules.first), rules.first)
    unvisited = np.where(proteins, marked(rules.after), rules.after)
    visited = np.where(proteins, np.int16(REFUSED), marked(rules.after))
    goes_on = np.vstack([rules.goes_on & ~proteins, rules.goes_on])
    return Rules(first, np.vstack([unvisited, visited]), goes_on, np.vstack([rules.ends] * 2))


def at_least(rules: Rules, proteins: Mask, count: int) -> Rules:
    """The same rules, for only the paths that visit ``count`` or more of ``proteins``."""
    states = len(rules.after)

    def counted(reached: Ints, visits: int) -> Ints:
        shift = np.minimum(visits + proteins, count) * states
        return np.where(reached == REFUSED, reached, reached + shift).astype(np.int16)

    layers = range(count + 1)
    return Rules(
        counted(rules.first, 0),
        np.vstack([counted(rules.after, visits) for visits in layers]),
        np.vstack([rules.goes_on for _ in layers]),
        np.vstack([rules.ends & (visits == count) for visits in layers]),
    )


def compartments_of(network: Network, table: pd.DataFrame, evidence: Collection[str]) -> Ints:
    """Each protein's compartments as bits, from the rows with that evidence, or else from all."""
    wanted = ["protein", "compartment", *(["evidence"] if evidence else [])]
    if missing := [column for column in wanted if column not in table]:
        raise InputError(f"The table of locations needs the columns {listed(missing)}.")
    if unknown := set(table["compartment"].unique()) - set(COMPARTMENTS):
        raise InputError(
            f"Unknown compartments: {listed(sorted(map(str, unknown)))}. "
            f"Use {listed(COMPARTMENTS)}."
        )
    if evidence:
        table = table[table["evidence"].isin(evidence)]
    bits = np.zeros(network.protein_count, np.int64)
    for place, compartment in enumerate(COMPARTMENTS):
        proteins = table.loc[table["compartment"] == compartment, "protein"].unique()
        bits[network.mask(proteins.tolist())] |= 1 << place
    return bits


def _has_only_color(terminals: Mask, colors: Ints) -> Mask:
    theirs = colors[terminals]
    if len(theirs) and theirs.min() == theirs.max():
        return colors == theirs[0]
    return np.zeros(len(colors), bool)


def _occupied(first: Ints, after: Ints) -> Mask:
    """By state and protein, whether any path can be there."""
    return np.array([(after == state).any(0) | (first == state) for state in range(len(after))])


@cache
def _location_automaton(needed: int) -> tuple[Ints, Mask]:
    """Moves by state and set of compartments, and which states accept. State 0 is the start."""
    states: list[Readings] = [frozenset({(-1, 0)})]
    moves = []
    for readings in states:
        following = [_step(readings, bits, needed) for bits in range(1 << len(COMPARTMENTS))]
        states.extend(each for each in dict.fromkeys(following) if each and each not in states)
        moves.append([states.index(each) if each else REFUSED for each in following])
    accepts = [any(used == needed for _, used in readings) for readings in states]
    return np.array(moves, np.int16), np.array(accepts)


def _step(readings: Readings, compartments: int, needed: int) -> Readings:
    if not compartments:
        return readings
    last = len(COMPARTMENTS) - 1
    reached = {
        (place, min(needed, used + (place > was)))
        for was, used in readings
        for place in range(max(was, 0), last + 1)
        if compartments >> place & 1
    }
    return frozenset(
        (place, used)
        for place, used in reached
        if used + last - place >= needed
        and not any(p <= place and u >= used for p, u in reached - {(place, used)})
    )
