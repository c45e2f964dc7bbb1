"""Members and their sign-ins, as stored. Tokens and secrets come here only as hashes."""

from pathloom_service.store import database
from pathloom_service.store.records import Row


def ensure_admin(name: str) -> None:
    database.run("ensure_admin", name=name)


def add(name: str, role: str, token_hash: str) -> bool:
    """False if the name is taken."""
    return bool(database.value("add_member", name=name, role=role, token_hash=token_hash))


def change(name: str, **changes: str | None) -> None:
    database.run("change_member", name=name, changes=changes)


def everyone(first_admin: str) -> list[Row]:
    return database.run("members", first_admin=first_admin)


def with_token(token_hash: str) -> Row | None:
    return next(iter(database.run("member_by_token", token_hash=token_hash)), None)


def token_hash(name: str) -> str | None:
    return database.value("credential", member=name)


def open_session(hash: str, member: str, seal: str, is_link: bool, seconds: int) -> None:
    given = {"hash": hash, "member": member, "seal": seal, "is_link": is_link, "seconds": seconds}
    database.run("open_session", **given)


def sessions(hash: str, is_link: bool) -> list[Row]:
    """Each with its ``seal``, and its member's ``name``, ``role`` and ``token_hash``."""
    return database.run("find_session", hash=hash, is_link=is_link)


def close_session(hash: str) -> None:
    database.run("close_session", hash=hash)
