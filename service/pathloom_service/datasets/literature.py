"""What a lab has loaded or observed that bears on a prediction, in an interactome's ids."""

import pandas as pd

from pathloom.analysis.novelty import Literature
from pathloom.model.pairs import ENDS
from pathloom.model.sites import split_site
from pathloom_service.datasets.catalog import Scope
from pathloom_service.store import observations


def literature_of(scope: Scope) -> Literature:
    """Every pathway, interactome, table of kinase sites and gene set of the organism."""
    tables = {}
    for interactome in scope.catalog.all("interactome", scope.organism):
        other = Scope(scope.catalog, interactome)
        tables[interactome.name] = _respelled(other.interactions, ENDS, other.proteins, scope)
    for dataset in scope.catalog.all("regulons", scope.organism):
        regulons = scope.regulons(dataset.name)
        if regulons and regulons.target_kind == "sites":
            sites = regulons.table
            tables[f"kinase sites {dataset.name}"] = pd.DataFrame(
                {
                    "tail": sites["regulator"],
                    "head": [split_site(site)[0] for site in sites["target"]],
                    "sign": 1,
                }
            )
    collections = [each.name for each in scope.catalog.all("gene-sets", scope.organism)]
    return Literature(tuple(scope.pathways.values()), tables, scope.gene_sets(collections) or {})


def observations_of(scope: Scope, ids: list[str] | None = None) -> pd.DataFrame:
    """The organism's observations, or those of these ids, oldest first."""
    found = observations.search(scope.organism, ids=ids).drop(columns="organism")
    ends = ["protein", "partner"]
    return _respelled(found, ends, frozenset(found[ends].to_numpy().ravel()) - {""}, scope)


def _respelled(
    table: pd.DataFrame, ends: list[str], ids: frozenset[str], scope: Scope
) -> pd.DataFrame:
    """An interactome that was loaded before the names has other ids for the same proteins."""
    strangers = sorted(ids - scope.proteins)
    pairs = zip(strangers, scope.respell(strangers), strict=True)
    is_alias = scope.names.is_alias
    spelling = {old: new for old, new in pairs if old != new and not any(map(is_alias, (old, new)))}
    if not spelling:
        return table
    return table.assign(**{end: table[end].map(spelling).fillna(table[end]) for end in ends})
