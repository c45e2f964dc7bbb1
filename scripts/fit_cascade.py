"""Fit cascade's constants to textbook pathways, and print them beside the present ones.

    python scripts/fit_cascade.py [ROUNDS]

It needs PATHLOOM_DATA. Each round tries 20 settings around the present centre and moves towards
the best 7, which takes about half a minute. Copy the values to their modules only if they gain
more than the settings of a round differ by, which is about five points.
"""

import os
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import pathloom
from pathloom.methods import steps
from pathloom.methods.cascade import account, cast, relevance, routes, walkable

sys.path.append(str(Path(__file__).parents[1]))
from tests.knowledge import human_knowledge, textbook_questions
from tests.wiring import TUNING_WIRING, read_wiring, textbook_wiring

FITTED = [
    (module, name)
    for module, names in {
        steps: "BINDING UNSEEN UNSURE LEAST_LIKENESS LIKENESS_POWER",
        walkable: "RELATIVE",
        relevance: "LEAK DOWNSTREAM UPSTREAM DEGREE BOTH_SIDES ONE_SIDE STRANGER WIDE",
        routes: "STEP_COST TOLL",
        cast: "CREDIBLE REDUNDANT",
        account: "STRONG UNLIKE STEPWISE ESTABLISHED",
    }.items()
    for name in names.split()
]
SETTINGS, KEPT, SPREAD = 20, 7, 0.2
# More edges than this make a figure hard to read, and every 25 more cost as much as a link.
EDGES = 42


def score(values, data):
    for (module, name), value in zip(FITTED, values, strict=True):
        setattr(module, name, value)
    steps.steps_of.cache_clear()
    network, knowledge = human_knowledge(data)

    def ask(question):
        return pathloom.run("cascade", network, question.sources, question.targets, **knowledge)

    found = Counter(steps=sum(each.steps_in(ask(each)) for each in textbook_questions(data)))
    for question in [*textbook_wiring(data), *read_wiring(TUNING_WIRING)]:
        result = ask(question)
        found.update(question.verdicts(result).values())
        found["surplus"] += len(result.edges) - EDGES
    return found["holds"] + found["steps"] - found["wrong"] - max(found["surplus"], 0) / 25


if __name__ == "__main__":
    data, random = Path(os.environ["PATHLOOM_DATA"]), np.random.default_rng(0)
    centre = present = np.array([getattr(module, name) for module, name in FITTED])
    print(f"The present constants score {score(present, data):.1f}.")
    for _ in range(int(sys.argv[1]) if sys.argv[1:] else 8):
        moves = random.normal(0, SPREAD, (SETTINGS // 2, len(FITTED)))
        moves = np.vstack([moves, -moves])
        scores = np.array([score(centre * np.exp(move), data) for move in moves])
        centre = centre * np.exp(moves[np.argsort(-scores)[:KEPT]].mean(axis=0))
        print(f"{scores.min():.1f} to {scores.max():.1f}; the new centre {score(centre, data):.1f}")
    for (module, name), old, new in zip(FITTED, present, centre, strict=True):
        print(f"{module.__name__}.{name} = {new:.3g}  (now {old:g})")
