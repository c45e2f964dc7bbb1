"""Sign-ins to the web page, and one-time links that lead to one.

A session's secret is not the member's token, and opens no API route. Only its hash is stored, with
a seal that breaks when the token behind it is renewed or revoked.
"""

import hashlib
import hmac
import secrets
import threading

from pathloom.errors import AuthenticationError
from pathloom_service.auth.members import FIRST_ADMIN, Member
from pathloom_service.settings import settings
from pathloom_service.store import members

SESSION_SECONDS = 30 * 24 * 3600
LINK_SECONDS = 600

# Two browsers that bring the same link must not both find it.
_redeeming = threading.Lock()


def begin(member: Member, key: str) -> str:
    """The secret of a new session, tied to a ``key`` that the browser keeps apart from it."""
    return _open(member, f"{secrets.token_urlsafe(24)}.{_hash(key)}", is_link=False)


def require_key(secret: str, key: str) -> None:
    if not key or secret.partition(".")[2] != _hash(key):
        raise AuthenticationError("This is not the browser that signed in. Sign in again.")


def issue_link(member: Member) -> str:
    """A code that signs one browser in as this member."""
    return _open(member, secrets.token_urlsafe(24), is_link=True)


def redeem(code: str) -> Member:
    with _redeeming:
        member = _find(code, is_link=True)
        end(code)
    return member


def member_of(secret: str) -> Member:
    """Who is signed in, with the role that they have now."""
    return _find(secret, is_link=False)


def end(secret: str) -> None:
    members.close_session(_hash(secret))


def _open(member: Member, secret: str, is_link: bool) -> str:
    seal = _seal(secret, member.name, members.token_hash(member.name))
    seconds = LINK_SECONDS if is_link else SESSION_SECONDS
    members.open_session(_hash(secret), member.name, seal, is_link, seconds)
    return secret


def _find(secret: str, is_link: bool) -> Member:
    for row in members.sessions(_hash(secret), is_link) if secret else ():
        if hmac.compare_digest(row["seal"], _seal(secret, row["name"], row["token_hash"])):
            return Member(row["name"], row["role"])
    raise AuthenticationError("This sign-in has ended. Sign in again.")


def _seal(secret: str, name: str, token_hash: str | None) -> str:
    first = settings().admin_token
    credential = first.get_secret_value() if first and name == FIRST_ADMIN else token_hash
    if credential is None:
        raise AuthenticationError("Your token was revoked. Ask an admin for a new one.")
    return hmac.new(secret.encode(), credential.encode(), "sha256").hexdigest()


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
