"""The public experiments by which mechanisms and causes are judged."""

import pandas as pd

import pathloom

TABLES = {
    "egf-hela": (["egf-hela-phospho"], {"EGFR": 1}),
    "metformin": (["metformin-rna", "metformin-phospho"], {"PRKAA1": 1}),
}


def table(data, name):
    return pd.read_csv(next((data / "experiments").glob(f"{name}.tsv*")), sep="\t")


def studied_mechanism(data, knowledge, experiment):
    files, sources = TABLES[experiment]
    files = [data / "experiments" / f"{name}.tsv.gz" for name in files]
    return pathloom.mechanism(files, knowledge, sources=sources)


def surest_states(result, most=40):
    proteins = result.proteins[~result.proteins["protein"].isin(result.sources)]
    return proteins.nlargest(most, "confidence").set_index("symbol")["state"]


def right_and_wrong(data, experiment, states):
    """How many of these states, by symbol, the literature expects, and how many it contradicts."""
    expected = table(data, "expected-states").query("experiment == @experiment")
    agreement = expected.set_index("protein")["state"].reindex(states.index) * states
    return int((agreement > 0).sum()), int((agreement < 0).sum())


def known_causes(data):
    """Eight whole tables, and for each the signs of the proteins that were perturbed."""
    rows = table(data, "known-causes-truth")[["contrast", "proteins", "direction"]].to_numpy()
    truth = {title: dict.fromkeys(proteins.split(), sign) for title, proteins, sign in rows}
    return table(data, "known-causes").set_index("gene"), truth


def place_of_cause(scores, truth):
    """The best place, by absolute score, of a true protein that has the right sign."""
    best = max(scores.get(protein, 0) * sign for protein, sign in truth.items())
    return int((scores.abs() > best).sum()) + 1 if best > 0 else len(scores)
