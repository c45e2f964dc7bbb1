"""Signing in and out. These are plain forms, so a stranger gets no WebSocket and no state."""

import re
from contextlib import suppress
from html import escape
from pathlib import Path
from string import Template
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.requests import HTTPConnection

from pathloom.errors import AuthenticationError, UnavailableError
from pathloom_service.auth import members, sessions
from pathloom_service.web.assets import NICEGUI, STATIC

SIGN_IN = "/sign-in"
KEY_HEADER, KEY_PARAMETER = "X-Pathloom-Key", "key"
PAGE = Template(Path(__file__).with_name("sign_in.html").read_text("utf-8"))
FAULTS = {
    "token": "This token is unknown or revoked. Ask an admin for a new one.",
    "link": "That link was used or has expired. Make another, or use your token.",
    "outage": "The lab's database is not answering. Try again shortly.",
}

Field = Annotated[str, Form()]
router = APIRouter()


def secret_of(request: HTTPConnection) -> str:
    return request.cookies.get(_cookie(request), "")


def key_of(request: HTTPConnection) -> str:
    return request.headers.get(KEY_HEADER) or request.query_params.get(KEY_PARAMETER, "")


@router.get(SIGN_IN)
async def form(next: str = "/", fault: str = "") -> Response:
    return HTMLResponse(
        PAGE.substitute(
            nicegui=NICEGUI,
            static=STATIC,
            next=escape(_own(next)),
            fault=escape(FAULTS.get(fault, "")),
        )
    )


@router.post(SIGN_IN)
def sign_in(
    request: Request, token: Field = "", code: Field = "", key: Field = "", next: Field = "/"
) -> Response:
    try:
        member = sessions.redeem(code) if code else members.authenticate(token.strip())
        secret = sessions.begin(member, key)
        sessions.end(secret_of(request))
    except (AuthenticationError, UnavailableError) as error:
        if code and _is_signed_in(request, key):
            # A spent link still shows its page to a browser that is signed in.
            return RedirectResponse(_own(next), 303)
        fault = "outage" if isinstance(error, UnavailableError) else "link" if code else "token"
        return RedirectResponse(f"{SIGN_IN}?{urlencode({'next': _own(next), 'fault': fault})}", 303)
    response = RedirectResponse(_own(next), 303)
    response.set_cookie(
        _cookie(request),
        secret,
        max_age=sessions.SESSION_SECONDS,
        httponly=True,
        samesite="lax",
        secure=request.headers["origin"].startswith("https:"),
    )
    return response


@router.post("/sign-out")
def sign_out(request: Request) -> Response:
    sessions.end(secret_of(request))
    response = RedirectResponse(SIGN_IN, 303)
    response.delete_cookie(_cookie(request))
    return response


def _is_signed_in(request: Request, key: str) -> bool:
    with suppress(AuthenticationError, UnavailableError):
        sessions.require_key(secret_of(request), key)
        return bool(sessions.member_of(secret_of(request)))
    return False


def _cookie(request: HTTPConnection) -> str:
    # Browsers share cookies among a host's ports, and each port may have a lab of its own.
    return f"pathloom-{request.url.port}" if request.url.port else "pathloom"


def _own(address: str) -> str:
    """The address if it is a path of this site, or else the first page."""
    return address if re.fullmatch(r"/(?![/\\])[!-~]*", address) else "/"
