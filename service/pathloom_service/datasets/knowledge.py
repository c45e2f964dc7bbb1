"""Signed networks, regulons and gene sets, in the ids of an interactome.

These speak of genes, so each gene is given one id, the same in all of them.
"""

from collections.abc import Iterable
from functools import lru_cache

import pandas as pd

from pathloom.datasets import SIGNED_NETWORK
from pathloom.errors import InputError, listed
from pathloom.model.network import Network
from pathloom.model.regulons import Regulons
from pathloom.names import Names
from pathloom.report import Report
from pathloom_service.datasets import cache
from pathloom_service.datasets.cache import Datasets
from pathloom_service.store.datasets import Dataset

# Some networks give a sign to a few of their interactions, too few to follow a signal through.
MOSTLY = 0.5
USUAL_REGULONS, USUAL_GENE_SETS = "collectri", "reactome"


def choose_signed(interactome: Dataset, loaded: Datasets) -> Dataset | None:
    """The interactome if it is signed, else OmniPath, else the only one that has signs."""
    if _signed_share(interactome) >= MOSTLY:
        return interactome
    if public := [each for each in loaded if each.name == SIGNED_NETWORK]:
        return public[0]
    signed = [each for each in loaded if _signed_share(each) >= MOSTLY]
    if len(signed) > 1:
        raise InputError(f"Name the signed network: {listed(each.name for each in signed)}.")
    return signed[0] if signed else interactome if _signed_share(interactome) else None


def choose_regulons(loaded: Datasets, target_kind: str) -> Dataset | None:
    """Of the regulons with such targets: CollecTRI, else the only ones."""
    fitting = [each for each in loaded if regulons(each).target_kind == target_kind]
    fitting = [each for each in fitting if each.name == USUAL_REGULONS] or fitting
    if len(fitting) > 1:
        raise InputError(f"Name the regulons: {listed(each.name for each in fitting)}.")
    return fitting[0] if fitting else None


def choose_gene_sets(loaded: Datasets) -> Datasets:
    """Reactome alone if it is there, so that one member's upload changes nobody else's jobs."""
    return tuple(each for each in loaded if each.name == USUAL_GENE_SETS) or loaded


@lru_cache(4)
def signed_network_for(interactome: Dataset, signed: Dataset, tables: Datasets) -> Network:
    if not _signed_share(signed):
        raise InputError(
            f"The interactome {signed.name!r} does not say which interactions activate and which "
            f"inhibit. Use a signed one, such as {SIGNED_NETWORK} from `pathloom load dataset`."
        )
    table = cache.interactions(signed)
    if signed != interactome:
        table = with_ids(table, _identify(cache.protein_ids(signed), interactome, tables))
    return Network.from_table(table, interactions=table, names=cache.names(tables))


@lru_cache(8)
def regulons(stored: Dataset) -> Regulons:
    """As the file named them."""
    return Regulons.from_table(stored.table("regulons"))


@lru_cache(4)
def regulons_for(interactome: Dataset, stored: Dataset, tables: Datasets) -> Regulons:
    return regulons(stored).renamed(lambda labels: _identify(labels, interactome, tables))


@lru_cache(8)
def gene_sets_for(
    interactome: Dataset, collections: Datasets, tables: Datasets
) -> dict[str, frozenset[str]]:
    """Each set's members. A name that an earlier collection has too gets its own before it."""
    sets: dict[str, frozenset[str]] = {}
    for collection in collections:
        table = collection.table("sets")
        ids = _identify(table["protein"].unique().tolist(), interactome, tables)
        members = table["protein"].map(ids).to_numpy(object)
        for name, rows in table.groupby("set").indices.items():
            sets[f"{collection.name}:{name}" if name in sets else name] = frozenset(members[rows])
    return sets


def joined_by_gene(interactions: pd.DataFrame, names: Names, report: Report) -> pd.DataFrame:
    """A signed network that is by symbol, with one protein for each gene that has several."""
    ends = {*interactions["tail"].unique(), *interactions["head"].unique()}
    shared = [end for end in ends if len(names.candidates(end)) > 1]
    if not shared or (interactions["sign"] != 0).mean() < MOSTLY:
        return interactions
    report.counts.pop("ambiguous ids kept as given", None)
    report.decisions[:] = [each for each in report.decisions if "ids are ambiguous" not in each]
    chosen = names.identify(shared, report=report)
    return with_ids(interactions, {end: chosen.get(end, end) for end in ends})


def with_ids(interactions: pd.DataFrame, ids: dict[str, str]) -> pd.DataFrame:
    """Interactions between other ids, less any that then join a protein to itself."""
    table = interactions.assign(**{end: interactions[end].map(ids) for end in ("tail", "head")})
    return table[table["tail"] != table["head"]].reset_index(drop=True)


def _identify(labels: Iterable[str], interactome: Dataset, tables: Datasets) -> dict[str, str]:
    return cache.names(tables).identify(labels, cache.protein_ids(interactome))


@lru_cache(64)
def _signed_share(interactome: Dataset) -> float:
    network = cache.network(interactome)
    return float(((network.sign != 0) | network.both_signs).mean())
