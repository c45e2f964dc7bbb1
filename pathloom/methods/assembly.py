"""Turn the arcs, paths or proteins that a method found into a result."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.model.nodes import describe_nodes
from pathloom.problem import Problem
from pathloom.result import Result

ROLES = pd.Series(["intermediate", "source", "target", "both", "hit"]).array


def shared_ranks(ordered: Any) -> Ints:
    """Ranks for values that are already best first: equals share one, as in 1, 1, 3."""
    ordered = np.asarray(ordered)
    differs = np.ones(len(ordered), bool)
    differs[1:] = ordered[1:] != ordered[:-1]
    return np.maximum.accumulate(np.where(differs, np.arange(1, len(ordered) + 1), 0))


def from_arcs(
    problem: Problem,
    arcs: Ints,
    ranks: Ints | None = None,
    scores: Floats | None = None,
    protein_scores: Floats | None = None,
    paths: pd.DataFrame | None = None,
    *,
    belief_ranks: Ints | None = None,
    ends: Ints | None = None,
    **summary: Any,
) -> Result:
    """A result for a ``problem`` from distinct numbers of ``arcs``, best first.

    Without ``ranks`` it is unranked, and without ``scores`` they are the confidences. A protein
    takes the rank of its first edge. ``protein_scores`` has a value for every protein. A
    method whose ranks do not mean belief may give ``belief_ranks`` beside them. ``ends`` has a
    tail and a head for each arc, where a complex is shown in a member's place. ``paths`` and the
    ``summary``, such as ``objective`` or ``notes``, go to the ``Result``.
    """
    network = problem.network
    arcs = np.asarray(arcs, np.int64)
    summary.setdefault("rank_meaning", "none" if ranks is None else "belief")
    ranks = np.ones(len(arcs), np.int64) if ranks is None else np.asarray(ranks, np.int64)
    edges = _edge_columns(network, arcs, ranks, scores)
    if ends is None:
        ends = np.column_stack([network.tails[arcs], network.heads[arcs]])
    else:
        edges["tail"], edges["head"] = map(_id_column(network.original).take, ends.T)
    ends = ends.ravel()
    first = _first_appearances(ends)
    members = ends[first]
    proteins = _protein_columns(problem, members, ranks[first // 2])
    if protein_scores is not None:
        proteins["score"] = protein_scores[members]
    if belief_ranks is not None:
        best = np.full(network.protein_count, np.iinfo(np.int64).max)
        np.minimum.at(best, ends, np.repeat(belief_ranks, 2))
        edges["belief_rank"], proteins["belief_rank"] = belief_ranks, best[members]
    return _result(problem, members, edges, proteins, paths, summary)


def from_proteins(
    problem: Problem,
    proteins: Ints,
    ranks: Ints | None = None,
    *,
    scores: Floats | None = None,
    states: Ints | None = None,
    arcs: Ints | None = None,
    **summary: Any,
) -> Result:
    """A result for a ``problem`` from distinct numbers of ``proteins``, best first.

    ``ranks``, ``scores`` and ``states`` (1 for up, -1 for down) stand beside the proteins. Any
    ``arcs`` among them become edges, each with the rank of its later end. The ``summary`` goes to
    the ``Result``.
    """
    network = problem.network
    members = np.asarray(proteins, np.int64)
    summary.setdefault("rank_meaning", "none" if ranks is None else "belief")
    ranks = np.ones(len(members), np.int64) if ranks is None else np.asarray(ranks, np.int64)
    columns = _protein_columns(problem, members, ranks)
    for name, values, kind in (("score", scores, float), ("state", states, np.int64)):
        if values is not None:
            columns[name] = np.asarray(values, kind)
    rank_of = np.zeros(network.protein_count, np.int64)
    rank_of[members] = ranks
    arcs = np.asarray([] if arcs is None else arcs, np.int64)
    arc_ranks = np.maximum(rank_of[network.tails[arcs]], rank_of[network.heads[arcs]])
    order = np.argsort(arc_ranks, kind="stable")
    edges = _edge_columns(network, arcs[order], arc_ranks[order])
    return _result(problem, members, edges, columns, None, summary)


def from_paths(
    problem: Problem, steps: Ints, starts: Ints, costs: Floats, ranked: bool = True, **summary: Any
) -> Result:
    """A result for a ``problem`` from paths, best first.

    Path ``i`` is the proteins ``steps[starts[i]:starts[i+1]]``. If ``ranked``, paths of equal
    ``costs`` share a rank, and an edge takes the rank of its first path. The ``summary`` goes to
    the ``Result``.
    """
    network = problem.network
    costs = np.asarray(costs, float)
    ranks = shared_ranks(costs) if ranked else np.ones(len(costs), np.int64)
    path_of_step = np.repeat(np.arange(len(costs)), np.diff(starts))
    leaving = np.flatnonzero(path_of_step[:-1] == path_of_step[1:])
    pairs = steps[leaving].astype(np.int64) * network.protein_count + steps[leaving + 1]
    leaving = leaving[_first_appearances(pairs)]
    arcs = network.find_arcs(steps[leaving], steps[leaving + 1])

    summary.setdefault("rank_meaning", "belief" if ranked else "none")
    paths = _frame({"rank": ranks, "cost": costs, "proteins": _id_lists(network, steps, starts)})
    summary.setdefault("reached_sources", sorted(network.ids[np.unique(steps[starts[:-1]])]))
    summary.setdefault("reached_targets", sorted(network.ids[np.unique(steps[starts[1:] - 1])]))
    return from_arcs(problem, arcs, ranks[path_of_step[leaving]], paths=paths, **summary)


def _edge_columns(
    network: Network, arcs: Ints, ranks: Ints, scores: Floats | None = None
) -> dict[str, Any]:
    ids = _id_column(network.original)
    columns = {
        "tail": ids.take(network.tails[arcs]),
        "head": ids.take(network.heads[arcs]),
        "rank": ranks,
        "score": network.confidence[arcs] if scores is None else scores,
        "directed": network.directed[arcs],
        "sign": network.sign[arcs].astype(np.int64),
    }
    if network.is_signed:
        columns["disputed"] = network.disputed[arcs]
    if (transcriptional := network.transcriptional[arcs]).any():
        columns["transcriptional"] = transcriptional
    return columns


def _protein_columns(problem: Problem, members: Ints, ranks: Ints) -> dict[str, Any]:
    role = np.zeros(problem.network.protein_count, np.int8)
    role[problem.sources] += 1
    role[problem.targets] += 2
    # Beside sources, a list only limits the search. Alone, it is what was asked about.
    if problem.proteins is not None and not len(problem.sources) + len(problem.targets):
        role[problem.proteins] = 4
    ids = _id_column(problem.network.original)
    return {"protein": ids.take(members), "rank": ranks, "role": ROLES.take(role[members])}


def _result(
    problem: Problem,
    members: Ints,
    edges: dict[str, Any],
    proteins: dict[str, Any],
    paths: pd.DataFrame | None,
    summary: dict[str, Any],
) -> Result:
    network = problem.network
    present = np.zeros(network.protein_count, bool)
    present[members] = True
    for name, terminals in (("sources", problem.sources), ("targets", problem.targets)):
        summary.setdefault(f"reached_{name}", sorted(network.ids[terminals[present[terminals]]]))
    if network.nodes is not None:
        ids = network.ids[members].tolist()
        proteins |= dict(describe_nodes(network, ids).items())
        named = {node: network.node_names[node] for node in ids if node in network.node_names}
        summary["details"] = {**summary.get("details", {}), "node_names": named}
    paths = _NO_PATHS.copy() if paths is None else paths
    return Result(_frame(edges), _frame(proteins), paths, **summary)


@per_network
def _id_column(network: Network) -> ExtensionArray:
    """The ids in pandas' own type for text, which is slow to infer anew for each table."""
    return pd.Series(network.ids).array


def _id_lists(network: Network, steps: Ints, starts: Ints) -> NDArray[np.object_]:
    """Each path as a list of ids. NumPy makes the lists of all paths of one length at once."""
    lengths = np.diff(starts)
    lists = np.empty(len(lengths), object)
    for length in pd.unique(lengths):
        paths = np.flatnonzero(lengths == length)
        table = network.ids[steps[starts[paths, None] + np.arange(length)]]
        lists[paths] = np.fromiter(table.tolist(), object, len(paths))
    return lists


def _first_appearances(values: Ints) -> Ints:
    # Codes count up in order of appearance, so a value is new where their maximum rises.
    highest = np.maximum.accumulate(pd.factorize(values)[0])
    return np.flatnonzero(np.diff(highest, prepend=-1))


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    frame = pd.DataFrame(dict(enumerate(columns.values())), copy=False)
    frame.columns = _titles(*columns).view()
    return frame


@cache
def _titles(*names: str) -> pd.Index:
    """Making and hashing these for each table would take as long as a search."""
    return pd.Index(names)


_NO_PATHS = pd.DataFrame(
    {"rank": np.empty(0, np.int64), "cost": np.empty(0), "proteins": np.empty(0, object)}
)
