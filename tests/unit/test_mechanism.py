import itertools

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom import Network, Regulons
from pathloom.knowledge.sources import Given
from tests.knowledge import lab_knowledge
from tests.labs import rows
from tests.mechanisms import TABLES, right_and_wrong, studied_mechanism, surest_states
from tests.unit.geometry import faults_on_a_slide

TARGETS = 12
BACKGROUND = [f"G{number}" for number in range(600)]


def targets_of(regulator, holds="genes"):
    return [f"{regulator}X{at}" + "_S1" * (holds == "sites") for at in range(TARGETS)]


def known(arcs, factors=(), kinases=(), pairs=(), effects=None, observations=None):
    """Each regulator has targets of its own. ``pairs`` are further ones, with their signs."""
    network = Network.from_arcs([(*arc[:2], (*arc, 0.9)[3], arc[2]) for arc in arcs])
    knowledge = pathloom.Knowledge.of(network, observations)
    for holds, regulators, more in (("genes", factors, pairs), ("sites", kinases, ())):
        own = [(each, target, 1) for each in regulators for target in targets_of(each, holds)]
        table = pd.DataFrame([*own, *more], columns=["regulator", "target", "weight"])
        if own:
            knowledge.source.hold(Given.of("regulons", holds, Regulons.from_table(table)))
    if effects:
        parts = [(*label.split("_"), "", effect) for label, effect in effects.items()]
        sites = pd.DataFrame(parts, columns=["protein", "site", "window", "effect"])
        knowledge.source.hold(Given.of("sites", "sites", sites))
    return knowledge


def measured(activities, own=None, holds="genes", seed=0):
    """A table in which these regulators' targets, and these rows, changed by so much."""
    values = dict.fromkeys((each + "_S1" * (holds == "sites") for each in BACKGROUND), 0.0)
    for regulator, change in activities.items():
        values |= dict.fromkeys(targets_of(regulator, holds), change)
    noise = np.random.default_rng(seed).uniform(-1, 1, len(values))
    return pd.concat([pd.Series(values) + noise, pd.Series(own or {}, dtype=float)]).rename(holds)


def column(result, name):
    return dict(rows(result.proteins, "protein", name))


def ends(result):
    return set(rows(result.edges, "tail", "head"))


def test_a_stepwise_route_beats_a_weak_shortcut_and_a_long_chain_is_not_invented():
    steps = [(*pair, 1) for pair in itertools.pairwise(["R", "A", "B", "T"])]
    chain = [(*pair, 1, 0.3) for pair in itertools.pairwise(["R", *"CDEFHIJ", "U"])]
    knowledge = known([*steps, *chain, ("R", "T", 1, 0.05)], ["T", "U"])
    table = measured({"T": 3, "U": 3})
    result = pathloom.mechanism(table, knowledge, sources={"R": 1}, size=1)
    assert ends(result) == {("R", "A"), ("A", "B"), ("B", "T")}
    assert column(result, "basis") == dict.fromkeys("RAB", "inferred") | {"T": "measured"}
    assert rows(result.extras["unexplained"], "protein", "reason") == [("U", "too costly")]
    fewest = pathloom.mechanism(table, knowledge, sources={"R": 1}, prove=True)
    assert ("R", "T") in ends(fewest) and fewest.optimal and "U" in column(fewest, "confidence")


def test_a_transcriptional_step_needs_its_gene_to_have_changed():
    arcs, pairs = [("D", "K", -1), ("K", "T", 1), ("N", "P", 1)], [("N", "D", 1)]
    knowledge, asked = known(arcs, ["N", "T"], pairs=pairs), {"sources": {"N": 1}}
    table = measured({"N": 3, "T": -3}, {"D": 9})
    result = pathloom.mechanism(table, knowledge, **asked)
    assert rows(result.edges.query("transcriptional"), "tail", "head") == [("N", "D")]
    assert [column(result, "state")[each] for each in "DKT"] == [1, -1, -1]
    assert column(result, "basis")["D"] == "measured"
    unchanged = pathloom.mechanism(measured({"N": 3, "T": -3}, {"D": 0.1}), knowledge, **asked)
    assert "D" not in column(unchanged, "state")

    seen = pd.DataFrame({"protein": ["N"], "partner": ["D"], "outcome": ["refuted"]})
    doubted = known(arcs, ["N", "T"], pairs=pairs, observations=seen)
    for filters in ({"use_observations": True}, {"subgraph": {"exclude": ["D"]}}):
        assert ("N", "D") not in ends(pathloom.mechanism(table, doubted, **asked, **filters))


def test_rna_and_sites_give_one_answer_in_which_a_sites_effect_binds_its_protein():
    arcs = [("R", "K", 1), ("K", "T", 1), ("K", "G", -1), ("R", "H", 1), ("H", "T", 1)]
    knowledge = known(arcs, ["T"], ["K"], effects={"G_S9": -1, "H_S2": -1, "K_Y5": -1})
    sites = measured({"K": 4}, {"G_S9": 6, "H_S2": 6, "K_Y5": 2.5}, "sites")
    rna = measured({"T": 3})
    result = pathloom.mechanism([rna, sites], knowledge, sources={"R": 1})
    assert column(result, "state") == {"R": 1, "K": 1, "T": 1, "G": -1}
    assert column(result, "sites")["G"] == "S9 up" and b"S9" in result.export("svg")
    conflict = column(result, "conflict")["K"]
    assert "its targets say up" in conflict and "but inhibitory Y5 up" in conflict


def test_what_a_whole_transcriptome_lacks_carries_no_signal():
    knowledge = known([("R", "A", 1), ("A", "T", 1), ("R", "B", 1, 0.5), ("B", "T", 1, 0.5)], ["T"])
    others = pd.Series(np.random.default_rng(0).uniform(-1, 1, 10_000)).rename("F{}".format)
    for listed, carrier in (({"A": 0, "B": 0}, "A"), ({"B": 0}, "B")):
        table = measured({"T": 3}, {"T": 0, **listed, **others})
        result = pathloom.mechanism(table, knowledge, sources={"R": 1}, size=1, slack=0)
        assert ends(result) == {("R", carrier), (carrier, "T")}


def test_a_wrong_source_and_one_that_leads_nowhere_are_called_out():
    knowledge = known([("N", "T", 1), ("N", "U", 1), ("F", "Z", 1)], ["N", "T", "U", *"VWXY"])
    table = measured({"N": 8, "T": 3, "U": 3} | dict.fromkeys("VWXY", 0))
    wrong = pathloom.mechanism(table, knowledge, sources={"N": -1})
    assert wrong.details["contradicted_sources"] == ["N"] and not wrong.reached_targets
    assert "explains 2 changed regulators where this one explains 0" in wrong.notes[1]
    assert column(wrong, "confidence")["N"] < 0.5 and column(wrong, "conflict")["N"]
    assert b"N (inhibited)" in wrong.export("methods")
    assert column(pathloom.mechanism(table, knowledge, sources=["N"]), "state")["N"] == 1
    idle = pathloom.mechanism(table, knowledge, sources={"F": -1})
    assert "No credible route leads from F (off)" in idle.notes[1]
    assert ends(idle) == {("N", "T"), ("N", "U")} and not idle.details["rooted"]


@pytest.mark.parametrize("seed", range(12))
def test_any_series_obeys_its_signs_its_times_and_its_measurements(seed):
    random = np.random.default_rng(seed)
    kinases = [f"K{number}" for number in range(8)]
    nodes = ["R", *kinases, *(f"P{number}" for number in range(8))]
    state = dict(zip(nodes, [1, *random.choice([-1, 1], 16)], strict=True))
    arcs = [
        (a, b, state[a] * state[b] * random.choice([1, 1, 1, -1]), random.uniform(0.5, 1))
        for a, b in itertools.permutations(nodes, 2)
        if random.random() < (0.5 if a == "R" else 0.15)
    ]
    times, onsets = ["1 min", "10 min", "2 h"], dict(zip(kinases, [0, 1, 2] * 3, strict=False))
    series = {
        f"drug {label}": measured(
            {each: 5 * state[each] * (onsets[each] <= at) for each in kinases}, None, "sites", at
        )
        for at, label in reversed(list(enumerate(times)))
    }
    result = pathloom.mechanism(series, known(arcs, kinases=kinases), sources={"R": 1})
    found, when = column(result, "state"), column(result, "onset")
    graph = nx.DiGraph(ends(result))
    assert result.details["contrasts"] == ["drug"] and len(graph) > 1
    assert nx.is_directed_acyclic_graph(graph) and nx.descendants(graph, "R") == found.keys() - {
        "R"
    }
    for tail, head, sign in rows(result.edges, "tail", "head", "sign"):
        assert (tail, head, sign) in [arc[:3] for arc in arcs] and found[tail] * sign == found[head]
        assert times.index(when[tail]) <= times.index(when[head])
    for kinase in found.keys() & kinases:
        assert (found[kinase], when[kinase]) == (state[kinase], times[onsets[kinase]])
    assert {*found, *result.extras["unexplained"]["protein"]} >= set(kinases)


def test_the_states_after_egf_and_metformin_are_the_literatures(data):
    results = {name: studied_mechanism(data, lab_knowledge(data), name) for name in TABLES}
    counts = [right_and_wrong(data, name, surest_states(each)) for name, each in results.items()]
    right, wrong = np.sum(counts, axis=0)
    assert right >= 26 and wrong <= 2
    egf = dict(rows(results["egf-hela"].proteins, "symbol", "state"))
    assert egf["HRAS"] == egf["RAF1"] == 1 and egf.get("GSK3B") != 1
    assert [faults_on_a_slide(each) for each in results.values()] == [[], []]


def test_dexamethasone_starts_at_its_receptor_and_goes_against_no_gene_in_silence(data):
    file = data / "experiments/dexamethasone-deseq2.csv.gz"
    result = pathloom.mechanism(file, lab_knowledge(data))
    proteins = result.proteins.set_index("symbol")
    assert proteins.loc["NR3C1", "protein"] in result.sources and proteins["state"]["DUSP1"] == 1
    changes = pd.read_csv(file).query("padj <= 0.05").groupby("symbol")["stat"].first()
    against = proteins["state"] * changes.reindex(proteins.index) < 0
    assert against.equals(proteins["conflict"].str.contains("but.*its gene is"))
    assert faults_on_a_slide(result) == []


def test_a_course_of_egf_has_erk_on_early_and_the_livers_says_how_little_matched(data):
    file, knowledge = data / "formats/labs/maxquant-sites.csv.gz", lab_knowledge(data)
    result = pathloom.mechanism(file, knowledge, sources={"EGFR": 1}, contrast="EGF")
    erk = result.proteins.set_index("symbol").loc["MAPK1"]
    assert erk["state"] == 1 and erk["onset"] in ("1 min", "8 min")
    assert faults_on_a_slide(result) == []
    liver = pathloom.mechanism(data / "experiments/insulin-liver-time-course.tsv.gz", knowledge)
    assert liver.proteins.empty and "of the 799 measured sites are known" in " ".join(liver.notes)
