"""What a user can choose about a picture, alike in the library, the CLI and the API."""

from typing import Annotated, Literal

from pydantic import Field

from pathloom.model.parameters import Parameters


class PictureOptions(Parameters):
    top: int | None = Field(None, ge=1)
    """Show the edges of this rank or better; by default, as many as can be read."""
    title: str | None = Field(None, max_length=120)
    """By default the question. An empty title leaves the caption out too."""
    size: Literal["slide", "column", "page"] | Annotated[float, Field(ge=4, le=200)] | None = None
    """A 16:9 slide, a journal's column or page, or a width in centimetres."""
    colour: Literal["value", "state", "knock_out", "role"] | None = None
    """Colour the proteins by your values, their state, the effect of their loss, or their role."""
