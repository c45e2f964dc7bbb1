"""Talk to a lab's service."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathloom.client.connection import Connection, route
from pathloom.client.experiments import experiment_files
from pathloom.client.job import Job, Record, as_frame
from pathloom.errors import InputError
from pathloom.formats.options import FILE_ROLES
from pathloom.inputs import NAMED_INPUTS, PROTEIN_INPUTS
from pathloom.model.protein_values import Values, as_values, plain
from pathloom.runtime.folders import files_of

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.result import Result

# What `submit` takes beside the declared inputs. Every other keyword is a parameter of the method.
SETTINGS = (
    "interactome",
    "subgraph",
    "context",
    "use_corrections",
    "use_observations",
    "ambiguous",
    "strict",
    "force",
    "note",
    "tags",
)


def connect(url: str | None = None, token: str | None = None) -> "Lab":
    """The lab at ``url``, or at PATHLOOM_URL with PATHLOOM_TOKEN, or else the local stack.

    Parameters
    ----------
    url
        The address of a lab's service.
    token
        Your token for it.
    """
    return Lab(Connection(url, token))


class Lab:
    def __init__(self, connection: Connection) -> None:
        self.connection = connection

    def __repr__(self) -> str:
        return f"<Lab at {self.connection.url}>"

    def submit(self, method: str, **given: Any) -> Job:
        """Submit a reconstruction, or get the stored job that equals it.

        It takes what ``pathloom.run`` takes, with stored things given by name. A list of proteins
        may also be a ``Path``, and a name in it ``list:NAME`` or a GO id. ``interactome`` names
        the network, ``subgraph`` restricts it, ``context`` names a cell type, and
        ``use_observations`` leaves out what the bench refuted. ``force`` runs the job even if an
        equal one is stored, and ``note`` and ``tags`` help the lab to find it.
        """
        request = {name: given.pop(name) for name in given.keys() & {*NAMED_INPUTS, *SETTINGS}}
        return self.start("reconstruction", method=method, parameters=given, **request)

    def start(self, kind: str, **request: Any) -> Job:
        """Submit any kind of job, such as ``batch``, ``evaluation`` or ``candidates``."""
        measured, reading = getattr(request.get("proteins"), "measured", None), list[str]()
        for role in request.keys() & {*PROTEIN_INPUTS, "candidates"}:
            if isinstance(request[role], os.PathLike):
                as_role = role if role in FILE_ROLES else None
                found = self.read_list(request[role], role=as_role)
                request[role] = found["proteins"]
                reading += found["report"]["decisions"]
                measured = found["measured"] if role == "proteins" else measured
            elif not isinstance(request[role], str | None):
                request[role] = plain(as_values(request[role], role))
        request = self.with_background(request, request.get("method"), measured)
        given = {name: value for name, value in request.items() if value is not None}
        with experiment_files(given) as files:
            if files:
                path = route("experiments", "jobs", kind)
                return Job(self, self.connection.json_with_files(path, files, given))
        path = "jobs" if kind == "reconstruction" else route("jobs", kind)
        return Job(self, {"reading": reading, **self.connection.json("POST", path, given)})

    def with_background(
        self, request: Record, method: str | None, measured: Values | None
    ) -> Record:
        """The request, with all the rows of its hits' file as the background if it can use one."""
        if not measured or request.get("background") or request.get("strict"):
            return request
        methods = {each["name"]: each for each in self.connection.json("GET", "methods")}
        takes = methods.get(method, {}).get("takes", ())
        return request | {"background": plain(measured)} if "background" in takes else request

    def mechanism(
        self, table: Any, figure: str | os.PathLike[str] | None = None, **request: Any
    ) -> "Result":
        """Find what an experiment says was switched on or off, and through what, and wait.

        Parameters
        ----------
        table
            A stored experiment's name; or a file, a Series by name, a DataFrame with a column for
            each contrast, or a list of those, which are then stored as one experiment.
        figure
            A PNG, SVG or PDF file in which to draw the mechanism, if there is one.
        **request
            What ``pathloom.mechanism`` and ``read_experiment`` take, with stored things given by
            name; also ``interactome``, ``experiment``, ``note`` and ``tags``.
        """
        result: Any = self.start("mechanism", values=table, **request).result()
        if figure is not None and len(result.edges):
            result.save(figure)
        return result

    def job(self, id: str) -> Job:
        return Job(self, self.connection.json("GET", route("jobs", id)))

    def jobs(self, **filters: Any) -> "pd.DataFrame":
        """The lab's jobs, newest first: by owner, state, method, protein, tag, since and more."""
        return as_frame(self.connection.json("GET", "jobs", **filters))

    def observe(
        self,
        proteins: str | Iterable[str] | os.PathLike[str],
        outcome: str | None = None,
        *,
        sign: int | str | None = None,
        seen: int | str | None = None,
        readout: str | None = None,
        note: str | None = None,
        context: str | None = None,
        job: Job | str | None = None,
        interactome: str | None = None,
        sheet: str | None = None,
        columns: dict[str, str | int] | None = None,
    ) -> "pd.DataFrame":
        """Record what the bench said, and return the new observations.

        Parameters
        ----------
        proteins
            One protein, the two of an interaction, or the ``Path`` of a spreadsheet of many.
        outcome
            "confirmed", "refuted" or "inconclusive".
        sign
            1 if the first protein activates the second, or -1 if it inhibits it. This corrects the
            signed network, or adds the arc to it, for all of the lab's later jobs.
        seen, readout
            What losing the protein did ("up", "down" or "no effect"), and to what. This scores the
            prediction of the ``job``, and needs no outcome.
        note, context
            What was seen; and where and how, such as the cell line and the assay.
        job
            The job that proposed it.
        interactome
            In which to look names up; by default that of the job, or the lab's only one.
        sheet, columns
            For a spreadsheet, as in ``pathloom.read_observations``.
        """
        said = {"outcome": outcome, "note": note, "context": context}
        said["job"] = job.id if isinstance(job, Job) else job
        if isinstance(proteins, os.PathLike):
            if sign or seen is not None or readout:
                raise InputError("A sign, a direction or a readout goes with names, not a file.")
            chosen = [f"{role}={title}" for role, title in (columns or {}).items()]
            reading = {"sheet": sheet, "columns": chosen, "interactome": interactome}
            answer = self.connection.upload(
                "observations/file", "file", [Path(proteins)], **said, **reading
            )
        else:
            one = {
                "proteins": proteins,
                "sign": sign,
                "seen": seen,
                "readout": readout or "",
                **{name: text for name, text in said.items() if text},
            }
            body = {"observations": [one], "interactome": interactome}
            answer = self.connection.json("POST", "observations", body)
        table = as_frame(answer["observations"])
        table.attrs["notes"] = answer["notes"]
        return table

    def observations(self, protein: str | None = None, **filters: Any) -> "pd.DataFrame":
        """What the bench said, oldest first: by protein, job, author, outcome or organism.

        ``withdrawn=True`` adds those that were withdrawn.
        """
        return as_frame(self.connection.json("GET", "observations", protein=protein, **filters))

    def withdraw(self, observations: str | Iterable[str], reason: str) -> "pd.DataFrame":
        """Have the observations of these ids count no longer. For their author and admins."""
        body = {"ids": observations, "reason": reason}
        return as_frame(self.connection.json("POST", "observations/withdrawal", body))

    def protein(self, name: str, interactome: str | None = None) -> Record:
        """What the lab has ``predicted``, ``measured`` and ``observed`` about a protein."""
        return dict(self.connection.json("GET", route("proteins", name), interactome=interactome))

    def query(self, cypher: str, /, **parameters: Any) -> "pd.DataFrame":
        """Run read-only Cypher, or a named query."""
        from pathloom.client.json_tables import table_from_json

        body = {"cypher": cypher, "parameters": parameters}
        return table_from_json(self.connection.json("POST", "query", body))

    def load(self, kind: str, *paths: str | os.PathLike[str], **options: Any) -> Record:
        """Load files, or a folder's files, as an interactome, names, pathways, go and so on."""
        files = files_of(map(Path, paths), kind)
        loaded: Record = self.connection.upload(route("datasets", kind), "files", files, **options)
        return loaded

    def datasets(self) -> "pd.DataFrame":
        return as_frame(self.connection.json("GET", "datasets"))

    def pathways(self) -> "pd.DataFrame":
        return as_frame(self.connection.json("GET", "pathways"))

    def preview_deletion(self, kind: str, name: str, **options: Any) -> Record:
        """What ``delete_dataset`` would do with these options, and to whose work."""
        path = route("datasets", kind, name, "deletion")
        return dict(self.connection.json("GET", path, **options))

    def delete_dataset(self, kind: str, name: str, **options: Any) -> None:
        """Delete a dataset, or your own pathways of a source.

        An interactome that has jobs needs ``keep_jobs=True``, or ``with_jobs=True`` to delete your
        own. Other members' jobs and pathways go only if an admin names them in ``work_of``.
        """
        self.connection.send("DELETE", route("datasets", kind, name), **options)

    def look_up(self, names: Iterable[str], interactome: str | None = None) -> "pd.DataFrame":
        """The verdict that each name would get in a job."""
        return as_frame(
            self.connection.json("POST", "names", {"names": names, "interactome": interactome})
        )

    def read_list(self, path: str | os.PathLike[str], **options: Any) -> Record:
        """A file's ``proteins``, as ``submit`` takes them, and the ``report`` of reading it."""
        found = self.connection.upload("lists/read", "file", [Path(path)], **options)
        names, values = found["names"], found["values"]
        proteins = names if values is None else dict(zip(names, values, strict=True))
        return {"proteins": proteins, "measured": found["measured"], "report": found["report"]}

    def inspect(
        self, path: str | os.PathLike[str], kind: str | None = None, **options: Any
    ) -> Record:
        """How the lab would read a file: its ``columns``, ``rows``, ``counts`` and any ``refusal``.

        Parameters
        ----------
        path
            The file, which is not stored.
        kind
            What to read it as, such as list or interactome; by default the likeliest.
        **options
            The options of that kind of load, such as ``contrast`` or ``sign_column``.
        """
        found: Record = self.connection.upload(
            "files/inspect", "file", [Path(path)], kind=kind, **options
        )
        return found
