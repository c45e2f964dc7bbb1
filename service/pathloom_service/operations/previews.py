"""What a job would be given, before it is submitted."""

from contextlib import suppress
from dataclasses import dataclass, field

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.jobs.reconstruction import PATHWAY_ROLES
from pathloom.analysis.requests import MOST_NAMES
from pathloom.errors import InputError
from pathloom.example import ORGANISM
from pathloom.knowledge.content import Content
from pathloom.knowledge.kinds.interactome import Interactome
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.registry import dataset_kinds, opened
from pathloom.knowledge.resolving import Resolver
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import history, submission
from pathloom_service.operations import evidence
from pathloom_service.store.records import ListedJob, Row

SUGGESTIONS = 6


@dataclass
class Preview:
    # By role. They are there even if the request as a whole is refused.
    verdicts: dict[str, list[Row]]
    refusal: InputError | None = None
    # How many proteins each role has.
    sizes: dict[str, int] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    similar: list[ListedJob] = field(default_factory=list)


def preview(interactome: str, kind: str, request: Row, table: Content | None = None) -> Preview:
    knowledge, roles = (
        Catalog().knowledge(interactome),
        find_analysis(kind).request.fields_holding("proteins"),
    )
    verdicts = {role: _verdicts(knowledge, request, role) for role in roles}
    try:
        plan = submission.resolve(kind, request, table=table)
    except InputError as error:
        return Preview(verdicts, error)
    # An analysis may understand a name that is no protein's, such as a compound's.
    left_out = {each["given"] for each in plan.verdicts if not each["used"]}
    verdicts = {
        role: [each for each in own if each["used"] or each["given"] in left_out]
        for role, own in verdicts.items()
    }
    sizes = {role: len(getattr(plan.request, role) or ()) for role in roles}
    similar = evidence.with_terminals(
        history.similar(knowledge.organism, plan.sources, plan.targets)
    )
    return Preview(verdicts, None, sizes, plan.notes, similar)


def interactomes() -> dict[str, str]:
    """Each one's organism. The lab's own come before the example, and before signed networks."""
    loaded = sorted(
        Catalog().all("interactome"),
        key=lambda each: (each.organism == ORGANISM, each.name in Interactome.usual),
    )
    return {each.name: each.organism for each in loaded}


def stored_for(interactome: str) -> dict[str, dict[str, str]]:
    """By kind of dataset, the names that a job on this interactome can give, each with a label.

    The same goes for a ``pathway`` and a ``context``.
    """
    knowledge = Catalog().knowledge(interactome)
    pathways = sorted(knowledge.pathways.values(), key=lambda p: (not p.receptors, p.key.lower()))
    held = {kind: knowledge.source.all(kind, knowledge.organism) for kind in dataset_kinds()}
    contexts = [each.name for each in held["expression"]]
    contexts += sorted((n for each in held.get("atlas", ()) for n in opened(each)), key=str.lower)
    return {
        **{kind: {each.name: each.name for each in found} for kind, found in held.items()},
        "pathway": {p.key: p.key if p.name == p.id else f"{p.key} · {p.name}" for p in pathways},
        "context": {name: name for name in contexts},
    }


def complete(interactome: str, prefix: str) -> list[str]:
    """Names of the interactome's proteins that start so, each of which means just one."""
    knowledge = Catalog().knowledge(interactome)
    found = knowledge.names.complete(prefix, knowledge.proteins, SUGGESTIONS)
    verdicts = knowledge.resolve([symbol or protein for protein, symbol in found])
    return [
        verdict.given if verdict.protein == protein else protein
        for (protein, _), verdict in zip(found, verdicts, strict=True)
    ]


def _verdicts(knowledge: Knowledge, request: Row, role: str) -> list[Row]:
    resolver = Resolver(knowledge, request.get("ambiguous", "skip"))
    with suppress(InputError):
        given = request.get(role)
        if not given and request.get("pathway") and role in PATHWAY_ROLES:
            given = list(getattr(resolver.pathway(request["pathway"]), PATHWAY_ROLES[role]))
        if isinstance(given, list):
            given = [name for name in given if not name.startswith("job:")]
        if given and len(given) <= MOST_NAMES:
            resolver.proteins(role, given)
    return [
        {**each, "candidates": {one: knowledge.names.label(one) for one in each["candidates"]}}
        for each in resolver.verdicts
    ]
