"""What this service can do, as its registries tell it."""

from pathloom.analysis.declaring import all_analyses
from pathloom.formats.exports import EXPORTS
from pathloom.knowledge.registry import dataset_kinds
from pathloom.methods.registry import all_methods
from pathloom.model.questions import RECOMMENDED
from pathloom_service.store.records import Row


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
        {
            "name": each.name,
            "summary": each.description,
            "citation": each.citation,
            "command": each.command,
            "arguments": each.arguments,
            "is_network": each.is_network,
            "is_plugin": not each.function.__module__.startswith("pathloom."),
            "schema": each.request.model_json_schema(),
        }
        for _, each in sorted(all_analyses().items())
        if not each.is_part
    ]


def kinds_of_dataset() -> list[Row]:
    return [
        {
            "name": each.name,
            "summary": each.description,
            "files": each.files,
            "second_file": each.second_file,
            "is_plugin": not each.__module__.startswith("pathloom."),
            "schema": each.options.model_json_schema(),
        }
        for _, each in sorted(dataset_kinds().items())
    ]


def exports() -> list[Row]:
    return [
        {"name": each.name, "summary": each.description, "suffix": each.suffix}
        for each in EXPORTS.values()
    ]
