"""What differs between two results, in what was asked and in what was found."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pathloom.errors import listed
from pathloom.knowledge.filters import describe_filters
from pathloom.knowledge.fingerprints import learned_notes
from pathloom.model.pairs import by_pair
from pathloom.model.protein_values import Values, as_values
from pathloom.model.symbols import with_symbols
from pathloom.result import Result

ABSENT = "-"
FILTER = "filter "
# What a stored result records of its question, beside the filters.
RECORDED = ("interactome", "pathway", "model", "knowledge")
DATA = ("experiment", "contrasts", "background")
# Fewer shared ranks than this say nothing about order.
FEWEST_TO_CORRELATE = 3


def compare(
    first: Result, second: Result, *, symbols: Mapping[str, str] | None = None
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """What differs between two results, in what was asked and in what was found.

    Time is O(n log n) in their edges.

    Parameters
    ----------
    first, second
        Any two results.
    symbols
        Symbols by id, for proteins that neither result names.

    Returns
    -------
    Sentences, and the tables behind them. "settings" (setting, first, second) holds the differences
    in method, parameters, interactome and filters, and "terminals" (protein, role, found_in) those
    in the inputs. "proteins" and "interactions" (unordered pairs) hold all that either result has,
    with found_in (first, second or both) and its ranks by belief, first_rank and second_rank: first
    what only one has, best ranked first, and then the rest, by how far its rank moved.

    Examples
    --------
    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("R", "A", 0.9), ("A", "T", 0.9), ("R", "T", 0.1)])
    >>> one, two = (run("pathlinker", network, ["R"], ["T"], k=k) for k in (1, 2))
    >>> compare(one, two)[0][0]
    'k is 1 in the first and 2 in the second.'
    """
    symbols = {**(symbols or {}), **first.symbols, **second.symbols}
    settings, terminals = _settings(first, second, symbols), _terminals(first, second)
    sentences = [
        f"{setting} is {one} in the first and {other} in the second."
        for setting, one, other in settings.itertuples(index=False)
        if ABSENT not in (one, other) and not setting.startswith(FILTER)
    ] or ["The method and its parameters are the same."]
    for _, *filters in settings[settings["setting"].str.startswith(FILTER)].itertuples(index=False):
        sentences += [
            f"Only the {side} has this filter: {words}."
            for side, words in zip(("first", "second"), filters, strict=True)
            if words != ABSENT
        ]
    for (role, side), some in terminals.groupby(["role", "found_in"]):
        names = listed(symbols.get(protein, protein) for protein in some["protein"])
        sentences.append(f"Only the {side} has these {role}s: {names}.")
    if differing := list(_differing_values(first, second, symbols)):
        sentences += differing
    elif terminals.empty and not settings["setting"].isin(DATA).any():
        sentences.append(
            f"The {'lists' if 'hit' in _lists(first) else 'sources and targets'} are the same."
        )

    tables = {
        "settings": settings,
        "terminals": terminals,
        "proteins": _side_by_side(
            *(
                each.belief_ranks("proteins").groupby(each.proteins["protein"]).min()
                for each in (first, second)
            )
        ),
        "interactions": _side_by_side(
            *(by_pair(each.belief_ranks(), each.edges).min() for each in (first, second))
        ),
    }
    for what in ("proteins", "interactions"):
        sentences += _describe(what, tables[what])
    if (
        first.objective is not None
        and second.objective is not None
        and first.method == second.method
    ):
        sentences.append(f"The objectives are {first.objective:.6g} and {second.objective:.6g}.")
    sentences += learned_notes([first, second])
    return sentences, {name: with_symbols(table, symbols) for name, table in tables.items()}


def _settings(first: Result, second: Result, symbols: Mapping[str, str]) -> pd.DataFrame:
    def asked(result: Result) -> dict[str, Any]:
        recorded = {name: result.provenance.get(name) or "none" for name in RECORDED}
        recorded |= {name: result.provenance[name] for name in DATA if name in result.provenance}
        recorded["background"] = result.provenance.get("lists", {}).get("background", "none")
        recorded |= _datasets(result)
        filters = describe_filters(result.provenance, symbols)
        filters = {FILTER + name: words for name, words in filters.items()}
        return {"method": result.method, **recorded, **result.parameters, **filters}

    one, other = asked(first), asked(second)

    def shown(settings: dict[str, Any], name: str) -> str:
        value = settings.get(name, ABSENT)
        return "unset" if value is None else value if isinstance(value, str) else json.dumps(value)

    rows = [
        (name, shown(one, name), shown(other, name))
        for name in {**one, **other}
        if one.get(name, ABSENT) != other.get(name, ABSENT)
    ]
    return pd.DataFrame(rows, columns=["setting", "first", "second"], dtype=str)


def _datasets(result: Result) -> dict[str, str]:
    """The name and version of what it read of each kind, beside its interactome."""
    read: dict[str, list[str]] = {}
    for each in result.provenance.get("datasets", ()):
        if (each["kind"], each["name"]) != ("interactome", result.provenance.get("interactome")):
            kind = "signed network" if each["kind"] == "interactome" else each["kind"]
            read.setdefault(kind, []).append(f"{each['name']} ({each['checksum'][:8]})")
    return {kind: ", ".join(names) for kind, names in read.items()}


def _lists(result: Result) -> dict[str, Values]:
    """Its inputs with their values, by role. An older result shows those that it contains."""
    recorded, proteins = result.provenance.get("lists", {}), result.proteins
    shown = proteins.set_index("protein")["value"].dropna() if "value" in proteins else {}
    hits = result.inputs.difference(result.sources, result.targets)
    lists = {}
    for role, name, ids in (
        ("source", "sources", result.sources),
        ("target", "targets", result.targets),
        ("hit", "proteins", hits),
    ):
        values = as_values(recorded.get(name) or {each: shown.get(each) for each in ids}, name)
        lists[role] = dict.fromkeys(ids) | values
    return {role: values for role, values in lists.items() if values}


def _terminals(first: Result, second: Result) -> pd.DataFrame:
    ones, others = _lists(first), _lists(second)
    rows = [
        (protein, role, side)
        for role in {**ones, **others}
        for side, one, other in (("first", ones, others), ("second", others, ones))
        for protein in sorted(one.get(role, {}).keys() - other.get(role, {}).keys())
    ]
    return pd.DataFrame(rows, columns=["protein", "role", "found_in"], dtype=str)


def _differing_values(first: Result, second: Result, symbols: Mapping[str, str]) -> Iterator[str]:
    others = _lists(second)
    for role, values in _lists(first).items():
        other = others.get(role, {})
        if differing := [each for each in values if other.get(each, values[each]) != values[each]]:
            names = listed(sorted(symbols.get(each) or each for each in differing))
            yield f"These {role}s have other values in the first than in the second: {names}."


def _side_by_side(first: pd.Series, second: pd.Series) -> pd.DataFrame:
    ranks = pd.concat({"first_rank": first, "second_rank": second}, axis=1).sort_index()
    one, other = ranks.to_numpy(float).T
    found_in = np.select([np.isnan(other), np.isnan(one)], ["first", "second"], "both")
    order = np.lexsort((np.fmin(one, other), -np.nan_to_num(abs(one - other)), found_in == "both"))
    ranks = ranks.astype("Int64")
    ranks.insert(0, "found_in", found_in)
    return ranks.iloc[order].reset_index()


def _describe(what: str, table: pd.DataFrame) -> list[str]:
    both, first, second = (
        (table["found_in"] == side).sum() for side in ("both", "first", "second")
    )
    if table.empty:
        return [f"Neither has any {what}."]
    if both == len(table):
        sentences = [f"They have the same {both:,} {what}."]
    else:
        sentences = [
            f"They share {both:,} of {len(table):,} {what} ({both / len(table):.0%}); "
            f"the first alone has {first:,}, and the second alone {second:,}."
        ]
    ranks = table.loc[table["found_in"] == "both", ["first_rank", "second_rank"]].astype(float)
    if both >= FEWEST_TO_CORRELATE and (ranks.nunique() > 1).all():
        agreement = ranks.corr("spearman").iloc[0, 1]
        sentences.append(f"The ranks of the shared {what} correlate at {agreement:.2f} (Spearman).")
    return sentences
