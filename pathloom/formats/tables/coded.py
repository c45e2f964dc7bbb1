"""A column of text in which each distinct value is stored, and worked on, once."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pathloom.model.network import Ints, Mask


@dataclass(frozen=True, eq=False)
class Coded:
    """Row ``i`` holds ``texts[codes[i]]``. Texts are distinct, and some may be in no row.

    >>> Coded.of(["egfr", "EGFR", "myc"]).map(str.upper).tolist()
    ['EGFR', 'EGFR', 'MYC']
    """

    codes: Ints
    texts: pa.StringArray

    @classmethod
    def of(cls, cells: Iterable[str] | pa.Array) -> "Coded":
        array = cells if isinstance(cells, pa.Array) else pa.array(list(cells), pa.string())
        encoded = array.dictionary_encode()
        return cls(encoded.indices.to_numpy(), encoded.dictionary)

    @classmethod
    def repeated(cls, text: str, count: int) -> "Coded":
        return cls.of([text])[np.zeros(count, np.int32)]

    @classmethod
    def from_arrow(cls, column: pa.ChunkedArray) -> "Coded":
        """From chunks that are dictionary-encoded."""
        whole = column.unify_dictionaries().combine_chunks()
        return cls(whole.indices.to_numpy(), whole.dictionary)

    @classmethod
    def stacked(cls, *columns: "Coded") -> "Coded":
        """The rows of several columns, one column after another."""
        return cls.from_arrow(
            pa.chunked_array(pa.DictionaryArray.from_arrays(c.codes, c.texts) for c in columns)
        )

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> "Coded":
        return Coded(self.codes[rows], self.texts)

    def __contains__(self, text: str) -> bool:
        return bool(self.equals(text).any())

    def distinct(self) -> list[str]:
        """The texts that some row holds."""
        used = np.zeros(len(self.texts), bool)
        used[self.codes] = True
        return self.texts.filter(used).to_pylist()

    def equals(self, text: str) -> Mask:
        return self.codes == pc.index(self.texts, text).as_py()

    def is_in(self, texts: Iterable[str]) -> Mask:
        return pc.is_in(self.texts, pa.array(texts)).to_numpy(zero_copy_only=False)[self.codes]

    def test(self, predicate: Callable[[str], Any]) -> Mask:
        """For each row, whether its text passes."""
        return np.array([bool(predicate(text)) for text in self.texts.to_pylist()], bool)[
            self.codes
        ]

    def matches(self, pattern: str) -> Mask:
        """For each row, whether a regular expression in RE2's syntax is found in its text."""
        found = pc.match_substring_regex(self.texts, pattern)
        return found.to_numpy(zero_copy_only=False)[self.codes]

    def lookup(self, function: Callable[[str], int]) -> Ints:
        """For each row, a small integer computed from its text."""
        return np.array(list(map(function, self.texts.to_pylist())), np.int8)[self.codes]

    def map(self, function: Callable[[str], str]) -> "Coded":
        return self.renamed(map(function, self.texts.to_pylist()))

    def sub(self, pattern: str, replacement: str) -> "Coded":
        """Replace every match of a regular expression, in RE2's syntax."""
        return self.renamed(pc.replace_substring_regex(self.texts, pattern, replacement))

    def renamed(self, texts: Iterable[str] | pa.Array) -> "Coded":
        """The same rows with a new text for each of the old."""
        return Coded.of(texts)[self.codes]

    def where(self, keep: Mask, other: "Coded") -> "Coded":
        """This column's rows where ``keep`` is true, and the other's elsewhere."""
        both = Coded.stacked(self, other)
        own, others = both.codes.reshape(2, -1)
        return Coded(np.where(keep, own, others), both.texts)

    def to_arrow(self) -> pa.StringArray:
        return self.texts.take(self.codes)

    def to_numpy(self) -> NDArray[np.object_]:
        return self.texts.to_numpy(zero_copy_only=False)[self.codes]

    def tolist(self) -> list[str]:
        return self.to_numpy().tolist()

    def to_pandas(self) -> Any:
        return self.texts.cast(pa.large_string()).take(self.codes).to_pandas()
