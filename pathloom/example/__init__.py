"""A small example: well-known human proteins of the EGFR/MAPK, PI3K, JAK/STAT and Wnt pathways.

It is model-labelled, and its weights are illustrative: use it to try Pathloom, not for research.
``FOLDER`` holds ``interactome.tsv``, ``names.tsv`` and ``pathways/`` (EGFR and Wnt, in NetPath's
layout). Each pathway lists only some of its proteins' interactions, so some predictions are new.
"""

from pathlib import Path

FOLDER: Path = Path(__file__).parent
# An organism of its own keeps illustrative names and pathways out of a lab's real results.
ORGANISM = "example"

# For `pathloom mechanism`: signed arcs among the same proteins, their receptors, the targets of
# their transcription factors, and simulated responses to EGF and to WNT3A.
SIGNED_NETWORK: Path = FOLDER / "signed-network.tsv"
RECEPTORS: Path = FOLDER / "receptors.txt"
REGULONS: Path = FOLDER / "regulons.tsv"
CONTRASTS: Path = FOLDER / "contrasts.tsv"
# Simulated responses to sixteen perturbations, from which causes are recognised.
RESPONSES: Path = FOLDER / "responses.gmt"
# The name under which a lab has the signed network.
SIGNED_NAME = "example-signed"
