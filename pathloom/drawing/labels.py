"""Text in a picture, and how much room it takes."""

from pathloom.drawing.style import FONT_SIZE

LONGEST_LABEL = 24
# Generous widths of sans-serif letters, in font sizes.
_LETTER_WIDTHS = (
    dict.fromkeys("0123456789abcdeghknopqsuvxyzEFLPSTY", 0.635)
    | dict.fromkeys("DGHNOQU", 0.78)
    | dict.fromkeys("MWmw@%#&+<=>^~", 1.0)
    | dict.fromkeys("fjrt-()/", 0.41)
    | dict.fromkeys("IJil.,:; ", 0.33)
)


def one_line(text: str, longest: int = LONGEST_LABEL) -> str:
    """Printable text of bounded length."""
    if len(text) > longest:
        text = text[: longest - 1] + "…"
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else " " for each in text)


def text_width(text: str) -> float:
    return FONT_SIZE * sum(
        _LETTER_WIDTHS.get(each, 0.7 if each.isascii() else 1.0) for each in text
    )


def wrapped(text: str, width: float, most_lines: int = 99) -> list[str]:
    """Lines no wider than ``width``. An ellipsis stands for what does not fit."""
    lines: list[str] = []
    for word in one_line(text, 2000).split():
        is_last = len(lines) == most_lines
        if lines and (is_last or text_width(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [_cut(line, width) for line in lines]


def _cut(line: str, width: float) -> str:
    while len(line) > 1 and text_width(line) > width:
        line = line.removesuffix("…")[:-1].rstrip() + "…"
    return line
