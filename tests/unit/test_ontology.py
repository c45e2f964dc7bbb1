import gzip

import pandas as pd
import pytest

from pathloom import Network
from pathloom.analysis.enrichment import EnrichmentOptions, enrich
from pathloom.analysis.subgraph import SubgraphOptions, restrict
from pathloom.errors import InputError
from pathloom.formats.gaf import read_annotations
from pathloom.formats.obo import read_ontology
from pathloom.model.ontology import Annotations, Ontology

TERMS = [
    ("GO:0005575", "cellular_component", ""),
    ("GO:0005886", "plasma membrane", "is_a: GO:0005575 ! cellular_component"),
    ("GO:0005737", "cytoplasm", 'is_a: GO:0005575 {source="x"}'),
    ("GO:0005634", "nucleus", "is_a: GO:0005575\nalt_id: GO:0000010"),
    ("GO:0000001", "inner part", "is_a: GO:0005575\nrelationship: part_of GO:0005634 ! nucleus"),
    ("GO:0000002", "bystander", "is_a: GO:0005575\nrelationship: regulates GO:0005634"),
    ("GO:0000011", "older", "is_obsolete: true\nreplaced_by: GO:0000012"),
    ("GO:0000012", "old", "is_obsolete: true\nreplaced_by: GO:0000001"),
    ("GO:0000013", "gone", "is_obsolete: true\nconsider: GO:0000001"),
]
OBO = (
    "format-version: 1.2\n\n"
    + "".join(
        f"[Term]\nid: {id_}\nname: {name}\nnamespace: cellular_component\n{rest}\n\n"
        for id_, name, rest in TERMS
    )
    + "[Typedef]\nid: part_of\nname: part of\n"
)


def row(id_, term, qualifier="", evidence="IDA", db="UniProtKB", synonyms="", taxon=9606):
    cells = [db, id_, id_.lower(), qualifier, term, "PMID:1", evidence, "", "C", '5" end', synonyms]
    return "\t".join([*cells, "protein", f"taxon:{taxon}", "20200101", db, "", ""])


ROWS = [
    row("P1", "GO:0005886", "located_in"),
    row("P1", "GO:0005634", "NOT|located_in"),
    row("P2", "GO:0000010", evidence="IEA"),
    row("P3", "GO:0000011"),
    row("P3", "GO:0005737"),
    row("P4", "GO:0000002"),
    row("P5", "GO:0000013"),
]


@pytest.fixture
def ontology(tmp_path):
    (tmp_path / "go.obo").write_text(OBO)
    return read_ontology(tmp_path / "go.obo")[0]


@pytest.fixture
def read(tmp_path, ontology):
    def read(rows, **options):
        (tmp_path / "go.gaf").write_text("\n".join(["!gaf-version: 2.2", *rows]))
        return read_annotations(tmp_path / "go.gaf", ontology, **options)

    return read


@pytest.fixture
def annotations(read):
    return read(ROWS)[0]


def test_obo_keeps_current_terms_two_relations_and_chains_of_replacement(ontology):
    assert len(ontology.terms) == 6
    assert ontology.relations["type"].value_counts().to_dict() == {"is_a": 5, "part_of": 1}
    assert dict(ontology.replaced.to_numpy()) == {
        "GO:0000010": "GO:0005634",
        "GO:0000011": "GO:0000001",
        "GO:0000012": "GO:0000001",
    }


def test_obo_reads_the_same_from_windows_and_gzip(ontology, tmp_path):
    path = tmp_path / "go.obo.gz"
    path.write_bytes(gzip.compress(OBO.replace("\n", "\r\n").encode("utf-8-sig")))
    pd.testing.assert_frame_equal(read_ontology(path)[0].relations, ontology.relations)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<rdf:RDF/>", "OBO format"),
        ("[Term]\nname: x\n", "no id"),
    ],
)
def test_a_bad_ontology_is_refused(tmp_path, text, cause):
    (tmp_path / "go.obo").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_ontology(tmp_path / "go.obo")


def test_a_cycle_makes_its_terms_each_others_ancestors(tmp_path):
    (tmp_path / "go.obo").write_text("[Term]\nid: A:1\nis_a: A:2\n[Term]\nid: A:2\nis_a: A:1\n")
    assert read_ontology(tmp_path / "go.obo")[0].under(["A:1"]).all()


@pytest.mark.parametrize(("regulates", "members"), [(True, ["P2", "P4"]), (False, ["P2"])])
def test_only_enrichment_counts_regulators(annotations, regulates, members):
    options = EnrichmentOptions(aspect="all", regulates=regulates)
    found = enrich({"x": ["P2", "P4"]}, annotations, ["P1", "P2", "P3", "P4"], options)
    assert found.set_index("name").proteins["nucleus"] == members


def test_gaf_follows_former_ids_and_counts_what_it_leaves_out(read):
    annotations, report = read(ROWS)
    assert annotations.proteins_of(["GO:0005634"]) == ["P2", "P3"]
    assert report.counts["NOT annotations left out"] == 1
    assert report.counts["annotations to unknown or obsolete terms left out"] == 1
    assert report.counts["annotations moved to a term's current id"] == 2
    longer = [*ROWS, ROWS[0] + "UniProtKB:P1-2\textra", "", "!joined with another file"]
    pd.testing.assert_frame_equal(read(longer)[0].table, annotations.table)
    first_version = [line.removesuffix("\t\t") for line in ROWS]
    pd.testing.assert_frame_equal(read(first_version)[0].table, annotations.table)


def test_yeast_rows_reach_the_orf_and_other_organisms_are_left_out(read):
    yeast = row("S1", "GO:0005634", db="SGD", synonyms="ALIAS1|YAL001C-A|YAL002W", taxon=559292)
    annotations, report = read([yeast, ROWS[0]], organism="yeast")
    assert annotations.table.protein.tolist() == ["YAL001C-A"]
    assert annotations.onto(["YAL002W"]).proteins_of(["nucleus"]) == ["YAL002W"]
    assert annotations.onto(["YAL002W", "YAL001C-A"]).proteins_of(["nucleus"]) == ["YAL001C-A"]
    assert report.counts["annotations of other organisms left out"] == 1
    with pytest.raises(InputError, match="9606"):
        read(ROWS, organism="yeast")


@pytest.mark.parametrize(
    ("rows", "cause"),
    [(["A\tB\t0.5"], "GAF"), ([ROWS[0], "UniProtKB\tP2"], "line 3"), (ROWS[-1:], "ontology")],
)
def test_bad_annotations_are_refused(read, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(rows)


def test_terms_are_found_by_id_former_id_or_name(annotations):
    for term in ("go:0005634", "GO:0000010", "Nucleus"):
        assert annotations.proteins_of([term]) == ["P2", "P3"]
    assert annotations.proteins_of(["nucleus", "plasma membrane"], ["IDA"]) == ["P1", "P3"]
    with pytest.raises(InputError, match="Did you mean nucleus"):
        annotations.proteins_of(["nucleas"])
    with pytest.raises(InputError, match="no term GO:0000013"):
        annotations.proteins_of(["GO:0000013"])
    with pytest.raises(InputError, match="IDA, IEA"):
        annotations.proteins_of(["nucleus"], ["XYZ"])


def test_locations_survive_a_round_trip_through_parquet(annotations, ontology, tmp_path):
    def stored(table):
        table.to_parquet(tmp_path / "table.parquet")
        return pd.read_parquet(tmp_path / "table.parquet")

    tables = map(stored, (ontology.terms, ontology.relations, ontology.replaced))
    rebuilt = Annotations(Ontology(*tables), stored(annotations.table))
    assert rebuilt.locations().to_numpy().tolist() == [
        ["P1", "membrane", "IDA"],
        ["P3", "cytoplasm", "IDA"],
        ["P2", "nucleus", "IEA"],
        ["P3", "nucleus", "IDA"],
    ]


def test_annotations_reach_a_network_keyed_by_symbol(annotations):
    assert annotations.onto(["p2", "P3", "p3"]).proteins_of(["nucleus"]) == ["P3", "p2", "p3"]


STAR = Network.from_arcs([("S", "P1", 0.9), ("S", "P2", 0.5), ("S", "p3", 0.2), ("S", "P9", 0.9)])
LEVELS = pd.DataFrame({"a": [1, 8, 9, 0], "b": [9, 8, 9, 0]}, index=["P1", "P2", "P2", "p3"])


@pytest.mark.parametrize(
    ("options", "left"),
    [
        ({}, "P1 P2 P9 p3"),
        ({"min_confidence": 0.5}, "P1 P2 P9"),
        ({"exclude": ["P1", "elsewhere"]}, "P2 P9 p3"),
        ({"exclude": ["S"]}, ""),
        ({"locations": ["Membrane", "GO:0005737"]}, "P1 p3"),
        ({"min_expression": 6}, "P2"),
        ({"min_expression": 6, "samples": ["b"]}, "P1 P2"),
        ({"min_expression": 0, "locations": ["nucleus"]}, "P2 p3"),
    ],
)
def test_a_subgraph_passes_every_filter_and_spares_the_terminals(annotations, options, left):
    subgraph = restrict(STAR, SubgraphOptions(**options), annotations, LEVELS, keep=["S"])
    assert sorted(subgraph.ids[subgraph.heads]) == left.split()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"locations": ["nucleus"]}, "GO annotations"),
        ({"min_expression": 10}, "highest median is 8.5"),
        ({"exclude": ["typo"]}, "typo"),
    ],
)
def test_a_filter_that_cannot_work_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        restrict(STAR, SubgraphOptions(**options), expression=LEVELS)
