"""causal: the signed network that explains which regulators went up and which went down."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from pathloom.errors import InputError, LimitError
from pathloom.methods.causal.reporting import report, spread
from pathloom.methods.causal.solving import solve
from pathloom.methods.causal.states import Question
from pathloom.methods.registry import Options, method
from pathloom.model.network import Floats, Ints, Network
from pathloom.model.protein_values import Values
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Liu et al. (2019). From expression footprints to causal pathways: contextualizing large "
    "signaling networks with CARNIVAL. npj Systems Biology and Applications 5, 40."
)
# In a network that was built from several sources, that of one database with a paper.
LEAST_EVIDENCE = 0.15
MOST_TARGETS = 2000


class CausalOptions(Options):
    edge_cost: float = Field(0.2, ge=0, le=1e9)
    """The price of each arc, in the units of the targets' values. A higher one gives less."""
    source_cost: float = Field(2.0, ge=0, le=1e9)
    """The price of starting at a candidate that is not a given source; at least one arc's."""
    slack: float = Field(2.0, ge=0, le=100)
    """An answer counts as near-optimal if it is within the price of this many arcs of the best."""
    runs: int = Field(12, ge=1, le=1000)
    """How many times to search. More runs meet more of the near-optimal answers."""
    prove: bool = False
    """Go on until the answer is proved optimal. Otherwise the attempt at a proof is brief."""
    time_limit: float = Field(60, gt=0, le=86_400)
    """The seconds that prove may take."""
    seed: int = Field(0, ge=0, lt=2**63)
    """The seed of the search."""

    def needs(self) -> set[str]:
        return {"targets", "signed_network"}

    def check_lists(self, lists: Mapping[str, Values]) -> None:
        check_values(np.array(list(lists["targets"].values()), float))

    def takes(self) -> set[str]:
        return {"sources", "proteins"}


@method(
    "causal", CITATION, augmentable=False, values="signed", question="measurements", weighted=False
)
def causal(problem: Problem, options: CausalOptions) -> Result:
    """The smallest signed network that explains which targets went up and which went down.

    Each protein in the answer is up or down. A source has its given sign, or either if it has
    none. Every other protein has one incoming arc whose sign, times the state of its tail, is its
    own state, and the arcs form no cycle. The answer minimises edge_cost times the number of arcs,
    plus the size of each target's value if it is left out, or twice that if it is contradicted.
    A signal may also start, for source_cost, at any of the candidates given as proteins; with
    neither sources nor candidates, at any protein that no signed arc enters. A score is the share
    of near-optimal answers that have that arc, or that protein in that state.

    >>> from pathloom import Network, run
    >>> network = Network.from_arcs([("AKT1", "FOXO3", 1, -1), ("INSR", "AKT1", 1, 1)])
    >>> result = run("causal", network, {"INSR": 1}, {"FOXO3": -3.0})
    >>> result.proteins.set_index("protein")["state"].to_dict()
    {'INSR': 1, 'AKT1': 1, 'FOXO3': -1}
    >>> result.objective, result.optimal
    (0.4, True)
    """
    network = _signed_network(problem)
    check_signed(network)
    check_values(problem.target_values)
    question, arcs = _question(problem, network, options)
    seconds = options.time_limit if options.prove else None
    solution = solve(question, options.runs, options.slack, seconds, options.seed)
    return report(problem, network, question, arcs, solution, options.prove)


def check_signed(network: Network) -> None:
    if not network.directed[network.signed_arcs[0]].any():
        raise InputError(
            "This network does not say which interactions activate and which inhibit. Use a signed "
            "one, such as `signalling`, which `pathloom load dataset human` brings."
        )


def check_values(values: Floats | None) -> None:
    if values is None or not np.nan_to_num(values).any():
        raise InputError(
            "causal needs a value for each target: positive if it was switched on, and negative "
            "if it was switched off."
        )
    if len(values) > MOST_TARGETS:
        raise LimitError(
            f"That is {len(values):,} targets, and causal takes {MOST_TARGETS:,}. Its targets are "
            "regulators; `pathloom mechanism` finds them from a whole table of genes."
        )


def _signed_network(problem: Problem) -> Network:
    """The signed network, less whatever a subgraph has taken out of the problem's own."""
    own, signed = problem.network, problem.signed_network
    if signed is None or (own.is_signed and np.array_equal(own.id_hashes, signed.id_hashes)):
        return own
    is_cut_off = (np.diff(own.outgoing.start) == 0) & (np.diff(own.incoming.start) == 0)
    is_cut_off[problem.sources] = is_cut_off[problem.targets] = False
    return signed.restrict(~signed.mask(own.ids[is_cut_off]))


def _question(problem: Problem, network: Network, options: CausalOptions) -> tuple[Question, Ints]:
    """The question, and the network's arc behind each of its arcs."""
    arcs, signs = network.signed_arcs
    usable = network.directed & ~network.transcriptional
    if network.nodes is not None:
        # Every arc costs the same here, so one with next to no evidence would serve as well as any.
        usable &= network.confidence >= LEAST_EVIDENCE
    arcs, signs = arcs[usable[arcs]], signs[usable[arcs]]
    tails, heads = network.tails[arcs], network.heads[arcs]
    values = np.nan_to_num(spread(problem, network, problem.targets, problem.target_values))
    sources = spread(problem, network, problem.sources, problem.source_values)
    offered = problem.sources[:0] if problem.proteins is None else problem.proteins
    candidates = spread(problem, network, offered, problem.protein_values)
    is_source = ~np.isnan(sources)
    is_candidate = ~np.isnan(candidates) & ~is_source
    if not len(problem.sources) + len(offered):
        is_candidate = (np.bincount(heads, minlength=len(values)) == 0) & (values == 0)
    given = np.sign(np.nan_to_num(np.where(is_source, sources, candidates))).astype(np.int64)
    costs = options.edge_cost, options.source_cost
    return Question(tails, heads, signs, values, is_source, is_candidate, given, *costs), arcs


def warm_up() -> None:
    network = Network.from_arcs([("A", "B", 1, 1)])
    source, target = network.numbers("AB")[:, None]
    causal(Problem(network, source, target, None, np.ones(1)), CausalOptions())
