"""What a job left out of its interactome."""

from pathloom.knowledge.filters import describe_filters
from pathloom_service.store import jobs


def described(job: str) -> dict[str, str]:
    """Each filter in words, by the name of its option. A batch has those of its jobs."""
    request = jobs.request(job)
    if jobs.describe(job)["kind"] == "batch":
        request = jobs.request(request["parts"][0])
    symbols = {each["protein"]: each["symbol"] for each in request["verdicts"]}
    return describe_filters(request["inputs"], symbols)
