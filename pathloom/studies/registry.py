"""Every study by name: each ``Study`` that a module of this package defines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from pathloom.errors import InputError, NotFoundError
from pathloom.runtime.plugins import instances_in
from pathloom.runtime.progress import announce

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from pathloom.model.network import Network
    from pathloom.model.ontology import Annotations
    from pathloom.model.pathway import Pathway
    from pathloom.names import Names

Tables = dict[str, "pd.DataFrame"]


@dataclass(frozen=True, eq=False)
class StudyInputs:
    network: "Network"
    # The ground truth, such as NetPath.
    pathways: Sequence["Pathway"] = ()
    # Pathways that only annotate predictions, such as KEGG.
    other_pathways: Sequence["Pathway"] = ()
    names: "Names | None" = None
    annotations: "Annotations | None" = None
    expression: "pd.DataFrame | None" = None
    seed: int = 0


@dataclass(frozen=True)
class Study:
    """Independent parts, which may run on different workers, and how to join their tables."""

    name: str
    description: str
    # The fields of ``StudyInputs`` that must be given.
    needs: tuple[str, ...]
    parts: Callable[[StudyInputs], list[str]]
    # A part's tables travel as Parquet, and should stay within a few megabytes.
    run_part: Callable[[StudyInputs, str], Tables]
    combine: Callable[[StudyInputs, dict[str, Tables]], Tables]
    plot: Callable[[Tables], dict[str, "Figure"]]
    # The combined tables to print.
    headline: tuple[str, ...]
    # The fields that are dear to load, and that it uses if they are given.
    takes: tuple[str, ...] = ()

    def check(self, inputs: StudyInputs) -> None:
        """Refuse inputs that lack something that the study needs."""
        for need in self.needs:
            given = getattr(inputs, need)
            if given is None or (isinstance(given, Sequence) and not given):
                raise InputError(f"The study {self.name} needs {need}, and none were given.")


@cache
def all_studies() -> dict[str, Study]:
    found = {each.name: each for each in instances_in("pathloom.studies", Study)}
    return dict(sorted(found.items()))


def find_study(name: str) -> Study:
    known = all_studies()
    if name not in known:
        raise NotFoundError.among("study", name, known)
    return known[name]


def run_study(name: str, inputs: StudyInputs) -> Tables:
    """Run every part of a study in this process, and return the combined tables.

    Parameters
    ----------
    name
        The study, such as "praug".
    inputs
        The network, the pathways and whatever else it needs.
    """
    study = find_study(name)
    study.check(inputs)
    parts = study.parts(inputs)
    finished: dict[str, Tables] = {}
    for part in parts:
        announce(part, len(finished) / len(parts))
        finished[part] = study.run_part(inputs, part)
    return study.combine(inputs, finished)
