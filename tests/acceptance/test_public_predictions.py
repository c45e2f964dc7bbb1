"""Predictions from the human dataset, against screens and textbooks."""

import numpy as np
import pytest

from tests.screens import genetic_screens, textbook_controls

B_CELL = {"interactome": "human", "sources": ["CD79A", "CD79B"]}


def totals(lab, screens):
    jobs = [lab.submit("controls", interactome="human", **each.question) for each in screens]
    return np.sum([each.score_of(job.result()) for each, job in zip(screens, jobs, strict=True)], 0)


def effects(lab, job, **changes):
    found = lab.start("perturb", job=job, changes=changes).result()
    return found["effects"].set_index("symbol")["effect"]


def test_screens_and_textbooks(human_lab, data):
    right, wrong = totals(human_lab, genetic_screens(data))
    assert right >= 60
    assert right >= 4 * wrong
    right, wrong = totals(human_lab, textbook_controls())
    assert right >= 150
    assert right >= 9 * wrong


def test_the_b_cell_receptors_kinases_come_with_compounds(human_lab):
    job = human_lab.submit("controls", **B_CELL, targets=["RELA"], context="Daudi", top=20)
    kinases = job.result().proteins.set_index("symbol").loc[["SYK", "BTK"]]
    assert kinases[["role", "knock_out"]].to_numpy().tolist() == [["intermediate", -1]] * 2
    assert kinases["compounds"].ne("").all()


def test_losses_change_their_own_branches(human_lab):
    job = human_lab.submit("cascade", **B_CELL, targets=["NFATC1", "RELA", "ELK1", "FOXO1"])
    found = effects(human_lab, job, CARD11=-1)
    assert found["RELA"] < -2 * abs(found["ELK1"])
    targets = ["FOXO1", "FOXO3", "SREBF1", "ELK1"]
    job = human_lab.submit("cascade", interactome="human", sources=["INSR"], targets=targets)
    assert effects(human_lab, job, PTEN=-1)["AKT1"] > 0


@pytest.mark.parametrize("method", ["cascade", "mechanism", "expand"])
def test_a_plan_has_controls_and_uncurated_proteins(human_lab, data, method):
    if method == "mechanism":
        values = data / "experiments/egf-hela-phospho.tsv.gz"
        job = human_lab.start(method, interactome="human", values=values, sources={"EGFR": 1})
    elif method == "cascade":
        job = human_lab.submit(
            method, interactome="human", sources="FZD1,LRP6", targets="TCF7L2,LEF1"
        )
    else:
        hits = [gene for gene, way in genetic_screens(data)[5].hits.items() if way < 0]
        job = human_lab.submit(method, interactome="human", proteins=hits)
    plan = human_lab.start("candidates", jobs=job.id, draws=0).result()["proteins"]
    assert plan["purpose"][0] == "positive control"
    beyond = plan[~plan["protein"].isin(job.result().proteins["protein"])]
    assert ((beyond["purpose"] == "new") & (beyond["status"] == "new")).sum() >= 5
