import pytest

import pathloom
from pathloom.formats.citation import methods_paragraph
from pathloom.methods.registry import find_method
from tests.unit.results import along, annotated, empty


def test_praug_cites_both_papers_once_and_lists_every_parameter():
    network = pathloom.Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("A", "U", 0.9)])
    result = pathloom.run("praug-pathlinker", network, ["R"], ["T", "U"], k=7)
    text = methods_paragraph(result)
    assert text.count(find_method("pathlinker").citation) == text.count("Rubel and Ritz") == 1
    assert all(f"{name} = " in text for name in find_method(result.method).options.model_fields)
    assert f"Pathloom {pathloom.__version__}" in text
    assert "k = 7," in text
    assert "The source was R. The 2 targets were T and U." in text


def test_provenance_is_told_and_idle_restrictions_are_not():
    result = annotated()
    result.proteins["symbol"] = ["EGFR", "A", "B", "T"]
    assert "interactome" not in methods_paragraph(result)
    result.provenance = {
        "interactome": "human",
        "checksum": "abc123",
        "job": "j7",
        "pathway": "netpath:Wnt",
        "version": "0.0.9",
        "subgraph": {"min_confidence": 0.0, "exclude": ["UBC"], "samples": [], "min_expression": 0},
        "model": "m1",
    }
    text = methods_paragraph(result)
    for part in [
        "the Wnt pathway (netpath:Wnt) with Pathloom 0.0.9",
        "“human” (checksum abc123)",
        "subgraph with exclude = (UBC), min_expression = 0.",
        "job j7",
        "model = m1",
        "The source was EGFR (R). The target was T.",
    ]:
        assert part in text


@pytest.mark.parametrize(
    ("method", "words", "cites"),
    [
        ("ours", "using the ours method.", False),
        ("praug-ours", "running the ours method and augmenting its result with PRAUG [1].", True),
        ("consensus", "consensus of several", False),
    ],
)
def test_methods_that_are_not_registered_here(method, words, cites):
    text = methods_paragraph(along([["R", "T"]], method=method))
    assert words in text
    assert ("References" in text) == cites


def test_caveats_are_reported():
    result = along([[f"R{number}", "T"] for number in range(100)])
    result.cut_in_tie, result.optimal, result.objective = True, False, 1.5
    text = methods_paragraph(result)
    for part in ["and 40 more", "within a tie", "not proven optimal", "value is 1.5"]:
        assert part in text
    assert "no edges" in methods_paragraph(empty())
