"""The steps as a cascade uses them: for walks, and for choosing routes."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from pathloom.methods.steps import Steps, row_products
from pathloom.model.network import Floats, Ints

# A step's merit is its strength over this power of the best strengths at its two ends.
RELATIVE = 0.27
# To save time, walks over the whole network skip a step below this share at both of its ends.
NEGLIGIBLE_SHARE = 0.004


@dataclass(frozen=True, eq=False)
class Walkable:
    steps: Steps
    # Each arc's strength: raised where it is among the best that its ends have, and lowered within
    # a family, whose members work side by side more often than in a row.
    merit: Floats
    # The strength of all the steps that leave and that enter each node.
    leaving: Floats
    entering: Floats
    # One step of a walk along the arcs, and of one against them.
    forward: sparse.csr_array
    backward: sparse.csr_array
    # Each node's inputs and its outputs, as rows of length 1.
    partners: tuple[sparse.csr_array, sparse.csr_array]

    def same_partners(self, nodes: Ints) -> Floats:
        """For each two nodes, from 0 to 1: how far both their inputs and outputs are the same."""
        inputs, outputs = ((rows[nodes] @ rows[nodes].T).toarray() for rows in self.partners)
        alike: Floats = np.sqrt(inputs * outputs)
        np.fill_diagonal(alike, 0)
        return alike


@lru_cache(maxsize=4)
def walkable(steps: Steps) -> Walkable:
    network, strength = steps.network, steps.strength
    tails, heads, count = network.tails, network.heads, network.protein_count
    best_out, best_in = np.zeros(count), np.zeros(count)
    np.maximum.at(best_out, tails, strength)
    np.maximum.at(best_in, heads, strength)
    merit = strength / ((best_out**RELATIVE)[tails] * (best_in**RELATIVE)[heads])

    leaving, entering = (np.bincount(end, strength, count).astype(float) for end in (tails, heads))
    onward, back = strength / leaving[tails], strength / entering[heads]
    kept = np.maximum(onward, back) > NEGLIGIBLE_SHARE
    forward = sparse.csr_array((onward[kept], (heads[kept], tails[kept])), (count, count))
    backward = sparse.csr_array((back[kept], (tails[kept], heads[kept])), (count, count))

    stated = np.flatnonzero(kept & (steps.evidence > 0))
    arcs = sparse.csr_array((np.sqrt(merit[kept]), (tails[kept], heads[kept])), (count, count))
    partners = _of_unit_length(arcs.T.tocsr()), _of_unit_length(arcs)
    inputs, outputs = (row_products(rows, tails[stated], heads[stated]) for rows in partners)
    merit[stated] *= np.clip(1 - np.sqrt(inputs * outputs), 0.1, 1)
    return Walkable(steps, merit, leaving, entering, forward, backward, partners)


def _of_unit_length(rows: sparse.csr_array) -> sparse.csr_array:
    return (sparse.diags_array((rows.power(2).sum(axis=1) + 1e-30) ** -0.5) @ rows).tocsr()
