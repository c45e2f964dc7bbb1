"""Phosphosites: their spellings, their windows, and the known sites that they are."""

import random

import pandas as pd
import pytest

import pathloom
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.site_cells import sites_in
from pathloom.model.site_matching import match_sites
from pathloom.model.sites import around, parse_sites, peptide_windows
from tests import knowledge


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("STAT3;Y705;", "STAT3_Y705"),
        ("NUP98-pS623", "NUP98_S623"),
        ("T42;S30", "?_T42 ?_S30"),
        ("Akt1 (Ser473)", "Akt1_S473"),
        ("NKX2-1_S327_M2", "NKX2-1_S327"),
        ("C3_S38", "C3_S38"),
        ("S100A8_T87", "S100A8_T87"),
        ("P31749-2_S411", "P31749-2_S411"),
        ("P31749_AKT1_473S", "AKT1_S473"),
        ("sp|P31749|AKT1_HUMAN_S473", "P31749_S473"),
        ("AHNAK:NP_001611.1:S93sT95t", "AHNAK_S93 AHNAK_T95"),
        ("MAPK1(T185);MAPK3(T202)", "MAPK1_T185"),
        ("P28482 1xOxidation [M5]; 2xPhospho [T185(100); Y187(99.1)]", "P28482_T185 P28482_Y187"),
        ("A0AVK6_S413;A0AVK6_S417", "A0AVK6_S413 A0AVK6_S417"),
        ("RPS27A_K48", "RPS27A_K48"),
        *((text, "") for text in ("EGFR", "RPS6KB1", "EGFR_HUMAN", "1xPhospho [S/T]", "NKX2-1")),
    ],
)
def test_a_site_is_found_however_it_is_spelled(text, labels):
    assert [site.label for site in parse_sites(text)] == labels.split()


@pytest.mark.parametrize(
    "peptide",
    [
        *("_AARS(ph)PK_", "AARS[Phospho (STY)]PK", "AARS(Phospho (STY))PK", "K.AARS#PK.T"),
        *("AARpSPK", "AARsPK", "AARS[79.9663]PK", "AARS(UniMod:21)PK", "AARS(0.98)PK"),
    ],
)
def test_a_peptide_gives_part_of_a_window(peptide):
    assert peptide_windows(peptide) == ["____AARSPK_____"]


def test_a_whole_column_is_parsed_as_each_of_its_cells_is():
    draw = random.Random(0)
    parts = [
        "AKT1",
        "Akt1",
        "P31749",
        "S6",
        "T",
        "C3",
        "NA",
        "pS473",
        "S473",
        "Y15",
        "T0",
        "ARTSSFAEP",
    ]
    cells = [
        "".join(part + draw.choice(";;_-") for part in draw.sample(parts, draw.randint(1, 4)))[:-1]
        for _ in range(3000)
    ]
    columns = (column.tolist() for column in sites_in(Coded.of(cells), False))
    for cell, protein, names, window in zip(cells, *columns, strict=True):
        found = parse_sites(cell)
        assert [site.label for site in found] == [
            f"{protein or '?'}_{name}" for name in dict.fromkeys(names.split(";")) if name
        ], cell
        assert window == (found[0].window if len(found) == 1 else ""), cell


def test_sites_are_matched_through_insertions_and_mutations():
    draw = random.Random(0)
    for _ in range(200):
        human = draw.choices("ACDEFGHIKLMNPQRSTVWY", k=300)
        places = [at for at, acid in enumerate(human) if acid == "S"]
        known = {f"P_S{at + 1}": around("".join(human), at) for at in places[::2]}
        other = [
            draw.choice("AG") if at % 11 == 0 and a != "S" else a for at, a in enumerate(human)
        ]
        shift = draw.randrange(8)
        other = "M" * shift + "".join(other)
        windows = {f"p_S{at + shift + 1}": around(other, at + shift) for at in places}
        found = match_sites(windows, windows, known, {"p": "P"})
        for at in (at for at in places if 7 <= at < 293):
            label, own = found.labels[f"p_S{at + shift + 1}"], f"P_S{at + 1}"
            assert label == own if own in known else label not in known


def test_without_windows_positions_decide_and_the_note_says_so():
    found = match_sites(["A_S9", "A_X21", "A_S22"], {}, {"A_S9": "", "A_T21": "", "A_Y22": ""})
    assert list(found.labels.values()) == ["A_S9", "A_T21", "A_S22"]
    assert found.note.startswith("2 of the 3 measured sites")
    assert "no sequence windows" in found.note


def test_a_mouses_peptides_find_a_human_kinase(write):
    library = "kinase,substrate,site,window\nK,A,S20,RPRTSSFSEPKAAGG\nK,B,T9,DHTGFLDTPVATRWY"
    regulons = pathloom.read_regulons(write(library, "library.csv"))
    peptides = ["TSSFS(ph)EPK", "GFLDT(ph)PVATR", "LLLGS(ph)DDEK", "EEDDS(ph)LLK"]
    table = pd.DataFrame({"gene": [*"ABAB"], "peptide": peptides, "logFC": [3, 2, 0, -1]})
    found = pathloom.activities(table, regulons, min_targets=2, drivers=2, check=False)
    assert found["drivers"].tolist() == [["A_S20", "B_T9"]]


def test_signors_kinases_find_what_was_done(data):
    def scores(file):
        regulons, names = knowledge.signor(data).kinases, knowledge.human_names(data)
        table = pathloom.activities(data / "experiments" / file, regulons, names=names)
        return table.set_index(["contrast", "regulator_symbol"])["score"]

    braf = scores("braf-inhibitor-sites.tsv.gz").droplevel(0)[:5]
    assert (braf[["MAPK1", "MAPK3"]] < 0).all()
    rat = scores("insulin-aicar-rat-sites.tsv.gz")
    assert rat["Ins"][:3]["AKT1"] > 0
    assert rat["AICAR"][:10]["PRKAA1"] > 0
    with pytest.raises(pathloom.InputError, match=r"\d+ of the 799 measured sites are known"):
        scores("insulin-liver-time-course.tsv.gz")
