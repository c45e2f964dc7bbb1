"""What is known today under the conditions of an earlier job."""

from typing import Any

from pathloom.knowledge.filters import Filters
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.running import prepare
from pathloom.problem import Problem
from pathloom.result import Result


def problem_after(knowledge: Knowledge, result: Result) -> Problem:
    """All that ``controls`` reads, with a result's sources and filters, and as yet no readout."""
    recorded = result.provenance
    given: dict[str, Any] = {
        name: recorded[name] for name in recorded.keys() & Filters.model_fields
    }
    given["use_observations"] = "observations" in recorded
    loaded = {each.name for each in knowledge.source.scan("interactome", knowledge.organism)}
    for each in recorded.get("datasets", ()):
        if each["kind"] == "interactome" and each["name"] in loaded - {knowledge.interactome.name}:
            given["signed_network"] = each["name"]
    sources, kept = (
        sorted(knowledge.proteins.intersection(each)) or None
        for each in (result.sources, result.inputs)
    )
    problem = prepare("controls", knowledge, sources, proteins=kept, **given)[1]
    assert problem.knowledge is not None
    knowledge.read |= problem.knowledge.read
    return problem
