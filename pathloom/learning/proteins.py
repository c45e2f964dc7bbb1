"""The first stage's view: where each protein lies between the sources and the targets."""

from dataclasses import dataclass

import numpy as np

from pathloom.kernels.walks import restart_at
from pathloom.learning.boosted_trees import Rows
from pathloom.learning.path_features import Routes
from pathloom.learning.wiring import Features, Wiring, greatest, log, wiring_of
from pathloom.model.network import Floats
from pathloom.problem import Problem

ALPHA, STEPS = 0.7, 5
# How many proteins are scored, besides those on cheapest routes. The rest get the least score.
SHORTLIST = 3_000
LEAST_SCORE = 1e-4
# What the second stage is told of each end.
PASSED_ON = (
    "source",
    "target",
    "sharp from sources, lift",
    "sharp from targets, lift",
    "elite from sources, lift",
    "elite from both, half lift",
    "soft from both, lift",
    "elite to sources",
    "forward",
    "backward",
    "detour",
    "elite meeting",
    "elite meeting, onward",
    "elite meeting, next to",
    "elite meeting, next to, share",
    "elite meeting, rank",
)


@dataclass(frozen=True, eq=False)
class Scene:
    """A problem, with all that can be known of it without a model."""

    problem: Problem
    rows: Rows
    passed_on: Features
    routes: Routes
    # For each protein: the greater, the nearer to the sources than to the targets.
    upstream: Floats

    def scores(self, shortlisted: Floats) -> Floats:
        """Every protein's score, from those of the rows."""
        scores = np.full(self.problem.network.protein_count, LEAST_SCORE)
        scores[self.rows.items] = np.maximum(shortlisted, LEAST_SCORE)
        return scores


def scene_of(problem: Problem) -> Scene:
    network, wiring = problem.network, wiring_of(problem.network)
    sources = restart_at(network, problem.sources, problem.source_weights)
    targets = restart_at(network, problem.targets, problem.target_weights)
    sources, targets = sources / sources.max(), targets / targets.max()
    features = {"source": np.sign(sources), "target": np.sign(targets), **wiring.traits}
    best_rank = np.full(network.protein_count, np.inf)
    for name, steps in wiring.undirected.items():
        # A lift is a share over that of a walk that never restarts.
        usual = np.log(steps.strength / steps.strength.sum())
        down, up = (log(steps.walk(restart, ALPHA, STEPS)) for restart in (sources, targets))
        for origin, visits in (("sources", down), ("targets", up)):
            features[f"{name} from {origin}"] = visits
            features[f"{name} from {origin}, lift"] = visits - usual
        features[f"{name} from both"] = down + up
        features[f"{name} from both, lift"] = down + up - 2 * usual
        features[f"{name} from both, half lift"] = down + up - usual
        features[f"{name} rank"] = log_ranks(down + up - usual)
        best_rank = np.minimum(best_rank, features[f"{name} rank"])
        if name != "soft":
            features |= _meeting(wiring, f"{name} meeting", down + up - np.log1p(steps.strength))
        if name == "elite":
            features |= _meeting(wiring, "quiet meeting", down + up - 2 * np.log1p(steps.strength))
        if name in ("sharp", "elite"):
            near = steps.gather(sources), steps.gather(targets)
            features[f"{name} to sources"], features[f"{name} to targets"] = near
            features[f"{name} to terminals, share"] = sum(near) / (steps.strength + 1)
    forward = log(wiring.forward.walk(sources, ALPHA, STEPS))
    backward = log(wiring.backward.walk(targets, ALPHA, STEPS))
    features |= {"forward": forward, "backward": backward, "both ways": forward + backward}
    features["forward, lift"] = forward - log(wiring.backward.strength)
    features["backward, lift"] = backward - log(wiring.forward.strength)
    routes = Routes.of(problem)
    features |= routes.of_proteins()

    is_terminal = sources + targets > 0
    is_sure = is_terminal | (features["cheapest routes"] > 0)
    shortlist = greatest(np.where(is_sure, 1, -best_rank), SHORTLIST + int(is_sure.sum()))
    listed = {name: values[shortlist] for name, values in features.items()}
    facts = {"sources": len(problem.sources), "targets": len(problem.targets), **wiring.character}
    listed |= {name: np.array(value) for name, value in facts.items()}
    guess = np.where(is_terminal, 3, 2.5 - np.maximum(best_rank, 2.5) * 1.1)[shortlist]

    role = features["source"] - features["target"]
    upstream = role * 1e6 + forward - backward + routes.lead
    passed_on = {name: features[name].astype(np.float32) for name in PASSED_ON}
    return Scene(problem, Rows.of(shortlist, listed, guess), passed_on, routes, upstream)


def log_ranks(values: Floats) -> Floats:
    """The logarithm of each value's rank from the top. Equals share their middle rank."""
    # Single precision keeps the order of summation from parting equals.
    _, level, ties = np.unique(-values.astype(np.float32), return_inverse=True, return_counts=True)
    return np.log(np.cumsum(ties) - (ties - 1) / 2)[level]


def _meeting(wiring: Wiring, name: str, log_meetings: Floats) -> Features:
    """How near each protein is to those at which the two walks meet most."""
    sharp, elite = wiring.undirected["sharp"], wiring.undirected["elite"]
    meetings = np.exp(log_meetings - log_meetings.max())
    return {
        name: log(meetings),
        f"{name}, onward": log(sharp.walk(meetings, ALPHA, 2) / sharp.strength),
        f"{name}, next to": log(elite.weights @ np.sqrt(meetings)),
        f"{name}, next to, share": log(sharp.weights @ np.sqrt(meetings) / (sharp.strength + 1)),
        f"{name}, rank": log_ranks(elite.walk(meetings, ALPHA, 2) / np.sqrt(elite.strength + 1)),
    }
