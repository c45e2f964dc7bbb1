"""What a dataset or a job writes for Cypher, said without any Cypher."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Nodes:
    """Nodes of one label. The first column, as a rule ``id``, tells them apart in an organism.

    Proteins need not be listed: each that a link names gets its node and its symbol.
    """

    label: str
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Links:
    """Relationships of one type, from the column ``tail`` to ``head``, which hold nodes' ids.

    The other columns are their properties. A kind of dataset declares the labels of their ends.
    """

    type: str
    table: pd.DataFrame
    # The properties that all of them have.
    shared: Mapping[str, Any] = field(default_factory=dict)
    # Leave out the rows whose proteins neither the lab's names nor its graph know.
    known_only: bool = False
    # What a load calls them while it reports its progress.
    called: str = "relationships"


@dataclass(frozen=True, eq=False)
class JobLinks:
    """Relationships from a job to the nodes of a label whose ids are in the column ``to``.

    The other columns are their properties. With a column ``job``, they start at that job, which
    this one read, or with ``path`` too at its path of that number. Their ``by`` is then this job.
    """

    type: str
    table: pd.DataFrame
    to: str = "protein"
    label: str = "Protein"
