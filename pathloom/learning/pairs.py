"""The second stage's view: the likeliest interactions, given the proteins' scores."""

import numpy as np

from pathloom.learning.boosted_trees import Rows
from pathloom.learning.proteins import ALPHA, Scene, log_ranks
from pathloom.learning.wiring import POWERS, Features, Wiring, greatest, log, wiring_of
from pathloom.model.network import Floats, Ints

CANDIDATES = 12_000
# What the least confident interaction counts for when candidates are chosen.
LEAST_WEIGHT = 0.02
STEPS = 3


def candidate_pairs(scene: Scene, scores: Floats, count: int = CANDIDATES) -> Rows:
    """That many pairs on a route, by the product of their ends' scores and their own weight."""
    network = scene.problem.network
    wiring = wiring_of(network)
    lesser, greater, _ = wiring.pairs
    on_route = np.append(scene.routes.possible, False)[wiring.arcs].any(axis=0)
    guess = scores.take(lesser) * scores.take(greater) * (wiring.weight + LEAST_WEIGHT) * on_route
    pairs = greatest(guess, min(count, int(np.count_nonzero(on_route))))
    # NumPy would otherwise convert them for each of the features.
    lesser, greater = lesser[pairs].astype(np.intp), greater[pairs].astype(np.intp)
    guess, quantile = guess[pairs], wiring.quantile[pairs]
    swap = scores[lesser] < scores[greater]
    better, worse = np.where(swap, greater, lesser), np.where(swap, lesser, greater)

    features = {
        "quantile": quantile,
        "directed": wiring.directed[pairs],
        "guess": log(guess),
        "guess rank": log_ranks(guess),
        "scores": np.log(scores[better] * scores[worse]),
        **{name: np.array(value) for name, value in wiring.character.items()},
        **scene.routes.of_pairs(pairs),
        **_in_common(wiring, scores, lesser, greater),
    }
    of_ends = {**_surroundings(wiring, scores), **scene.passed_on, **wiring.traits}
    both = np.concatenate([better, worse])
    places = _places_among(both, np.tile(guess, 2)).reshape(2, -1)
    total = np.bincount(both, np.tile(guess, 2))
    for side, (label, end, other) in enumerate(
        (("better", better, worse), ("worse", worse, better))
    ):
        own = {name: values.take(end) for name, values in of_ends.items()}
        own |= {"place": places[side], "guess share": guess / total[end]}
        own["leads to other"] = wiring.arcs[(end > other).astype(int), pairs] >= 0
        for name in ("sharp", "elite"):
            own[f"{name} step"] = POWERS[name] * np.log(quantile) - own[f"{name} strength"]
        features |= {f"{label} end: {name}": values for name, values in own.items()}
    for name in ("degree", "sharp nearby, share", "sharp again, lift", "sharp from sources, lift"):
        features[f"both ends: {name}"] = of_ends[name][better] + of_ends[name][worse]
    return Rows.of(pairs, features, 0.7 * np.log(guess) - 0.5)


def _surroundings(wiring: Wiring, scores: Floats) -> Features:
    """How each protein lies among those that scored well."""
    features = {"score": np.log(scores), "score rank": log_ranks(scores)}
    for name, steps in wiring.undirected.items():
        nearby = steps.gather(scores)
        features[f"{name} nearby"] = log(nearby)
        features[f"{name} nearby, share"] = log(nearby / (steps.strength + 0.5))
        features[f"{name} inflow"] = log(steps.step(scores**2))
        if name in ("sharp", "elite"):
            usual = steps.strength / steps.strength.sum()
            features[f"{name} again, lift"] = log(steps.walk(scores**2, ALPHA, STEPS) / usual)
    features["before"] = log(wiring.forward.weights @ scores)
    features["after"] = log(wiring.backward.weights @ scores)
    return features


def _in_common(wiring: Wiring, scores: Floats, ones: Ints, others: Ints) -> Features:
    sharp = wiring.undirected["sharp"]
    plain, weighted, scored, both = sharp.shared(scores, ones, others)

    def cosine(shared: Floats, totals: Floats) -> Floats:
        return shared / np.sqrt(totals[ones] * totals[others])

    return {
        "shared": plain,
        "shared by weight": weighted,
        "shared by score": scored,
        "shared by both": both,
        "shared, cosine": cosine(plain, np.diff(sharp.weights.indptr).astype(float)),
        "shared by weight, cosine": cosine(weighted, sharp.strength),
        "shared by both, cosine": cosine(both, sharp.gather(scores)),
        "shared, mean score": scored / (plain + 1),
    }


def _places_among(groups: Ints, values: Floats) -> Floats:
    """How many values of its own group are greater than each."""
    _, level = np.unique(-values.astype(np.float32), return_inverse=True)
    firsts = groups.astype(np.int64) * len(values)
    ordered = np.sort(firsts + level)
    return (ordered.searchsorted(firsts + level) - ordered.searchsorted(firsts)).astype(float)
