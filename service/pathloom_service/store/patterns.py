"""What a member's Cypher can read, judged from its patterns. In doubt, it reads everything."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from pathloom_service.store.records import Row

# The service's own relationships that never end at a protein.
WITHOUT_PROTEINS = {
    *("SUBMITTED", "WROTE", "ABOUT", "ON", "FOR", "IN_BATCH", "USES", "AUGMENTS"),
    *("FOUND", "PROPOSES", "SCORED", "ENRICHED"),
}

_TEXT = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_NOT_CODE = re.compile(rf"{_TEXT}|`[^`]*`|//[^\r\n]*|/\*.*?\*/", re.S)
# The start of a relationship, with its types if they are plain names; or one without brackets.
_RELATIONSHIP = re.compile(
    r"\)\s*<?\s*-\s*(?:-|\[\s*\w*\s*(?::\s*(?P<types>\w+(?:\s*\|\s*:?\s*\w+)*)(?![\w\s]*[|&]))?)"
)
# The property by which a dataset's relationships name it.
_NAMED = re.compile(r"\s*\{\s*(?:interactome|regulons|source)\s*:\s*(?:'(\d+)'|\$(\w+))\s*[,}]")
# A node at which a pattern starts, with its label if it has just one.
_START = re.compile(
    r"(?:\bMATCH|[,={(])\s*(?=\(\s*\w*\s*(?::\s*(?P<label>\w+)\s*)?(?P<rest>[){:|&]|(?:WHERE|IS)\b))",
    re.I,
)
_LINKED = re.compile(r"\s*<?\s*-\s*[-\[]")


@dataclass(frozen=True)
class Reads:
    """None among the ``links`` or the ``labels`` stands for any."""

    # Types of relationship, each with the name of the one dataset that it is wanted of, if any.
    links: frozenset[tuple[str | None, str | None]]
    # The labels of the nodes that are matched alone, and not by a relationship.
    labels: frozenset[str | None]

    @property
    def has_proteins(self) -> bool:
        types = {type for type, _ in self.links}
        return bool(types - WITHOUT_PROTEINS or self.labels & {None, "Protein"})

    def overlaps(self, writes: Iterable[tuple[str, str, str]], dataset: str | None = None) -> bool:
        """With a dataset's relationships, each given between the labels of its ends."""
        return any(
            self.labels & {None, tail, head}
            or any(
                wanted in (None, written) and (None in (dataset, name) or name == dataset)
                for wanted, name in self.links
            )
            for tail, written, head in writes
        )


def reads_of(cypher: str, parameters: Row) -> Reads:
    if "\\u" in cypher or re.search(r"\bdb\s*\.|\$\w*\(|`", cypher):
        return Reads(frozenset({(None, None)}), frozenset({None}))
    texts: list[str] = []

    def numbered(found: re.Match[str]) -> str:
        texts.append(found[0][1:-1])
        return f"'{len(texts) - 1}'" if found[0][0] in "'\"" else " "

    code = _NOT_CODE.sub(numbered, cypher)
    links: set[tuple[str | None, str | None]] = set()
    for found in _RELATIONSHIP.finditer(code):
        name = None
        if named := _NAMED.match(code, found.end()):
            name = texts[int(named[1])] if named[1] else parameters.get(named[2])
        name = name if isinstance(name, str) and "\\" not in name else None
        links |= {(type, name) for type in re.findall(r"\w+", found["types"] or "") or [None]}
    closings = _closings(code)
    labels = {
        found["label"] if found["rest"].upper() not in (":", "|", "&", "IS") else None
        for found in _START.finditer(code)
        if not _LINKED.match(code, closings.get(found.end(), len(code)))
    }
    return Reads(frozenset(links), frozenset(labels))


def _closings(code: str) -> dict[int, int]:
    """Where each round bracket's content ends, by where it opens."""
    opened, closings = [], {}
    for bracket in re.finditer(r"[()]", code):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            closings[opened.pop()] = bracket.end()
    return closings
