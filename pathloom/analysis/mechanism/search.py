"""The search for a mechanism as a method, so that ``support`` and ``doubt`` can repeat it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pathloom.analysis.mechanism.evidence import ACTIVITY, Evidence
from pathloom.analysis.mechanism.options import SearchOptions
from pathloom.analysis.mechanism.routes import Routes
from pathloom.analysis.mechanism.selection import Selection, select, select_unrooted
from pathloom.analysis.mechanism.tables import edge_tables, protein_columns, unexplained_table
from pathloom.analysis.mechanism.wiring import Wiring
from pathloom.methods.assembly import from_proteins, shared_ranks
from pathloom.methods.causal import causal
from pathloom.methods.registry import Method
from pathloom.methods.running import Posed
from pathloom.model.network import Ints, frozen
from pathloom.problem import Problem
from pathloom.result import Result


@dataclass(frozen=True, eq=False)
class Search:
    """``regulators`` are the nodes to explain. ``times`` has the labels of a series' times."""

    wiring: Wiring
    evidence: Evidence
    sources: Mapping[int, int]
    regulators: Ints
    times: Sequence[str] = ()
    trust: Mapping[int, float] = field(default_factory=dict)
    # The sources after the first, where none was given.
    optional: Sequence[int] = ()

    def posed(self, options: SearchOptions) -> Posed:
        starts, targets = np.array(sorted(self.sources), np.int32), np.sort(self.regulators)
        scores = self.evidence.scores[ACTIVITY]
        problem = Problem(
            self.wiring.network,
            frozen(starts),
            frozen(targets, np.int32),
            source_values=frozen([self.sources[node] for node in starts], float),
            target_values=frozen(scores[targets]),
            background=frozen(np.flatnonzero(scores), np.int32),
        )
        # Regulators that all went one way would survive any shuffle of their values.
        method = Method("mechanism", self.answer, SearchOptions, "", values="weights")
        own = SearchOptions(**options.model_dump(include=set(SearchOptions.model_fields)))
        return Posed(method, problem, own)

    def answer(self, problem: Problem, options: SearchOptions) -> Result:
        routes, regulators = self._routes(problem, options)
        if options.wants_fewest and len(problem.sources) and len(problem.targets):
            return self._fewest(problem, routes, options)
        chosen = self._select(routes, regulators, options)
        members = np.array(list(chosen.costs), int)
        members = members[np.argsort(-(routes.states * routes.odds)[members], kind="stable")]
        sure = routes.confidence[members].round(3)
        explained = regulators[np.isin(regulators, members) & chosen.is_rooted]
        explained = explained[routes.evidence.ways[ACTIVITY, explained] == routes.states[explained]]
        result = from_proteins(
            problem,
            members,
            shared_ranks(sure),
            scores=sure,
            states=routes.states[members],
            reached_targets=sorted(problem.network.ids[explained]),
            details={"rooted": chosen.is_rooted},
        )
        result.edges, result.extras["alternatives"] = edge_tables(chosen, options.slack)
        written = routes.arcs[np.array(chosen.arcs, int)]
        columns = protein_columns(
            routes, members, written.heads[written.transcriptional], self.times
        )
        if self.times:
            columns["onset"] = pd.array([self.times[chosen.times[node]] for node in members], str)
        result.proteins = result.proteins.assign(**columns)
        result.reached_sources = sorted({*result.reached_sources} & {*result.edges["tail"]})
        result.extras["unexplained"] = unexplained_table(chosen, regulators)
        return result

    def explained(self, problem: Problem, options: SearchOptions) -> int:
        """How many of the regulators the sources reach."""
        routes, regulators = self._routes(problem, options)
        chosen = select(routes, dict.fromkeys(routes.sources, 0.0), regulators, 0, 0)
        return len(chosen.costs.keys() & set(regulators.tolist()) - routes.sources.keys())

    def _routes(self, problem: Problem, options: SearchOptions) -> tuple[Routes, Ints]:
        values, signs = problem.target_values, problem.source_values
        assert values is not None and signs is not None
        evidence = self.evidence.with_regulators(self.regulators, problem.targets, values)
        sources = dict(zip(problem.sources.tolist(), signs.astype(int).tolist(), strict=True))
        wiring = self.wiring.reweighted(problem.network)
        routes = Routes(wiring, evidence, sources, options.edge_cost, self.trust)
        return routes, problem.targets[np.argsort(-np.abs(values), kind="stable")]

    def _select(self, routes: Routes, regulators: Ints, options: SearchOptions) -> Selection:
        starts = {node: options.source_cost * (node in self.optional) for node in routes.sources}
        if starts:
            # Nothing is predicted from sources that the data contradict.
            size = options.size if routes.believed else 0
            chosen = select(routes, starts, regulators, size, options.slack)
            if chosen.arcs:
                for idle in set(self.optional) - set(routes.arcs.tails[chosen.arcs].tolist()):
                    chosen.costs.pop(idle, None)
                return chosen
        return select_unrooted(routes, starts, regulators)

    def _fewest(self, problem: Problem, routes: Routes, options: SearchOptions) -> Result:
        result = causal(problem, options)
        members = problem.network.numbers(result.proteins["protein"])
        states = result.proteins["state"].to_numpy()
        columns = protein_columns(routes, members, members[:0], self.times, states)
        result.proteins = result.proteins.assign(**columns)
        result.details["rooted"] = True
        return result
