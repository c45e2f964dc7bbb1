"""How a job was run."""

from collections.abc import Iterable, Mapping

from pathloom_service.store import jobs
from pathloom_service.store.records import JobRecord
from pathloom_service.web.components.job_list import titles_of
from pathloom_service.web.widgets import box, facts, link, text
from pathloom_service.web.wording import brief, duration, experiment_address, heading

# The parameters that name another job.
JOB_PARAMETERS = ("job", "first", "second")
# Among the titles, the key of the name under which a job's experiment is stored.
EXPERIMENT = "experiment"


def jobs_named(job: JobRecord, others: Iterable[str] = ()) -> dict[str, str]:
    """The titles of the jobs that this one read or is a part of, and of some ``others``."""
    ids = [job["batch"], *map(job["parameters"].get, JOB_PARAMETERS), *others]
    titles = titles_of([each for each in ids if each and isinstance(each, str)])
    if "experiment" in job["parameters"]:
        titles[EXPERIMENT] = jobs.request(job["id"])["inputs"].get("values", "")
    return titles


def job_facts(
    job: JobRecord, titles: Mapping[str, str], filters: Mapping[str, str] | None = None
) -> None:
    parameters = job["parameters"]
    with box("stack tight"):
        text("How it was run", tag="h3")
        facts(
            {
                "Method": job["method"],
                "Interactome": job["interactome"],
                **{
                    heading(name): brief(value)
                    for name, value in parameters.items()
                    if name not in JOB_PARAMETERS
                },
                "Filters": "; ".join((filters or {}).values()),
                "Took": duration(job),
                "Version": job["version"],
            }
        )
        if (name := titles.get(EXPERIMENT)) and isinstance(name, str):
            link(f"The experiment {name}", experiment_address(name, job["organism"]))
        related = {heading(name): parameters.get(name) for name in JOB_PARAMETERS}
        for label, other in {**related, "Part of": job["batch"]}.items():
            if other:
                link(f"{label}: {titles.get(other, other)}", f"/jobs/{other}")
