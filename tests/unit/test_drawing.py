import json
from dataclasses import asdict
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from pathloom import InputError, Network, run
from pathloom.drawing import Layout, layout, readable_count, readable_top
from pathloom.drawing.arranging import MOST_EDGES_ROUTED
from pathloom.drawing.colours import SCALE, UNKNOWN
from pathloom.drawing.rows import crossings
from tests.knowledge import (
    FURTHER_CASCADES,
    disease_lists,
    human_knowledge,
    read_questions,
    textbook_questions,
)
from tests.unit.geometry import edges_through_nodes, faults_on_a_slide, overlapping_nodes, reach
from tests.unit.results import along, annotated, empty, random_result


def texts(figure):
    return [text.get_text() for text in figure.axes[0].texts]


@pytest.mark.parametrize("seed", range(24))
def test_boxes_never_overlap_and_every_interaction_is_drawn_once(seed):
    size = [3, 12, 60, 300][seed % 4]
    result = random_result(seed, size, size * [1, 2, 6][seed % 3], terminal_count=seed % 7)
    top = None if seed < 12 else size // 2
    drawn = layout(result, top)
    assert not overlapping_nodes(drawn)
    if len(drawn.edges) <= MOST_EDGES_ROUTED:
        assert not edges_through_nodes(drawn)
    by_id = {node.id: node for node in drawn.nodes}
    for edge in drawn.edges:
        for protein, point in ((edge.tail, edge.curve[0]), (edge.head, edge.curve[-1])):
            assert reach(by_id[protein], np.array([point]))[0] == pytest.approx(1, abs=0.3)
    shown = result.edges[result.edges["rank"] <= (top or np.inf)]
    ranks = {(tail, head): rank for tail, head, rank in shown[["tail", "head", "rank"]].values}
    assert sum(1 + edge.both_ways for edge in drawn.edges) == len(ranks) == drawn.shown
    for edge in drawn.edges:
        assert edge.both_ways == ((edge.head, edge.tail) in ranks)
        assert edge.rank == ranks[edge.tail, edge.head] < ranks.get((edge.head, edge.tail), np.inf)
    assert {node.id for node in drawn.nodes} == {protein for arc in ranks for protein in arc}

    assert json.dumps(asdict(drawn), allow_nan=False) == json.dumps(asdict(layout(result, top)))


def test_labels_are_symbols_where_known_and_statuses_carry_over():
    drawn = layout(annotated())
    assert [node.label for node in drawn.nodes] == ["EGFR", "SEPT2", "B", "T"]
    assert [edge.status for edge in drawn.edges[:3]] == ["pathway", "netpath", "kegg"]
    assert layout(along([["R", "T"]])).edges[0].status == "predicted"


def test_parallel_cascades_run_downwards_without_crossing():
    paths = [[f"{name}{step}" for step in range(5)] for name in "ABCDEF"]
    drawn = layout(along(paths))
    number = {node.id: index for index, node in enumerate(drawn.nodes)}
    x, y = np.array([(node.x, node.y) for node in drawn.nodes]).T
    tails, heads = np.array([(number[a], number[b]) for p in paths for a, b in pairwise(p)]).T
    assert (y[tails] < y[heads]).all()
    assert crossings(x, y, tails, heads) == 0
    square = np.array([0.0, 1, 0, 1]), np.array([0.0, 0, 1, 1])
    assert crossings(*square, np.array([0, 1, 0]), np.array([3, 2, 1])) == 1


def test_a_shortcut_bends_around_the_proteins_that_it_skips():
    drawn = layout(along([["R", "A", "T"], ["R", "T"]]))
    assert not edges_through_nodes(drawn)


def test_an_end_has_a_mark_only_for_a_stated_direction():
    rows = [("R", "A", True, 1), ("A", "B", True, -1), ("B", "A", True, 1), ("B", "C", True, 0)]
    table = pd.DataFrame(
        [*rows, ("C", "T", False, -1)], columns=["tail", "head", "directed", "sign"]
    )
    network = Network.from_table(table.assign(confidence=0.9, cost=0.05))
    result = run("praug", network, ["R"], ["T"], proteins=list("ABC"))
    ends = {}
    for edge in layout(result).edges:
        ends |= {edge.tail + edge.head: edge.head_mark, edge.head + edge.tail: edge.tail_mark}
    assert {arc: mark for arc, mark in ends.items() if mark} == {
        "RA": "activates",
        "AB": "inhibits",
        "BA": "activates",
        "BC": "directed",
    }
    assert {"Inhibits", "Interacts, direction unknown"} <= set(texts(result.plot()))


def test_values_colour_the_proteins_and_measured_ones_lie_along_the_way():
    network = Network.from_arcs([(*arc, 0.9) for arc in ("RA", "AB", "BC", "RD")])
    result = run("shortest-paths", network, ["R"], {"A": -2, "C": 2, "D": 0})
    nodes = {node.id: node for node in layout(result).nodes}
    assert [nodes[each].colour for each in "ADCB"] == [SCALE[0], SCALE[2], SCALE[4], UNKNOWN]
    assert nodes["D"].y == nodes["A"].y < nodes["B"].y < nodes["C"].y
    assert "Measured protein" in texts(result.plot())
    assert len({node.colour for node in layout(result, colour="role").nodes}) == 3
    with pytest.raises(InputError, match="only by value, role"):
        result.plot(colour="state")


def test_modules_are_drawn_in_frames_of_their_own():
    result = random_result(3, 40, 60)
    result.proteins["module"] = np.arange(len(result.proteins)) % 3
    result.extras["modules"] = pd.DataFrame({"module": [1, 2], "name": ["repair", "splicing"]})
    drawn = layout(result)
    assert [frame.label for frame in drawn.frames] == ["repair", "splicing", "In no module"]
    module_of = result.proteins.set_index("protein")["module"]
    for node in drawn.nodes:
        frame = drawn.frames[module_of[node.id] - 1]
        assert 0 < node.x - frame.x < frame.width
        assert 0 < node.y - frame.y < frame.height
    assert not overlapping_nodes(drawn) + edges_through_nodes(drawn)


def test_title_size_and_top_are_options_of_an_export():
    svg = annotated().export("svg", title="Figure $2$ <b>", size=8.9, top=1).decode()
    assert ">Figure $2$ &lt;b&gt;</text>" in svg
    assert 'width="252.28' in svg
    assert "Top 3 of" in svg
    with pytest.raises(InputError, match="not a picture"):
        annotated().export("tsv", top=1)


def test_the_twelve_cascades_are_drawn_clear(data):
    network, knowledge = human_knowledge(data)
    for question in [*textbook_questions(data), *read_questions(FURTHER_CASCADES)]:
        result = run("cascade", network, question.sources, question.targets, **knowledge)
        assert len(layout(result, most=readable_count(result)).nodes) == len(result.proteins)
        assert not faults_on_a_slide(result), question.name


def test_three_hit_lists_fit_a_slide(data):
    network, knowledge = human_knowledge(data)
    known = {name: knowledge[name] for name in ("annotations", "gene_sets")}
    for given, _ in disease_lists(data, network)[:12:4]:
        result = run("expand", network, proteins=given, **known)
        assert not faults_on_a_slide(result)
        assert texts(result.plot())[0] == f"What joins {len(given)} hits"


@pytest.mark.parametrize("seed", range(6))
def test_any_default_figure_fits_a_slide(seed):
    random = np.random.default_rng(seed)
    result = random_result(seed, 30 + 25 * seed, 40 + 30 * seed)
    count = len(result.proteins)
    result.proteins["symbol"] = [f"GENE{number}" for number in range(count)]
    if seed % 2:
        result.proteins["module"] = random.integers(4 * seed, size=count)
    else:
        result.proteins["sites"] = random.choice(["", "", "S473 up; T308 down"], count)
    assert not faults_on_a_slide(result)


def test_what_a_method_knows_of_a_protein_or_a_step_is_drawn():
    result = along([list("RABCT")])
    result.proteins = result.proteins.assign(
        kind=["protein", "complex", "molecule", "protein", "protein"],
        members=[[], ["MTOR", "RICTOR"], None, [], []],
        state=[1, 1, 1, -1, -1],
        basis=["inferred", "inferred", "inferred", "measured", "measured"],
        confidence=[1, 0.6, 0.3, 0.9, 0.9],
        conflict=["", "", "", "", "Inferred down, but its RNA is up"],
        sites=["", "", None, "S473 up; T308 down; S1 up", ""],
        onset=["", "", "", "8 min", None],
    )
    result.edges = result.edges.assign(
        sign=1,
        disputed=[True, False, False, False],
        transcriptional=[False, False, False, True],
        publications=["1", "1|2|3", "1", ""],
        status="new",
    )
    drawn = layout(result)
    _, complex_, molecule, measured, target = drawn.nodes
    assert (complex_.shape, complex_.notes) == ("octagon", ["MTOR RICTOR"])
    assert (molecule.style, measured.rim, target.rim) == ("molecule", "measured", "conflict")
    assert measured.notes == ["S473↑ T308↓ +1", "by 8 min"]
    assert len({node.colour for node in drawn.nodes}) == 4
    assert [edge.head_mark for edge in drawn.edges] == ["disputed", *["activates"] * 3]
    assert [edge.status for edge in drawn.edges] == ["disputed", "well cited", "cited", "uncited"]
    legend = {"Measured", "Inferred", "Sign disputed", "Through transcription", "Up (< 0.5)"}
    assert legend <= set(texts(result.plot()))


def test_a_title_is_the_question():
    result = annotated()
    assert texts(result.plot())[0] == "From EGFR to T"
    result.details["contrasts"], result.provenance["experiment"] = ["tstat"], "EGF in HeLa"
    assert texts(result.plot())[0] == "EGF in HeLa: what changed downstream of EGFR"


@pytest.mark.parametrize(("size", "cm"), [("slide", 33.87), ("column", 8.9), ("page", 18.3)])
def test_named_sizes_keep_labels_legible(size, cm):
    figure = along([[f"STEP{n}{side}" for n in range(18)] for side in "AB"]).plot(size=size)
    width, height = figure.get_size_inches() * 2.54
    assert width == pytest.approx(cm, abs=0.01) and height < 23
    assert min(text.get_size() for text in figure.axes[0].texts) >= (9 if size == "slide" else 5.9)


@pytest.mark.parametrize(
    "paths", [[["R", f"M{n}", "T"] for n in range(500)], [[f"C{n}" for n in range(500)]]]
)
def test_a_wide_layer_or_a_long_chain_stays_page_shaped(paths):
    x, y = np.array([(node.x, node.y) for node in layout(along(paths)).nodes]).T
    assert 0.4 < np.ptp(x) / np.ptp(y) < 2.5


def test_nothing_to_draw():
    assert layout(empty()) == Layout([], [], 0, 0)
    with pytest.raises(InputError, match="ranks start at 1"):
        layout(annotated(), top=0)


def test_figure_has_a_legend_of_what_it_shows_and_says_when_it_is_the_top():
    figure = annotated().plot(top=1)
    assert isinstance(figure, Figure)
    legend = texts(figure)[2 + len(layout(annotated(), top=1).nodes) :]
    assert legend[:3] == ["Source", "Intermediate", "Target"]
    assert legend[-3:] == ["In this pathway", "Elsewhere in NetPath", "In KEGG"]
    assert texts(figure)[1].startswith("Top 3 of 6 interactions")
    assert "Top" not in texts(annotated().plot())[1]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_a_large_result_is_cut_to_what_can_be_read():
    ranked, unranked = (random_result(0, 80, 900, ranked=ranked) for ranked in (True, False))
    assert (readable_top(ranked), readable_top(annotated())) == (120, None)
    assert texts(ranked.plot())[1].startswith(
        f"Top {len(layout(ranked, most=readable_count(ranked)).edges)} of"
    )
    assert "cut among equals" in texts(unranked.plot())[1]
    assert "Top" not in texts(unranked.plot(top=1))[1]


def test_rendered_labels_fit_their_boxes_and_the_legends_fit_the_page():
    result = annotated()
    result.proteins["symbol"] = ["WWOX-MMMM", "HOOK3QD", "illiquid", "x" * 99]
    result.proteins.loc[1, "role"] = "both"
    figure = result.plot()
    renderer = FigureCanvasAgg(figure).get_renderer()
    written = {text.get_text(): text for text in figure.axes[0].texts}
    for node in layout(result).nodes:
        assert written[node.label].get_window_extent(renderer).width * 72 / figure.dpi < node.width
    for artist in figure.axes[0].texts:
        box = artist.get_window_extent(renderer)
        assert figure.bbox.contains(*box.min)
        assert figure.bbox.contains(*box.max)
