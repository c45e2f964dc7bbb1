"""Download one file, whole and checked, or not at all."""

import time
from pathlib import Path
from typing import Any

from pathloom.errors import LimitError, UnavailableError
from pathloom.runtime.progress import announce
from pathloom.runtime.release import __version__

LARGEST_DOWNLOAD = 500_000_000
TIMEOUT_SECONDS = 60
# The seconds to wait before each further try.
RETRY_PAUSES = (0.2, 1.0, 3.0)
_BUSY = (429, 500, 502, 503, 504)
_OMNIPATH_ERROR = "Something is not entirely good"
_CHUNK_BYTES = 1 << 16


def download(url: str, target: Path, sha256: str | None, remedy: str) -> Path:
    """Fetch ``url`` unless ``target`` holds it already. An error ends with ``remedy``."""
    import pooch
    import requests

    def failure(cause: str) -> UnavailableError:
        return UnavailableError(f"Could not download {url}: {cause.rstrip('.')}. {remedy}")

    def check(response: requests.Response, **_: Any) -> None:
        if response.status_code in _BUSY:
            raise requests.HTTPError(str(response.status_code))
        if not response.ok:
            raise failure(f"the server answered {response.status_code}")
        if int(response.headers.get("content-length", 0)) > LARGEST_DOWNLOAD:
            raise too_large

    too_large = LimitError(f"{url} is over {LARGEST_DOWNLOAD:,} bytes. {remedy}")
    transfer = pooch.HTTPDownloader(
        progressbar=_Progress(f"Downloading {target.name}", too_large),
        chunk_size=_CHUNK_BYTES,
        timeout=TIMEOUT_SECONDS,
        hooks={"response": check},
        # The Gene Ontology's server turns away the default agents of common tools.
        headers={"User-Agent": f"pathloom/{__version__}"},
    )

    def downloader(url: str, file: str, cache: Any) -> None:
        """Whatever this raises, pooch keeps no file."""
        for pause in (*RETRY_PAUSES, None):
            try:
                transfer(url, file, cache)
                break
            except requests.RequestException:
                if pause is None:
                    raise
                time.sleep(pause)
        if fault := _fault_of(Path(file)):
            raise failure(fault)

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, sha256, target.name, target.parent, downloader=downloader)
    except requests.exceptions.ChunkedEncodingError:
        raise failure("it was cut short") from None
    except requests.HTTPError as error:
        raise failure(f"the server answered {error}") from None
    except requests.RequestException as error:
        raise failure(f"the server could not be reached ({type(error).__name__})") from None
    except LimitError:
        raise
    except ValueError:
        raise failure(f"it does not have the pinned checksum {sha256}") from None
    except OSError as error:
        raise UnavailableError(
            f"Could not write {target}: {error.strerror or error}. Make room, or allow writing."
        ) from None
    return target


def _fault_of(file: Path) -> str:
    """Servers send errors with the status 200, and PHP calls even its tables web pages."""
    with file.open("rb") as content:
        opening = " ".join(content.read(300).decode(errors="replace").split())
    if opening.startswith(_OMNIPATH_ERROR):
        return f"the server answered {opening!r}"
    if opening.startswith("<"):
        return "a web page came in place of the data"
    return "" if opening else "it was empty"


class _Progress:
    """What pooch asks of a progress bar. It also stops a download that is too large."""

    def __init__(self, stage: str, too_large: LimitError) -> None:
        self._stage, self._too_large = stage, too_large
        self.total = self._done = 0

    def update(self, size: int) -> None:
        self._done += size
        if self._done > LARGEST_DOWNLOAD:
            raise self._too_large
        announce(self._stage, min(self._done / self.total, 1) if self.total else None)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        pass
