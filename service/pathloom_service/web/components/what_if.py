"""What inhibiting one protein would do to a result."""

from collections.abc import Awaitable, Callable

from pathloom.result import Result
from pathloom_service.jobs import submission
from pathloom_service.operations.interventions import WhatIf, what_if
from pathloom_service.web.calls import act, handler, read, reporting
from pathloom_service.web.components.progress import Progress, until_done
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import box, link, quiet_button, text


def what_if_button(
    job: str, result: Result, protein: str, show: Callable[[WhatIf], Awaitable[None]]
) -> None:
    @handler
    async def ask() -> None:
        with place.clear():
            Progress("Predicting")
        with reporting(place):
            asked = await act(submission.submit, "perturb", {"job": job, "changes": {protein: -1}})
            found = await read(what_if, result, (await until_done(asked, place))["id"])
            if place.is_deleted:
                return
            with place.clear(), box("notice stack tight"):
                for sentence in found.notes:
                    text(reworded(sentence))
                link("Every effect, with its route", f"/jobs/{found.job}")
            await show(found)

    with box("stack tight start").props("data-testid=what-if") as place:
        quiet_button("What if I inhibit this?", "block").on_click(ask)
