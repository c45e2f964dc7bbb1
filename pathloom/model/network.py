"""An immutable network in arrays."""

import hashlib
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pathloom.errors import InputError, listed
from pathloom.report import Report

if TYPE_CHECKING:
    import networkx as nx

    from pathloom.names import Names

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Signs = NDArray[np.int8]
Derived = TypeVar("Derived")

LEAST_CONFIDENCE = 1e-9
FINEST_COST_DIGITS = 12
_MARKS = ("disputed", "transcriptional")
_PER_ARC = ("tails", "heads", "confidence", "cost", "directed", "sign", "both_signs", *_MARKS)


def cost_of(confidence: Floats) -> Floats:
    # Adding zero turns the -0.0 of a confidence of 1 into 0.0.
    return -np.log10(np.maximum(confidence, LEAST_CONFIDENCE)) + 0.0


def frozen(values: Any, dtype: Any = None) -> NDArray[Any]:
    """A contiguous, read-only array. Kernels are compiled for this one kind."""
    array = np.ascontiguousarray(values, dtype)
    array.flags.writeable = False
    return array


class Adjacency(NamedTuple):
    """Protein ``p`` has the ``neighbours`` and ``arcs`` from ``start[p]`` to ``start[p + 1]``."""

    start: Ints
    neighbours: Ints
    arcs: Ints


@dataclass(frozen=True, eq=False, repr=False)
class Network:
    """Proteins and the arcs between them. An undirected interaction is two arcs.

    Proteins are numbered in the order of a fixed hash of their ids, and arcs by tail and then
    head. No number depends on the order of a file's rows, and none follows the alphabet.
    """

    ids: NDArray[np.object_]
    id_hashes: NDArray[np.uint64]
    tails: Ints
    heads: Ints
    confidence: Floats
    cost: Floats
    # Whether a source states the arc's direction.
    directed: Mask
    # 1 for activation and -1 for inhibition. It is 0 if unknown, and also if both are stated.
    sign: Signs
    both_signs: Mask
    # Whether the evidence leaves the sign in real doubt, as it does where both are stated.
    disputed: Mask
    # Whether the tail changes how much of the head is made, and not how active it is.
    transcriptional: Mask
    # The nodes that are complexes or small molecules, in the columns of ``nodes.NODE_COLUMNS``.
    nodes: pd.DataFrame | None = None
    # The ids that ``restrict`` took out, which must not come back through another network.
    left_out: frozenset[str] = frozenset()
    # What the network was read from, where that is known. No method's answer depends on these.
    interactions: pd.DataFrame | None = None
    names: "Names | None" = None
    report: Report = field(default_factory=Report)

    @classmethod
    def from_table(cls, table: pd.DataFrame, **origin: Any) -> "Network":
        """Build from the columns tail, head, confidence, cost, directed and, if known, sign,
        disputed and transcriptional.

        Self-loops are dropped. Duplicate arcs become one, with the least of their costs and every
        direction and sign that they state.
        """
        codes, ids = pd.factorize(pd.concat([table["tail"], table["head"]], ignore_index=True))
        hashes = np.array([_hash(protein) for protein in ids], np.uint64)
        by_hash = np.argsort(hashes)
        tails, heads = np.argsort(by_hash)[codes].reshape(2, -1)
        directed = table["directed"].to_numpy(bool)
        confidence, cost = table["confidence"].to_numpy(float), table["cost"].to_numpy(float)

        forward = np.flatnonzero(tails != heads)
        backward = forward[~directed[forward]]
        rows = np.concatenate([forward, backward])
        keys = np.concatenate(
            [
                tails[forward] * len(ids) + heads[forward],
                heads[backward] * len(ids) + tails[backward],
            ]
        )
        order = np.argsort(keys)
        has_duplicates = (np.diff(keys[order]) == 0).any()
        if has_duplicates:
            order = np.lexsort((-confidence[rows], cost[rows], keys))
        rows, keys = rows[order], keys[order]
        sign = table["sign"].to_numpy(np.int8) if "sign" in table else np.zeros(len(table), np.int8)
        unmarked = np.zeros(len(table), bool)
        marks = [table[name].to_numpy(bool) if name in table else unmarked for name in _MARKS]
        stated = np.stack([directed, sign > 0, sign < 0, *marks]).take(rows, axis=1)
        if has_duplicates:
            firsts = np.flatnonzero(np.diff(keys, prepend=-1))
            stated = np.logical_or.reduceat(stated, firsts, axis=1)
            rows, keys = rows[firsts], keys[firsts]
        directed, activates, inhibits, disputed, transcriptional = stated
        return cls(
            ids=frozen(np.asarray(ids, object)[by_hash]),
            id_hashes=frozen(hashes[by_hash]),
            tails=frozen(keys // max(len(ids), 1), np.int32),
            heads=frozen(keys % max(len(ids), 1), np.int32),
            confidence=frozen(confidence[rows]),
            cost=frozen(cost[rows]),
            directed=frozen(directed),
            sign=frozen(activates.astype(np.int8) - inhibits, np.int8),
            both_signs=frozen(activates & inhibits),
            disputed=frozen(disputed | (activates & inhibits)),
            transcriptional=frozen(transcriptional),
            **origin,
        )

    @classmethod
    def from_arcs(cls, arcs: Iterable[Sequence[Any]], directed: bool = True) -> "Network":
        """Build from (tail, head, confidence) or (tail, head, confidence, sign).

        A confidence is from 0 to 1. A sign is 1 for activation, -1 for inhibition or 0 if unknown.

        >>> Network.from_arcs([("EGFR", "GRB2", 0.9)], directed=False)
        <Network: 2 proteins, 2 arcs>
        """
        rows = [(*arc, 0) if len(arc) == 3 else tuple(arc) for arc in arcs]
        for row in rows:
            is_weighed = len(row) == 4 and isinstance(row[2], Real) and 0 <= float(row[2]) <= 1
            if not is_weighed or row[3] not in (-1, 0, 1):
                raise InputError(
                    f"The arc {row[:2]} has {listed(row[2:])} after its ends. Give a confidence "
                    "from 0 to 1, and optionally a sign of 1, -1 or 0."
                )
        table = pd.DataFrame(rows, columns=["tail", "head", "confidence", "sign"])
        table = table.astype({"tail": str, "head": str})
        cost = cost_of(table["confidence"].to_numpy(float))
        return cls.from_table(table.assign(cost=cost, directed=directed))

    def __repr__(self) -> str:
        return f"<Network: {self.protein_count:,} proteins, {self.arc_count:,} arcs>"

    @property
    def protein_count(self) -> int:
        return len(self.ids)

    @property
    def arc_count(self) -> int:
        return len(self.heads)

    @cached_property
    def is_signed(self) -> bool:
        """Whether any arc has a stated sign."""
        return bool(self.sign.any() or self.both_signs.any())

    @cached_property
    def signed_arcs(self) -> tuple[Ints, Signs]:
        """Each arc once for each sign that is stated for it, in rising order; and those signs."""
        stated = np.column_stack([self.sign < 0, self.sign > 0]) | self.both_signs[:, None]
        arcs, activates = np.nonzero(stated)
        return frozen(arcs, np.int32), frozen(2 * activates - 1, np.int8)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each id's number."""
        return {protein: number for number, protein in enumerate(self.ids)}

    def numbers(self, proteins: Iterable[str]) -> Ints:
        """The numbers of ids, all of which must be in the network."""
        proteins = list(proteins)
        if missing := [protein for protein in proteins if protein not in self.index]:
            raise InputError(f"Not in the network: {listed(missing)}.")
        return np.array([self.index[protein] for protein in proteins], np.int32)

    def label(self, protein: int) -> str:
        """What a sentence calls a protein: its symbol if that is known, or else its id."""
        name = self.ids[protein]
        if name in self.node_names:
            return self.node_names[name]
        return str((self.names.symbol(name, self.index) if self.names else None) or name)

    @cached_property
    def node_names(self) -> dict[str, str]:
        """What each complex and small molecule is called, by its id."""
        if self.nodes is None:
            return {}
        return dict(zip(self.nodes["id"].tolist(), self.nodes["name"].tolist(), strict=True))

    def mask(self, proteins: Iterable[str]) -> Mask:
        """True for each protein that is among these ids. Other ids are ignored."""
        mask = np.zeros(self.protein_count, bool)
        mask[self.numbers(protein for protein in proteins if protein in self.index)] = True
        return mask

    def find_arcs(self, tails: Ints, heads: Ints) -> Ints:
        """The arc from each tail to each head, or -1 where there is none."""
        wanted = np.asarray(tails, np.int64) * self.protein_count + heads
        found = np.searchsorted(self._arc_keys, wanted)
        return np.where(self._arc_keys[found] == wanted, found, -1)

    def arcs_like(self, other: "Network") -> Ints:
        """For each arc of another network, that between the same ids in this one, or -1."""
        numbers = pd.Index(self.ids).get_indexer(other.ids)
        tails, heads = numbers[other.tails], numbers[other.heads]
        return np.where((tails >= 0) & (heads >= 0), self.find_arcs(tails, heads), -1)

    @cached_property
    def _arc_keys(self) -> Ints:
        keys = self.tails.astype(np.int64) * self.protein_count + self.heads
        return np.append(keys, np.iinfo(np.int64).max)

    @cached_property
    def outgoing(self) -> Adjacency:
        arcs = frozen(np.arange(self.arc_count), np.int32)
        return Adjacency(self._starts(self.tails), self.heads, arcs)

    @cached_property
    def incoming(self) -> Adjacency:
        # NumPy sorts numbers of up to 16 bits by radix, which is far faster.
        heads = self.heads.astype(np.min_scalar_type(self.protein_count))
        arcs = frozen(np.argsort(heads, kind="stable"), np.int32)
        return Adjacency(self._starts(self.heads), frozen(self.tails[arcs]), arcs)

    def _starts(self, ends: Ints) -> Ints:
        degrees = np.bincount(ends, minlength=self.protein_count)
        return frozen(np.concatenate([[0], np.cumsum(degrees)]), np.int32)

    @cached_property
    def cost_scale(self) -> float:
        """Fixed-point units in a cost of 1: a power of ten at which no path overflows."""
        dearest_path = max(float(self.cost.max(initial=0)), 1.0) * max(self.protein_count, 1)
        return 10.0 ** min(FINEST_COST_DIGITS, math.floor(math.log10(2**60 / dearest_path)))

    @cached_property
    def fixed_cost(self) -> Ints:
        """Costs as integers, whose sums are equal in any order."""
        return frozen(np.rint(self.cost * self.cost_scale), np.int64)

    @cached_property
    def quantiles(self) -> Floats:
        """How each arc ranks by confidence, up to 1 for the best. Equals share a middle rank."""
        _, level, ties = np.unique(-self.fixed_cost, return_inverse=True, return_counts=True)
        middle = np.cumsum(ties) - ties / 2
        return frozen((middle / middle.max(initial=0.5))[level])

    @cached_property
    def arc_hashes(self) -> Ints:
        """A fixed 32-bit hash of each arc's ids. Paths of equal cost and hops rank by its sum."""
        mixed = self.id_hashes[self.tails] * np.uint64(0x9E3779B97F4A7C15)
        mixed ^= self.id_hashes[self.heads]
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
        return frozen(mixed >> np.uint64(32), np.int64)

    @cached_property
    def checksum(self) -> str:
        digest = hashlib.sha256("\0".join(self.ids).encode())
        # Costs go in as integers, since a logarithm's last bit differs between machines.
        for array in (self.tails, self.heads, np.rint(self.cost * 1e9), self.directed):
            digest.update(array.tobytes())
        if self.is_signed:
            digest.update(self.sign.tobytes() + self.both_signs.tobytes())
        if (self.disputed != self.both_signs).any() or self.transcriptional.any():
            digest.update(self.disputed.tobytes() + self.transcriptional.tobytes())
        return digest.hexdigest()

    def restrict(self, proteins: Mask | None = None, arcs: Mask | None = None) -> "Network":
        """The subgraph of the chosen arcs between the chosen proteins. No protein is renumbered."""
        keep = np.ones(self.arc_count, bool) if arcs is None else arcs
        if proteins is not None:
            keep = keep & proteins[self.tails] & proteins[self.heads]
        if keep.all():
            return self
        kept: dict[str, Any] = {name: frozen(getattr(self, name)[keep]) for name in _PER_ARC}
        gone = () if proteins is None else self.ids[~proteins].tolist()
        return replace(self, left_out=self.left_out.union(gone), **kept)

    def reweighted(self, confidence: Floats, cost: Floats | None = None) -> "Network":
        """The same arcs with other weights."""
        cost = cost_of(confidence) if cost is None else cost
        network = replace(self, confidence=frozen(confidence, float), cost=frozen(cost, float))
        # Robustness reweights a network many times, and none of these depends on a weight.
        for name in ("index", "_arc_keys", "outgoing", "incoming", "arc_hashes"):
            vars(network)[name] = getattr(self, name)
        vars(network)["_original"] = self.original
        return network

    @property
    def original(self) -> "Network":
        """The network of which this is a reweighted copy, or else itself: a key for caches."""
        original: Network = vars(self).get("_original", self)
        return original

    def to_networkx(self) -> "nx.DiGraph":
        import networkx as nx

        graph = nx.DiGraph()
        graph.add_nodes_from(self.ids)
        names = ("confidence", "cost", "directed", "sign")
        rows = zip(*(getattr(self, name).tolist() for name in names), strict=True)
        attributes = (dict(zip(names, row, strict=True)) for row in rows)
        ends = self.ids[self.tails], self.ids[self.heads]
        graph.add_edges_from(zip(*ends, attributes, strict=True))
        return graph

    @cached_property
    def _derived(self) -> dict[Callable[..., Any], Any]:
        return {}


def per_network(derive: Callable[[Network], Derived]) -> Callable[[Network], Derived]:
    """Compute a function of a network once, and keep the value for as long as the network."""

    @wraps(derive)
    def cached(network: Network) -> Derived:
        if derive not in network._derived:
            network._derived[derive] = derive(network)
        return network._derived[derive]

    return cached


def _hash(protein: str) -> int:
    return int.from_bytes(hashlib.blake2b(protein.encode(), digest_size=8).digest())
