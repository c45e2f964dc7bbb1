"""netsearch, pathfinder, ilp, meo and min-cost-flow, each beside a peer.

The first three have no program to run. Their peers are plain Python that never walks where no
target is in reach, and for ilp the whole programme under HiGHS. pathloom_s is on a network that no
method has seen, and again_s is a second run. No time includes reading files, but MEO's.
"""

import argparse
import heapq
import math
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise, product
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from harness import public_data, seconds, show
from published_modules import timed
from scipy import sparse
from scipy.optimize import LinearConstraint, milp
from scipy.stats import hypergeom

import pathloom
from pathloom.analysis.coexpression import coexpressed
from pathloom.formats.expression import read_expression
from pathloom.formats.gaf import read_annotations
from pathloom.formats.obo import read_ontology
from pathloom.knowledge.posing import pose
from pathloom.methods.ilp import IlpOptions, candidates
from pathloom.methods.netsearch import cluster
from pathloom.methods.subnetworks import without_twins

# STE3, RAS2 and MID2; STE12, TEC1 and RLM1.
SOURCES, TARGETS = ["YKL178C", "YNL098C", "YLR332W"], ["YHR084W", "YBR083W", "YPL089C"]
ORTOOLS_DRIVER = """
import time, numpy
from ortools.graph.python.min_cost_flow import SimpleMinCostFlow
arcs, (source, sink, flow) = numpy.load("arcs.npy"), numpy.load("ends.npy").tolist()
start, solver = time.perf_counter(), SimpleMinCostFlow()
solver.add_arcs_with_capacity_and_unit_cost(*arcs)
solver.set_node_supply(source, flow)
solver.set_node_supply(sink, -flow)
assert solver.solve() == solver.OPTIMAL
print(solver.optimal_cost(), time.perf_counter() - start)
"""


def compared(method, network, peer, **given):
    """``peer`` gives its objective, and its time if that is not the whole call's."""
    answers = []
    peer_s = seconds(lambda: answers.append(peer()), 1)
    theirs, peer_s = answers[0] if isinstance(answers[0], tuple) else (answers[0], peer_s)
    result = pathloom.run(method, network, **given)
    objectives = {"peer": f"{theirs:.9g}", "ours": f"{result.objective:.9g}"}
    return timed(method, network, peer_s, **given) | objectives | {"proved": result.optimal}


def simple_paths(graph, sources, targets, longest):
    to_go = nx.multi_source_dijkstra_path_length(
        graph.reverse(copy=False), targets, weight=lambda *_: 1
    )
    onward = {p: sorted((to_go[n], n) for n in graph[p] if n in to_go) for p in graph}
    stack = [(source,) for source in sources]
    while stack:
        path = stack.pop()
        if len(path) > 1 and path[-1] in targets:
            yield path
        for hops, protein in onward[path[-1]]:
            if len(path) + hops >= longest:
                break
            if protein not in path:
                stack.append((*path, protein))


def netsearch(network, graph, expression):
    def peer():
        labels = dict(zip(network.ids, cluster(network, expression, 25, 0).tolist(), strict=True))
        sizes = Counter(labels.values())

        @cache
        def worth(label, count, length):
            return -math.log10(hypergeom.sf(count - 1, len(labels), sizes[label], length))

        def score(path):
            counts = Counter(map(labels.get, path))
            return sum(worth(label, n, len(path)) for label, n in counts.items() if label < 25)

        return sum(heapq.nlargest(15, map(score, simple_paths(graph, SOURCES, TARGETS, 8))))

    ends = {"sources": SOURCES, "targets": TARGETS}
    return compared("netsearch", network, peer, **ends, expression=expression)


def pathfinder(network, graph, annotations):
    """No yeast pathway is among the data, so GO's signalling proteins stand in for one."""
    members = [p for p in annotations.proteins_of("signal transduction") if p in graph]
    known = sorted({tuple(sorted(pair)) for pair in graph.subgraph(members).edges})
    pathway = pathloom.Pathway("go", "signalling", "signalling", tuple(members), tuple(known))

    def peer():
        table = annotations.propagated(pd.Index(network.ids))
        table = table[:, np.flatnonzero(table.sum(axis=0) <= 0.05 * network.protein_count)]
        terms = dict(zip(network.ids, map(set, table.tolil().rows), strict=True))
        sides = [*known, *(pair[::-1] for pair in known)]
        support = Counter(
            rule for one, other in sides for rule in product(terms[one], terms[other])
        )
        firsts, partners = (
            Counter(term for one, _ in sides for term in terms[one]),
            defaultdict(set),
        )
        for (first, second), count in support.items():
            if count >= 2 and count / firsts[first] >= 0.3:
                partners[first].add(second)
                partners[second].add(first)
        wanted = {p: set().union(*(partners[term] for term in terms[p])) for p in graph}
        weights = {(a, b): w for a, b, w in graph.edges(data="confidence") if wanted[a] & terms[b]}
        allowed = nx.DiGraph(list(weights))
        allowed.add_nodes_from(graph)
        paths = simple_paths(allowed, SOURCES, TARGETS, 8)
        means = (sum(map(weights.get, pairwise(path))) / (len(path) - 1) for path in paths)
        return sum(heapq.nlargest(100, (mean for mean in means if mean >= 0.3)))

    given = {"annotations": annotations, "known_pathways": [pathway]}
    return compared("pathfinder", network, peer, sources=SOURCES, targets=TARGETS, **given)


def ilp(network, penalty, limit, sources=SOURCES, targets=TARGETS):
    """The peer is given the interactions on the paths for nothing, and is stopped at the limit."""
    problem, _ = pose(network, sources, targets)
    arcs, _ = candidates(problem, IlpOptions())

    def peer():
        proteins, ends = np.unique([network.tails[arcs], network.heads[arcs]], return_inverse=True)
        ends, edges = ends.ravel(), np.tile(np.arange(len(arcs)), 2)
        is_terminal = np.isin(proteins, [*problem.sources, *problem.targets])
        of_edge, of_protein = (
            sparse.csr_array((np.ones(len(ends)), (np.arange(len(ends)), each)))
            for each in (edges, ends)
        )
        rows = [
            [-of_edge, of_protein],
            [of_protein.T @ of_edge, sparse.diags_array(is_terminal - 2.0)],
        ]
        answer = milp(
            np.append(penalty - network.confidence[arcs], np.zeros(len(proteins))),
            constraints=LinearConstraint(sparse.block_array(rows), 0),
            integrality=1,
            bounds=(np.append(np.zeros(len(arcs)), is_terminal), 1),
            options={"mip_rel_gap": 0, "time_limit": limit},
        )
        if not answer.success:
            print(f"ilp, penalty {penalty}: the peer was stopped, so its ratio is a lower bound.")
        return math.nan if answer.fun is None else answer.fun

    row = compared("ilp", network, peer, sources=sources, targets=targets, penalty=penalty)
    return row | {"method": f"ilp, penalty {penalty}, {len(arcs):,} interactions"}


def meo(jar, network, sources, targets):
    arcs = without_twins(network, np.arange(network.arc_count))
    ends = network.ids[network.tails[arcs]], network.ids[network.heads[arcs]]
    edges = pd.DataFrame({0: ends[0], 1: "(pp)", 2: ends[1], 3: network.confidence[arcs]})
    with tempfile.TemporaryDirectory() as name:
        edges[edges[3] > 0].to_csv(Path(name, "edges"), sep="\t", header=False, index=False)
        Path(name, "sources").write_text("\n".join(sources))
        Path(name, "targets").write_text("\n".join(targets))
        # Its default files lie outside the folder that it runs in.
        files = ("edges", "sources", "targets", "edge.output", "path.output")
        Path(name, "settings").write_text("".join(f"{file}.file = {file}\n" for file in files))

        def peer():
            printed = subprocess.check_output(
                ["java", "-jar", jar, "settings"], cwd=name, text=True
            )
            return float(re.findall(r"iterations: (\S+)", printed)[-1])

        return compared("meo", network, peer, sources=sources, targets=targets)


def min_cost_flow(python, network, pathway, flow):
    problem, count = pose(network, pathway=pathway)[0], network.protein_count
    prices = ((1 - network.confidence) * 100).astype(int)
    inner = [network.tails, network.heads, np.ones_like(prices), prices]
    outer = [(count, source, flow, 0) for source in problem.sources]
    outer += [(target, count + 1, flow, 0) for target in problem.targets]
    with tempfile.TemporaryDirectory() as name:
        np.save(Path(name, "arcs.npy"), np.hstack([inner, np.transpose(outer)]))
        np.save(Path(name, "ends.npy"), [count, count + 1, flow])
        printed = subprocess.check_output([python, "-c", ORTOOLS_DRIVER], cwd=name, text=True)
    answer = tuple(map(float, printed.split()))
    row = compared("min-cost-flow", network, lambda: answer, pathway=pathway, flow=flow)
    return row | {"method": f"min-cost-flow, flow {flow}"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plain", nargs="*", default=["netsearch", "pathfinder", "ilp"])
    parser.add_argument("--meo", type=Path, help="EOMain.jar of agitter/meo")
    parser.add_argument("--ortools-python", help="a Python that has ortools")
    parser.add_argument("--limit", type=int, default=60, help="seconds before HiGHS is stopped")
    asked, data, rows = parser.parse_args(), public_data(), []
    expression, _ = read_expression(data / "yeast/gasch2000.tsv.gz")
    yeast = coexpressed(pathloom.read_network(data / "yeast/dip.tsv.gz"), expression)
    graph = yeast.to_networkx()
    human = pathloom.read_network(data / "human/interactome.tsv.gz")
    pathways, _ = pathloom.read_pathways(data / "human/netpath", source="netpath")
    wnt = next(pathway for pathway in pathways if pathway.id == "Wnt")
    if "netsearch" in asked.plain:
        rows.append(netsearch(yeast, graph, expression))
    if "pathfinder" in asked.plain:
        ontology, _ = read_ontology(data / "yeast/go-2012.obo.gz")
        rows.append(
            pathfinder(yeast, graph, read_annotations(data / "yeast/sgd.gaf.gz", ontology)[0])
        )
    if "ilp" in asked.plain:
        rows += [ilp(yeast, penalty, asked.limit) for penalty in (0.7, 0.85, 0.95)]
        rows.append(ilp(human, 0.95, asked.limit, wnt.receptors, wnt.regulators))
    if asked.meo:
        ends = np.random.default_rng(0).permutation(sorted(yeast.ids))[:12].tolist()
        rows.append(meo(asked.meo.resolve(), yeast, SOURCES + ends[:6], TARGETS + ends[6:]))
    if asked.ortools_python:
        rows += [min_cost_flow(asked.ortools_python, human, wnt, flow) for flow in (1, 10, 100)]
    show(rows)


if __name__ == "__main__":
    main()
