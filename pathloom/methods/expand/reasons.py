"""Why a protein belongs with a list, in a sentence or two."""

from collections import defaultdict

import numpy as np

from pathloom.errors import counted, listed
from pathloom.knowledge.memberships import Memberships
from pathloom.methods.expand.belonging import Hits, links_of, surplus, worth
from pathloom.model.network import Ints, Network

MOST_PARTNERS, MOST_TERMS = 5, 2


def reasons(network: Network, members: Ints, hits: Hits, sets: list[Memberships]) -> list[str]:
    """For each member: the hits that it binds, and the terms that it shares with hits."""
    weights = links_of(network).weights
    labels = [network.label(protein) for protein in hits.proteins.tolist()]
    to_hits = weights[members][:, hits.proteins].sorted_indices()
    terms = _shared_terms(members, hits, sets)
    found = []
    for row, protein in enumerate(members.tolist()):
        own = slice(*to_hits.indptr[row : row + 2])
        bound = to_hits.indices[own][np.argsort(-to_hits.data[own], kind="stable")]
        sentences = []
        if len(bound):
            names = listed([labels[hit] for hit in bound], MOST_PARTNERS)
            sentences.append(f"Binds {counted(len(bound), 'hit')}: {names}.")
        if terms[row]:
            best = [text for _, text in sorted(terms[row])[:MOST_TERMS]]
            sentences.append(f"Shares {', and '.join(best)}.")
        if not sentences and protein not in hits.proteins:
            near = (weights[[protein]] @ weights)[:, hits.proteins].toarray()[0]
            order = np.argsort(-near, kind="stable")[: np.count_nonzero(near)]
            names = listed([labels[hit] for hit in order], MOST_PARTNERS)
            sentences.append(f"Shares partners with {counted(len(order), 'hit')}: {names}.")
        found.append(" ".join(sentences))
    return found


def _shared_terms(
    members: Ints, hits: Hits, sets: list[Memberships]
) -> dict[int, list[tuple[float, str]]]:
    """For each member, its best term of each kind, beside the negative of what that is worth."""
    is_hit, found = np.isin(members, hits.proteins), defaultdict(list)
    for each in sets:
        rows, columns = each.matrix[members].nonzero()
        beyond_chance, sizes = surplus(each, hits)
        others = each.totals(hits.proteins).astype(int)[columns] - is_hit[rows]
        values = worth(beyond_chance[columns] - is_hit[rows], sizes[columns]) * (others > 0)
        order = np.lexsort((columns, -values, rows))
        for best in order[np.diff(rows[order], prepend=-1) != 0]:
            if values[best]:
                text = f"“{each.names[columns[best]]}” with {counted(int(others[best]), 'hit')}"
                found[rows[best]].append((-values[best], text))
    return found
