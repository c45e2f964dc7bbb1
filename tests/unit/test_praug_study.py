from io import BytesIO

import pandas as pd
import pytest

from pathloom import InputError, read_names, read_network, read_pathways, run
from pathloom.analysis.evaluation import Entry, EvaluationOptions, evaluate
from pathloom.analysis.evaluation.curves import Tally
from pathloom.analysis.evaluation.truth import (
    BASE_METHODS,
    choose_truth,
    is_reconstructible,
    run_base_methods,
)
from pathloom.client.json_tables import table_from_json, table_to_json
from pathloom.example import FOLDER
from pathloom.studies.registry import StudyInputs, find_study, run_study

# Composite Fmax from an independent SciPy implementation, at 50:1 and against all negatives.
INDEPENDENT = {
    "pathlinker": (0.249, 0.095),
    "praug-pathlinker": (0.447, 0.057),
    "rwr": (0.139, 0.116),
    "praug-rwr": (0.416, 0.180),
    "shortest-paths": (0.182, 0.139),
    "praug-shortest-paths": (0.361, 0.153),
    "responsenet": (0.122, 0.107),
    "praug-responsenet": (0.335, 0.191),
    "bowtiebuilder": (0.116, 0.103),
    "praug-bowtiebuilder": (0.306, 0.184),
    "pcsf": (0.110, 0.091),
    "praug-pcsf": (0.309, 0.183),
    "praug-gt-nodes": (0.917, 0.396),
    "rwr tau=1": (0.608, 0.187),
    "confidence alone": (0.360, 0.016),
}


@pytest.fixture(scope="module")
def inputs():
    network = read_network(FOLDER / "interactome.tsv", names=read_names(FOLDER / "names.tsv"))
    return StudyInputs(network, read_pathways(FOLDER / "pathways", "example")[0])


@pytest.fixture(scope="module")
def tables(inputs):
    return run_study("praug", inputs)


def test_the_study_scores_as_evaluating_each_method_would(inputs, tables):
    entries = [
        Entry(label, pathway, run(label, inputs.network, pathway=pathway, **parameters))
        for pathway in inputs.pathways
        for name, parameters in BASE_METHODS.items()
        for label in (name, f"praug-{name}")
    ]
    direct = evaluate(inputs.network, entries)
    for name in ("scores", "composite"):
        ours = direct[name].query("level == 'interactions'")
        assert len(ours.merge(tables[name])) == len(ours) > 0
    # The paper counts a method's own inputs among the proteins that it finds.
    both = direct["scores"].merge(tables["scores"], on=["label", "pathway", "level"])
    proteins = both.query("level == 'proteins'")
    assert len(proteins) == len(entries) and (proteins.positives_x < proteins.positives_y).all()
    fmax = direct["composite"].query("level == 'interactions'").set_index("label")["fmax"]
    for row in tables["summary"].head(len(BASE_METHODS)).itertuples():
        assert (row.fmax, row.praug) == (fmax[row.method], fmax[f"praug-{row.method}"])


def test_parts_travel_as_parquet_and_every_figure_is_drawn_from_json(inputs, tables):
    study = find_study("praug")
    finished = {
        part: {
            name: pd.read_parquet(BytesIO(table.to_parquet()))
            for name, table in study.run_part(inputs, part).items()
        }
        for part in study.parts(inputs)
    }
    combined = study.combine(inputs, finished)
    pd.testing.assert_frame_equal(combined["summary"], tables["summary"])
    figures = study.plot({name: table_from_json(table_to_json(t)) for name, t in combined.items()})
    assert {name.split("-")[1][0] for name in figures} == set("23456789")
    for figure in figures.values():
        figure.savefig(BytesIO(), dpi=20)
        assert all(axes.has_data() for axes in figure.axes[:1])


def test_pathways_of_another_network_are_refused(inputs):
    other = read_network(pd.DataFrame([["A", "B"]]))
    with pytest.raises(InputError, match="same ids"):
        run_study("praug", StudyInputs(other, inputs.pathways))


@pytest.mark.long
def test_composites_on_netpath_match_an_independent_implementation(human, netpath):
    tallies = {label: [] for label in INDEPENDENT}
    for pathway in (each for each in netpath.values() if is_reconstructible(human, each)):
        results = run_base_methods(human, pathway)
        truth, _ = choose_truth(human, pathway, "interactions", EvaluationOptions(samples=1), {})
        for name, parameters in BASE_METHODS.items():
            results[f"praug-{name}"] = run(f"praug-{name}", human, pathway=pathway, **parameters)
        results["praug-gt-nodes"] = run("praug-gt-nodes", human, pathway=pathway)
        results["rwr tau=1"] = run("rwr", human, pathway=pathway, tau=1)
        for label, result in results.items():
            tallies[label].append(truth.tally(result))
        tallies["confidence alone"].append(truth.baseline)

    assert len(tallies["rwr"]) == 29
    pooled = {label: Tally.pool(each) for label, each in tallies.items()}
    for label, tally in pooled.items():
        assert (tally.fmax, tally.fmax_all) == pytest.approx(INDEPENDENT[label], abs=0.05), label
    assert all(pooled[f"praug-{name}"].fmax > pooled[name].fmax for name in BASE_METHODS)
