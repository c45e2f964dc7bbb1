"""The transportation problem, modelled with PuLP and solved by HiGHS."""

from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from pathloom.errors import PathloomError
from pathloom.kernels.programmes import solve_with_highs
from pathloom.model.network import Floats, Mask
from pathloom.runtime.progress import announce

# Prices are whole numbers, and so are the duals. This power of two brings them to a size that
# suits the solver without rounding them, and leaves one unit above its tolerance of 1e-7.
PRICE_UNIT = 2.0**-20
# How many pairs each row and each column may bring into the programme in one round.
PAIRS_PER_ROUND = 4
# A programme with no more pairs than this is written out in full.
FEW_PAIRS = 400


class Plan(NamedTuple):
    flow: Floats
    # What each pair costs beyond its row's and column's duals. Zero if an optimum may use it.
    excess: Floats
    # The rows, then the columns, whose limit every optimum reaches.
    binding: Mask


def cheapest_flow(price: Floats, tie: Floats, limits: Floats) -> Floats:
    """The flow for each pair that minimises the total price and, among those, the total tie.

    ``price`` and ``tie`` are tables of whole numbers, and an infinite price forbids a pair.
    ``limits`` caps the flow of each row, then of each column.
    """
    best = _optimise(price, limits, np.zeros(len(limits), bool), np.zeros(price.shape, bool))
    # By complementary slackness, these are exactly the flows of least price.
    tie = np.where(best.excess <= 0, tie, np.inf)
    return _optimise(tie, limits, best.binding, best.flow > 0).flow


def _optimise(price: Floats, limits: Floats, filled: Mask, pairs: Mask) -> Plan:
    """Column generation from ``pairs``: an optimum uses about one pair per row and column."""
    allowed = np.isfinite(price)
    pairs = pairs | (allowed if allowed.sum() <= FEW_PAIRS else _promising(price, allowed))
    while True:
        announce("Solving the flow")
        plan = _solve(price, limits, filled, pairs)
        wanted = (plan.excess < 0) & ~pairs
        if not wanted.any():
            return plan
        pairs |= _promising(plan.excess, wanted)


def _promising(price: Floats, candidates: Mask) -> Mask:
    """A few candidates from each row and column, chosen so that they do not all crowd together."""
    chosen = np.zeros(price.shape, bool)
    price = np.where(candidates, price, np.inf)
    for table, marks in ((price, chosen), (price.T, chosen.T)):
        crowding = np.zeros(table.shape[1])
        room = PAIRS_PER_ROUND * max(1, len(table) / table.shape[1])
        count = min(PAIRS_PER_ROUND, table.shape[1])
        for row, prices in enumerate(table):
            columns = np.argpartition(prices + (crowding >= room) * 2.0**54, count - 1)[:count]
            columns = columns[np.isfinite(prices[columns])]
            marks[row, columns] = True
            crowding[columns] += 1
    return chosen


def _solve(price: Floats, limits: Floats, filled: Mask, pairs: Mask) -> Plan:
    """The optimum over these pairs alone, in which the ``filled`` limits are met exactly."""
    import pulp

    rows, columns = np.nonzero(pairs)
    # PuLP 4 types a solved programme's parts as optional.
    programme: Any = pulp.LpProblem("transport", pulp.LpMinimize)
    flows = [programme.add_variable(f"flow{pair}", lowBound=0) for pair in range(len(rows))]
    objective = pulp.lpSum([])
    totals: dict[int, pulp.LpAffineExpression] = defaultdict(lambda: pulp.lpSum([]))
    prices = (price[rows, columns] * PRICE_UNIT).tolist()
    for flow, row, column, each in zip(flows, rows.tolist(), columns.tolist(), prices, strict=True):
        objective.addterm(flow, each)
        totals[row].addterm(flow, 1)
        totals[len(price) + column].addterm(flow, 1)
    programme += objective
    for line, total in totals.items():
        limit = float(limits[line])
        programme += total == limit if filled[line] else total <= limit, f"limit{line}"
    # On large programmes the interior-point solver, which also ends on a vertex, is far faster.
    solver = "simplex" if len(flows) <= FEW_PAIRS else "ipm"
    if not solve_with_highs(programme, presolve="off", solver=solver):
        raise PathloomError("HiGHS could not solve the flow. Try less extreme weights or gamma.")

    flow_table, duals = np.zeros(price.shape), np.zeros(len(limits))
    flow_table[rows, columns] = [flow.value() for flow in flows]
    for line in totals:
        duals[line] = round(programme.get_constraint_by_name(f"limit{line}").pi / PRICE_UNIT)
    excess = price - duals[: len(price), None] - duals[len(price) :]
    return Plan(flow_table, excess, duals != 0)
