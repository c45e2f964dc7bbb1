"""controls on genetic screens and textbook regulators, beside its baselines; and its time.

With --leave-one-out, its constants are also chosen afresh without each screen.
"""

import sys
import time
from itertools import chain
from pathlib import Path

import numpy as np
from harness import public_data, seconds, show
from pathloom_service.cli.public_data import READS_TOO
from scipy import sparse

import pathloom
from pathloom import datasets
from pathloom.methods.controls import screen, wiring
from pathloom.methods.running import prepare

sys.path.append(str(Path(__file__).parents[2]))
from tests.knowledge import walk_proposals
from tests.screens import genetic_screens, textbook_controls

TOP, TRIALS, TIMED_REMOVALS = 50, 60, 200
CONSTANTS = {
    wiring: ["UNKNOWN_ACTIVATORS", "UNKNOWN_INHIBITORS", "INHIBITION", "BASAL"],
    screen: ["CORE", "TRUSTED_RANK", "FAVOUR", "PARTNERS_VOTE", "TERMS_VOTE", "STIMULUS_VOTE"],
}


def public_knowledge(data):
    """What `pathloom load dataset human` brings, with no server."""
    files, steps = pathloom.Files(), datasets.plan("human")
    for step in (each for each in steps if each.kind != "ontology"):
        parts = [each for each in steps if each.name == READS_TOO.get(step.kind)] + [step]
        paths = chain(*(datasets.fetch_files(each, data) for each in parts))
        naming = {"annotations": {}, "signalling": {}, "pathways": {"source": step.name}}
        options = naming.get(step.kind, {"name": step.name}) | step.options
        kind = "go" if step.kind == "annotations" else step.kind
        files.load(kind, *paths, organism="human", **options)
    return pathloom.Knowledge(files, "human")


def unsigned_proposals(knowledge, case):
    """Each baseline's proposals, in the same context. They say that every loss lowers."""
    network = (problem := prepare("controls", knowledge, **case.question)[1]).network
    given = network.ids[np.r_[problem.sources, problem.targets]].tolist()
    degrees = np.diff(network.outgoing.start) * ~network.mask(given)
    context = case.question.get("context")
    added = pathloom.run("expand", knowledge, proteins=given, draws=100, context=context).proteins
    return {
        "degree": network.ids[np.argsort(-degrees, kind="stable")[:TOP]],
        "random walk": walk_proposals(network, given, TOP),
        "expand": added.query("role == 'intermediate'")["protein"],
    }


def accuracy(knowledge, cases):
    scores, calls = {}, []
    for case in cases:
        for name, ids in unsigned_proposals(knowledge, case).items():
            scores.setdefault(name, []).append(
                case.score(map(knowledge.symbols.get, ids), [-1] * len(ids))
            )
        bare = {name: each for name, each in case.question.items() if name == "targets"}
        for name, question in (("controls, readout alone", bare), ("controls", case.question)):
            result = pathloom.run("controls", knowledge, **question)
            scores.setdefault(name, []).append(case.score_of(result))
        hits = result.proteins[result.proteins["symbol"].isin(case.hits)].query("knock_out != 0")
        calls += zip(
            hits["confidence"], hits["symbol"].map(case.hits) == hits["knock_out"], strict=True
        )
    show(
        [
            {
                "method": name,
                "right": sum(r for r, _ in own),
                "wrong": sum(w for _, w in own),
                "each": [r for r, _ in own],
            }
            for name, own in scores.items()
        ]
    )
    confidence, is_right = np.array(calls).T
    bands = {"under 0.8": confidence < 0.8, "0.8 or more": confidence >= 0.8}
    show(
        [
            {
                "confidence": name,
                "hits": own.sum(),
                "stated": confidence[own].mean(),
                "right": is_right[own].mean(),
            }
            for name, own in bands.items()
        ]
    )


def leave_one_out(knowledge, cases):
    """Halve, keep or double each constant at random, and choose by the other screens."""
    problems = [prepare("controls", knowledge, **case.question)[1] for case in cases]
    usual = {
        (part, name): getattr(part, name) for part, names in CONSTANTS.items() for name in names
    }
    scores = np.zeros((TRIALS, len(cases), 2), int)
    for at, (case, problem) in enumerate(zip(cases, problems, strict=True)):
        random = np.random.default_rng(0)
        for trial in range(TRIALS):
            for (part, name), value in usual.items():
                setattr(part, name, type(value)(value * random.choice([0.5, 1, 2])))
            found = screen.screen(problem)
            best = found.ranked()[:TOP]
            symbols = map(problem.network.label, best)
            scores[trial, at] = case.score(symbols, -np.sign(found.direction[best]))
    for (part, name), value in usual.items():
        setattr(part, name, value)
    merit = scores[..., 0] - scores[..., 1]
    chosen = (merit.sum(axis=1, keepdims=True) - merit).argmax(axis=0)
    totals = {
        "left out": scores[chosen, np.arange(len(cases))].sum(axis=0),
        "mean trial": scores.sum(axis=1).mean(axis=0),
    }
    show(
        [
            {"constants": name, "right": right, "wrong": wrong}
            for name, (right, wrong) in totals.items()
        ]
    )


def speed(knowledge, case):
    """Beside a walk in SciPy without each protein in turn, of which a sample is timed."""
    own = seconds(
        lambda: pathloom.run("controls", knowledge, **case.question), 7, time.process_time
    )
    problem = prepare("controls", knowledge, **case.question)[1]
    found = screen.screen(problem)
    arcs, count = found.arcs, found.steps.network.protein_count
    step = sparse.csr_array((found.shares, (arcs.heads, arcs.tails)), (count, count))
    proteins = np.unique(arcs.tails[arcs.tails < problem.network.protein_count])

    def remove_each():
        for protein in proteins[:TIMED_REMOVALS]:
            kept = sparse.diags_array(1.0 * (np.arange(count) != protein))
            rest, signal, total = kept @ step @ kept, np.ones(count), np.zeros(count)
            for _ in range(wiring.STEPS):
                total += (signal := rest @ signal)

    each = seconds(remove_each, 3, time.process_time) / TIMED_REMOVALS
    sizes = {"with a signed step": len(proteins), "all": problem.network.protein_count}
    show(
        [
            {
                "proteins": name,
                "count": size,
                "controls_s": own,
                "scipy_s": each * size,
                "ratio": each * size / own,
            }
            for name, size in sizes.items()
        ]
    )


if __name__ == "__main__":
    data = public_data()
    knowledge, screens = public_knowledge(data), genetic_screens(data)
    accuracy(knowledge, screens)
    accuracy(knowledge, textbook_controls())
    speed(knowledge, next(case for case in screens if "context" in case.question))
    if "--leave-one-out" in sys.argv:
        leave_one_out(knowledge, screens)
