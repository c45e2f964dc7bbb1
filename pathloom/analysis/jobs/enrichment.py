"""Enrichment of a job's proteins and of each of its paths."""

from collections.abc import Iterator
from typing import Annotated, Self

import pandas as pd
from pydantic import Field

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.enrichment import EnrichmentOptions, enrich
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Job, Proteins, Request
from pathloom.analysis.runs import Results, Run
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import opened
from pathloom.model.findings import Findings
from pathloom.model.parameters import form
from pathloom.result import Result

CITATION = "Grossmann et al. (2007), Bioinformatics 23:3024."
WHOLE = "all proteins"


class Enrichment(EnrichmentOptions, Request):
    job: Job
    """The job whose proteins and paths are tested."""
    gene_sets: Annotated[str | None, form("gene-sets")] = None
    """A loaded GMT collection, in place of GO."""
    background: Proteins | None = None
    """The proteins to test against; by default the job's background, or else the interactome's."""
    paths: int = Field(100, ge=0, le=2000)
    """How many of the job's best paths to test one by one."""

    def resolved(self, plan: Plan) -> Self:
        plan.knowledge.require_dataset("gene-sets" if self.gene_sets else "go", self.gene_sets)
        return super().resolved(plan)

    def links(self, found: Findings, results: Results) -> Iterator[JobLinks]:
        for table in found.tables.values():
            rows = table[table["enriched"]]
            terms = [[*each, self.gene_sets or ""] for each in rows[["term", "name"]].to_numpy()]
            links = rows[["p", "adjusted"]].assign(job=self.job, term=terms)
            if "group" in rows:
                links["path"] = [int(each.removeprefix("path ")) for each in rows["group"]]
            yield JobLinks("ENRICHED", links, "term", "GeneSet" if self.gene_sets else "GOTerm")


@declare_analysis("enrichment", CITATION, command="enrich", arguments=("job",))
def enrichment(knowledge: Knowledge, request: Enrichment, results: Results) -> Findings:
    """Test a job's proteins and paths for enriched GO terms (Parent-Child-Intersection) or gene
    sets (hypergeometric), with Bonferroni's correction.
    """
    result = results.named[0].found
    paths = result.paths["proteins"][: request.paths]
    groups = {WHOLE: result.proteins["protein"].tolist()}
    groups |= {f"path {number}": proteins for number, proteins in enumerate(paths, 1)}
    groups = _with_members(groups, result, knowledge)
    background = request.background or _background(results.named[0]) or knowledge.proteins
    terms = _sets(knowledge, request.gene_sets) if request.gene_sets else knowledge.require("go")
    table = enrich(groups, terms, background, request, knowledge.symbols)

    of_whole = table["group"] == WHOLE
    folded = table["folded_into"][table["enriched"] & of_whole] != ""
    notes = [f"{len(folded):,} terms are enriched among the job's proteins."]
    if folded.any():
        notes.append(f"{folded.sum():,} of them repeat a more specific one, and follow the others.")
    tables = {"terms": table[of_whole].drop(columns="group")}
    if len(paths):
        tables["path_terms"] = table[~of_whole]
        passing = table["group"][table["enriched"] & ~of_whole].nunique()
        notes.append(f"{passing:,} of the {len(paths):,} best paths have an enriched term.")
    return Findings(tables, {"notes": notes})


def _background(run: Run) -> set[str]:
    """The proteins that could have been a job's hits, if it was told."""
    lists = run.found.provenance.get("lists", {})
    if "background" not in lists:
        return set()
    problem = run.posed.problem
    return {*problem.network.ids[problem.background], *lists.get("proteins", ())}


def _with_members(
    groups: dict[str, list[str]], result: Result, knowledge: Knowledge
) -> dict[str, list[str]]:
    """Only proteins are annotated, so a complex counts as its members."""
    if "members" not in result.proteins:
        return groups
    symbols = dict(zip(result.proteins["protein"], result.proteins["members"], strict=True))
    ids = knowledge.identify({each for members in symbols.values() for each in members})
    return {
        name: [*nodes, *(ids[each] for node in nodes for each in symbols.get(node, ()))]
        for name, nodes in groups.items()
    }


def _sets(knowledge: Knowledge, name: str) -> pd.DataFrame:
    """The table with the sets' descriptions, which methods do without."""
    table = opened(*knowledge.require_dataset("gene-sets", name))
    ids = knowledge.identify(table["protein"].unique().tolist())
    return table.assign(protein=table["protein"].map(ids))
