"""Why a protein is in a result, or why it is not."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pathloom.analysis.explain.case import Case
from pathloom.analysis.explain.cut import posed_again
from pathloom.analysis.explain.networks import has_partners, own_network, removing_filter, united
from pathloom.analysis.explain.states import grounds_of
from pathloom.errors import InputError
from pathloom.knowledge.fingerprints import KNOWLEDGE, learned_notes
from pathloom.model.evidence import evidence_for
from pathloom.model.network import Ints, Network
from pathloom.model.pairs import ENDS
from pathloom.model.symbols import with_symbols
from pathloom.result import Result

MOST_ROUTES = 100


def explain(
    network: Network,
    result: Result,
    protein: str,
    interactions: pd.DataFrame | None = None,
    routes: int = 5,
    *,
    inputs: Mapping[str, Any] | None = None,
    removed_by: str | None = None,
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """Why a protein is in a result, or why it is not.

    Routes are the result's own paths; failing those, the cheapest along its edges; and failing
    those, the cheapest in the networks that the method searched. For an absent protein the method
    is asked for a longer ranking. Time is that of one such run, and a few searches for each step.

    Parameters
    ----------
    network
        The network that the method ran on.
    result
        Any method's result.
    protein
        An id, or a name that the network was read with.
    interactions
        The table of evidence; by default the network's own.
    routes
        How many routes to show.
    inputs
        For a result that was computed elsewhere: what else ``pathloom.run`` was given.
    removed_by
        The filter that took the protein out of the network, in words, if one did.

    Returns
    -------
    Sentences, and the tables "routes" (route, cost, in_result, proteins), "steps" (route, step,
    tail, head, confidence and evidence) and "lost_targets" (protein, detour): the targets that the
    result reaches only through the protein, and whether the network has a way around it.

    Examples
    --------
    >>> from pathloom import run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.5)])
    >>> result = run("pathlinker", network, ["R"], ["T"], k=1)
    >>> explain(network, result, "A")[1]["lost_targets"].values.tolist()
    [['T', True]]
    """
    if not 1 <= routes <= MOST_ROUTES:
        raise InputError(f"routes={routes}: ask for 1 to {MOST_ROUTES} routes.")
    symbols = {**(network.names.symbols if network.names else {}), **result.symbols}
    if network.names and protein not in network.index and protein not in result.symbols:
        protein = network.names.resolve([protein], network.index)[0].protein or protein
    is_present = (result.proteins["protein"] == protein).any()
    posed = result.posed or (
        posed_again(network, result, inputs or {}) if inputs or not is_present else None
    )
    searched = posed.networks if posed else [network]
    tables = [each.interactions for each in searched if each.interactions is not None]
    if interactions is None and tables:
        interactions = pd.concat(tables, ignore_index=True)
    case = Case(united(*searched), result, protein, symbols, posed)
    knowledge = posed and posed.problem.knowledge
    if knowledge and not removed_by and not has_partners(case.network, protein):
        removed_by = removing_filter(protein, knowledge, symbols)
    found: list[Ints] = []
    lost = pd.DataFrame({"protein": pd.array([], str), "detour": np.zeros(0, bool)})
    if is_present:
        whole = case
        # Such a method weighs its steps itself, so no network's weights say which route is best.
        if result.provenance.get(KNOWLEDGE) or "state" in result.proteins:
            case = replace(case, network=own_network(result))
        if "state" in result.proteins and any(result.proteins.get("basis", ())):
            interactions = result.edges
            # A state is explained by how the signal reaches it, whether or not it leads on.
            ends = [protein]
            if protein in result.sources:
                ends = [*set(result.reached_targets) - {protein}] or result.edges["head"].tolist()
            case = replace(case, result=replace(result, targets=ends))
        sentences, found = case.present(routes)
        if result.targets and not result.edges.empty:
            lost = whole.lost_targets()
            sentences.append(whole.describe_losses(lost))
    elif removed_by and (protein in case.network.index or knowledge):
        sentences = [f"{case.name(protein)} is absent because {removed_by}."]
    elif protein not in case.network.index:
        what = "this interactome" if searched[0].ids is network.ids else "the signed network"
        sentences = [f"{case.name(protein)} is absent because it is not in {what}."]
    else:
        sentences, found = case.absent(routes)
    network = case.network
    sentences += grounds_of(result, protein, case.name(protein)) + learned_notes([result])

    arcs = np.concatenate([np.zeros(0, np.int64), *found])
    ids = network.ids[np.column_stack([network.tails[arcs], network.heads[arcs]])]
    steps = pd.DataFrame(ids, columns=ENDS, dtype=str).assign(confidence=network.confidence[arcs])
    steps.insert(0, "route", np.repeat(np.arange(len(found)) + 1, [len(each) for each in found]))
    steps.insert(1, "step", steps.groupby("route").cumcount() + 1)
    evidence = evidence_for(steps, interactions)
    in_result = case.result_arcs()
    listing = {
        "route": np.arange(len(found)) + 1,
        "cost": np.array([network.cost[route].sum() for route in found], float),
        "in_result": np.array([in_result[route].all() for route in found], bool),
        "proteins": pd.array([case.spell(route) for route in found], str),
    }
    return sentences, {
        "routes": pd.DataFrame(listing),
        "steps": with_symbols(steps.join(evidence), symbols),
        "lost_targets": with_symbols(lost, symbols),
    }
