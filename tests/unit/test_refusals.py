"""The web page words a refusal in terms of its own controls."""

import pytest
from pathloom_service.web.refusals import message_of, reworded

from pathloom.analysis.jobs.reconstruction import Reconstruction
from pathloom.errors import ChoiceError, InputError


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (
            ChoiceError.asking("Unsure.", "header", []),
            "Unsure. Choose with “First row has titles”.",
        ),
        (ChoiceError.asking("Unsure.", "directed", []), "Unsure. Choose with “Directed”."),
        (
            ChoiceError.asking("Unsure.", "p_column", []),
            "Unsure. Choose with “Column of p-values”.",
        ),
        ("It needs --weights cost or none.", "It needs cost or none under “Weights”."),
        ("Load them with `pathloom load regulons`.", "Load them on the Data page."),
        ("It needs a matrix and min_expression.", "It needs a matrix and “Min expression”."),
        (
            "Or run `pathloom load dataset human`.",
            "Or run the command `pathloom load dataset human`.",
        ),
        ("max_p.csv has 'min_fold' and a--b.", "max_p.csv has 'min_fold' and a--b."),
    ],
)
def test_a_message_is_reworded_once(message, expected):
    assert reworded(str(message)) == reworded(expected) == expected


def test_each_faulty_field_gets_one_sentence():
    given = {"sources": 1.5, "subgraph": {"min_confidence": "high"}}
    with pytest.raises(InputError) as refusal:
        Reconstruction.parse(given, "reconstruction")
    assert message_of(refusal.value) == (
        "“Sources” should be filled in. “Min confidence” should be a number. “Method” is needed."
    )
