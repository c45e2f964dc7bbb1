"""Each kind of input that a method can take, declared once.

The library's ``run``, the client, the command line, the API, the web form and a job's fingerprint
all derive from ``INPUTS``. Nothing heavy is imported here, so the CLI can use it.
"""

from dataclasses import dataclass
from typing import Literal

_NAMES = "Give names, or values by name. A name may also be list:NAME or a GO id."


@dataclass(frozen=True)
class Input:
    """A field of ``Problem``.

    ``form`` says how a user gives it: as ``proteins``, by name and perhaps with values; as a
    ``reference`` to something stored, which in the library is the object itself; or not at all,
    since it is part of the lab's ``knowledge``.
    """

    name: str
    help: str
    form: Literal["proteins", "reference", "knowledge"]
    # For proteins, the field of Problem that holds their values.
    values: str | None = None
    # For a reference or for knowledge, the kind of dataset that provides it.
    kind: str | None = None
    # For a reference, whether there may be several.
    several: bool = False
    # For a reference, how a lab's service is told which one.
    in_service: str = "Give its name; by default the lab's own is used."

    @property
    def label(self) -> str:
        return self.name.replace("_", " ")

    @property
    def help_in_service(self) -> str:
        return f"{self.help} {self.in_service if self.form == 'reference' else _NAMES}"


INPUTS = {
    each.name: each
    for each in (
        Input(
            "sources", "Where the signal starts, such as receptors.", "proteins", "source_values"
        ),
        Input(
            "targets",
            "Where the signal ends, such as transcription factors.",
            "proteins",
            "target_values",
        ),
        Input(
            "proteins",
            "One list, such as the hits of a screen. In a lab, job:ID gives a job's proteins.",
            "proteins",
            "protein_values",
        ),
        Input(
            "background",
            "The proteins that could have been hits; by default the other rows of the hits' file.",
            "proteins",
            "background_values",
        ),
        Input(
            "pathway",
            "A curated pathway, whose receptors and regulators are the default sources and "
            "targets.",
            "reference",
            in_service="Give its key, such as netpath:Wnt.",
        ),
        Input(
            "model",
            "A trained model; by default Pathloom's own.",
            "reference",
            in_service="Give the id of a training job.",
        ),
        Input(
            "expression",
            "An expression matrix, for a method that reads one or for a filter.",
            "reference",
            kind="expression",
            in_service="Give its name.",
        ),
        Input(
            "signed_network",
            "A network of activations and inhibitions.",
            "reference",
            kind="interactome",
        ),
        Input(
            "regulons",
            "The genes or sites that each regulator controls.",
            "reference",
            kind="regulons",
        ),
        Input(
            "gene_sets",
            "Collections of gene sets.",
            "reference",
            kind="gene-sets",
            several=True,
            in_service="Give their names; by default all are used.",
        ),
        Input(
            "compounds",
            "Compounds and their targets.",
            "reference",
            kind="compounds",
            several=True,
            in_service="Give their names; by default the public ones are used.",
        ),
        Input("annotations", "The Gene Ontology terms of each protein.", "knowledge", kind="go"),
        Input(
            "locations",
            "The compartments of the cell in which each protein lies.",
            "knowledge",
            kind="go",
        ),
        Input("known_pathways", "Curated pathways to learn from.", "knowledge", kind="pathways"),
    )
}
PROTEIN_INPUTS = {name: each for name, each in INPUTS.items() if each.form == "proteins"}
# Those that a request to a lab's service can name.
NAMED_INPUTS = {name: each for name, each in INPUTS.items() if each.form != "knowledge"}
