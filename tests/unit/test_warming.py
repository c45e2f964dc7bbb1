"""After a worker's warm-up, no job compiles anything."""

import subprocess
import sys

from tests.manual import ROOT

CHECK = """
import gc

import numpy as np
import pandas as pd
from numba.core.dispatcher import Dispatcher

from pathloom import example, learning, read_network, read_pathways, run
from pathloom.analysis.doubt import DoubtOptions, tally
from pathloom.analysis.explain import explain
from pathloom.analysis.imputation import impute
from pathloom.methods.registry import all_methods
from pathloom.knowledge.posing import pose
from pathloom.warming import warm_up
from tests.labs import example_network
from tests.unit.test_published_routes import annotated


def compiled():
    kernels = (each for each in gc.get_objects() if isinstance(each, Dispatcher))
    ours = (each for each in kernels if each.py_func.__module__.startswith("pathloom"))
    return {(each.py_func.__qualname__, str(types)) for each in ours for types in each.signatures}


warm_up()
warm = compiled()
whole = example_network()
signed = read_network(example.SIGNED_NETWORK, names=whole.names)
pathways, _ = read_pathways(example.FOLDER / "pathways", "example")
model = learning.train(whole, pathways, 0)
places = pd.DataFrame({"protein": whole.ids, "compartment": "nucleus", "evidence": "IDA"})
knowledge = {
    "expression": pd.DataFrame(np.random.default_rng(0).random((len(whole.ids), 4)), whole.ids),
    "annotations": annotated(dict.fromkeys(whole.ids, "a")),
    "known_pathways": pathways,
}
variants = {
    "pathlinker": [{"pagerank": True}, {"edge_penalty": 2}, {"include_tied": True}],
    "pcsf": [{"g": 0}, {"roots": "sources"}],
    "praug-rwr": [{"weighted": True, "traversal": "bfs"}],
    "weave": [{"model": model}],
    "color-coding": [
        {"coloring": "random", "length": 4},
        {"estimate": "least-cost", "alpha": 1, "length": 4},
        {"max_overlap": 0.5, "length": 5},
        {"ordered_locations": True, "locations": places, "length": 4},
    ],
}
for network in (whole, whole.restrict(arcs=whole.confidence > 0.6)):
    for name, method in all_methods().items():
        if name == "causal":
            for prove in (False, True):
                run(name, signed, {"EGFR": 1}, {"MYC": 2, "ELK1": -1}, prove=prove)
            continue
        if name == "controls":
            run(name, signed, ["EGFR"], ["MYC"])
            continue
        given = {"pathway": pathways[0], "proteins": ["GRB2", "SOS1", "SHC1", "GAB1"]}
        given |= {need: knowledge[need] for need in method.options().needs() & knowledge.keys()}
        for parameters in [{}, *variants.get(name, [])]:
            run(name, network, {"EGFR": 2, "SRC": 1}, ["MYC", "ELK1"], **given, **parameters)
        for test in ("robustness", "specificity"):
            problem, _ = pose(network, **given)
            tally(method, problem, method.options(), DoubtOptions(test=test), range(1))
    explain(network, run("rwr", network, ["EGFR"], ["MYC"]), "GRB2")
values = np.random.default_rng(0).normal(size=(40, 6))
values[::7, 2] = np.nan
impute(values, 3)
print(len(warm), *sorted(compiled() - warm), sep="\\n")
"""


def test_no_method_or_analysis_compiles_after_the_warm_up():
    # A process of its own, since other tests have compiled what they needed.
    done = subprocess.run([sys.executable, "-c", CHECK], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    warm, *late = done.stdout.splitlines()
    assert int(warm) > 20 and late == []
