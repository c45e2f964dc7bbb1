"""Sort a table's statistics into comparisons, which stand side by side or one below another."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from pathloom.errors import NotFoundError
from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.evidence import glimpse_p, is_logged, is_signed_p, same_signs, trend
from pathloom.formats.tables.statistics import FALLING, Confirmed, confirmed_statistics
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import (
    EFFECTS,
    FOLD_CHANGES,
    P_VALUES,
    fold,
    naming,
    statistic_in,
)
from pathloom.model.network import Mask

GROUP_WORDS = "cluster|contrast|comparison|coef(ficient)?"


@dataclass
class Contrast:
    """One comparison's columns, by their meaning. In a long table it has only some ``rows``.

    ``sides`` are its two one-sided tests, if it has those. ``probabilities`` are columns that
    could be taken for its p-values, and seem to be their opposite.
    """

    label: str
    columns: dict[str, list[Column]]
    rows: Mask | None = None
    is_default: bool = False
    has_names: bool = False
    sides: list["Contrast"] = field(default_factory=list)
    probabilities: list[Column] = field(default_factory=list)

    def best(self, meanings: tuple[str, ...]) -> list[Column]:
        return next((self.columns[each] for each in meanings if each in self.columns), [])

    def having(self, meanings: tuple[str, ...]) -> list[Column]:
        return [column for each in meanings for column in self.columns.get(each, ())]

    def signed_p(self, table: Table) -> Column | None:
        """The p-values that give the direction, in a comparison that has no other change."""
        tests = [] if self.best(EFFECTS) else self.having(P_VALUES)
        return next((column for column in tests if is_signed_p(table, column)), None)

    def has_any(self, given: list[Column]) -> bool:
        own = self.having(tuple(self.columns))
        return any(column in own or self.is_titled(column) for column in given)

    def own_names(self, among: list[Column]) -> list[Column]:
        """Those titled for it, as scanpy gives each group its own names; or else all."""
        return [column for column in among if self.is_titled(column)] if self.has_names else among

    def is_titled(self, column: Column) -> bool:
        pattern = rf"{re.escape(self.label)}[\W_]+(n|names?|genes?|symbols?)"
        return self.rows is None and bool(re.fullmatch(pattern, column.title, re.IGNORECASE))

    def by_groups(self, cells: Coded) -> list["Contrast"]:
        """One comparison for each label in a column."""
        labels = filter(None, dict.fromkeys(cells.tolist()))
        return [replace(self, label=label, rows=cells.equals(label)) for label in labels]


def find_contrasts(table: Table) -> list[Contrast]:
    """The table's comparisons. One that has no statistics has a single one, with no columns."""
    _join_header_rows(table)
    confirmed = confirmed_statistics(table)
    found = _side_by_side(confirmed)
    whole = found[0] if found else Contrast("", {})
    for each in found or [whole]:
        each.probabilities = confirmed.probabilities
    if len(found) > 1:
        return found
    # Cuffdiff names each comparison by its two sides.
    sides = [c for c in table.free() if found and c.says("(sample|group|condition)[12]")]
    sides = [column for column in sides if column.kind is not Kind.NUMBER]
    if len(sides) == 2 and table.asked.get("group_column") is None:
        first, second = (table.text(side.at) for side in sides)
        table.roles |= {side.at: "groups" for side in sides}
        return whole.by_groups(Coded.of(second + " vs " + first))
    groups = _distinct_groupings(table, [c for c in table.free() if found and _groups(table, c)])
    at = table.choose("group_column", groups)
    return [whole] if at is None else whole.by_groups(table.coded(at))


def _join_header_rows(table: Table) -> None:
    """Where statistics repeat across a header, the row above says which comparison each is of."""
    above = table.titles[-1] if table.titles else []
    counts = Counter(table.header)
    titled = {title: found.meaning for title in counts if (found := statistic_in(title))}
    tests = [title for title, meaning in titled.items() if meaning in P_VALUES]
    if len(set(above) - {""}) < 2 or not any(counts[title] > 1 for title in tests or titled):
        return
    label = ""
    for at, column in enumerate(table.columns):
        label = above[at] if at < len(above) and above[at] else label
        if label and counts[column.title] > 1 and column.title:
            table.header[at] = column.title = f"{label} {column.title}"
    table.report.decide("The row above the header names the comparisons.")


def named_contrast(table: Table, contrasts: list[Contrast], label: str) -> Contrast:
    contrasts = contrasts + [side for each in contrasts if each.rows is None for side in each.sides]
    for spelling in (str, fold):
        for contrast in contrasts:
            if spelling(contrast.label) == spelling(str(label)):
                return contrast
    raise NotFoundError.among(f"contrast of {table.name}", str(label), (c.label for c in contrasts))


def _side_by_side(confirmed: Confirmed) -> list[Contrast]:
    table = confirmed.table
    groups: dict[str, Contrast] = {}
    for at, (meaning, label, _) in confirmed.found.items():
        contrast = groups.setdefault(fold(label), Contrast(label, {}))
        contrast.columns.setdefault(meaning, []).append(table.columns[at])
    for contrast in groups.values():
        contrast.columns = {m: _one_of(confirmed, m, c) for m, c in contrast.columns.items()}
    meanings = [meaning for each in groups.values() for meaning in each.columns]
    if (
        len(set(meanings)) == len(meanings)
        and sum(bool(g.best(EFFECTS)) for g in groups.values()) < 3
    ):
        label = max((each.label for each in groups.values()), key=len, default="")
        merged = {m: columns for each in groups.values() for m, columns in each.columns.items()}
        return [Contrast(label, merged)] if merged else []
    _join_tests(confirmed, groups)
    bare = groups.get("")
    if bare and len(groups) > 1 and not bare.best(EFFECTS):
        # A plain "padj" among several contrasts belongs to those that have none of their own.
        del groups[""]
        lacking = [each for each in groups.values() if not each.best(P_VALUES)] or [
            each for each in groups.values() if bare.columns.keys().isdisjoint(each.columns)
        ]
        for each in lacking:
            each.columns |= bare.columns
            each.is_default = len(lacking) == 1
    texts = [column for column in table.columns if not column.is_numeric]
    has_names = any(each.is_titled(column) for each in groups.values() for column in texts)
    for each in groups.values():
        each.has_names = has_names
    tested = [each for each in groups.values() if each.best(P_VALUES)]
    if len(tested) == 1:
        tested[0].is_default = True
    if len(groups) > 1 and "" in groups:
        groups[""].label = next(iter(groups[""].columns.values()))[0].title
    return list(groups.values())


def _one_of(confirmed: Confirmed, meaning: str, columns: list[Column]) -> list[Column]:
    """Of several columns with one meaning, the one that sums up or only restates the others."""
    if len(columns) == 1:
        return columns
    table = confirmed.table
    averages = [column for column in columns if column.says("mean|average|avg|median")]
    if meaning in EFFECTS and len(averages) == 1:
        return averages
    first, *others = sorted(columns, key=lambda c: is_logged(c.title, table.glimpse(c.at)))
    compare = confirmed.between if meaning in P_VALUES else None
    trends = (
        compare(first, c) if compare else trend(table.glimpse(first.at), table.glimpse(c.at))
        for c in others
    )
    is_restated = meaning in P_VALUES or len(table) > 10
    return [first] if is_restated and all(each.gamma > 0.99 for each in trends) else columns


def _join_tests(confirmed: Confirmed, groups: dict[str, Contrast]) -> None:
    """Give each test that has a label of its own, and no change, to the change that it is of."""
    changes = [each for each in groups.values() if each.best(FOLD_CHANGES)]
    changes = changes or [each for each in groups.values() if each.best(EFFECTS)]
    loose = {key: each for key, each in groups.items() if not any(each is c for c in changes)}
    if not loose or not changes or len(loose) * len(changes) > 2000:
        return
    if (
        len(changes) == 1
        and not changes[0].best(P_VALUES)
        and _are_sides(confirmed, [*loose.values()])
    ):
        changes[0].sides = [
            replace(s, columns=s.columns | changes[0].columns) for s in loose.values()
        ]
        for key in loose:
            del groups[key]
        return

    def fit(test: Contrast, change: Contrast) -> float:
        """Below zero as far as the test follows the change."""
        effect = change.best(EFFECTS)[0]
        values = confirmed.change(effect)
        own = [confirmed.change(column) for column in test.best(EFFECTS)]
        if own and not same_signs(own[0], values):
            return 0
        if p := test.having(P_VALUES):
            one_sided = abs(trend(glimpse_p(confirmed.table, p[-1]), values).gamma)
            return min(confirmed.against(p[-1], effect).gamma, -one_sided * (one_sided > 0.5))
        return -trend(own[0], values).gamma if own else 0

    fits = []
    for key, test in loose.items():
        labelled = [each for each in changes if each.label and fold(each.label) in key]
        near = sorted(labelled, key=lambda each: len(each.label))[-1:] or changes
        of_each = [fit(test, change) for change in near]
        best = near[int(np.argmin(of_each))]
        if key and (min(of_each) < FALLING or (labelled and not test.best(EFFECTS))):
            fits.append((not test.best(P_VALUES[:-1]), min(of_each), key, best))
    # Of an ordinary and a moderated test, the moderated one follows the change more closely.
    for *_, key, change in sorted(fits, key=lambda each: each[:2]):
        test = groups.pop(key)
        if change.best(P_VALUES):
            change.columns.setdefault("other", []).extend(test.having(tuple(test.columns)))
        else:
            change.columns = test.columns | change.columns


def _are_sides(confirmed: Confirmed, tests: list[Contrast]) -> bool:
    p = [each.having(P_VALUES) for each in tests]
    return len(p) == 2 and all(p) and confirmed.between(p[0][-1], p[1][-1]).gamma < -0.5


def _groups(table: Table, column: Column) -> bool:
    """Whether a column tells comparisons apart: by its title, or as names recur in its groups."""
    if column.kind in (Kind.NUMBER, Kind.EMPTY) or naming(column.title) > 0:
        return False
    if column.is_numeric and not column.says(f"{GROUP_WORDS}|group|condition|time.*|day"):
        return False
    groups = table.coded(column.at)
    count = len(groups.distinct())
    if count < 2 or 2 * count > max(len(table), 20):
        return False
    named = [c for c in table.columns if c.kind < Kind.WHOLE and naming(c.title) > 0]
    if column.says(GROUP_WORDS):
        # Clusters of genes give each gene one row, and comparisons of clusters give it many.
        is_partition = "" in groups or (len(table) > 1000 and bool(named))
        return not is_partition or any(tells_apart(groups, table.coded(c.at)) for c in named)
    return 2 * count <= len(table) and any(tells_apart(groups, table.coded(c.at)) for c in named)


def tells_apart(cells: Coded, names: Coded) -> bool:
    """Whether many rows share a name, and hardly any share both it and their cell."""
    named = ~names.equals("")
    codes = names.codes[named].astype(np.int64)
    distinct = int(np.count_nonzero(np.bincount(codes)))
    if distinct >= 0.8 * len(codes):
        return False
    pairs = len(np.unique(codes * len(cells.texts) + cells.codes[named]))
    return pairs > 0.95 * len(codes) and distinct < 0.8 * pairs


def _distinct_groupings(table: Table, columns: list[Column]) -> list[Column]:
    """Less those that only restate another, as a numerator restates its comparison."""
    columns = sorted(columns, key=lambda column: not column.says(GROUP_WORDS))
    if len(columns) < 2:
        return columns
    first = table.coded(columns[0].at)
    count = len(first.distinct())

    def restates(cells: Coded) -> bool:
        return (
            len(np.unique(first.codes.astype(np.int64) * len(cells.texts) + cells.codes)) == count
        )

    return [columns[0], *(c for c in columns[1:] if not restates(table.coded(c.at)))]
