"""How often the test of support is right, what it says of EGF and insulin, and how long it takes.

python scripts/benchmarks/support.py [egf] [random] [netpath] [insulin] [--method NAME]
python scripts/benchmarks/support.py time    # needs a running lab with the human data
"""

import argparse
import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import public_data, seconds, show

import pathloom
from pathloom.analysis.support import SupportOptions, draw, judge
from pathloom.analysis.support.statistics import judge_proteins, p_value
from pathloom.knowledge.posing import is_reconstructible
from pathloom.methods.registry import find_method
from pathloom.methods.running import prepare

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.knowledge import human_knowledge

LEVEL, DRAWS, SEEDS = 0.05, 100, 100
INSULIN = {
    "own": ["FOXO1", "FOXO3", "SREBF1", "ELK1"],
    "unrelated": ["HOXA1", "PAX6", "GATA1", "MYOD1"],
}


def inputs_for(method: str) -> tuple[pathloom.Network, dict[str, Any]]:
    network, knowledge = human_knowledge(public_data())
    takes = find_method(method).options().takes()
    return network, {name: value for name, value in knowledge.items() if name in takes}


def egf(method: str = "weave") -> None:
    """The EGF phosphoproteins. Each of 100 further draws is then judged against 100 of the rest."""
    network, knowledge = inputs_for(method)
    entries = pd.read_csv(public_data() / "human/uniprot-entry-names.tsv.gz", sep="\t")
    prizes = pd.read_csv(public_data() / "experiments/egf-phosphoproteins.txt", sep="\t")
    prizes = prizes.dropna(subset="targets").merge(entries, left_on="NODEID", right_on="Entry name")
    targets = prizes.set_index("Entry")["prize"].loc[lambda each: each.index.isin(network.ids)]
    result = pathloom.run(method, network, ["EGF"], targets, **knowledge)
    asked = prepare(method, network, ["EGF"], targets, **knowledge)[:3]
    first, more = (draw(*asked, SupportOptions(), range(at, at + DRAWS)) for at in (0, DRAWS))
    found = judge(*asked[:2], result, [first], SupportOptions())
    proteins = found["proteins"]
    print(f"EGF, {len(targets)} targets, {method}: {found['verdict']['sentence'][0]}")
    for least in (0.5, 0.8, 1):
        usual = proteins[proteins["chance"] >= least]
        print(f"  chance >= {least}: {len(usual)} proteins, {usual['supported'].sum()} supported")

    fits, flows = (pd.concat([first[name], more[name]]) for name in ("fits", "flows"))
    fit, results, singly = fits["fit"].to_numpy(), 0, 0
    for own in range(DRAWS, DRAWS + SEEDS):
        others = np.random.default_rng(own).choice(np.delete(range(len(fit)), own), DRAWS, False)
        if p_value(fit[own], fit[others]) <= LEVEL:
            results += 1
            judged = judge_proteins(flows[flows["draw"].isin([own, *others])], own, DRAWS + 1)
            singly += (judged["q"] <= LEVEL).any()
    print(f"  Of {SEEDS} random lists, {results} are supported, {singly} with a protein.")


def random(method: str = "pathlinker") -> None:
    """Ten targets drawn from all proteins alike, for EGFR. Each list gets 39 draws of its own."""
    network, knowledge = inputs_for(method)
    others, supported = network.ids[network.ids != "P00533"], 0
    for seed in range(SEEDS):
        targets = np.random.default_rng(seed).choice(others, 10, replace=False).tolist()
        found = pathloom.support(method, network, "EGFR", targets, draws=39, seed=seed, **knowledge)
        supported += found["verdict"]["supported"][0]
    print(f"Of {SEEDS} random lists of ten, {supported} are supported under {method}.")


def netpath(method: str = "cascade") -> None:
    network, knowledge = inputs_for(method)
    pathways, _ = pathloom.read_pathways(public_data() / "human/netpath", "netpath")
    rows = []
    for pathway in filter(partial(is_reconstructible, network), pathways):
        found = pathloom.support(method, network, pathway=pathway, **knowledge)
        singly = found["proteins"].query("supported")["symbol"]
        p = found["verdict"]["p"][0]
        rows.append({"pathway": pathway.id, "p": p, "proteins": " ".join(singly[:8])})
    show(rows)
    supported, singly = (
        sum(row["p"] <= LEVEL for row in rows),
        sum(bool(r["proteins"]) for r in rows),
    )
    print(f"{method}: {supported} of {len(rows)} are supported, {singly} with a protein.")


def insulin(method: str = "weave") -> None:
    network, knowledge = inputs_for(method)
    known = human_knowledge(public_data())[1]
    curated = [
        pathway
        for source in ("netpath", "kegg")
        for pathway in pathloom.read_pathways(
            public_data() / "human" / source, source, names=network.names
        )[0]
    ]
    tables = {"human": network.interactions, "omnipath": known["signed_network"].interactions}
    literature = pathloom.Literature(
        curated, tables, prepare("cascade", network, "INSR", "ELK1", **known)[1].gene_sets
    )
    lists = []
    for name, targets in INSULIN.items():
        result = pathloom.run(method, network, "INSR", targets, **knowledge)
        found = pathloom.support(method, network, "INSR", targets, **knowledge)
        best = pathloom.candidates([result], support=[found], literature=literature, top=10)
        print(f"INSR with {name} targets, {method}: {found['verdict']['sentence'][0]}")
        shown = ["symbol", "score", "owed", "specificity", "novelty", "partners"]
        show(best["proteins"][shown].to_dict("records"))
        lists.append(set(best["proteins"]["symbol"]))
    print(f"Shared: {sorted(set.intersection(*lists))}")


def time(method: str = "cascade,weave") -> None:
    lab, rows = pathloom.connect(), []
    for name in method.split(","):
        job = lab.submit(name, interactome="human", sources="INSR", targets=INSULIN["own"]).wait()

        def test(job: Any = job) -> None:
            lab.start("support", job=job, force=True).result()

        test()
        rows.append({"method": name, f"seconds for {DRAWS} draws": seconds(test, 3)})
    show(rows)


if __name__ == "__main__":
    checks = {each.__name__: each for each in (egf, random, netpath, insulin, time)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checks", nargs="*", default=["egf"], help=", ".join(checks))
    parser.add_argument("--method")
    given = parser.parse_args()
    for check in given.checks:
        checks[check](*filter(None, [given.method]))
