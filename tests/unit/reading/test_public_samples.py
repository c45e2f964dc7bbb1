"""Genuine files of each format."""

import pytest

from pathloom import InputError, read_list, read_names, read_network, read_pathways
from pathloom.formats.gmt import read_gene_sets
from pathloom.formats.networks import read_interactions


@pytest.mark.parametrize(
    ("file", "rows", "proteins", "interactions", "directed"),
    [
        ("formats/biogrid-xenopus.graphml", 1019, 938, 1019, 0),
        ("formats/biogrid.tab3.txt", 159, 97, 96, 0),
        ("formats/example.mitab27.txt", 14, 11, 9, 0),
        ("formats/galFiltered.sif", 359, 274, 251, 0),
        ("formats/glypican2.cx2", 1, 2, 1, 0),
        ("formats/hippie.txt", 10, 13, 9, 0),
        ("formats/intact.mitab25.txt", 760, 2, 1, 0),
        ("formats/omnipath.tsv", 100, 63, 95, 74),
        ("formats/spras-network.txt", 9, 9, 9, 0),
        ("formats/string.links.txt.gz", 1000, 1001, 1000, 0),
        ("yeast/dip.tsv.gz", 17_202, 4930, 17_201, 0),
        ("prostate/hprd.tsv.gz", 39_240, 9453, 36_867, 0),
    ],
)
def test_network_counts(data, file, rows, proteins, interactions, directed):
    read = read_interactions(data / file)
    assert (read.report.counts["rows read"], read.report.counts["proteins"]) == (rows, proteins)
    assert (len(read.table), read.table["directed"].sum()) == (interactions, directed)
    gone = ("left out", "dropped", "merged", "kept as one")
    assert (
        sum(n for what, n in read.report.counts.items() if what.endswith(gone))
        == rows - interactions
    )


def test_the_human_interactome_keeps_its_size_with_or_without_names(data, human, human_names):
    assert (human.protein_count, human.arc_count) == (16_713, 503_987)
    assert len(human.interactions) == 298_583
    assert ((human.confidence == 0).sum(), (human.confidence == 0.99).sum()) == (202, 15_150)
    assert (
        read_network(data / "human/interactome.tsv.gz", names=human_names).checksum
        == human.checksum
    )


def test_scotts_costs_are_not_taken_for_confidences(data):
    path = data / "yeast/scott2006-costs.txt"
    with pytest.raises(InputError, match="--weights cost"):
        read_network(path)
    assert (read_interactions(path, weights="cost").table["cost"] > 1).sum() == 31


def test_human_names(data, human, human_names):
    everyday = ["EGFR", "TP53", "MYC", "JUN", "AKT1", "KRAS", "CALM1", "NKX2-1", "P2RY12", "1956"]
    assert {v.verdict for v in human_names.resolve(everyday)} == {"exact"}
    assert {v.verdict for v in human_names.resolve(["CDKN2A", "GNAS"])} == {"ambiguous"}
    assert human_names.resolve(["ZNF225"], human.index)[0].symbol == "ZNF225"
    pairs = read_interactions(data / "prostate/hprd.tsv.gz").table[["tail", "head"]]
    verdicts = human_names.resolve(set(pairs.stack()), human.index)
    resolved = {verdict.given for verdict in verdicts if verdict.protein}
    assert pairs.isin(resolved).all(axis=1).sum() >= 36_533


def test_yeast_names(data):
    names = read_names(data / "yeast/SGD_features.tab.gz")
    assert names.primary(["STE2", "ste12"]) == {"STE2": "YFL026W", "ste12": "YHR084W"}


def test_list_counts(data):
    sets, _ = read_gene_sets(data / "formats/hallmark.gmt")
    assert (sets["set"].nunique(), len(sets)) == (50, 7322)
    assert len(read_list(data / "formats/hallmark.gmt", set_name="HALLMARK_HYPOXIA").names) == 200
    assert len(read_list(data / "human/receptors.txt", role="sources").names) == 2127
    assert len(read_list(data / "human/transcription-factors.txt", role="targets").names) == 2285
    assert len(read_list(data / "human/netpath/Notch-nodes.txt", role="targets").names) == 27
    spras = data / "formats/spras-nodes.txt"
    assert [len(read_list(spras, role=role).names) for role in ("sources", "targets")] == [1, 700]


def test_netpath(netpath):
    lacking = [key for key, p in netpath.items() if not (p.receptors and p.regulators)]
    assert (len(netpath), lacking) == (32, ["ID", "IL11", "RAGE"])
    assert (len(netpath["Wnt"].receptors), len(netpath["Wnt"].regulators)) == (14, 14)


def test_kgml_agrees_with_the_kegg_table(data, human, human_names):
    folder = data / "human/kegg"
    table, report = read_pathways(folder / "KEGG_Annotated_Interactions.txt", "kegg")
    assert report.counts["interactions"] == 30_559
    pairs = {pathway.id: set(pathway.interactions) for pathway in table}
    known = {
        tuple(sorted(ends))
        for ends in zip(human.ids[human.tails], human.ids[human.heads], strict=True)
    }
    assert len(set().union(*pairs.values()) & known) == 6992
    for file in folder.glob("*.kgml"):
        (pathway,), _ = read_pathways(file, "kegg", names=human_names)
        ours, theirs = set(pathway.interactions), pairs[pathway.id]
        assert len(ours & theirs) / len(ours | theirs) > 0.81, file.name
