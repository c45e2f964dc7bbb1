import random

import networkx as nx
import pandas as pd
import pytest

from pathloom import InputError, read_network
from pathloom.formats.networks import read_interactions

ROWS = [["EGFR", "GRB2", "0.9"], ["GRB2", "SOS1", "0.25"], ["HRAS", "SOS1", "1"]]
READ = [("EGFR", "GRB2", 0.9, False), ("GRB2", "SOS1", 0.25, False), ("HRAS", "SOS1", 1, False)]


def rows_of(source, columns="tail head confidence directed", **options):
    table = read_interactions(source, **options).table
    return list(table[columns.split()].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    "header", ["", "source,target,weight", "PROTEIN A,PROTEIN B,SCORE", "left,right,strength"]
)
def test_an_edge_table_is_the_same_however_it_was_saved(resave, header):
    assert rows_of(resave([header.split(","), *ROWS] if header else ROWS)) == READ


def test_columns_are_found_by_title(write):
    rows = [[str(at), w, b, "x", a] for at, (a, b, w) in enumerate(ROWS)]
    assert rows_of(write([["", "Weight", "gene2", "note", "gene1"], *rows])) == READ


def test_the_numbers_of_rows_are_no_weights(write):
    assert rows_of(write(",source,target\n0,A,B\n1,B,C\n"), "confidence") == [(1,), (1,)]


@pytest.mark.parametrize("first", ["gene1 gene2", "source a", "proteinA proteinB", "TF ID1"])
def test_a_first_row_that_sounds_like_a_header_is_kept(write, first):
    last = first.split()[1]
    assert len(rows_of(write(f"{first}\n{last} x\nx y\n"))) == 3


def test_pathlinker_arcs_stay_as_listed_and_mirrored_ones_become_one_row(write):
    text = (
        "#tail\thead\tedge_weight\tedge_type\nA\tB\t.5\tx\nB\tA\t.5\ty\nB\tC\t.5\tz\nC\tB\t.4\tz\n"
    )
    path = write({"net.txt": text}, "net.zip")
    assert rows_of(path, "tail head confidence directed evidence") == [
        ("A", "B", 0.5, False, "x|y"),
        ("B", "C", 0.5, True, "z"),
        ("C", "B", 0.4, True, "z"),
    ]
    assert read_network(path).arc_count == 4


def test_spras_states_each_rows_direction(write):
    assert rows_of(write("B\tA\t0.5\tU\nC\tB\t0.7\tD\n")) == [
        ("A", "B", 0.5, False),
        ("C", "B", 0.7, True),
    ]


def test_an_unclear_direction_is_refused_until_it_is_given(write):
    path = write("A\tB\nB\tA\nB\tC\n")
    with pytest.raises(InputError, match=r"1 of 2 pairs.*--directed or --undirected"):
        read_network(path)
    assert read_network(path, directed=True).arc_count == 3
    assert read_network(path, directed=False).arc_count == 4


def test_costs_need_a_title_or_the_flag(write):
    text = "A\tB\t0.5\nB\tC\t2\n"
    with pytest.raises(InputError, match=r"line 2: '2'.*--weights cost"):
        read_network(write(text))
    costs = [(0.5, pytest.approx(10**-0.5)), (2, pytest.approx(0.01))]
    assert rows_of(write(text), "cost confidence", weights="cost") == costs
    assert rows_of(write("a\tb\tCost\n" + text), "cost confidence") == costs
    assert rows_of(write(text), "cost confidence", weights="none") == [(1, 1), (1, 1)]


@pytest.mark.parametrize("line", [0, 1, 2])
@pytest.mark.parametrize("weight", ["abc", "-0.1", "inf", "95%"])
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_a_bad_weight_is_refused_on_any_line(write, line, weight, case):
    rows = [[case(a), case(b), weight if at == line else w] for at, (a, b, w) in enumerate(ROWS)]
    with pytest.raises(InputError, match=f"line {line + 1}: '{weight}'"):
        read_network(write(rows))


@pytest.mark.parametrize("text", ["A\tB\tabc\n", "A\tB\tabc\nB\tC\t0.5\n", "a b weight\nA B abc\n"])
def test_a_bad_weight_is_refused_in_the_smallest_file(write, text):
    with pytest.raises(InputError, match="'abc'"):
        read_network(write(text))


def test_a_blank_weight_takes_the_least_positive_and_the_floor_applies_after(write):
    path = write("A,B,\nB,C,0\nC,D,0.2\nD,E,0.9\n")
    assert rows_of(path, "confidence") == [(0.2,), (0,), (0.2,), (0.9,)]
    assert rows_of(path, "tail", min_confidence=0.9) == [("D",)]
    with pytest.raises(InputError, match="from 0 to 1"):
        read_network(path, min_confidence=700)


def test_several_possible_weights_must_be_chosen_among(write):
    path = write("a,b,text score,lab score\nA,B,0.1,0.7\n")
    with pytest.raises(InputError, match="'text score', 'lab score'"):
        read_network(path)
    assert rows_of(path, "confidence", weights="Lab score") == [(0.7,)]


@pytest.mark.parametrize("seed", range(20))
def test_merging_matches_brute_force_in_any_row_order(seed):
    draw = random.Random(seed)
    rows = [
        (
            *draw.choices("ABCD", k=2),
            draw.choice([0, 0.5, 1]),
            draw.random() < 0.5,
            draw.choice("xyz"),
        )
        for _ in range(25)
    ]
    groups = {}
    for tail, head, *rest in rows:
        if tail != head:
            ends = (tail, head) if rest[1] else sorted((tail, head))
            groups.setdefault((*ends, rest[1]), []).append(rest)
    expected = [
        (*key, max(row[0] for row in group), "|".join(sorted({row[2] for row in group})))
        for key, group in sorted(groups.items())
    ]
    draw.shuffle(rows)
    frame = pd.DataFrame(rows, columns=["tail", "head", "confidence", "directed", "evidence"])
    assert rows_of(frame, "tail head directed confidence evidence") == expected


@pytest.mark.parametrize("weights", [None, "cost", "none"])
def test_the_table_reads_back_as_itself(write, weights):
    text = "a,b,weight,directed,sign,pmids\nA,B,0.3,yes,-1,1;2\nB,A,0.3,yes,1,\nC,B,0.1,no,0,3\n"
    table = read_interactions(write(text), weights=weights).table
    assert table["sign"].tolist() == [-1, 1, 0]
    assert table["publications"].tolist() == ["1|2", "", "3"]
    pd.testing.assert_frame_equal(read_interactions(table).table, table)


def test_graphs_and_frames_keep_their_direction_and_their_numeric_ids():
    assert rows_of(nx.DiGraph([(2, 1, {"weight": 0.5})])) == [("2", "1", 0.5, True)]
    assert rows_of(nx.MultiGraph([("B", "A"), ("A", "B")])) == [("A", "B", 1, False)]
    assert rows_of(pd.DataFrame([[1956.0, 2885, 0.1]])) == [("1956", "2885", 0.1, False)]
    network = read_network(pd.DataFrame(ROWS))
    assert read_network(network.to_networkx()).cost.tolist() == network.cost.tolist()


def test_one_protein_is_one_node_but_an_alias_merges_none(write, names):
    path = write(
        "RECA\tKINB\t.5\nP00001-2\t22\t.7\nOLDA\tRECA\t.9\nTWO\tKINB\t.1\nNEW1\tKINB\t.1\n"
        "P00001\tRECA\t.9\n"
    )
    read = read_interactions(path, names=names)
    assert read.table[["tail", "head", "confidence"]].to_numpy().tolist() == [
        ["NEW1", "P00002", 0.1],
        ["OLDA", "P00001", 0.9],
        ["P00001", "P00002", 0.7],
        ["P00002", "TWO", 0.1],
    ]
    for tally in ("self-loops dropped", "unknown ids kept as given", "ambiguous ids kept as given"):
        assert read.report.counts[tally] == 1


def test_ids_that_fit_no_table_are_refused_with_the_table_that_is_missing(write, names):
    path = write("protein1 protein2 combined_score\n9606.ENSP01 9606.ENSP02 900\n")
    with pytest.raises(InputError, match=r"protein\.aliases or protein\.info"):
        read_network(path, names=names)


@pytest.mark.parametrize("first", ["HIT1 RSA1", "Hit1 Rsa1", "ID1 ID2", "IDS NES"])
def test_genes_that_are_also_words_of_titles_keep_their_row(write, first):
    assert len(rows_of(write(f"{first}\nEGFR GRB2\nSOS1 HRAS\n"))) == 3


@pytest.mark.parametrize("seed", range(10))
def test_a_pair_keeps_a_row_for_each_of_its_signs(seed):
    draw = random.Random(seed)
    rows = [
        (*draw.sample("ABC", 2), draw.choice([1, -1, 0]), draw.choice([0.2, 0.5, 1]))
        for _ in range(14)
    ]
    expected = []
    for pair in sorted({row[:2] for row in rows}):
        own = [row[2:] for row in rows if row[:2] == pair]
        for sign in sorted({sign for sign, _ in own} - {0}) or [0]:
            expected.append((*pair, sign, max(weight for s, weight in own if s in (0, sign))))
    frame = pd.DataFrame(rows, columns=["source", "target", "sign", "weight"])
    assert rows_of(frame, "tail head sign confidence") == expected
