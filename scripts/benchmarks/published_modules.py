"""diamond, tiedie and domino beside their authors' programs. A peer that is not given is skipped.

pathloom_s is on a network that no method has seen, so it includes DOMINO's slicing, and again_s is
a second run. No time includes reading files, but TieDIE's, which cannot be separated.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
from harness import public_data, seconds, show

import pathloom
from pathloom.formats.expression import read_expression
from pathloom.methods import domino as ours
from pathloom.methods.color_coding.topology import degrees
from pathloom.methods.tiedie import diffused
from pathloom.model.pairs import pairs_of

PHEROMONE = ["YKL178C", "YFL026W", "YOR212W"], ["YHR084W", "YBR083W", "YPL049C"]
# Run by DOMINO's own Python. The calls that read files are timed again, and taken off.
DOMINO_DRIVER = """
import json, time, pandas, networkx, src.constants
from src.core import domino, preprocess_slices
src.constants.N_OF_THREADS = 1
start = time.time()
networkx.from_pandas_edgelist(pandas.read_csv("net.sif", sep="\\t"), "a", "b")
graph = domino.build_network("net.sif")
domino.build_network, read = (lambda _: graph), time.time()
pandas.read_csv("net.sif", sep="\\t")
begun = time.time()
preprocess_slices.create_slices("net.sif", "slices.txt")
sliced = time.time()
modules = domino.main("active.txt", "net.sif", "./slices.txt")
print(json.dumps({"slicing": sliced - 2 * begun + read, "search": time.time() - sliced,
    "slices": preprocess_slices.read_preprocessed_slices("slices.txt"),
    "modules": [list(module) for module in modules]}))
"""


def timed(method, network, peer_s, **given):
    first = seconds(lambda: pathloom.run(method, replace(network), **given), 3)
    again = seconds(lambda: pathloom.run(method, network, **given), 3)
    row = {"peer_s": peer_s, "pathloom_s": first, "ratio": peer_s / first, "again_s": again}
    return {"method": method, **row}


def interactions(network):
    lesser, greater, _ = pairs_of(network)
    return pd.DataFrame({"a": network.ids[lesser], "type": "-a>", "b": network.ids[greater]})


def shared(one, other):
    return f"{len(set(one) & set(other))} of the peer's {len(set(other))}, among {len(set(one))}"


def diamond(folder, network, hits):
    sys.path.insert(0, str(folder))
    from DIAMOnD import diamond_iteration_of_first_X_nodes

    graph, found = nx.from_pandas_edgelist(interactions(network), "a", "b"), []
    peer_s = seconds(
        lambda: found.extend(diamond_iteration_of_first_X_nodes(graph, hits, 200, 1)), 1
    )
    added = pathloom.run("diamond", network, proteins=hits).proteins.tail(200)
    same_p = np.isclose(added["score"], [-np.log10(np.ravel(row[3])[0]) for row in found])
    agreement = shared(added["protein"], [row[0] for row in found])
    print(f"diamond: added {agreement}; the same p at {same_p.sum()} of 200 steps.")
    return timed("diamond", network, peer_s, proteins=hits)


def tiedie(folder, python, network, limit):
    """The peer's matrix exponential takes too long for a whole network, so it is stopped."""
    sides = dict(zip(("sources", "targets"), PHEROMONE, strict=True))

    def peer(part, work):
        interactions(part).to_csv(work / "net.sif", sep="\t", header=False, index=False)
        for name, proteins in sides.items():
            (work / name).write_text("".join(f"{protein}\t1\t+\n" for protein in proteins))
        asked = ["-n", "net.sif", "-u", "sources", "-d", "targets", "-p", "0", "-s", "5"]
        command = [python, folder / "bin/tiedie", *asked]
        subprocess.run(command, cwd=work, check=True, capture_output=True, timeout=limit)

    heat = diffused(network, network.mask([*PHEROMONE[0], *PHEROMONE[1]]) * 1.0, 0.3)
    part = network.restrict(heat > np.sort(heat)[-300])
    with tempfile.TemporaryDirectory() as name:
        peer(part, Path(name))
        theirs = pd.read_csv(Path(name, "TieDIE/node.stats"), sep="\t", index_col=0)["MIN_HEAT"]
        mine = pathloom.run("tiedie", part, **sides, size=5).proteins.set_index("protein")["score"]
        print(
            f"tiedie, on {np.count_nonzero(degrees(part))} proteins: "
            f"{shared(mine.index, theirs.index)}"
            f"; heats differ by at most {(mine - theirs).abs().max():.1g} of 1,000."
        )
        start = time.perf_counter()
        try:
            peer(network, Path(name))
        except subprocess.TimeoutExpired:
            print(f"tiedie: the peer was stopped after {limit} s, so its ratio is a lower bound.")
    return timed("tiedie", network, time.perf_counter() - start, **sides, size=5)


def domino(python, network, hits):
    with tempfile.TemporaryDirectory() as name:
        interactions(network).to_csv(Path(name, "net.sif"), sep="\t", index=False)
        Path(name, "active.txt").write_text("\n".join(hits))
        printed = subprocess.check_output([python, "-c", DOMINO_DRIVER], cwd=name, text=True)
    theirs = json.loads(printed.splitlines()[-1])
    slices = np.full(network.protein_count, -1)
    for number, members in enumerate(theirs["slices"]):
        slices[network.mask(members)] = number
    found, _ = ours.modules(network, network.mask(hits), slices, ours.DominoOptions())
    whole = pathloom.run("domino", network, proteins=hits).proteins["protein"]
    members = [protein for module in theirs["modules"] for protein in module]
    same = network.ids[np.concatenate([np.empty(0, int), *found])]
    print(
        f"domino, on the peer's slices: {len(found)} modules to its {len(theirs['modules'])}, with "
        f"{shared(same, members)} proteins, and "
        f"{shared(set(same) & set(hits), set(members) & set(hits))}"
        f" hits. On its own slices: {shared(whole, members)}. The peer sliced for "
        f"{theirs['slicing']:.1f} s and searched for {theirs['search']:.1f} s."
    )
    return timed("domino", network, theirs["slicing"] + theirs["search"], proteins=hits)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--diamond", type=Path, help="a clone of dinaghiassian/DIAMOnD")
    parser.add_argument("--tiedie", type=Path, help="a clone of epaull/TieDIE")
    parser.add_argument("--tiedie-python", default="python2", help="with SciPy and networkx")
    parser.add_argument("--domino-python", help="a Python that has domino-python")
    parser.add_argument("--limit", type=int, default=15, help="seconds before TieDIE is stopped")
    asked, rows = parser.parse_args(), []
    human = pathloom.read_network(public_data() / "human/interactome.tsv.gz")
    pathways, _ = pathloom.read_pathways(public_data() / "human/netpath", source="netpath")
    hits = [p for each in pathways if each.id == "Wnt" for p in each.proteins if p in human.index]
    if asked.diamond:
        rows.append(diamond(asked.diamond, human, hits))
    yeast = pathloom.read_network(public_data() / "yeast/dip.tsv.gz")
    if asked.tiedie:
        rows.append(tiedie(asked.tiedie.resolve(), asked.tiedie_python, yeast, asked.limit))
    if asked.domino_python:
        # The genes that vary most under stress. On the human network the peer takes minutes.
        spread = read_expression(public_data() / "yeast/gasch2000.tsv.gz")[0].std(axis=1)
        active = spread[spread.index.isin(yeast.ids)].nlargest(400).index.tolist()
        rows.append(domino(asked.domino_python, yeast, active))
    show(rows)


if __name__ == "__main__":
    main()
