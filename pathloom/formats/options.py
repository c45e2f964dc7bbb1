"""The options that say how to read a file, declared once for every interface.

Nothing heavy is imported here, so the command line can use it.
"""

from typing import Any, NamedTuple


class ReadingOption(NamedTuple):
    """``role`` is what a column holds once this option has chosen it; other options have none."""

    type: Any
    help: str
    role: str = ""


def _column(role: str, holds: str = "") -> ReadingOption:
    return ReadingOption(str, f"The title or number of the column of {holds or role}.", role)


OPTIONS = {
    "column": _column("names"),
    "value_column": _column("values", "weights or signed values, or none"),
    "p_column": _column("p-values", "p-values, or none"),
    "fold_column": _column("fold changes"),
    "role_column": _column("roles", "roles, such as receptor and TF, or none"),
    "group_column": _column("groups", "each row's comparison or group, or none"),
    "site_column": _column("residues", "sites or residues such as T185, or none"),
    "from_column": _column("first proteins", "the proteins that act, or the first of each pair"),
    "to_column": _column("second proteins", "the second protein of each pair"),
    "direction_column": _column("directions", "directions, or none"),
    "sign_column": _column("signs", "signs, or none"),
    "type_column": _column("types", "types of interaction, or none"),
    "evidence_column": _column("evidence"),
    "publication_column": _column("publications"),
    "pathway_column": _column("pathways", "each row's pathways, or none"),
    "regulator_column": _column("regulators", "transcription factors or kinases"),
    "target_column": _column("targets", "target genes, substrates or phosphosites"),
    "compound_column": _column("compounds"),
    "id_column": _column("ids", "accessions"),
    "symbol_column": _column("symbols"),
    "weights": ReadingOption(str, "confidence, cost, none, or their column.", "weights"),
    "samples": ReadingOption(list[str], "The title or number of each sample's column.", "samples"),
    "contrast": ReadingOption(str, "The comparison or group, of a table that has several."),
    "repeats": ReadingOption(str, "strongest or median: how rows that share a name are merged."),
    "role": ReadingOption(str, "sources or targets, of a file with both; or background, for all."),
    "max_p": ReadingOption(float, "The largest p-value to keep; by default 0.05."),
    "min_fold": ReadingOption(float, "The least fold change: 2 keeps what doubled or halved."),
    "set_name": ReadingOption(str, "The set of a GMT file."),
    "format": ReadingOption(str, "The file's format, if it is not recognised."),
    "directed": ReadingOption(bool, "Whether rows are arcs, for a table that does not say."),
    "min_confidence": ReadingOption(float, "Leave out interactions below this confidence."),
    "protein_dna": ReadingOption(bool, "Keep protein-to-DNA interactions."),
    "header": ReadingOption(bool, "Whether the first row holds titles."),
    "sheet": ReadingOption(str, "The sheet of a workbook."),
}
# The inputs for which a file is read in a way of their own.
FILE_ROLES = ("sources", "targets", "background")
_COMPARISON = ("contrast", "column", "value_column", "p_column", "fold_column", "group_column")
# The options that each kind of file takes.
KINDS = {
    "list": (
        "role",
        *_COMPARISON,
        "role_column",
        "max_p",
        "min_fold",
        "set_name",
        "header",
        "sheet",
    ),
    "measurements": (*_COMPARISON, "site_column", "repeats", "header", "sheet"),
    "interactome": (
        *("format", "weights", "directed", "min_confidence", "protein_dna", "from_column"),
        *("to_column", "direction_column", "sign_column", "type_column", "evidence_column"),
        *("publication_column", "header", "sheet"),
    ),
    "pathways": ("from_column", "to_column", "type_column", "pathway_column"),
    "expression": ("format", "column", "samples", "sheet"),
    "regulons": ("regulator_column", "target_column", "site_column", "sign_column", "sheet"),
    "compounds": ("compound_column", "target_column", "sign_column", "sheet"),
    "names": ("id_column", "symbol_column", "sheet"),
    "gene-sets": (),
}
