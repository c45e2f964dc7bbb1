"""The activities of transcription factors or kinases in each contrast of a table."""

from collections.abc import Iterable
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, FiniteFloat

from pathloom.analysis.contrasts.activities import drivers_named, score
from pathloom.analysis.contrasts.conditions import compare_activities
from pathloom.analysis.contrasts.steps import ActivityOptions, assess
from pathloom.analysis.contrasts.tables import Contrasts, by_id, checked
from pathloom.analysis.contrasts.verdicts import verdict_note
from pathloom.errors import InputError, LimitError, NotFoundError, listed
from pathloom.formats.citation import ULM
from pathloom.model.regulons import Regulons
from pathloom.model.sites import split_site
from pathloom.report import Report
from pathloom_service.datasets.catalog import Catalog, Scope
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.settings import settings
from pathloom_service.store.jobs import Claim, Outcome, Write

MOST_VALUES, MOST_CONTRASTS = 1_000_000, 1000
# The notes give this many contrasts a sentence each.
MOST_SENTENCES = 12

Title = Annotated[str, Field(min_length=1, max_length=200)]


class Activities(ActivityOptions):
    values: dict[Title, dict[str, FiniteFloat | None]] = Field(min_length=1)
    """For each contrast, the signed value of every measured gene or phosphosite, by name."""
    experiment: Title | None = None
    """What the lab's queries will call the table; by default its file's name."""
    interactome: str | None = None
    """The interactome's name. It may be left out if the lab has only one."""
    regulons: str | None = None
    """Loaded regulons; by default CollecTRI for genes, or the lab's kinases for phosphosites."""
    check: bool = True
    """Refuse values that look like counts, or like the significant rows alone."""


def read_contrasts(request: Activities, scope: Scope) -> Contrasts:
    """The request's table in the interactome's ids, less the contrasts that cannot be scored."""
    check_size(len(request.values), sum(map(len, request.values.values())))
    given = pd.DataFrame(request.values, dtype=float)
    if given.isna().all(axis=None):
        raise InputError("The table of values is empty.")
    regulons, report = _regulons(scope, request.regulons, given.index), Report()
    values = by_id(given, regulons, scope.names, scope.proteins, report)
    contrasts = checked(Contrasts(values, regulons), request.check)
    is_scored = pd.DataFrame(score(contrasts, request.min_targets).t).notna().any().to_numpy()
    notes = [*report.decisions, *contrasts.notes]
    if not is_scored.all():
        notes.append(
            f"Left out, since no regulator has a score: {listed(values.columns[~is_scored])}."
        )
    return Contrasts(values.loc[:, is_scored], regulons, tuple(notes))


def check_size(contrasts: int, values: int, most: int = MOST_VALUES) -> None:
    if contrasts > MOST_CONTRASTS or values > most:
        raise LimitError(
            f"The table has {values:,} values in {contrasts:,} contrasts, and this job takes "
            f"{most:,} in {MOST_CONTRASTS:,}. Choose some contrasts, or use the library."
        )


def _regulons(scope: Scope, name: str | None, labels: pd.Index) -> Regulons:
    sample = labels[:: len(labels) // 200 + 1].tolist()
    kind = (
        "sites" if 2 * sum(bool(split_site(each)[1]) for each in sample) > len(sample) else "genes"
    )
    if (regulons := scope.regulons(name, kind)) is not None:
        return regulons
    raise NotFoundError(
        f"No regulons of {scope.organism} {kind} are loaded. `pathloom load regulons FILE` loads "
        "those of transcription factors or kinases, and `pathloom load dataset human` CollecTRI."
    )


def plan_for(request: Activities, scope: Scope, values: pd.DataFrame) -> Plan:
    options = request.model_dump(include=set(ActivityOptions.model_fields))
    columns = {title: column.dropna().sort_index() for title, column in values.items()}
    inputs = {
        "values": [[title, each.index.tolist(), each.tolist()] for title, each in columns.items()],
        "regulons": request.regulons,
        "options": options,
        "experiment": request.experiment,
    }
    parameters = shown(request, values) | options
    asked = narrowed(request, Activities, values.columns)
    return Plan("activities", scope, inputs, parameters=parameters, asked=asked)


def narrowed(request: Activities, kind: type[Activities], titles: Iterable[str]) -> Activities:
    """The request that would have asked for one step alone, on these contrasts."""
    given = {
        name: getattr(request, name) for name in request.model_fields_set & set(kind.model_fields)
    }
    given["values"] = {title: request.values[title] for title in titles}
    if "contrast_sources" in given:
        own = given["contrast_sources"].items()
        given["contrast_sources"] = {title: each for title, each in own if title in given["values"]}
    return kind.model_construct(**given)


def shown(request: Activities, values: pd.DataFrame) -> dict[str, Any]:
    """The parameters by which listings and queries know a job on this table."""
    titles = values.columns.tolist()
    contrast = {"contrast": titles[0]} if len(titles) == 1 else {"contrasts": titles}
    named = request.model_dump(include={"experiment", "regulons"}, exclude_none=True)
    return named | contrast


def plan(request: Activities, catalog: Catalog) -> Plan:
    scope = catalog.scope(request.interactome)
    contrasts = read_contrasts(request, scope)
    planned = plan_for(request, scope, contrasts.values)
    planned.notes += contrasts.notes
    return planned


def run(claim: Claim) -> Outcome:
    inputs, scope = claim.inputs, scope_of(claim)
    options = ActivityOptions(**inputs["options"])
    values = pd.DataFrame({title: pd.Series(each, ids) for title, ids, each in inputs["values"]})
    contrasts = Contrasts(values, _regulons(scope, inputs["regulons"], values.index))
    tables = assess(contrasts, options)
    table = tables["activities"] = drivers_named(tables["activities"], scope.symbols)

    verdicts = tables["verdicts"].to_dict("records")
    notes = [verdict_note(each, options.max_p) for each in verdicts[:MOST_SENTENCES]]
    if len(verdicts) > 1:
        tables["comparison"] = compare_activities(table)
        supported = tables["verdicts"]["supported"].sum()
        notes.append(f"{supported:,} of the {len(verdicts):,} contrasts support a finding.")

    # Half of what a transaction holds is for each kind of relationship.
    room = settings().max_predictions // 2
    measured = _measured(contrasts, scope)
    scored = table.rename(columns={"regulator": "protein"}).reindex(
        columns=["contrast", "protein", "score", "p", "adjusted", "size", "state", "drivers"]
    )
    writes = []
    for statement, rows, by in (("measured", measured, "value"), ("activities", scored, "score")):
        if len(rows) > room:
            notes.append(f"Cypher has the {room:,} strongest of the {len(rows):,} {by}s.")
        writes.append(relationships(f"write_{statement}", strongest(rows, by, room), scope))
    summary = {"notes": [*claim.notes, *notes], "headline": ["activities"]}
    return Outcome(tables, summary, writes)


def _measured(contrasts: Contrasts, scope: Scope) -> pd.DataFrame:
    """The values of the proteins that the interactome or the regulons know."""
    rows = contrasts.values.rename_axis("protein").melt(var_name="contrast", ignore_index=False)
    rows = rows.dropna().reset_index().assign(site=None)
    known = scope.proteins.union(contrasts.regulators.tolist())
    if contrasts.regulons.target_kind == "sites":
        rows[["protein", "site"]] = pd.DataFrame(map(split_site, rows["protein"].tolist()))
    else:
        known = known.union(contrasts.values.index[contrasts.rows].tolist())
    return rows[[each in known for each in rows["protein"].tolist()]]


def strongest(rows: pd.DataFrame, column: str, most: int) -> pd.DataFrame:
    """At most so many rows, those furthest from zero within each contrast."""
    if len(rows) <= most:
        return rows
    places = rows[column].abs().groupby(rows["contrast"]).rank("first", ascending=False)
    return rows.loc[places.nsmallest(most).index]


def relationships(statement: str, rows: pd.DataFrame, scope: Scope) -> Write:
    """The write that joins a job to each row's ``protein``."""
    columns = {name: each.to_numpy(object, na_value=None).tolist() for name, each in rows.items()}
    # A gene that the interactome lacks goes by its symbol, but its node has an accession.
    nodes = scope.names.identify(sorted(set(columns["protein"]) - scope.proteins))
    columns["protein"] = [nodes.get(each, each) for each in columns["protein"]]
    return Write(statement, len(rows), {"organism": scope.organism, **columns})


KIND = Kind(
    "activities",
    "Score each transcription factor or kinase by the t value of a regression of a differential "
    "table on its targets, and test the scores against shuffled tables.",
    run,
    Activities,
    plan,
    ULM,
)
