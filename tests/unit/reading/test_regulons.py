import pandas as pd
import pytest

from pathloom import InputError, read_regulons

COLLECTRI = [
    ["source", "target", "weight", "resources", "references", "sign_decision"],
    ["RECA", "KINB", "1.0", "ExTRI;TRRUST", "CollecTRI:12;CollecTRI:11", "PMID"],
    ["NFKB", "TWO", "-1.0", "ExTRI", "", "default activation"],
]
OMNIPATH = """\
source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_stimulation\tis_inhibition\t\
consensus_stimulation\tconsensus_inhibition
P01106\tP11802\tMYC\tCDK4\t1\t0\t1\t0
P01106\tP38936\tMYC\tCDKN1A\t1\t1\t0\t1
P01106\tP04637\tMYC\tTP53\t0\t0\t0\t0
"""
GENES = [("MYC", "CDK4", 1), ("MYC", "CDKN1A", -1)]
PHOSPHOSITE = """\
GENE\tKINASE\tKIN_ORGANISM\tSUBSTRATE\tSUB_GENE\tSUB_ORGANISM\tSUB_MOD_RSD
MAP2K1\tMEK1\thuman\tERK2\tMAPK1\thuman\tT185
Map2k1\tMEK1\tmouse\tERK2\tMapk1\tmouse\tT183
"""
ENZYMES = """\
enzyme_genesymbol\tsubstrate_genesymbol\tresidue_type\tresidue_offset\tmodification
MAP2K1\tMAPK1\tT\t185\tphosphorylation
DUSP1\tMAPK1\tT\t185\tdephosphorylation
EP300\tTP53\tK\t382\tacetylation
"""
SITE = ("MAP2K1", "MAPK1_T185", 1)


def rows(regulons, columns=3):
    return list(regulons.table.iloc[:, :columns].itertuples(index=False, name=None))


def test_collectri_keeps_references_and_complexes_and_joins_a_gene_of_two_proteins(resave, names):
    regulons = read_regulons(resave(COLLECTRI), names)
    assert rows(regulons, 4) == [("NFKB", "P00004", -1, ""), ("P00001", "P00002", 1, "11|12")]
    assert "labels: NFKB" in str(regulons.report)


@pytest.mark.parametrize(
    ("text", "kind", "expected"),
    [
        ("tf,confidence,target,mor\nMYC,A,CDK4,1\nMYC,A,CDKN1A,-1\n", "genes", GENES),
        (OMNIPATH, "genes", GENES),
        ("TF,gene,effect\nMYC,CDK4,Activation\nMYC,CDKN1A,Repression\nMYC,A,?\n", "genes", GENES),
        ("source\ttarget\tmor\nMAP2K1\tMAPK1_T185\t1\n", "sites", [SITE]),
        ("kinase,substrate,site\nMAP2K1,MAPK1,Thr185\nMAP2K1,MAPK3,\n", "sites", [SITE]),
        (PHOSPHOSITE, "sites", [SITE]),
        (ENZYMES, "sites", [("DUSP1", "MAPK1_T185", -1), SITE]),
    ],
)
def test_each_layout_is_read(write, text, kind, expected):
    regulons = read_regulons(write(text))
    assert (regulons.target_kind, rows(regulons)) == (kind, expected)


def test_columns_can_be_chosen_in_a_table_without_a_header(write):
    file = write("MYC\tCDK4\tActivation\t11\nMYC\tCDKN1A\tRepression\t12\n")
    with pytest.raises(InputError, match="--regulator-column"):
        read_regulons(file)
    chosen = read_regulons(file, regulator_column="1", target_column="2", sign_column="3")
    assert rows(chosen) == GENES


def test_no_sign_is_invented(write):
    file = write("source,target\nMYC,CDK4\n")
    with pytest.raises(InputError, match="--sign-column none"):
        read_regulons(file)
    assert rows(read_regulons(file, sign_column="none")) == GENES[:1]
    opposed = write("source,target,weight\nMYC,CDK4,1\nMYC,CDK4,1\nMYC,TP53,1\nMYC,TP53,-1\n")
    assert rows(regulons := read_regulons(opposed)) == GENES[:1]
    assert regulons.report.counts["pairs with both signs left out"] == 1


def test_a_gene_has_one_id_that_suits_the_interactome(names):
    labels = ["TWO", "KINB", "RECA", "OLDA", "SHARED", "NFKB"]
    assert list(names.identify(labels, {"P00005", "P00001", "P00002"}).values()) == [
        *["P00005", "P00002", "P00001"],
        *["OLDA", "SHARED", "NFKB"],
    ]
    assert names.identify(["P00004", "P00002"], {"P00005"}) == {
        "P00004": "P00005",
        "P00002": "P00002",
    }


@pytest.mark.parametrize(
    ("file", "separator"), [("collectri.csv.gz", ","), ("kinase-sites.tsv.gz", "\t")]
)
def test_public_regulons_equal_what_pandas_reads(data, file, separator):
    table = pd.read_csv(data / "causal" / file, sep=separator)
    expected = sorted(table.itertuples(index=False, name=None))
    assert rows(read_regulons(data / "causal" / file)) == expected


def test_a_network_of_proteins_is_refused(data):
    with pytest.raises(InputError, match="load interactome"):
        read_regulons(data / "formats/omnipath.tsv")


def test_a_sign_that_no_paper_gives_is_marked_as_assumed():
    decisions = ["PMID", "default activation", "regulon"]
    rows = {"source": "MYC", "target": [*"ABC"], "weight": [1, 1, -1], "sign.decision": decisions}
    assert read_regulons(pd.DataFrame(rows)).table["assumed"].tolist() == [False, True, True]
