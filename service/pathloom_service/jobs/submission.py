"""Turn a request into stored jobs, and send them to the workers."""

import threading
from contextlib import suppress
from functools import cache

from pydantic import Field

from pathloom.analysis import planning
from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.planning import Plan
from pathloom.errors import ConflictError, InputError, UnavailableError, listed
from pathloom.knowledge.content import Content
from pathloom.model.parameters import Parameters
from pathloom_service.auth.members import Member
from pathloom_service.datasets import attachments
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs import broker, control, creation, pins, reuse
from pathloom_service.jobs.stored_runs import StoredRuns
from pathloom_service.settings import settings
from pathloom_service.store import finding, jobs, snapshots
from pathloom_service.store.creation import Order, equal_jobs
from pathloom_service.store.records import Row, Submitted
from pathloom_service.store.snapshots import Snapshot, VanishedError


class Envelope(Parameters):
    """What any submission may carry beside its request."""

    force: bool = False
    """Run it even if an equal job is stored."""
    note: control.Note | None = None
    """A note for the lab."""
    tags: control.Tags = Field(default_factory=list)
    """Tags to find it by."""


def submit(member: Member, kind: str, given: Row, table: Content | None = None) -> Submitted:
    """Claim the stored job that equals a request, or else make a new one.

    An experiment that comes with the request, as its ``table`` or its values, is stored first.
    """
    if not find_analysis(kind).is_question:
        member.require("member", "submit jobs")
    wrapping = Envelope.model_fields.keys()
    envelope = Envelope.parse({key: given[key] for key in given.keys() & wrapping}, kind)
    request = {key: value for key, value in given.items() if key not in wrapping}
    while True:
        with suppress(VanishedError):
            catalog = Catalog()
            return _store(member, resolve(kind, request, catalog, table, member), catalog, envelope)


def resolve(
    kind: str,
    given: Row,
    catalog: Catalog | None = None,
    table: Content | None = None,
    member: Member | None = None,
) -> Plan:
    """Check and resolve a request. With a ``member``, a new experiment is stored if it passes."""
    analysis, catalog = find_analysis(kind), catalog or Catalog()
    if analysis.is_part:
        raise InputError(f"A job of the kind {kind} is only ever a part of another.")
    with attachments.attached(kind, analysis.request, given, catalog, table, member) as request:
        knowledge, most = catalog.knowledge(None), settings().max_batch_jobs
        return planning.plan(kind, request, knowledge, StoredRuns().find, most)


def submit_again(member: Member, job: str, today: bool = False) -> Submitted:
    """Run a job's request anew, on the versions that it pins or on ``today``'s."""
    member.require("member", "submit jobs")
    record, request = jobs.describe(job), jobs.request(job)
    asked = request["asked"]
    if record["kind"] == "reconstruction":
        # A later release may have other defaults.
        asked["parameters"] = request["inputs"]["parameters"]
    fields = find_analysis(record["kind"]).request.model_fields
    if "interactome" in fields:
        asked["interactome"] = record["interactome"]
    if today:
        return submit(member, record["kind"], {**asked, "force": True})

    versions = {each.key: each for snapshot in snapshots.of_job(job) for each in snapshot.versions}
    catalog = Catalog(versions.values())
    plan = resolve(record["kind"], asked, catalog)
    if record["snapshot"] == snapshots.UPGRADE:
        _require_same_proteins(job, plan)
    current = {each.id for each in Catalog().versions}
    read = Snapshot(frozenset(catalog.lookups), catalog.versions).narrowed(())
    outdated = [
        f"the {each.kind} {each.name!r}" for each in read.versions if each.id not in current
    ]
    if outdated:
        plan.notes.append(
            f"This run takes {listed(outdated)} as job {job} read it, though it has since been "
            "replaced or deleted. To take the lab's present data, add `today`."
        )
    return _store(member, plan, catalog, Envelope(force=True))


def _require_same_proteins(job: str, plan: Plan) -> None:
    """A job from before the lab kept versions may have read a list that was then replaced."""

    def lists(inputs: Row) -> tuple[frozenset[str], ...]:
        return tuple(
            frozenset(inputs.get(role) or ()) for role in ("sources", "targets", "proteins")
        )

    request = jobs.request(job)
    before = [request["inputs"], *(jobs.request(part)["inputs"] for part in request["parts"])]
    if set(map(lists, before)) != {lists(dict(each.request)) for each in (plan, *plan.parts)}:
        raise ConflictError(
            f"The lists or names that job {job} read changed before the lab kept their versions, "
            "so its request now means other proteins. To run it on those, add `today`."
        )


def _store(member: Member, plan: Plan, catalog: Catalog, envelope: Envelope) -> Submitted:
    methods_of = cache(finding.methods_of)

    def plugins_of(each: Plan) -> list[str]:
        # A job that reads another, as doubt does, may run that job's method.
        read = methods_of(tuple(each.uses)) if each.uses and pins.plugin_versions() else []
        return pins.plugins_of([each.kind, each.method, *read])

    whole = reuse.fingerprinted(plan, plugins_of)
    wanted = set(whole.walk())
    plan.check_size(len(wanted) - 1)
    snapshot = pins.at_submission(
        catalog, [plan.knowledge.organism] if plan.has_interactome else []
    )
    with control.claiming:
        stored = [] if envelope.force else equal_jobs([job.fingerprint for job in wanted])
        new, reused = reuse.identify(
            whole, stored, lambda pinned: snapshots.holds_for(pinned, catalog.versions)
        )
        tags = sorted(set(envelope.tags))
        order = Order(member.name, whole.id, member.has("member"), envelope.note, tags)
        due = creation.create(order, new, reused, snapshot)
    _send(due[: control.AT_ONCE])
    described = jobs.describe(whole.id)
    if rest := due[control.AT_ONCE :]:
        threading.Thread(target=_send, args=(rest,), daemon=True).start()
    return Submitted(**described, reused=not new, verdicts=plan.verdicts, notes=plan.notes)


def _send(ids: list[str]) -> None:
    # The jobs are stored; if the database goes down now, the sweeper sends them.
    with suppress(UnavailableError):
        broker.dispatch(ids)
