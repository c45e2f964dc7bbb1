"""Load the public data for an organism, as far as it can be had."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathloom.errors import ConflictError, InputError, UnavailableError, listed
from pathloom_service.cli import output

if TYPE_CHECKING:
    from pathloom.client.lab import Lab
    from pathloom.datasets import Step

# The kinds of step that read the files of another step too, by its name.
READS_TOO = {"annotations": "go", "signalling": "omnipath"}


def headline(loaded: dict[str, Any]) -> str:
    verb = "Loaded" if loaded["changed"] else "Already loaded:"
    return f"{verb} {loaded['kind']} {loaded['name']} ({loaded['organism']}): {loaded['size']}."


def load_public(lab: "Lab", name: str, kegg: bool, mirror_url: str | None, renew: bool) -> None:
    """Load each part that the lab lacks. One that fails does not stop the others."""
    from pathloom import datasets

    steps = datasets.plan(name, kegg)
    stored = {
        (each["kind"], each["name"], each["organism"]): each
        for each in lab.connection.json("GET", "datasets")
    }
    waiting = []
    for step in (each for each in steps if each.kind != "ontology"):
        old = stored.get((*_stored_as(step), step.organism))
        # A member's own dataset may have the name of a public one.
        is_due = renew and old and old["credit"] == step.credit and not step.files[0].sha256
        if old and not is_due:
            print(headline({**old, "changed": False}))
        else:
            waiting.append((step, old))
    failed = []
    for step, old in waiting:
        parts = [each for each in steps if each.name == READS_TOO.get(step.kind)] + [step]
        options = {"replace": bool(old), "more_to_come": step is not waiting[-1][0]}
        try:
            with output.showing_progress():
                paths = [datasets.fetch_files(each, base_url=mirror_url) for each in parts]
                options |= _options(step, paths[-1][0], mirror_url)
                kind = "go" if step.kind == "annotations" else step.kind
                loaded = lab.load(kind, *chain(*paths), **options)
        except (UnavailableError, InputError, ConflictError) as error:
            output.say(f"Not loaded: {' '.join(_stored_as(step))}. {error}")
            failed.append(_stored_as(step)[1])
        else:
            print(_account(loaded, step, old), flush=True)
    if len(datasets.plan(name, kegg=True)) > len(steps):
        output.say(
            f"KEGG was left out. {datasets.KEGG_TERMS} To accept them, add --accept-kegg-terms."
        )
    if failed:
        raise UnavailableError(
            f"These could not be loaded: {listed(failed, len(failed))}. "
            "Run the same command again to load only them."
        )


def _stored_as(step: "Step") -> tuple[str, str]:
    """The ontology and its annotations are stored as one dataset."""
    special = {"annotations": ("go", "go"), "signalling": ("interactome", step.name)}
    return special.get(step.kind, (step.kind, step.name))


def _account(loaded: dict[str, Any], step: "Step", old: dict[str, Any] | None) -> str:
    if old is None or not loaded["changed"]:
        return f"{headline(loaded)} Credit: {step.credit}."
    changes = loaded["decisions"] if step.kind == "signalling" else []
    return " ".join([headline(loaded), f"It had {old['size']}.", *changes])


def _options(step: "Step", path: Path, mirror_url: str | None) -> dict[str, Any]:
    from pathloom.datasets import origin_of

    naming = {"annotations": {}, "signalling": {}, "pathways": {"source": step.name}}
    return {
        "organism": step.organism,
        "origin": origin_of(step, path, mirror_url),
        "credit": step.credit,
        **naming.get(step.kind, {"name": step.name}),
        **step.options,
    }
