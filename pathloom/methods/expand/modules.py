"""Group hits and additions into modules, and name each by an enriched term."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.kernels.hypergeometric import hypergeometric_tail, log_hypergeometric_tail
from pathloom.kernels.louvain import communities
from pathloom.knowledge.memberships import Memberships, joint_profiles
from pathloom.methods.expand.belonging import Hits, links_of
from pathloom.methods.expand.connectivity import ALPHA
from pathloom.model.network import Ints, Mask, Network

RESOLUTION = 1.5
# Proteins are tied if they interact, or if their sets make them at least this alike.
ALIKE = 0.15
# An interaction between proteins that share no set counts as this much likeness.
UNEXPLAINED = 0.08
# A tie below this is too doubtful to put a protein in a module.
WEAKEST_TIE = 0.02
# A complex turns up in many processes and gene sets that are about something else, so its own
# name is preferred. These multiply the logarithm of p.
PREFERENCE = {"cellular_component": 1.15, "gene_sets": 0.75}
COLUMNS = {
    "module": np.int64,
    "name": str,
    "term": str,
    "size": np.int64,
    "hits": np.int64,
    "with_term": np.int64,
    "p": float,
}


def find_modules(network: Network, members: Ints, hits: Hits, sets: list[Memberships]) -> Ints:
    """Each member's module, numbered from 1 by falling number of hits; 0 for one in none."""
    links = links_of(network)
    ties = links.weights[members][:, members]
    if sets:
        profiles = joint_profiles(sets, members)
        likeness = profiles @ profiles.T
        binds = (ties > 0).astype(float)
        # Three proteins that all bind each other are tied, however little is known of them.
        in_triangle = binds.multiply(binds @ binds) > 0
        ties = (
            ties.multiply(likeness) + UNEXPLAINED * ties + likeness.multiply(likeness > ALIKE) / 2
        )
        ties = sparse.triu(ties.multiply(ties > WEAKEST_TIE) + WEAKEST_TIE * in_triangle, 1)
        ties = ties + ties.T
    # Without this, one large complex would outweigh all the other ties.
    evening = sparse.diags_array((ties.sum(axis=1) + 0.1) ** -0.5)
    ties = evening @ ties @ evening
    ties = sparse.csr_array(ties.astype(np.float32))
    ties.eliminate_zeros()
    labels = communities(ties.sorted_indices(), RESOLUTION)
    is_hit = np.isin(members, hits.proteins)
    # An addition in a community without hits joins that of the hit that it binds best.
    to_hits = links.weights[members][:, members[is_hit]]
    strays = ~np.isin(labels, labels[is_hit]) & (to_hits.sum(axis=1) > 0)
    labels[strays] = labels[is_hit][to_hits[np.flatnonzero(strays)].toarray().argmax(axis=1)]
    sizes, hit_counts = np.bincount(labels), np.bincount(labels, is_hit)
    kept = np.flatnonzero((hit_counts >= 2) | (hit_counts == 1) & (sizes >= 3))
    number = np.zeros(len(sizes), np.int64)
    number[kept[np.lexsort((-sizes[kept], -hit_counts[kept]))]] = np.arange(1, len(kept) + 1)
    return number[labels]


def describe_modules(
    network: Network, members: Ints, modules: Ints, hits: Hits, sets: dict[str, Memberships]
) -> pd.DataFrame:
    """A row for each module. One with no term in which the list is rich is named after its hits."""
    background = hits.background.copy()
    background[members] = True
    total = int(background.sum())
    tested = {kind: _Tested.of(each, hits, background) for kind, each in sets.items()}
    factor = max(sum(np.count_nonzero(each.sizes) for each in tested.values()), 1)
    rows: list[dict[str, Any]] = []
    for number in range(1, modules.max(initial=0) + 1):
        own = members[modules == number]
        own_hits = own[np.isin(own, hits.proteins)]
        name = f"Around {' and '.join(map(network.label, own_hits[:2]))}"
        row: dict[str, Any] = {"name": name, "term": "", "with_term": 0, "p": np.nan}
        least = np.log(ALPHA / factor)
        for kind, each in tested.items():
            counts = each.sets.totals(own).astype(int)
            shared = np.flatnonzero((counts >= 2) & (each.sets.totals(own_hits) > 0))
            shared = shared[~np.isin(each.sets.ids[shared], [other["term"] for other in rows])]
            # A module is made of like proteins, so only the whole list gives a fair test.
            p = hypergeometric_tail(
                each.hits[shared], len(hits.proteins), each.sizes[shared], total
            )
            shared, p = shared[p * factor < ALPHA], p[p * factor < ALPHA]
            log_p = log_hypergeometric_tail(counts[shared], len(own), each.sizes[shared], total)
            log_p *= PREFERENCE.get(kind, 1)
            if log_p.min(initial=0) < least:
                least, best = log_p.min(), shared[[log_p.argmin()]]
                found = each.sets.names[best], each.sets.ids[best], counts[best], p[shared == best]
                row = {column: value[0] for column, value in zip(row, found, strict=True)}
        rows.append(row | {"module": number, "size": len(own), "hits": len(own_hits)})
    table = pd.DataFrame(rows, columns=list(COLUMNS)).astype(COLUMNS)
    return table.assign(adjusted=np.minimum(table["p"] * factor, 1.0))


class _Tested(NamedTuple):
    """A collection, with each set's number of hits and of proteins in the background."""

    sets: Memberships
    hits: Ints
    sizes: Ints

    @classmethod
    def of(cls, sets: Memberships, hits: Hits, background: Mask) -> "_Tested":
        counts = sets.totals(hits.proteins), sets.sizes_in(background)
        return cls(sets, *(each.astype(np.int64) for each in counts))
