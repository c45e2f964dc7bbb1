"""Apply a model to a problem."""

import numpy as np

from pathloom.learning.model import Model
from pathloom.learning.pairs import CANDIDATES, candidate_pairs
from pathloom.learning.proteins import Scene, scene_of
from pathloom.learning.wiring import wiring_of
from pathloom.model.network import Floats, Ints
from pathloom.model.pairs import pairs_of
from pathloom.problem import Problem


def score_pairs(model: Model, scene: Scene, at_least: int = 0) -> tuple[Ints, Floats, Floats]:
    """The candidate pairs, their scores, and every protein's score."""
    protein_scores = scene.scores(model.proteins.probabilities(scene.rows))
    rows = candidate_pairs(scene, protein_scores, max(CANDIDATES, at_least))
    # Single precision keeps the order of summation from parting equals.
    scores = model.pairs.probabilities(rows).astype(np.float32).astype(float)
    return rows.items, scores, protein_scores


def best_arcs(model: Model, problem: Problem, at_least: int) -> tuple[Ints, Floats, Floats]:
    """An arc for each candidate pair, best first; their scores; and every protein's score."""
    scene = scene_of(problem)
    pairs, scores, protein_scores = score_pairs(model, scene, at_least)
    arcs = _along_signal(scene, pairs)
    order = np.lexsort((problem.network.arc_hashes[arcs], -scores))
    return arcs[order], scores[order], protein_scores


def _along_signal(scene: Scene, pairs: Ints) -> Ints:
    """Each pair's arc on a route. Of two, a directed one wins, and then the one downstream."""
    network = scene.problem.network
    lesser, greater = (end[pairs] for end in pairs_of(network)[:2])
    one, other = wiring_of(network).arcs[:, pairs]

    def claim(arcs: Ints) -> Ints:
        return ((arcs >= 0) & scene.routes.possible[arcs]) * (1 + network.directed[arcs])

    downstream = scene.upstream[lesser] >= scene.upstream[greater]
    return np.where(claim(one) + 0.5 * downstream > claim(other), one, other)
