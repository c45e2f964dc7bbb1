"""Which of a table's statistics belong to one comparison."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from pathloom.formats.tables.coded import Coded
from pathloom.formats.tables.columns import Column
from pathloom.formats.tables.evidence import glimpse_p, is_logged, is_signed_p, same_signs, trend
from pathloom.formats.tables.statistics import FALLING, Confirmed
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import EFFECTS, FOLD_CHANGES, P_VALUES, fold
from pathloom.model.network import Mask

# Past this many pairs of a test and a change, only labels say which belong together.
_MOST_PAIRS = 500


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


def side_by_side(confirmed: Confirmed) -> list[Contrast]:
    """The comparisons whose statistics stand in columns of their own."""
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
    tested = [each for each in groups.values() if each.best(P_VALUES) or each.sides]
    changing = [each for each in groups.values() if each.best(EFFECTS)]
    if len(changing) == 1 and changing[0].best(P_VALUES):
        tested = changing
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
    """Give each test that has a label of its own to the change that it is of."""
    changes = {key: each for key, each in groups.items() if each.best(FOLD_CHANGES)}
    statistics = [key for key, each in groups.items() if key not in changes and each.best(EFFECTS)]
    for key, tests in _by_change(confirmed, groups, statistics, changes).items():
        _adopt(changes[key], [groups.pop(each) for each in tests])
    changes = {key: each for key, each in groups.items() if each.best(EFFECTS)}
    bare = [key for key in groups if key and key not in changes]
    for key, keys in _by_change(confirmed, groups, bare, changes).items():
        change, own = changes[key], [groups.pop(each) for each in keys]
        if not change.best(P_VALUES) and _are_sides(confirmed, own):
            own.sort(key=lambda each: each.having(P_VALUES)[0].at)
            change.sides = [replace(side, columns=side.columns | change.columns) for side in own]
        else:
            _adopt(change, own)


def _by_change(
    confirmed: Confirmed, groups: dict[str, Contrast], keys: list[str], changes: dict[str, Contrast]
) -> dict[str, list[str]]:
    """For each change, the tests that its label or its values claim, the closest first."""
    claimed = defaultdict(list)
    labels = {key: fold(each.label) for key, each in changes.items()}
    is_small = len(keys) * len(changes) <= _MOST_PAIRS
    for key in keys:
        test = groups[key]
        has_effect = bool(test.best(EFFECTS))
        nested = [c for c, label in labels.items() if label and label in key]
        nested = sorted(nested, key=lambda each: len(labels[each]))[-1:]
        nested = nested or [c for c, label in labels.items() if has_effect and key and key in label]
        near = nested or (list(changes) if is_small else [])
        fits = sorted((_fit(confirmed, test, changes[each], bool(nested)), each) for each in near)
        is_clear = (
            bool(fits) and fits[0][0] < FALLING and (not fits[1:] or fits[1][0] > fits[0][0] / 2)
        )
        if is_clear or (nested and not has_effect):
            claimed[fits[0][1]].append((not test.best(P_VALUES[:-1]), fits[0][0], key))
    # Of an ordinary and a moderated test, the moderated one follows the change more closely.
    return {change: [each[-1] for each in sorted(tests)] for change, tests in claimed.items()}


def _fit(confirmed: Confirmed, test: Contrast, change: Contrast, is_nested: bool) -> float:
    """Below zero as far as the test follows the change."""
    effect = change.best(EFFECTS)[0]
    values = confirmed.change(effect)
    own = confirmed.change(test.best(EFFECTS)[0]) if test.best(EFFECTS) else None
    agreement = 0 if own is None else trend(own, values).gamma
    if own is not None and not (same_signs(own, values) or (is_nested and agreement > 0.6)):
        return 0
    if not (p := test.having(P_VALUES)):
        return -agreement
    one_sided = abs(trend(glimpse_p(confirmed.table, p[-1]), values).gamma)
    return min(confirmed.against(p[-1], effect).gamma, -one_sided * (one_sided > 0.5))


def _adopt(change: Contrast, tests: list[Contrast]) -> None:
    """The first test with p-values becomes the comparison's own, unless it has one."""
    for test in tests:
        if change.best(P_VALUES):
            change.columns.setdefault("other", []).extend(test.having(tuple(test.columns)))
            continue
        change.columns = test.columns | change.columns
        if test.label and fold(test.label) in fold(change.label):
            change.label = test.label


def _are_sides(confirmed: Confirmed, tests: list[Contrast]) -> bool:
    p = [each.having(P_VALUES) for each in tests]
    return len(p) == 2 and all(p) and confirmed.between(p[0][-1], p[1][-1]).gamma < -0.5
