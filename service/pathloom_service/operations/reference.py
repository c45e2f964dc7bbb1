"""What this service can do, as its registries tell it."""

from pathloom.formats.exports import EXPORTS
from pathloom.methods.registry import all_methods
from pathloom.model.questions import RECOMMENDED
from pathloom_service.jobs.kinds.registry import all_kinds
from pathloom_service.store.database import Row


def methods() -> list[Row]:
    return [
        {
            "name": each.name,
            "summary": each.summary,
            "citation": each.citation,
            "base": each.base,
            "question": each.question,
            "recommended": each.name in RECOMMENDED,
            "needs": sorted(each.default_options.needs()),
            "takes": sorted(each.default_options.takes()),
            "values": each.values,
            "schema": each.options.model_json_schema(),
        }
        for each in all_methods().values()
    ]


def kinds() -> list[Row]:
    return [
        {"name": each.name, "summary": each.description, "schema": each.request.model_json_schema()}
        for each in all_kinds().values()
        if each.request
    ]


def exports() -> list[Row]:
    return [
        {"name": each.name, "summary": each.description, "suffix": each.suffix}
        for each in EXPORTS.values()
    ]
