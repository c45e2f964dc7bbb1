"""All the responses that a lab knows: its libraries', and its own experiments'."""

from collections.abc import Sequence
from functools import lru_cache

import pandas as pd

from pathloom.analysis.causes.library import Library, profile_of
from pathloom.analysis.causes.perturbations import Effects, Perturbations
from pathloom.analysis.contrasts.stored import in_known_ids
from pathloom.formats.experiment_files import facts_of
from pathloom.knowledge.kinds.regulons import regulons_for, with_targets
from pathloom.knowledge.knowledge import Knowledge
from pathloom.knowledge.sources import Dataset, Given
from pathloom.model.experiment import Experiment
from pathloom.model.responses import Responses

# The public library lists about this many genes of each experiment, up and down together.
LISTED = 600


def perturbations_in(knowledge: Knowledge) -> Perturbations:
    """The reader of perturbations, which no filter restricts."""
    plain = knowledge.filtered()
    compounds, names, proteins = plain.get("compounds"), plain.names, plain.proteins
    knowledge.read |= plain.read

    @lru_cache(10_000)
    def protein_of(name: str) -> str | None:
        if not names:
            return name.upper()
        found = names.candidates(name)
        if len(found) == 1 and found[0] in proteins:
            return found[0]
        return names.identify([name], proteins)[name] if found else None

    def derive() -> Perturbations:
        targets: dict[str, Effects] = {}
        if compounds is not None:
            rows = compounds.active.loc[
                compounds.active["primary"], ["compound", "target", "effect"]
            ]
            for compound, target, effect in rows.itertuples(index=False):
                targets.setdefault(compound, {})[target] = int(effect)
        return Perturbations(protein_of, targets)

    return plain.remember("perturbations", compounds, derive)


def perturbed_experiments(knowledge: Knowledge, besides: str) -> list[str]:
    """The names of the lab's other experiments whose perturbation is stated."""
    stored = knowledge.source.scan("experiment", knowledge.organism)
    return sorted(each.name for each in stored if each.name != besides and _is_perturbed(each))


def library_of(
    knowledge: Knowledge, named: Sequence[str] | None, own: Sequence[str]
) -> Library | None:
    """The named libraries or the default ones, and the ``own`` experiments, if there are any."""
    responses = knowledge.get("responses", named)
    stored = knowledge.datasets("experiment", own) if own else ()
    if responses is None and not stored:
        return None
    reader = perturbations_in(knowledge)
    knowledge.read |= dict.fromkeys(stored)
    public = responses and knowledge.remember(
        "library", (responses, reader), lambda: Library.of(responses, reader.effects, own=False)
    )

    def with_own() -> Library:
        found = Responses.joined(_as_responses(each, knowledge) for each in stored)
        ours = Library.of(found, reader.effects, own=True)
        return public.joined(ours) if public else ours

    return (
        knowledge.remember("own library", (public, reader, stored), with_own) if stored else public
    )


@lru_cache(10_000)
def _is_perturbed(dataset: Dataset) -> bool:
    return not isinstance(dataset, Given) and bool(facts_of(dataset.table)["perturbation"])


def _as_responses(dataset: Dataset, knowledge: Knowledge) -> Responses:
    """Each contrast's most changed rows. The contrasts of one condition are one series."""
    cache = knowledge.remember("own responses", (), dict[Dataset, Responses])
    if dataset not in cache:
        cache[dataset] = _most_changed(dataset.name, knowledge.filtered())
    return cache[dataset]


def _most_changed(name: str, knowledge: Knowledge) -> Responses:
    experiment: Experiment = knowledge.get("experiment", name)
    rows: list[tuple[str, str, str]] = []
    genes = []
    for table, design in experiment.contrasts.groupby("table", sort=False):
        measured = experiment.measurements[str(table)]
        values = measured.values
        if with_targets(knowledge, measured.holds):
            regulons = regulons_for(knowledge, measured.holds)
            values = in_known_ids(measured, regulons, knowledge)[0].values
        for title, condition in zip(design["contrast"], design["condition"], strict=True):
            profile = profile_of(values[title].groupby(level=0).mean())
            top = profile[profile.abs().nlargest(min(LISTED, len(profile) // 5 + 1)).index]
            signs = top.gt(0).astype("int8") * 2 - 1
            genes.append(
                pd.DataFrame({"experiment": len(rows), "gene": top.index, "sign": signs.array})
            )
            shown = name if title == name else f"{name}: {title}"
            rows.append((shown, experiment.perturbation, f"{name}/{table}/{condition}"))
    experiments = pd.DataFrame(rows, columns=["experiment", "perturbation", "series"])
    return Responses(experiments, pd.concat(genes).astype({"gene": "category"}))
