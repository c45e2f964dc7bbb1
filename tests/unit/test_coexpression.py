import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom.analysis.coexpression import CoexpressionOptions, coexpressed, coexpression
from pathloom.errors import InputError
from pathloom.model.network import Network


def table(*pairs):
    ends = pd.DataFrame([tuple(pair) for pair in pairs], columns=["tail", "head"])
    return ends.assign(confidence=0.5, cost=np.log10(2), directed=False, evidence="pull down")


def weights(interactions, matrix, **options):
    return coexpression(interactions, matrix, CoexpressionOptions(**options))[0].confidence.tolist()


@pytest.fixture
def matrix():
    columns = [f"{kind}_{number}" for kind in ("tumour", "normal") for number in range(10)]
    return pd.DataFrame(np.random.default_rng(0).normal(size=(5, 20)), list("ABCDE"), columns)


def test_confidence_is_the_absolute_correlation_and_other_columns_pass(matrix):
    given = table("AB", "CD")
    weighted, _ = coexpression(given, matrix)
    truth = matrix.T.corr().abs()
    assert weighted.confidence.tolist() == pytest.approx([truth.A.B, truth.C.D])
    assert weighted.cost.tolist() == pytest.approx(-np.log10(weighted.confidence))
    assert list(weighted) == list(given)
    assert set(weighted.evidence) == {"pull down"}
    assert set(given.confidence) == {0.5}
    assert weights(given, matrix, multiply=True) == pytest.approx(weighted.confidence / 2)


@pytest.mark.parametrize("offset", [0, 9])
def test_linear_ratios_and_intensities_give_the_weights_of_their_logarithms(matrix, offset):
    pairs = table("AB", "CD", "AE")
    assert weights(pairs, 2 ** (matrix + offset)) == pytest.approx(weights(pairs, matrix))
    assert weights(pairs, matrix + offset) == pytest.approx(weights(pairs, matrix))


def test_counts_with_zeros_and_negative_intensities_give_finite_weights(matrix):
    counts = (matrix * 300 + 200).round()
    assert np.isfinite(weights(table("AB", "CD"), counts)).all()


def test_constant_genes_correlate_with_nothing(matrix):
    matrix.loc[["A", "B"]] = 0.1
    matrix.loc["C"] = 0.0
    weighted, report = coexpression(table("AB", "AD", "CD"), matrix)
    assert weighted.confidence.tolist() == [0, 0, 0]
    assert weighted.cost.tolist() == [9, 9, 9]
    assert report.counts["constant genes, given a correlation of 0"] == 3


def test_probes_merge_by_their_median_in_any_order(matrix):
    probes = matrix.set_axis(list("AAABC"))
    truth = abs(probes.loc["A"].median().corr(probes.loc["B"]))
    assert weights(table("AB"), probes) == weights(table("AB"), probes[::-1])
    assert weights(table("AB"), probes) == pytest.approx([truth])


def test_genes_with_a_fifth_missing_count_as_unmeasured(matrix):
    matrix.iloc[0, :4] = matrix.iloc[1, :3] = np.nan
    pairs = table("AB", "BC", "CZ")
    weighted, report = coexpression(pairs, matrix)
    assert weighted["tail"].tolist() == ["B"]
    assert report.counts["proteins with no usable expression"] == 2
    assert report.counts["missing values imputed"] == 3
    assert weights(pairs, matrix, unmeasured="median") == [weighted.confidence[0]] * 3


def test_samples_are_chosen_by_name_pattern_or_geo_title(matrix):
    truth = weights(table("AB"), matrix.iloc[:, :11])
    assert weights(table("AB"), matrix, samples=["tumour_*", "normal_0"]) == truth
    matrix.columns = [f"GSM{number} {title}" for number, title in enumerate(matrix)]
    assert weights(table("AB"), matrix, samples=["tumour_*", "GSM10"]) == truth


@pytest.mark.parametrize(
    ("pair", "samples", "cause"),
    [("XY", [], "one organism"), ("AB", ["liver*"], "No sample"), ("AB", ["*_1"], "at least 3")],
)
def test_unusable_input_is_refused(matrix, pair, samples, cause):
    with pytest.raises(InputError, match=cause):
        weights(table(pair), matrix, samples=samples)


@pytest.mark.parametrize("with_table", [False, True])
def test_a_restricted_network_stays_restricted(matrix, with_table):
    pairs = table("AB", "BC", "CD").assign(directed=[False, True, False])
    network = Network.from_table(pairs, interactions=pairs if with_table else None)
    weighted = coexpressed(network.restrict(~network.mask("D")), matrix)
    assert sorted(weighted.to_networkx().edges) == [("A", "B"), ("B", "A"), ("B", "C")]
    assert weighted.report.counts["interactions weighted by correlation"] == 2


def test_prostate_intensities_weight_hprd(data):
    from pathloom.formats.expression import read_expression

    matrix, _ = read_expression(data / "prostate/chandran2007.tsv.gz")
    network = coexpressed(pathloom.read_network(data / "prostate/hprd.tsv.gz"), matrix)
    assert {"EGFR", "BCL2"} <= network.index.keys()
    assert 0.1 < np.median(network.confidence) < 0.3
    assert "linear" in str(network.report)
