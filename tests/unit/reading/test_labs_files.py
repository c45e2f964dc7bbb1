"""Proteomics and screens as labs save them: small imitations, and the genuine files."""

import re

import numpy as np
import pandas as pd
import pytest

import pathloom as pl
from pathloom.errors import ChoiceError
from tests.unit.reading.test_cases import CASES

SITES = ["GSK3B_S9", "FOXO3_T32", "TSC2_S939", "BAD_S99", "AKT1S1_T246"]


def values(path, **options):
    table = pl.read_measurements(path, **options).values
    return {contrast: table[contrast].dropna().round(2).to_dict() for contrast in table}


def listed(path, **options):
    found = pl.read_list(path, **options)
    return dict(zip(found.names, found.values or [None] * len(found.names), strict=True))


def arcs(path, **options):
    table = pl.read_network(path, **options).interactions
    return sorted(zip(table["tail"], table["head"], map(int, table["sign"]), strict=True))


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            "sites-position-column.csv",
            [
                {"P49841_S9": 1.8, "P49841_Y216": -0.2, "P28482_T185": 0.9}
                | {"P28482_Y187": 1.3, "P31749_S473": -0.7}
            ],
        ),
        ("sites-discoverer.txt", [{"P49841_S9": -2, "P49841_Y216": 1, "P31749_S473": -1}]),
        ("label-like-site.tsv", [{"P01106": 1.9, "P05412": -1.1, "P01100": 0.2, "P04637": -0.3}]),
        (
            "search-score.csv",
            [
                {"GSK3B_S9": -1.5, "RPS6_S235": -2.2, "ACACA_S80": 1.8},
                {"GSK3B_S9": -1.3, "RPS6_S235": -2.6, "ACACA_S80": 1.4},
            ],
        ),
        ("logpval.tsv", [{"CCND1": -2.1, "CDKN1B": 1.4, "GAPDH": 0.1}]),
    ],
)
def test_a_table_gives_its_changes_and_nothing_else(file, expected):
    assert list(values(CASES / file).values()) == expected


def test_sheets_are_contrasts():
    path = CASES / "sheet-per-contrast.xlsx"
    expected = {"EGF": {"FOS": 3.5, "TXNIP": -1.5}, "TGFB1": {"FOS": 0.25, "TXNIP": -0.5}}
    assert values(path) == expected
    assert values(path, contrast="tgfb1") == {"TGFB1": expected["TGFB1"]}
    assert listed(path, contrast="EGF") == listed(path, sheet="EGF") == expected["EGF"]
    with pytest.raises(ChoiceError, match="--sheet"):
        pl.read_list(path)


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("saint-v2.txt", {"SOS1": None, "GAB1": None}),
        ("one-row.csv", {"STAT1": 5.5, "IRF1": 4.25, "MYC": -2.5, "E2F1": -3}),
        ("drugz.txt", {"BRCA2": -6.5, "PARP1": 5.5}),
        ("r-one-column.csv", dict.fromkeys(["STAT3", "JAK2", "SOCS3"])),
        ("sites-phosr.csv", {"GSK3B": 2.4, "FOXO3": 1.9, "TSC2": 2.2, "BAD": 1.6, "AKT1S1": 2.8}),
    ],
)
def test_a_list_has_its_hits(file, expected):
    assert listed(CASES / file) == expected


def test_a_background_is_not_cut_to_its_hits():
    assert list(listed(CASES / "drugz.txt", role="background")) == ["BRCA2", "ACTB", "ALB", "PARP1"]
    assert len(listed(CASES / "mageck.txt", role="background")) == 3


def test_a_probability_is_never_taken_for_a_p_value(write):
    table = pd.read_csv(CASES / "saint-v2.txt", sep="\t").drop(columns="FDR")
    path = write(table.to_csv(index=False))
    with pytest.raises(ChoiceError, match="--p-column"):
        pl.read_list(path)
    assert list(listed(path, p_column="AvgP")) == ["SOS1", "GAB1"]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (
            "stimulation-inhibition.tsv",
            [("AKT1", "MTOR", 1), ("EGFR", "GRB2", 1), ("PTEN", "AKT1", -1)],
        ),
        ("causalpath.sif", [("AKT1", "GSK3B", 0), ("MAP2K1", "MAPK1", 0)]),
        ("prefixed-ids.tsv", [("O15530", "P31749", 0), ("P31749", "P49841", 0)]),
        ("fly-genes.tsv", [("NA", "nan", 0), ("kay", "NA", 0)]),
        ("saint-v2.txt", [("GAB1", "GRB2", 0), ("GRB2", "SOS1", 0)]),
    ],
)
def test_a_network_has_its_proteins_and_their_signs(file, expected):
    assert arcs(CASES / file) == expected


def test_a_chemical_is_counted_as_left_out():
    counts = pl.read_network(CASES / "prefixed-ids.tsv").report.counts
    assert counts["non-protein rows left out"] == 1


@pytest.mark.parametrize("file", ["sites-phosr.csv", "sites-two-in-a-row.csv"])
def test_every_spelling_of_a_site_finds_its_kinase(file):
    regulons = pl.read_regulons(pd.DataFrame({"source": "KIN", "target": SITES, "mor": 1}))
    assert pl.activities(CASES / file, regulons, min_targets=2, check=False)["size"].tolist() == [5]


def test_regulators_and_targets_are_found_beside_their_ids():
    table = pl.read_regulons(CASES / "regulator-symbol.csv").table
    assert table.to_numpy()[:, :3].tolist() == [["STAT3", "SOCS3", 1], ["TP53", "BCL2", -1]]


def test_a_refusal_names_the_cause(write):
    regulons = pl.read_regulons(pd.DataFrame({"source": "A", "target": [*"BCDEF"], "weight": 1}))
    with pytest.raises(pl.InputError, match="ids of mouse genes"):
        pl.activities(CASES / "mouse-ensembl.csv", regulons, check=False)
    with pytest.raises(pl.InputError, match=r"AnnData.*sc\.get\.rank_genes_groups_df"):
        pl.read_expression(CASES / "cells.h5ad")
    with pytest.raises(pl.InputError, match="section of nodes"):
        pl.read_network(CASES / "two-sections.txt")
    changes = pd.Series([1e160, 1, -1, 2, 0, np.inf, 1, -2], [*"BCDEFGHI"])
    with pytest.raises(pl.InputError, match=r"B has the value 1e\+160"):
        pl.activities(changes, regulons, check=False)
    with pytest.warns(UserWarning, match="1 infinite value"):
        pl.activities(changes.replace(1e160, 3), regulons, check=False)


@pytest.mark.parametrize("rows", [3, 300])
def test_a_file_that_is_cut_in_mid_line_is_refused(write, rows):
    lines = [f"9606.ENSP{at:011} 9606.ENSP{at + 1:011} 900" for at in range(rows)]
    text = "\n".join(["protein1 protein2 combined_score", *lines])
    assert len(pl.read_interactions(write(text)).table) == rows
    with pytest.raises(pl.InputError, match="cut short"):
        pl.read_interactions(write(text[:-12]))


def test_seurats_natural_logarithms_and_deseqs_s_values_are_read(write):
    seurat = write("gene,p_val,avg_logFC,p_val_adj\nMYC,0.001,0.693,0.01\nJUN,0.1,-1.386,0.5")
    assert values(seurat) == {"avg_logFC": {"MYC": 1, "JUN": -2}}
    assert listed(write("gene,log2FoldChange,svalue\nMYC,2,0.001\nJUN,-1,0.4")) == {"MYC": 2}


def test_guides_are_merged_only_as_asked(write):
    guides = [("MYC", -3), ("MYC", -1), ("MYC", -2), ("JUN", 0), ("JUN", 1), ("JUN", 5)]
    path = write([["sgrna", "Gene", "LFC"], *([f"sg{at}", *row] for at, row in enumerate(guides))])
    with pytest.raises(ChoiceError, match="--repeats"):
        pl.read_measurements(path)
    assert values(path, repeats="median") == {"LFC": {"MYC": -2, "JUN": 1}}
    assert values(path, repeats="strongest") == {"LFC": {"MYC": -3, "JUN": 5}}


@pytest.fixture
def labs(data):
    return data / "formats/labs"


def test_saints_preys_are_a_list_and_a_network(labs):
    path = labs / "saintexpress.txt.gz"
    hits = pd.read_csv(path, sep="\t", keep_default_na=False).query("BFDR <= 0.05")
    assert set(listed(path)) == set(hits["PreyGene"])
    assert hits["PreyGene"].nunique() == 317
    assert set(listed(path, contrast="LATS1")) == set(hits.query("Bait == 'LATS1'")["PreyGene"])
    pairs = {frozenset(pair) for pair in hits[["Bait", "PreyGene"]].to_numpy()}
    assert {frozenset(arc[:2]) for arc in arcs(path)} == {pair for pair in pairs if len(pair) == 2}


@pytest.mark.parametrize(
    ("file", "shape", "name", "column", "logged"),
    [
        ("rokai-sites.csv.gz", (6330, 1), "A0AVK6_S102", "Quantification", False),
        ("ksea-sites.csv.gz", (3396, 1), "SEPT2_S218", "FC", True),
        ("maxquant-sites.csv.gz", (5540, 24), "AAAS_S495", "EGF_1 min_Rep1", False),
        ("discoverer-sites.tsv.gz", (448, 1), "Aarsd1_S409", "log2 (G12D_KO) / (G12D_WT)", False),
        ("alphaquant.tsv.gz", (100, 1), "P26637", "log2fc", False),
        ("bioid-limma.tsv.gz", (315, 1), "P38325", "t.mod", False),
        ("mouse-ensembl-deseq2.csv.gz", (22802, 1), "ENSMUSG00000013415.10", "stat", False),
    ],
)
def test_a_genuine_table_has_the_rows_that_pandas_finds(labs, file, shape, name, column, logged):
    found = pl.read_measurements(labs / file)
    first = pd.read_csv(labs / file, sep="," if ".csv" in file else "\t", nrows=1)[column][0]
    assert (found.values.shape, found.values.index[0]) == (shape, name)
    assert found.values.iloc[0, 0] == pytest.approx(np.log2(first) if logged else first)
    assert not any(re.search("(?i)score", title) for title in found.values)


def test_each_site_of_a_row_with_several_is_kept(labs):
    table = pd.read_csv(labs / "ksea-sites.csv.gz")
    rows = table.assign(site=table["Residue.Both"].str.split(";")).explode("site")
    found = pl.read_measurements(labs / "ksea-sites.csv.gz")
    assert set(found.values.index) == set(rows["Gene"].str.split(";").str[0] + "_" + rows["site"])
    assert (len(table), found.report.counts["rows with several sites, counted for each"]) == (
        3444,
        398,
    )


def test_genuine_workbooks_and_networks(labs):
    signs = np.sign(list(listed(labs / "drugz.xlsx").values()))
    assert ((signs < 0).sum(), (signs > 0).sum()) == (26, 4)
    assert list(values(labs / "journal-supplement.xlsx")) == ["MTP/MT", "MT/MB", "MTP/MB"]
    assert len(arcs(labs / "causalpath.sif.gz", protein_dna=True)) == 96
    table = pd.read_csv(labs / "stimulation-inhibition.tsv.gz", sep="\t")
    stated = table[table["stimulation"] + table["inhibition"] > 0]
    signed = {arc[:2] for arc in arcs(labs / "stimulation-inhibition.tsv.gz") if arc[2]}
    assert len(stated) == 7544
    assert signed == {(a, b) for a, b in stated[["source", "target"]].to_numpy() if a != b}


def test_signed_p_values_become_z_scores(write):
    path = write("gene,SignedP\nMYC,0.0455\nJUN,-0.0027\nFOS,0.9999")
    assert values(path) == {"Signed": {"MYC": 2, "JUN": -3, "FOS": 0}}
    assert list(listed(path)) == ["MYC", "JUN"]


def test_the_row_above_repeated_titles_names_the_comparisons(write):
    path = write(",KO,,OE,\ngene,logFC,FDR,logFC,FDR\nMYC,2,0.01,-1,0.5\nJUN,0,1,3,0.01")
    assert values(path) == {"KO": {"MYC": 2, "JUN": 0}, "OE": {"MYC": -1, "JUN": 3}}


def test_a_fold_change_that_is_a_difference_of_means_is_a_logarithm(write):
    changes = {f"G{at}": change for at, change in enumerate([1.5, -2, 3, -1.25, 4])}
    rows = [[gene, 10.5, 10.5 + change, change] for gene, change in changes.items()]
    assert values(write([["gene", "before", "after", "FC"], *rows])) == {"FC": changes}


def test_a_mouses_ensembl_ids_reach_activities(labs, data):
    tables = ("uniprot-names.tsv.gz", "HMD_HumanPhenotype.rpt.gz", "ensembl-mouse.tsv.gz")
    names = pl.read_names(*(data / "human" / table for table in tables))
    regulons = pl.read_regulons(data / "causal/collectri.csv.gz")
    found = pl.activities(labs / "mouse-ensembl-deseq2.csv.gz", regulons, names=names)
    assert len(found) > 600


def test_each_of_several_screens_keeps_both_its_sides(write):
    table = pd.read_csv(CASES / "drugz.txt", sep="\t", index_col=0)
    path = write(pd.concat([table.add_prefix("d7."), table.add_prefix("d21.")], axis=1).to_csv())
    assert list(values(path)) == ["d7", "d21"]
    assert listed(path, contrast="d21") == {"BRCA2": -6.5, "PARP1": 5.5}


def test_scores_and_gene_sets_are_no_contrasts(write):
    scores = [[f"G{at}", -2 if at % 5 == 0 else 3.5 * at, 1e6 * at] for at in range(60)]
    with pytest.raises(ChoiceError, match="counts or levels"):
        pl.read_measurements(write([["gene", "Score", "Intensity"], *scores]))
    sets = [
        ["ID", "NES", "p.adjust"],
        ["GOBP_CELL_CYCLE", -2, 0.01],
        ["HALLMARK_MYC_TARGETS", 1, 1],
    ]
    book = write({"GSEA": sets, "KO": [["gene", "logFC"], ["MYC", -1]]}, "book.xlsx")
    assert values(book) == {"logFC": {"MYC": -1}}


def test_titles_do_not_shift_where_rs_first_column_opens_with_blanks(write):
    path = write("A_LFC\tB_LFC\nMYC;MYCN\tNA\t2\nJUN\tNA\t-1\nFOS\t-3\t0")
    assert values(path) == {"A": {"FOS": -3}, "B": {"MYC": 2, "JUN": -1, "FOS": 0}}


def test_times_as_plain_numbers_are_titles(write):
    path = write("site,5,30\nAKT1_S473,2.5,-1\nGSK3B_S9,-0.5,1.5")
    assert values(path)["30"] == {"AKT1_S473": -1, "GSK3B_S9": 1.5}


def test_maxquants_ratios_count_once(write):
    titles = ["Ratio H/L", "Ratio H/L normalized", "Ratio H/L normalized___1", "Ratio H/L count"]
    rows = [["MYC", 5, 4, 4, 3], ["JUN", 0.6, 0.5, 0.5, 9]]
    path = write([["Gene names", *titles], *rows])
    assert values(path) == {"Ratio H/L normalized": {"MYC": 2, "JUN": -1}}
