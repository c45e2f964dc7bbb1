import numpy as np
import pandas as pd
import pytest
from scipy import stats

import pathloom
from pathloom import InputError, Network, Regulons, example
from pathloom.analysis.contrasts.activities import two_sided_p
from pathloom.analysis.contrasts.conditions import compare_activities

RECEPTORS = ["EGFR", "ERBB2", "IGF1R", "IL6R", "FZD1", "LRP6"]


@pytest.fixture(scope="module")
def regulons():
    return pathloom.read_regulons(example.REGULONS)


@pytest.fixture(scope="module")
def network():
    return pathloom.read_network(example.SIGNED_NETWORK)


@pytest.fixture(scope="module")
def values():
    return pathloom.read_measurements(example.CONTRASTS).values


@pytest.fixture(scope="module")
def public(data):
    """The signed network, CollecTRI, the receptors and the cytokine responses, all by symbol."""
    symbols = pd.read_csv(data / "human/symbols.tsv", sep="\t", header=None, index_col=0)[1]
    receptors = symbols[symbols.index.isin((data / "human/receptors.txt").read_text().split())]
    return (
        pathloom.read_network(data / "causal/omnipath-signed.tsv"),
        pathloom.read_regulons(data / "causal/collectri.csv.gz"),
        receptors.tolist(),
        pathloom.read_measurements(data / "experiments/cytokine-responses.tsv.gz").values,
    )


def states(result):
    return dict(zip(result.proteins["protein"], result.proteins["state"], strict=True))


def test_activities_are_the_t_values_of_regressions_without_the_missing_values():
    rng = np.random.default_rng(0)
    genes = [f"G{number}" for number in range(80)]
    weights = pd.DataFrame(rng.normal(size=(80, 6)) * (rng.random((80, 6)) < 0.1), genes)
    pairs = weights.rename(columns="R{}".format).stack().rename_axis(["target", "regulator"])
    regulons = Regulons.from_table(pairs[pairs != 0].rename("weight").reset_index())
    values = pd.DataFrame(rng.normal(0.3, 1, (80, 3)), genes, list("abc"))
    values = values.mask(rng.random(values.shape) < [0, 0.1, 0.4])
    table = pathloom.activities(values, regulons, drivers=2)
    for contrast, column in values.items():
        known, rows = column.dropna(), table[table["contrast"] == contrast]
        sizes = (weights.loc[known.index] != 0).sum()
        assert set(rows["regulator"]) == {f"R{each}" for each in sizes.index[sizes >= 5]}
        for row in rows.itertuples():
            x = weights.loc[known.index, int(row.regulator[1])]
            fit = stats.linregress(x, known)
            assert (row.score, row.p) == pytest.approx((fit.slope / fit.stderr, fit.pvalue))
            pull = x * (known - known.mean()) * np.sign(row.score)
            assert (row.size, row.drivers) == (
                (x != 0).sum(),
                list(pull[pull > 0].nlargest(2).index),
            )
        assert rows["adjusted"].tolist() == pytest.approx(stats.false_discovery_control(rows["p"]))


@pytest.mark.parametrize("freedom", [10, 1000, 20_000])
def test_p_values_are_students(freedom):
    t = np.linspace(-25, 25, 101)
    p = two_sided_p(t, np.array([freedom]))
    np.testing.assert_allclose(p, 2 * stats.t.sf(abs(t), freedom), rtol=1e-6)


def test_every_form_of_a_table_gives_the_same_answer(values, regulons, network):
    egf = values["EGF"]
    limma = pd.DataFrame(
        {"logFC": egf / 3, "AveExpr": 8.0, "t": egf, "P.Value": 2 * stats.norm.sf(egf.abs())}
    )
    weaker = pd.concat([egf, egf[:20] / 2])
    wanted = pathloom.mechanism(egf, network, regulons, {"EGFR": 1})
    for given in (egf.to_dict(), egf.to_frame(), egf.sample(frac=1, random_state=0), limma, weaker):
        result = pathloom.mechanism(given, network, regulons, {"EGFR": 1})
        pd.testing.assert_frame_equal(result.edges, wanted.edges)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda each: (2**each * 100).round(), "like counts"),
        (lambda each: each[each.abs() > 0.8], "cut to the significant rows"),
        (lambda each: each[each < 0], "cut to the significant rows"),
        (lambda each: each[::6], "that activities need"),
        (lambda each: each.rename(str.capitalize), "mouse"),
        (lambda each: each.set_axis([f"YAL{at:03}C" for at in range(len(each))]), "organism"),
        (lambda each: each.to_frame().T, "transpose"),
        (lambda each: each * 0, "values differ"),
        (lambda each: each[:0], "empty"),
    ],
)
def test_a_table_that_would_mislead_is_refused(values, regulons, spoil, cause):
    with pytest.raises(InputError, match=cause):
        pathloom.activities(spoil(values["EGF"]), regulons)


def test_one_odd_contrast_among_several_gets_a_warning(values, regulons):
    with pytest.warns(UserWarning, match="Do not rely on counts"):
        pathloom.activities(values.assign(counts=2 ** values["EGF"]), regulons)


def test_upstream_follows_signs(values, regulons, network):
    table = pathloom.upstream(values["EGF"], network, regulons, [*RECEPTORS, "CBL", "DUSP6"])
    score = table.set_index("protein")["score"]
    assert score["EGFR"] > score["IGF1R"] > 0 > max(score["CBL"], score["DUSP6"])
    assert table["rank"].is_monotonic_increasing and table["score"].is_monotonic_decreasing
    everything = pathloom.upstream(values["EGF"], network, regulons).set_index("protein")
    assert everything.loc[score.index, "score"].tolist() == pytest.approx(score.tolist())
    with pytest.raises(InputError, match="activate and which inhibit"):
        pathloom.upstream(values, Network.from_arcs([("EGFR", "MYC", 1)]), regulons)


def test_several_contrasts_show_what_they_share(values, regulons):
    names = pathloom.read_names(example.FOLDER / "names.tsv")
    network = pathloom.read_network(example.SIGNED_NETWORK, names=names)
    table = values.assign(inhibitor=-values["WNT3A"])
    responses = pathloom.read_responses(example.RESPONSES)
    own = {"inhibitor": {"FZD1": -1}, "WNT3A": ["FZD1"]}
    result = pathloom.mechanism(table, network, regulons, responses=responses, contrast_sources=own)
    proteins = result.proteins.set_index("symbol")
    assert proteins.loc["CTNNB1", ["pattern", "state"]].tolist() == ["opposite", 0]
    assert proteins.loc["EGFR", ["pattern", "contrasts", "role"]].tolist() == [
        "specific",
        "EGF",
        "source",
    ]
    each = result.extras["states"].set_index(["contrast", "symbol"])["state"]
    assert (each["WNT3A", "GSK3B"], each["inhibitor", "GSK3B"], each["EGF", "FOXO3"]) == (-1, 1, -1)
    assert b"CTNNB1" in result.export("svg")
    assert b"TCF7L2" in pathloom.draw_activities(result.extras["activities"]).to_bytes("svg")


def test_significant_in_one_contrast_alone_is_no_difference():
    scores = {"A": (5, 4), "B": (5, -4), "C": (8, 0.5), "D": (3.1, 2.9), "E": (1, 1)}
    rows = [
        (contrast, name, score, np.sign(score) * (abs(score) > 3))
        for name, pair in scores.items()
        for contrast, score in zip("xy", pair, strict=True)
    ]
    found = compare_activities(
        pd.DataFrame(rows, columns=["contrast", "regulator", "score", "state"])
    )
    assert found["regulator"].tolist() == list("ABCD")
    assert found["pattern"].tolist() == ["shared", "opposite", "specific", "unclear"]


def test_shuffled_tables_get_no_story(public):
    network, regulons, receptors, responses = public
    rng = np.random.default_rng(1)
    shuffled = responses.iloc[:, :12].apply(lambda each: rng.permutation(each.to_numpy()))
    result = pathloom.mechanism(shuffled, network, regulons, candidates=receptors)
    assert result.proteins.empty and not result.details["supported"]
    assert sum("support nothing" in note for note in result.notes) == 12
    # The regulators' own p-values would have told one.
    assert result.extras["verdicts"]["significant"].any()
    assert not result.extras["activities"]["state"].any()


def test_the_perturbed_kinase_is_usually_near_the_top(data):
    kinases = pathloom.read_regulons(data / "causal/kinase-sites.tsv.gz")
    with pytest.warns(UserWarning, match="246_63, 405_132"):
        table = pathloom.activities(data / "experiments/kinase-perturbations.tsv.gz", kinases)
    scores = table.pivot(index="regulator", columns="contrast", values="score")
    truth = pd.read_csv(data / "experiments/kinase-perturbations-truth.tsv", sep="\t")
    cases = (each for each in truth.itertuples() if each.id in scores)
    ranks = pd.Series((scores[c.id] * c.sign).rank(ascending=False).get(c.target) for c in cases)
    assert (ranks.count(), (ranks <= 10).sum(), ranks.median()) == (82, 60, 3.5)
