"""DIAMOnD: grow a module by the protein whose links to it are most significant."""

import math

import numpy as np
from pydantic import Field
from scipy.special import gammaln

from pathloom.errors import counted
from pathloom.kernels.compiling import kernel
from pathloom.methods.assembly import from_proteins
from pathloom.methods.color_coding.topology import neighbours
from pathloom.methods.registry import Options, method
from pathloom.methods.subnetworks import interactions_among
from pathloom.model.network import Floats, Ints, Network, frozen
from pathloom.problem import Problem
from pathloom.result import Result

CITATION = (
    "Ghiassian, Menche and Barabási (2015). A DIseAse MOdule Detection (DIAMOnD) algorithm derived "
    "from a systematic analysis of connectivity patterns of disease proteins in the human "
    "interactome. PLoS Computational Biology 11(4), e1004120."
)
# Logarithms of p that are closer than this differ only by rounding.
TIE_GAP = 1e-9


class DiamondOptions(Options):
    top: int = Field(200, ge=1, le=5000)
    """How many proteins to add."""
    alpha: int = Field(1, ge=1, le=100)
    """A link to one of your proteins counts this many times as much as a link to an added one."""

    def needs(self) -> set[str]:
        return {"proteins"}


@method("diamond", CITATION, question="hits", weighted=False)
def diamond(problem: Problem, options: DiamondOptions) -> Result:
    """Add to a list, one at a time, the protein with the most surprising number of links to it.

    The module starts as the given proteins. A protein with k links, of which b lead into a module
    of s among N proteins, has the hypergeometric chance p of b or more. The one with the least p
    joins, and the chances are taken anew. Each given protein counts as ``alpha`` proteins.
    Direction and confidence are ignored. The given proteins share rank 1, the others follow in
    the order in which they joined, and their score is ``-log10 p`` at that moment.

    >>> import pathloom
    >>> network = Network.from_arcs([(*pair, 0.9) for pair in ["AX", "BX", "BY", "YZ"]])
    >>> pathloom.run("diamond", network, proteins=["A", "B"], top=1).proteins.protein.iloc[-1]
    'X'

    Each addition takes time linear in the proteins.
    """
    network, seeds = problem.network, frozen(problem.proteins, np.int32)
    start, adjacent = neighbours(network)
    # Proteins that a job's filters cut off are no part of its network.
    linked = np.diff(start) > 0
    inside = options.alpha * int(linked[seeds].sum())
    outside = int(linked.sum() - linked[seeds].sum())
    log_factorials = gammaln(np.arange(1.0, inside + outside + 2))
    added, log_p, cut_in_tie = _grow(
        start, adjacent, seeds, options.alpha, options.top, inside, outside, log_factorials
    )
    members = np.concatenate([seeds, added])
    notes = []
    if len(added) < options.top:
        notes.append(f"No more than {counted(len(added), 'protein')} can be linked to the list.")
    return from_proteins(
        problem,
        members,
        np.concatenate([np.ones(len(seeds), int), len(seeds) + 1 + np.arange(len(added))]),
        scores=np.concatenate([np.full(len(seeds), np.nan), -log_p / math.log(10) + 0.0]),
        arcs=interactions_among(network, members),
        cut_in_tie=cut_in_tie,
        notes=notes,
    )


def warm_up() -> None:
    nobody, network = frozen([], np.int32), Network.from_arcs([("a", "b", 0.5)])
    diamond(Problem(network, nobody, nobody, proteins=network.numbers("a")), DiamondOptions())


@kernel
def _grow(
    start: Ints,
    adjacent: Ints,
    seeds: Ints,
    alpha: int,
    top: int,
    inside: int,
    outside: int,
    log_factorials: Floats,
) -> tuple[Ints, Floats, bool]:
    """The added proteins, the logarithm of each one's p, and whether the last had an equal."""
    count = len(start) - 1
    links, others = np.zeros(count, np.int64), np.empty(count, np.int64)
    for protein in range(count):
        others[protein] = start[protein + 1] - start[protein]
    # A member is marked by more other links than any protein can have.
    member = 4 * count
    most_links = 0
    for seed in seeds:
        others[seed] = member
        for neighbour in adjacent[start[seed] : start[seed + 1]]:
            links[neighbour] += alpha
            others[neighbour] -= 1
            most_links = max(most_links, links[neighbour])
    added, log_p = np.empty(top, np.int64), np.empty(top)
    # Of the proteins with one number of links, only that with the fewest others can be best.
    fewest, equals = np.empty(most_links + top + 1, np.int64), np.zeros(count, np.bool_)
    holder = np.empty(len(fewest), np.int64)
    done, tied = 0, False
    while done < top:
        fewest[:] = count
        for protein in range(count):
            level = links[protein]
            if others[protein] < fewest[level]:
                fewest[level], holder[level], equals[protein] = others[protein], protein, False
            elif others[protein] == fewest[level]:
                equals[holder[level]] = True
        best, least, record = -1, np.inf, count
        for level in range(len(fewest) - 1, 0, -1):
            if fewest[level] < record:
                record, protein = fewest[level], holder[level]
                chance = _log_tail(level, record, inside, outside, log_factorials)
                if chance < least - TIE_GAP:
                    best, least, tied = protein, chance, equals[protein]
                elif chance < least + TIE_GAP:
                    best, tied = min(best, protein), True
        if best < 0:
            break
        added[done], log_p[done], others[best] = best, least, member
        done, inside, outside = done + 1, inside + 1, outside - 1
        for neighbour in adjacent[start[best] : start[best + 1]]:
            links[neighbour] += 1
            others[neighbour] -= 1
    return added[:done], log_p[:done], tied


@kernel
def _log_tail(links: int, others: int, inside: int, outside: int, log_factorials: Floats) -> float:
    """The logarithm of the chance that at least ``links`` of a protein's links lead inside."""
    log_term = 0.0
    for whole, part, sign in (
        (inside, links, 1.0),
        (outside, others, 1.0),
        (inside + outside, links + others, -1.0),
    ):
        ways = log_factorials[whole] - log_factorials[part] - log_factorials[whole - part]
        log_term += sign * ways
    term = total = 1.0
    while others and links < inside and total * 1e-17 < term:
        term *= (inside - links) * others / ((links + 1) * (outside - others + 1))
        total, links, others = total + term, links + 1, others - 1
        if total > 1e200:
            log_term, term, total = log_term + math.log(total), term / total, 1.0
    return min(log_term + math.log(total), 0.0)
