"""The receptors, or other candidates, that would explain an experiment's activities."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pathloom.analysis.contrasts.steps import find_upstream
from pathloom.analysis.contrasts.upstream import candidates_in, check_regulators
from pathloom.analysis.declaring import declare_analysis
from pathloom.analysis.jobs.activities import Activities, strongest
from pathloom.analysis.planning import Plan
from pathloom.analysis.requests import Texts
from pathloom.analysis.runs import Results
from pathloom.errors import InputError, counted, listed
from pathloom.knowledge.filters import Filters
from pathloom.knowledge.graph import JobLinks
from pathloom.knowledge.knowledge import Knowledge
from pathloom.methods.causal import check_signed
from pathloom.model.findings import Findings
from pathloom.model.network import Network
from pathloom.model.parameters import form

# Cypher gets this many of each contrast's candidates.
IN_GRAPH = 50


class Upstream(Activities, Filters):
    signed_network: Annotated[str | None, form("interactome")] = None
    """A loaded signed network; by default the interactome if it is signed, else the public one."""
    candidates: Annotated[Texts | None, form("names")] = None
    """Where the signal may have started: names, list:NAME, a GO id, or all. By default
    list:receptors, if the lab has it."""

    def resolved(self, plan: Plan) -> Self:
        name = plan.resolver.signed_network(self.signed_network)
        request = super().resolved(plan).model_copy(update={"signed_network": name})
        network = request.network(plan.knowledge)
        for contrasts in request.contrasts(plan.knowledge):
            check_regulators(network, contrasts.regulators.tolist())
        return request.model_copy(update={"candidates": self._candidates(plan, network)})

    def network(self, knowledge: Knowledge) -> Network:
        network = knowledge.get("interactome", self.signed_network) or knowledge.network
        check_signed(network)
        return network

    def _candidates(self, plan: Plan, network: Network) -> list[str] | None:
        """The ids of the candidates that a signed arc leaves, or None for every protein."""
        if self.candidates == ["all"]:
            return None
        if self.candidates:
            offered = plan.resolver.proteins("candidates", self.candidates)
        else:
            offered = plan.knowledge.saved_proteins("receptors")
        if held := [each for each in offered if each in network.index]:
            found = sorted(network.ids[candidates_in(network, held)])
            note = f"The candidates are {counted(len(found), 'protein')} of list:receptors."
            plan.notes.extend([] if self.candidates else [note])
            return found
        if self.candidates:
            raise InputError("None of the candidates is in the signed network.")
        return None

    def links(self, found: Any, results: Results) -> Iterator[JobLinks]:
        yield from super().links(found, results)
        if (table := found.tables.get("upstream")) is not None:
            verdicts = found.tables["verdicts"]
            rows = table[table["contrast"].isin(verdicts["contrast"][verdicts["supported"]])]
            rows = strongest(rows, IN_GRAPH * rows["contrast"].nunique())
            yield JobLinks("UPSTREAM", rows[["contrast", "protein", "score", "rank", "fit"]])


@declare_analysis("upstream", arguments=("values",))
def upstream(knowledge: Knowledge, request: Upstream, results: Results) -> Findings:
    """Rank receptors or other candidates by how well a signed walk from each explains the
    activities in a differential table.
    """
    tables, network = request.assessed(knowledge), request.network(knowledge)
    table = find_upstream(tables["activities"], network, request.candidates or network.ids)
    verdicts, notes = tables["verdicts"], []
    if len(empty := verdicts.loc[~verdicts["supported"], "contrast"]):
        notes.append(f"The data support nothing in {listed(empty)}, so that ranking is noise.")
    return Findings({"upstream": table, **tables}, {"notes": notes, "headline": ["upstream"]})
