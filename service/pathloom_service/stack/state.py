"""What a home keeps between starts: its generated secrets and its ports."""

import random
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from secrets import token_hex
from tempfile import NamedTemporaryFile
from typing import Self

from filelock import BaseFileLock, FileLock
from pydantic import BaseModel, Field

from pathloom.errors import InputError
from pathloom.runtime.home import home

LOOPBACK = "127.0.0.1"
# Below the range of outgoing connections, which could otherwise take a port during a restart.
PORTS = range(20_000, 32_000)

new_secret = partial(token_hex, 32)
_reserved: dict[int, socket.socket] = {}


class State(BaseModel):
    admin_token: str = Field(default_factory=new_secret, repr=False)
    neo4j_password: str = Field(default_factory=new_secret, repr=False)
    redis_password: str = Field(default_factory=new_secret, repr=False)
    supervisor_password: str = Field(default_factory=new_secret, repr=False)
    ports: dict[str, int] = {}

    @classmethod
    def read(cls) -> Self:
        path = home() / "secrets.json"
        return cls.model_validate_json(path.read_bytes()) if path.exists() else cls()

    def save(self) -> None:
        write_private(home() / "secrets.json", self.model_dump_json(indent=2))

    def choose_port(self, program: str) -> None:
        """Keep the port that a stopped program had, unless something else has taken it."""
        if program not in self.ports or not _reserve(self.ports[program]):
            self.ports[program] = next(
                port
                for port in random.SystemRandom().sample(PORTS, len(PORTS))
                if port not in self.ports.values() and _reserve(port)
            )


@contextmanager
def reserving_ports() -> Iterator[None]:
    """Keep the ports that are chosen meanwhile from other stacks, until this one has bound them."""
    try:
        yield
    finally:
        while _reserved:
            _reserved.popitem()[1].close()


def _reserve(port: int) -> bool:
    """Programs listen on TCP, so the UDP port of the same number serves as a lock on it."""
    if port not in _reserved:
        lock = socket.socket(type=socket.SOCK_DGRAM)
        try:
            lock.bind((LOOPBACK, port))
        except OSError:
            lock.close()
            return False
        _reserved[port] = lock
    return not why_not_bindable(LOOPBACK, port)


def why_not_bindable(host: str, port: int) -> str | None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        return str(error.strerror).partition(" (")[0]
    return None


def folder(name: str) -> Path:
    """A folder of the home that only its owner can enter."""
    path = home() / name
    try:
        home().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot create {path}: {error.strerror}. Set PATHLOOM_HOME to a folder of your own."
        ) from None
    return path


def write_private(path: Path, text: str) -> None:
    """Replace a file in one step with one that only its owner can read."""
    with NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
    Path(draft.name).replace(path)


def home_lock() -> BaseFileLock:
    """Held while the stack is being changed. A process may take it again."""
    return FileLock(folder("run") / "lock", is_singleton=True)
