"""What a method is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pathloom.model.network import Floats, Ints, Network, frozen
from pathloom.model.pathway import Pathway

if TYPE_CHECKING:
    from pathloom.knowledge.knowledge import Knowledge
    from pathloom.model.compounds import Compounds
    from pathloom.model.context import Context
    from pathloom.model.ontology import Annotations
    from pathloom.model.regulons import Regulons


@dataclass(frozen=True, eq=False)
class Problem:
    """A network and the inputs of ``pathloom.inputs``.

    Lists of proteins are distinct protein numbers in rising order, and knowledge goes by id. A
    method asks for an input through ``Options.needs`` or ``Options.takes``.
    """

    network: Network
    sources: Ints
    targets: Ints
    # The user's values, beside each protein: signed, NaN where one is missing, None if all are.
    source_values: Floats | None = None
    target_values: Floats | None = None
    proteins: Ints | None = None
    protein_values: Floats | None = None
    background: Ints | None = None
    background_values: Floats | None = None
    # The curated answer, for oracles.
    pathway: Pathway | None = None
    # A trained model, as text.
    model: str | None = None
    # A row for each id, and a column for each sample.
    expression: pd.DataFrame | None = None
    # Its proteins have numbers of its own.
    signed_network: Network | None = None
    regulons: "Regulons | None" = None
    gene_sets: Mapping[str, Sequence[str]] | None = None
    compounds: "Compounds | None" = None
    annotations: "Annotations | None" = None
    # Columns protein (an id), compartment and evidence (a GO evidence code).
    locations: pd.DataFrame | None = None
    known_pathways: Sequence[Pathway] | None = None
    # The cell type. What it lacks has already been taken out of the networks.
    context: "Context | None" = None
    # Where all of that came from, with the job's filters. It gives any other kind of dataset.
    knowledge: "Knowledge | None" = None

    @property
    def source_weights(self) -> Floats | None:
        """The size of each source's value, whatever its sign. A missing one weighs 1."""
        return _sizes(self.source_values)

    @property
    def target_weights(self) -> Floats | None:
        """Likewise for the targets."""
        return _sizes(self.target_values)

    @property
    def protein_weights(self) -> Floats | None:
        """Likewise for ``proteins``."""
        return _sizes(self.protein_values)


def _sizes(values: Floats | None) -> Floats | None:
    return None if values is None else frozen(np.where(np.isnan(values), 1.0, np.abs(values)))
