"""A cell type: which proteins it lacks, and how much it has of the others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pathloom.errors import InputError, NotFoundError, listed
from pathloom.model.network import Floats, Mask, Network
from pathloom.model.nodes import members_of

# In transcripts per million. The Human Protein Atlas calls a gene detected from 1.
DETECTED = 1.0
# A protein at this level counts for half as much as an abundant one.
HALF_PRESENT = 5.0


@dataclass(frozen=True, eq=False, repr=False)
class Context:
    """``levels`` has the expression of each id that was measured, in transcripts per million."""

    name: str
    levels: pd.Series

    @classmethod
    def of_samples(cls, name: str, samples: pd.DataFrame) -> "Context":
        """From a matrix of log2 values, as ``read_expression`` gives. Any one sample's gene counts.

        >>> matrix = pd.DataFrame({"one": [9.0, 0.0], "two": [8.0, 0.0]}, ["BTK", "LCK"])
        >>> Context.of_samples("B cells", matrix).levels.round().tolist()
        [1000000.0, 0.0]
        """
        values = samples.groupby(level=0).max().dropna(how="all")
        if abs(values.stack().median()) < 1 and (values < 0).mean(axis=None) > 0.25:
            raise InputError(
                f"The values of {name} are ratios or changes, which do not say whether a gene is "
                "expressed. For a context, give a matrix of counts, TPM or intensities."
            )
        linear = (2**values - 1).clip(lower=0)
        return cls(name, (1e6 * linear / linear.sum()).max(axis=1))

    def __repr__(self) -> str:
        return f"<Context {self.name}: {(self.levels >= DETECTED).sum():,} proteins expressed>"

    def levels_in(self, network: Network) -> Floats:
        """Each node's level, or NaN. A complex has that of its middle member, or the lower one."""
        levels: Floats = self.levels.reindex(network.ids).to_numpy(float, copy=True)
        for node, members in members_of(network.original).items():
            if len(known := np.sort(levels[members][~np.isnan(levels[members])])):
                levels[node] = known[(len(known) - 1) // 2]
        return levels

    def lacks(self, ids: Sequence[str]) -> Mask:
        """Which of these proteins were measured and not detected."""
        return self.levels.reindex(ids).to_numpy(float) < DETECTED

    def absent(self, network: Network, keep: Iterable[str] = ()) -> Mask:
        """The nodes that were measured and not detected, but for the ids to ``keep``."""
        return (self.levels_in(network) < DETECTED) & ~network.mask(keep)

    def presence(self, network: Network) -> Floats:
        """For each node, from near 0 if absent to 1 if abundant; 0.8 if it was not measured."""
        levels = np.nan_to_num(self.levels_in(network), nan=4 * HALF_PRESENT).clip(min=DETECTED)
        return levels / (levels + HALF_PRESENT)

    def restrict(self, network: Network, keep: Iterable[str] = ()) -> Network:
        """The network without what is absent. The user's inputs belong in ``keep``."""
        return network.restrict(~self.absent(network, keep))

    def notes(self, network: Network, inputs: Iterable[str] = ()) -> list[str]:
        """What ``restrict`` takes from this network, and which inputs are not expressed."""
        absent, given = self.absent(network), network.mask(inputs)
        notes = [
            f"{(absent & ~given).sum():,} of the network's {network.protein_count:,} proteins are "
            f"not expressed in {self.name}, and were left out."
        ]
        if len(kept := np.flatnonzero(absent & given)):
            labels = listed(sorted(map(network.label, kept.tolist())))
            notes.append(f"These inputs are not expressed in {self.name}, but were kept: {labels}.")
        return notes


def sample_named(atlas: pd.DataFrame, name: str) -> str:
    """The column of this name, in any letter case and with any spaces or hyphens; or a blank."""

    def plain(title: str) -> str:
        return re.sub(r"[\s_-]", "", str(title)).casefold()

    return next((each for each in atlas.columns if plain(each) == plain(name)), "")


def context_in(atlas: pd.DataFrame, name: str) -> Context:
    """One tissue or cell line of what ``read_atlas`` gives.

    Parameters
    ----------
    atlas
        Transcripts per million, with a row for each id and a column for each sample.
    name
        The sample, in any letter case.

    Examples
    --------
    >>> context_in(pd.DataFrame({"HEK 293": [0.2, 40]}, ["BTK", "AKT1"]), "hek293")
    <Context HEK 293: 1 proteins expressed>
    """
    if not (sample := sample_named(atlas, name)):
        raise NotFoundError.among("tissue or cell line", name, atlas.columns)
    return Context(sample, atlas[sample].dropna())
