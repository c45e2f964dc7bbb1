import io
import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import pathloom
from pathloom.client.json_tables import table_from_json, table_to_json
from pathloom.errors import InputError
from pathloom.model.network import Network
from pathloom.model.ontology import COMPARTMENTS, Annotations, Ontology
from pathloom.studies import color_coding_chains as chains
from pathloom.studies import color_coding_experiments as experiments
from pathloom.studies.color_coding_cases import HUMAN_IDS, PROSTATE, YEAST, YEAST_IDS, Setting
from pathloom.studies.registry import StudyInputs, find_study, run_study

PHEROMONE, _, CELL_WALL = YEAST.chains


@pytest.fixture(autouse=True)
def _small_samples(monkeypatch):
    for name, size in {"PAIRS": 10, "COLORINGS": 20, "RANDOM_PATHS": 200, "TIMED_PAIRS": 1}.items():
        monkeypatch.setattr(experiments, name, size)
    monkeypatch.setattr(chains, "TOPOLOGY_SEEDS", 2)


def ids_of(text):
    return dict(zip(text.split()[::2], text.split()[1::2], strict=True))


def planted(chain, ids=None, others=25, seed=0):
    """A confident chain amid doubtful interactions."""
    generator = np.random.default_rng(seed)
    members = [(ids or {}).get(step[0], step[0]) for step in chain.steps]
    proteins = members + [f"p{number}" for number in range(others)]
    pairs = generator.choice(proteins, (2 * len(proteins), 2)).tolist()
    arcs = [(*pair, generator.uniform(0.05, 0.3)) for pair in pairs]
    arcs += [(one, other, 0.9) for one, other in itertools.pairwise(members)]
    return Network.from_arcs(arcs, directed=False)


def annotated(network, process):
    """Compartments in turn, and one process that only the given proteins have."""
    terms = [(term, name, "cellular_component") for name, term in COMPARTMENTS.items()]
    terms += [("GO:1", "any", "biological_process"), ("GO:2", "mating", "biological_process")]
    ontology = Ontology(
        pd.DataFrame(terms, columns=["id", "name", "aspect"]),
        pd.DataFrame([("GO:2", "GO:1", "is_a")], columns=["child", "parent", "type"]),
        pd.DataFrame(columns=["old", "new"]),
    )
    rows = [(protein, terms[place % 3][0]) for place, protein in enumerate(network.ids)]
    rows += [(protein, "GO:2" if protein in process else "GO:1") for protein in network.ids]
    table = pd.DataFrame(rows, columns=["protein", "term"])
    return Annotations(ontology, table.assign(symbol=table["protein"], evidence="IDA"))


def findings(tables):
    return tables["findings"].set_index("measure")["here"]


def test_scores_count_proteins_for_precision_and_steps_for_recall():
    steps = [{"a"}, {"b", "B"}, {"c"}, {"d"}, set()]
    paths = ["abBx", "ayzd", "abcd"]
    assert chains.score(paths, steps, filtered=False) == pytest.approx(
        {"paths": 3, "proteins": 8, "precision": 5 / 8, "recall": 4 / 5, "f": 40 / 57}
    )
    assert chains.score(paths, steps, filtered=True)["paths"] == 1
    assert chains.score(paths[:2], steps, filtered=True)["f"] == 0


@pytest.mark.parametrize("seed", range(8))
def test_the_filter_in_the_search_equals_a_filter_on_all_paths(seed):
    network = planted(CELL_WALL, others=14, seed=seed)
    setting = Setting(YEAST, StudyInputs(network))
    members = set(CELL_WALL.text.split())
    graph = network.to_networkx()
    costs = sorted(
        nx.path_weight(graph, path, "cost")
        for path in nx.all_simple_paths(graph, "MID2", "RLM1", cutoff=7)
        if len(path) == 8 and len(members.intersection(path)) >= 4
    )
    paths, ran_out = chains.best_with_half(setting, CELL_WALL, 8, 20)
    assert not ran_out
    assert [nx.path_weight(graph, path, "cost") for path in paths] == pytest.approx(costs[:20])


def test_the_yeast_study_recovers_a_planted_chain_and_survives_the_wire():
    ids = ids_of(YEAST_IDS)
    network = planted(PHEROMONE, ids)
    annotations = annotated(network, set(ids.values()))
    study = find_study("color-coding-yeast")
    tables = run_study(study.name, StudyInputs(network, annotations=annotations))

    scores = tables["chain_scores"].set_index(chains.SETTINGS).sort_index()
    assert scores.at[(PHEROMONE.name, 13, "distinct", "none", 1), "recall"] > 0.8
    assert tables["chain_paths"]["proteins"].str.fullmatch("STE3 .* STE12").all()
    found, graph = findings(tables), network.to_networkx().to_undirected()
    assert found["interactions"] == str(graph.number_of_edges())
    assert found["articulation points"] == str(len(list(nx.articulation_points(graph))))
    assert found["cell wall integrity"] == "left out, since the network lacks MID2, RLM1"
    assert found["pheromone response, length 13: commonest best term"].startswith("mating")
    shares = tables["enrichment"].query("length == 9").set_index("kind")["share"]
    assert shares["best of all pairs"] > 0.9 > 0.3 > shares["random proteins"]
    by_chance = tables["success"].query("coloring == 'random' and paths == 'random' and length < 7")
    assert (abs(by_chance.success - by_chance.theory) < 4 * by_chance.standard_error).all()

    for table in tables.values():
        table.to_parquet(io.BytesIO())
    figures = study.plot({name: table_from_json(table_to_json(t)) for name, t in tables.items()})
    unplotted = {"chains", "chain_paths", "findings", "comparison", "comparison_proteins"}
    assert set(figures) == set(tables) - unplotted
    compared = tables["comparison"].query("chain == @PHEROMONE.name").set_index("method")
    assert compared.at["ILP", "recall"] == 1 and compared.at["ILP", "paper_precision"] == 0.32
    assert "needs an expression matrix" in found["NetSearch, pheromone response"]
    for figure in figures.values():
        figure.savefig(io.BytesIO(), dpi=20)


@pytest.mark.parametrize("ids", [None, ids_of(HUMAN_IDS)], ids=["symbols", "accessions"])
def test_without_go_the_prostate_study_says_what_it_leaves_out(ids):
    inputs = StudyInputs(planted(PROSTATE.chains[0], ids))
    tables = run_study("color-coding-prostate", inputs)
    found = findings(tables)
    assert "load go" in found["enriched paths"]
    assert "lacks HLA-B, YWHAZ" in found["pre-traversed length"]
    assert found["EGFR to BCL2: steps in the network"] == "8 of 8"
    assert tables["chain_paths"]["proteins"].str.fullmatch("EGFR .* BCL2").all()
    assert not {"enrichment", "time_by_pretraversed"} & set(tables)


def test_a_network_too_small_for_any_chain_scores_nothing():
    network = Network.from_arcs([("STE3", "GPA1", 1), ("GPA1", "STE12", 1)], directed=False)
    foreign = annotated(planted(PROSTATE.chains[0]), set())
    study = find_study("color-coding-yeast")
    for annotations in foreign, annotated(network, {"STE3"}):
        tables = run_study(study.name, StudyInputs(network, annotations=annotations))
        assert set(tables["chains"]["f"]) == {0}
        assert findings(tables)["weights"].startswith("all equal")
        assert ("enrichment" in tables) == (annotations is not foreign)
    assert "chain_proteins" not in study.plot(tables)


def test_a_seed_fixes_the_samples():
    inputs = StudyInputs(planted(PHEROMONE))
    study = find_study("color-coding-yeast")
    first, again, other = (
        study.run_part(replace(inputs, seed=seed), "colourings")["success"] for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)


@pytest.mark.parametrize(
    ("study", "chain", "message"),
    [
        ("color-coding-yeast", PROSTATE.chains[0], "needs a yeast interactome that has STE3"),
        ("color-coding-prostate", PHEROMONE, "needs a human interactome that has EGFR and BCL2"),
    ],
)
def test_another_organism_is_refused_before_any_part_runs(study, chain, message):
    with pytest.raises(InputError, match=message):
        find_study(study).parts(StudyInputs(planted(chain)))


@pytest.mark.parametrize(
    ("table", "ids"),
    [("yeast/SGD_features.tab.gz", YEAST_IDS), ("human/symbols.tsv", HUMAN_IDS)],
    ids=["yeast", "human"],
)
def test_the_ids_agree_with_the_name_tables(data, table, ids):
    names = pathloom.read_names(data / table)
    assert {names.symbol(protein): protein for protein in ids_of(ids).values()} == ids_of(ids)


def test_the_ten_best_pheromone_paths_score_as_an_outside_search_s_do(data):
    network = pathloom.read_network(data / "yeast/scott2006-costs.txt", weights="cost")
    case = replace(YEAST, chains=(replace(PHEROMONE, lengths=(9,)),))
    table = chains.recover_chains(Setting(case, StudyInputs(network)))["chains"]
    assert table.set_index(["filter", "k"]).at[("none", 10), "f"] == 0.67
