"""A home's supervisor, which restarts its programs and rotates their logs."""

import os
import shlex
import subprocess
import sys
import time
from collections.abc import Iterable
from http.client import HTTPException
from pathlib import Path
from typing import Any
from xmlrpc.client import Error as RpcError
from xmlrpc.client import ServerProxy

from pathloom.errors import UnavailableError
from pathloom.runtime.home import home
from pathloom_service.stack import processes
from pathloom_service.stack.state import LOOPBACK, State, folder, write_private

SUPERVISOR = "supervisor"
# It goes with the stack's own Neo4j, and is not one of the programs that people start by name.
UPKEEP = "upkeep"
PROGRAMS = ("neo4j", "redis", "service", "worker", UPKEEP)
# Neo4j writes a checkpoint as it stops. A job that loses its worker is simply run again.
GRACE_SECONDS = {"neo4j": 120, "redis": 5, "service": 10, "worker": 10, UPKEEP: 5}

# Control is over TCP because a Unix socket's path has a limit of about 100 bytes. Paths are
# relative to the home, so that none of its characters needs escaping.
HEAD = """\
[supervisord]
nodaemon = true
silent = true
logfile = logs/supervisor.log
logfile_maxbytes = 10MB
logfile_backups = 1
pidfile = run/supervisor.pid
childlogdir = logs
umask = 077

[inet_http_server]
port = {address}
username = pathloom
password = {password}

[rpcinterface:supervisor]
supervisor.rpcinterface_factory = supervisor.rpcinterface:make_main_rpcinterface
"""
PROGRAM = """
[program:{name}]
command = {launcher} {name}
autostart = false
autorestart = true
startsecs = 0
stopwaitsecs = {grace}
redirect_stderr = true
stdout_logfile = logs/{name}.log
stdout_logfile_maxbytes = 20MB
stdout_logfile_backups = 3
"""


def log_file(program: str) -> Path:
    return home() / "logs" / f"{program}.log"


class Supervisor:
    def __init__(self, state: State) -> None:
        self._address = f"{LOOPBACK}:{state.ports.get(SUPERVISOR)}"
        self._password = state.supervisor_password

    def pids(self) -> dict[str, int] | None:
        """The programs that are meant to run (0 between two lives); None without a supervisor."""
        try:
            pid = int((home() / "run/supervisor.pid").read_text())
            # After a crash, something else may have its port, and must not get the password.
            if SUPERVISOR not in processes.find(home(), among=[pid]):
                return None
            programs = self._call("getAllProcessInfo")
        except (OSError, ValueError, RpcError, HTTPException):
            return None
        return {each["name"]: each["pid"] for each in programs if each["statename"] != "STOPPED"}

    def launch(self) -> None:
        write_private(folder("run") / "supervisor.conf", self._configuration())
        folder("logs")
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("PATHLOOM_")}
        with log_file(SUPERVISOR).open("a") as log:
            daemon = subprocess.Popen(
                [sys.executable, "-Pm", "supervisor.supervisord", "-c", "run/supervisor.conf"],
                cwd=home(),
                env=inherited | processes.mark(home(), SUPERVISOR),
                stdin=subprocess.DEVNULL,
                stdout=log,
                # It reports here a log that it cannot write, and dies if it cannot report either.
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        while self.pids() is None:
            if daemon.poll() is not None:
                raise UnavailableError(f"The supervisor did not start. See {log_file(SUPERVISOR)}.")
            time.sleep(0.05)

    def is_current(self) -> bool:
        return (home() / "run/supervisor.conf").read_text("utf-8") == self._configuration()

    def _configuration(self) -> str:
        launcher = shlex.join([sys.executable, "-P", processes.__file__]).replace("%", "%%")
        return HEAD.format(address=self._address, password=self._password) + "".join(
            PROGRAM.format(name=name, launcher=launcher, grace=GRACE_SECONDS[name])
            for name in PROGRAMS
        )

    def start(self, program: str) -> None:
        self._call("startProcess", program, False)

    def stop(self, programs: Iterable[str]) -> None:
        """Stop programs for good, with all their descendants; the servers go last."""
        wanted = set(programs)
        for stage in (wanted & {"service", "worker", UPKEEP}, wanted & {"neo4j", "redis"}):
            # Asked again and again, since one that is between two lives ignores the request.
            while running := stage & (self.pids() or {}).keys():
                for program in running:
                    self._call("stopProcessGroup", program, False)
                time.sleep(0.1)
            if stage:
                processes.end(home(), stage, max(GRACE_SECONDS[program] for program in stage))

    def _call(self, method: str, *arguments: object) -> Any:
        with ServerProxy(f"http://pathloom:{self._password}@{self._address}/RPC2") as server:
            return getattr(server.supervisor, method)(*arguments)
