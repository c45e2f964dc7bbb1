"""The columns that hold a comparison's statistics: those that titles propose and values confirm."""

import re
from dataclasses import dataclass, field

import numpy as np

from pathloom.formats.tables import evidence
from pathloom.formats.tables.choosing import sample_columns
from pathloom.formats.tables.columns import Column, Kind
from pathloom.formats.tables.evidence import ENOUGH_ROWS, Trend, glimpse_p, known, trend
from pathloom.formats.tables.table import Table
from pathloom.formats.tables.titles import (
    EFFECTS,
    P_VALUES,
    TEST_STATISTICS,
    Statistic,
    fold,
    statistic_in,
)
from pathloom.model.network import Floats

_PROBABILITY = r"-?0([.,]\d+)?|-?1([.,]0+)?|.*[eE]-\d+"
_ODD_NUMBER = r"\(?\d+[.,]\d+[-)]?"
# A p-value is compared with no more effects than this, which keeps a wide table quick.
_MOST_COMPARED = 24
_MANY_COLUMNS = 50
FALLING = -0.2


def statistics(table: Table) -> dict[int, Statistic]:
    """The columns of numbers whose titles name a statistic."""
    # A statistic that is written as (1.5) or 1.5- must be refused by its line, and not passed over.
    numeric = [c for c in table.columns if c.is_numeric or not c.cells or c.holds(_ODD_NUMBER)]
    titled = {column.at: found for column in numeric if (found := statistic_in(column.title))}
    if any(c.says(r"(pg|t|majority)?protein(ids|groups?)") for c in table.columns):
        # A search engine's own score and q-value are of identifying a protein, not of a change.
        own = r"(N: )?(Q[-.]value|Score)|(PG|Global)\..*(Q\.?[Vv]alue|score)"
        titled = {at: s for at, s in titled.items() if not re.fullmatch(own, table.header[at])}
    # A vague title, such as T or P, may be a sample's, and counts only with other evidence.
    sure = {
        at: each
        for at, each in titled.items()
        if not each.is_vague or (each.meaning in P_VALUES and table.columns[at].holds(_PROBABILITY))
    }
    is_untested = all(each.meaning in TEST_STATISTICS for each in sure.values())
    if is_untested and len(numeric) >= _MANY_COLUMNS * max(len(sure), 1):
        # In a screen with a column for each gene, NES and T are genes.
        return {}
    contrasts = {fold(each.contrast) for each in sure.values()}
    return {
        at: each
        for at, each in titled.items()
        if at in sure
        or (each.meaning not in P_VALUES and fold(each.contrast) in contrasts)
        or (not each.contrast and (len(table.header[at]) > 1 or len(numeric) == 1))
    }


def changing_columns(table: Table) -> list[Column]:
    """The free columns whose numbers lie around zero, unless titled as something else."""

    def changes(column: Column) -> bool:
        titled = statistic_in(column.title)
        if titled and titled.meaning not in EFFECTS and not _is_average(titled, column):
            return titled.is_vague and titled.meaning in P_VALUES and _has_both(table, column)
        return _has_both(table, column)

    return list(filter(changes, sample_columns(table)))


def _is_average(titled: Statistic, column: Column) -> bool:
    return titled.is_vague and column.says("mean|average|f|lr")


def _has_both(table: Table, column: Column) -> bool:
    values = table.glimpse(column.at)
    if len(known(values)) < 2 * ENOUGH_ROWS < len(table):
        values = table.glimpse(column.at, every_row=True)
    return evidence.is_around_zero(values)


@dataclass
class Confirmed:
    """``probabilities`` are columns that are titled as p-values, and may be their opposite."""

    table: Table
    found: dict[int, Statistic]
    probabilities: list[Column] = field(default_factory=list)

    def having(self, meanings: tuple[str, ...]) -> list[Column]:
        return [self.table.columns[at] for at, s in self.found.items() if s.meaning in meanings]

    def change(self, column: Column) -> Floats:
        titled = self.found.get(column.at)
        may_be_ratio = titled is not None and titled.meaning == "fold"
        return evidence.as_change(self.table.glimpse(column.at), may_be_ratio)

    def against(self, p: Column, effect: Column) -> Trend:
        """How a p-value goes as an effect grows. A pull-down tests rises alone, so those count."""
        change = self.change(effect)
        sizes = np.where(change > 0, change, np.nan) if (change > 0).sum() > ENOUGH_ROWS else change
        return trend(glimpse_p(self.table, p), np.abs(sizes))

    def between(self, first: Column, second: Column) -> Trend:
        return trend(glimpse_p(self.table, first), glimpse_p(self.table, second))


def confirmed_statistics(table: Table) -> Confirmed:
    """What ``statistics`` proposes, less what the values veto, and with effects that it misses."""
    found = {at: each for at, each in statistics(table).items() if each.meaning != "summary"}
    confirmed = Confirmed(table, found)
    _drop_qualities(confirmed)
    _add_untitled_effects(confirmed)
    _drop_restated_ratios(confirmed)
    _drop_false_p_values(confirmed)
    confirmed.found = dict(sorted(found.items()))
    return confirmed


def _drop_qualities(confirmed: Confirmed) -> None:
    """Beside any real effect, a vaguely titled column that is not around zero is none."""
    table, found = confirmed.table, confirmed.found

    def is_doubtful(column: Column) -> bool:
        values, titled = table.glimpse(column.at), found[column.at]
        if not titled.is_vague or evidence.is_around_zero(values):
            return False
        return not (titled.meaning == "fold" and evidence.is_ratio(values))

    doubtful = list(filter(is_doubtful, effects := confirmed.having(EFFECTS)))
    real = {fold(found[c.at].contrast) for c in effects if c not in doubtful}
    is_crowded = sum(column.kind is Kind.NUMBER for column in table.columns) > 4
    if doubtful and (real or is_crowded or changing_columns(table)):
        tested = {fold(found[c.at].contrast) for c in confirmed.having(P_VALUES)} - {""}
        for column in doubtful:
            # A short table of hits may have only rises, so a score with its own test stays.
            if fold(found[column.at].contrast) not in tested:
                del found[column.at]


def _drop_restated_ratios(confirmed: Confirmed) -> None:
    """A ratio whose logarithm is there too is no second comparison, whatever their titles."""
    table, found = confirmed.table, confirmed.found
    logs = confirmed.having(("log fold",))
    labels = {fold(found[column.at].contrast) for column in logs}
    for ratio in confirmed.having(("fold",)) if 0 < len(logs) <= _MOST_COMPARED else ():
        change = confirmed.change(ratio)
        gaps = (known(change - table.glimpse(column.at)) for column in logs)
        is_restated = any(len(gap) > 5 and np.abs(gap).max() < 0.02 for gap in gaps)
        if is_restated and fold(found[ratio.at].contrast) not in labels:
            del found[ratio.at]


def _add_untitled_effects(confirmed: Confirmed) -> None:
    """A test with no effect takes the column that bears its label, or that it falls with."""
    table, found = confirmed.table, confirmed.found
    labels = {fold(found[column.at].contrast) for column in confirmed.having(EFFECTS)}
    lacking = {fold(found[c.at].contrast): c for c in confirmed.having(P_VALUES)}
    lacking = {label: column for label, column in lacking.items() if label not in labels}
    if not lacking:
        return
    spare = [column for column in sample_columns(table) if column.at not in found]
    for column in spare:
        bare = re.sub(r"(?i)(?<![a-z])(log\W*(2|10)?|mean|average|avg|median)", "", column.title)
        if fold(bare) and (test := lacking.get(fold(bare))):
            values, label = table.glimpse(column.at), found[test.at].contrast
            if evidence.is_around_zero(values):
                meaning = "log fold" if "log" in column.title.lower() else "difference"
                found[column.at] = Statistic(meaning, label, False)
            elif bare == column.title and evidence.is_ratio(values):
                found[column.at] = Statistic("fold", label, False)
    labels = {fold(found[column.at].contrast) for column in confirmed.having(EFFECTS)}
    for label in lacking.keys() - labels - {""} if len(lacking) <= _MOST_COMPARED else ():
        own = [c for c in spare if c.at not in found and fold(c.title).startswith(label)]
        if len(own) == 1 and (table.glimpse(own[0].at) < 0).any():
            found[own[0].at] = Statistic("difference", found[lacking[label].at].contrast, False)
    is_signed = any(evidence.is_signed_p(table, test) for test in lacking.values())
    if is_signed or confirmed.having(EFFECTS) or len(table) < ENOUGH_ROWS:
        return
    spare = changing_columns(table)[:_MOST_COMPARED]
    for test in list(lacking.values())[:_MOST_COMPARED]:
        trends = {c: confirmed.against(test, c) for c in spare if c.at not in found}
        best = min(trends, key=lambda column: trends[column].gamma, default=None)
        if best and trends[best].gamma < 1.5 * FALLING and trends[best].deviations < -3:
            found[best.at] = Statistic("difference", found[test.at].contrast, True)


def _drop_false_p_values(confirmed: Confirmed) -> None:
    found = confirmed.found
    tests, effects = confirmed.having(P_VALUES), confirmed.having(EFFECTS)
    by_label: dict[str, list[Column]] = {}
    for effect in effects:
        by_label.setdefault(fold(found[effect.at].contrast), []).append(effect)
    few = tests if len(tests) <= _MOST_COMPARED else []
    for test in tests:
        titled = found[test.at]
        if evidence.is_signed_p(confirmed.table, test):
            continue
        own = by_label.get(fold(titled.contrast), [])
        near = own[:2] or effects[:_MOST_COMPARED]
        against = min((confirmed.against(test, effect) for effect in near), default=Trend(0, 0))
        if against.gamma < FALLING:
            continue
        others = {c: confirmed.between(test, c) for c in few if c is not test and c.at in found}
        opposed = [c for c, each in others.items() if each.gamma < -0.5]
        if _is_one_sided(confirmed, test, few):
            continue
        firm = [c for c in others if not found[c.at].is_vague]
        if titled.is_vague:
            is_joined = bool(re.search("[a-z]P$", test.title)) and not own
            agrees = any(others[c].gamma > 0.5 for c in firm)
            rises = any(c in firm for c in opposed) or against.deviations > 1.5
            is_probability = rises or (is_joined and not agrees)
        else:
            is_probability = against.gamma > 0.25 and against.deviations > 2.5 and against.rows > 6
        if is_probability:
            confirmed.probabilities.append(test)
        if is_probability or _is_of_identity(confirmed, test, near, against, others):
            del found[test.at]


def _is_one_sided(confirmed: Confirmed, test: Column, tests: list[Column]) -> bool:
    """Whether another comparison in the table is the opposite tail of this one."""
    found = confirmed.found
    own = [c for c in tests if c.at in found and found[c.at].contrast == found[test.at].contrast]
    return bool(found[test.at].contrast) and any(
        (found[a.at].meaning, found[a.at].is_vague) == (found[b.at].meaning, found[b.at].is_vague)
        and confirmed.between(a, b).gamma < -0.5
        for a in own
        for b in tests
        if b.at in found and b not in own and found[b.at].contrast
    )


def _is_of_identity(
    confirmed: Confirmed,
    test: Column,
    effects: list[Column],
    against: Trend,
    others: dict[Column, Trend],
) -> bool:
    """Whether a q-value is of finding a protein: small throughout, whatever the change."""
    p = known(glimpse_p(confirmed.table, test))
    if (
        len(p) < 2 * ENOUGH_ROWS
        or p.max() > 0.1
        or any(each.gamma > 0.8 for each in others.values())
    ):
        return False
    if any((glimpse_p(confirmed.table, other) > 0.25).any() for other in others):
        return confirmed.found[test.at].meaning != "p" and not any(
            confirmed.found[test.at].contrast == confirmed.found[c.at].contrast != ""
            for c in effects
        )
    sizes = known(np.abs(confirmed.change(effects[0]))) if effects else p[:0]
    has_unchanged = len(sizes) > 50 and np.quantile(sizes, 0.05) < 0.15 * np.median(sizes)
    return bool(has_unchanged and against.gamma > FALLING / 2)
