"""HTTP to a lab's service, with its errors raised as Pathloom's. Imports no pandas."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import orjson

from pathloom import errors
from pathloom.errors import AuthenticationError, InputError, PathloomError, UnavailableError
from pathloom.runtime.home import connection_file
from pathloom.runtime.progress import announce

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def route(*segments: str) -> str:
    """A path under the API, in which each segment stays one segment."""
    return "/".join(quote(segment, safe="").replace(".", "%2E") for segment in segments)


class Connection:
    def __init__(self, url: str | None = None, token: str | None = None) -> None:
        url, token = (
            url or os.environ.get("PATHLOOM_URL"),
            token or os.environ.get("PATHLOOM_TOKEN"),
        )
        local = json.loads(connection_file().read_text()) if connection_file().exists() else {}
        if not (url := url or local.get("url")):
            raise UnavailableError(
                "There is no local stack. Run `pathloom up`, or set PATHLOOM_URL."
            )
        self.url = url.rstrip("/")
        # The local stack's token goes to the local stack alone.
        token = token or (local["token"] if self.url == local.get("url") else None)
        if not token or not (token.isascii() and token.strip().isprintable()):
            raise AuthenticationError(f"{self.url} needs a valid token. Set PATHLOOM_TOKEN.")
        if not self.url.startswith(("http://", "https://")):
            raise InputError(f"{self.url!r} is no address. Start it with http:// or https://.")
        self._http = httpx.Client(
            base_url=f"{self.url}/api/",
            headers={"Authorization": f"Bearer {token.strip()}"},
            timeout=httpx.Timeout(None, connect=10),
            # Certificates take long to load, and a proxy cannot reach this machine's loopback.
            verify=self.url.startswith("https://"),
            trust_env=httpx.URL(self.url).host not in LOOPBACK,
        )

    def send(self, verb: str, path: str, body: Any = None, **query: Any) -> httpx.Response:
        content = None if body is None else _encoded(body)
        headers = {"Content-Type": "application/json"}
        with self._request(verb, path, query, content=content, headers=headers) as response:
            response.read()
            return response

    def json(self, verb: str, path: str, body: Any = None, **query: Any) -> Any:
        return orjson.loads(self.send(verb, path, body, **query).content or b"null")

    def upload(self, path: str, field: str, files: Sequence[Path], **query: Any) -> Any:
        """Send files, announce the service's progress, and return its answer."""
        with _opened(field, files) as parts:
            headers = {"Accept": "application/x-ndjson"}
            with self._request("POST", path, query, files=parts, headers=headers) as response:
                for line in response.iter_lines():
                    item = json.loads(line)
                    if "error" in item:
                        raise _error(item)
                    if "stage" not in item:
                        return item.get("result", item)
                    announce(item["stage"], item["progress"])
        raise UnavailableError("The service stopped during the load. Run it again.")

    def json_with_files(self, path: str, files: Sequence[Path], request: Any) -> Any:
        with _opened("files", files) as parts:
            form = {"request": _encoded(request).decode()}
            with self._request("POST", path, {}, files=parts, data=form) as response:
                return orjson.loads(response.read())

    @contextmanager
    def _request(
        self, verb: str, path: str, query: dict[str, Any], **content: Any
    ) -> Iterator[httpx.Response]:
        given = {name: value for name, value in query.items() if value is not None}
        try:
            with self._http.stream(verb, path, params=given, **content) as response:
                if not response.is_success:
                    response.read()
                    if response.headers.get("content-type") == "application/json":
                        raise _error(response.json())
                    raise UnavailableError(f"{self.url} answers {response.status_code}.")
                yield response
        except httpx.TransportError as error:
            raise UnavailableError(
                f"The service at {self.url} is not answering ({error}). "
                "Check `pathloom status`, or try again shortly."
            ) from None


def _encoded(body: Any) -> bytes:
    try:
        return orjson.dumps(body, _plain, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError as error:
        raise InputError(f"A value cannot be sent to the service: {error}.") from None


@contextmanager
def _opened(field: str, files: Sequence[Path]) -> Iterator[list[Any]]:
    announce("Uploading")
    with ExitStack() as stack:
        try:
            parts = [(field, (f.name, stack.enter_context(f.open("rb")))) for f in files]
        except OSError as error:
            raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from None
        yield parts


def _error(described: dict[str, str]) -> PathloomError:
    error: type[PathloomError] = getattr(errors, described.get("error", ""), PathloomError)
    return error(described.get("message", "The service gave no reason."))


def _plain(value: Any) -> Any:
    """Jobs as their ids, and any collection as a list."""
    return value.id if hasattr(value, "id") else list(value)
