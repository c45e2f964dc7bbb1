"""What a person needs to judge a candidate: where it lies, what it joins, and why it is listed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import pandas as pd

from pathloom.analysis.candidates.scores import belief_order
from pathloom.analysis.dependence import Dependence
from pathloom.errors import listed
from pathloom.model.evidence import evidence_for
from pathloom.model.ontology import COMPARTMENTS
from pathloom.model.pairs import as_pairs
from pathloom.result import Result

NOVELTY_SENTENCES = {
    "this pathway": "It is curated in this pathway.",
    "known elsewhere": "It is known from {known_in}.",
    "published": "It is published: PubMed {references}.",
    "screens only": "It was only seen in screens: PubMed {references}.",
    "no reference": "No loaded dataset has a reference for it.",
    "not checked": "It is in nothing curated; publication was not checked.",
}


def shared_compartments(proteins: pd.DataFrame, places: pd.Series) -> pd.Series:
    """For each row, the compartments in which all its proteins are found."""
    texts = [
        ", ".join(name for name in COMPARTMENTS if all(name in places.get(id_, ()) for id_ in row))
        for row in proteins.itertuples(index=False)
    ]
    return pd.Series(texts, proteins.index, dtype=str)


def surroundings(
    proteins: pd.Series,
    edges: pd.DataFrame,
    interactions: pd.DataFrame | None,
    symbols: Mapping[str, str],
) -> pd.DataFrame:
    """Each protein's best partners in the results, and the commonest evidence for its links."""
    edges = edges[edges["tail"].isin(proteins) | edges["head"].isin(proteins)]
    edges = edges[~as_pairs(edges).duplicated()]
    evidence = evidence_for(edges, interactions).get("evidence", pd.Series("", edges.index))
    partners: dict[str, list[str]] = {protein: [] for protein in proteins}
    kinds: dict[str, Counter[str]] = {protein: Counter() for protein in proteins}
    for tail, head, text in zip(edges["tail"], edges["head"], evidence, strict=True):
        for protein, partner in ((tail, head), (head, tail)):
            if protein in partners:
                partners[protein].append(symbols.get(partner, partner))
                kinds[protein].update(filter(None, text.split("|")))
    columns = {"partners": [listed(names, 3) for names in partners.values()]}
    if interactions is not None and "evidence" in interactions:
        columns["evidence"] = [
            "|".join(kind for kind, _ in counts.most_common(2)) for counts in kinds.values()
        ]
    return pd.DataFrame(columns, proteins.index, dtype=str)


def reasons(
    table: pd.DataFrame, kind: str, results: Sequence[Result], symbols: Mapping[str, str]
) -> pd.Series:
    """Sentences on each candidate. Its routes are those of the result that places it best."""
    orders = [belief_order(result, kind) for result in results]
    if kind == "proteins":
        orders = [o[~o.index.isin(r.inputs)] for o, r in zip(orders, results, strict=True)]
    places = [order.rank(method="min") for order in orders]
    added = "added proteins" if kind == "proteins" else kind
    dependence = cache(Dependence)

    def on_routes(key: Any) -> Iterator[str]:
        held = [at for at, own in enumerate(places) if key in own.index]
        if not held:
            return
        best = min(held, key=lambda at: places[at][key] / len(places[at]))
        result, count = results[best], len(places[best])
        if result.rank_meaning == "none":
            yield f"{result.method} has it among its {count:,} {added}."
        else:
            yield f"{result.method} ranks it {places[best][key]:,.0f} of {count:,} {added}."
        if lost := dependence(result).lost_without([key] if kind == "proteins" else key):
            names = listed((symbols.get(protein, protein) for protein in lost), 4)
            yield f"Without it, that result has no route to {names}."

    keys = table["protein"] if kind == "proteins" else as_pairs(table)
    texts = [
        " ".join([*on_routes(key), *_on_columns(row)])
        for key, row in zip(keys, table.to_dict("records"), strict=True)
    ]
    return pd.Series(texts, table.index, dtype=str)


def _on_columns(row: Mapping[Any, Any]) -> Iterator[str]:
    if row.get("partners"):
        yield f"It interacts with {row['partners']}."
    if pd.notna(row.get("specificity")):
        what = "it" if "protein" in row else "its more specific protein"
        yield f"{1 - row['specificity']:.0%} of runs with random inputs return {what} too."
    if row.get("supported"):
        yield "The data support it."
    if row.get("novelty"):
        references = listed(row["references"].split("|"), 3)
        yield NOVELTY_SENTENCES[row["novelty"]].format_map({**row, "references": references})
    if row.get("bench"):
        yield f"At the bench: {row['bench'].rstrip('.')}."
