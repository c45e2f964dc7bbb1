"""Write docs/reference from what the code knows. A test checks that the pages are current."""

import inspect
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer
from pathloom_service.api.app import create_app
from pathloom_service.cli import app
from pathloom_service.operations import queries, reference
from pathloom_service.schemas import describe_fields
from pathloom_service.settings import Settings

import pathloom
from pathloom.analysis.subgraph import SubgraphOptions
from pathloom.methods.praug import Traversal
from pathloom.model.parameters import Parameters

FOLDER = Path(__file__).parents[1] / "docs/reference"
NOTICE = "<!-- Written by scripts/reference.py. Change the code, and run that. -->"


def table(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    def line(cells: Iterable[Any]) -> str:
        texts = (" ".join(str(cell).split()).replace("|", "\\|") for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(header), "|---" * len(header) + "|", *map(line, rows)])


def fields(schema: dict[str, Any], title: str = "Parameter", spell: Any = str) -> str:
    rows = [
        (f"`{spell(each['name'])}`", each["values"], each["default"], each["description"])
        for each in describe_fields(schema)
    ]
    return table([title, "Values", "Default", "Meaning"], rows) if rows else "It has no parameters."


def methods() -> Iterator[str]:
    yield "# Methods"
    yield "Give parameters as `-p NAME=VALUE`, or as keywords of `pathloom.run` and `lab.submit`."
    for each in reference.methods():
        if not each["base"]:
            yield from (f"## {each['name']}", each["summary"], fields(each["schema"]))
            yield each["citation"]
    yield "## praug-METHOD"
    yield "Every method that is not itself a traversal has this variant. It adds two parameters."
    yield fields(Traversal.model_json_schema())


def kinds() -> Iterator[str]:
    yield "# Kinds of job"
    yield (
        "Each is `lab.start(KIND, ...)` in Python and `POST /api/jobs/KIND` over HTTP, and also "
        "takes `force`, `note` and `tags`. A command takes any field as `-p NAME=VALUE`."
    )
    for each in reference.kinds():
        yield from (f"## {each['name']}", each["summary"], fields(each["schema"], "Field"))
    yield from ("## The field subgraph", fields(SubgraphOptions.model_json_schema(), "Field"))


def named_queries() -> Iterator[str]:
    yield "# Named queries"
    yield "Run one with `pathloom query NAME -p job=ID`. `pathloom queries NAME` prints its Cypher."
    rows = (
        (
            f"`{each.name}`",
            ", ".join(f"`{p.name}`" if p.required else f"[`{p.name}`]" for p in each.parameters),
            each.description,
        )
        for each in queries.named_queries().values()
    )
    yield table(["Query", "Parameters [optional]", "Answer"], rows)


def settings() -> Iterator[str]:
    yield "# Settings and limits"
    yield (
        "Set these as environment variables, or in `settings.env` in the home, and run "
        "`pathloom up`. The limits of [files](../formats.md) and of each method are on their pages."
    )
    yield fields(Settings.model_json_schema(), "Setting", lambda name: f"PATHLOOM_{name.upper()}")
    yield table(
        ["Variable of a client", "Meaning"],
        [
            ("`PATHLOOM_HOME`", "The local stack's folder."),
            ("`PATHLOOM_URL`, `PATHLOOM_TOKEN`", "A lab's service, and your token for it."),
            ("`PATHLOOM_DATA`", "A [mirror](../datasets.md#cache-and-mirror) of the public data."),
        ],
    )


def api() -> Iterator[str]:
    yield "# HTTP API"
    yield (
        "Send `Authorization: Bearer TOKEN`. `/api/openapi.json` has the schema of every request. "
        'An error is `{"error": "NotFoundError", "message": "..."}` under a fitting status, and '
        "503 means that the same request may succeed later. A load takes `files` as a multipart "
        "form, and streams its progress to a client that accepts `application/x-ndjson`."
    )
    paths = create_app().openapi()["paths"]
    rows = (
        (f"`{verb.upper()} {path}`", route.get("description", ""))
        for path, verbs in paths.items()
        for verb, route in verbs.items()
    )
    yield table(["Route", "What it does"], rows)


def all_commands(group: Any, prefix: str = "pathloom") -> Iterator[tuple[str, Any]]:
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        if hasattr(command, "commands"):
            yield from all_commands(command, f"{prefix} {name}")
        else:
            yield f"{prefix} {name}", command


def commands() -> Iterator[str]:
    yield "# Commands"
    yield (
        "`--help` after a command lists its options. A table is readable on a terminal, TSV in a "
        "pipe, and JSON with `--json`. Progress and notes go to standard error."
    )
    found = all_commands(typer.main.get_command(app))
    rows = ((f"`{name}`", command.help) for name, command in found)
    yield table(["Command", "What it does"], rows)


def library() -> Iterator[str]:
    yield "# The Python library"
    yield "Everything here is imported from `pathloom`. `pathloom.__version__` gives its release."
    public = {name: getattr(pathloom, name) for name in pathloom.__all__ if name[0] != "_"}
    for title, is_wanted in (("Functions", inspect.isfunction), ("Types", inspect.isclass)):
        yield f"## {title}"
        for name, value in public.items():
            if is_wanted(value):
                yield from (f"### {name}", *described(name, value))


def described(name: str, value: Any) -> Iterator[str]:
    if inspect.isfunction(value):
        yield f"```text\n{call_of(name, value)}\n\n{inspect.getdoc(value)}\n```"
        return
    own = inspect.cleandoc(vars(value).get("__doc__") or "")
    # A dataclass without a docstring is given its signature as one.
    yield "" if not own or own.startswith(f"{name}(") else f"```text\n{own}\n```"
    if issubclass(value, Parameters):
        yield fields(value.model_json_schema(), "Field")
    elif rows := [
        (f"`{call_of(member, function)}`", (inspect.getdoc(function) or "").partition("\n\n")[0])
        for member in vars(value)
        if member[0] != "_" and inspect.isroutine(function := getattr(value, member, None))
        if callable(function)
    ]:
        yield table(["Method", "What it does"], rows)


def call_of(name: str, function: Any) -> str:
    """A signature without its types, which differ in spelling between versions of Python."""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(bare)}"


def pages() -> dict[Path, str]:
    writers = {
        "library": library,
        "methods": methods,
        "jobs": kinds,
        "queries": named_queries,
        "settings": settings,
        "api": api,
        "commands": commands,
    }
    return {
        FOLDER / f"{name}.md": "\n\n".join(filter(None, [NOTICE, *write()])) + "\n"
        for name, write in writers.items()
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for page, text in pages().items():
        page.write_text(text, "utf-8")
        print(os.path.relpath(page))
