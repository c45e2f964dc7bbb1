"""A job's further tables, each with what it means and, for activities, its figure."""

from collections.abc import Mapping

import pandas as pd
from nicegui import ui

from pathloom_service.web.components.exporting import download_address
from pathloom_service.web.components.table import Table
from pathloom_service.web.widgets import box, link, text

MEANINGS = {
    "activities": "A regulator's score is positive if the genes that it activates went up and "
    "those that it represses went down. Adjusted is the share of false findings to expect among "
    "the scores that are at least as strong.",
    "verdicts": "Whether each contrast has stronger activities than the same values have when "
    "they are shuffled among the genes.",
    "upstream": "The likely causes of your table. A positive score means that the protein was "
    "switched on.",
    "resemblances": "Measured responses that are like yours, or its opposite, with the genes that "
    "they share.",
    "screen": "Every protein, by how much its loss would change the readout.",
    "unexplained": "The regulators that changed and that the mechanism does not account for.",
    "comparison": "Each regulator's activity in every contrast, side by side.",
    "modules": "Groups of proteins that interact or share a function, each named by the term "
    "that fits it best.",
    "observations": "What the lab's own experiments said about these proteins.",
}


def table_view(
    job: str, name: str, table: pd.DataFrame, titles: Mapping[str, str] | None = None
) -> None:
    if meaning := MEANINGS.get(name):
        text(meaning, "faint")
    formats = ["tsv"]
    if name == "activities" and len(table):
        image = ui.element("img").classes("plot")
        image.props.update(src=download_address(job, "svg", table=name), alt="The activities")
        formats += ["svg", "pdf"]
    is_one_contrast = "contrast" in table and len(table) > 1 and table["contrast"].nunique() == 1
    Table(table.drop(columns="contrast") if is_one_contrast else table, titles=titles)
    with box("line"):
        for format in formats:
            what = "table" if format == "tsv" else f"figure as {format.upper()}"
            link(f"Download this {what}", download_address(job, format, table=name)).props(
                "download"
            )
