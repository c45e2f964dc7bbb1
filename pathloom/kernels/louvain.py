"""Communities by the Louvain method (Blondel, Guillaume, Lambiotte and Lefebvre 2008)."""

import numpy as np
from scipy import sparse

from pathloom.kernels.compiling import kernel
from pathloom.model.network import Floats, Ints

# A move must gain this share of the mover's links, so that rounding is never taken for a gain.
LEAST_GAIN = 1e-12


def communities(links: sparse.csr_array, resolution: float) -> Ints:
    """Each node's community in a symmetric matrix. A higher resolution gives smaller ones."""
    labels, links = np.arange(links.shape[0]), links.astype(float)
    while links.nnz:
        strength = links.sum(axis=1)
        start, adjacent = links.indptr.astype(np.int64), links.indices.astype(np.int32)
        moved = _move(start, adjacent, links.data, strength, resolution / strength.sum())
        kept, merged = np.unique(moved, return_inverse=True)
        if len(kept) == len(moved):
            break
        labels = merged[labels]
        members = sparse.csr_array((np.ones(len(merged)), (np.arange(len(merged)), merged)))
        links = (members.T @ links @ members).tocsr()
    return labels


@kernel
def _move(start: Ints, adjacent: Ints, weights: Floats, strength: Floats, scale: float) -> Ints:
    """Move each node to the neighbouring community that gains most, until none gains."""
    count = len(strength)
    labels, totals = np.arange(count), strength.copy()
    towards, met = np.zeros(count), np.empty(count, np.int64)
    # A node is tried again only after one of its neighbours has moved.
    is_due, moves = np.ones(count, np.bool_), 1
    while moves:
        moves = 0
        for node in range(count):
            if not is_due[node]:
                continue
            is_due[node], home, seen = False, labels[node], 0
            for place in range(start[node], start[node + 1]):
                if adjacent[place] != node:
                    label = labels[adjacent[place]]
                    if not towards[label]:
                        met[seen], seen = label, seen + 1
                    towards[label] += weights[place]
            totals[home] -= strength[node]
            best = home
            most = towards[home] + strength[node] * (LEAST_GAIN - scale * totals[home])
            for label in met[:seen]:
                gain = towards[label] - scale * strength[node] * totals[label]
                if gain > most:
                    best, most = label, gain
                towards[label] = 0
            labels[node] = best
            totals[best] += strength[node]
            if best != home:
                moves += 1
                for neighbour in adjacent[start[node] : start[node + 1]]:
                    is_due[neighbour] = True
    return labels
