"""The methods paragraph as a text file."""

from typing import TYPE_CHECKING

from pathloom.formats.exports._export import PLAIN_TEXT, Export

if TYPE_CHECKING:
    from pathloom.result import Result


def _write(result: "Result") -> bytes:
    from pathloom.formats.citation import methods_paragraph

    return f"{methods_paragraph(result)}\n".encode()


FORMATS = [
    Export(
        "methods",
        "A methods paragraph with citations and parameters",
        "-methods.txt",
        PLAIN_TEXT,
        _write,
    )
]
