"""The Cypher text under ``cypher/``."""

import re
from functools import cache
from pathlib import Path

CYPHER = Path(__file__).parent.parent / "cypher"


@cache
def store_statements() -> dict[str, str]:
    """The service's statements, each under its ``// name:`` line.

    A line ``// include: NAME`` stands for the statement of that name.
    """
    statements: dict[str, str] = {}
    for file in (CYPHER / "store").glob("*.cypher"):
        _, *pieces = re.split(r"^// name: (\w+)\n", file.read_text("utf-8"), flags=re.MULTILINE)
        statements.update(zip(pieces[::2], pieces[1::2], strict=True))

    def expanded(text: str) -> str:
        return re.sub(r"// include: (\w+)\n", lambda found: expanded(statements[found[1]]), text)

    return {name: expanded(text) for name, text in statements.items()}


def filled(name: str, **parts: str) -> str:
    """The name of the statement that has these parts in the places marked ``<part>``."""
    text = store_statements()[name]
    for part, value in parts.items():
        text = text.replace(f"<{part}>", value)
    store_statements()[text] = text
    return text
