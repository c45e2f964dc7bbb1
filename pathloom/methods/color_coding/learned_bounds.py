"""What the search has learnt that the rest of a path must cost, in a hash table that forgets.

The rest depends only on where a path is and on its set of colours. That is color-coding's dynamic
programme, filled in only where the search has been. A bound that owes nothing to any but the most
recent colours is filed under those alone, and so serves every path that ends in the same way.
"""

import numpy as np

from pathloom.kernels.compiling import kernel
from pathloom.methods.color_coding.keys import ITEM, Key, key_at, minus, plus, precedes, put
from pathloom.model.network import Ints

RECENT = 3


@kernel(forceinline=True)
def learn(
    learnt: Ints, salt: int, spent: Ints, least: Ints, depth: int, protein: int, state: int
) -> None:
    """File the least key that was met below ``depth``. ``salt`` tells colourings apart."""
    since = depth - RECENT if least[depth + 1, ITEM] > depth - RECENT else -1
    place = salt ^ _place(spent, since, depth, protein, state)
    rest = minus(key_at(least, depth + 1), key_at(spent, depth))
    put(learnt, place & (len(learnt) - 1), rest, place)


@kernel(forceinline=True)
def recall(
    learnt: Ints,
    salt: int,
    spent: Ints,
    depth: int,
    protein: int,
    state: int,
    key: Key,
    ceiling: Key,
) -> tuple[Key, int]:
    """A learnt key above ``ceiling`` or else ``key``, and the earliest depth that it rests on."""
    for since in (depth - RECENT, -1):
        place = salt ^ _place(spent, since, depth, protein, state)
        slot = place & (len(learnt) - 1)
        if learnt[slot, ITEM] == place:
            known = plus(key_at(spent, depth), key_at(learnt, slot))
            if precedes(ceiling, known):
                return known, since + 1
    return key, depth


@kernel
def mix(number: int) -> int:
    """SplitMix64's finaliser."""
    bits = np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(bits ^ (bits >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def _place(spent: Ints, since: int, depth: int, protein: int, state: int) -> int:
    """A hash of where a path is, and of the colours that it took after depth ``since``."""
    colors = spent[depth, ITEM] ^ (spent[since, ITEM] if since >= 0 else 0)
    return colors ^ mix((protein + 1 << 32) + (state << 8) + depth)
