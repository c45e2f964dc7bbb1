"""Measured responses: the genes that went up and down in experiments of known perturbation."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from pathloom.report import Report


@dataclass(frozen=True, eq=False, repr=False)
class Responses:
    """A library of experiments, each with what was done and the genes that answered.

    ``experiments`` has the columns experiment, perturbation and series. The perturbation is in
    words, such as ``TP53 knockdown``, and the experiments of one study share a series. ``genes``
    has experiment, which is a row's number in ``experiments``, gene, which is categorical, and
    sign, which is 1 for up and -1 for down.
    """

    experiments: pd.DataFrame
    genes: pd.DataFrame
    report: Report = field(default_factory=Report)

    def __repr__(self) -> str:
        series = self.experiments["series"].nunique()
        return f"<Responses: {len(self):,} experiments in {series:,} series>"

    def __len__(self) -> int:
        return len(self.experiments)

    def renamed(self, identify: Callable[[Iterable[str]], Mapping[str, str]]) -> "Responses":
        """The same responses, with the genes under the ids that ``identify`` gives them."""
        genes = self.genes["gene"].cat
        ids = identify(genes.categories.tolist())
        codes, names = pd.factorize(genes.categories.map(ids))
        renamed = pd.Categorical.from_codes(codes[genes.codes], names)
        return replace(self, genes=self.genes.assign(gene=renamed))

    @classmethod
    def joined(cls, libraries: Iterable["Responses"]) -> "Responses":
        """Several libraries as one."""
        experiments, genes, count = [], [], 0
        for each in libraries:
            experiments.append(each.experiments)
            genes.append(each.genes.assign(experiment=each.genes["experiment"] + count))
            count += len(each)
        stacked = pd.concat(genes, ignore_index=True).astype({"gene": "category"})
        return cls(pd.concat(experiments, ignore_index=True), stacked)
