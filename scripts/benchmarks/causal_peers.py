"""CORNETO and decoupler, run by the Python that has them. causal.py and activities.py call this.

A request comes as JSON on standard input, and the answer is the last line of standard output.
"""

import json
import sys
import time
from statistics import median

import numpy as np
import pandas as pd


def corneto_answer(network, sources, targets, edge_cost, limit=120):
    """The time covers building the model and solving it, but not reading the network."""
    import corneto
    from corneto.methods import CarnivalFlow

    arcs = pd.read_csv(network, sep="," if ".csv" in network else "\t", keep_default_na=False)
    graph = corneto.Graph.from_tuples(arcs.itertuples(index=False))
    start, used = time.perf_counter(), time.process_time()
    carnival = CarnivalFlow(lambda_reg=edge_cost)
    programme = carnival.build(graph, perturbations=sources, transcription_factors=targets)
    solved = programme.solve(solver="HIGHS", max_seconds=limit)
    took = time.perf_counter() - start
    pruned, chosen = carnival.processed_graph, []
    signal = programme.expr.edge_value.value
    for number in [] if signal is None else np.flatnonzero(np.rint(signal.ravel())):
        tails, heads = pruned.get_edge(number)
        if tails and heads:
            chosen.append([*tails, *heads, int(pruned.get_attr_edge(number)["interaction"])])
    return {
        "version": corneto.__version__,
        "seconds": took,
        "processor_seconds": time.process_time() - used,
        "status": solved.status,
        "arcs": chosen,
    }


def decoupler_answer(values, regulons, saved, repeats):
    import decoupler

    given, net = np.load(values), pd.read_csv(regulons, keep_default_na=False)
    table = pd.DataFrame(given["values"], columns=given["genes"]).rename(index=str)
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        scores, adjusted = decoupler.mt.ulm(table, net, tmin=5, empty=False)
        times.append(time.perf_counter() - start)
    np.savez(saved, score=scores, adjusted=adjusted, regulators=np.array(scores.columns, str))
    return {"version": decoupler.__version__, "seconds": median(times[1:])}


if __name__ == "__main__":
    peer = {"corneto": corneto_answer, "decoupler": decoupler_answer}[sys.argv[1]]
    print(json.dumps(peer(**json.load(sys.stdin))))
