"""The lab's members, their roles and their tokens."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from typing import Literal, get_args

from pathloom.errors import (
    AuthenticationError,
    ConflictError,
    ForbiddenError,
    InputError,
    NotFoundError,
)
from pathloom_service.settings import settings
from pathloom_service.store import members
from pathloom_service.store.records import Row

Role = Literal["reader", "member", "admin"]
ROLES = get_args(Role)
FIRST_ADMIN = "admin"


@dataclass(frozen=True)
class Member:
    name: str
    role: Role

    def has(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)

    def require(self, role: Role, action: str) -> None:
        if not self.has(role):
            raise ForbiddenError(
                f"A {self.role} cannot {action}. Ask an admin for the role {role}."
            )

    def may_change(self, owner: str) -> bool:
        return self.has("admin") or (self.has("member") and owner == self.name)

    def require_ownership(self, owner: str, action: str) -> None:
        self.require("member", action)
        if not self.may_change(owner):
            raise ForbiddenError(f"Only its owner, {owner}, or an admin can {action}.")


def authenticate(token: str | None) -> Member:
    if not token:
        raise AuthenticationError("A token is needed: send `Authorization: Bearer TOKEN`.")
    first = settings().admin_token
    if first and secrets.compare_digest(_hash(token), _hash(first.get_secret_value())):
        return Member(FIRST_ADMIN, "admin")
    if found := members.with_token(_hash(token)):
        return Member(**found)
    raise AuthenticationError("This token is unknown or revoked. Ask an admin for a new one.")


def ensure_first_admin() -> None:
    members.ensure_admin(FIRST_ADMIN)


def everyone() -> list[Row]:
    return members.everyone(FIRST_ADMIN)


def add(admin: Member, name: str, role: Role) -> str:
    """Add a member, and return their token, which is shown only this once."""
    admin.require("admin", "add members")
    if not re.fullmatch(r"\w[\w.@ -]{0,63}", name):
        raise InputError("A member's name is up to 64 letters, digits, spaces and . @ - _.")
    token = _new_token()
    if not members.add(name, role, _hash(token)):
        raise ConflictError(f"{name} is a member already. Renew their token instead.")
    return token


def set_role(admin: Member, name: str, role: Role) -> None:
    admin.require("admin", "change roles")
    _change(name, role=role)


def renew_token(caller: Member, name: str) -> str:
    """Replace a member's token. Members may renew their own."""
    if caller.name != name:
        caller.require("admin", "renew another member's token")
    token = _new_token()
    _change(name, token_hash=_hash(token))
    return token


def revoke_token(caller: Member, name: str) -> None:
    if caller.name != name:
        caller.require("admin", "revoke another member's token")
    _change(name, token_hash=None)


def _change(name: str, **changes: str | None) -> None:
    if name == FIRST_ADMIN:
        raise ConflictError(f"{name} is always an admin. Its token is PATHLOOM_ADMIN_TOKEN.")
    if name not in (known := [member["name"] for member in everyone()]):
        raise NotFoundError.among("member", name, known)
    members.change(name, **changes)


def _new_token() -> str:
    return secrets.token_hex(32)


def _hash(token: str) -> str:
    # A fast hash is enough: 256 random bits cannot be guessed.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
