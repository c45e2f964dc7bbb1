"""A job on a lab's service, as the client sees it."""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pathloom.client.connection import route
from pathloom.errors import JobError, UnavailableError
from pathloom.model.findings import Findings
from pathloom.runtime.progress import announce

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.client.lab import Lab
    from pathloom.result import Result

Record = dict[str, Any]

ENDED = ("succeeded", "failed", "cancelled")
OUTAGE_PATIENCE_SECONDS = 180


class Job:
    """A job on the service. ``record`` is how it stood when it was last asked for."""

    def __init__(self, lab: "Lab", record: Record) -> None:
        self.lab = lab
        self.id: str = record["id"]
        self.record = record
        self._connection = lab.connection

    def __repr__(self) -> str:
        return f"<Job {self.id}: {self.record['method']}, {self.record['state']}, {self.url}>"

    @property
    def url(self) -> str:
        """Its web page."""
        return f"{self._connection.url}/jobs/{self.id}"

    @property
    def state(self) -> str:
        """queued, running, succeeded, failed or cancelled, as of now."""
        if self.record["state"] not in ENDED:
            self._update("GET")
        return str(self.record["state"])

    @property
    def request(self) -> Record:
        """What was ``asked``, the resolved ``inputs``, ``verdicts``, ``notes`` and ``parts``."""
        return dict(self._connection.json("GET", route("jobs", self.id, "request")))

    @property
    def verdicts(self) -> "pd.DataFrame":
        """What became of each name that was given."""
        return as_frame(self.record.get("verdicts") or self.request["verdicts"])

    @property
    def datasets(self) -> "pd.DataFrame":
        """The versions of datasets that it pins, and whether each is still current."""
        return as_frame(self._connection.json("GET", route("jobs", self.id, "datasets")))

    @property
    def note_history(self) -> "pd.DataFrame":
        """Every note that was written on it, with its author and time."""
        return as_frame(self._connection.json("GET", route("jobs", self.id, "notes")))

    @property
    def parts(self) -> list["Job"]:
        """The jobs of a batch."""
        found = self._connection.json("GET", "jobs", batch=self.id, limit=10_000)
        return [Job(self.lab, record) for record in reversed(found)]

    def wait(self, timeout: float | None = None) -> "Job":
        """Wait until it has ended, announcing its progress and sitting out short outages."""
        return self._wait(timeout)

    def _wait(self, timeout: float | None, **query: Any) -> "Job":
        answered = time.monotonic()
        deadline = float("inf") if timeout is None else answered + timeout
        while self.record["state"] not in ENDED:
            try:
                self._update("GET", wait=min(1, max(deadline - time.monotonic(), 0)), **query)
                answered = time.monotonic()
                announce(self.record["stage"] or self.record["state"], self.record["progress"])
            except UnavailableError:
                if time.monotonic() > min(answered + OUTAGE_PATIENCE_SECONDS, deadline):
                    raise
                announce("Waiting for the service")
                time.sleep(0.5)
            if time.monotonic() >= deadline and self.record["state"] not in ENDED:
                raise TimeoutError(f"Job {self.id} is still {self.record['state']}.")
        return self

    def raw_result(self, timeout: float | None = None, today: bool = False) -> Record:
        """Wait, and return the result as the API gives it."""
        if self._wait(timeout, result=True, today=today).record["state"] != "succeeded":
            raise JobError(f"Job {self.id} has no result. {self.record['error']}")
        found = self.record.pop("result", None)
        return dict(
            found or self._connection.json("GET", route("jobs", self.id, "result"), today=today)
        )

    def result(self, timeout: float | None = None, today: bool = False) -> "Result | Findings":
        """Wait, and return a ``Result`` for a network or ``Findings`` for any other job.

        It is always as it was when the job finished. ``today`` adds columns with what the lab
        knows now.
        """
        from pathloom.client.json_tables import table_from_json
        from pathloom.result import Result

        found = self.raw_result(timeout, today)
        tables: Record = {name: table_from_json(each) for name, each in found["tables"].items()}
        if found["is_network"]:
            return Result.from_tables(tables, found["summary"])
        return Findings(tables, found["summary"])

    def export(
        self,
        format: str,
        table: str | None = None,
        today: bool = False,
        *,
        top: int | None = None,
        title: str | None = None,
        size: float | str | None = None,
        colour: str | None = None,
    ) -> bytes:
        """The content of a file, as ``pathloom.export`` gives it; or with ``today``'s knowledge."""
        picture = {"top": top, "title": title, "size": size, "colour": colour}
        path = route("jobs", self.wait().id, "export", format)
        return self._connection.send("GET", path, table=table, today=today, **picture).content

    def annotate(
        self, note: str | None = None, add_tags: Iterable[str] = (), remove_tags: Iterable[str] = ()
    ) -> "Job":
        return self._update(
            "PATCH", body={"note": note, "add_tags": add_tags, "remove_tags": remove_tags}
        )

    def cancel(self) -> "Job":
        """Stop it, unless another member waits for it too."""
        return self._update("POST", "cancel")

    def again(self, today: bool = False) -> "Job":
        """Run it anew, on the data that it read or on ``today``'s."""
        path = route("jobs", self.id, "again")
        return Job(self.lab, self._connection.json("POST", path, today=today))

    def preview_deletion(self) -> Record:
        """What ``delete`` would remove, and what it would keep for whom."""
        return dict(self._connection.json("GET", route("jobs", self.id, "deletion")))

    def delete(self) -> None:
        """Give up your claim. The result goes when no one claims it and no job reads it."""
        self._connection.send("DELETE", route("jobs", self.id))

    def _update(self, verb: str, *action: str, body: Any = None, **query: Any) -> "Job":
        self.record |= self._connection.json(verb, route("jobs", self.id, *action), body, **query)
        return self


def as_frame(records: list[Record]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(records)
