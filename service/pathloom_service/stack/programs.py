"""How each program of a home is run, given its settings and its state."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, SecretStr

from pathloom.errors import ConflictError
from pathloom.runtime.home import home
from pathloom_service.release import own_code
from pathloom_service.settings import Settings
from pathloom_service.stack import database, provision
from pathloom_service.stack.state import LOOPBACK, State, folder, why_not_bindable, write_private
from pathloom_service.stack.supervision import PROGRAMS, UPKEEP

MODULES = {
    "service": "pathloom_service.api",
    "worker": "pathloom_workers",
    UPKEEP: "pathloom_service.stack.upkeep",
}
LISTENERS = ("neo4j", "redis", "service")
REDIS_CONFIGURATION = """\
bind {host}
port {port}
requirepass {password}
save ""
appendonly no
set-proc-title no
"""


class Launch(BaseModel):
    """All that decides how a program runs, so a program needs a restart when this changes."""

    command: list[str]
    folder: Path
    environment: dict[str, str] = {}
    files: dict[str, str] = {}
    code: str | None = None

    @classmethod
    def read(cls, program: str) -> "Launch":
        return cls.model_validate_json((home() / f"run/{program}.json").read_bytes())

    def is_current(self, program: str) -> bool:
        return (home() / f"run/{program}.json").exists() and Launch.read(program) == self

    def save(self, program: str) -> None:
        for name, text in self.files.items():
            write_private(self.folder / name, text)
        write_private(home() / f"run/{program}.json", self.model_dump_json(indent=2))


@dataclass
class Layout:
    settings: Settings
    state: State

    @property
    def programs(self) -> list[str]:
        """The programs to run: all but the servers that the settings place elsewhere."""
        elsewhere = {"neo4j": self.settings.neo4j_url, "redis": self.settings.redis_url}
        elsewhere[UPKEEP] = elsewhere["neo4j"]
        return [program for program in PROGRAMS if not elsewhere.get(program)]

    def choose_port(self, program: str) -> None:
        """Settle the port of a program that is not listening, or is to listen on another."""
        if port := self.fixed_port(program):
            if reason := why_not_bindable(self.host(program), port):
                raise ConflictError(
                    f"The {program} cannot listen on {self.host(program)} port {port}: {reason}. "
                    "Free that port, or set another."
                )
            self.state.ports[program] = port
        elif program in LISTENERS:
            self.state.choose_port(program)

    def fixed_port(self, program: str) -> int | None:
        given = self.settings
        return {"neo4j": given.bolt_port, "redis": given.redis_port, "service": given.port}.get(
            program
        )

    def host(self, program: str) -> str:
        given = self.settings
        return {"neo4j": given.bolt_host, "redis": given.redis_host, "service": given.host}[program]

    def address(self, program: str, *, listening: bool = False) -> str:
        """The `host:port` on which a program listens, or at which this machine reaches it."""
        host = self.host(program)
        if not listening:
            host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
        return f"{f'[{host}]' if ':' in host else host}:{self.state.ports[program]}"

    def environment(self) -> dict[str, str]:
        values = {"admin_token": self.state.admin_token} | self._given()
        values["port"] = self.state.ports["service"]
        if "neo4j" in self.programs:
            values |= {
                "neo4j_url": f"bolt://{self.address('neo4j')}",
                "neo4j_user": "neo4j",
                "neo4j_password": self.state.neo4j_password,
                "neo4j_database": database.DATABASE,
                "neo4j_folder": home() / "neo4j/data",
            }
        if "redis" in self.programs:
            values["redis_url"] = f"redis://:{self.state.redis_password}@{self.address('redis')}/0"
        return _variables(values)

    def _given(self) -> dict[str, Any]:
        given = self.settings.model_dump(
            exclude={"start_seconds"}, exclude_unset=True, exclude_none=True
        )
        return {"home": home(), **given}

    def launch(self, program: str) -> Launch:
        if program == "neo4j":
            text = database.configuration(self.settings, self.address("neo4j", listening=True))
            return Launch(
                command=database.server_command(folder("neo4j"), self.settings),
                folder=folder("neo4j"),
                environment={"LC_ALL": "C.UTF-8"},
                files={"neo4j.conf": text},
            )
        if program == "redis":
            text = REDIS_CONFIGURATION.format(
                host=self.host("redis"),
                port=self.state.ports["redis"],
                password=self.state.redis_password,
            )
            return Launch(
                command=[str(provision.redis_server()), "redis.conf"],
                folder=folder("run"),
                files={"redis.conf": text},
            )
        environment = _variables(self._given()) if program == UPKEEP else self.environment()
        # With a heap for each thread, what one thread frees is of no use to the others.
        environment |= {"MALLOC_ARENA_MAX": "1"}
        command = module_command(program)
        return Launch(command=command, folder=home(), environment=environment, code=own_code())


def _variables(values: dict[str, Any]) -> dict[str, str]:
    return {
        f"PATHLOOM_{name.upper()}": (
            value.get_secret_value() if isinstance(value, SecretStr) else str(value)
        )
        for name, value in values.items()
    }


def module_command(program: str) -> list[str]:
    return [sys.executable, "-P", "-m", MODULES[program]]
