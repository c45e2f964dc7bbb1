"""The one search for colourful paths: A* in its depth-first form, under a ceiling.

A sweep visits every colourful prefix whose key plus estimate is within the ceiling, most promising
first. It needs no queue of open paths, so its memory does not grow with its work.
"""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.heap import pop, push, replace_least
from pathloom.methods.color_coding.estimates import Estimates, estimate
from pathloom.methods.color_coding.keys import (
    COST,
    HEAD,
    ITEM,
    NEVER,
    ONE_WAY,
    REVERSE_TIE,
    TIE,
    Arcs,
    Key,
    key_at,
    lesser,
    minus,
    plus,
    precedes,
    put,
)
from pathloom.methods.color_coding.learned_bounds import learn, mix, recall
from pathloom.methods.color_coding.rules import REFUSED, Rules
from pathloom.model.network import Ints

# A path is a row of COST, TIE and, from this column on, its proteins.
PROTEINS = 2
FREE = -1


class Shortlist(NamedTuple):
    """The best paths so far are ``paths[order]``. An empty place costs NEVER."""

    paths: Ints
    order: Ints


class Taken(NamedTuple):
    """Protein ``p`` is on the earlier paths numbered ``paths[start[p] : start[p + 1]]``."""

    start: Ints
    paths: Ints
    # How many proteins a new path may share with each of them.
    allowance: Ints


class Limits(NamedTuple):
    # Prefixes above the ceiling are left for a later sweep, and those above the cap for good.
    ceiling: Key
    cap: Key
    # The sweep stops after this much work.
    work: int
    # It abandons the branch that it is in after this much work without a new path.
    patience: int


class Notebook(NamedTuple):
    """What a sweep leaves for the next."""

    # The hash table of ``learning``.
    learnt: Ints
    # A heap of the least keys above the ceiling, negated so that the greatest is on top.
    frontier: Ints
    # It has only the keys whose hash lacks these bits, so that a small heap can stand for many.
    sampling: int
    # By protein, how often a promising step to it was barred by its colour.
    clashes: Ints


class Trail(NamedTuple):
    """The path under way. All but the last two fields are by depth."""

    # As a row of the shortlist.
    found: Ints
    arcs: Ints
    states: Ints
    # The key so far, and a hash of the colours used.
    spent: Ints
    # A heap of the keys and arcs yet to try.
    untried: Ints
    untried_count: Ints
    # The least key met from here on, and the earliest depth whose colour barred a step.
    least: Ints
    # By colour, the depth that has it.
    holder: Ints
    # By earlier path, how many more proteins may be shared with it.
    allowance: Ints

    @classmethod
    def empty(cls, length: int, arcs: Arcs, color_count: int, taken: Taken) -> "Trail":
        return cls(
            np.empty(PROTEINS + length, np.int64),
            np.empty(length, np.int64),
            np.empty(length, np.int64),
            np.empty((length, 3), np.int64),
            np.empty((length, arcs.most_per_protein + 1, 3), np.int64),
            np.zeros(length, np.int64),
            np.empty((length, 3), np.int64),
            np.full(color_count, FREE, np.int8),
            taken.allowance.copy(),
        )


# It allocates nothing, so it can do without reference counts, which would double its time.
@kernel(_nrt=False)
def sweep(
    arcs: Arcs,
    rules: Rules,
    estimates: Estimates,
    origins: Ints,
    colorings: Ints,
    first_trial: int,
    taken: Taken,
    limits: Limits,
    trail: Trail,
    shortlist: Shortlist,
    notebook: Notebook,
    deferred: int,
) -> tuple[int, int, int]:
    """Add to ``shortlist`` the paths within ``limits`` that one of ``colorings`` makes colourful.

    ``deferred`` keys are in the frontier. Returns the work done, the prefixes extended and the new
    number of such keys.
    """
    start, rows, _ = arcs
    table, floors, _ = estimates
    learnt, frontier, sampling, clashes = notebook
    found, steps, states, spent, untried, untried_count, least, holder, allowance = trail
    path, after, length = found[PROTEINS:], rules.after, len(states)

    # No key above the horizon matters, even to the frontier.
    horizon = lesser(limits.cap, key_at(shortlist.paths, shortlist.order[-1]))
    ceiling = lesser(limits.ceiling, horizon)
    if deferred == len(frontier):
        horizon = lesser(horizon, minus((0, 0), key_at(frontier, 0)))
    work = extended = rewarded = setbacks = 0

    for trial in range(len(colorings)):
        colors, salt = colorings[trial], mix(-1 - first_trial - trial)
        for origin in range(len(origins)):
            key = key_at(origins, origin)
            if key[0] > horizon[0]:
                break
            depth = 0
            untried_count[0] = push(untried[0], 0, key[0], key[1], origins[origin, ITEM])
            put(least, 0, (NEVER, 0), 0)
            while depth > 0 or untried_count[0]:
                if untried_count[depth] == 0:
                    depth -= 1
                    learn(learnt, salt, spent, least, depth, path[depth], states[depth])
                    _lower(least, depth, key_at(least, depth + 1), least[depth + 1, ITEM])
                    holder[colors[path[depth]]] = FREE
                    _share(taken.start, taken.paths, allowance, path[depth], -1)
                    continue

                work += 1
                if work > limits.work:
                    return work, extended, deferred
                if work - rewarded > limits.patience:
                    rewarded, setbacks = work, setbacks + 1
                    for level in range(max(depth - setbacks, 0), depth + 1):
                        untried_count[level] = 0
                    _lower(least, depth, (-NEVER, 0), 0)
                    continue

                heap = untried[depth]
                key, step = key_at(heap, 0), heap[0, ITEM]
                untried_count[depth] = pop(heap, untried_count[depth])
                if depth == 0:
                    protein, state, so_far, used = step, rules.first[step], (0, 0), 0
                else:
                    protein = rows[step, HEAD]
                    state = after[states[depth - 1], protein]
                    so_far = plus(key_at(spent, depth - 1), key_at(rows, step))
                    used = spent[depth - 1, ITEM]
                put(spent, depth, so_far, used ^ mix(colors[protein] + 1))
                key, barred_by = recall(learnt, salt, spent, depth, protein, state, key, ceiling)
                if precedes(ceiling, key):
                    _lower(least, depth, key, barred_by)
                    if not key[1] & sampling and precedes(key, horizon):
                        deferred, horizon = _defer(frontier, deferred, key, horizon)
                    continue

                path[depth], steps[depth], states[depth] = protein, step, state
                work += (taken.start[protein + 1] - taken.start[protein]) >> 3
                crowded = _share(taken.start, taken.paths, allowance, protein, 1)
                if crowded or depth == length - 1:
                    _share(taken.start, taken.paths, allowance, protein, -1)
                    _lower(least, depth, key, depth)
                    if not crowded and not _reverse_is_better(rules, rows, path, steps, key[1]):
                        found[COST], found[TIE] = key
                        worst = _enter(shortlist, found)
                        ceiling, horizon = lesser(ceiling, worst), lesser(horizon, worst)
                        rewarded, setbacks = work, 0
                    continue

                holder[colors[protein]] = depth
                extended += 1
                depth += 1
                heap, left, count, below = untried[depth], length - 1 - depth, 0, (NEVER, 0)
                floor = key_at(floors[left], state)
                for arc in range(start[protein], start[protein + 1]):
                    key, head = plus(so_far, key_at(rows, arc)), rows[arc, HEAD]
                    if precedes(horizon, plus(key, floor)):
                        below = lesser(below, plus(key, floor))
                        break
                    work += 1
                    if after[state, head] == REFUSED:
                        continue
                    key = plus(key, estimate(table, left, after[state, head], head, protein))
                    held_at = holder[colors[head]]
                    if precedes(ceiling, key):
                        below = lesser(below, key)
                        if not key[1] & sampling and precedes(key, horizon) and held_at == FREE:
                            deferred, horizon = _defer(frontier, deferred, key, horizon)
                    elif held_at == FREE:
                        count = push(heap, count, key[0], key[1], arc)
                    else:
                        barred_by = min(barred_by, held_at)
                        clashes[head] += held_at != depth - 2
                untried_count[depth] = count
                put(least, depth, below, barred_by)
    return work, extended, deferred


@kernel
def _lower(least: Ints, depth: int, key: Key, barred_by: int) -> None:
    put(least, depth, lesser(key, key_at(least, depth)), min(barred_by, least[depth, ITEM]))


@kernel
def _defer(frontier: Ints, size: int, key: Key, horizon: Key) -> tuple[int, Key]:
    """Note a key above the ceiling. Returns the new size, and above what no key matters."""
    if size == len(frontier):
        replace_least(frontier, size, -key[0], -key[1], 0)
    else:
        size = push(frontier, size, -key[0], -key[1], 0)
    if size == len(frontier):
        horizon = lesser(horizon, minus((0, 0), key_at(frontier, 0)))
    return size, horizon


@kernel
def _share(start: Ints, paths: Ints, allowance: Ints, protein: int, change: int) -> bool:
    """Charge a protein to the earlier paths that have it. True if one is overdrawn."""
    overdrawn = False
    for entry in range(start[protein], start[protein + 1]):
        allowance[paths[entry]] -= change
        overdrawn |= allowance[paths[entry]] < 0
    return overdrawn


@kernel
def _reverse_is_better(rules: Rules, rows: Ints, path: Ints, steps: Ints, tie: int) -> bool:
    """Whether the same undirected interactions, read backwards, qualify and rank ahead."""
    state, reverse_tie = rules.first[path[-1]], 0
    for depth in range(len(path) - 1, 0, -1):
        if state == REFUSED or rows[steps[depth], REVERSE_TIE] == ONE_WAY:
            return False
        reverse_tie += rows[steps[depth], REVERSE_TIE]
        state = rules.after[state, path[depth - 1]]
    if state == REFUSED or not rules.ends[state, path[0]]:
        return False
    return (reverse_tie, path[-1]) < (tie, path[0])


@kernel
def _enter(shortlist: Shortlist, found: Ints) -> Key:
    """Put a path in its place, unless it is there already. Returns the last place's key."""
    paths, order = shortlist
    low, high = 0, len(order)
    while low < high:
        middle = (low + high) >> 1
        column = 0
        while column < len(found) and found[column] == paths[order[middle], column]:
            column += 1
        if column == len(found):
            low = len(order)
        elif found[column] < paths[order[middle], column]:
            high = middle
        else:
            low = middle + 1
    if low < len(order):
        freed = order[-1]
        for place in range(len(order) - 1, low, -1):
            order[place] = order[place - 1]
        order[low] = freed
        for column in range(len(found)):
            paths[freed, column] = found[column]
    return key_at(paths, order[-1])
