"""Branch and bound for the paths whose proteins gather most in a few clusters."""

from typing import NamedTuple

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.short_paths import NO_WAY, Steps
from pathloom.model.network import Ints

# A row of the shortlist, which is kept best first.
SCORE, KEY, PROTEINS = 0, 1, 2
NO_WALK = -100
# Keeping a hub's offers in order counts against the budget, at this rate.
MOVES_PER_ARC = 32


class Clusters(NamedTuple):
    # Each protein's cluster. The last, which never scores, holds the unmeasured.
    labels: Ints
    # ``ahead[left, p, c]`` is the most proteins of cluster c on a walk of ``left`` steps from p to
    # a target, p aside. It is negative if there is no such walk.
    ahead: Ints


def clusters_along(steps: Steps, labels: Ints, cluster_count: int) -> Clusters:
    ahead = np.full((len(steps.start), len(labels), cluster_count + 1), NO_WALK, np.int8)
    ahead[0, steps.is_target] = 0
    _look_ahead(steps, labels, ahead)
    return Clusters(labels, ahead)


def new_shortlist(count: int, longest: int) -> Ints:
    rows = np.full((count, PROTEINS + longest), -1)
    rows[:, KEY] = NO_WAY
    return rows


@kernel
def _look_ahead(steps: Steps, labels: Ints, ahead: Ints) -> None:
    for left in range(1, len(ahead)):
        for tail in range(len(labels)):
            most = ahead[left, tail]
            for head in steps.heads[steps.start[left, tail] : steps.start[left, tail + 1]]:
                onward, own = ahead[left - 1, head], labels[head]
                if onward[0] >= 0:
                    for cluster in range(len(most)):
                        most[cluster] = max(most[cluster], onward[cluster])
                    most[own] = max(most[own], onward[own] + 1)


@kernel(error_model="numpy")
def _bound(worth: Ints, counts: Ints, room: Ints, left: int, slopes: Ints) -> int:
    """The most that ``left`` more proteins can add, if cluster c has ``room[c]`` for them.

    A cluster's worth is convex in its count, so each protein adds no more than the mean of as
    many as there is room for.
    """
    for cluster in range(len(slopes)):
        now, more = counts[cluster], room[cluster]
        slopes[cluster] = (worth[cluster, now + more] - worth[cluster, now]) // max(more, 1)
    added = 0
    while left:
        steepest = slopes.argmax()
        if slopes[steepest] <= 0:
            break
        taken = min(left, room[steepest])
        added, left, slopes[steepest] = added + taken * slopes[steepest], left - taken, 0
    return added


@kernel
def search(steps: Steps, clusters: Clusters, worth: Ints, shortlist: Ints, budget: int) -> bool:
    """Offer the shortlist each path that could enter it, and say whether the budget sufficed.

    ``worth[c, n]`` is the score of n proteins of cluster c, and every count up to the length
    divides it. The paths have as many proteins as ``worth`` has columns after its first.
    """
    start, _, heads, keys, least, sources, _ = steps
    labels, ahead = clusters
    length = worth.shape[1] - 1
    counts, slopes = np.zeros(len(worth), np.int64), np.empty(len(worth), np.int64)
    path, on_path = np.empty(length, np.int64), np.zeros(len(labels), np.bool_)
    # For each depth, the proteins that may come next: their bound, least key, key and number.
    offers, waiting = np.empty((length, len(labels), 4), np.int64), np.zeros(length, np.int64)
    depth, score, key, is_new = 0, 0, 0, True
    while depth >= 0:
        left, queue = length - 1 - depth, offers[depth]
        if is_new:
            first, end = 0, len(sources)
            if depth:
                first, end = start[left + 1, path[depth - 1]], start[left + 1, path[depth - 1] + 1]
            waiting[depth], budget, is_new = 0, budget - (end - first), False
            for place in range(end - 1, first - 1, -1):
                protein = heads[place] if depth else sources[place]
                if on_path[protein] or ahead[left, protein, 0] < 0:
                    continue
                own = labels[protein]
                bound = score - worth[own, counts[own]] + worth[own, counts[own] + 1]
                counts[own] += 1
                bound += _bound(worth, counts, ahead[left, protein], left, slopes)
                counts[own] -= 1
                if bound >= shortlist[-1, SCORE]:
                    # Insertion keeps the most promising last, where it is taken from.
                    at = waiting[depth]
                    while at and queue[at - 1, 0] > bound:
                        for column in range(4):
                            queue[at, column] = queue[at - 1, column]
                        at -= 1
                    queue[at, 0], queue[at, 1] = bound, key + least[place] if depth else 0
                    queue[at, 2], queue[at, 3] = key + keys[place] if depth else 0, protein
                    budget -= (waiting[depth] - at) // MOVES_PER_ARC
                    waiting[depth] += 1
        if budget < 0:
            return False
        if not waiting[depth]:
            depth -= 1
            if depth >= 0:
                own, on_path[path[depth]] = labels[path[depth]], False
                counts[own] -= 1
                score -= worth[own, counts[own] + 1] - worth[own, counts[own]]
            continue
        waiting[depth] -= 1
        bound, least_key, key, path[depth] = queue[waiting[depth]]
        if not _beats(bound, least_key, shortlist, len(shortlist) - 1):
            continue
        if left:
            own, on_path[path[depth]] = labels[path[depth]], True
            score += worth[own, counts[own] + 1] - worth[own, counts[own]]
            counts[own] += 1
            depth, is_new = depth + 1, True
        else:
            _enter(shortlist, bound, key, path)
    return True


@kernel
def _beats(score: int, key: int, shortlist: Ints, row: int) -> bool:
    return score > shortlist[row, SCORE] - (key < shortlist[row, KEY])


@kernel
def _enter(shortlist: Ints, score: int, key: int, path: Ints) -> None:
    row = len(shortlist) - 1
    while row and _beats(score, key, shortlist, row - 1):
        for column in range(shortlist.shape[1]):
            shortlist[row, column] = shortlist[row - 1, column]
        row -= 1
    shortlist[row, SCORE], shortlist[row, KEY] = score, key
    for at in range(shortlist.shape[1] - PROTEINS):
        shortlist[row, PROTEINS + at] = path[at] if at < len(path) else -1
