"""How much of a prediction is known already, from curated pathways and from references."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.errors import listed
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import dataset_kind
from pathloom.model.pairs import ENDS, as_pairs
from pathloom.model.pathway import Pathway
from pathloom.model.sites import split_site
from pathloom.result import Result

# From the best known to the least. A prediction takes the first that applies.
KNOWN = ("this pathway", "known elsewhere", "published")
NEW = ("screens only", "no reference", "not checked")
NOVELTIES = (*KNOWN, *NEW)
NOT_CHECKED = "Publication was not checked, since no loaded interactome has references."

# A paper that a dataset cites for more interactions than this is a screen.
MOST_IN_A_STUDY = 100
# Sharing a larger gene set with a source says little.
LARGEST_GENE_SET = 300
# Evidence that names a database of curated mechanisms. SPIKE's plain interactions are imported.
CURATED_EVIDENCE = re.compile(
    r"netpath|kegg|reactome|signor|phosphosite|signalink|wikipathways|spike(?= regul| complex)",
    re.IGNORECASE,
)


@dataclass
class _Record:
    """What is known of one protein or pair."""

    is_own: bool = False
    known_in: list[str] = field(default_factory=list)
    studies: list[str] = field(default_factory=list)
    screens: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Literature:
    """All that predictions are checked against, in the ids of the results.

    Parameters
    ----------
    pathways
        Curated pathways.
    interactomes
        Tables of interactions by name, such as ``network.interactions``. Each has tail and head,
        and may have evidence, publications (both joined by ``|``) and sign. A stated sign counts
        as a curated mechanism.
    gene_sets
        Members by the name of the set.

    Examples
    --------
    >>> cited = pd.DataFrame({"tail": ["INSR"], "head": ["SH2B1"], "publications": ["9742218"]})
    >>> edges = pd.DataFrame({"tail": ["SH2B1", "INSR"], "head": ["INSR", "ALB"]})
    >>> Literature(interactomes={"lab": cited}).of_interactions(edges).novelty.tolist()
    ['published', 'no reference']
    """

    pathways: Sequence[Pathway] = ()
    interactomes: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    gene_sets: Mapping[str, Collection[str]] = field(default_factory=dict)

    @property
    def has_references(self) -> bool:
        return bool(self._citations)

    def of_interactions(self, edges: pd.DataFrame, pathway: Pathway | None = None) -> pd.DataFrame:
        """``novelty``, ``known_in`` and ``references`` of each row's pair, in either direction."""
        pairs = as_pairs(edges).tolist()
        records = self._pair_records(pairs, pathway)
        return self._table([records[pair] for pair in pairs], edges.index)

    def of_proteins(
        self,
        proteins: pd.Series,
        edges: pd.DataFrame,
        sources: Collection[str] = (),
        pathway: Pathway | None = None,
    ) -> pd.DataFrame:
        """The same for proteins. Each is as well known as the best known of its ``edges``.

        It is also known from a curated pathway that has it, and from a gene set that has both it
        and one of the ``sources``.
        """
        records = {protein: _Record() for protein in proteins}
        for each in self._own_first(pathway):
            for protein in records.keys() & each.proteins:
                records[protein].is_own |= each is pathway
                records[protein].known_in.append(each.key)
        starts = set(sources)
        for name, members in sorted(self.gene_sets.items(), key=lambda item: len(item[1])):
            if len(members) <= LARGEST_GENE_SET and not starts.isdisjoint(members):
                for protein in records.keys() & members:
                    records[protein].known_in.append(name)
        for pair, link in self._pair_records(as_pairs(edges).tolist(), None).items():
            for protein in records.keys() & pair:
                records[protein].known_in += link.known_in
                records[protein].studies += link.studies
                records[protein].screens += link.screens
        return self._table([records[protein] for protein in proteins], proteins.index)

    def _pair_records(self, pairs: list[Any], pathway: Pathway | None) -> dict[Any, _Record]:
        records = {pair: _Record() for pair in pairs}
        for each in self._own_first(pathway):
            for pair in records.keys() & each.interactions:
                records[pair].is_own |= each is pathway
                records[pair].known_in.append(each.key)
        ends = {protein for pair in records for protein in pair}
        for name, table in self.interactomes.items():
            nearby = table[table[ENDS].isin(ends).all(axis=1)]
            texts = nearby.reindex(columns=["evidence", "publications", "sign"]).astype(object)
            facts = texts.fillna("").itertuples(index=False)
            for pair, (evidence, publications, sign) in zip(as_pairs(nearby), facts, strict=True):
                if record := records.get(pair):
                    record.known_in += CURATED_EVIDENCE.findall(evidence) + [name] * bool(sign)
                    for paper in filter(None, publications.split("|")):
                        is_screen = self._citations[paper] > MOST_IN_A_STUDY
                        (record.screens if is_screen else record.studies).append(paper)
        return records

    def _own_first(self, pathway: Pathway | None) -> Iterable[Pathway]:
        others = (each for each in self.pathways if pathway is None or each.key != pathway.key)
        return filter(None, [pathway, *others])

    @cached_property
    def _citations(self) -> dict[str, int]:
        """For each paper, the most interactions for which one interactome cites it."""
        most: dict[str, int] = defaultdict(int)
        for table in self.interactomes.values():
            if "publications" in table:
                cells = pa.array(table["publications"].astype(str)).cast(pa.large_string())
                counts = pc.value_counts(pc.list_flatten(pc.split_pattern(cells, "|")))
                for paper, count in zip(*(c.to_pylist() for c in counts.flatten()), strict=True):
                    if paper:
                        most[paper] = max(most[paper], count)
        return most

    def _table(self, records: list[_Record], index: pd.Index) -> pd.DataFrame:
        def describe(record: _Record) -> tuple[str, str, str]:
            signs = record.is_own, record.known_in, record.studies, record.screens
            applies = map(bool, (*signs, self.has_references, True))
            novelty = NOVELTIES[list(applies).index(True)]
            references = dict.fromkeys(record.studies or record.screens)
            return novelty, listed(dict.fromkeys(record.known_in), 3), "|".join(references)

        columns = ["novelty", "known_in", "references"]
        return pd.DataFrame(map(describe, records), index, columns, dtype=str)


def literature_of(knowledge: Knowledge, results: Iterable[Result]) -> Literature:
    """Every pathway, interactome, table of kinase sites and gene set of the organism.

    Signs count as curation only in the public networks and in those that the results read. Another
    member's signed file may well hold the very finding in question.
    """
    source, organism = knowledge.source, knowledge.organism
    read = (each for result in results for each in result.provenance.get("datasets", ()))
    trusted = {each["name"] for each in read if each["kind"] == "interactome"}
    trusted |= {knowledge.interactome.name, *dataset_kind("interactome").usual}
    loaded = [source.all(kind, organism) for kind in ("interactome", "regulons", "gene-sets")]

    def gathered() -> Literature:
        tables = {}
        for each in loaded[0]:
            if (table := knowledge.get("interactome", each.name).interactions) is not None:
                tables[each.name] = table if each.name in trusted else table.assign(sign=0)
        for each in loaded[1]:
            if (regulons := knowledge.get("regulons", each.name)).target_kind == "sites":
                heads = [split_site(site)[0] for site in regulons.table["target"].tolist()]
                pairs = {"tail": regulons.table["regulator"], "head": heads, "sign": 1}
                tables[f"kinase sites {each.name}"] = pd.DataFrame(pairs)
        sets = knowledge.get("gene-sets", [each.name for each in loaded[2]]) or {}
        return Literature(tuple(knowledge.pathways.values()), tables, sets)

    knowledge.read |= {each: None for of_kind in loaded for each in of_kind}
    key = tuple(loaded), knowledge.datasets("pathways"), frozenset(trusted)
    return knowledge.remember("literature", key, gathered)
