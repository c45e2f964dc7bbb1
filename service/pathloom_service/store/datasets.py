"""Versions of datasets: written in batches, made current by one write, and kept while pinned."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from pathloom.errors import ConflictError, UnavailableError
from pathloom.knowledge.registry import dataset_kinds
from pathloom.knowledge.sources import Dataset
from pathloom.runtime.progress import announce
from pathloom_service.store import chunks, database
from pathloom_service.store.database import Transaction
from pathloom_service.store.records import Row
from pathloom_service.store.statements import filled

BATCH_ROWS = 20_000
PURGE_NODES = 1000
SERVICE = "service"
# Element ids by id.
Nodes = dict[str, str]

_loading_here: set[str] = set()


@dataclass(frozen=True)
class Version(Dataset):
    """A dataset in the store."""

    id: str

    @property
    def key(self) -> str:
        """What no two loads may share. An interactome's name is unique across organisms."""
        organism = "" if self.kind == "interactome" else self.organism
        return f"{self.kind}/{organism}/{self.name}"

    def table(self, name: str) -> pd.DataFrame:
        found = chunks.unpack(database.run("dataset_chunks", dataset=self.id, table=name))
        if name not in found:
            raise ConflictError(f"The {self.kind} {self.name!r} has been deleted or replaced.")
        return found[name]


def new_id() -> str:
    return secrets.token_hex(6)


def ready() -> list[Version]:
    return [Version(**row["dataset"]) for row in database.run("ready_datasets")]


def described() -> list[Row]:
    """The current datasets, with all that is recorded of them."""
    return [row["dataset"] for row in database.run("describe_datasets")]


def by_id(version: str) -> Version:
    """A version that is current, or that a job pins."""
    if not (rows := database.run("version_by_id", dataset=version)):
        raise ConflictError("A dataset has just been replaced or deleted. Try again.")
    return Version(**rows[0]["dataset"])


def jobs_on(dataset: Version) -> list[Row]:
    """The ``id``, ``kind`` and ``claimants`` of the jobs on this version, the newest first."""
    return database.run("jobs_on_dataset", dataset=dataset.id)


def count_readers(dataset: Version) -> int:
    return int(database.run("jobs_pinning", dataset=dataset.id)[0]["jobs"])


class Writer:
    """Writes the batches of one load."""

    def __init__(self, dataset: Version) -> None:
        self.dataset = dataset

    def tables(self, tables: Mapping[str, pd.DataFrame]) -> None:
        announce("Storing tables")
        for chunk in chunks.pack(tables):
            self._batch("add_dataset_chunk", None, chunk=chunk)

    def rows(
        self,
        statement: str,
        table: pd.DataFrame,
        what: str,
        ends: Mapping[str, Nodes] | None = None,
        **constants: Any,
    ) -> list[Row]:
        """Run a statement on a table's columns, batch by batch, with ids as nodes in ``ends``."""
        answers = []
        for start in range(0, len(table), BATCH_ROWS):
            announce(f"Writing {what}", start / len(table))
            rows = table.iloc[start : start + BATCH_ROWS]
            batch = columns(rows)
            for column, nodes in (ends or {}).items():
                batch[column] = [nodes[key] for key in batch[column]]
            answers.append(self._batch(statement, len(rows), rows=batch, **constants))
        return answers

    def nodes(self, statement: str, table: pd.DataFrame, what: str, **constants: Any) -> Nodes:
        answers = self.rows(statement, table, what, organism=self.dataset.organism, **constants)
        return dict(pair for each in answers for pair in each["pairs"])

    def finish(self, replaces: Version | None) -> None:
        announce("Finishing")
        self._batch("finish_dataset", 1, replaces=replaces and replaces.id)

    def _batch(self, statement: str, expected: int | None, /, **parameters: Any) -> Row:
        parameters["dataset"] = self.dataset.id

        def work(transaction: Transaction) -> Row:
            if not transaction.run("hold_dataset", dataset=self.dataset.id):
                raise ConflictError("The load was given up as abandoned. Run it again.")
            if statement == "finish_dataset":
                _switch_names(transaction, self.dataset)
            if expected is not None:
                return transaction.write(statement, expected, **parameters)
            transaction.run(statement, **parameters)
            return {}

        return database.atomically(work)


def columns(table: pd.DataFrame, names: Iterable[str] | None = None) -> dict[str, list[Any]]:
    """A table's columns as parameters, with null where a value is missing."""
    chosen = table.columns if names is None else names
    return {str(name): table[name].to_numpy(object, na_value=None).tolist() for name in chosen}


@contextmanager
def loading(dataset: Version, holder: str, details: Row) -> Iterator[Writer]:
    """Reserve a dataset's name. Unless the writer finishes, all that it wrote is removed."""
    _loading_here.add(dataset.id)
    try:
        for leftover in _abandoned(holder == SERVICE):
            if leftover.key == dataset.key:
                purge(leftover)
        properties = {**asdict(dataset), **details, "holder": holder}
        begun = database.run("begin_dataset", key=dataset.key, properties=properties)
        if begun[0]["id"] != dataset.id:
            raise ConflictError(f"The {dataset.kind} {dataset.name!r} is being loaded already.")
        yield Writer(dataset)
    finally:
        _loading_here.discard(dataset.id)
        # After an outage the sweeper does this.
        with suppress(UnavailableError):
            purge(dataset)


def retire(dataset: Version) -> None:
    """Take a dataset out of the lab. The jobs that pin it keep its tables."""

    def work(transaction: Transaction) -> None:
        transaction.write("retire_dataset", 1, dataset=dataset.id)
        _switch_names(transaction, dataset)

    database.atomically(work)
    purge(dataset)


def purge(dataset: Version) -> None:
    """Remove the relationships of a version that is not current, and its tables unless pinned."""
    if not database.run("abandon_dataset", dataset=dataset.id):
        return
    writes = footprints().get(dataset.kind, ())
    for label in {tail for tail, _, _ in writes}:
        remover = filled("purge_links", types="|".join(t for tail, t, _ in writes if tail == label))
        finder = filled("labelled_nodes", label=label)
        nodes = database.run(finder, organism=dataset.organism)[0]["nodes"]
        for start in range(0, len(nodes), PURGE_NODES):
            _repeat(remover, dataset=dataset.id, nodes=nodes[start : start + PURGE_NODES])
    database.run("mark_untidy")
    _remove_strays()
    database.run("keep_version", dataset=dataset.id)
    _remove_unpinned()


def sweep() -> None:
    """Remove abandoned loads, unpinned versions and stray nodes. Only the service calls this."""
    for dataset in _abandoned(in_service=True):
        purge(dataset)
    _remove_unpinned()
    _remove_strays()


def _switch_names(transaction: Transaction, dataset: Version) -> None:
    if dataset.kind == "names":
        transaction.run("mark_unnamed", organism=dataset.organism)


def footprints() -> dict[str, tuple[tuple[str, str, str], ...]]:
    """For each kind of dataset that has relationships: their types, between their ends' labels."""
    return {name: kind.writes for name, kind in dataset_kinds().items() if kind.writes}


def _remove_strays() -> None:
    labels = {end for writes in footprints().values() for each in writes for end in each[::2]}
    _repeat(filled("remove_strays", labels="|".join(sorted({*labels, "GeneSet"}))))


def _remove_unpinned() -> None:
    for finder, remover in (
        ("unused_snapshots", "remove_snapshots"),
        ("unpinned_versions", "remove_versions"),
    ):
        if ids := database.run(finder)[0]["ids"]:
            database.run(remover, ids=ids)


def _abandoned(in_service: bool) -> list[Version]:
    def is_abandoned(row: Row) -> bool:
        if row["state"] == "deleting":
            return True
        if row["holder"] == SERVICE:
            return in_service and row["dataset"]["id"] not in _loading_here
        return not row["held_by_job"]

    unfinished = database.run("unfinished_datasets")
    return [Version(**row["dataset"]) for row in unfinished if is_abandoned(row)]


def _repeat(statement: str, **parameters: Any) -> None:
    while True:
        rows = database.run(statement, limit=BATCH_ROWS, **parameters)
        if not rows or rows[0]["removed"] < BATCH_ROWS:
            return
