import pytest

import pathloom

HUMAN = [
    ["Entry", "Status", "Gene names", "GeneID"],
    ["P02787", "reviewed", "TF", "7018"],
    ["P54274", "reviewed", "TERF1 TRF", "7013"],
    ["P04637", "reviewed", "TP53", "7157"],
    ["P00533", "reviewed", "EGFR", "1956"],
    ["P28482", "reviewed", "MAPK1 ERK2", "5594"],
    ["P08684", "reviewed", "CYP3A4", "1576"],
    ["P20815", "reviewed", "CYP3A5", "1577"],
    ["P06576", "reviewed", "ATP5B", "506"],
    ["P01024", "reviewed", "C3", "718"],
]
MGI = [
    ["TF", "7018", "Trf", "MGI:98821", "MP:0005376, MP:0005378"],
    ["TP53", "7157", "Trp53", "MGI:98834", ""],
    ["EGFR", "1956", "Egfr", "MGI:95294", ""],
    ["CYP3A4", "1576", "Cyp3a11", "MGI:88609", ""],
    ["CYP3A5", "1577", "Cyp3a11", "MGI:88609", ""],
    ["ATP5F1B", "506", "Atp5f1b", "MGI:107801", ""],
    ["C3", "718", "C3", "MGI:88227", ""],
]


@pytest.fixture
def names(write):
    return pathloom.read_names(write(HUMAN, "uniprot.tsv"), write(MGI, "HMD.rpt"))


def read(names, given, within=None):
    return [(each.verdict, *each.proteins) for each in names.resolve(given.split(), within)]


def test_a_mouse_list_is_read_through_orthologues_however_they_were_saved(write, resave):
    names = pathloom.read_names(write(HUMAN, "uniprot.tsv"), resave(MGI))
    assert read(names, "Trf Trp53 Cyp3a11 Atp5f1b MGI:95294 C3") == [
        ("orthologue", "P02787"),
        ("orthologue", "P04637"),
        ("orthologue", "P08684", "P20815"),
        ("orthologue", "P06576"),
        ("orthologue", "P00533"),
        ("orthologue", "P01024"),
    ]


def test_a_mouse_gene_without_an_orthologue_is_not_taken_for_a_human_alias(names):
    assert read(names, "Trp53 Erk2 Mapk1")[1:] == [("unknown",), ("case", "P28482")]
    assert read(names, "Egfr Erk2")[1] == ("case", "P28482")


def test_a_human_list_stays_human_and_a_doubtful_name_in_it_is_not_guessed(names):
    assert read(names, "TP53 MAPK1 TF C3 Egfr Trf")[3:] == [
        ("exact", "P01024"),
        ("case", "P00533"),
        ("ambiguous",),
    ]


def test_only_orthologues_in_the_interactome_are_used(names):
    assert read(names, "Cyp3a11 Trf", {"P20815", "P54274"}) == [
        ("orthologue", "P20815"),
        ("absent",),
    ]
    assert read(names, "Trp53", {"Trp53"}) == [("exact", "Trp53")]


def test_a_run_takes_every_orthologue_and_says_so(write, names):
    network = pathloom.read_network(write("TF\tCYP3A4\nTF\tCYP3A5\nTF\tTERF1\n"), names=names)
    result = pathloom.run("pathlinker", network, ["Trf"], ["Cyp3a11"])
    assert (result.sources, result.targets) == (["P02787"], ["P08684", "P20815"])
    assert "human orthologues: Cyp3a11 (CYP3A4, CYP3A5)." in " ".join(result.notes)


def test_a_network_by_mouse_symbols_is_read_through_orthologues(write, names):
    network = pathloom.read_network(write("Trf\tTrp53\nTrp53\tEgfr\n"), names=names)
    assert set(network.ids) == {"P02787", "P04637", "P00533"}
    assert "orthologues" in str(network.report)


def test_a_mouses_ensembl_and_entrez_ids_lead_to_human_genes(write):
    models = (
        "1. MGI accession id\t2. marker type\t3. marker symbol\t4. marker name\t6. Entrez gene id"
        "\t8. NCBI gene start\t11. Ensembl gene id\n"
        "MGI:98834\tGene\tTrp53\ttumor protein\t22059\t69471185\tENSMUSG00000059552\t\n"
        "MGI:95294\tGene\tEgfr\ta receptor\tnull\t1956\tENSMUSG00000020122\t\n"
    )
    names = pathloom.read_names(write(HUMAN, "a.tsv"), write(MGI, "b.rpt"), write(models, "c.rpt"))
    verdicts = names.resolve(["ENSMUSG00000059552.13", "22059", "ENSMUSG00000020122"])
    assert [each.protein for each in verdicts] == ["P04637", "P04637", "P00533"]
    assert {each.verdict for each in verdicts} == {"orthologue"}
    assert names.resolve(["1956"])[0].verdict == "exact"
