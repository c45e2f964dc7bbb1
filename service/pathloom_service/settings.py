"""Settings, from ``PATHLOOM_*`` environment variables and then ``settings.env`` in the home."""

import os
from datetime import time
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from platformdirs import user_cache_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from pathloom.errors import InputError
from pathloom.model.parameters import describe_faults
from pathloom.runtime.home import home

PathFromHome = Annotated[Path, AfterValidator(lambda path: home() / path.expanduser())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="PATHLOOM_", extra="ignore", env_ignore_empty=True, use_attribute_docstrings=True
    )

    neo4j_url: str | None = None
    """The Bolt address of an existing Neo4j 5.26. Without it, `pathloom up` runs its own."""
    neo4j_user: str = "neo4j"
    """The login to Neo4j."""
    neo4j_password: SecretStr = SecretStr("")
    """Its password. `pathloom up` generates one for its own Neo4j."""
    neo4j_database: str = "neo4j"
    """The database that holds the lab's graph."""
    redis_url: SecretStr | None = None
    """The URL of an existing Redis, with its password. Without it, `pathloom up` runs its own."""
    admin_token: SecretStr | None = Field(None, min_length=32)
    """The token of the member `admin`. `pathloom up` generates one."""
    host: str = "127.0.0.1"
    """The address on which the service listens."""
    port: int | None = Field(None, ge=1, le=65535)
    """The service's port. By default `pathloom up` finds a free one; `pathloom serve` uses 8470."""
    worker_processes: int = Field(default_factory=lambda: min(os.cpu_count() or 1, 8), ge=1)
    """How many jobs a worker runs at once; by default one for each core, up to 8."""
    worker_start_method: Literal["fork", "spawn"] | None = None
    """How a worker starts its processes; by default fork on Linux and spawn on macOS."""
    short_seconds: float = Field(10, gt=0)
    """How long a job may stay in the one further process that a worker keeps for short work."""

    bolt_host: str = "127.0.0.1"
    """The address on which the stack's own Neo4j listens."""
    bolt_port: int | None = Field(None, ge=1, le=65535)
    """The port of the stack's own Neo4j. Without it, `pathloom up` finds a free one."""
    redis_host: str = "127.0.0.1"
    """The address on which the stack's own Redis listens."""
    redis_port: int | None = Field(None, ge=1, le=65535)
    """The port of the stack's own Redis. Without it, `pathloom up` finds a free one."""
    neo4j_heap_mb: int = Field(2048, ge=512)
    """The most memory that the stack's own Neo4j uses for queries and transactions."""
    neo4j_page_cache_mb: int = Field(1024, ge=16)
    """The most memory that it uses to cache the graph."""
    start_seconds: float = Field(900, gt=0)
    """How long `pathloom up` waits for the stack to become ready."""
    cache: Path = Field(default_factory=lambda: user_cache_path("pathloom"))
    """Where Neo4j, and any missing Java, Maven or Redis, are kept; by default the user's cache."""
    backup_folder: PathFromHome | None = None
    """Where scheduled backups go, best on another disk. Without it, none are made."""
    backup_hours: float = Field(24, ge=0.001, le=24 * 366)
    """The hours from one scheduled backup to the next."""
    backup_at: Annotated[time, AfterValidator(lambda at: at.replace(tzinfo=None))] = time(3)
    """The server's time of day from which those hours are counted, such as 03:00."""
    backup_keep: int = Field(7, ge=1)
    """How many scheduled backups are kept."""

    lease_seconds: float = Field(30, gt=0)
    """How long a silent worker keeps its job before another takes over."""
    max_attempts: int = Field(3, ge=1)
    """How many times a job may lose its worker before it fails."""
    job_seconds: float = Field(3600, gt=0)
    """The time limit of a job."""
    job_memory_mb: int = Field(4096, gt=0)
    """The memory limit of the process that runs a job."""
    max_predictions: int = Field(100_000, gt=0)
    """The most predictions that a job may store."""
    max_batch_jobs: int = Field(5000, gt=0)
    """The most jobs that one submission may fan out to."""
    max_upload_mb: int = Field(2048, gt=0)
    """The largest upload, as sent."""
    read_memory_mb: int = Field(4096, gt=0)
    """The most memory that reading the files of one load may take."""
    read_seconds: float = Field(900, gt=0)
    """The most processor time that reading them may take."""
    min_free_mb: int = Field(256, ge=0)
    """With less than this free on the database's disk, nothing new is stored."""
    neo4j_folder: Path | None = None
    """A folder on the database's disk, whose space is watched. `pathloom up` sets its own."""
    query_seconds: float = Field(30, gt=0)
    """The time limit of a member's Cypher query."""
    query_rows: int = Field(200_000, gt=0)
    """The most rows that a query may return."""
    query_mb: int = Field(64, gt=0)
    """The largest answer that a query may return."""
    queries_in_flight: int = Field(4, ge=1)
    """How many members' queries may run at once."""


def settings_file() -> Path:
    return home() / "settings.env"


def read_settings() -> Settings:
    try:
        return Settings(_env_file=settings_file())
    except ValidationError as error:
        # The values may be secrets, so the message leaves them out.
        faults = describe_faults({**fault, "input": None} for fault in error.errors())
        raise InputError(
            f"A setting in {settings_file()} or PATHLOOM_* is wrong. {faults}"
        ) from None


settings = cache(read_settings)
