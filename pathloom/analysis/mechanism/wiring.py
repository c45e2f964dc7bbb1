"""The signed steps that a mechanism may take, with the strengths that ``cascade`` gives them."""

from dataclasses import dataclass, fields, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.steps import Steps
from pathloom.model.network import Floats, Ints, Mask, Network, cost_of
from pathloom.model.regulons import Regulons

# What a step counts for if its sign is in doubt.
DISPUTED = 0.3
# Strengths favour steps within one pathway, whereas a response also spreads beyond it.
TEMPERED = 0.7
# The merit of a transcriptional step to a gene that changed: that only the regulons know, and
# that the signed network has too.
LISTED_TARGET, CURATED_TARGET = 0.1, 0.3
# For a filter on confidence, a regulon's pair counts as one curated paper does.
LISTED_CONFIDENCE = 0.5


@dataclass(frozen=True, eq=False)
class Arcs:
    """``merit`` is from 0 to 1, and ``numbers`` has the network's own arc, or -1."""

    tails: Ints
    heads: Ints
    signs: Ints
    merit: Floats
    transcriptional: Mask
    numbers: Ints

    def __getitem__(self, chosen: Mask | Ints) -> "Arcs":
        return Arcs(*(getattr(self, each.name)[chosen] for each in fields(self)))

    def __add__(self, other: "Arcs") -> "Arcs":
        pairs = ((getattr(self, each.name), getattr(other, each.name)) for each in fields(self))
        return Arcs(*map(np.concatenate, pairs))

    def __len__(self) -> int:
        return len(self.tails)


@dataclass(frozen=True, eq=False)
class Wiring:
    """``signalling`` changes a protein's activity, and ``transcription`` its amount.

    ``parts`` lead from a complex of two to its members, which only a measured member may use.
    ``network`` has the signed arcs of the steps, each with the weight of its evidence.
    """

    network: Network
    signalling: Arcs
    transcription: Arcs
    parts: Arcs

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.network.ids, dtype=str)

    @cached_property
    def is_linked(self) -> Mask:
        """Which nodes have a signed arc."""
        ends = np.concatenate([self.network.tails, self.network.heads])
        return np.bincount(ends, minlength=self.network.protein_count) > 0

    def reweighted(self, network: Network) -> "Wiring":
        """The same steps, each as much stronger or weaker as its arc is in this copy."""
        if network is self.network:
            return self
        change = np.append(network.confidence / np.maximum(self.network.confidence, 1e-9), 1)
        kinds = self.signalling, self.transcription, self.parts
        return Wiring(network, *(replace(e, merit=e.merit * change[e.numbers]) for e in kinds))


def allowed_pairs(regulons: Regulons | None, knowledge: Knowledge) -> Regulons | None:
    """The pairs that the job's filters and the lab's observations leave as steps."""
    if regulons is None or (restriction := knowledge.restriction) is None:
        return regulons
    table = regulons.table
    signs = np.sign(table["weight"].to_numpy())

    def as_network() -> Network:
        ends = {"tail": table["regulator"], "head": table["target"], "sign": signs}
        weights = {"confidence": LISTED_CONFIDENCE, "cost": cost_of(np.array(LISTED_CONFIDENCE))}
        return Network.from_table(pd.DataFrame(ends | weights).assign(directed=True))

    def allowed() -> Regulons:
        left = restriction.of_network(knowledge.remember("regulon arcs", regulons, as_network))
        arcs = left.find_arcs(*(left.numbers(table[end]) for end in ("regulator", "target")))
        return replace(regulons, table=table[np.append(left.sign, 0)[arcs] == signs])

    return knowledge.remember("allowed pairs", (regulons, restriction.key), allowed)


@lru_cache(4)
def wiring_of(steps: Steps, regulons: Regulons | None) -> Wiring:
    known = steps.network.directed & (steps.network.sign != 0)
    network = replace(steps.network.restrict(arcs=known).reweighted(steps.evidence[known]))
    tails, heads, count = network.tails, network.heads, network.protein_count
    strength = steps.strength[known] ** TEMPERED * np.where(network.disputed, DISPUTED, 1) + 1e-12
    # A step gains by being among the best that its ends have, so little-studied proteins take part.
    best = np.zeros((2, count))
    np.maximum.at(best[0], tails, strength)
    np.maximum.at(best[1], heads, strength)
    merit = strength / (best[0, tails] * best[1, heads]) ** 0.25
    arcs = Arcs(tails, heads, network.sign, merit, network.transcriptional, np.arange(len(merit)))
    joins = arcs[steps.membership[known]]
    # The state of a larger complex says little of each member.
    joins = joins[np.bincount(joins.heads)[joins.heads] <= 2]
    joins = joins[network.find_arcs(joins.heads, joins.tails) < 0]
    unnumbered = np.full(len(joins), -1)
    parts = Arcs(
        joins.heads, joins.tails, joins.signs, joins.merit, joins.transcriptional, unnumbered
    )
    transcription = _transcription(network, arcs, regulons, steps.network)
    return Wiring(network, arcs[~arcs.transcriptional], transcription, parts)


def _transcription(network: Network, arcs: Arcs, regulons: Regulons | None, whole: Network) -> Arcs:
    """The regulons' pairs, and the network's own transcriptional arcs, whose signs prevail."""
    own = arcs[arcs.transcriptional]
    rows = pd.DataFrame({"tail": own.tails, "head": own.heads, "sign": own.signs})
    rows["merit"] = np.where(network.disputed[own.numbers], LISTED_TARGET, CURATED_TARGET)
    if regulons is not None:
        # A protein that the filters cut off must not come back through the regulons.
        linked = np.flatnonzero(np.bincount(np.concatenate([whole.tails, whole.heads])))
        index, table = pd.Index(network.ids[linked], dtype=str), regulons.table
        tails, heads = (index.get_indexer(table[end]) for end in ("regulator", "target"))
        usable = (tails >= 0) & (heads >= 0) & (tails != heads)
        tails, heads = linked[tails[usable]], linked[heads[usable]]
        signs = np.sign(table["weight"].to_numpy()[usable])
        same = network.find_arcs(tails, heads)
        merit = np.where(
            (same >= 0) & (np.append(network.sign, 0)[same] == signs), CURATED_TARGET, LISTED_TARGET
        )
        listed = pd.DataFrame({"tail": tails, "head": heads, "sign": signs, "merit": merit})
        rows = pd.concat([rows, listed]).drop_duplicates(["tail", "head"])
    tails, heads, signs = (rows[name].to_numpy(int) for name in ("tail", "head", "sign"))
    numbers = network.find_arcs(tails, heads)
    numbers[~np.append(network.transcriptional, False)[numbers]] = -1
    return Arcs(tails, heads, signs, rows["merit"].to_numpy(), np.ones(len(rows), bool), numbers)
