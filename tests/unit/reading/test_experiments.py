"""Experiments: several tables, replicates, times and doses."""

import json

import numpy as np
import pandas as pd
import pytest

from pathloom import Experiment, InputError, read_experiment, read_measurements
from pathloom.formats.contrast_titles import parse_title, without_replicate


def changes(*titles, shared=0.0, rows=60):
    draw = np.random.default_rng(0)
    values = draw.normal(size=(rows, len(titles))) + shared * draw.normal(size=(rows, 1))
    return pd.DataFrame(values, [f"GENE{at}" for at in range(rows)], titles)


@pytest.mark.parametrize(
    ("title", "condition", "time", "dose"),
    [
        ("EGF_8 min", "EGF", "8 min", ""),
        ("Ins_30s", "Ins", "30 s", ""),
        ("IL6_0.5h", "IL6", "0.5 h", ""),
        ("Day3 KO", "KO", "3 d", ""),
        ("drug 10uM 24h vs DMSO 24h", "drug 10uM vs DMSO", "24 h", "10 uM"),
        ("T24_vs_T0", "vs_T0", "T24", ""),
        ("5mM glucose", "5mM glucose", "", "5 mM"),
        *((title, title, "", "") for title in ("IL6", "CD3D", "HCT116", "240_63", "BRD4S")),
    ],
)
def test_a_title_gives_its_time_and_dose(title, condition, time, dose):
    found = parse_title(title)
    assert (found.condition, found.time, found.dose) == (condition, time, dose)
    assert without_replicate(f"{title}_rep2") == (title, True)


def test_replicates_are_averaged_and_the_report_says_how():
    table = changes("EGF 1h rep1", "EGF 5min rep1", "EGF 1h rep2", "EGF 5min rep2", "TNF")
    table.iloc[0, 0] = np.nan
    experiment = read_experiment(table)
    found = experiment.measurements["genes"]
    assert list(found.values) == ["EGF 5min", "EGF 1h", "TNF"]
    assert np.allclose(found.values["EGF 1h"], table.iloc[:, [0, 2]].mean(axis=1))
    assert found.p_values["EGF 1h"].isna().tolist() == [True] + [False] * 59
    assert "'EGF 1h' is the mean of 'EGF 1h rep1', 'EGF 1h rep2'." in experiment.report.decisions
    assert experiment.series()["EGF"]["minutes"].tolist() == [5, 60]
    assert read_measurements(table).values.shape[1] == 5
    assert len(read_experiment(table, replicates=False).contrasts) == 5


def test_the_p_values_of_replicates_without_a_change_are_uniform():
    p = read_experiment(changes("a_rep1", "a_rep2", "a_rep3", rows=4000)).measurements["genes"]
    assert 0.01 < (p.p_values["a"] < 0.05).mean() < 0.06


def test_bare_numbers_count_replicates_only_if_the_values_agree():
    assert len(read_experiment(changes("drug_1", "drug_2", rows=600)).contrasts) == 2
    assert len(read_experiment(changes("KO_1", "KO_2", shared=2)).contrasts) == 1


def test_times_can_be_stated():
    experiment = read_experiment(changes("b", "a"), times=["2 h", "10 min"], dose="1 nM")
    assert experiment.contrasts[["contrast", "minutes", "dose"]].to_numpy().tolist() == [
        ["a", 10, "1 nM"],
        ["b", 120, "1 nM"],
    ]
    assert read_experiment(changes("b", "a"), times={"a": "soon", "b": "late"}).times == [
        "soon",
        "late",
    ]
    with pytest.raises(InputError, match="3 times for 2 contrasts"):
        read_experiment(changes("b", "a"), times=["1 h", "2 h", "3 h"])


def test_an_experiment_comes_back_whole_from_its_tables(write):
    sheets = {
        "RNA": [["gene", "baseMean", "stat", "padj"], ["MYC", 9, 4, 0.01], ["ALB", 0.1, -1, 0.9]],
        "Sites": [["site", "window", "logFC"], ["AKT1_S473", "RPHFPQFSYSASGTA", -2]],
        "Hits": [["gene", "stat"], ["MYC", 4]],
    }
    experiment = read_experiment(write(sheets, "egf.xlsx"), cell_type="HeLa", perturbation="EGF")
    assert experiment.contrasts[["contrast", "holds", "kind"]].to_numpy().tolist() == [
        ["RNA", "genes", "statistic"],
        ["Sites", "sites", "log2 fold change"],
    ]
    back = Experiment.from_tables(experiment.tables(), json.loads(json.dumps(experiment.facts())))
    assert back.facts() == experiment.facts()
    genes, sites = back.measurements.values()
    assert (genes.values["RNA"].to_dict(), genes.unexpressed) == ({"MYC": 4, "ALB": -1}, {"ALB"})
    assert (genes.p_values["RNA"].tolist(), genes.adjusted) == ([0.01, 0.9], {"RNA"})
    assert (sites.windows, sites.p_values) == ({"AKT1_S473": "RPHFPQFSYSASGTA"}, None)


def test_public_time_courses_are_in_order(data):
    egf = read_experiment(data / "formats/labs/maxquant-sites.csv.gz")
    assert (list(egf.series()), len(egf.contrasts)) == (["EGF", "TGFalfa"], 8)
    assert egf.times == ["1 min", "8 min", "40 min", "90 min"]
    liver = read_experiment(data / "experiments/insulin-liver-time-course.tsv.gz")
    assert (len(liver.times), liver.times[4:6]) == (11, ["30 s", "1 min"])


@pytest.mark.parametrize(
    "genes",
    [
        ["STAT3", "Stat5a", "PPM1A", "CDC42SE1", "HIST1H2BH", "TP53", "POLR2H"],
        ["NES", "T", *(f"ZNF{number}" for number in range(100, 200))],
    ],
)
@pytest.mark.parametrize("suffix", ["", " knockdown", "_KO"])
def test_a_gene_in_a_title_is_no_statistic_and_no_time(tmp_path, genes, suffix):
    values = np.random.default_rng(0).normal(size=(600, len(genes))).round(3)
    titles, rows = [gene + suffix for gene in genes], [f"GENE{at}" for at in range(600)]
    pd.DataFrame(values, pd.Index(rows, name="gene"), titles).to_csv(tmp_path / "screen.csv")
    experiment = read_experiment(tmp_path / "screen.csv")
    (table,) = experiment.measurements.values()
    assert not experiment.times
    assert table.values.columns.tolist() == titles and (table.values.to_numpy() == values).all()
