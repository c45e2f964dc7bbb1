"""Train a lab's own model for weave."""

from typing import Self

import pandas as pd
from pydantic import Field

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import OnInteractome, Texts
from pathloom.analysis.runs import Results
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.resolving import Resolver
from pathloom.learning import train
from pathloom.model.findings import Findings


class Training(OnInteractome):
    pathways: Texts = Field(min_length=1)
    """The curated pathways to learn from, or patterns such as netpath:*."""
    seed: int = Field(0, ge=0, lt=2**31)
    """The same seed gives the same model."""

    def resolved(self, plan: Plan) -> Self:
        keys = sorted({key for given in self.pathways for key in plan.knowledge.matching(given)})
        return self.model_copy(update={"pathways": keys})


@declare_analysis("training", command="train", arguments=("pathways",))
def training(knowledge: Knowledge, request: Training, results: Results) -> Findings:
    """Train a model for weave on curated pathways."""
    pathways = list(map(Resolver(knowledge).pathway, request.pathways))
    model = train(knowledge.network, pathways, request.seed)
    note = f"Run weave with this model by giving the job's id: `--model {results.id}`."
    table = pd.DataFrame({"pathway": request.pathways})
    return Findings({"pathways": table}, {"model": model, "notes": [note]})
