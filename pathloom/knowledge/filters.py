"""What a job leaves out. The same filters apply to every network and table that it reads."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, field_serializer
from pydantic.json_schema import SkipJsonSchema

from pathloom.errors import InputError, counted, listed
from pathloom.inputs import INPUTS
from pathloom.knowledge.corrections import corrected, describe_corrections
from pathloom.knowledge.observations import heeding, standings
from pathloom.model.context import Context
from pathloom.model.network import Mask, Network
from pathloom.model.nodes import kinds_of, members_of
from pathloom.model.ontology import COMPARTMENTS, Annotations
from pathloom.model.parameters import Parameters, form
from pathloom.model.samples import choose_samples
from pathloom.names import Names

# Samples are unlike if this many genes are higher in one than in most by this much, in log2.
FEWEST_UNLIKE, UNLIKE_BY = 100, 4


class SubgraphOptions(Parameters):
    """Which proteins and interactions are left out before a method runs."""

    min_confidence: float = Field(0.0, ge=0, le=1)
    """Leave out interactions that are less confident than this."""
    exclude: Annotated[list[str], form("names")] = Field([])
    """Leave out these proteins, even if they are sources or targets."""
    locations: list[str] = Field([])
    """Keep proteins found in any of these: membrane, cytoplasm, nucleus, or GO ids or names."""
    min_expression: float | None = None
    """Keep proteins whose median expression is at least this, on the matrix's own scale."""
    samples: list[str] = Field([])
    """Take the median over these samples: names, or patterns such as `tumour_*`."""


class Filters(Parameters):
    """The fields of any request that restrict what it reads."""

    subgraph: SubgraphOptions = SubgraphOptions()
    """What to leave out of the networks."""
    expression: Annotated[str, form("expression")] | None = Field(
        None, description=INPUTS["expression"].help_in_service
    )
    context: str | None = Field(None, max_length=500)
    """The cell type: a tissue or cell line of the Human Protein Atlas, such as thymus or Daudi, or
    samples of your own matrix, as MATRIX or MATRIX:PATTERN. What it lacks is left out."""
    use_corrections: bool = True
    """Take the signs that members have confirmed at the bench over the public ones."""
    use_observations: bool = False
    """Leave out what the bench refuted, and fully trust the interactions that it confirmed."""
    # The ids of the observations that stood when the request was made.
    observations: SkipJsonSchema[list[str] | None] = None
    corrections: SkipJsonSchema[list[str] | None] = None

    @field_serializer("subgraph")
    def _only_what_is_set(self, subgraph: SubgraphOptions) -> dict[str, Any]:
        return subgraph.model_dump(exclude_defaults=True)

    def recorded(self) -> dict[str, Any]:
        """The filters in force, as a result's provenance keeps them."""
        recorded: dict[str, Any] = {"subgraph": self._only_what_is_set(self.subgraph)}
        if self.subgraph.min_expression is not None or self.context:
            recorded["expression"] = self.expression
        recorded |= {"context": self.context, "corrections": self.corrections}
        recorded = {name: value for name, value in recorded.items() if value}
        return recorded | ({"observations": self.observations} if self.use_observations else {})


def describe_filters(recorded: Mapping[str, Any], symbols: Mapping[str, str]) -> dict[str, str]:
    """Each filter that a result's provenance records, in words, by the name of its option.

    >>> describe_filters({"subgraph": {"min_expression": 5}, "expression": "liver"}, {})
    {'min_expression': 'median expression of at least 5 in liver'}
    """
    options = SubgraphOptions(**recorded.get("subgraph") or {})
    described = {}
    if options.min_confidence:
        described["min_confidence"] = f"confidence of at least {options.min_confidence:g}"
    if options.exclude:
        names = sorted(symbols.get(protein) or protein for protein in options.exclude)
        described["exclude"] = f"without {listed(names, 20)}"
    if options.locations:
        described["locations"] = f"located in {' or '.join(options.locations)}"
    if options.min_expression is not None:
        samples = f" ({listed(options.samples)})" * bool(options.samples)
        described["min_expression"] = (
            f"median expression of at least {options.min_expression:g} in "
            f"{recorded.get('expression', 'the matrix')}{samples}"
        )
    if context := recorded.get("context"):
        described["context"] = f"expressed in {context}"
    if corrections := recorded.get("corrections"):
        described["corrections"] = f"with {counted(len(corrections), 'correction')} by the lab"
    if (used := recorded.get("observations")) is not None:
        described["observations"] = f"heeding {counted(len(used), 'bench observation')}"
    return described


@dataclass(frozen=True, eq=False)
class Restriction:
    """Filters, with the data that they need. The proteins to ``keep`` fail only by exclusion."""

    options: SubgraphOptions
    interactome: Network
    annotations: Annotations | None
    expression: pd.DataFrame | None
    observations: pd.DataFrame | None
    context: Context | None
    corrections: pd.DataFrame | None
    keep: frozenset[str]
    names: Names
    # The datasets that the annotations and the matrix came from.
    datasets: Hashable

    @property
    def key(self) -> Hashable:
        """Equal for restrictions that leave the same, such as those of a batch's jobs."""
        seen, signs = (
            None if each is None else each.to_json()
            for each in (self.observations, self.corrections)
        )
        spares = bool(self.options.locations or self.expression is not None or self.context or seen)
        data = self.datasets, seen, signs, self.context
        return self.options.model_dump_json(), data, spares and self.keep

    @property
    def notes(self) -> list[str]:
        """What the context took out, and which corrections were made."""
        notes = self.context.notes(self.interactome, self.keep) if self.context else []
        if self.corrections is not None:
            notes.append(describe_corrections(self.corrections, self.names))
        return notes

    def allows(self, ids: Sequence[str]) -> Mask:
        """Which of these proteins pass. One with no location or no level fails that filter."""
        index, passes = pd.Index(ids, dtype=object), np.ones(len(ids), bool)
        if self.options.locations:
            passes &= index.isin(self._located(ids))
        if self.options.min_expression is not None:
            passes &= index.isin(self._expressed(self.options.min_expression))
        if self.context is not None:
            passes &= ~self.context.lacks(ids)
        if self.observations is not None:
            standing = standings(self.observations)["observed"]
            refuted = standing.index[standing == "refuted"]
            passes &= ~index.isin([protein for protein, partner in refuted if not partner])
        return (passes | index.isin(self.keep)) & ~index.isin(self.options.exclude)

    def of_network(self, network: Network) -> Network:
        """The part that passes, in O(arcs). Only a correction renumbers any protein."""
        if self.corrections is not None and network.is_signed:
            network = corrected(network, self.corrections)
        proteins, least = self.allows(network.ids.tolist()), self.options.min_confidence
        if network.nodes is not None:
            # No filter knows a complex or a molecule. A complex stays if most of its members do.
            proteins |= (kinds_of(network) != "protein") & ~network.mask(self.options.exclude)
            for node, members in members_of(network).items():
                proteins[node] &= 2 * proteins[members].sum() > len(members)
        arcs = network.confidence >= least
        if least and network is not self.interactome:
            # Otherwise an interaction that was left out would come back through this network.
            own = self.interactome
            same = own.arcs_like(network)
            arcs &= (same < 0) | (own.confidence[same] >= least)
        network = network.restrict(None if proteins.all() else proteins, arcs)
        return network if self.observations is None else heeding(network, self.observations)

    def _located(self, ids: Sequence[str]) -> list[str]:
        locations = self.options.locations
        if self.annotations is None:
            raise InputError("A filter on location needs GO annotations. Load them first.")
        terms = [COMPARTMENTS.get(location.strip().lower(), location) for location in locations]
        located = self.annotations.onto([*self.interactome.ids, *ids], self.names).proteins_of(
            terms
        )
        if not self.interactome.mask(located).any():
            raise InputError(
                f"No protein of the network is annotated with {listed(locations)}. Choose a "
                "broader location, and check that the annotations are of the network's organism."
            )
        return located

    def _expressed(self, least: float) -> pd.Index:
        if (matrix := self.expression) is None:
            raise InputError("A filter on expression needs an expression matrix. Name one.")
        chosen = choose_samples(matrix, self.options.samples)
        levels = chosen.median(axis=1).groupby(level=0).median()
        if np.isnan(highest := levels.reindex(self.interactome.ids).max()):
            raise InputError(
                f"No gene of the matrix ({listed(matrix.index, 3)}) is in the network. Check that "
                "both are of one organism, and load its names or a probe table before the matrix."
            )
        if not self.options.samples:
            _refuse_unlike_samples(chosen, levels, least)
        if highest < least:
            raise InputError(
                f"No protein is expressed at {least:g} or more; the highest median is "
                f"{highest:g}. Lower min_expression."
            )
        return levels.index[levels >= least]


def _refuse_unlike_samples(matrix: pd.DataFrame, medians: pd.Series, least: float) -> None:
    """A median over many cell types would take from each the genes that make it what it is."""
    highest = matrix.max(axis=1).groupby(level=0).max()
    lost = ((medians < least) & (highest >= np.maximum(least, medians + UNLIKE_BY))).sum()
    if lost > max(FEWEST_UNLIKE, (medians >= least).sum() / 10):
        raise InputError(
            f"The matrix's {matrix.shape[1]:,} samples are not of one cell type: their median "
            f"would leave out {lost:,} proteins that some express strongly. Choose samples, such "
            f"as {matrix.columns[0]!r}, or give one as the context. The pattern * takes them all."
        )
