"""The parameters of a mechanism."""

from typing import Literal

from pydantic import Field

from pathloom.analysis.contrasts.steps import ActivityOptions
from pathloom.methods.causal import MOST_TARGETS, CausalOptions


class SearchOptions(CausalOptions):
    size: int = Field(42, ge=1, le=2000)
    """Once the regulators are explained, add the surest other proteins up to this many."""
    routes: Literal["supported", "fewest"] = "supported"
    """Take the best-supported routes, or the fewest arcs as the method causal does."""
    source_cost: float = Field(1.0, ge=0, le=1e9)
    """The price of starting at any protein of a cause that was found, but the likeliest."""
    edge_cost: float = Field(0.2, ge=0, le=1e9)
    """The price of each arc, besides that of its weak evidence. A higher one gives less."""
    slack: float = Field(2.0, ge=0, le=100)
    """A route counts as nearly as good if it costs about this many strong arcs more."""

    @property
    def wants_fewest(self) -> bool:
        """The parameters that steer only the search for the fewest arcs ask for that search."""
        fields = CausalOptions.model_fields
        own = ("prove", "runs", "seed", "time_limit")
        return self.routes == "fewest" or any(getattr(self, n) != fields[n].default for n in own)


class MechanismOptions(ActivityOptions, SearchOptions):
    top: int = Field(25, ge=1, le=MOST_TARGETS)
    """How many of the most changed regulators to explain."""
    max_sources: int = Field(3, ge=1, le=100)
    """Where no source is given, at how many proteins of the cause the mechanism may start."""
