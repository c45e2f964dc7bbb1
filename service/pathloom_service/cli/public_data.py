"""Load the public data for an organism, as far as it can be had."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathloom.errors import ConflictError, InputError, UnavailableError, listed
from pathloom_service.cli import output

if TYPE_CHECKING:
    from pathloom.client.lab import Lab
    from pathloom.datasets import Step


def headline(loaded: dict[str, Any]) -> str:
    verb = "Loaded" if loaded["changed"] else "Already loaded:"
    return f"{verb} {loaded['kind']} {loaded['name']} ({loaded['organism']}): {loaded['size']}."


def load_public(lab: "Lab", name: str, kegg: bool, mirror_url: str | None) -> None:
    """Load each part that the lab lacks. One that fails does not stop the others."""
    from pathloom import datasets

    steps = datasets.plan(name, kegg)
    stored = {
        (each["kind"], each["name"], each["organism"]): each
        for each in lab.connection.json("GET", "datasets")
    }
    failed = []
    for step in steps:
        if step.kind == "ontology":
            continue
        # The ontology and its annotations are stored as one dataset.
        is_go = step.kind == "annotations"
        kind, called = ("go", "go") if is_go else (step.kind, step.name)
        if old := stored.get((kind, called, step.organism)):
            print(headline({**old, "changed": False}))
            continue
        try:
            parts = [each for each in steps if is_go and each.kind == "ontology"] + [step]
            with output.showing_progress():
                paths = [datasets.fetch(each, base_url=mirror_url) for each in parts]
                loaded = lab.load(kind, *paths, **_options(step, paths[-1], mirror_url))
        except (UnavailableError, InputError, ConflictError) as error:
            output.say(f"Not loaded: {kind} {called}. {error}")
            failed.append(called)
        else:
            print(f"{headline(loaded)} Credit: {step.credit}.", flush=True)
    if len(datasets.plan(name, kegg=True)) > len(steps):
        output.say(
            f"KEGG was left out. {datasets.KEGG_TERMS} To accept them, add --accept-kegg-terms."
        )
    if failed:
        raise UnavailableError(
            f"These could not be loaded: {listed(failed, len(failed))}. "
            "Run the same command again to load only them."
        )


def _options(step: "Step", path: Path, mirror_url: str | None) -> dict[str, Any]:
    from pathloom.datasets import origin_of

    naming = {"annotations": {}, "pathways": {"source": step.name}}
    return {
        "organism": step.organism,
        "origin": origin_of(step, path, mirror_url),
        "credit": step.credit,
        **naming.get(step.kind, {"name": step.name}),
        **step.options,
    }
