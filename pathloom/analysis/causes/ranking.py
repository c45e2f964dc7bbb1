"""Which protein, switched on or off, most likely caused a contrast."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import pandas as pd

from pathloom.analysis.causes.library import Library, Resemblance
from pathloom.analysis.causes.walk import signed_steps, walk_fit
from pathloom.methods.assembly import shared_ranks
from pathloom.model.network import Floats, Ints, Mask, Network
from pathloom.model.nodes import kinds_of

# What a standard deviation of each kind of evidence adds to the log odds of being the cause.
# `scripts/benchmarks/causes.py --fit` fits them.
WEIGHTS = {"alike": 0.7, "distinct": 0.16, "activity": 0.55, "walk": 0.26}
# The confidence from which a cause stands out, and from which it does in a table whose regulators
# look no stronger than by chance.
STANDS_OUT, BEYOND_DOUBT = 0.7, 0.97
# A confidence weighs a cause against this many of the likeliest others. The rest only echo those.
RIVALS = 200
# A gene that was knocked out is as a rule among this many that fell most, and likelier the lower.
LOWEST = 50
# A protein goes with another if they were perturbed together in this share of its series.
TOGETHER = 0.3
# So many of the likeliest causes get their evidence spelled out, with so many series and genes.
DESCRIBED, SERIES_SHOWN, GENES_SHOWN = 30, 3, 10
# A series resembles a contrast if it is this many standard deviations closer than most.
RESEMBLES = 3.0
# In a library of so many series, one often resembles a contrast for another reason, such as its
# tissue. A cause that rests on that one alone keeps this share of its confidence.
MANY_SERIES, UNREPLICATED = 100, 0.2


@dataclass(frozen=True, eq=False)
class Causes:
    """``table`` has a row for each candidate, and ``resemblances`` one for each like series."""

    table: pd.DataFrame
    resemblances: pd.DataFrame

    @property
    def likeliest(self) -> pd.DataFrame:
        return self.table.take(np.argsort(-self.table["score"].abs().to_numpy(), kind="stable"))

    @property
    def standing_out(self) -> dict[str, int]:
        """The cause and its partners, such as the chains of one receptor, each with its sign."""
        rows = self.likeliest.query("stands_out")
        return dict(zip(rows["protein"], np.sign(rows["score"]).astype(int).tolist(), strict=True))

    def top(self, most: int) -> "Causes":
        return Causes(self.table.loc[self.likeliest.index[:most].sort_values()], self.resemblances)

    def named(self, name: Callable[[str], str], may_stand_out: bool) -> "Causes":
        """The same with the shared genes by name, since they are there to be read."""
        table, resemblances = (
            each.assign(
                shared_genes=each["shared_genes"].map(lambda own: own and [*map(name, own)])
            )
            for each in (self.table, self.resemblances)
        )
        is_sure = may_stand_out or table["confidence"].max() >= BEYOND_DOUBT
        return Causes(table.assign(stands_out=table["stands_out"] & is_sure), resemblances)


def evidence_of_causes(
    profile: pd.Series,
    activities: Sequence[pd.Series],
    network: Network,
    resemblance: Resemblance | None,
) -> pd.DataFrame:
    """A row for each possible cause, with a column for each of ``WEIGHTS``, fit and knocked_out.

    ``activities`` has the regulators' scores in each of the contrast's tables.
    """
    scaled = [each / np.sqrt((each**2).mean()) for each in activities]
    walks = sum(walk_fit(network, each).to_numpy() for each in scaled)
    senders = np.unique(signed_steps(network)[0])
    senders = senders[kinds_of(network)[senders] == "protein"]
    walk = np.asarray(walks)[senders] / [np.sqrt(len(scaled)), len(scaled)]
    parts = [
        pd.DataFrame(walk, pd.Index(network.ids[senders], dtype=str), ["walk", "fit"]),
        pd.concat(scaled).dropna().groupby(level=0, sort=False).mean().rename("activity"),
    ]
    if resemblance is not None:
        parts.append(resemblance.by_protein())
    table = pd.concat(parts, axis=1).reindex(columns=[*WEIGHTS, "fit"])
    lowest = profile.nsmallest(LOWEST, keep="all").rank()
    table["knocked_out"] = np.log(lowest / LOWEST).clip(upper=0).reindex(table.index)
    return table.fillna(0.0)


def rank_causes(
    profile: pd.Series,
    activities: Sequence[pd.Series],
    network: Network,
    library: Library | None,
    allows: Callable[[pd.Index], Mask] | None = None,
) -> Causes:
    """Rank every protein that acts on another, regulates or was perturbed, if it is allowed."""
    resemblance = None if library is None else library.compare(profile)
    evidence = evidence_of_causes(profile, activities, network, resemblance)
    if allows is not None:
        evidence = evidence[allows(evidence.index)]
    parts = evidence[[*WEIGHTS, "knocked_out"]] * pd.Series(WEIGHTS | {"knocked_out": 1})
    score = parts.sum(axis=1).round(5).sort_index().sort_values(ascending=False, kind="stable")
    parts, proteins = parts.loc[score.index], score.index
    order = np.argsort(-score.abs().to_numpy(), kind="stable")
    partners = proteins.isin(_partners(proteins[order[0]], library) if len(order) else [])
    confidence = _confidence(score.to_numpy(), partners)
    if resemblance is not None and len(order):
        best = parts.iloc[order[0]]
        confidence *= UNREPLICATED if _is_unreplicated(resemblance, best) else 1
    is_clear = confidence.max(initial=0) >= STANDS_OUT
    columns = {
        "protein": proteins,
        "score": score.to_numpy(),
        "rank": shared_ranks(score),
        "fit": evidence["fit"].reindex(proteins).to_numpy(),
        "confidence": confidence.round(4),
        "stands_out": partners & is_clear & (confidence >= confidence.max(initial=0) / 20),
        "from_responses": (parts["alike"] + parts["distinct"]).to_numpy(),
        "from_activity": (parts["activity"] + parts["knocked_out"]).to_numpy(),
        "from_network": parts["walk"].to_numpy(),
    }
    table = pd.DataFrame(columns)
    # Thousands of rows have no grounds, and share one empty list.
    resembles, shared = (np.fromiter(repeat([]), object, len(order)) for _ in range(2))
    if resemblance is not None:
        for row in order[:DESCRIBED]:
            resembles[row], shared[row] = _grounds(resemblance, proteins[row], score.iloc[row])
    table["resembles"], table["shared_genes"] = resembles, shared
    return Causes(table, _resemblances(resemblance))


def _partners(protein: str, library: Library | None) -> list[str]:
    """The protein, and those that the library's perturbations cannot tell from it."""
    if library is None or protein not in library.perturbed[0]:
        return [protein]
    proteins, signs = library.perturbed
    own = signs[[proteins.get_loc(protein)]].toarray()[0]
    return proteins[abs(signs) @ np.abs(own) > TOGETHER * np.diff(signs.indptr)].tolist()


def _confidence(score: Floats, partners: Mask) -> Floats:
    """Each protein's share of the odds. The best one's partners are not its rivals."""
    best = np.abs(score).max(initial=0)
    likelier, other = np.exp(np.abs(score) - best), np.exp(-np.abs(score) - best)
    rivals = np.sort(np.concatenate([likelier[~partners], other]))[-RIVALS:]
    return likelier / (1 + rivals.sum())


def _is_unreplicated(resemblance: Resemblance, parts: pd.Series) -> bool:
    """Whether most of a cause's score comes from a single series that is not the lab's own."""
    own, score = resemblance.library.series["own"].to_numpy(), parts.sum()
    series = _supporting(resemblance, str(parts.name), score)
    is_mostly_alike = (parts["alike"] + parts["distinct"]) * score > score**2 / 2
    return len(own) >= MANY_SERIES and is_mostly_alike and len(series) < 2 and not own[series].any()


def _supporting(resemblance: Resemblance, protein: str, score: float) -> Ints:
    """The series that speak for a cause, the best first."""
    proteins, signs = resemblance.library.perturbed
    if protein not in proteins:
        return np.empty(0, int)
    row = slice(*signs.indptr[proteins.get_loc(protein) :][:2])
    series = signs.indices[row]
    support = np.sign(score) * signs.data[row] * resemblance.alike[series]
    best = np.argsort(-support, kind="stable")[:SERIES_SHOWN]
    return series[best[support[best] >= RESEMBLES - 1]]


def _grounds(resemblance: Resemblance, protein: str, score: float) -> tuple[list[str], list[str]]:
    """The experiments that speak for a cause, and the genes shared with the best of them."""
    series = _supporting(resemblance, protein, score)
    titles = resemblance.library.series["experiment"].array
    found = [
        titles[each] if resemblance.cosine[each] > 0 else f"the reverse of {titles[each]}"
        for each in series
    ]
    return found, resemblance.shared(series[0], GENES_SHOWN) if found else []


def _resemblances(resemblance: Resemblance | None) -> pd.DataFrame:
    columns = {"experiment": str, "own": bool, "similarity": float, "z": float}
    rows = []
    if resemblance is not None:
        series, size = resemblance.library.series, np.abs(resemblance.alike)
        best = np.argsort(-size, kind="stable")[:DESCRIBED]
        best = best[size[best] >= RESEMBLES]
        rows = [
            (title, own, resemblance.cosine[at], resemblance.alike[at], shared)
            for at, title, own in series[["experiment", "own"]].take(best).itertuples()
            for shared in [resemblance.shared(at, GENES_SHOWN)]
        ]
    return pd.DataFrame(rows, columns=[*columns, "shared_genes"]).astype(columns)
