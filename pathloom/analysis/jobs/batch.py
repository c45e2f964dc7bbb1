"""One submission that fans out over methods, pathways and a grid of parameters."""

from collections.abc import Iterator
from copy import copy
from itertools import product
from math import prod
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import Field

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.jobs.reconstruction import PATHWAY_ROLES, Inputs, Reconstruction
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Texts
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, JobError, NotFoundError, listed
from pathloom.inputs import PROTEIN_INPUTS
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.methods.registry import find_method
from pathloom.model.findings import Findings


class Batch(Inputs):
    methods: Texts = Field(min_length=1)
    """The methods to run."""
    pathways: Texts = Field(default_factory=list)
    """Stored pathways, or patterns such as netpath:*."""
    grid: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(default_factory=dict)
    """Values to sweep, by parameter. Each applies to the methods that have it; rwr.alpha to one."""

    def resolved(self, plan: Plan) -> Self:
        pathways: list[str | None] = [*self._pathways(plan)] or [None]
        sweeps = {name: [value] for name, value in self.parameters.items()} | self.grid
        own = parameters_by_method(self.methods, sweeps)
        plan.check_size(len(pathways) * sum(prod(map(len, each.values())) for each in own.values()))
        shared = self.model_dump(
            exclude_unset=True, exclude={"methods", "pathways", "grid", "parameters"}
        )
        for pathway, method in product(pathways, own):
            _sweep({**shared, "method": method, "pathway": pathway}, own[method], plan)

        plan.notes.extend(dict.fromkeys(note for part in plan.parts for note in part.notes))
        plan.parameters, plan.knowledge = (
            {"methods": self.methods, **self.grid},
            plan.parts[0].knowledge,
        )
        if len(pathways) == 1:
            plan.pathway = plan.parts[0].pathway
            plan.verdicts.extend(plan.parts[0].verdicts)
        # Its parts say all that it is.
        return type(self)(methods=self.methods)

    def _pathways(self, plan: Plan) -> Iterator[str]:
        """Named pathways, and those of each pattern that have both sources and targets."""
        for given in self.pathways:
            if "*" not in given:
                yield given
                continue
            matches = plan.knowledge.matching(given)
            if not (usable := [key for key in matches if self._has_terminals(plan.knowledge, key)]):
                raise NotFoundError(
                    f"No stored pathway with receptors and regulators matches {given}."
                )
            if skipped := [key for key in matches if key not in usable]:
                plan.notes.append(
                    f"Left out for lack of a receptor or a regulator: {listed(skipped)}."
                )
            yield from usable

    def _has_terminals(self, knowledge: Knowledge, key: str) -> bool:
        pathway = Resolver(knowledge).pathway(key)
        return all(
            getattr(self, role) or not knowledge.proteins.isdisjoint(getattr(pathway, curated))
            for role, curated in PATHWAY_ROLES.items()
        )


def _sweep(shared: dict[str, Any], grid: dict[str, list[Any]], batch: Plan) -> None:
    """A part for each point of a grid. Those that take the same inputs resolve them once."""
    method, resolved = find_method(shared["method"]), dict[Any, Plan]()
    single = Reconstruction.parse(shared, method.name)
    given = {role for role in PROTEIN_INPUTS if getattr(single, role)}
    for values in product(*grid.values()):
        parameters = single.parameters | dict(zip(grid, values, strict=True))
        asked = single.model_copy(update={"parameters": parameters})
        options = method.options.parse(parameters, method.name)
        uses = tuple(
            map(frozenset, (options.needs(), options.needs_beside(given), options.takes()))
        )
        if uses not in resolved:
            resolved[uses] = batch.part("reconstruction", asked, is_listed=True)
            continue
        batch.parts.append(part := copy(resolved[uses]))
        part.asked, part.parameters = asked, options.model_dump(mode="json")
        part.request = part.request.model_copy(update={"parameters": part.parameters})


def parameters_by_method(methods: list[str], given: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Hand each parameter to the methods that have it, if it means the same to them all.

    A name such as ``rwr.alpha`` is for that method alone, and for its PRAUG variant.
    """
    found = {name: find_method(name) for name in methods}
    own: dict[str, dict[str, Any]] = {name: {} for name in found}
    for key in sorted(given, key=lambda each: "." in each):
        only, _, name = key.rpartition(".")
        fields = {
            each.name: each.options.model_fields[name]
            for each in found.values()
            if name in each.options.model_fields
            and (not only or only.replace("_", "-") in (each.name, each.base))
        }
        if not fields:
            raise InputError(f"None of {listed(found)} has a parameter called {key!r}.")
        if len({field.title or field.description for field in fields.values()}) > 1:
            raise InputError(
                f"{name} means different things to {listed(fields)}. Say whose it is, as in "
                f"{next(iter(fields))}.{name}."
            )
        for method in fields:
            own[method][name] = given[key]
    return own


@declare_analysis("batch", command=None)
def batch(knowledge: Knowledge, request: Batch, results: Results) -> Findings:
    """Run methods over pathways and a grid of parameters."""
    parts = results.parts
    rows = [(run.id, run.pathway, run.label, run.state, *run.sizes, run.error) for run in parts]
    columns = ["job", "pathway", "method", "state", "edges", "proteins", "error"]
    table = pd.DataFrame(rows, columns=columns).astype({"edges": "Int64", "proteins": "Int64"})
    if not (succeeded := (table["state"] == "succeeded").sum()):
        raise JobError(f"None of its {len(table):,} jobs succeeded. The first: {parts[0].error}")
    notes = [f"{succeeded:,} of {len(table):,} jobs succeeded."]
    notes += [f"`pathloom overview {results.id}` compares them."] * bool(
        succeeded > 1 and results.id
    )
    return Findings({"jobs": table}, {"notes": notes})
