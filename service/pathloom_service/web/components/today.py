"""What the lab has curated and observed by today of a result, which itself never changes."""

from pathloom.model.symbols import SYMBOL_COLUMNS
from pathloom_service.jobs import results
from pathloom_service.web.calls import read
from pathloom_service.web.components.bench import observation_list
from pathloom_service.web.components.table import Table
from pathloom_service.web.widgets import box, text

COLUMNS = ["status_today", "observed_today", "bench_today"]
SUBJECTS = {"proteins": ["protein"], "edges": ["tail", "head"]}


async def today(job: str) -> None:
    place = box("stack").props("data-testid=today")
    tables = (await read(results.fetch, job, True)).tables
    if place.is_deleted:
        return
    with place:
        text("A result never changes. This is what the lab knows of it today.", "faint")
        seen = (
            tables["observations_today"].to_dict("records")
            if "observations_today" in tables
            else []
        )
        with box():
            text("At the bench" if seen else "Nothing in it was tested at the bench", tag="h3")
            observation_list(seen)
        for name, ends in SUBJECTS.items():
            table = tables[name]
            if "observed_today" in table:
                table = table.sort_values("observed_today", key=lambda x: x == "", kind="stable")
            symbols = {SYMBOL_COLUMNS[end]: end for end in ends if SYMBOL_COLUMNS[end] in table}
            if len(table):
                text(name.capitalize(), tag="h3")
                Table(table.filter([*(symbols or ends), *COLUMNS]).rename(columns=symbols), 8)
