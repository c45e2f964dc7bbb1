"""An experiment that comes with a job's request. It is stored only if the request is accepted."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from pathloom.analysis.requests import Request
from pathloom.formats.experiment_files import as_experiment
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.knowledge.kinds.experiments import Design, experiment_content
from pathloom.knowledge.sources import InMemory
from pathloom_service.auth.members import Member
from pathloom_service.datasets import naming
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.datasets.storing import keep
from pathloom_service.store import jobs
from pathloom_service.store.records import Row

KIND = "experiment"
# Two members may bring the same table, or two tables of one name, at the same moment.
_attaching = threading.Lock()


def design_in(given: Row) -> Row:
    """The options of a request that are about its table. It chooses contrasts itself."""
    return {name: given[name] for name in Design.model_fields.keys() & given.keys() - {"contrast"}}


@contextmanager
def attached(
    kind: str,
    model: type[Request],
    given: Row,
    catalog: Catalog,
    table: Content | None,
    member: Member | None,
) -> Iterator[Request]:
    """The request, with the name of its experiment, which the catalogue then has."""
    field = next(iter(model.fields_holding("experiment")), None)
    if field is None or not (table or isinstance(given.get(field), dict)):
        yield model.parse(given, kind)
        return
    design = design_in(given)
    fields = {name: value for name, value in given.items() if name not in design}
    request = model.parse(fields | ({field: table.name} if table else {}), kind)
    if table is None:
        stated = Design.parse(design, kind).model_dump(exclude_none=True)
        experiment = as_experiment(getattr(request, field), **stated)
        table = experiment_content(experiment, given.get("experiment"))
    options = LoadOptions(organism=_organism_of(request, catalog))
    with _attaching:
        table, is_stored = with_free_name(table, options.organism)
        catalog.hold(InMemory.of(KIND, table, options))
        yield request.model_copy(update={field: table.name})
        if member:
            if not is_stored:
                keep(member, KIND, table, options, Catalog(), files="the request of a job")
                naming.name_proteins()
            catalog.hold(Catalog().find(KIND, table.name, options.organism))


def _organism_of(request: Request, catalog: Catalog) -> str:
    """That of the job that the request names, or else of its interactome."""
    for name in request.fields_holding("job"):
        return catalog.knowledge_of(jobs.describe(getattr(request, name))).organism
    return catalog.knowledge(getattr(request, "interactome", None)).organism


def with_free_name(table: Content, organism: str) -> tuple[Content, bool]:
    """Another table of the same name is someone's work, so this one gets a number."""
    stored = {each.name: each.checksum for each in Catalog().scan(KIND, organism)}
    names = (table.name + f" ({number})" * (number > 1) for number in count(1))
    name = next(each for each in names if stored.get(each, table.checksum) == table.checksum)
    return replace(table, name=name), name in stored
