"""What a result says of one protein or arc, and on what ground."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd

from pathloom.drawing import NODE_STYLES
from pathloom.drawing.colours import DIRECTIONS
from pathloom.drawing.looks import edge_styles, items_of, marks_of
from pathloom.model.evidence import EVIDENCE_COLUMNS
from pathloom.result import Result
from pathloom_service.web.components.drawing import VERBS, status_key
from pathloom_service.web.widgets import box, chips, facts, link, notice, quiet_button, text
from pathloom_service.web.wording import brief

MOST_PUBLICATIONS = 12
SIGNS = {1: "activation", -1: "inhibition"}

# It gets the ends of an arc, and their labels.
Correct = Callable[[list[str], list[str]], Any]


def protein_findings(row: dict[Any, Any], is_ranked: bool) -> None:
    known = _filled(row)
    labels = [NODE_STYLES[row["role"]].label, *[f"Rank {row['rank']:,}"] * is_ranked]
    if "value" in known:
        labels.append(f"Value {brief(known['value'])}")
    if state := known.get("state"):
        labels.append(
            f"{known.get('basis', 'inferred').capitalize()} {'up' if state > 0 else 'down'}"
        )
    if effect := known.get("knock_out"):
        labels.append(DIRECTIONS["knock_out"][effect < 0])
    if "confidence" in known:
        labels.append(f"Confidence {known['confidence']:.2f}")
    chips(labels)
    if "conflict" in known:
        notice(known["conflict"], "warn")
    if "reason" in known:
        text(known["reason"])
    facts(
        {
            "Measured": known.get("measured"),
            "Route": known.get("route"),
            "Members": items_of(row.get("members")),
            "Sites": items_of(row.get("sites"), "; "),
            "Changed by": known.get("onset"),
            "Compounds": items_of(row.get("compounds")),
        }
    )


def arc_evidence(result: Result, edges: pd.DataFrame, correct: Correct | None) -> set[str]:
    """What each of these rows states, with its sources and papers. Returns all that they cite."""
    cited, symbols = set(), result.symbols
    rows = zip(edges.to_dict("records"), marks_of(edges), edge_styles(result, edges), strict=True)
    for number, (row, mark, style) in enumerate(rows):
        if number and not mark:
            continue
        tail, head = (symbols.get(row[end], row[end]) for end in ("tail", "head"))
        known = _filled(row)
        with box("stack tight start").props("data-testid=arc"):
            verb = VERBS.get(mark, mark) if mark else "interacts with"
            text(f"{tail} {verb} {head}.", tag="h3")
            status_key(style)
            if mark == "disputed" and (sign := SIGNS.get(row["sign"])):
                notice(f"The sources disagree. The best judgement is {sign}.", "warn")
            step = "transcription" if known.get("transcriptional") else known.get("mechanism", "")
            is_direct = brief(known["direct"]) if mark and "direct" in known else None
            if correct and mark and mark != "inferred":
                # An arc of a complex's box may be stated for one of its members.
                pair = items_of(known.get("stated_for"), " on ")
                ends, names = pair or [row["tail"], row["head"]], pair or [tail, head]
                button = quiet_button("Correct the sign", "edit").props("dense")
                button.on_click(partial(correct, ends, names))
            sources, papers = (items_of(row.get(name)) for name in EVIDENCE_COLUMNS)
            about = {
                "Through": items_of(step),
                "Direct": is_direct,
                "Stated for": known.get("stated_for"),
            }
            citations(sources, papers, about | {"Stated in": _network_behind(result, known)})
        cited |= {*sources, *papers}
    return cited


def citations(
    sources: list[str], publications: list[str], about: Mapping[str, object] | None = None
) -> None:
    facts({**(about or {}), "Sources": list(map(in_words, sources))})
    _publications(publications[:MOST_PUBLICATIONS])
    if rest := publications[MOST_PUBLICATIONS:]:
        with box("small", "details"):
            text(f"and {len(rest):,} more papers", tag="summary")
            _publications(rest)


def in_words(evidence: str) -> str:
    """A PSI-MI term without its code."""
    return re.sub(r"^MI:\d+ ?\((.+)\)$", r"\1", evidence)


def _network_behind(result: Result, arc: dict[str, Any]) -> str | None:
    """The name of the network that states an arc."""
    own: str = result.provenance.get("interactome", "")
    if "signed network" not in arc.get("stated_by", ""):
        return own if "stated_by" in arc else None
    read = (each for each in result.provenance.get("datasets", ()) if each["kind"] == "interactome")
    signed = [each["name"] for each in read if each["name"] != own]
    return ", ".join([*signed, *[own] * ("interactome" in arc["stated_by"] or not signed)])


def _publications(names: list[str]) -> None:
    with box("chips"):
        for name in names:
            if number := re.fullmatch(r"(?:pubmed:|pmid:)?([0-9]+)", name, re.IGNORECASE):
                paper = link(f"PubMed {number[1]}", f"https://pubmed.ncbi.nlm.nih.gov/{number[1]}/")
                paper.props("target=_blank rel=noreferrer").classes("chip")
            else:
                text(name, "chip")


def _filled(row: dict[Any, Any]) -> dict[str, Any]:
    """A row's single values, without those that are missing or blank."""
    single = ((name, value) for name, value in row.items() if pd.api.types.is_scalar(value))
    return {name: value for name, value in single if pd.notna(value) and value != ""}
