"""Local search for a prize-collecting Steiner forest.

A key protein is a terminal or a fork, and a key path runs between two of them through no other.
"""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.kernels.steiner_steps import Forest, Instance, Scratch, join, span, wide
from pathloom.model.network import Ints, Mask

# A change must save this share of what it replaces, so that rounding is never taken for a gain.
LEAST_GAIN = 1e-9


@kernel
def connect(instance: Instance, scratch: Scratch, proteins: Ints) -> Forest:
    """A forest from paths that join these distinct proteins, searched from each in turn."""
    members, root = scratch.members, len(instance.prizes) - 1
    members[0], scratch.piece[root] = root, 0
    for at, protein in enumerate(proteins):
        members[at + 1], scratch.piece[protein] = protein, at + 1
    count = join(instance, scratch, len(proteins) + 1, len(proteins) + 1, np.inf)
    return span(instance, scratch, members[:count])


@kernel
def improve(instance: Instance, scratch: Scratch, forest: Forest, most_work: int) -> Forest:
    """Apply moves until none helps, or ``scratch.work`` reaches ``most_work``.

    The moves replace a key path, replace a key protein with all its key paths, or add a terminal.
    """
    is_key = _key_positions(instance, forest)
    move, failures = 0, 0
    while scratch.work[0] < most_work:
        removals = 2 * len(forest.members)
        if failures >= removals + len(instance.terminals):
            break
        move, failures = (move + 1) % (removals + len(instance.terminals)), failures + 1
        if move >= removals:
            count = _add_terminal(instance, scratch, forest, instance.terminals[move - removals])
        elif move > 1 and is_key[move // 2]:
            count = _replace(instance, scratch, forest, is_key, move // 2, move % 2 == 1)
        else:
            continue
        if count:
            changed = span(instance, scratch, scratch.members[:count])
            if changed.objective < forest.objective:
                forest, is_key, failures = changed, _key_positions(instance, changed), 0
    return forest


@kernel
def _key_positions(instance: Instance, forest: Forest) -> Mask:
    is_key = np.empty(len(forest.members), np.bool_)
    has_child = np.empty(len(forest.members), np.bool_)
    for at, protein in enumerate(forest.members):
        is_key[at], has_child[at] = instance.prizes[protein] > 0, False
        is_key[forest.above[at]] |= has_child[forest.above[at]]
        has_child[forest.above[at]] = True
    is_key[0] = True
    return is_key


@kernel
def _replace(
    instance: Instance, scratch: Scratch, forest: Forest, is_key: Mask, at: int, whole: bool
) -> int:
    """Cut the key path above a position, or the ``whole`` protein out, and rejoin for less."""
    members, above, links, _ = forest
    piece = scratch.piece
    saved = -instance.prizes[members[at]] if whole else 0.0
    top = at
    while not is_key[above[top]]:
        top = above[top]
    # Parents come first, so one pass finds the pieces. What is cut out keeps the piece -1.
    scratch.members[0], piece[members[0]] = members[0], 0
    count, pieces = wide(1), wide(1)
    for each in range(1, len(members)):
        label = piece[members[above[each]]]
        if each == top or label < 0:
            saved += links[each]
            if not is_key[each] or (whole and each == at):
                continue
            label = pieces
            pieces += 1
        scratch.members[count], piece[members[each]] = members[each], label
        count += 1
    scratch.work[0] += 2 * len(members)
    return join(instance, scratch, count, pieces, saved * (1 - LEAST_GAIN))


@kernel
def _add_terminal(instance: Instance, scratch: Scratch, forest: Forest, terminal: int) -> int:
    """Join a terminal that is left out, for less than its prize."""
    scratch.work[0] += len(forest.members) // 4
    for protein in forest.members:
        if protein == terminal:
            return 0
    for at, protein in enumerate(forest.members):
        scratch.members[at], scratch.piece[protein] = protein, 0
    count = len(forest.members)
    scratch.members[count], scratch.piece[terminal] = terminal, 1
    scratch.work[0] += 2 * count
    allowance = instance.prizes[terminal] * (1 - LEAST_GAIN)
    return join(instance, scratch, count + 1, wide(2), allowance)
