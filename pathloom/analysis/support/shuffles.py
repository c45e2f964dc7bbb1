"""The same question with one side of the user's data drawn at random."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np

from pathloom.errors import InputError
from pathloom.inputs import INPUTS
from pathloom.methods.registry import Method
from pathloom.model.like_degree import degree_bands, draw_alike
from pathloom.model.network import Ints, Network, frozen, per_network
from pathloom.problem import Problem

Shuffle = Literal["targets", "sources", "values", "proteins"]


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


def shuffled(
    problem: Problem, shuffle: Shuffle, random: np.random.Generator, spared: Ints | None = None
) -> Problem:
    """Values change places, or each protein hands its value to a random one of its band.

    The user's proteins can be drawn too, unless ``spared``. That makes their list just one more
    draw, which is what makes a test exact.
    """
    changes: dict[str, Any] = {}
    if shuffle == "values":
        field = _values_of(measured_list(problem))
        changes[field] = frozen(random.permutation(getattr(problem, field)))
        return replace(problem, **changes)
    given, values = getattr(problem, shuffle), getattr(problem, _values_of(shuffle))
    drawn = draw_alike(given, _bands_for(problem, shuffle), random, spared=spared)[0]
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
    return degree_bands(np.diff(network.outgoing.start))


@per_network
def _incoming_bands(network: Network) -> Ints:
    return degree_bands(np.diff(network.incoming.start))
