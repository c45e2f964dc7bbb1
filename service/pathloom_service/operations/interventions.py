"""A result beside what a job of ``perturb`` predicts for it."""

from dataclasses import dataclass

from pathloom.drawing.effects import with_effects
from pathloom.result import Result
from pathloom_service.jobs import results


@dataclass(frozen=True)
class WhatIf:
    # The job of ``perturb``, and the result in the colours of its effects.
    job: str
    result: Result
    notes: list[str]


def what_if(result: Result, job: str) -> WhatIf:
    found = results.fetch(job)
    names = ", ".join(result.symbols.get(each, each) for each in found.summary["changes"])
    coloured = with_effects(result, found.tables["effects"], f"What if {names} is inhibited?")
    return WhatIf(job, coloured, found.summary["notes"])
