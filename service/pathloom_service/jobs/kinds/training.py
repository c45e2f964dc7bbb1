"""Train a lab's own model for weave."""

import pandas as pd
from pydantic import Field

from pathloom import learning
from pathloom.model.parameters import Parameters
from pathloom_service.datasets.catalog import Catalog
from pathloom_service.jobs.kinds.registry import Kind, Plan, scope_of
from pathloom_service.jobs.kinds.terminals import Resolver, Texts
from pathloom_service.store.jobs import Claim, Outcome


class Training(Parameters):
    pathways: Texts = Field(min_length=1)
    """The curated pathways to learn from, or patterns such as netpath:*."""
    interactome: str | None = None
    """The interactome's name. It may be left out if the lab has only one."""
    seed: int = Field(0, ge=0, lt=2**31)
    """The same seed gives the same model."""


def plan(request: Training, catalog: Catalog) -> Plan:
    scope = catalog.scope(request.interactome)
    keys = sorted({key for given in request.pathways for key in scope.matching(given)})
    inputs = {"pathways": keys, "seed": request.seed}
    parameters = request.model_dump(include={"pathways", "seed"})
    return Plan("training", scope, inputs, parameters=parameters)


def run(claim: Claim) -> Outcome:
    scope = scope_of(claim)
    pathways = [Resolver(scope).pathway(key) for key in claim.inputs["pathways"]]
    model = learning.train(scope.network, pathways, claim.inputs["seed"])
    note = f"Run weave with this model by giving the job's id: `--model {claim.id}`."
    table = pd.DataFrame({"pathway": claim.inputs["pathways"]})
    return Outcome({"pathways": table}, {"model": model, "notes": [note]})


KIND = Kind("training", "Train a model for weave on curated pathways.", run, Training, plan)
