from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import Network
from pathloom.analysis.support import SupportOptions, draw, judge
from pathloom.analysis.support.shuffles import shuffled
from pathloom.analysis.support.statistics import judge_proteins
from pathloom.errors import InputError
from pathloom.methods.running import prepare
from pathloom.runtime.reuse import reusing

TARGETS = [f"T{number}" for number in range(6)]


@pytest.fixture(scope="module")
def planted():
    """The receptor reaches its targets through K, and everything else through its partner HUB."""
    random = np.random.default_rng(0)
    others = [f"P{number}" for number in range(300)] + TARGETS
    arcs = [(*random.choice(others, 2), random.uniform(0.1, 0.5)) for _ in range(900)]
    arcs += [("R", "K", 0.9), *(("K", target, 0.9) for target in TARGETS)]
    arcs += [("R", "HUB", 0.95), *(("HUB", other, 0.6) for other in others)]
    return Network.from_arcs(arcs, directed=False)


def test_a_planted_route_is_supported_and_the_receptors_partner_is_not(planted):
    found = pathloom.support("pathlinker", planted, ["R"], TARGETS, draws=40, parameters={"k": 12})
    proteins = found["proteins"].set_index("protein")
    assert found["verdict"].supported[0]
    assert found["verdict"].sentence[0].startswith("Supported by the data: 0 of 40 runs")
    assert proteins.loc["HUB", ["chance", "supported"]].tolist() == [1, False]
    assert proteins.owed["K"] > 0.7 > proteins.owed["HUB"]

    result = pathloom.run("pathlinker", planted, ["R"], TARGETS, k=12)
    best = pathloom.candidates([result], support=[found])["proteins"]
    assert (best.protein.iloc[0], best.protein.iloc[-1]) == ("K", "HUB")
    assert "100% of runs with random inputs return it too" in best.reason.iloc[-1]


def test_random_targets_are_seldom_supported(planted):
    def is_supported(seed):
        targets = [f"P{n}" for n in np.random.default_rng(seed).choice(300, 4, replace=False)]
        found = pathloom.support(
            "shortest-paths", planted, ["R"], targets, draws=9, level=0.1, seed=seed
        )
        assert found["verdict"].supported[0] or not found["proteins"].supported.any()
        return found["verdict"].supported[0]

    assert sum(map(is_supported, range(20))) <= 5


def test_any_split_of_the_draws_gives_the_same_answer(planted):
    method, problem, settings, _ = prepare("rwr", planted, ["R"], TARGETS)
    result, options = pathloom.run("rwr", planted, ["R"], TARGETS), SupportOptions()
    whole, split = (
        judge(
            method,
            problem,
            result,
            [draw(method, problem, settings, options, each) for each in spans],
            options,
        )
        for spans in ([range(6)], [range(3, 6), range(3)])
    )
    for name in whole:
        pd.testing.assert_frame_equal(whole[name], split[name])
    assert whole["verdict"].sentence[0].startswith("Undecided: 6 draws are too few")


def test_each_shuffle_changes_one_side_and_keeps_degrees_and_values(planted):
    values = dict(zip(TARGETS, [3, -2, 1, 4, -5, 6], strict=True))
    measured = [f"P{number}" for number in range(150)]
    _, problem, *_ = prepare("rwr", planted, ["P0", "P1"], values, background=measured)
    degrees = np.diff(planted.incoming.start)
    degree_of = dict(zip(problem.target_values, degrees[problem.targets], strict=True))
    for seed in range(10):
        targets, sources, dealt = (
            shuffled(problem, each, np.random.default_rng(seed))
            for each in ("targets", "sources", "values")
        )
        assert targets.sources is dealt.sources is problem.sources
        assert sources.targets is dealt.targets is problem.targets
        assert set(planted.ids[targets.targets]) <= {*measured, *TARGETS} - {"P0", "P1"}
        assert (np.diff(targets.targets) > 0).all()
        assert (
            sorted(targets.target_values) == sorted(dealt.target_values) == sorted(values.values())
        )
        own = [degree_of[value] for value in targets.target_values]
        assert np.abs(degrees[targets.targets] - own).mean() < 2
        assert {*sources.sources} != {*problem.sources}
    with pytest.raises(InputError, match="no differing values"):
        pathloom.support("pathlinker", planted, ["R"], values, shuffle="values")


def test_a_rare_protein_proves_nothing_where_every_run_has_one():
    def judged(own_flow):
        rows = [(run, "usual", 1.0) for run in range(41)]
        rows += [(run, f"rare {run}", 1.0 if run else own_flow) for run in range(41)]
        return judge_proteins(pd.DataFrame(rows, columns=["draw", "protein", "flow"]), 0, 41)

    assert judged(1.0).loc["rare 0"].tolist() == [0, 1, 1]
    assert judged(9.0).q.tolist() == [1, 1 / 41]


def test_a_protein_is_compared_only_with_runs_that_could_have_added_it():
    rows = [(0, "A", 4.0), (1, "A", np.nan), (2, "A", 1.0), (3, "B", 1.0)]
    judged = judge_proteins(pd.DataFrame(rows, columns=["draw", "protein", "flow"]), 0, 4)
    assert judged.loc["A", ["chance", "owed"]].tolist() == [0.5, 0.75]


def test_reuse_between_draws_changes_no_result(planted):
    method, problem, settings, _ = prepare("weave", planted, ["R"], TARGETS)
    others = [problem, replace(problem, targets=problem.targets[:3]), problem]
    alone = [method.function(each, settings).edges for each in others]
    with reusing():
        for each, edges in zip(others, alone, strict=True):
            pd.testing.assert_frame_equal(method.function(each, settings).edges, edges)
