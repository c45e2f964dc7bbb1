"""What an intervention would do to a result."""

from collections.abc import Iterator, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.following_up import problem_after
from pathloom.analysis.perturbation import WAYS, compared, effects_of, effects_on_targets
from pathloom.analysis.perturbation.circuit import circuit_of
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Job, Proteins, Request
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, LimitError, NotFoundError, listed
from pathloom.knowledge.kinds.regulons import regulons_for, with_targets
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.steps import steps_for
from pathloom.model.findings import Findings
from pathloom.model.protein_values import as_values
from pathloom.model.symbols import with_symbols
from pathloom.names import explain
from pathloom.result import Result

MOST_CHANGES, MOST_PROTEINS, MOST_GENES = 50, 5_000, 50
# In a resolved request, what marks a name as a compound's.
COMPOUND = "compound:"


class Perturb(Request):
    job: Job
    """The result to try it on."""
    changes: Proteins
    """Proteins, each with -1 for off (the default) or 1 for on; and compounds, by name."""
    versus: Proteins | None = None
    """A second intervention, to compare with the first."""

    def resolved(self, plan: Plan) -> Self:
        if (plan.results.named[0].sizes[1] or 0) > MOST_PROTEINS:
            raise LimitError(f"perturb takes a result of up to {MOST_PROTEINS:,} proteins.")
        if not self.changes:
            raise InputError("Name at least one protein or compound to change.")
        settled = {}
        for name in ("changes", "versus"):
            if given := as_values(getattr(self, name) or [], name):
                settled[name] = _in_ids(given, plan)
                texts = (each + f"={value:g}" if value else each for each, value in given.items())
                plan.parameters[name] = list(texts)
        return self.model_copy(update=settled)


def _in_ids(given: Mapping[str, float | None], plan: Plan) -> dict[str, float]:
    """An approved symbol goes before a compound of that name, and a compound before an alias."""
    if len(given) > MOST_CHANGES:
        raise LimitError(f"An intervention may have {MOST_CHANGES} changes, not {len(given):,}.")
    knowledge = plan.knowledge
    signed, compounds = knowledge.get("interactome"), knowledge.get("compounds")
    nodes = signed.node_names.items() if signed else ()
    by_name = {name.casefold(): node for node, name in nodes}
    verdicts, changes = knowledge.names.resolve(given, knowledge.nodes()), list[tuple[str, float]]()
    for verdict, (name, value) in zip(verdicts, given.items(), strict=True):
        if value is not None and not 0 < abs(value) <= 1:
            raise InputError(f"{name}={value:g}: give -1 for off, 1 for on, or a part of either.")
        is_approved, name = verdict.verdict in ("exact", "case"), name.removeprefix(COMPOUND)
        if not is_approved and name.casefold() in by_name:
            changes.append((by_name[name.casefold()], value or -1.0))
        elif not is_approved and compounds and (compound := compounds.find(name)):
            if compounds.targets_of(compound).empty:
                raise InputError(f"{name} is only known to bind. Name its target, with -1 or 1.")
            changes.append((COMPOUND + compound, 1.0))
        elif verdict.protein and verdict.usable:
            changes.append((verdict.protein, value or -1.0))
            plan.notes.extend(explain([verdict], "changes"))
        elif verdict.verdict == "unknown" and compounds:
            known = [*compounds.table["compound"].unique(), *knowledge.symbols.values()]
            raise NotFoundError.among("protein or compound", name, filter(None, known))
        else:
            raise InputError(" ".join(explain([verdict], "changes")))
    return _merged(changes, knowledge)


def _merged(changes: list[tuple[str, float]], knowledge: Knowledge) -> dict[str, float]:
    merged = dict(sorted(changes))
    if opposed := {each for each, value in changes if value * merged[each] < 0}:
        names = listed(sorted(knowledge.symbols.get(each) or each for each in opposed))
        raise InputError(f"One intervention switches {names} both on and off.")
    return merged


def _of_proteins(
    given: Any, result: Result, knowledge: Knowledge, notes: list[str]
) -> dict[str, float]:
    """A compound stands for its targets in the result, or for all of them if it has none there."""
    boxes = result.proteins.get("members", ())
    shown = {*result.proteins["protein"], *(symbol for members in boxes for symbol in members)}
    changes = []
    for name, value in as_values(given or [], "changes").items():
        if not name.startswith(COMPOUND):
            changes.append((name, value or -1.0))
            continue
        rows = knowledge.require("compounds").targets_of(name := name.removeprefix(COMPOUND))
        symbols = pd.Series([knowledge.symbols.get(e) or e for e in rows["target"]], rows.index)
        is_shown = rows["target"].isin(shown) | symbols.isin(shown)
        taken = is_shown | (not is_shown.any())
        changes += zip(rows["target"][taken], rows["effect"][taken].astype(float), strict=True)
        for effect, verb in ((-1, "inhibit"), (1, "activate")):
            if len(own := symbols[taken & (rows["effect"] == effect)]):
                notes.append(f"{name} is taken to {verb} {listed(own, 20)}.")
        if not taken.all():
            notes.append(f"{name} also acts on {listed(symbols[~taken], 20)}, outside this result.")
    return _merged(changes, knowledge)


@declare_analysis("perturb", arguments=("job",), is_question=True)
def perturb(knowledge: Knowledge, request: Perturb, results: Results) -> Findings:
    """Predict what goes up or down in a result when proteins are lost or a compound is given."""
    result: Result = results.named[0].found
    problem = problem_after(knowledge, result)
    notes: list[str] = []
    changes, versus = (
        _of_proteins(each, result, knowledge, notes) for each in (request.changes, request.versus)
    )
    circuit = circuit_of(result, steps_for(problem), changes | versus)
    if not circuit.is_signed:
        raise InputError(
            "No step of this result is known to activate or inhibit, so nothing can be predicted. "
            "`pathloom load dataset human` brings a signed network."
        )
    labels = {each: circuit.label(at) for at, each in enumerate(circuit.ids)}
    effects = effects_of(circuit, changes)
    tables = {"effects": effects.assign(is_readout=effects["protein"].isin(result.targets))}
    notes[:0] = _on_effects(tables["effects"], changes, labels)
    if idle := [each for each in changes | versus if circuit.index[each] not in circuit.tails]:
        names = listed(labels[each] for each in idle)
        notes.append(f"No known step leads from these to the rest of the result: {names}.")
    assert problem.knowledge is not None
    for kind in ("sites", "genes"):
        if with_targets(knowledge, kind):
            table = effects_on_targets(effects, regulons_for(problem.knowledge, kind), labels)
            shown = table["protein"].isin(labels) if kind == "sites" else table.index < MOST_GENES
            tables[kind] = table[shown].reset_index(drop=True)
    knowledge.read |= problem.knowledge.read
    summary: dict[str, Any] = {"changes": changes, "headline": ["effects"]}
    if versus:
        table = compared(effects, effects_of(circuit, versus))
        table = table[~table["protein"].isin([*changes, *versus])].reset_index(drop=True)
        tables["comparison"] = table.assign(is_readout=table["protein"].isin(result.targets))
        best, sentence = _telling(tables["comparison"], labels)
        summary |= {"best_readout": best, "headline": ["comparison"]}
        notes.insert(0, sentence)
    symbols = knowledge.symbols | labels
    tables = {name: with_symbols(table, symbols) for name, table in tables.items()}
    return Findings(tables, {**summary, "notes": notes})


def _on_effects(
    effects: pd.DataFrame, changes: Mapping[str, float], labels: Mapping[str, str]
) -> Iterator[str]:
    readouts = effects[effects["is_readout"] & ~effects["protein"].isin(changes)]
    for sign, words in {**WAYS, 0: "unchanged"}.items():
        if len(own := readouts["protein"][np.sign(readouts["effect"]) == sign]):
            yield f"Readouts predicted to be {words}: {listed(labels[each] for each in own)}."
    if len(torn := effects["protein"][effects["conflict"] != ""]):
        yield f"Routes disagree on {listed(labels[each] for each in torn)}; see `conflict`."


def _telling(table: pd.DataFrame, labels: Mapping[str, str]) -> tuple[str | None, str]:
    """The best of the result's own readouts, or else the best other protein; and a sentence."""
    table = table[table["separation"] > 0]
    if table.empty:
        return None, "Nothing in this result tells the two interventions apart."
    best = table.sort_values("is_readout", ascending=False, kind="stable").iloc[0]
    name = labels[best["protein"]]
    sentence = (
        f"{name} is the readout that best tells them apart: its effect is {best['effect']:.2g} "
        f"after the first, and {best['effect_versus']:.2g} after the second."
    )
    if (sharpest := labels[table["protein"].iloc[0]]) != name:
        sentence += f" If you can measure it, {sharpest} differs more."
    return name, sentence
