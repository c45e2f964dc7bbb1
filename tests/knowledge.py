"""The public interactomes with all that is known of them, and the textbook cascades."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import pathloom
from pathloom.formats.atlas import read_atlas
from pathloom.formats.compounds import read_compounds
from pathloom.formats.gaf import read_annotations
from pathloom.formats.gmt import read_gene_sets
from pathloom.formats.obo import read_ontology
from pathloom.formats.omnipath import read_omnipath
from pathloom.formats.signor import read_signor
from pathloom.kernels.walks import personalised_pagerank
from pathloom.knowledge.signalling import build_signalling
from pathloom.knowledge.sources import Given

FURTHER_CASCADES = Path(__file__).with_name("data") / "further-cascades.tsv"


class Question(NamedTuple):
    name: str
    sources: list[str]
    targets: list[str]
    # Each step is the symbols of the proteins that can stand for it.
    steps: list[set[str]]

    def steps_in(self, result):
        """How many steps are among the first 30 proteins in between, also in a complex."""
        between = result.proteins.query("role == 'intermediate'")
        if "kind" in between:
            between = between[between["kind"] != "molecule"]
        members = between.get("members", [[]] * len(between))
        shown = zip(between["symbol"], members, strict=True)
        found = set([each for symbol, own in shown for each in list(own) or [symbol]][:30])
        return sum(bool(step & found) for step in self.steps)


def textbook_questions(data):
    return read_questions(data / "experiments/textbook-cascades.tsv")


def read_questions(path):
    rows = pd.read_csv(path, sep="\t").itertuples(index=False)
    return [
        Question(name, sources.split(), targets.split(), [set(s.split("/")) for s in steps.split()])
        for name, sources, targets, steps in rows
    ]


@cache
def human_names(data):
    tables = ("uniprot-names.tsv.gz", "symbols.tsv", "uniprot-entrez.tsv.gz")
    return pathloom.read_names(*(data / "human" / table for table in tables))


@cache
def signor(data):
    files = ("signor.tsv.gz", "signor-complexes.csv", "signor-families.csv")
    return read_signor(*(data / "causal" / file for file in files), names=human_names(data))


@cache
def collectri(data):
    return pathloom.read_regulons(data / "causal/collectri.csv.gz", names=human_names(data))


@cache
def signalling(data):
    names = human_names(data)
    omnipath = read_omnipath(data / "causal/omnipath-2024.tsv.gz", names=names)
    sources = signor(data).statements, omnipath
    return build_signalling(*sources, regulons=collectri(data), names=names)


@cache
def atlas(data):
    files = (data / "context" / f"hpa-{kind}.tsv.gz" for kind in ("tissues", "cell-lines"))
    return read_atlas(*files, names=human_names(data))


@cache
def human_knowledge(data):
    """The interactome, with its names, and the keywords that give ``run`` the rest."""
    names = human_names(data)
    ontology, _ = read_ontology(data / "human/go.obo.gz")
    knowledge = {
        "signed_network": signalling(data),
        "annotations": read_annotations(data / "human/goa_human.gaf.gz", ontology, names)[0],
        "gene_sets": gene_sets(data / "human/reactome.gmt.gz"),
    }
    return pathloom.read_network(data / "human/interactome.tsv.gz", names=names), knowledge


@cache
def lab_knowledge(data):
    """All that ``load dataset human`` gives a mechanism, in this process."""
    network, inputs = human_knowledge(data)
    knowledge = pathloom.Knowledge.of(network, **inputs)
    for kind, name, value in (
        ("regulons", "collectri", collectri(data)),
        ("regulons", "signor", signor(data).kinases),
        ("responses", "enrichr", pathloom.read_responses(data / "responses")),
        ("compounds", "public", read_compounds(data / "context/guide-to-pharmacology.tsv.gz")),
    ):
        knowledge.source.hold(Given.of(kind, name, value))
    knowledge.source.hold(Given("sites", "sites", "signor", "", value=signor(data).sites))
    return knowledge


def gene_sets(path):
    return read_gene_sets(path)[0].groupby("set")["protein"].agg(tuple).to_dict()


def hide_some(proteins, random):
    """The proteins that are given, and the 30% that are hidden."""
    shuffled = random.permutation(sorted(proteins)).tolist()
    hidden = round(0.3 * len(shuffled))
    return shuffled[hidden:], shuffled[:hidden]


def disease_lists(data, network):
    """The given and the hidden genes of each disease that has 20 to 300 in the network."""
    random, lists = np.random.default_rng(1), []
    for genes in gene_sets(data / "experiments/disease-genes.gmt.gz").values():
        proteins = network.index.keys() & network.names.identify(genes, network.index).values()
        if 20 <= len(proteins) <= 300:
            lists.append(hide_some(proteins, random))
    return lists


def walk_proposals(network, given, top=100):
    """The proteins that a random walk from the given ones visits most."""
    is_given = network.mask(given)
    shares = personalised_pagerank(network, is_given * 1.0, alpha=0.7)
    return network.ids[np.argsort(np.where(is_given, 0, -shares))[:top]].tolist()


def recall(proposed, hidden):
    return len(set(proposed) & set(hidden)) / len(hidden)
