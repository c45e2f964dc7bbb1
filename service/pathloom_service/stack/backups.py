"""Copy the stack's own database to a file, and back.

A backup is a zip of one `neo4j-admin` dump. The zip adds a checksum, which the dump lacks.
"""

import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from zipfile import BadZipFile, ZipFile

from pathloom.errors import ConflictError, InputError, PathloomError
from pathloom.runtime.home import home
from pathloom_service.settings import read_settings
from pathloom_service.stack import database, readiness
from pathloom_service.stack.lifecycle import Status, down, status, up
from pathloom_service.stack.notices import say
from pathloom_service.stack.programs import Layout
from pathloom_service.stack.state import State, folder, home_lock
from pathloom_service.stack.supervision import Supervisor
from pathloom_service.store import space

DUMP = f"{database.DATABASE}.dump"


def backup(file: Path, *, overwrite: bool = False) -> None:
    """Write the whole graph to ``file``. Neo4j pauses meanwhile; the rest keeps running."""
    _require_own_neo4j("dump")
    if not _has_database():
        raise InputError(f"There is no database in {home()} yet. Is PATHLOOM_HOME right?")
    if file.is_dir():
        raise InputError(f"{file} is a folder. Name the backup's file, such as lab.zip.")
    if file.exists() and not overwrite:
        raise ConflictError(f"{file} exists. Choose another name, or add --overwrite.")
    try:
        with home_lock(), TemporaryDirectory(prefix=".backup-", dir=file.parent) as name:
            scratch = Path(name).resolve()
            _require_room(scratch)
            with _neo4j_paused():
                say("Copying the database")
                database.admin(
                    folder("neo4j"), "database", "dump", database.DATABASE, f"--to-path={scratch}"
                )
            draft = scratch / "backup.zip"
            draft.touch(mode=0o600)
            with ZipFile(draft, "w") as archive:
                archive.write(scratch / DUMP, DUMP)
            draft.replace(file)
    except OSError as error:
        raise InputError(f"Cannot write {file}: {error.strerror}. Choose another place.") from None


def restore(file: Path, *, overwrite: bool = False) -> Status:
    """Start the stack on the graph in ``file``. If that fails, the earlier graph stays."""
    _require_own_neo4j("load")
    with home_lock():
        if _has_database() and not overwrite:
            raise ConflictError(
                f"{home()} already has a database, which the backup would replace. "
                "Add --overwrite, or set PATHLOOM_HOME to a new folder."
            )
        with TemporaryDirectory(prefix="restoring-", dir=folder("neo4j")) as scratch:
            say(f"Unpacking {file}")
            _unpack(file, Path(scratch))
            return _start_on(Path(scratch, "data"))


def _unpack(file: Path, root: Path) -> None:
    try:
        with ZipFile(file) as archive:
            archive.extract(DUMP, root)
        database.admin(root, "database", "load", database.DATABASE, f"--from-path={root}")
    except OSError as error:
        raise InputError(f"Cannot unpack {file}: {error.strerror}. Nothing has changed.") from None
    except (BadZipFile, KeyError, EOFError, zlib.error, PathloomError) as error:
        raise InputError(
            f"{file} is damaged, or is not from `pathloom backup`. Nothing has changed. "
            f"The cause: {error.args[0] if error.args else 'it ends early'}"
        ) from None


def _start_on(restored: Path) -> Status:
    live = folder("neo4j") / "data"
    running = Supervisor(State.read()).pids()
    down()
    # Outside the scratch folder, so that no failure here can delete the earlier graph.
    earlier = Path(mkdtemp(prefix="replaced-", dir=live.parent)) / "data"
    if live.exists():
        live.rename(earlier)
    restored.rename(live)
    try:
        started = up()
    except BaseException:
        say("Undoing the restore")
        down()
        shutil.rmtree(live)
        if earlier.exists():
            earlier.rename(live)
        earlier.parent.rmdir()
        if running:
            up(list(running))
        raise
    shutil.rmtree(earlier.parent)
    return started


@contextmanager
def _neo4j_paused() -> Iterator[None]:
    if any(program.state == "unsupervised" for program in status().programs.values()):
        up()
    running = Supervisor(State.read()).pids() or {}
    # A store that was not shut down cleanly cannot be dumped until Neo4j has recovered it.
    if "neo4j" not in running:
        up(["neo4j"])
    layout = Layout(read_settings(), State.read())
    readiness.wait(layout, ["neo4j"], started=[])
    down(["neo4j"] if running else None)
    try:
        yield
    finally:
        if "neo4j" in running:
            Supervisor(layout.state).start("neo4j")
            readiness.wait(layout, running, started=["neo4j"])


def _require_room(place: Path) -> None:
    """A backup must not be what fills the database's disk. It is no larger than the store."""
    store = home() / "neo4j/data/databases" / database.DATABASE
    if place.stat().st_dev == store.stat().st_dev:
        size = sum(file.stat().st_size for file in store.rglob("*"))
        needed = read_settings().min_free_mb + size / 2**20
        if space.shortage(place, needed):
            raise InputError(
                f"A backup on the database's own disk needs {needed:,.0f} MB free. "
                "Free some space, or choose another disk."
            )


def _has_database() -> bool:
    return (home() / "neo4j/data/databases" / database.DATABASE).exists()


def _require_own_neo4j(action: str) -> None:
    if read_settings().neo4j_url:
        raise InputError(
            "PATHLOOM_NEO4J_URL points at a Neo4j whose files Pathloom does not manage. "
            f"Stop that server and run `neo4j-admin database {action}` on its machine."
        )
