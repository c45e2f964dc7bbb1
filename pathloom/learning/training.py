"""Train both stages on curated pathways."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pathloom.errors import InputError
from pathloom.knowledge.fingerprints import fingerprint
from pathloom.knowledge.posing import is_reconstructible, pose
from pathloom.learning.boosted_trees import Forest, Rows
from pathloom.learning.model import Model
from pathloom.learning.pairs import candidate_pairs
from pathloom.learning.proteins import Scene, log_ranks, scene_of
from pathloom.model.network import Ints, Mask, Network
from pathloom.model.pairs import pair_mask, pairs_of
from pathloom.model.pathway import Pathway
from pathloom.runtime.progress import announce

# In each stage.
TREES = 200
INNER_FOLDS = 4
# Negatives are all kept down to this rank of the first guess, and then ever fewer.
FULL_PROTEINS, FULL_PAIRS = 200, 300


@dataclass(frozen=True, eq=False)
class Example:
    """A curated pathway in one network."""

    pathway: Pathway
    scene: Scene
    positive: Mask
    # Pairs that training must not see, as positives or as negatives.
    hidden: Mask

    def hiding(self, pairs: Mask) -> "Example":
        return replace(self, hidden=pairs)

    def protein_labels(self) -> tuple[Mask, Mask]:
        """The ends of visible positives, and as hidden the proteins that have no other."""
        network = self.scene.problem.network
        ends = np.zeros((2, network.protein_count), bool)
        for touched, pairs in zip(ends, (self.positive & ~self.hidden, self.positive), strict=True):
            for end in pairs_of(network)[:2]:
                touched[end[pairs]] = True
        return ends[0], ends[1] & ~ends[0]


def train(network: Network, pathways: Sequence[Pathway], seed: int = 0) -> str:
    """A model for ``weave``, as text. The same inputs and seed give the same text.

    Pathways are skipped unless one of their interactions lies on a route from their receptors to
    their regulators. Time is linear in the pathways and in the arcs.

    Parameters
    ----------
    network
        The interactome.
    pathways
        Curated pathways to learn from.
    seed
        The seed of the sampling and of the trees.
    """
    return fit(examples_in(network, pathways), seed).text()


def examples_in(network: Network, pathways: Sequence[Pathway]) -> list[Example]:
    """The pathways that can be learned from, in the order of their keys."""
    examples = []
    for done, pathway in enumerate(sorted(pathways, key=lambda each: each.key)):
        announce(f"reading {pathway.key}", done / len(pathways))
        if is_usable(network, pathway):
            positive = pair_mask(network, pathway.interactions)
            scene = scene_of(pose(network, pathway=pathway)[0])
            if positive[pairs_of(network).of_arc[scene.routes.possible]].any():
                examples.append(Example(pathway, scene, positive, np.zeros_like(positive)))
    return examples


def is_usable(network: Network, pathway: Pathway) -> bool:
    return is_reconstructible(network, pathway) and bool(
        pair_mask(network, pathway.interactions).any()
    )


def deal(pathways: Iterable[Pathway], folds: int) -> dict[str, int]:
    """Each key's fold. Pathways are dealt out by size, so that the folds weigh about the same."""
    sizes = {pathway.key: len(pathway.interactions) for pathway in pathways}
    by_size = sorted(sizes, key=lambda key: (-sizes[key], key))
    return {key: place % folds for place, key in enumerate(by_size)}


def fit(examples: Sequence[Example], seed: int, trees: int = TREES) -> Model:
    if not examples:
        raise InputError(
            "No pathway has an interaction on a route from its receptors to its regulators in this "
            "interactome. Load the receptor and regulator lists, and check that both use the same "
            "ids."
        )
    random = np.random.default_rng(seed)
    lessons = [_sample(e.scene.rows, *e.protein_labels(), FULL_PROTEINS, random) for e in examples]
    announce("learning proteins")
    proteins = _grow(lessons, trees, seed)

    # The second stage must learn from protein scores as unsure as those of a new pathway.
    fold_of = deal((each.pathway for each in examples), INNER_FOLDS)
    folds = [fold_of[each.pathway.key] for each in examples]
    pair_lessons: list[tuple[Rows, Mask]] = []
    for held_out in sorted(set(folds)):
        announce("scoring held-out proteins", len(pair_lessons) / len(examples))
        others = [lesson for lesson, fold in zip(lessons, folds, strict=True) if fold != held_out]
        unaware = _grow(others, trees, seed) if others else proteins
        for example, fold in zip(examples, folds, strict=True):
            if fold == held_out:
                scene = example.scene
                rows = candidate_pairs(scene, scene.scores(unaware.probabilities(scene.rows)))
                pair_lessons.append(
                    _sample(rows, example.positive, example.hidden, FULL_PAIRS, random)
                )
    announce("learning interactions")
    pairs = _grow(pair_lessons, trees, seed)
    return Model(proteins, pairs, {e.pathway.key: fingerprint(e.pathway) for e in examples})


def _sample(
    rows: Rows, positive: Mask, hidden: Mask, full: int, random: np.random.Generator
) -> tuple[Rows, Mask]:
    """All positives and some negatives, with the log odds that such a sample has."""
    chance = np.minimum(1, full / np.exp(log_ranks(rows.log_odds)))
    labels = positive[rows.items]
    kept: Ints = np.flatnonzero(
        (labels | (random.random(len(chance)) < chance)) & ~hidden[rows.items]
    )
    log_odds = (rows.log_odds - np.log(chance))[kept]
    return Rows(rows.items[kept], rows.names, rows.table[kept], log_odds), labels[kept]


def _grow(lessons: Sequence[tuple[Rows, Mask]], size: int, seed: int) -> Forest:
    columns = [(rows.table, labels, rows.log_odds) for rows, labels in lessons]
    table, labels, log_odds = map(np.concatenate, zip(*columns, strict=True))
    names = lessons[0][0].names
    if labels.all() or not labels.any():
        return Forest(names, [])
    return Forest.grow(names, table, labels, log_odds, size, seed % 2**31)
