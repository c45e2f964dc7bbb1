"""The other jobs that an analysis reads, alike in this process and in a lab's store."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from pathloom.errors import JobError
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.sources import Source
from pathloom.methods.registry import all_methods
from pathloom.methods.running import Posed
from pathloom.model.findings import Findings
from pathloom.result import Result


@dataclass(eq=False)
class Run:
    """A job. While a request is only being planned, it may not have ended."""

    id: str
    kind: str
    method: str
    parameters: dict[str, Any]
    pathway: str | None
    # The name of its interactome, and the id of that version.
    interactome: tuple[str | None, Any]
    state: str = "succeeded"
    error: str | None = None
    # How many edges and proteins its result has.
    sizes: tuple[int | None, int | None] = (None, None)

    @property
    def found(self) -> Any:
        """Its ``Result`` or ``Findings``. Raises a ``JobError`` if it has none."""
        raise NotImplementedError

    @property
    def request(self) -> Any:
        """What it was asked, in ids."""
        raise NotImplementedError

    @property
    def parts(self) -> list["Run"]:
        raise NotImplementedError

    @property
    def knowledge(self) -> Knowledge:
        """What was known when it was submitted."""
        raise NotImplementedError

    @property
    def posed(self) -> Posed:
        """Its question, to ask again. Raises an ``InputError`` if it has none."""
        raise NotImplementedError

    def interactome_in(self, source: Source) -> Knowledge:
        """The version of the interactome that it ran on, with a source's other knowledge."""
        raise NotImplementedError

    def terminals(self, role: str) -> list[str]:
        """Its sources or targets."""
        return list(getattr(self.request, role, None) or ())

    @property
    def label(self) -> str:
        return label_of(self.kind, self.method, self.parameters)


@dataclass
class Results:
    """The jobs that a request names, and the ``parts`` that were run for it."""

    # Any job by its id.
    find: Callable[[str], Run]
    named: list[Run] = field(default_factory=list)
    parts: list[Run] = field(default_factory=list)
    # The id of the job that reads them.
    id: str = ""
    # What became of the request's names, and any other sentences for its result.
    notes: list[str] = field(default_factory=list)

    def finished(self) -> dict[Run, Result]:
        """The result of each named job that has one. The others get a note."""
        results = {}
        for run in self.named:
            try:
                results[run] = run.found
            except JobError as error:
                self.notes.append(f"Left out. {error}")
        if not results:
            raise JobError(f"None of the jobs has a result. {self.notes[-1]}")
        return results

    def of_parts(self) -> list[Findings]:
        return [part.found for part in self.parts]


def label_of(kind: str, method: str, parameters: dict[str, Any]) -> str:
    """A job's method, and the parameters in which it departs from the defaults."""
    if kind != "reconstruction" or method not in all_methods():
        return method
    fields = all_methods()[method].options.model_fields
    changed = (
        f"{name}={value}"
        for name, value in sorted(parameters.items())
        if name in fields and value != fields[name].get_default(call_default_factory=True)
    )
    return " ".join([method, *changed])
