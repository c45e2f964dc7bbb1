"""What a user can choose about a picture, alike in the library, the CLI and the API."""

from typing import Literal

from pydantic import Field

from pathloom.model.parameters import Parameters


class PictureOptions(Parameters):
    top: int | None = Field(None, ge=1)
    """Show the edges of this rank or better; by default, as many as can be read."""
    title: str | None = Field(None, max_length=120)
    """By default the pathway and the method. An empty title leaves the caption out too."""
    size: float | None = Field(None, ge=4, le=200)
    """The width in centimetres; by default the width at which labels are 8 points high."""
    colour: Literal["value", "state", "role"] | None = None
    """Colour the proteins by your values, by their inferred state or by their role."""
