"""The same question with one side of the user's data drawn at random."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from pathloom.errors import InputError
from pathloom.inputs import INPUTS
from pathloom.methods.registry import Method
from pathloom.model.network import Ints, Network, frozen, per_network
from pathloom.problem import Problem

Shuffle = Literal["targets", "sources", "values", "proteins"]

# Proteins stand in for each other in bands of degree that span this factor and hold this many.
DEGREE_FACTOR = 1.2
FEWEST_IN_BAND = 20


def measured_list(problem: Problem) -> Literal["targets", "proteins"]:
    """Which input holds the user's data."""
    return "targets" if len(problem.targets) or problem.proteins is None else "proteins"


def choose_shuffle(method: Method, problem: Problem, asked: Shuffle | None) -> Shuffle:
    """The shuffle that was asked for, if the problem allows it, or else the one that suits it."""
    measured = measured_list(problem)
    values = getattr(problem, _values_of(measured))
    values_matter = method.values != "ignored" and values is not None and len(np.unique(values)) > 1
    shuffle = asked or ("values" if values_matter and method.values == "signed" else measured)
    if shuffle == "values":
        if not values_matter:
            raise InputError(
                f"Shuffling values would change nothing: {method.name} read no differing values "
                f"of the {measured}. Shuffle the {measured} instead."
            )
    elif (given := getattr(problem, shuffle)) is None or not len(given):
        raise InputError(f"There are no {shuffle} to shuffle.")
    return shuffle


def shuffled(problem: Problem, shuffle: Shuffle, random: np.random.Generator) -> Problem:
    """Values change places, or each protein hands its value to a random one of its band.

    The user's own proteins can be drawn too. That makes a random list just one more draw, which is
    what makes the test exact.
    """
    changes: dict[str, Any] = {}
    if shuffle == "values":
        field = _values_of(measured_list(problem))
        changes[field] = frozen(random.permutation(getattr(problem, field)))
        return replace(problem, **changes)
    given, values = getattr(problem, shuffle), getattr(problem, _values_of(shuffle))
    bands, drawn = _bands_for(problem, shuffle), given.copy()
    for band in np.unique(bands[given]):
        if band >= 0:
            places = np.flatnonzero(bands[given] == band)
            drawn[places] = random.choice(np.flatnonzero(bands == band), len(places), replace=False)
    order = np.argsort(drawn)
    changes[shuffle] = frozen(drawn[order])
    changes[_values_of(shuffle)] = None if values is None else frozen(values[order])
    return replace(problem, **changes)


def _values_of(role: str) -> str:
    return str(INPUTS[role].values)


def _bands_for(problem: Problem, role: str) -> Ints:
    """Each protein's band, or -1 if it takes no part: the other terminals, and the unmeasured."""
    bands = (_outgoing_bands if role == "sources" else _incoming_bands)(problem.network).copy()
    if role != "sources" and problem.background is not None:
        measured = np.union1d(problem.background, getattr(problem, role))
        bands[np.setdiff1d(np.arange(len(bands)), measured)] = -1
    for kept in {"sources", "targets"} - {role}:
        bands[getattr(problem, kept)] = -1
    return bands


@per_network
def _outgoing_bands(network: Network) -> Ints:
    return _bands(np.diff(network.outgoing.start))


@per_network
def _incoming_bands(network: Network) -> Ints:
    return _bands(np.diff(network.incoming.start))


def _bands(degrees: Ints) -> Ints:
    """Bands from the hubs down. Proteins without an arc are in none."""
    order = np.argsort(-degrees, kind="stable")[: np.count_nonzero(degrees)]
    falling, bands = degrees[order], np.full(len(degrees), -1)
    fewest = min(FEWEST_IN_BAND, max(len(order) // 4, 2))
    first = 0
    while first < len(order):
        least = min(falling[first] / DEGREE_FACTOR, falling[first : first + fewest][-1])
        end = int(np.searchsorted(-falling, -least, "right"))
        end = len(order) if len(order) - end < fewest else end
        bands[order[first:end]], first = first, end
    return bands
