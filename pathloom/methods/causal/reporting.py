"""A solution as a result: its tables, what it leaves unexplained, and notes."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pathloom.errors import counted
from pathloom.methods.assembly import from_arcs, from_proteins, shared_ranks
from pathloom.methods.causal.solving import Solution
from pathloom.methods.causal.states import Question
from pathloom.methods.causal.unexplained import reasons_table, unexplained
from pathloom.model.evidence import EVIDENCE_COLUMNS, evidence_of_arc
from pathloom.model.network import Floats, Ints, Network, per_network
from pathloom.problem import Problem
from pathloom.result import Result

LEAST_ALTERNATIVE = 0.05


def report(
    problem: Problem,
    network: Network,
    question: Question,
    arcs: Ints,
    solution: Solution,
    was_asked_to_prove: bool,
) -> Result:
    """``arcs`` has the signed network's arc behind each of the question's."""
    result = _result(problem, network, question, arcs, solution)
    result.extras["unexplained"] = _unexplained(problem, network, question, solution)
    result.extras["alternatives"] = _alternatives(network, question, solution)
    result.notes += _notes(problem, network, result, was_asked_to_prove)
    return result


def spread(problem: Problem, network: Network, members: Ints, values: Floats | None) -> Floats:
    """A list's values by the signed network's numbers: 0 for none, and NaN outside the list."""
    numbered = np.full(network.protein_count + 1, np.nan)
    numbers = [network.index.get(protein, -1) for protein in problem.network.ids[members]]
    numbered[numbers] = 0 if values is None else np.nan_to_num(values)
    return numbered[:-1]


def _result(
    problem: Problem, network: Network, question: Question, arcs: Ints, solution: Solution
) -> Result:
    state = solution.state
    sources = np.flatnonzero(question.is_source | solution.starts)
    targets = np.flatnonzero(~np.isnan(spread(problem, network, problem.targets, None)))
    posed = replace(problem, network=network, sources=sources, targets=targets, proteins=None)

    members = np.concatenate([np.flatnonzero(solution.starts), question.heads[solution.arcs]])
    shares = solution.state_frequency[members, (state[members] < 0).astype(int)]
    order = np.argsort(-shares, kind="stable")
    members, shares = members[order], shares[order]
    explained = targets[state[targets] * question.values[targets] > 0]
    result = from_proteins(
        posed,
        members,
        shared_ranks(shares),
        scores=shares,
        states=state[members],
        objective=solution.objective,
        bound=max(solution.bound, 0.0),
        optimal=solution.bound == solution.objective,
        sources=sorted({*problem.network.ids[problem.sources], *network.ids[sources]}),
        reached_targets=sorted(network.ids[explained]),
        details={"near_optimal_answers": solution.answers},
    )
    chosen = solution.arcs[np.argsort(-solution.arc_frequency[solution.arcs], kind="stable")]
    frequency = solution.arc_frequency[chosen]
    result.edges = from_arcs(posed, arcs[chosen], shared_ranks(frequency), frequency).edges
    # A pair that is known with both signs has here the one that the answer uses.
    result.edges["sign"] = question.signs[chosen].astype(np.int64)
    result.edges["both_signs"] = network.both_signs[arcs[chosen]]
    result.edges["agreement"] = pd.array(np.where(frequency >= 0.5, "usual", "occasional"), str)
    result.edges = result.edges.join(_references(network, result.edges))
    result.reached_sources = sorted(set(result.sources) & set(result.edges["tail"].tolist()))
    return result


@per_network
def _has_references(network: Network) -> bool:
    table = network.interactions
    return table is not None and bool(
        table.filter(EVIDENCE_COLUMNS).fillna("").ne("").any(axis=None)
    )


def _references(network: Network, edges: pd.DataFrame) -> pd.DataFrame:
    """The databases and publications that the signed network gives for each arc, if any."""
    if not _has_references(network):
        return edges[[]]
    ends = zip(edges["tail"].tolist(), edges["head"].tolist(), strict=True)
    rows = [map("|".join, evidence_of_arc(network, *each) or ()) for each in ends]
    found = pd.DataFrame(map(list, rows), columns=EVIDENCE_COLUMNS, dtype=str)
    return found.loc[:, (found != "").any()]


def _unexplained(
    problem: Problem, network: Network, question: Question, solution: Solution
) -> pd.DataFrame:
    rows = [
        (network.ids[protein], question.values[protein], why, network.ids[by] if by >= 0 else "")
        for protein, why, by in unexplained(question, solution.state)
    ]
    assert problem.target_values is not None
    given = zip(problem.network.ids[problem.targets], problem.target_values, strict=True)
    rows += [(*each, "absent", "") for each in given if each[0] not in network.index]
    return reasons_table(rows)


def _alternatives(network: Network, question: Question, solution: Solution) -> pd.DataFrame:
    """The arcs that other near-optimal answers use, the most frequent first."""
    frequency = solution.arc_frequency
    arcs = np.setdiff1d(np.flatnonzero(frequency >= LEAST_ALTERNATIVE), solution.arcs)
    arcs = arcs[np.argsort(-frequency[arcs], kind="stable")]
    columns = {
        "tail": pd.array(network.ids[question.tails[arcs]], str),
        "head": pd.array(network.ids[question.heads[arcs]], str),
        "sign": question.signs[arcs].astype(np.int64),
        "score": frequency[arcs],
    }
    return pd.DataFrame(columns)


def _notes(
    problem: Problem, network: Network, result: Result, was_asked_to_prove: bool
) -> list[str]:
    notes = []
    reasons = result.extras["unexplained"]["reason"].value_counts()
    if len(reasons):
        why = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
        explained = len(result.reached_targets)
        total = counted(explained + int(reasons.sum()), "target")
        notes.append(
            f"The answer explains {explained:,} of {total}. The table `unexplained` has the "
            f"others ({why})."
        )
    if doubtful := int(result.edges["both_signs"].sum()):
        notes.append(
            f"The network has {doubtful:,} of these arcs as both activating and inhibiting "
            "(`both_signs`). Each is shown with the sign that fits."
        )
    if missing := sum(each not in network.index for each in problem.network.ids[problem.sources]):
        notes.append(f"The signed network lacks {missing:,} of the sources.")
    assert problem.target_values is not None
    if blank := int((np.nan_to_num(problem.target_values) == 0).sum()):
        notes.append(f"{blank:,} of the targets had no value or a value of 0, and did not count.")
    if not result.optimal:
        remedy = "a longer time_limit" if was_asked_to_prove else "prove=true"
        notes.append(
            f"The objective is {result.objective:.6g}, and no answer is below {result.bound:.6g}. "
            f"Give {remedy} to close the gap."
        )
    return notes
