import inspect
import random
import re
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import InputError, Network, run
from pathloom.analysis.jobs.batch import parameters_by_method
from pathloom.inputs import INPUTS, PROTEIN_INPUTS
from pathloom.knowledge.registry import dataset_kinds
from pathloom.model.protein_values import as_values, strongest

CHAIN = Network.from_arcs([("EGFR", "1", 0.9), ("MET", "2", 0.9), ("1", "T", 0.9), ("2", "T", 0.8)])


@pytest.mark.parametrize("seed", range(20))
def test_an_arc_keeps_every_direction_and_sign_that_a_row_states(seed):
    draw = random.Random(seed)
    rows = [
        (*draw.sample("ABCD", 2), draw.choice([0.1, 0.5]), draw.random() < 0.6, draw.randint(-1, 1))
        for _ in range(12)
    ]
    table = pd.DataFrame(rows, columns=["tail", "head", "cost", "directed", "sign"])
    network = Network.from_table(table.assign(confidence=10 ** -table["cost"]))
    arcs, signs = network.signed_arcs
    for arc, ends in enumerate(
        zip(network.ids[network.tails], network.ids[network.heads], strict=True)
    ):
        own = [row for row in rows if row[:2] == ends or (row[1::-1] == ends and not row[3])]
        stated = {row[4] for row in own} - {0}
        assert network.cost[arc] == min(row[2] for row in own)
        assert network.directed[arc] == any(row[3] for row in own)
        assert (set(signs[arcs == arc]), network.sign[arc]) == (stated, sum(stated))


@pytest.mark.parametrize("rest", [(900,), (-0.1,), (np.nan,), ("high",), (0.5, 2), ()])
def test_an_arc_needs_a_confidence_and_may_have_a_sign(rest):
    with pytest.raises(InputError, match="confidence from 0 to 1"):
        Network.from_arcs([("A", "B", *rest)])


@pytest.mark.parametrize(
    "given",
    [
        {"EGFR": 2, "MET": -1},
        pd.Series({"EGFR": 2, "MET": -1}),
        pd.DataFrame({"t": [2, -1]}, index=["EGFR", "MET"]),
        pd.DataFrame({"t": [-1.0, 2.0], "gene": ["MET", "EGFR"]}),
    ],
)
def test_values_by_name_reach_the_result_in_any_form(given):
    result = run("rwr", CHAIN, given, ["T"])
    assert result.sources == ["EGFR", "MET"]
    assert result.proteins.set_index("protein")["value"].dropna().to_dict() == {
        "EGFR": 2,
        "MET": -1,
    }
    assert result.notes == ["rwr uses the size of each value of the sources, not its sign."]


def test_numbers_are_ids_only_where_nothing_else_can_be_meant():
    table = pd.DataFrame({"entrez": [7, 1956, np.nan], "fold": [0.5, 2.5, 1]})
    assert list(as_values(table["entrez"][1:], "sources")) == ["1956"]
    assert as_values(table[:2].set_index("entrez")["fold"], "sources") == {"7": 0.5, "1956": 2.5}
    for unclear in (table["fold"], pd.Series({1956: 2, 4233: 1}), table):
        with pytest.raises(InputError):
            as_values(unclear, "sources")


@pytest.mark.parametrize("seed", range(20))
def test_a_repeated_name_keeps_its_strongest_value_in_any_order(seed):
    draw = random.Random(seed)
    values = [draw.choice([None, 0, 1, -1, 2, -2]) for _ in range(4)]
    known = {value for value in values if value is not None}
    best = {value for value in known if abs(value) == max(map(abs, known))}
    assert strongest(("A", value) for value in values) == {
        "A": best.pop() if len(best) == 1 else None
    }


def test_what_a_method_would_ignore_gets_a_note():
    notes = run("pathlinker", CHAIN, {"EGFR": 2}, ["T"], k=1, proteins=["1"]).notes
    assert notes == [
        "pathlinker does not use the values of the sources; it only shows them.",
        "pathlinker does not use the proteins that it was given.",
    ]
    with pytest.raises(InputError, match="Every value of the sources is 0"):
        run("rwr", CHAIN, {"EGFR": 0}, ["T"])


def test_praug_keeps_its_ranks_and_is_shown_by_belief():
    arcs = [
        ("R", "A", 0.9),
        ("A", "T", 0.9),
        *((*arc, 0.5) for arc in ("RB", "BC", "CT", "RD", "DT")),
    ]
    result = run("praug-pathlinker", Network.from_arcs(arcs), ["R"], ["T"])
    assert (result.rank_meaning, result.edges["rank"].tolist()) == ("traversal", [*range(1, 8)])
    shown = result.by_belief()
    assert set(shown.proteins["protein"][:3]) == {"R", "A", "T"}
    assert set(shown.edges["tail"][:4] + shown.edges["head"][:4]) == {"RA", "AT", "RD", "DT"}
    assert sorted(shown.edges["rank"]) == [*range(1, 8)]


def test_a_batch_hands_a_parameter_only_to_methods_that_mean_the_same_by_it():
    methods = ["praug-rwr", "color-coding", "pathlinker"]
    with pytest.raises(InputError, match="alpha means different things"):
        parameters_by_method(methods, {"alpha": [0.5]})
    assert parameters_by_method(methods, {"rwr.alpha": [0.5], "pathlinker.k": [9], "k": [5]}) == {
        "praug-rwr": {"alpha": [0.5]},
        "color-coding": {"k": [5]},
        "pathlinker": {"k": [9]},
    }


def test_each_declared_input_has_its_field_and_its_kind_of_dataset():
    declared = {*INPUTS, *(each.values for each in INPUTS.values() if each.values)}
    others = {"network", "knowledge", "context"}
    assert {field.name for field in fields(pathloom.Problem)} == declared | others
    stored = {name for name, each in INPUTS.items() if each.kind in dataset_kinds()}
    assert INPUTS.keys() == {*PROTEIN_INPUTS, *stored, "pathway", "model"}


@pytest.mark.parametrize("name", pathloom.__all__)
def test_a_public_function_documents_each_parameter(name):
    value = getattr(pathloom, name)
    if inspect.isfunction(value):
        described = inspect.getdoc(value)
        if other := re.search(r"parameters are those of ``(\w+)``", described):
            described += inspect.getdoc(getattr(pathloom, other[1]))
        assert set(inspect.signature(value).parameters) <= set(re.findall(r"\w+", described))
