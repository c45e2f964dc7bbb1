"""Processor time to read each kind of public file, beside another version of Pathloom.

Give the Python of that version's environment to compare with it.
"""

import json
import subprocess
import sys
import time
from functools import partial

from harness import public_data, show

import pathloom
from pathloom.formats.expression import read_expression
from pathloom.formats.networks import read_interactions

FILES = {
    "human/interactome.tsv.gz": read_interactions,
    "prostate/hprd.tsv.gz": read_interactions,
    "causal/omnipath-signed.tsv": read_interactions,
    "formats/intact.mitab25.txt": read_interactions,
    "human/netpath": partial(pathloom.read_pathways, source="netpath"),
    "human/kegg/KEGG_Annotated_Interactions.txt": partial(pathloom.read_pathways, source="kegg"),
    "yeast/gasch2000.tsv.gz": read_expression,
    "experiments/foxa2-knockout-limma.csv.gz": partial(pathloom.read_list, max_p=1),
    "experiments/dexamethasone-deseq2.csv.gz": pathloom.read_measurements,
    "experiments/kinase-perturbations.tsv.gz": pathloom.read_measurements,
    "experiments/insulin-aicar-rat-sites.tsv.gz": pathloom.read_measurements,
    "formats/labs/rokai-sites.csv.gz": pathloom.read_measurements,
    "human/receptors.txt": pathloom.read_list,
    "human/symbols.tsv": pathloom.read_names,
}


def least_seconds(file: str) -> float:
    taken = []
    for _ in range(3):
        start = time.process_time()
        FILES[file](public_data() / file)
        taken.append(time.process_time() - start)
    return min(taken)


def main() -> None:
    ours = {file: least_seconds(file) for file in FILES}
    if sys.argv[1:] == ["--json"]:
        print(json.dumps(ours))
    elif sys.argv[1:]:
        other = json.loads(subprocess.check_output([sys.argv[1], __file__, "--json"]))
        show([{"file": file, "s": ours[file], "other s": other[file]} for file in FILES])
    else:
        show([{"file": file, "s": seconds} for file, seconds in ours.items()])


if __name__ == "__main__":
    main()
