"""The route that turns a token into a way into the web page."""

from fastapi import APIRouter

from pathloom_service.api.access import Caller
from pathloom_service.auth import sessions
from pathloom_service.store.records import Row

router = APIRouter(tags=["lab"])


@router.post("/sign-in-links", status_code=201)
def issue_link(caller: Caller) -> Row:
    """A `fragment` to end a page's address with. It signs one browser in, within `seconds`."""
    return {"fragment": f"#sign-in={sessions.issue_link(caller)}", "seconds": sessions.LINK_SECONDS}
