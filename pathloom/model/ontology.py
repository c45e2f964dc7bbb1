"""The Gene Ontology, and the proteins that are annotated with its terms."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.model.network import Ints, Mask

if TYPE_CHECKING:
    from pathloom.names import Names

# In the order in which a signal passes through them.
COMPARTMENTS = {"membrane": "GO:0005886", "cytoplasm": "GO:0005737", "nucleus": "GO:0005634"}
# GO is about 20 terms deep.
DEEPEST_TERM = 100


@dataclass(frozen=True, eq=False, repr=False)
class Ontology:
    """Terms (id, name, aspect), relations (child, parent, type) and replaced ids (old, new).

    Relations are is_a and part_of. Regulation makes no protein a member of what it regulates, so
    it stands apart, in an optional column of ``terms``: regulates, with ids joined by ``|``.
    In the matrices, a term's number is its row in ``terms``.
    """

    terms: pd.DataFrame
    relations: pd.DataFrame
    replaced: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Ontology: {len(self.terms):,} terms, {len(self.relations):,} relations>"

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.terms["id"])

    @cached_property
    def parents(self) -> sparse.csr_array:
        """True at (child, parent)."""
        ends = (self.index.get_indexer(self.relations[end]) for end in ("child", "parent"))
        return incidence(*ends, shape=(len(self.terms), len(self.terms)))

    @cached_property
    def ancestors(self) -> sparse.csr_array:
        """True at (term, ancestor). A term is its own ancestor."""
        found = generation = sparse.eye_array(len(self.terms), dtype=bool, format="csr")
        for _ in range(DEEPEST_TERM):
            generation = (generation @ self.parents) > found
            if not generation.nnz:
                return found
            found = found + generation
        raise InputError(
            f"The term {self.index[generation.nonzero()[0][0]]} has over {DEEPEST_TERM} levels "
            "of ancestors, which no release of GO has. Download the ontology again."
        )

    @cached_property
    def with_regulation(self) -> "Ontology":
        """The same terms, each also a child of those that it regulates."""
        if "regulates" not in self.terms:
            return self
        links = _unjoined(self.terms, "id", "regulates").set_axis(["child", "parent"], axis=1)
        relations = pd.concat([self.relations, links.assign(type="regulates")], ignore_index=True)
        return Ontology(self.terms, relations, self.replaced)

    def find(self, term: str) -> Ints:
        """The numbers of the terms that an id, a former id or an exact name stands for."""
        term = term.strip()
        successors = self.replaced["new"][self.replaced["old"].isin([term, term.upper()])]
        matches = self.terms["id"].isin([term, term.upper(), *successors])
        if not matches.any():
            matches = self.terms["name"].str.lower() == term.lower()
        if matches.any():
            return np.flatnonzero(matches)
        if term.upper().startswith("GO:") and term[3:].isdigit():
            raise NotFoundError(
                f"The ontology has no term {term}: it is mistyped, obsolete, or newer than the "
                "loaded release. Give a current id, such as GO:0005634, or a term's exact name."
            )
        similar_length = self.terms["name"].str.len().between(len(term) / 2, len(term) * 2 + 10)
        raise NotFoundError.among("GO term", term, self.terms["name"][similar_length])

    def under(self, terms: Iterable[str]) -> Mask:
        """True for these terms and all their descendants."""
        chosen = np.zeros(len(self.terms), bool)
        for term in terms:
            chosen[self.find(term)] = True
        return self.ancestors @ chosen


@dataclass(frozen=True, eq=False, repr=False)
class Annotations:
    """Direct annotations: the columns protein, symbol, term and evidence (a GO evidence code).

    An optional column, former_ids, holds ORFs that were merged into the protein, joined by ``|``.
    """

    ontology: Ontology
    table: pd.DataFrame

    def __repr__(self) -> str:
        return f"<Annotations: {len(self.table):,} of {self.table['protein'].nunique():,} proteins>"

    def proteins_of(self, terms: Iterable[str], evidence: Iterable[str] | None = None) -> list[str]:
        """The sorted proteins that have any of these terms (ids or names), or a descendant."""
        rows = self._rows_under([terms] if isinstance(terms, str) else terms)
        return sorted(self.table["protein"][rows & self._rows_with(evidence)].unique())

    def locations(self) -> pd.DataFrame:
        """Each protein's compartments: the columns protein, compartment and evidence."""
        known = {*self.ontology.terms["id"], *self.ontology.replaced["old"]}
        found = [
            self.table[self._rows_under(known & {term})].assign(compartment=compartment)
            for compartment, term in COMPARTMENTS.items()
        ]
        table = pd.concat(found)[["protein", "compartment", "evidence"]]
        return table.drop_duplicates(ignore_index=True)

    def onto(self, network_ids: Iterable[str], names: "Names | None" = None) -> "Annotations":
        """The same annotations, with proteins spelled as a network spells them.

        An id without annotations takes those of the primary id that ``names`` gives it, or else
        those of the proteins whose symbol it is. A former id takes them only if the network lacks
        the current one, so that no gene counts twice.
        """
        proteins = self.table[["protein", "symbol"]].drop_duplicates()
        annotated, ids = set(proteins["protein"].tolist()), set(network_ids)
        unreached = ids - annotated
        primary = names.primary(sorted(unreached)) if names else {}
        pairs = [(primary[id_], id_) for id_ in unreached if primary.get(id_) in annotated]
        unreached -= {id_ for _, id_ in pairs}
        pairs += proteins[proteins["symbol"].isin(unreached)].itertuples(index=False, name=None)
        if "former_ids" in self.table:
            former = _unjoined(self.table, "protein", "former_ids")
            former = former[former["former_ids"].isin(unreached) & ~former["protein"].isin(ids)]
            pairs += former.groupby("protein")["former_ids"].min().items()
        if not pairs:
            return self
        unchanged = (annotated - {protein for protein, _ in pairs}) | (annotated & ids)
        pairs += [(protein, protein) for protein in unchanged]
        spellings = pd.DataFrame(sorted(pairs), columns=["protein", "spelling"])
        table = self.table.merge(spellings, on="protein")
        table["protein"] = table.pop("spelling")
        return Annotations(self.ontology, table.drop_duplicates(ignore_index=True))

    def propagated(
        self, proteins: pd.Index, evidence: Iterable[str] | None = None
    ) -> sparse.csr_array:
        """True at (protein, term) where the protein has the term or a descendant of it."""
        rows = np.where(self._rows_with(evidence), proteins.get_indexer(self.table["protein"]), -1)
        shape = len(proteins), len(self.ontology.terms)
        return incidence(rows, self._term_numbers, shape=shape) @ self.ontology.ancestors

    @cached_property
    def _term_numbers(self) -> Ints:
        return self.ontology.index.get_indexer(self.table["term"])

    def _rows_under(self, terms: Iterable[str]) -> Mask:
        return self.ontology.under(terms)[self._term_numbers] & (self._term_numbers >= 0)

    def _rows_with(self, evidence: Iterable[str] | None) -> Mask:
        codes = [evidence] if isinstance(evidence, str) else list(evidence or ())
        if not codes:
            return np.ones(len(self.table), bool)
        rows = self.table["evidence"].isin([code.upper() for code in codes]).to_numpy()
        if not rows.any():
            raise InputError(
                f"No annotation has the evidence code {listed(codes)}. "
                f"Choose among {listed(sorted(self.table['evidence'].unique()), 30)}."
            )
        return rows


def incidence(rows: Ints, columns: Ints, *, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix that is true at each (row, column). Pairs with a -1 are left out."""
    known = (rows >= 0) & (columns >= 0)
    return sparse.csr_array((np.ones(known.sum(), bool), (rows[known], columns[known])), shape)


def _unjoined(table: pd.DataFrame, key: str, joined: str) -> pd.DataFrame:
    """A row for each key and each of the values that are joined by ``|`` beside it."""
    filled = table.loc[table[joined].fillna("") != "", [key, joined]].drop_duplicates()
    rows = [(one, value) for one, text in filled.to_numpy() for value in text.split("|")]
    return pd.DataFrame(rows, columns=[key, joined], dtype=str)
