"""The Gene Ontology in OBO format."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from pathlib import Path

import pandas as pd

from pathloom.errors import InputError
from pathloom.formats.files import PathLike, open_text
from pathloom.model.ontology import Ontology
from pathloom.report import Report

Stanza = dict[str, list[str]]

TAGS = {"id", "name", "namespace", "alt_id", "is_a", "relationship", "is_obsolete", "replaced_by"}


def read_ontology(path: PathLike) -> tuple[Ontology, Report]:
    """The current terms, their is_a and part_of relations, and the ids that they replace.

    Parameters
    ----------
    path
        The Gene Ontology as an OBO file.
    """
    report = Report()
    terms: dict[str, tuple[str, str]] = {}
    links: list[tuple[str, str, str]] = []
    successors: dict[str, list[str]] = defaultdict(list)
    with open_text(path) as lines:
        for stanza in _term_stanzas(lines):
            if not (ids := _ids(stanza, "id")):
                raise InputError(f"{Path(path).name} has a [Term] with no id. Download it again.")
            term = ids[0]
            for alternative in _ids(stanza, "alt_id"):
                successors[alternative].append(term)
            if _ids(stanza, "is_obsolete") == ["true"]:
                successors[term] += _ids(stanza, "replaced_by")
                report.count("obsolete terms left out", 1)
                continue
            name = re.sub(r"\\(.)| ! .*", r"\1", stanza.get("name", [term])[0])
            terms.setdefault(term, (name, "".join(_ids(stanza, "namespace")[:1])))
            links += [(term, parent, "is_a") for parent in _ids(stanza, "is_a")]
            relationships = (value.split() for value in stanza.get("relationship", ()))
            links += [(term, words[1], words[0]) for words in relationships if len(words) > 1]
    if not terms:
        raise InputError(
            f"{Path(path).name} has no [Term] stanza. Give the ontology in OBO format, such as "
            "go-basic.obo; OWL and JSON are not read."
        )

    relations = pd.DataFrame(links, columns=["child", "parent", "type"], dtype=str)
    followed = relations["type"].isin(["is_a", "part_of"])
    known = relations["parent"].isin(terms.keys())
    regulation = relations["type"].str.endswith("regulates") & known
    regulated: dict[str, list[str]] = defaultdict(list)
    for child, parent, _ in relations[regulation].to_numpy():
        regulated[child].append(parent)
    rows = [(id_, *described, "|".join(regulated[id_])) for id_, described in terms.items()]
    replaced = [
        (old, new)
        for old in list(successors)
        if old not in terms
        for new in _current(old, successors, terms)
    ]
    ontology = Ontology(
        pd.DataFrame(rows, columns=["id", "name", "aspect", "regulates"]),
        relations[followed & known].drop_duplicates(ignore_index=True),
        pd.DataFrame(replaced, columns=["old", "new"], dtype=str),
    )
    report.count("terms", len(terms))
    report.count("is_a and part_of relations", len(ontology.relations))
    report.count("regulates relations, for enrichment only", regulation.sum())
    report.count("former ids that lead to a term", ontology.replaced["old"].nunique())
    report.count("relations of other types left out", (~followed & ~regulation).sum())
    report.count("relations to unknown terms left out", (followed & ~known).sum())
    return ontology, report


def _term_stanzas(lines: Iterable[str]) -> Iterator[Stanza]:
    stanza: Stanza | None = None
    for line in lines:
        tag, _, value = line.partition(":")
        tag = tag.strip()
        if tag in TAGS and stanza is not None:
            stanza.setdefault(tag, []).append(value.strip())
        elif tag.startswith("["):
            if stanza is not None:
                yield stanza
            stanza = {} if tag.startswith("[Term]") else None
    if stanza is not None:
        yield stanza


def _ids(stanza: Stanza, tag: str) -> list[str]:
    """A tag's values, without the qualifiers and comments that may follow them."""
    return [value.split(maxsplit=1)[0] for value in stanza.get(tag, ()) if value]


def _current(old: str, successors: dict[str, list[str]], current: Container[str]) -> list[str]:
    """The current terms at the end of an id's chains of replacement."""
    chain = [old]
    for term in chain:
        if term not in current:
            chain += [new for new in dict.fromkeys(successors[term]) if new not in chain]
    return [term for term in chain if term in current]
