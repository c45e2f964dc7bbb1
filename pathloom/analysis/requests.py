"""What an analysis is asked, and the kinds of field that every interface knows how to fill."""

from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import BeforeValidator, Field, FiniteFloat

from pathloom.analysis.runs import Results, Run
from pathloom.errors import InputError
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.running import Posed
from pathloom.model.forms import held_by
from pathloom.model.parameters import Parameters, form
from pathloom.model.protein_values import plain

if TYPE_CHECKING:
    from pathloom.analysis.planning import Plan

MOST_NAMES = 50_000


def _as_texts(given: Any) -> Any:
    """Ids are text even where they look like numbers, and one string may list several."""
    if isinstance(given, str | int):
        given = str(given).split(",")
    if isinstance(given, list | tuple):
        texts = (str(each).strip() if isinstance(each, str | int) else each for each in given)
        return [each for each in texts if each not in ("", None)]
    return given


Texts = Annotated[list[str], BeforeValidator(_as_texts), Field(max_length=MOST_NAMES)]
# Names, list:NAME or GO ids, perhaps with values. The analysis gets them as ids.
Proteins = Annotated[
    list[str] | dict[str, FiniteFloat | None],
    BeforeValidator(_as_texts),
    Field(max_length=MOST_NAMES),
    form("proteins"),
]
# A job whose result is a network; and several, or batches of them. They become ``results.named``.
Job = Annotated[str, form("job")]
Jobs = Annotated[Texts, form("jobs")]


class Request(Parameters):
    """Base class of what an analysis is asked. Its fields' docstrings are their help.

    A request names jobs, in fields of the types ``Job`` and ``Jobs``, or else has an
    ``interactome``. One that also derives from ``Filters`` gets its knowledge filtered.
    """

    def resolved(self, plan: "Plan") -> Self:
        """The request in ids, as it is stored. It refuses what could never be answered.

        It may also give the ``plan`` its parts, and say how the job is shown.
        """
        changes = plan.resolver.filters(self) if isinstance(self, Filters) else {}
        for name in self.fields_holding("proteins"):
            if given := getattr(self, name):
                changes[name] = plain(plan.resolver.proteins(name, given))
        return self.model_copy(update=changes)

    def kept(self) -> list[str]:
        """The ids that pass its filters unless they are excluded."""
        lists = (name for name in self.fields_holding("proteins") if name != "background")
        return [each for name in lists for each in getattr(self, name) or ()]

    def links(self, found: Any, results: Results) -> Iterable[JobLinks]:
        """What Cypher can ask about the answer, beside a network's proteins, edges and paths."""
        return ()

    def properties(self, found: Any) -> dict[str, Any]:
        """What the job's own node says of the answer."""
        return {}

    def posed(self, knowledge: Knowledge, run: Run, results: Results) -> Posed:
        """A finished job's question, so that it can be tested and explained."""
        raise InputError(f"Job {run.id} is a {run.kind}. Test the jobs behind it.")

    @classmethod
    def fields_holding(cls, *forms: str) -> list[str]:
        return [name for name, holds in _forms(cls).items() if holds in forms]


class OnInteractome(Request):
    interactome: Annotated[str | None, form("interactome")] = None
    """The interactome's name. It may be left out if the lab has only one."""


class OnJobs(Request):
    jobs: Jobs
    """Jobs or batches."""
    pathway: str | None = None
    """Of a batch over several pathways, the one to take."""


@cache
def _forms(request: type[Request]) -> dict[str, str]:
    fields = request.model_json_schema()["properties"]
    return {name: held_by(field) for name, field in fields.items()}
