"""activities against decoupler's ulm, and the accuracy of activities and the verdict.

decoupler needs a Python of its own (pip install decoupler). Both are timed on tables in memory.
"""

import argparse
import warnings
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from causal_cases import ask_peer
from harness import public_data, seconds, show

import pathloom
from pathloom.analysis.contrasts.steps import ActivityOptions, assess
from pathloom.analysis.contrasts.tables import contrasts_of

COLLECTRI = "causal/collectri.csv.gz"


def values_in(name):
    return pathloom.read_measurements(public_data() / "experiments" / name).values


def against_decoupler(python, name, values, regulons, repeats):
    with TemporaryDirectory() as folder:
        given, saved = Path(folder, "values.npz"), Path(folder, "answer.npz")
        np.savez(given, values=values.to_numpy().T, genes=np.array(values.index, str))
        files = {"values": given, "regulons": public_data() / COLLECTRI, "saved": saved}
        request = {key: str(file) for key, file in files.items()} | {"repeats": repeats}
        peer, theirs = ask_peer(python, "decoupler", request), dict(np.load(saved))
    run = partial(pathloom.activities, values, regulons)
    wide = run().pivot(index="contrast", columns="regulator").loc[values.columns]
    assert sorted(wide["score"].columns) == sorted(theirs["regulators"])
    ours = seconds(run, repeats)
    return {
        "table": name,
        "decoupler_s": peer["seconds"],
        "pathloom_s": ours,
        "ratio": peer["seconds"] / ours,
        **{
            f"{column}_differs_by": np.abs(wide[column][theirs["regulators"]] - theirs[column])
            .to_numpy()
            .max()
            for column in ("score", "adjusted")
        },
    }


def kinase_ranks():
    data = public_data()
    kinases = pathloom.read_regulons(data / "causal/kinase-sites.tsv.gz")
    with warnings.catch_warnings(action="ignore"):
        table = pathloom.activities(values_in("kinase-perturbations.tsv.gz"), kinases)
    scores = table.pivot(index="regulator", columns="contrast", values="score")
    truth = pd.read_csv(data / "experiments/kinase-perturbations-truth.tsv", sep="\t")
    ranks = pd.Series(
        (scores[case.id] * case.sign).rank(ascending=False).get(case.target)
        for case in truth.itertuples()
        if case.id in scores
    ).dropna()
    print(
        f"The perturbed kinase is among the first 10 in {(ranks <= 10).sum()} of {len(ranks)} "
        f"cases, with a median rank of {ranks.median():g}."
    )


def false_alarms(responses, regulons, count):
    random, columns = np.random.default_rng(0), responses.to_numpy().T
    shuffles = [random.permutation(columns[each % len(columns)]) for each in range(count)]
    shuffled = pd.DataFrame(np.transpose(shuffles), responses.index)
    for name, values in (("real", responses), ("shuffled", shuffled)):
        found = assess(contrasts_of(values, regulons), ActivityOptions(drivers=0))["verdicts"]
        print(
            f"Of {len(found):,} {name} tables, {(found['significant'] > 0).sum()} have a "
            f"significant regulator, and {found['supported'].sum()} support a finding."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", help="A Python that has decoupler.")
    parser.add_argument("--shuffles", type=int, default=200)
    options = parser.parse_args()
    regulons = pathloom.read_regulons(public_data() / COLLECTRI)
    responses = values_in("cytokine-responses.tsv.gz")
    if options.peer:
        noise = np.random.default_rng(0).normal(0, 0.1, (len(responses), 1000))
        many = pd.DataFrame(np.tile(responses, 40) + noise, responses.index)
        tables = {"FOXA2": (values_in("foxa2-knockout-limma.csv.gz"), 7), "1,000": (many, 3)}
        compare = partial(against_decoupler, options.peer, regulons=regulons)
        show([compare(name, table, repeats=n) for name, (table, n) in tables.items()])
    kinase_ranks()
    false_alarms(responses, regulons, options.shuffles)


if __name__ == "__main__":
    main()
