"""Store a dataset that has been read, whole or not at all."""

from dataclasses import asdict, replace

from pathloom.errors import ConflictError, listed
from pathloom.knowledge.content import Content, LoadOptions
from pathloom.knowledge.registry import dataset_kind
from pathloom.knowledge.sources import InMemory
from pathloom_service.auth.members import Member
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.store import contributions, datasets, naming
from pathloom_service.store.contributions import Contribution
from pathloom_service.store.datasets import Version
from pathloom_service.store.graph import write_dataset
from pathloom_service.store.records import Row


def keep(
    member: Member,
    kind: str,
    content: Content,
    options: LoadOptions,
    catalog: Catalog,
    holder: str = datasets.SERVICE,
    files: str | None = None,
) -> Row:
    """Store content that has been read. Its ``files`` are its origin, unless another is stated.

    The same content under the same name changes nothing, but for a credit or origin that is stated.
    """
    checksum = content.checksum
    new = Version(datasets.new_id(), kind, content.name, options.organism, checksum, member.name)
    old = next((each for each in catalog.scan(kind) if each.key == new.key), None)
    changed = old is None or (old.checksum, old.organism) != (checksum, new.organism)
    if changed:
        before = contributions.of(old) if old else []
        if old:
            _check_replacement(member, old, before, content, options)
            new = replace(new, owner=old.owner, version=old.version + 1)
        brought = Contribution(
            member.name if content.parts else new.owner,
            options.origin or files,
            options.credit,
            asdict(content.report),
        )
        _write(new, old, content, _contributions(before, brought, content), holder)
    elif old:
        changed = _correct(member, old, content, options)
    described = {"kind": kind, "name": new.name, "organism": new.organism, "size": content.size}
    return {**described, "checksum": checksum, "changed": changed, **asdict(content.report)}


def supersede(old: Version, content: Content, left: list[Contribution]) -> None:
    """Store the next version of a dataset, with only some of its parts."""
    checksum = content.checksum
    new = replace(old, id=datasets.new_id(), checksum=checksum, version=old.version + 1)
    _write(new, old, content, left, datasets.SERVICE)


def recheck_names(used: Catalog, organism: str) -> None:
    """Have proteins named again if the name tables have changed since these were read."""
    if used.all("names", organism) != Catalog().all("names", organism):
        naming.mark_unnamed(organism)


def _write(
    new: Version, old: Version | None, content: Content, made_of: list[Contribution], holder: str
) -> None:
    details = {**contributions.as_properties(made_of, new.owner), "size": content.size}
    kind, catalog = dataset_kind(new.kind), Catalog()
    with datasets.loading(new, holder, details) as writer:
        writer.tables(content.tables)
        if kind.writes:
            read = InMemory.of(new.kind, content, LoadOptions(organism=new.organism))
            ends = {name: (tail, head) for tail, name, head in kind.writes}
            names = catalog.names(new.organism)
            write_dataset(writer, kind.graph_in(catalog, read), ends, names)
        writer.finish(replaces=old)
    if kind.writes:
        recheck_names(catalog, new.organism)
    if old:
        datasets.purge(old)


def _contributions(
    before: list[Contribution], brought: Contribution, content: Content
) -> list[Contribution]:
    """What a dataset is made of after a load. A part that is replaced stays its owner's."""
    if not content.parts:
        extended = before[0].credit if before and content.extends else None
        return [replace(brought, credit=brought.credit or extended)]
    earlier = {part: each for each in before for part in each.parts}
    new = [part for part in content.parts if part not in earlier or part in content.replaced]
    grouped: dict[tuple[str, str | None], list[str]] = {}
    for part in new:
        former = earlier.get(part, brought)
        grouped.setdefault((former.owner, brought.credit or former.credit), []).append(part)
    return contributions.without(before, set(new)) + [
        replace(brought, owner=owner, credit=credit, parts=parts)
        for (owner, credit), parts in grouped.items()
    ]


def _correct(member: Member, stored: Version, content: Content, options: LoadOptions) -> bool:
    """Give what is stored the origin and credit that were stated, if they are others."""
    stated = options.model_dump(include={"origin", "credit"}, exclude_none=True)
    before, after, given = contributions.of(stored), [], set(content.parts)
    for each in before:
        meant = [part for part in each.parts if part in given]
        if (each.parts and not meant) or replace(each, **stated) == each:
            after.append(each)
        else:
            member.require_ownership(each.owner, f"change the credit or origin of {stored.name!r}")
            after += [*contributions.without([each], given), replace(each, parts=meant, **stated)]
    if after != before:
        contributions.correct(stored, after)
        content.report.decide(f"The content is as stored. Its {' and '.join(stated)} changed.")
    return after != before


def _check_replacement(
    member: Member, old: Version, before: list[Contribution], content: Content, options: LoadOptions
) -> None:
    """Refuse what the member may not do, or did not ask for."""
    what, asked = f"{old.kind} {old.name!r}", options.replace
    if old.organism != options.organism:
        raise ConflictError(f"The {what} is of {old.organism}. Choose another name.")
    if content.replaced and not asked:
        raise ConflictError(
            f"The {what} already have {listed(content.replaced)}, with other content. Choose "
            "another source, or replace what is stored (--replace)."
        )
    if not (asked or content.extends):
        raise ConflictError(
            f"The {what} exists with other content. Choose another name, or replace it (--replace)."
        )
    owners = contributions.owners(before)
    for part in content.replaced:
        member.require_ownership(owners.get(part, old.owner), f"replace {old.name}:{part}")
    if not content.parts:
        member.require_ownership(old.owner, f"change the {what}")
