import pandas as pd
import pytest

from pathloom.errors import ChoiceError, InputError, NotFoundError
from pathloom.formats.compounds import read_compounds

MAKERS = """\
"# GtoPdb Version: 2025.3 - published: 2025-09-10"
"Target","Target UniProt ID","Target Ligand UniProt ID","Target Species","Ligand","Type","Action",\
"Selectivity","Primary Target","Affinity High","Affinity Median","Affinity Low","PubMed ID"
"K1","P1","","Human","AB-12","Inhibitor","Inhibition","Non-selective","true","","9","","7|5"
"K1","P1","","Human","AB-12","Inhibitor","Binding","","false","8.5","","7.5","6"
"K2","P2","","Human","AB-12","Inhibitor","Inhibition","","false","","8","",""
"K3","P3","","Human","AB-12","Inhibitor","Inhibition","","false","","5","",""
"K1","P1","","Human","&alpha;<sub>2</sub>","Agonist","Inverse agonist","Selective","","","6","",""
"K1","Q1","","Rat","AB-12","Inhibitor","Inhibition","","false","","9","",""
"K1","P1","","Human","[<sup>3</sup>H]AB-12","Inhibitor","Inhibition","","false","","9","",""
"R","P4|P5","","Human","opener","Activator","","","false","","","",""
"","","P6","Human","antibody","Antibody","Binding","","true","","10","",""
"""


@pytest.fixture
def compounds(tmp_path):
    (tmp_path / "interactions.csv").write_text(MAKERS)
    return read_compounds(tmp_path / "interactions.csv")


def test_the_makers_layout(compounds):
    assert compounds.table[["compound", "target", "effect"]].to_numpy().tolist() == [
        ["AB-12", "P1", -1],
        ["AB-12", "P2", -1],
        ["AB-12", "P3", -1],
        ["antibody", "P6", 0],
        ["opener", "P4", 1],
        ["opener", "P5", 1],
        ["\N{GREEK SMALL LETTER ALPHA}2", "P1", -1],
    ]
    assert compounds.table.loc[0, ["affinity", "references"]].tolist() == [8.5, "5|6|7"]


def test_a_dose_reaches_only_the_strong_targets(compounds):
    assert compounds.targets_of("ab 12")["target"].tolist() == ["P1", "P2"]
    with pytest.raises(NotFoundError, match="AB-12"):
        compounds.targets_of("AB-13")


def test_selective_compounds_come_first(compounds):
    assert compounds.active.query("target == 'P1'")["selective"].tolist() == [True, False]


def test_a_table_with_no_action_gets_a_question():
    with pytest.raises(ChoiceError, match="--sign-column"):
        read_compounds(pd.DataFrame({"drug": ["a"], "target": ["B"]}))


@pytest.mark.parametrize("affinity", ["inf", "250", "strong"])
def test_an_affinity_that_is_no_logarithm_is_refused(affinity):
    row = {"drug": ["a"], "target": "B", "action": "inhibitor", "affinity median": affinity}
    with pytest.raises(InputError, match="logarithmic"):
        read_compounds(pd.DataFrame(row))


def test_the_mirror(data):
    compounds = read_compounds(data / "context/guide-to-pharmacology.tsv.gz")
    assert compounds.targets_of("Ibrutinib").set_index("target").loc["Q06187", "effect"] == -1
    assert compounds.targets_of("dexamethasone").set_index("target").loc["P04150", "effect"] == 1
