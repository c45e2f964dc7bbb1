"""controls: which proteins to knock out or inhibit to change a readout, and in which direction."""

from typing import Literal

from pydantic import Field

from pathloom.methods.registry import Options, method
from pathloom.problem import Problem
from pathloom.result import Result


class ControlsOptions(Options):
    top: int = Field(50, ge=1, le=1_000)
    """How many proteins to propose. The table `screen` ranks all of them."""
    readout: Literal["activity", "expression"] | None = None
    """What is measured of the targets; by default their activity, if they act inside the cell."""

    def needs(self) -> set[str]:
        return {"targets"}

    def takes(self) -> set[str]:
        return {"sources", "signed_network", "regulons", "annotations", "gene_sets", "compounds"}


@method("controls", augmentable=False, question="controls")
def controls(problem: Problem, options: ControlsOptions) -> Result:
    """Which proteins to knock out or inhibit to change a readout, and in which direction.

    The targets are the readout, and the sources, if there are any, the stimulus. Each protein's
    input is shared among its activators and among its inhibitors, by the evidence for each step and
    by how much of the stimulus reaches it. A walk back from the readout along those shares gives
    the effect of losing each protein. The partners and fellow members of the most effective ones
    are proposed too, as inferred. ``knock_out`` is -1 if a loss lowers the readout, and 1 if it
    raises it.

    >>> import pathloom
    >>> arcs = [("PIK3CA", "AKT1", 0.9, 1), ("PTEN", "AKT1", 0.9, -1)]
    >>> result = pathloom.run("controls", pathloom.Network.from_arcs(arcs), targets=["AKT1"])
    >>> result.proteins[["protein", "knock_out"]].values.tolist()
    [['AKT1', 0], ['PIK3CA', -1], ['PTEN', 1]]

    Time is linear in the arcs and the annotations, but for one search for routes.
    """
    # Imported here so that listing the methods does not load SciPy.
    from pathloom.methods.controls.report import report
    from pathloom.methods.controls.screen import screen

    return report(problem, screen(problem, options.readout), options.top)
