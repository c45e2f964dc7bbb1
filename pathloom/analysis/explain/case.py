"""One protein's routes in a result and in its network, put into words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from pathloom.analysis.dependence import Dependence
from pathloom.analysis.explain.cut import PastTheCut, look_past_the_cut
from pathloom.analysis.explain.networks import has_partners
from pathloom.analysis.paths_through import RouteSearch, reached_targets
from pathloom.errors import listed
from pathloom.kernels.dijkstra import cheapest_routes
from pathloom.methods.running import Posed
from pathloom.model.network import Ints, Mask, Network
from pathloom.model.pairs import ENDS, find_proteins
from pathloom.result import Result

ROLES = {
    "intermediate": "an intermediate",
    "route": "a step on a proposal's route",
    "source": "a source",
    "target": "a target",
    "both": "a source and a target",
    "hit": "one of your list",
}
# Costs are sums of fixed-point numbers, which differ from sums of floats by less than this.
COST_TOLERANCE = 1e-9


@dataclass(frozen=True)
class Case:
    network: Network
    result: Result
    protein: str
    symbols: Mapping[str, str]
    posed: Posed | None

    @cached_property
    def sources(self) -> Mask:
        return self.network.mask(self.result.sources)

    @cached_property
    def targets(self) -> Mask:
        return self.network.mask(self.result.targets)

    def present(self, most: int) -> tuple[list[str], list[Ints]]:
        result, name = self.result, self.name(self.protein)
        is_it = result.proteins["protein"] == self.protein
        role, rank = (
            each[is_it].iloc[0]
            for each in (result.proteins["role"], result.belief_ranks("proteins"))
        )
        by = " by belief" * (result.rank_meaning == "traversal")
        ranked = f" at rank {rank:,}{by}" * (result.rank_meaning != "none")
        links = (result.edges[ENDS] == self.protein).any(axis=1).sum()
        edges = f", with {links:,} of the result's {len(result.edges):,} edges"
        sentences = [f"{name} is {ROLES.get(role, role)}{ranked}{edges * bool(len(result.edges))}."]
        if not (self.protein in self.network.index and self.sources.any() and self.targets.any()):
            return sentences, []
        paths = result.paths.sort_values("cost", kind="stable")["proteins"]
        if through := [path for path in paths if self.protein in path]:
            sentences.append(f"It is on {len(through):,} of the {len(paths):,} paths.")
            steps = (find_proteins(self.network, pd.Series(path)) for path in through[:most])
            found = [self.network.find_arcs(path[:-1], path[1:]) for path in steps]
            found = [arcs for arcs in found if (arcs >= 0).all()]
        elif not (found := self.search(self.result_arcs(), most, sentences)):
            sentences.append("No route from a source to a target passes it within the result.")
            found = self.search(self.usable_arcs(), most, sentences)
        if found:
            sentences.append(f"Its best route is {self.describe(found[0])}.")
        return sentences, found

    def absent(self, most: int) -> tuple[list[str], list[Ints]]:
        network, usable = self.network, self.usable_arcs()
        because, itself = (
            f"{self.name(self.protein)} is absent because",
            network.mask([self.protein]),
        )
        if not has_partners(network, self.protein):
            return [f"{because} it has no interactions in the network that this job used."], []
        past = look_past_the_cut(self.posed, self.result, self.protein)
        if not self.sources.any() or not self.targets.any():
            return [f"{because} {self.cause(past, None)}."], []
        searched = network.restrict(arcs=usable)
        by = "" if usable.all() else " without passing another source or target"
        reached = reached_targets(searched, self.sources, itself).any()
        reaches = reached_targets(searched, itself, self.targets).any()
        # A method may know routes that the network lacks, and then its own ranking is the reason.
        if past and past.place:
            reached = reaches = np.True_
        if not reached and not (itself & self.sources).any():
            return [f"{because} no source reaches it{by}."], []
        if not reaches and not (itself & self.targets).any():
            return [f"{because} it reaches no target{by}."], []
        notes: list[str] = []
        if found := self.search(usable, most, notes):
            cause = self.cause(past, found[0])
            notes.insert(0, f"Its best route would be {self.describe(found[0])}.")
        elif notes or (past and past.place):
            cause = self.cause(past, None)
        elif reached and reaches:
            cause = f"no route passes it{by} without visiting a protein twice"
        else:
            cause = f"no route joins it to a terminal of the other kind{by}"
        return [f"{because} {cause}.", *notes], found

    def cause(self, past: PastTheCut | None, route: Ints | None) -> str:
        """Why the method passed over the protein, whose best route this is."""
        result = self.result
        added = (~result.proteins["protein"].isin(result.inputs)).sum()
        causes = []
        if route is not None and "k" in result.parameters:
            causes = self.past_the_last_path(route)
        if past:
            longer = f"with {past.parameter}={past.value:g}"
            causes = causes or [f"it falls past the cut, which kept {added:,} added proteins"]
            causes.append(
                f"{longer} it ranks {past.place:,} of {past.added:,}"
                if past.place
                else f"even {longer} it is not among the {past.added:,} that {result.method} adds"
            )
        return "; ".join(causes) or self.not_needed(route)

    def past_the_last_path(self, route: Ints) -> list[str]:
        cost, dearest = self.network.cost[route].sum(), self.result.paths["cost"].max()
        if cost > dearest + COST_TOLERANCE:
            return [f"its routes cost more than the last path kept ({dearest:.4g}); raise k"]
        if self.result.cut_in_tie and cost > dearest - COST_TOLERANCE:
            return ["its best route ties with the last path kept, and fell past the cut; raise k"]
        return []

    def not_needed(self, route: Ints | None) -> str:
        """The reason where a method returns one whole answer and ranks nothing beyond it."""
        network, result = self.network, self.result
        if votes := result.parameters.get("min_votes"):
            return f"none of its interactions is among the best of {votes:,} of the results"
        given = result.provenance.get("lists", {}).get("proteins") or [self.protein]
        if result.rank_meaning == "traversal" and self.protein not in given:
            return "it is not among the proteins that were given to traverse"
        if route is None:
            partners = network.heads[network.tails == network.index[self.protein]]
            inside = network.mask(result.proteins["protein"])[partners].sum()
            return (
                f"the answer of {result.method} is complete without it; {inside:,} of its "
                f"{len(partners):,} partners are in that answer"
            )
        target = network.heads[route[-1]]
        own = network.restrict(arcs=self.result_arcs())
        cost = cheapest_routes(own, np.flatnonzero(self.sources))[0][target]
        name = self.name(network.ids[target])
        if np.isinf(cost):
            return f"its best route leads to {name}, which {result.method} leaves unjoined"
        return f"the result reaches {name} without it, at a cost of {cost:.4g}"

    def lost_targets(self) -> pd.DataFrame:
        network, others = self.network, ~self.network.mask([self.protein])
        lost = network.mask(Dependence(self.result).lost_without([self.protein]))
        detour = reached_targets(network.restrict(others), self.sources, lost)
        table = pd.DataFrame({"protein": pd.array(network.ids[lost], str), "detour": detour[lost]})
        return table.sort_values(["detour", "protein"], ignore_index=True)

    def describe_losses(self, lost: pd.DataFrame) -> str:
        if lost.empty:
            return "Without it, no other target loses its route in the result."
        stranded = listed(map(self.name, lost["protein"][~lost["detour"]]))
        return (
            f"Without it, the result has no route to {listed(map(self.name, lost['protein']))}. "
            f"The network has {f'none to {stranded} either' if stranded else 'a way around it'}."
        )

    def search(self, arcs: Mask, most: int, notes: list[str]) -> list[Ints]:
        """The best routes along these arcs. A search that is cut short adds to ``notes``."""
        among, usable = self.network.restrict(arcs=arcs), np.flatnonzero(arcs)
        search = RouteSearch(among, self.sources, self.targets, among.index[self.protein])
        found: list[Ints] = [usable[[*route]] for route in islice(search, most)]
        if search.gave_up:
            notes.append(
                f"The search met its limit with {len(found)} routes found; more may exist."
            )
        return found

    def result_arcs(self) -> Mask:
        """The network's arcs along the result's edges, either way where no direction is stated."""
        network, edges = self.network, self.result.edges
        tails, heads = (find_proteins(network, edges[end]) for end in ENDS)
        backward = network.find_arcs(heads, tails)[~edges["directed"].to_numpy(bool)]
        arcs = np.concatenate([network.find_arcs(tails, heads), backward])
        return np.bincount(arcs[arcs >= 0], minlength=network.arc_count) > 0

    def usable_arcs(self) -> Mask:
        """Every arc, less those into sources or out of targets if the method left them out."""
        network, usable = self.network, np.ones(self.network.arc_count, bool)
        if self.result.parameters.get("allow_mult_sources") is False:
            usable &= ~(self.sources & ~self.targets)[network.heads]
        if self.result.parameters.get("allow_mult_targets") is False:
            usable &= ~(self.targets & ~self.sources)[network.tails]
        return usable

    def name(self, protein: str) -> str:
        return self.symbols.get(protein, protein)

    def spell(self, route: Ints) -> str:
        proteins = self.network.ids[[self.network.tails[route[0]], *self.network.heads[route]]]
        return " > ".join(map(self.name, proteins))

    def describe(self, route: Ints) -> str:
        return f"{self.spell(route)}, at a cost of {self.network.cost[route].sum():.4g}"
