"""A network result's downloads."""

from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from nicegui import ui

from pathloom.formats.exports import EXPORTS
from pathloom_service.web.calls import keyed
from pathloom_service.web.components.drawing import Drawing
from pathloom_service.web.widgets import box, text

SIZES = {
    "": "Cropped",
    "slide": "A slide, 16:9",
    "column": "A column, 8.9 cm",
    "page": "A page, 18.3 cm",
}


def download_address(job: str, format: str, **options: object) -> str:
    stated = {name: value for name, value in options.items() if value not in (None, "", False)}
    return keyed(f"/jobs/{job}/download/{format}{'?' * bool(stated)}{urlencode(stated)}")


def downloads(job: str, drawing: Drawing | None) -> None:
    def picture(format: str) -> None:
        drawn = {"edges": drawing.count or None, "colour": drawing.colour} if drawing else {}
        if drawing and drawing.what_if:
            drawn |= {"colour": None, "effects": drawing.what_if.job}
        chosen = download_address(job, format, title=title.value, size=size.value, **drawn)
        ui.download.from_url(chosen)

    def data(format: str) -> None:
        ui.download.from_url(download_address(job, format, today=today.value))

    text("The drawing, with the edges and colours that you see", tag="h3")
    with box("line"):
        title = ui.input("Title").props("maxlength=120").classes("grow")
        size = ui.select(SIZES, label="Size", value="").classes("grow")
    _formats(True, picture)
    text("All data", tag="h3")
    today = ui.switch("With what the lab knows today").props("dense")
    _formats(False, data)


def _formats(pictures: bool, download: Callable[[str], None]) -> None:
    with box():
        for name, export in EXPORTS.items():
            if export.is_picture == pictures:
                with box("item line", "button").on("click", partial(download, name)):
                    text(name.upper(), "format")
                    text(export.description, "grow")
                    ui.icon("download").classes("faint")
