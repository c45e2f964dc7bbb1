"""A gene's values in the experiments that are too large for the graph to hold whole."""

from collections.abc import Iterator

import orjson

from pathloom.knowledge.kinds.experiments import is_whole_in_graph, rows_by_protein
from pathloom.knowledge.registry import opened
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.operations.experiments import jobs_on
from pathloom_service.store.records import Row


def completed(answer: bytes, proteins: list[str]) -> bytes:
    """The answer of the query ``measured``, with the values that only tables have."""
    if not (stored := list(_stored_values(proteins))):
        return answer
    found, large = orjson.loads(answer), {each["experiment"] for each in stored}
    rows = (dict(zip(found["columns"], each, strict=True)) for each in found["rows"])
    rows_kept = [each for each in rows if each["experiment"] not in large]
    ordered = sorted([*rows_kept, *stored], key=lambda each: -abs(each["value"]))
    return orjson.dumps(found | {"rows": [list(map(e.get, found["columns"])) for e in ordered]})


def _stored_values(proteins: list[str]) -> Iterator[Row]:
    catalog = Catalog()
    for version in catalog.all("experiment"):
        if is_whole_in_graph(version):
            continue
        names, first_job = catalog.names(version.organism), dict[str, str]()
        for job in jobs_on(version.name, version.organism):
            scored = job["parameters"].get("contrasts") or [job["parameters"].get("contrast")]
            first_job |= dict.fromkeys(scored, job["id"])
        for table in opened(version).measurements.values():
            rows = rows_by_protein(table, catalog, version.organism)
            for at, protein, site in rows[rows["protein"].isin(proteins)].itertuples():
                shared = {"symbol": names.symbol(protein) or protein, "site": site}
                for contrast, value in table.values.iloc[at].dropna().items():
                    stated = {"value": float(value), "kind": table.kinds[contrast]}
                    where = {"experiment": version.name, "contrast": contrast}
                    yield {**where, **shared, **stated, "job": first_job.get(contrast)}
