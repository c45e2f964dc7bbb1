"""What the analyses that run a method again and again have in common."""

from collections.abc import Callable
from contextvars import copy_context
from typing import Any

import pandas as pd

from pathloom.runtime.progress import announce, listening
from pathloom.runtime.reuse import reusing

Tables = dict[str, pd.DataFrame]


def repeat(stage: str, draws: range, once: Callable[[int], None]) -> None:
    """Call ``once`` with each draw's number, sharing what the draws have in common."""
    caller = copy_context()

    def report(*_: Any) -> None:
        caller.run(announce, stage, done / len(draws))

    # The method's own stages would hide how far the draws are, but they still allow a cancel.
    with listening(report), reusing():
        for done, number in enumerate(draws):  # noqa: B007
            report()
            once(number)
