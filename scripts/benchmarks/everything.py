"""Every feature through every interface, sorted by how far its time is above what the work needs.

What the work needs is estimated from a yardstick measured in the same run:

- a reader: pandas parsing a table of as many bytes;
- an exporter: pandas writing the edges as TSV;
- a method: one SciPy Dijkstra search of the network, for each source if it joins all pairs;
- a load: the bare write of as many relationships, at the rate of the human interactome's;
- a job over HTTP: the same call in the library, plus that write for what it stores;
- a query or another request: `RETURN 1` over HTTP;
- a command: the same request over HTTP, plus the start of Python.

Give `library`, `service` or both. The web page has `web.py`, which this runs last.
"""

import gzip
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
from harness import public_data, seconds, show
from labs import Stack, fresh_lab, hub_network, metered, programs
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

import pathloom
from pathloom import datasets
from pathloom.client.lab import Lab
from pathloom.errors import LimitError
from pathloom.formats.exports import EXPORTS
from pathloom.formats.expression import read_expression
from pathloom.formats.gaf import read_annotations
from pathloom.formats.gmt import read_gene_sets
from pathloom.formats.obo import read_ontology
from pathloom.inputs import PROTEIN_INPUTS
from pathloom.methods.registry import all_methods
from pathloom.warming import warm_up
from service import bare_write

Row = dict[str, Any]
DATA = public_data()
NETWORK_FILES = (
    "human/interactome.tsv.gz prostate/hprd.tsv.gz formats/string.links.txt.gz "
    "formats/biogrid.tab3.txt formats/intact.mitab25.txt formats/hippie.txt formats/omnipath.tsv "
    "formats/galFiltered.sif formats/biogrid-xenopus.graphml formats/glypican2.cx2 "
    "formats/spras-network.txt"
)
NEEDS = {name: each.default_options.needs_beside(set()) for name, each in all_methods().items()}
# Those that need only a network and proteins. The published benchmarks time the others.
METHODS = [
    name
    for name, needs in NEEDS.items()
    if needs <= set(PROTEIN_INPUTS) and (name == "praug-pathlinker" or "praug" not in name)
]
PER_SOURCE = ("shortest-paths", "responsenet")
TERMINALS = (1, 30, 1000)
# Less than this above its need is lost on a user, and a tiny yardstick would only magnify it.
UNNOTICED_SECONDS = 0.01


def measured(
    interface: str, what: str, work: Callable[[], Any], need: float, watched: Any = None
) -> Row:
    """Work that is quick is repeated. Memory is the peak of the largest process that does it."""
    try:
        taken, megabytes = metered(work, watched or [psutil.Process()])
    except LimitError:
        return {"interface": interface, "what": f"{what} (refused)", "need s": need}
    if taken < 1 and not what.startswith(("load", "first")):
        taken = seconds(work, 3)
    row = {"interface": interface, "what": what, "s": taken, "MB": megabytes, "need s": need}
    print(row, file=sys.stderr, flush=True)
    return row


def size_of(path: Path) -> int:
    files = list(path.iterdir()) if path.is_dir() else [path]
    return sum(len((gzip.open if f.suffix == ".gz" else open)(f, "rb").read()) for f in files)


def readers() -> Iterator[Row]:
    human = DATA / "human/interactome.tsv.gz"
    per_byte = seconds(partial(pd.read_csv, human, sep="\t"), 3) / size_of(human)
    ontology, _ = read_ontology(DATA / "human/go.obo.gz")
    files: dict[str, Callable[[Path], Any]] = {
        **dict.fromkeys(NETWORK_FILES.split(), pathloom.read_network),
        "human/uniprot-names.tsv.gz": pathloom.read_names,
        "yeast/SGD_features.tab.gz": pathloom.read_names,
        "human/netpath": partial(pathloom.read_pathways, source="netpath"),
        "human/kegg/KEGG_Annotated_Interactions.txt": partial(
            pathloom.read_pathways, source="kegg"
        ),
        "human/receptors.txt": pathloom.read_list,
        "formats/hallmark.gmt": read_gene_sets,
        "human/go.obo.gz": read_ontology,
        "human/goa_human.gaf.gz": partial(read_annotations, ontology=ontology),
        "yeast/gasch2000.tsv.gz": read_expression,
        "formats/GSE3431.pcl.gz": read_expression,
    }
    for name, read in files.items():
        need = per_byte * size_of(DATA / name)
        yield measured("library", f"read {name}", partial(read, DATA / name), need)


def networks() -> Iterator[tuple[str, pathloom.Network]]:
    yield "yeast", pathloom.read_network(DATA / "yeast/scott2006-costs.txt", weights="cost")
    yield "unweighted", pathloom.read_network(DATA / "prostate/hprd.tsv.gz")
    yield "human", (human := pathloom.read_network(DATA / "human/interactome.tsv.gz"))
    yield "human, all confidences 1", human.reweighted(np.ones(human.arc_count))
    yield "5 million arcs", pathloom.read_network(hub_network(5_000_000), directed=False)


def inputs_of(method: str, sources: Any, targets: Any) -> Row:
    if "proteins" in NEEDS[method]:
        return {"proteins": [*sources, *targets]}
    return {"sources": list(sources), "targets": list(targets)}


def methods() -> Iterator[Row]:
    warm_up()
    for label, network in networks():
        shape = (network.protein_count,) * 2
        matrix = csr_array((network.cost + 1e-12, (network.tails, network.heads)), shape)
        need = seconds(partial(dijkstra, matrix, indices=np.bincount(network.tails).argmax()), 3)
        for count in TERMINALS if label in ("yeast", "human") else TERMINALS[:-1]:
            ends = np.random.default_rng(count).choice(network.ids, (2, count), replace=False)
            for name in METHODS:
                own = {"length": 8} if name == "color-coding" else {}
                work = partial(pathloom.run, name, network, **inputs_of(name, *ends), **own)
                what = f"{name}: {label}, 2 x {count} terminals"
                yield measured("library", what, work, need * (count if name in PER_SOURCE else 1))


def exporters() -> Iterator[Row]:
    network = pathloom.read_network(DATA / "human/interactome.tsv.gz")
    for k in (20, 20_000):
        result = pathloom.run("pathlinker", network, ["P00533"], ["P01106", "P19419"], k=k)
        need = seconds(lambda edges=result.edges: edges.to_csv(BytesIO(), sep="\t"))
        for name in EXPORTS:
            result.export(name)
            what = f"export {name}: {len(result.edges):,} edges"
            yield measured("library", what, partial(result.export, name), need)


def loads(stack: Stack, lab: Lab, per_write: float) -> Iterator[Row]:
    def stored() -> int:
        return int(lab.query("MATCH ()-[r]->() RETURN count(r) AS n")["n"][0])

    def load(kind: str, *files: Path, **options: Any) -> Row:
        before = stored()
        work = partial(lab.load, kind, *files, **options)
        what = f"load {kind}: {files[-1].name}"
        row = measured("HTTP", what, work, 0, programs(stack, "service"))
        return row | {"need s": per_write * (stored() - before) + sum(map(size_of, files)) / 1e8}

    for step in [*datasets.plan("human", kegg=True), *datasets.plan("yeast")]:
        path, options = datasets.fetch(step), {"organism": step.organism, **step.options}
        if step.kind == "ontology":
            ontology = path
        elif step.kind == "annotations":
            yield load("go", ontology, path, **options)
        else:
            options["source" if step.kind == "pathways" else "name"] = step.name
            yield load(step.kind, path, **options)
    yield load("expression", DATA / "yeast/gasch2000.tsv.gz", organism="yeast")
    yield load("gene-sets", DATA / "formats/hallmark.gmt")


def jobs(stack: Stack, lab: Lab, per_write: float, trip: float) -> Iterator[Row]:
    workers = programs(stack, "worker")
    network = pathloom.read_network(DATA / "human/interactome.tsv.gz")
    pathways, _ = pathloom.read_pathways(DATA / "human/netpath", source="netpath")

    def run(kind: str, **request: Any) -> None:
        lab.start(kind, force=True, **request).result()

    for pathway in (each for each in pathways if each.id in ("IL9", "TNFalpha")):
        for name in METHODS:
            given = inputs_of(name, pathway.receptors, pathway.regulators)
            local = partial(pathloom.run, name, network, **given)
            written = len(local().edges) + sum(map(len, local().paths["proteins"]))
            need = trip + seconds(local, 1) + per_write * written
            request = {"method": name, "interactome": "human", **given}
            work = partial(run, "reconstruction", **request)
            yield measured("HTTP", f"job {name}: {pathway.id}", work, need, workers)
    one, other = subjects(lab)
    responses = pd.read_csv(DATA / "experiments/cytokine-responses.tsv.gz", sep="\t", index_col=0)
    table = {"interactome": "human", "values": responses[["LTA"]].to_dict()}
    analyses = {
        **dict.fromkeys(("activities", "upstream", "mechanism"), table),
        "support": {"job": one},
        "overview": {"jobs": [one, other]},
        "evaluation": {"jobs": [one]},
        "consensus": {"jobs": [one, other]},
        "enrichment": {"job": one},
        "doubt": {"job": one},
        "candidates": {"jobs": [one]},
        "explain": {"job": one, "protein": "CTNNB1"},
        "compare": {"first": one, "second": other},
        "coexpression": {"interactome": "yeast", "expression": "gasch2000", "name": "weighted"},
        "imputation": {"expression": "gasch2000"},
    }
    for kind, request in analyses.items():
        # No library call is the yardstick of these, so the same job on warm workers is.
        work = partial(run, kind, **request)
        first = measured("HTTP", f"first job {kind}", work, 0, workers)
        yield first | {"need s": seconds(work, 3)}


def subjects(lab: Lab) -> list[str]:
    request = {"interactome": "human", "pathway": "netpath:Wnt"}
    return [lab.submit(name, **request).wait().id for name in ("pathlinker", "praug-rwr")]


def requests(stack: Stack, lab: Lab, trip: float) -> Iterator[Row]:
    one, other = subjects(lab)
    values = {"job": one, "first": one, "second": other, "jobs": [one, other], "protein": "CTNNB1"}
    service, job = programs(stack, "service"), lab.job(one)
    for query in lab.connection.json("GET", "queries"):
        given = {p["name"]: values[p["name"]] for p in query["parameters"] if p["required"]}
        work = partial(lab.query, query["name"], **given)
        yield measured("HTTP", f"first query {query['name']}", work, trip, service)
        yield measured("HTTP", f"query {query['name']}", work, trip, service)
    for name in EXPORTS:
        need = trip + seconds(partial(job.result().export, name), 3)
        yield measured("HTTP", f"export {name}", partial(job.export, name), need, service)

    python = seconds(partial(subprocess.run, [sys.executable, "-c", "pass"]))
    wnt = {"interactome": "human", "pathway": "netpath:Wnt", "force": True}
    commands: dict[str, Callable[[], Any]] = {
        "--help": lambda: None,
        "status": stack.ready,
        f"query predictions -p job={one}": partial(lab.query, "predictions", job=one),
        "jobs": lab.jobs,
        f"show {one}": partial(lab.job, one),
        f"export {one}": partial(job.export, "tsv"),
        "lookup EGFR,p53 --interactome human": partial(lab.look_up, ["EGFR", "p53"], "human"),
        "run praug-pathlinker --interactome human --pathway netpath:Wnt --force": lambda: (
            lab.submit("praug-pathlinker", **wnt).raw_result()
        ),
    }
    for command, over_http in commands.items():
        work, need = partial(stack.run, *command.split()), python + seconds(over_http)
        yield measured("CLI", command.replace(one, "JOB")[:40], work, need) | {"MB": None}


def service() -> Iterator[Row]:
    with fresh_lab() as (stack, lab):
        human = pathloom.read_network(DATA / "human/interactome.tsv.gz")
        per_write = bare_write(stack, human) / len(human.interactions)
        trip = seconds(partial(lab.query, "RETURN 1"), 25)
        yield from loads(stack, lab, per_write)
        yield from jobs(stack, lab, per_write, trip)
        yield from requests(stack, lab, trip)
        web = [sys.executable, Path(__file__).with_name("web.py")]
        subprocess.run(web, env=os.environ | stack.variables, check=True)


def main() -> None:
    sections = {"library": [readers, exporters, methods], "service": [service]}
    rows = [row for name in sys.argv[1:] or sections for part in sections[name] for row in part()]
    table = pd.DataFrame(rows)
    table["gap"] = table["s"] / (table["need s"] + UNNOTICED_SECONDS)
    show(table.sort_values("gap", ascending=False).to_dict("records"))


if __name__ == "__main__":
    main()
