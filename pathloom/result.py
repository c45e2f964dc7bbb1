"""What a method answers."""

from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd

import pathloom
from pathloom.model.symbols import symbols_in, with_symbols

if TYPE_CHECKING:
    import networkx as nx

    from pathloom.methods.running import Posed

RankMeaning = Literal["belief", "traversal", "none"]
MAIN_TABLES = ("edges", "proteins", "paths")


@dataclass(eq=False, repr=False)
class Result:
    """A method's answer, the same from the library and from a lab's service.

    ``edges`` has the columns tail, head, rank, score, directed and sign. An edge is ``directed``
    only if a source states so, and its ``sign`` is 1, -1, or 0 for unknown. ``proteins`` has
    protein, rank and role, and where there are any, the user's ``value`` and an inferred ``state``.
    ``paths`` has rank, cost and proteins. Ranks start at 1 and equals share one. Where they are
    known, symbols (tail_symbol, head_symbol, symbol) and an edge's status stand beside them.
    """

    edges: pd.DataFrame
    proteins: pd.DataFrame
    paths: pd.DataFrame
    objective: float | None = None
    method: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)
    sources: list[str] = field(default_factory=list)
    targets: list[str] = field(default_factory=list)
    reached_sources: list[str] = field(default_factory=list)
    reached_targets: list[str] = field(default_factory=list)
    # Whether the answer was cut among equals, so that others just as good were left out.
    cut_in_tie: bool = False
    # Whether a search proved its answer the best; None where the question does not arise.
    optimal: bool | None = None
    # Sentences for the user, such as why the result is empty.
    notes: list[str] = field(default_factory=list)
    # Where a stored result came from: its job, its datasets, its pathway and its filters.
    provenance: dict[str, Any] = field(default_factory=dict)
    # Whether a better rank means more belief, an earlier step of a traversal, or nothing.
    rank_meaning: RankMeaning = "belief"
    # No answer can have a better objective than this.
    bound: float | None = None
    # A method's further tables, and its further facts as JSON.
    extras: dict[str, pd.DataFrame] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    # In the process that computed it: the question, for analyses that ask it again.
    posed: "Posed | None" = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"posed": None}

    def __post_init__(self) -> None:
        for column, unknown in (("directed", False), ("sign", 0)):
            if column not in self.edges:
                self.edges = self.edges.assign(**{column: unknown})

    @classmethod
    def from_tables(
        cls, tables: Mapping[str, pd.DataFrame], summary: Mapping[str, Any]
    ) -> "Result":
        """The result whose ``tables`` and ``summary`` these are."""
        extras = {name: table for name, table in tables.items() if name not in MAIN_TABLES}
        proteins = tables["proteins"]
        if summary.get("method") == "mechanism" and "basis" not in proteins:
            # An earlier version stored it, and recorded no grounds for its states.
            blanks = dict.fromkeys(["basis", "measured", "conflict", "sites"], "")
            proteins = proteins.assign(**blanks, confidence=np.nan)
        return cls(tables["edges"], proteins, tables["paths"], extras=extras, **summary)

    def __repr__(self) -> str:
        return (
            f"<Result of {self.method}: {len(self.edges):,} edges, "
            f"{len(self.proteins):,} proteins, {len(self.paths):,} paths>"
        )

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """The edges, the proteins, the paths and the extras."""
        return {"edges": self.edges, "proteins": self.proteins, "paths": self.paths, **self.extras}

    @property
    def summary(self) -> dict[str, Any]:
        """Everything but the tables."""
        others = (*MAIN_TABLES, "extras", "posed")
        return {e.name: getattr(self, e.name) for e in fields(self) if e.name not in others}

    @property
    def inputs(self) -> frozenset[str]:
        """The proteins that the user gave, as against those that the method added."""
        roles = self.proteins.reindex(columns=["role"])["role"]
        return frozenset([*self.sources, *self.targets, *self.proteins["protein"][roles == "hit"]])

    @property
    def symbols(self) -> dict[str, str]:
        """The symbol of each of its proteins, if it has symbols."""
        return symbols_in(self.edges, self.proteins)

    @property
    def has_measured_targets(self) -> bool:
        """Whether its targets came with values, and no state was inferred for them."""
        proteins = self.proteins
        if "value" not in proteins or "state" in proteins:
            return False
        return bool(proteins["value"][proteins["role"] == "target"].notna().any())

    def with_symbols(self, symbols: Mapping[str, str]) -> "Result":
        """The result with the columns tail_symbol, head_symbol and symbol."""
        if named := self.details.get("node_names"):
            symbols = ChainMap(named, symbols)  # type: ignore[arg-type]
        return replace(
            self,
            edges=with_symbols(self.edges, symbols, beside=False),
            proteins=with_symbols(self.proteins, symbols, beside=False),
            extras={name: with_symbols(table, symbols) for name, table in self.extras.items()},
        )

    def belief_ranks(self, table: Literal["edges", "proteins"] = "edges") -> pd.Series:
        """A rank for each row of which a better one means more belief, whatever ``rank`` means."""
        rows = self.tables[table]
        if self.rank_meaning != "traversal":
            return rows["rank"]
        if "belief_rank" in rows:
            return rows["belief_rank"]
        ranks = self.edges["score"].rank(method="min", ascending=False).astype(np.int64)
        if table == "edges":
            return ranks
        ends = pd.concat([self.edges["tail"], self.edges["head"]]).to_numpy()
        best = pd.concat([ranks, ranks]).groupby(ends).min()
        return rows["protein"].map(best).fillna(len(ranks) + 1).astype(np.int64)

    def by_belief(self) -> "Result":
        """The same result with its most believable edges and proteins first. Ranks stay."""
        if self.rank_meaning != "traversal":
            return self
        edges, proteins = (
            self.tables[name].take(np.argsort(self.belief_ranks(name).to_numpy(), kind="stable"))
            for name in ("edges", "proteins")
        )
        return replace(
            self, edges=edges.reset_index(drop=True), proteins=proteins.reset_index(drop=True)
        )

    def to_networkx(self) -> "nx.DiGraph":
        import networkx as nx

        graph = nx.DiGraph(method=self.method)
        graph.add_nodes_from((row.pop("protein"), row) for row in self.proteins.to_dict("records"))
        graph.add_edges_from(
            (row.pop("tail"), row.pop("head"), row) for row in self.edges.to_dict("records")
        )
        return graph

    # These call public functions, which load on first use. The model imports nothing above it.

    def plot(self, top: int | None = None, **options: Any) -> Any:
        """A matplotlib figure. The parameters are those of ``pathloom.draw``."""
        return pathloom.draw(self, top, **options)

    def export(self, format: str, **options: Any) -> bytes:
        """The content of a file. The parameters are those of ``pathloom.export``."""
        return pathloom.export(self, format, **options)

    def save(self, path: str | Path, format: str | None = None, **options: Any) -> Path:
        """Write a file, by default in the format that its name asks for."""
        return pathloom.save(self, path, format, **options)

    def _repr_html_(self) -> str:
        return pathloom.to_html(self)
