import numpy as np
import pandas as pd
import pytest

from pathloom import InputError, Network, context_in, read_atlas, run
from tests.knowledge import atlas, human_knowledge
from tests.unit.small_graphs import edge_list
from tests.unit.test_cascade import chain
from tests.wiring import textbook_wiring

FAMILY = Network.from_arcs(chain("R A T", sign=1) + chain("R B T", sign=1))
LEVELS = pd.DataFrame({"one": [50, 0.2, 9, 0], "two": [50, 90, 2, 40]}, [*"RABT"])


def test_the_atlas_reads_alike_in_its_long_and_wide_layouts(tmp_path):
    wide = LEVELS.reset_index(names="Gene name").assign(
        Gene=lambda rows: "ENSG" + rows["Gene name"]
    )
    wide.to_csv(tmp_path / "wide.csv", index=False)
    long = wide.melt(["Gene", "Gene name"], var_name="Cell line", value_name="nTPM")
    long.assign(TPM=1000).to_csv(tmp_path / "long.tsv.zip", sep="\t", index=False)
    for file in ("wide.csv", "long.tsv.zip"):
        read = read_atlas(tmp_path / file)
        np.testing.assert_allclose(read.loc[LEVELS.index, LEVELS.columns], LEVELS, rtol=1e-6)


@pytest.mark.parametrize("method", ["cascade", "pathlinker", "rwr"])
def test_what_is_absent_goes_but_for_an_input_and_the_result_says_so(method):
    result = run(method, FAMILY, "R", "T", context=context_in(LEVELS, "ONE"))
    assert set(result.proteins["protein"]) == {*"RBT"}
    assert result.notes[:2] == [
        "1 of the network's 4 proteins are not expressed in one, and were left out.",
        "These inputs are not expressed in one, but were kept: T.",
    ]
    assert result.provenance["context"] == "one"


def test_the_more_expressed_member_of_a_family_is_preferred():
    for levels, best in ((LEVELS, "A"), (LEVELS.set_axis([*"RBAT"]), "B")):
        result = run("cascade", FAMILY, "R", "T", context=context_in(levels, "two"), size=1)
        assert result.paths["proteins"].tolist() == [["R", best, "T"]]


def test_samples_of_a_matrix_are_a_context_unless_they_are_ratios():
    matrix = np.log2(1 + 1e5 * LEVELS.where(LEVELS >= 1, 0))
    for samples, kept in (("on*", {*"RBT"}), ("one,two", {*"RABT"})):
        result = run("pathlinker", FAMILY, "R", "T", expression=matrix, context=samples)
        assert set(result.proteins["protein"]) == kept
    ratios = pd.DataFrame({"one": [0.5, -0.4, -1, 0.3]}, LEVELS.index)
    with pytest.raises(InputError, match="ratios or changes"):
        run("pathlinker", FAMILY, "R", "T", expression=ratios, context="one")


def test_corrections_set_signs_add_arcs_and_are_disputed_if_members_differ():
    def corrected(*said, **options):
        seen = pd.DataFrame(said, columns=["protein", "partner", "sign", "author"])
        seen = seen.assign(outcome="confirmed")
        result = run("pathlinker", FAMILY, "R", "T", observations=seen, **options)
        marks = zip(result.edges["sign"], result.edges["disputed"], strict=True)
        return dict(zip(edge_list(result), marks, strict=True))

    assert corrected(("A", "T", 1, "x"), ("A", "T", -1, "x"))["A", "T"] == (-1, False)
    assert corrected(("A", "T", 1, "x"), ("A", "T", -1, "y"))["A", "T"] == (-1, True)
    assert corrected(("B", "A", -1, "x")).keys() == {*map(tuple, ["RA", "AT", "RB", "BT", "BA"])}
    assert corrected(("A", "T", -1, "x"), use_corrections=False)["A", "T"] == (1, False)


def test_b_cells_keep_their_own_kinases_and_no_median_hides_them(data):
    network, knowledge = human_knowledge(data)
    question = next(each for each in textbook_wiring(data) if each.name == "b-cell")
    ends, daudi = (question.sources, question.targets), context_in(atlas(data), "Daudi")
    result = run("cascade", network, *ends, context=daudi, **knowledge)
    assert {"SYK", "BTK", "PLCG2"} <= set(result.proteins["symbol"])
    assert not daudi.lacks(result.proteins.query("role == 'intermediate'")["protein"]).any()
    lines = np.log2(1 + atlas(data).loc[:, "A-431":])
    with pytest.raises(InputError, match="56 samples are not of one cell type"):
        run("pathlinker", network, *ends, expression=lines, subgraph={"min_expression": 1})
