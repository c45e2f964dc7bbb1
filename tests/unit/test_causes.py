import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pathloom
from pathloom import InputError, example
from pathloom.analysis.causes.library import Library, profile_of
from pathloom.analysis.causes.perturbations import Perturbations
from pathloom.analysis.causes.ranking import rank_causes
from tests.knowledge import lab_knowledge
from tests.labs import rows, write
from tests.mechanisms import known_causes, place_of_cause


@pytest.fixture(scope="module")
def given():
    values = pathloom.read_measurements(example.CONTRASTS).values
    network = pathloom.read_network(example.SIGNED_NETWORK)
    return values, network, pathloom.read_regulons(example.REGULONS)


def test_the_way_of_a_response_is_in_its_title_or_its_files_name(tmp_path):
    write(tmp_path, "drugs_up.txt", "IFN-&Icirc;&sup2; GSE1 a\t\tA\tB\tC\t\n\t\t\n")
    write(tmp_path, "drugs_down.txt", "IFN-&Icirc;&sup2; GSE1 a\t\tC\tD\n")
    write(tmp_path, "factors.gmt", "MYC KO gse1 DOWN\t\tA\nMYC KO gse1 UP\t\tE\n")
    responses = pathloom.read_responses(tmp_path)
    assert rows(responses.experiments, "experiment", "series") == [
        ("IFN-β GSE1 a", "GSE1"),
        ("MYC KO gse1", "GSE1"),
    ]
    wanted = [(0, "A", 1), (0, "B", 1), (0, "D", -1), (1, "A", -1), (1, "E", 1)]
    assert rows(responses.genes, "experiment", "gene", "sign") == wanted
    with pytest.raises(InputError, match="whether the genes of 'Apoptosis' went up or down"):
        pathloom.read_responses(write(tmp_path, "sets.gmt", "Apoptosis\t\tBAX\tBAD\n"))


@pytest.mark.parametrize(
    ("words", "effects"),
    [
        ("EGFR=1, MAP2K1=-1", {"EGFR": 1, "MAP2K1": -1}),
        ("AR KO MOUSE GSE1", {"AR": -1}),
        ("MYC knock-down", {"MYC": -1}),
        ("siRNA against MYC", {"MYC": -1}),
        ("MYC overexpression", {"MYC": 1}),
        ("MYC MUT", {}),
        ("EGF 100 ng/ml", {"EGFR": 1}),
        ("100 nM Ibrutinib", {"BTK": -1}),
        ("EGF withdrawal", {"EGFR": -1}),
        ("interleukin-10 mouse", {"IL10RA": 1}),
        ("heat shock", {}),
    ],
)
def test_a_perturbation_in_words_names_its_proteins(words, effects):
    proteins = {each: each for each in ["EGFR", "MAP2K1", "AR", "MYC", "IL10RA", "IL1R1"]}
    reader = Perturbations(lambda name: proteins.get(name.upper()), {"ibrutinib": {"BTK": -1}})
    assert reader.effects(words) == effects


def test_likeness_is_the_cosine_of_genes_weighted_by_rarity(given):
    responses, profile = pathloom.read_responses(example.RESPONSES), profile_of(given[0]["EGF"])
    library = Library.of(responses, lambda _: {}, own=False)
    signs = responses.genes.pivot(index="experiment", columns="gene", values="sign").fillna(0)
    rarity = np.log((len(signs) + 100) / ((signs != 0).sum() + 1))
    series, query = signs * rarity, profile[signs.columns.tolist()].to_numpy() * rarity
    wanted = series @ query / np.linalg.norm(series, axis=1) / np.linalg.norm(query)
    first = np.arange(len(signs)) < 5
    for each in (library, library.only(first).joined(library.only(~first))):
        np.testing.assert_allclose(each.compare(profile).cosine, wanted, atol=1e-5)


def test_a_cause_comes_with_its_evidence_and_turns_with_the_table(given):
    values, *knowledge = given
    responses = pathloom.read_responses(example.RESPONSES)
    tables = values.assign(blocked=-values["EGF"])
    found = pathloom.upstream(tables, *knowledge, responses=responses).query("stands_out")
    found = found.set_index("contrast")
    assert found["protein"].to_dict() == {"EGF": "EGFR", "WNT3A": "FZD1", "blocked": "EGFR"}
    assert found["score"]["blocked"] < 0 < found["score"]["EGF"]
    assert all(title.startswith(("FZD1", "the reverse of FZD1")) for title in found.resembles.WNT3A)
    assert "AXIN2" in found["shared_genes"]["WNT3A"]
    parts = found[["from_responses", "from_activity", "from_network"]].sum(axis=1)
    np.testing.assert_allclose(parts, found["score"], atol=1e-4)
    without = pathloom.upstream(
        values, *knowledge, responses=responses, subgraph={"exclude": ["EGFR"]}
    )
    assert "EGFR" not in set(without["protein"])


def test_without_a_cause_that_stands_out_the_figure_has_no_root(given):
    result = pathloom.mechanism(*given, contrast="EGF")
    assert "No cause stands out" in result.notes[1] and not result.sources
    assert set(result.proteins["basis"]) == {"measured"} and len(result.proteins) > 4


def test_the_known_causes_are_found_and_shuffled_tables_have_none(data):
    values, truth = known_causes(data)
    shuffled = pd.Series(np.random.default_rng(0).permutation(values.iloc[:, 0]), values.index)
    found = pathloom.upstream(values.assign(shuffled=shuffled), lab_knowledge(data))
    found = dict(list(found.set_index("symbol").groupby("contrast")))
    assert not found.pop("shuffled")["stands_out"].any()
    places = {title: place_of_cause(each["score"], truth[title]) for title, each in found.items()}
    assert sum(place <= 20 for place in places.values()) >= 6


@pytest.mark.parametrize(
    ("copies", "own", "stands_out"), [(1, False, False), (2, False, True), (1, True, True)]
)
def test_one_public_series_alone_makes_no_cause_stand_out(given, copies, own, stands_out):
    random, genes = np.random.default_rng(0), pd.Index([f"G{at}" for at in range(2000)])
    signs = random.choice([-1.0, 0, 1], (400, len(genes)), p=[0.05, 0.9, 0.05])
    signs[:copies] = signs[0]
    effects = [{"CAUSE" if at < copies else f"OTHER{at}": 1} for at in range(len(signs))]
    titles = [f"series {at}" for at in range(len(signs))]
    series = pd.DataFrame({"experiment": titles, "series": titles, "effects": effects, "own": own})
    library = Library(series, genes, sparse.csr_array(signs.astype(np.float32)))
    activities = pd.Series([1.0, -1.0], ["MYC", "ELK1"])
    causes = rank_causes(pd.Series(signs[0], genes), [activities], given[1], library)
    assert causes.likeliest["protein"].iloc[0] == "CAUSE"
    assert causes.standing_out == ({"CAUSE": 1} if stands_out else {})
