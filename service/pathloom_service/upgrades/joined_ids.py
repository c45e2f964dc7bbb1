"""Say which id each joined relationship was written with, so that it can be parted again.

Schema 2 moved relationships between proteins and kept no record. The tables still have the ids.
"""

from collections import defaultdict

import pandas as pd

from pathloom_service.store import database, datasets, jobs, naming
from pathloom_service.store.datasets import Version
from pathloom_service.store.migrations import Step


def record_written_ids() -> None:
    for organism in database.run("organisms_with_former_ids")[0]["organisms"]:
        joined = naming.joined(organism)
        sources = [d for d in datasets.ready() if (d.kind, d.organism) == ("pathways", organism)]
        # By node: the ids under which each version has it, and under "" those of all versions.
        spellings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for version in (*naming.interactomes(organism), *sources):
            for protein in _ids_of(version):
                for key in (version.id, ""):
                    spellings[joined.get(protein, protein)][key].add(protein)
        written = {
            node: {key: min(ids) for key, ids in spellings[node].items() if len(ids) == 1}
            for node in set(joined.values())
        }
        database.run("record_written_ids", organism=organism, written=written)
        merged = {key for node in written for key in spellings[node].keys() - written[node].keys()}
        for job in database.run("networks_on_versions", versions=list(merged))[0]["ids"]:
            _record_merged(job, joined)
        naming.mark_unnamed(organism)


def _ids_of(version: Version) -> set[str]:
    if version.kind == "pathways":
        return set(version.table("pathways")["proteins"].explode())
    return set(version.table("proteins")["id"])


def _record_merged(job: str, joined: dict[str, str]) -> None:
    """Where two proteins of one result became one, only its rows can tell them apart."""
    result = jobs.result(job)

    def end(protein: str) -> list[str]:
        return [joined.get(protein, protein), protein, result.symbols.get(protein) or protein]

    def rows(table: pd.DataFrame, *ends: str) -> list[list[object]]:
        found = zip(table["rank"].tolist(), *(table[each].tolist() for each in ends), strict=True)
        return [[rank, *map(end, ids)] for rank, *ids in found if joined.keys() & ids]

    database.run(
        "record_merged_ids",
        job=job,
        edges=rows(result.edges, "tail", "head"),
        proteins=rows(result.proteins, "protein"),
        paths=[list(map(end, path)) for path in result.paths["proteins"]],
    )


STEP = Step(3, record_written_ids)
