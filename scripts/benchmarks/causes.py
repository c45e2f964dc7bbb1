"""How often ``upstream`` finds what caused a table. It needs PATHLOOM_DATA.

    python scripts/benchmarks/causes.py [--fit]

``--fit`` fits the weights of ranking.py on cases that are not scored: the cytokine responses, and
the library's other drugs and ligands, and every fourth of its genetic perturbations.
"""

import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import logsumexp

import pathloom
from pathloom.analysis.causes.known import library_of
from pathloom.analysis.causes.library import profile_of
from pathloom.analysis.causes.ranking import WEIGHTS, evidence_of_causes, rank_causes
from pathloom.analysis.contrasts.activities import score
from pathloom.analysis.contrasts.tables import Contrasts

sys.path.insert(0, str(Path(__file__).parents[2]))
from tests.knowledge import lab_knowledge
from tests.mechanisms import known_causes, place_of_cause, table

DATA = Path(os.environ["PATHLOOM_DATA"])
FOUND, NEAR_COPY = 20, 0.5
knowledge = lab_knowledge(DATA)
library, signed = library_of(knowledge, None, ()), knowledge.get("interactome")
lengths = sparse.linalg.norm(library.changes, axis=1)
IS_AGENT = library.series["experiment"].str.contains(r" sample \d| ligand:\d|^\w+-\w+$")


def in_ids(signs):
    return {protein: signs[name] for name, protein in knowledge.identify(signs).items()}


def unrelated(values, accession):
    """Which series are neither of this accession nor near copies of these values."""
    cosines = library.changes @ values / lengths / np.linalg.norm(values)
    return (cosines <= NEAR_COPY) & (library.series["series"] != accession).to_numpy()


def scored_series():
    responses = knowledge.get("responses")
    # The reader mends the Greek letters of titles, so they are told apart by their ends.
    number = {
        tuple(each.split()[-3:]): at for at, each in enumerate(responses.experiments["experiment"])
    }
    for (accession, proteins, sign), rows in table(DATA, "library-causes").groupby(
        ["series", "proteins", "direction"]
    ):
        own = [number[tuple(title.split()[-3:])] for title in rows["experiment"]]
        genes = responses.genes[responses.genes["experiment"].isin(own)]
        values = np.bincount(genes["gene"].cat.codes, genes["sign"], len(library.genes)) / len(own)
        truth = in_ids(dict.fromkeys(proteins.split(), sign))
        yield pd.Series(values, library.genes), truth, unrelated(values, accession)


def inputs(values):
    contrasts = Contrasts(values.to_frame(), knowledge.get("regulons"))
    return profile_of(values), [pd.Series(score(contrasts).t[:, 0], contrasts.regulators)], signed


def places(rows, truth):
    scores = {
        "upstream": "score",
        "the walk alone": "from_network",
        "the responses alone": "from_responses",
    }
    found = {name: place_of_cause(rows[column], truth) for name, column in scores.items()}
    return found | {"stands out": rows["stands_out"].any()}


def report(name, cases):
    found = pd.DataFrame(cases)
    clear = found.pop("stands out")
    print(
        f"{name}, {len(found)} cases\n",
        pd.DataFrame({"found": (found <= FOUND).sum(), "first": (found == 1).sum()}),
    )
    print(
        f"A cause stands out in {clear.sum()}, rightly in {(found.upstream[clear] == 1).sum()}.\n"
    )


def cytokines():
    ligands = table(DATA, "cytokine-receptors").to_numpy()
    truth = {ligand: dict.fromkeys(receptors.split(), 1) for ligand, receptors in ligands}
    return table(DATA, "cytokine-responses").set_index("gene"), truth


def judge():
    for name, (values, truth) in {
        "Known causes": known_causes(DATA),
        "Cytokines": cytokines(),
    }.items():
        ranked = pathloom.upstream(values, knowledge).set_index("protein").groupby("contrast")
        report(name, [places(rows, in_ids(truth[title])) for title, rows in ranked])
    scored = ((values, truth, library.only(others)) for values, truth, others in scored_series())
    genetic = other_series(~IS_AGENT & (library.series.index % 4 == 1))
    for name, cases in {"The library's series": scored, "Genetic series": genetic}.items():
        tables = (
            (rank_causes(*inputs(each), others).table, truth) for each, truth, others in cases
        )
        report(name, [places(rows.set_index("protein"), truth) for rows, truth in tables])


def other_series(chosen):
    """The chosen series that have a known perturbation, and no part in library-causes.tsv."""
    is_free = np.all([others for *_, others in scored_series()], axis=0)
    rows = library.series[chosen & is_free & library.series["effects"].map(bool)]
    for at, accession, effects in rows[["series", "effects"]].itertuples():
        own = library.changes[[at]].toarray()[0].astype(float)
        yield pd.Series(own, library.genes), effects, library.only(unrelated(own, accession))


def unscored_cases():
    values, truth = cytokines()
    values = values.rename(knowledge.identify(values.index)).groupby(level=0).mean()
    for ligand in values:
        yield values[ligand].dropna(), in_ids(truth[ligand]), library
    yield from other_series(IS_AGENT | (library.series.index % 4 == 0))


def fit():
    cases = []
    for values, truth, others in unscored_cases():
        given = inputs(values)
        rows = evidence_of_causes(*given, others.compare(given[0]))[list(WEIGHTS)]
        if len(true := rows.mul(pd.Series(truth), axis=0).dropna()):
            cases.append((np.concatenate([rows, -rows]), true.to_numpy()))
    best = minimize(
        lambda w: np.mean([logsumexp(every @ w) - logsumexp(true @ w) for every, true in cases]),
        np.zeros(len(WEIGHTS)),
        tol=1e-3,
    )
    print(dict(zip(WEIGHTS, best.x.round(2).tolist(), strict=True)), f"from {len(cases)} cases")


if __name__ == "__main__":
    fit() if "--fit" in sys.argv else judge()
