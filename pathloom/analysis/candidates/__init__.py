"""What to test next: the proteins and interactions that deserve an experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pathloom.analysis.candidates.descriptions import reasons, shared_compartments, surroundings
from pathloom.analysis.candidates.expectations import Expectations
from pathloom.analysis.candidates.plan import Bench, with_expectations
from pathloom.analysis.candidates.scores import Summaries, scores_of, votes_of
from pathloom.analysis.curation import Curation
from pathloom.analysis.novelty import KNOWN, NEW, Literature
from pathloom.analysis.observations import observed
from pathloom.errors import InputError
from pathloom.methods.assembly import shared_ranks
from pathloom.model.evidence import evidence_for
from pathloom.model.pairs import ENDS, as_pairs
from pathloom.model.pathway import Pathway
from pathloom.model.symbols import symbols_in, with_symbols
from pathloom.result import Result

__all__ = ["candidates"]

MOST_CANDIDATES = 10_000
NEWEST_FIRST = {**dict.fromkeys(NEW, 0), **{name: len(KNOWN) - at for at, name in enumerate(KNOWN)}}


def candidates(
    results: Sequence[Result],
    *,
    support: Summaries = (),
    robustness: Summaries = (),
    specificity: Summaries = (),
    curation: Curation | None = None,
    literature: Literature | None = None,
    pathway: Pathway | None = None,
    observations: pd.DataFrame | None = None,
    locations: pd.DataFrame | None = None,
    interactions: pd.DataFrame | None = None,
    expected: Expectations | None = None,
    top: int = 20,
    only_new: bool = False,
    new_first: bool = True,
) -> dict[str, pd.DataFrame]:
    """The proteins and interactions to test next, from results for the same question.

    What the bench refuted comes last, and before it what most shuffled runs return too. The rest
    go by novelty and then by ``score``: the methods' mean vote, times robustness, times the share
    that is owed to the data. A method, its variants and their repeats cast one vote, worth from 1
    at the top of a result to 1/2 at its bottom. Inputs, and the interactions among them, are left
    out. Time is O(n log n) in the results' edges, plus a search of a result for each candidate.

    Parameters
    ----------
    results
        One or more results.
    support, robustness, specificity
        What ``pathloom.support``, ``pathloom.robustness`` and a test of specificity gave for some
        of the results.
    curation
        Curated pathways, which give the ``status``.
    literature
        What gives the ``novelty``; by default ``curation`` and ``interactions``.
    pathway
        The curated pathway that the results are for.
    observations
        What the bench said, as ``lab.observations()`` gives it.
    locations
        The table of ``annotations.locations()``.
    interactions
        The interactome's table of evidence, ``network.interactions``.
    expected
        Screens for the results' readouts, which make the proteins a plan for the bench: positive
        controls first, then new proteins, also from beyond the results, each with its expected
        effects. ``pathloom.analyse("candidates", knowledge, jobs=results)`` provides them.
    top
        The length of each table.
    only_new
        Leave out all that is curated or published.
    new_first
        Order by novelty before score.

    Returns
    -------
    "proteins" and "interactions", each with a ``reason``, and for a plan "sheet" and "compounds".
    A column is absent if its input was.

    Examples
    --------
    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.5)])
    >>> results = [run(name, network, ["R"], ["T"]) for name in ("pathlinker", "rwr", "praug-rwr")]
    >>> candidates(results)["proteins"][["protein", "votes", "methods"]].values.tolist()
    [['A', 2, 'pathlinker, rwr']]
    """
    if not results:
        raise InputError("Candidates need at least one result. Name a job that has succeeded.")
    if not 1 <= top <= MOST_CANDIDATES:
        raise InputError(f"top={top}: ask for 1 to {MOST_CANDIDATES:,} candidates.")
    if pathway and not curation:
        curation = Curation([])
    if literature is None and (curation or interactions is not None or expected):
        tables = {} if interactions is None else {"the interactome": interactions}
        literature = Literature(curation.pathways if curation else (), tables)
    inputs = {protein for result in results for protein in result.inputs}
    sources = {protein for result in results for protein in result.sources} or inputs
    symbols = symbols_in(*(result.proteins for result in results))
    edges = pd.concat(
        [result.edges[ENDS].assign(rank=result.belief_ranks()) for result in results]
    ).sort_values("rank", kind="stable", ignore_index=True)

    def ranked(kind: str) -> pd.DataFrame:
        votes = votes_of(results, kind)
        votes = votes[~votes.index.to_frame().isin(inputs).all(axis=1)]
        table = scores_of(votes, kind, robustness, specificity, support).reset_index()
        if literature and kind == "proteins":
            table = table.join(literature.of_proteins(table["protein"], edges, sources, pathway))
        elif literature:
            table = table.join(literature.of_interactions(table, pathway))
        if literature and only_new:
            table = table[table["novelty"].isin(NEW)]
        is_refuted = np.zeros(len(table), bool)
        if observations is not None and not observations.empty:
            table = table.join(observed(table, observations))
            is_refuted = _is_refuted(table, observations)
        return _best_first(table, is_refuted, new_first)

    proteins, pairs = ranked("proteins"), _as_found(ranked("interactions")[:top], edges)
    # A complex or a small molecule cannot be knocked out.
    others = {node for result in results for node in result.details.get("node_names", ())}
    proteins = proteins[~proteins["protein"].isin(others)]
    if expected and literature:
        bench = Bench(results, expected, literature, pathway, observations)
        proteins = bench.plan(proteins, top, controls=not only_new, beyond=new_first)
        symbols = bench.symbols(proteins["protein"]) | symbols
    proteins = proteins[:top].reset_index(drop=True)
    if curation:
        proteins["status"] = curation.protein_status(proteins["protein"], pathway)
        pairs["status"] = curation.status(pairs, pathway)
    if locations is not None:
        places = locations.groupby("protein")["compartment"].agg(frozenset)
        proteins["location"] = shared_compartments(proteins[["protein"]], places)
        pairs["location"] = shared_compartments(pairs[ENDS], places)
    found = {
        "proteins": proteins.join(surroundings(proteins["protein"], edges, interactions, symbols)),
        "interactions": pairs.join(evidence_for(pairs, interactions)),
    }
    for kind, table in found.items():
        table["reason"] = reasons(table, kind, results, symbols)
    if expected:
        found |= with_expectations(found["proteins"], expected, symbols)
    return {kind: with_symbols(table, symbols) for kind, table in found.items()}


def _is_refuted(table: pd.DataFrame, observations: pd.DataFrame) -> np.ndarray:
    """An interaction that was not itself confirmed falls with either of its proteins."""
    own = table["observed"]
    is_refuted = own == "refuted"
    for end in table.columns.intersection(ENDS):
        of_end = observed(table[end].to_frame("protein"), observations)["observed"]
        is_refuted |= (of_end == "refuted") & (own != "confirmed")
    return is_refuted.to_numpy(bool)


def _best_first(table: pd.DataFrame, is_refuted: np.ndarray, new_first: bool) -> pd.DataFrame:
    keys = pd.DataFrame({"refuted": is_refuted}, table.index)
    if "owed" in table:
        keys["generic"] = table["unspecific"]
    if new_first and "novelty" in table:
        keys["known"] = table["novelty"].map(NEWEST_FIRST).astype(int)
        if "generic" in keys:
            # Novelty would bring up the receptor's obscurer partners again.
            keys["known"] *= ~keys["generic"]
    keys["doubt"] = -table["score"].round(12)
    places = keys.groupby(list(keys)).ngroup().sort_values(kind="stable")
    table = table.loc[places.index].reset_index(drop=True)
    table.insert(0, "rank", shared_ranks(places))
    return table.round(dict.fromkeys(("score", "robustness", "specificity", "owed"), 3))


def _as_found(pairs: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """The pairs, each pointing as it does among ``edges`` at its first."""
    keys = as_pairs(edges)
    first = ~keys.duplicated()
    rows = keys[first].get_indexer(as_pairs(pairs))
    return pairs.assign(**{end: pd.array(edges[end][first].iloc[rows], str) for end in ENDS})
