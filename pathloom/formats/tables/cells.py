"""A column's cells as they were loaded, turned into text or numbers when they are asked for."""

from contextlib import suppress
from typing import Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.rows import PADDING, clean
from pathloom.formats.tables.sheets import cell_text
from pathloom.model.network import Floats, Mask

NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf(inity)?)$"
_USUAL_BLANKS = pa.array(["", " ", "NA", "#N/A"])

# A column is coded only when its text is asked for, which that of numbers seldom is.
Cells: TypeAlias = Coded | pa.ChunkedArray | pd.Series


def only_rows(cells: Cells, rows: Mask) -> Cells:
    return cells.filter(rows) if isinstance(cells, pa.ChunkedArray) else cells[rows]


def cleaned(column: pa.ChunkedArray) -> Coded:
    """Cells as Arrow read them, without the space and the quotes around them."""
    coded = Coded.from_arrow(column.dictionary_encode())
    texts = pc.replace_substring(pc.utf8_trim(coded.texts, PADDING), "\xa0", " ")
    if pc.any(pc.starts_with(texts, '"')).as_py():
        texts = pc.utf8_trim(pc.replace_substring_regex(texts, '^"([^"]*)"$', r"\1"), PADDING)
    return coded if texts.equals(coded.texts) else coded.renamed(texts)


def plain_floats(texts: Any) -> Floats | None:
    with suppress(pa.ArrowInvalid):
        known = pc.if_else(pc.is_in(texts, _USUAL_BLANKS), None, texts)
        return known.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return None


def readable_floats(texts: Any) -> Floats:
    numbers = pc.if_else(pc.match_substring_regex(texts, NUMBER), texts, None)
    return numbers.cast(pa.float64()).to_numpy(zero_copy_only=False)


def as_text(values: pd.Series) -> Coded:
    if values.dtype == object:
        values = values.map(lambda v: "|".join(map(str, v)) if isinstance(v, list | set) else v)
    codes, distinct = pd.factorize(values)
    texts = [clean(cell_text(value)) for value in distinct.tolist()]
    return Coded.of([*texts, ""])[codes]
