"""How true a mechanism's states are, and how long one takes beside decoupler and CORNETO.

    python scripts/benchmarks/mechanism.py states | hidden | fit | speed --peer PYTHON

It needs PATHLOOM_DATA. ``fit`` fits the weights of beliefs.py on every other experiment, and
``hidden`` scores the rest.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import minimize

import pathloom
from pathloom.analysis.contrasts.stored import in_known_ids
from pathloom.analysis.mechanism.beliefs import WEIGHTS, grounds
from pathloom.knowledge.kinds.regulons import regulons_for

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.knowledge import lab_knowledge
from tests.mechanisms import TABLES, right_and_wrong, studied_mechanism, surest_states, table

DATA = Path(os.environ["PATHLOOM_DATA"])
FOLDS, SURE = 5, 0.8


def grounds_in(result):
    """What speaks for each protein's being up, by id. The column source uses no data."""
    search = result.posed.method.function.__self__
    return grounds(search.wiring, search.evidence, search.sources).set_axis(search.wiring.index)


def walked(result, most):
    """The states of the proteins that a signed walk from the sources reaches most."""
    walk = grounds_in(result)["source"].drop(result.sources)
    return np.sign(walk[walk.abs().nlargest(most).index])


def states(knowledge):
    rows = {}
    for experiment in TABLES:
        result = studied_mechanism(DATA, knowledge, experiment)
        changed = result.extras["activities"].query("state != 0").sort_values("p")
        changed = changed[~changed["regulator"].isin(result.sources)][:40]
        for name, found in {
            "mechanism": surest_states(result),
            "activities alone": changed.groupby("regulator_symbol")["state"].first(),
            "walk with no data": walked(result, 40).rename(knowledge.symbols),
        }.items():
            rows[name, experiment] = right_and_wrong(DATA, experiment, found)
    found = pd.DataFrame(rows, ["right", "wrong"]).T
    print(found, found.groupby(level=0).sum(), sep="\n")


def hidden_cases(knowledge, half):
    """Each experiment five times, less a fifth of its changed regulators' targets."""
    kinases = table(DATA, "kinase-perturbations-truth").groupby("id")
    ligands = table(DATA, "cytokine-receptors").to_numpy()
    for name, kind, sources in (
        (
            "kinase-perturbations",
            "sites",
            {k: dict(g[["target", "sign"]].values) for k, g in kinases},
        ),
        ("cytokine-responses", "genes", {k: dict.fromkeys(v.split(), 1) for k, v in ligands}),
    ):
        values, regulons = table(DATA, name), regulons_for(knowledge, kind)
        values = values.set_index(values.columns[0])
        measured = pathloom.Measurements(values)
        labels = in_known_ids(measured, regulons, knowledge)[1]
        for title in [each for each in values if each in sources][half::2]:
            whole, given = values[title].dropna(), sources[title]
            if (result := attempt(whole, knowledge, given)) is None:
                continue
            changed = (
                result.extras["activities"].query("state != 0").set_index("regulator")["state"]
            )
            changed = changed.drop(result.sources, errors="ignore").sample(frac=1, random_state=0)
            for hidden in (changed[at::FOLDS] for at in range(min(FOLDS, len(changed)))):
                targets = regulons.table["target"][regulons.table["regulator"].isin(hidden.index)]
                left = whole[~whole.index.map(labels).isin(targets)]
                if (result := attempt(left, knowledge, given)) and result.posed:
                    yield name, result, hidden


def attempt(values, knowledge, sources):
    try:
        return pathloom.mechanism(values, knowledge, sources=sources, check=False)
    except pathloom.InputError:
        return None


def hidden(knowledge):
    rows = []
    for name, result, truth in hidden_cases(knowledge, 1):
        proteins = result.proteins.set_index("protein")
        walk = grounds_in(result)["source"]
        for method, found in {
            "mechanism": proteins["state"],
            "walk, as many proteins": walked(result, len(proteins)),
            "walk, every protein": np.sign(walk[walk != 0]),
        }.items():
            for protein in truth.index.intersection(found.index):
                sure = proteins["confidence"][protein] if method == "mechanism" else np.nan
                rows.append((name, method, found[protein] == truth[protein], sure))
    found = pd.DataFrame(rows, columns=["tables", "method", "right", "confidence"])
    summary = {"states": ("right", "size"), "right": ("right", "sum"), "share": ("right", "mean")}
    summary["confidence"] = ("confidence", "mean")
    print(found.groupby(["tables", "method"]).agg(**summary).round(3))
    own = found[found["method"] == "mechanism"]
    print(own.groupby(pd.cut(own["confidence"], [0, SURE, 0.9, 1], right=False)).agg(**summary))


def fit(knowledge):
    cases = [
        grounds_in(result).reindex(truth.index).mul(truth, axis=0).dropna().assign(tables=name)
        for name, result, truth in hidden_cases(knowledge, 0)
    ]
    rows = pd.concat(cases)
    # Both kinds of table count alike.
    shares, agreement = 1 / rows.groupby("tables")["source"].transform("size"), rows[list(WEIGHTS)]
    best = minimize(lambda w: shares @ np.logaddexp(0, -agreement @ w), np.zeros(len(WEIGHTS)))
    print(dict(zip(WEIGHTS, best.x.round(1).tolist(), strict=True)), f"from {len(rows)} states")


def ask_peer(python, name, **request):
    script = Path(__file__).with_name("causal_peers.py")
    done = subprocess.run(
        [python, script, name],
        input=json.dumps(request),
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout.splitlines()[-1])


def speed(knowledge, python):
    """The peers get the same table, regulons, signed network, sources and 25 regulators."""
    ligands = dict(table(DATA, "cytokine-receptors").to_numpy())
    values, signed = (
        table(DATA, "cytokine-responses").set_index("gene"),
        knowledge.get("interactome"),
    )
    with tempfile.TemporaryDirectory() as folder:
        network, saved = Path(folder, "network.tsv"), Path(folder, "values.npz")
        ends = signed.ids[signed.tails], signed.sign, signed.ids[signed.heads]
        pd.DataFrame(dict(enumerate(ends))).to_csv(network, sep="\t", index=False)
        for ligand in ("TGFB1", "IFNG"):
            column, sources, times = values[ligand].dropna(), ligands[ligand].split(), []
            for _ in range(6):
                start = time.process_time()
                result = pathloom.mechanism(column, knowledge, sources=dict.fromkeys(sources, 1))
                times.append(time.process_time() - start)
            np.savez(saved, values=column.to_numpy()[None], genes=column.index.to_numpy(str))
            files = {"values": str(saved), "regulons": str(DATA / "causal/collectri.csv.gz")}
            scoring = ask_peer(python, "decoupler", **files, saved=f"{folder}/scores", repeats=1)
            scores = result.extras["activities"].set_index("regulator")["score"][result.targets]
            question = {"sources": dict.fromkeys(result.sources, 1), "targets": scores.to_dict()}
            joining = ask_peer(python, "corneto", network=str(network), edge_cost=0.2, **question)
            ours, theirs = np.median(times[1:]), scoring["seconds"] + joining["processor_seconds"]
            print(
                f"{ligand}: {ours:.3f} s against {theirs:.1f} s, {theirs / ours:.0f} times as long"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["states", "hidden", "fit", "speed"])
    parser.add_argument("--peer", help="a Python that has decoupler and CORNETO")
    given, known = parser.parse_args(), lab_knowledge(DATA)
    for part in given.parts:
        if part == "speed":
            speed(known, given.peer)
        else:
            {"states": states, "hidden": hidden, "fit": fit}[part](known)
