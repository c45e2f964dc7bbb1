"""Which GO terms or gene sets a group of proteins has more of than chance would give it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import Field
from scipy import sparse

from pathloom.errors import InputError, listed
from pathloom.kernels.hypergeometric import hypergeometric_tail
from pathloom.model.network import Ints, Mask
from pathloom.model.ontology import Annotations, incidence
from pathloom.model.parameters import Parameters
from pathloom.runtime.progress import announce

Bits = NDArray[np.uint64]

COUNTS = ["hits", "group_family", "term_size", "background_family"]
# When terms are ordered by their share of hits, each counts as larger by this share of the
# background, so that a few hits in a tiny term do not come first.
SIZE_PRIOR = 0.01
# A term is redundant if this share of its hits are also those of one that is listed before it.
REDUNDANT = 0.75


class EnrichmentOptions(Parameters):
    """What is tested, and what counts as enriched."""

    aspect: Literal["biological_process", "molecular_function", "cellular_component", "all"] = (
        "biological_process"
    )
    """The part of GO to test. Gene sets have no aspect."""
    alpha: float = Field(0.05, gt=0, le=1)
    """A term is enriched when its Bonferroni-adjusted p is below this."""
    evidence: list[str] = Field([])
    """Use only GO annotations with these evidence codes, such as IDA and IMP. Empty means all."""
    regulates: bool = True
    """Count the regulators of a process among its proteins, as Ontologizer does."""
    min_terms: int = Field(5, ge=0, le=100_000)
    """List this many of a group's best terms even if they are not enriched."""
    order: Literal["specific", "p"] = "specific"
    """List specific terms first and fold redundant ones, or list all from the least p up."""


@dataclass(frozen=True)
class _Sets:
    """Terms or gene sets over the background. No family goes beyond the ``universe``."""

    ids: NDArray[np.object_]
    names: NDArray[np.object_]
    members: sparse.csr_array
    parents: sparse.csr_array
    ancestors: sparse.csr_array
    testable: Mask
    universe: Mask


def enrich(
    groups: Mapping[str, Iterable[str]],
    annotations: Annotations | pd.DataFrame,
    background: Iterable[str],
    options: EnrichmentOptions | None = None,
    symbols: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Test each group against the background, and list its terms, the most specific first.

    A GO term's *family* is the annotated proteins that have all of its parents (Parent-Child-
    Intersection; Grossmann et al. 2007); a gene set's is the whole background. Its p is the chance
    of at least ``hits`` in ``group_family`` draws from ``background_family`` proteins, of which
    ``term_size`` have the term. Bonferroni's factor is the number of gene sets, or of the group's
    GO terms that are smaller than their family. Proteins outside the background are not counted.

    Enriched terms are ordered by the share of their proteins that are hits. A term that is broader
    than an earlier one, or has nearly the same hits, names it in ``folded_into`` and follows those
    that do not. ``symbols`` gives the proteins' symbols, which are by default the annotations' own.
    Time is linear in the propagated annotations of the background and of the groups.

    Parameters
    ----------
    groups
        Lists of ids, by name.
    annotations
        GO annotations, or a table from ``read_gene_sets``.
    background
        The ids that could have been in a group.
    options
        The aspect of GO, and what counts as enriched.

    Examples
    --------
    >>> sets = pd.DataFrame({"set": "kinases", "description": "", "protein": list("ABC")})
    >>> found = enrich({"path 1": "ABC"}, sets, background="ABCDEFGHIJ")
    >>> found.term[0], round(1 / found.p[0]), found.proteins[0]
    ('kinases', 120, ['A', 'B', 'C'])
    """
    options = options or EnrichmentOptions()
    proteins = pd.Index(sorted(set(background)), dtype=object)
    on_go = isinstance(annotations, Annotations)
    if isinstance(annotations, Annotations):
        sets = _go_terms(annotations, proteins, options)
    else:
        sets = _gene_sets(annotations, proteins)
    if not sets.members.nnz:
        raise InputError(
            f"No protein of the background ({listed(proteins, 3) or 'it is empty'}) is annotated. "
            "Check that both are of one organism, and load its names if their ids differ in kind."
        )
    chosen = _membership(groups, proteins)
    hits = (chosen.astype(np.int32) @ sets.members.astype(np.int32)).tocsr()
    # From here on, only the terms that some group has.
    used, columns = np.unique(hits.indices, return_inverse=True)
    has_term, in_family = _bitsets(sets, used)
    term_size, family_size = (_count(bits) for bits in (has_term, in_family))
    tests = pd.DataFrame(
        {
            "group": np.repeat(np.arange(len(groups)), np.diff(hits.indptr)),
            "column": columns,
            "hits": hits.data.astype(np.int64),
            "group_family": _count_in_groups(in_family, _pack(chosen), hits.indptr, columns),
            "term_size": term_size[columns],
            "background_family": family_size[columns],
        }
    )[(sets.testable[used] & (term_size < family_size))[columns]]

    tests["p"] = hypergeometric_tail(*(tests[count].to_numpy() for count in COUNTS))
    factor = tests.groupby("group")["p"].transform("size") if on_go else sets.testable.sum()
    tests["adjusted"] = np.minimum(tests["p"] * factor, 1.0)
    tests["enriched"] = tests["adjusted"] < options.alpha
    tests["order"] = np.argsort(np.argsort(sets.ids[used]))[tests["column"]]
    tests = tests.iloc[np.lexsort((tests["order"], tests["p"], tests["group"]))]
    tests = tests[tests["enriched"] | (tests.groupby("group").cumcount() < options.min_terms)]

    group, column = tests["group"].to_numpy(), tests["column"].to_numpy()
    ids, lists = proteins.to_numpy(), np.empty(len(tests), object)
    for row in range(len(tests)):
        members = chosen.indices[chosen.indptr[group[row]] : chosen.indptr[group[row] + 1]]
        has = has_term[column[row], members // 64] >> (members % 64).astype(np.uint64)
        lists[row] = ids[members[has & 1 == 1]].tolist()
    if symbols is None and isinstance(annotations, Annotations):
        named = annotations.table.drop_duplicates("protein")
        symbols = dict(zip(named["protein"].tolist(), named["symbol"].tolist(), strict=True))
    labels = (sorted((symbols or {}).get(id_) or id_ for id_ in each) for each in lists)
    table = pd.DataFrame(
        {
            "group": np.fromiter(groups, object)[group],
            "term": sets.ids[used[column]],
            "name": sets.names[used[column]],
            **{name: tests[name].to_numpy() for name in ["p", "adjusted", "enriched", *COUNTS]},
            "proteins": lists,
            "symbols": np.fromiter(labels, object, len(lists)),
            "folded_into": "",
        }
    )
    if options.order == "p":
        return table
    return _specific_first(table, group, used[column], sets)


def _specific_first(table: pd.DataFrame, group: Ints, terms: Ints, sets: _Sets) -> pd.DataFrame:
    """In each group: the leading terms, then those folded into them, then the rest by their p."""
    enriched = table["enriched"].to_numpy()
    share = table["hits"] / (table["term_size"] + SIZE_PRIOR * len(sets.universe))
    order = np.lexsort((np.where(enriched, -share, 0), group))
    hits, folded_into = table["proteins"].tolist(), np.full(len(table), "", object)
    leading: dict[int, list[tuple[int, set[str], set[int]]]] = defaultdict(list)
    for row in order[enriched[order]]:
        own, term = set(hits[row]), terms[row]
        overlaps = [
            (len(own & theirs), -place, other)
            for place, (other, theirs, broader) in enumerate(leading[group[row]])
            if term in broader or len(own & theirs) >= REDUNDANT * len(own)
        ]
        if overlaps:
            folded_into[row] = sets.ids[max(overlaps)[2]]
        else:
            above = sets.ancestors.indices[slice(*sets.ancestors.indptr[term : term + 2])]
            leading[group[row]].append((term, own, set(above)))
    tier = np.where(enriched, folded_into != "", 2)
    order = order[np.lexsort((tier[order], group[order]))]
    return table.assign(folded_into=pd.array(folded_into, str)).take(order).reset_index(drop=True)


def _go_terms(annotations: Annotations, proteins: pd.Index, options: EnrichmentOptions) -> _Sets:
    ontology, terms = annotations.ontology, annotations.ontology.terms
    if options.regulates:
        ontology = ontology.with_regulation
    members = (
        Annotations(ontology, annotations.table)
        .onto(proteins)
        .propagated(proteins, options.evidence)
    )
    return _Sets(
        terms["id"].to_numpy(object),
        terms["name"].to_numpy(object),
        members,
        ontology.parents,
        ontology.ancestors,
        testable=(terms["aspect"] == options.aspect).to_numpy() | (options.aspect == "all"),
        universe=np.diff(members.indptr) > 0,
    )


def _gene_sets(table: pd.DataFrame, proteins: pd.Index) -> _Sets:
    columns, _ = pd.factorize(table["set"])
    sets = table.drop_duplicates("set")
    rows = proteins.get_indexer(table["protein"])
    members = incidence(rows, columns, shape=(len(proteins), len(sets)))
    # MSigDB's descriptions are web addresses, which make poor names.
    described = sets["description"].fillna("").str.match(r"(?!https?:|na$)\S", case=False)
    unrelated = sparse.csr_array((len(sets), len(sets)), dtype=bool)
    return _Sets(
        sets["set"].to_numpy(object),
        sets["description"].where(described, sets["set"]).to_numpy(object),
        members,
        parents=unrelated,
        ancestors=unrelated,
        testable=members.sum(axis=0) > 0,
        universe=np.ones(len(proteins), bool),
    )


def _membership(groups: Mapping[str, Iterable[str]], proteins: pd.Index) -> sparse.csr_array:
    """True at (group, protein)."""
    lists = [list(group) for group in groups.values()]
    members = [protein for group in lists for protein in group]
    columns = proteins.get_indexer(members)
    if members and (columns < 0).all():
        raise InputError(
            f"None of the proteins to test ({listed(members, 3)}) is in the background. "
            "Give a background that includes them."
        )
    rows = np.repeat(np.arange(len(lists)), [len(group) for group in lists])
    return incidence(rows, columns, shape=(len(lists), len(proteins)))


def _bitsets(sets: _Sets, used: Ints) -> tuple[Bits, Bits]:
    """The proteins of each used term, and of its family. A used term's parents are used too."""
    has_term = _pack(sets.members[:, used].T)
    in_family = np.repeat(_pack(sparse.csr_array(sets.universe[None])), len(used), axis=0)
    parents = sets.parents[used][:, used]
    parent_count = np.diff(parents.indptr)
    for nth in range(parent_count.max(initial=0)):
        children = np.flatnonzero(parent_count > nth)
        in_family[children] &= has_term[parents.indices[parents.indptr[children] + nth]]
    return has_term, in_family


def _pack(matrix: Any) -> Bits:
    """Each row of a sparse matrix as a bitset."""
    entries = matrix.tocoo()
    words = -(-matrix.shape[1] // 64)
    bits = np.zeros(matrix.shape[0] * words, np.uint64)
    where = entries.row.astype(np.int64) * words + entries.col // 64
    np.add.at(bits, where, np.uint64(1) << (entries.col % 64).astype(np.uint64))
    return bits.reshape(-1, words)


def _count(bits: Bits) -> Ints:
    return np.bitwise_count(bits).sum(axis=1, dtype=np.int64)


def _count_in_groups(sets: Bits, groups: Bits, starts: Ints, columns: Ints) -> Ints:
    """For each group, how many of its proteins are in each of its slice of ``columns``."""
    counts = np.empty(len(columns), np.int64)
    for number, group in enumerate(groups):
        if number % 1000 == 0:
            announce("Testing for enrichment", number / len(groups))
        own, words = slice(starts[number], starts[number + 1]), np.flatnonzero(group)
        counts[own] = _count(sets[columns[own, None], words] & group[words])
    return counts
