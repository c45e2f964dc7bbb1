"""Which code this service or worker runs."""

from pathloom.runtime.release import source_digest


def own_code() -> str:
    """A digest of all the code of Pathloom that can shape a result."""
    return source_digest("pathloom", "pathloom_service.datasets", "pathloom_service.jobs")
