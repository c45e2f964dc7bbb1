"""Whether a cascade has the textbook's links, and a signed network the textbook's signs."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pandas as pd

TUNING_WIRING = Path(__file__).with_name("data") / "tuning-wiring.tsv"
FURTHER_WIRING = Path(__file__).with_name("data") / "further-wiring.tsv"


class Wiring(NamedTuple):
    name: str
    sources: list[str]
    targets: list[str]
    # Each is written A>B or A|B, with / between alternatives.
    links: list[str]

    def verdicts(self, result):
        """For each link: wrong, holds or missing.

        It is wrong if an undisputed edge of the other sign joins its ends. Otherwise it holds if
        one or two signed edges do, with its sign. A complex stands for each of its members, and a
        small molecule is passed through.
        """
        edges = _between_proteins(result)
        stands_for = {row.protein: {row.symbol} for row in result.proteins.itertuples()}
        if "members" in result.proteins:
            rows = result.proteins.itertuples()
            stands_for |= {row.protein: set(row.members) for row in rows if len(row.members)}
        return {link: _verdict(link, edges, stands_for) for link in self.links}


def textbook_wiring(data):
    return read_wiring(data / "experiments/textbook-wiring.tsv")


def read_wiring(path):
    rows = pd.read_csv(path, sep="\t").itertuples(index=False)
    return [Wiring(name, *(cell.split() for cell in cells)) for name, *cells in rows]


def _between_proteins(result):
    """Each node's signed edges, as (head, sign, disputed)."""
    proteins, edges = result.proteins, defaultdict(list)
    molecules = set(
        proteins["protein"][proteins["kind"] == "molecule"] if "kind" in proteins else ()
    )
    for row in result.edges[result.edges["sign"] != 0].itertuples():
        edges[row.tail].append((row.head, row.sign, row.disputed))
    passed = defaultdict(list)
    for tail in edges.keys() - molecules:
        for head, sign, disputed in edges[tail]:
            onward = edges.get(head, []) if head in molecules else [(head, 1, False)]
            passed[tail] += [(end, sign * then, disputed or also) for end, then, also in onward]
    return passed


def _verdict(link, edges, stands_for):
    tails, mark, heads = re.split(r"([>|])", link)
    starts, ends = (
        {node for node, symbols in stands_for.items() if symbols & set(side.split("/"))}
        for side in (tails, heads)
    )
    wanted = 1 if mark == ">" else -1
    first = [edge for start in starts for edge in edges[start]]
    if any(head in ends and sign != wanted and not disputed for head, sign, disputed in first):
        return "wrong"
    second = [(end, sign * then) for head, sign, _ in first for end, then, _ in edges[head]]
    routes = [*(edge[:2] for edge in first), *second]
    return "holds" if any(end in ends and sign == wanted for end, sign in routes) else "missing"


def textbook_signs(data, network):
    """The textbook's pairs, with the columns sign (theirs), found (ours, or 0) and disputed."""
    symbols = [network.label(node) for node in range(network.protein_count)]
    arcs = pd.DataFrame(
        {
            "source": [symbols[node] for node in network.tails],
            "target": [symbols[node] for node in network.heads],
            "found": network.sign,
            "disputed": network.disputed,
            "confidence": network.confidence,
        }
    )
    arcs = arcs.sort_values("confidence").drop_duplicates(["source", "target"], keep="last")
    pairs = pd.read_csv(data / "experiments/textbook-signs.tsv", sep="\t").merge(arcs, "left")
    return pairs.assign(found=pairs["found"].fillna(0), disputed=pairs["disputed"].eq(True))
