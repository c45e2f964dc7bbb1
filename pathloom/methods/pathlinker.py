"""PathLinker: the k most confident simple paths from receptors to regulators."""

import math

import numpy as np
from pydantic import Field

from pathloom.errors import LimitError
from pathloom.kernels.links import backward_graph, forward_graph
from pathloom.kernels.simple_paths import Question, cheapest_simple_paths
from pathloom.kernels.walks import personalised_pagerank
from pathloom.methods.assembly import from_paths
from pathloom.methods.registry import Options, method
from pathloom.model.network import LEAST_CONFIDENCE, Floats, Mask, Network, per_network
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Ritz et al. (2016). Pathways on demand: automated reconstruction of human signaling "
    "networks. npj Systems Biology and Applications 2, 16002."
)
MOST_PATHS = 200_000
MOST_STEPS = 5_000_000


class PathLinkerOptions(Options):
    k: int = Field(500, ge=1, le=MOST_PATHS, title="Paths")
    """How many paths to find."""
    allow_mult_sources: bool = False
    """Let a path pass through other sources."""
    allow_mult_targets: bool = False
    """Let a path pass through other targets."""
    edge_penalty: float = Field(1.0, ge=1, le=1e9)
    """Divide every confidence by this. Above 1, it favours shorter paths."""
    include_tied: bool = False
    """Also return every path as cheap as the k-th, up to 200,000 paths in all."""
    pagerank: bool = False
    """Weigh each interaction by how often a random walk from the sources crosses it."""
    restart_probability: float = Field(0.5, ge=0.01, lt=1)
    """With pagerank, the chance that the walk returns to a source at each step."""


@method("pathlinker", CITATION)
def pathlinker(problem: Problem, options: PathLinkerOptions) -> Result:
    """The k most confident routes from any source to any target.

    Finds the k cheapest simple paths, where an arc costs -log10 of its confidence. Arcs into
    sources and out of targets are left out unless allowed; a protein in both roles keeps its own.
    Equal costs are ordered by fewer hops, then by a fixed hash. An edge takes the rank of its
    first path. At worst this takes the time of Yen's algorithm, one shortest-path search for each
    protein of each path; usually it takes less than one search in all.

    >>> from pathloom import Network, run
    >>> arcs = [("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.9), ("EGFR", "ELK1", 0.5)]
    >>> run("pathlinker", Network.from_arcs(arcs), ["EGFR"], ["ELK1"]).paths.proteins.tolist()
    [['EGFR', 'GRB2', 'ELK1'], ['EGFR', 'ELK1']]
    """
    network, k = problem.network, options.k
    is_source, is_target = np.zeros((2, network.protein_count), bool)
    is_source[problem.sources] = is_target[problem.targets] = True
    priced = _priced(problem, is_source, options)
    question = Question(
        forward_graph(priced),
        backward_graph(priced),
        problem.sources,
        problem.targets,
        closed=is_source & ~is_target & (not options.allow_mult_sources),
        passable=is_source | options.allow_mult_targets,
        k=k,
        # One path more than is wanted shows whether the cut falls inside a tie.
        most_paths=(MOST_PATHS if options.include_tied else k) + 1,
        most_steps=MOST_STEPS,
    )
    steps, starts, costs = cheapest_simple_paths(question)
    if len(steps) > MOST_STEPS:
        raise LimitError(
            f"The first {len(costs):,} paths already have over {MOST_STEPS:,} steps in all. "
            "Lower k, and leave include_tied off."
        )
    if options.include_tied and len(costs) > MOST_PATHS:
        raise LimitError(
            f"With the ties of path {k:,} there are over {MOST_PATHS:,} paths. "
            "Lower k, or turn include_tied off."
        )
    kept = len(costs) if options.include_tied else min(k, len(costs))
    notes = [f"Found all the paths that there are: {kept:,}."] if 0 < kept < k else []
    return from_paths(
        problem,
        steps[: starts[kept]],
        starts[: kept + 1],
        costs[:kept] / priced.cost_scale,
        cut_in_tie=kept < len(costs),
        notes=notes,
    )


def _priced(problem: Problem, is_source: Mask, options: PathLinkerOptions) -> Network:
    """The network at the costs that these options ask for."""
    network, penalty = problem.network, options.edge_penalty
    if options.pagerank:
        flux = _flux(network, is_source, options.restart_probability)
        return network.reweighted(flux / penalty)
    if penalty == 1:
        return network
    last = _last_penalised(network)
    if (penalised := last.get(penalty)) is None:
        # The floor on confidence holds after the division too, but lowers no cost given as such.
        ceiling = np.maximum(network.cost, -math.log10(LEAST_CONFIDENCE))
        cost = np.minimum(network.cost + math.log10(penalty), ceiling)
        last.clear()
        penalised = last[penalty] = network.reweighted(network.confidence / penalty, cost)
    return penalised


@per_network
def _last_penalised(network: Network) -> dict[float, Network]:
    """New costs for every arc take longer than the search, so batches share them."""
    return {}


def _flux(network: Network, is_source: Mask, restart_probability: float) -> Floats:
    """Each tail's PageRank, shared among its arcs in proportion to their confidence."""
    visits = personalised_pagerank(network, is_source / is_source.sum(), 1 - restart_probability)
    leaving = np.bincount(network.tails, network.confidence, network.protein_count)
    leaving[leaving == 0] = 1
    return visits[network.tails] * (network.confidence / leaving[network.tails])
