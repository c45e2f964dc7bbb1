"""A lab's own analysis in one file, which reads the lab's own kind of dataset."""

import pathloom
from pathloom.analysis.requests import Job


class Staining(pathloom.Request):
    job: Job
    """The result to look at."""
    antibodies: str | None = None
    """The table of antibodies."""
    most: int = 10
    """How many to list."""

    def links(self, found, results):
        yield pathloom.JobLinks("CAN_STAIN", found["stainable"].assign(job=self.job))


@pathloom.declare_analysis("stainable", arguments=("job",))
def stainable(
    knowledge: pathloom.Knowledge, request: Staining, results: pathloom.Results
) -> pathloom.Findings:
    """List the proteins of a result for which the lab has an antibody."""
    table = knowledge.require("antibodies", request.antibodies)
    found = table[table["protein"].isin(results.named[0].found.proteins["protein"])]
    return pathloom.Findings({"stainable": found[: request.most]})
