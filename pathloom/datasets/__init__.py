"""Public data for human and yeast: what to load, in which order, and how to get it.

``datasets.sha256`` pins files by their paths in a mirror, in the format of ``sha256sum``.
"""

import hashlib
import os
import shutil
import time
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any, Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path

from pathloom.datasets.downloads import download
from pathloom.errors import InputError, NotFoundError
from pathloom.organisms import organism_named

DATASETS = ("human", "yeast")
KEGG_TERMS = (
    "KEGG is not open data; Kanehisa Laboratories holds its copyright. Academic users may use it "
    "freely, but offering a service on it, or any non-academic use, needs a licence. Do not pass "
    "it on. The terms are at https://www.kegg.jp/kegg/legal.html."
)
SIGNALLING, OMNIPATH = "signalling", "omnipath"
SIGNOR_CREDIT = "SIGNOR (Lo Surdo et al. 2023, CC BY 4.0)"
# An unpinned file follows its maker's current release, so a cached copy expires.
UNPINNED_SECONDS = 24 * 3600

_GITHUB = "https://raw.githubusercontent.com"
_TOX = (
    f"{_GITHUB}/Murali-group/tox_signaling_networks/49b8aa003aa48717c1d554822b0cd9064087df35"
    "/inputs/2018_01-toxcast-net"
)
_UNIPROT = (
    f"{_GITHUB}/Murali-group/SARS-CoV-2-network-analysis/cc07cc63177cd90655d9d05270f8033be854a884"
    "/datasets/mappings/human"
)
_PRAUG = (
    f"{_GITHUB}/TobiasRubel/Pathway-Reconstruction-Tools/f11692219d5abfbcc81a7b0ea21eaf7c95c3a04a"
)
_LISTS = f"{_GITHUB}/pouyansh/PathWalker/192adddaf57dcac539be6edf11253bfeeee8b4d8/data/KEGG"
_SCOTT = f"{_GITHUB}/falk-hueffner/color-coding/b76d8b1ddca6cd95a91bb40a62bc46fd28ead7dc/data"
_GO = "https://current.geneontology.org"
_ENTRY_NAMES = (
    "https://rest.uniprot.org/uniprotkb/stream?compressed=true&format=tsv&fields=accession%2Cid"
    "%2Cgene_names&query=%28organism_id%3A9606%29+AND+%28reviewed%3Atrue%29"
)
_HGNC = "https://storage.googleapis.com/public-download-files/hgnc/tsv/tsv/hgnc_complete_set.txt"
_MGI = "https://www.informatics.jax.org/downloads/reports"
_OMNIPATH = (
    "https://omnipathdb.org/interactions?datasets=omnipath&signed=yes&genesymbols=yes"
    "&fields=sources,references&license=academic&format=tsv"
)
_OMNIPATH_CREDIT = (
    "OmniPath (Türei et al. 2021) and the databases that it merges, each under its own licence; "
    "some allow academic use only"
)
_SIGNOR = "https://signor.uniroma2.it"
# Later releases of the Atlas have over a thousand cell lines, in a table of a gigabyte.
_ATLAS = "https://v21.proteinatlas.org/download"
_COLLECTRI = "https://zenodo.org/records/8192729/files/CollecTRI_regulons.csv?download=1"
_REACTOME = "https://reactome.org/download/current/ReactomePathways.gmt.zip"
_PHARMACOLOGY = "https://www.guidetopharmacology.org/DATA/interactions.csv"
_ENRICHR = (
    f"{_GITHUB}/MaayanLab/Enrichr-Viz-Appyter/19b34f1d402a1a421167e9954ad3e2fb45ca8780"
    "/Enrichr-Processed-Library-Storage/Annealing/Annealed-Libraries/"
)
_SGD = "https://downloads.yeastgenome.org/curation/chromosomal_feature"


@dataclass(frozen=True)
class File:
    # Where a mirror keeps it.
    path: str
    url: str
    # None for a file that follows its maker's current release.
    sha256: str | None


@dataclass(frozen=True)
class Step:
    """One thing to load. ``options`` are for its reader, and ``origin`` is its address."""

    kind: Literal[
        "names",
        "list",
        "interactome",
        "pathways",
        "ontology",
        "annotations",
        "regulons",
        "gene-sets",
        "compounds",
        "signalling",
        "atlas",
        "responses",
    ]
    name: str
    organism: str
    credit: str
    origin: str
    files: tuple[File, ...]
    options: dict[str, Any] = field(default_factory=dict)


def plan(dataset: str, kegg: bool = False) -> list[Step]:
    """A dataset's steps in load order. ``kegg`` says that the user accepts ``KEGG_TERMS``.

    >>> [step.kind for step in plan("yeast", kegg=False)]
    ['names', 'interactome', 'ontology', 'annotations']
    """
    dataset = organism_named(dataset)
    if dataset not in DATASETS:
        raise NotFoundError.among("dataset", dataset, DATASETS)
    steps = _human() if dataset == "human" else _yeast()
    return [step for step in steps if kegg or step.name != "kegg"]


def fetch_files(step: Step, mirror: Path | None = None, base_url: str | None = None) -> list[Path]:
    """The step's files, with every pinned checksum checked.

    Files come from the folder ``mirror`` (by default ``PATHLOOM_DATA``) where it holds them. Others
    are downloaded to the user's cache: from their own addresses, or from ``base_url``, a server
    with a mirror's layout.
    """
    if mirror is None and os.environ.get("PATHLOOM_DATA"):
        mirror = Path(os.environ["PATHLOOM_DATA"]).expanduser()
    return [_obtain(file, mirror, _cache_of(step, base_url), base_url) for file in step.files]


def _cache_of(step: Step, base_url: str | None) -> Path:
    address = f"{base_url}/{step.files[0].path}" if base_url else step.origin
    key = hashlib.sha256(address.encode()).hexdigest()[:12]
    return user_cache_path("pathloom") / "datasets" / f"{step.organism}-{step.name}-{key}"


def fetch(step: Step, mirror: Path | None = None, base_url: str | None = None) -> Path:
    """As ``fetch_files``, but the step's one file, or a folder that holds only its files."""
    paths, cached = fetch_files(step, mirror, base_url), _cache_of(step, base_url)
    if len(paths) == 1:
        return paths[0]
    # A reader takes all that is in a folder, so it must hold the checked files and no others.
    if set(paths[0].parent.iterdir()) == set(paths):
        return paths[0].parent
    cached.mkdir(parents=True, exist_ok=True)
    for stray in set(cached.iterdir()) - set(paths):
        stray.unlink()
    for path in paths:
        if path.parent != cached:
            shutil.copyfile(path, cached / path.name)
    return cached


def origin_of(step: Step, path: Path, base_url: str | None = None) -> str:
    """Where fetched data came from. A mirror's copy of an unpinned file may be of any release."""
    if step.files[0].sha256:
        return step.origin
    if not path.is_relative_to(user_cache_path("pathloom") / "datasets"):
        return f"{path.name}, from a local mirror"
    return f"{base_url.rstrip('/')}/{step.files[0].path}" if base_url else step.origin


def _human() -> list[Step]:
    return [
        _step(
            "names",
            "uniprot",
            "human/uniprot-names.tsv.gz",
            f"{_UNIPROT}/uniprot-reviewed-status.tab.gz",
            "UniProt",
        ),
        _step(
            "names",
            "uniprot-symbols",
            "human/symbols.tsv",
            f"{_TOX}/2018_01_uniprot_mapping.tsv",
            "UniProt",
        ),
        # These two are of another date than the interactome, so they do not overrule the above.
        _step(
            "names",
            "uniprot-entry-names",
            "human/uniprot-entry-names.tsv.gz",
            _ENTRY_NAMES,
            "UniProt",
            supplement=True,
        ),
        _step("names", "hgnc", "formats/hgnc-2016.tsv.gz", _HGNC, "HGNC", supplement=True),
        _step(
            "names",
            "mouse-orthologues",
            "human/HMD_HumanPhenotype.rpt.gz",
            f"{_MGI}/HMD_HumanPhenotype.rpt",
            "Mouse Genome Informatics, The Jackson Laboratory",
        ),
        _step(
            "names",
            "mouse-ids",
            "human/ensembl-mouse.tsv.gz",
            f"{_MGI}/MGI_Gene_Model_Coord.rpt",
            "Mouse Genome Informatics, The Jackson Laboratory; Ensembl",
        ),
        _step(
            "interactome",
            "human",
            "human/interactome.tsv.gz",
            f"{_TOX}/2019-02-18-human-ppi-d2d-dir-weighted-cap0_99.txt.gz",
            "T. M. Murali's group and the databases that it merges",
        ),
        _step(
            "list",
            "receptors",
            "human/receptors.txt",
            f"{_LISTS}/receptors/uniprot-target-list.txt",
            "Almén et al. 2009",
        ),
        _step(
            "list",
            "regulators",
            "human/transcription-factors.txt",
            f"{_LISTS}/transcription-factors/vaquerizas-ravasi/human-tfs.txt",
            "Vaquerizas et al. 2009; Ravasi et al. 2010",
        ),
        _step(
            "pathways",
            "netpath",
            "human/netpath/",
            f"{_PRAUG}/Pathways/",
            "NetPath (Kandasamy et al. 2010, CC BY 2.5); Rubel and Ritz",
        ),
        _step(
            "pathways",
            "kegg",
            "human/kegg/",
            f"{_PRAUG}/KEGG-Pathways/",
            "KEGG, under Kanehisa Laboratories' terms; Rubel and Ritz",
        ),
        _ontology("human/go.obo.gz"),
        _step(
            "annotations",
            "goa-human",
            "human/goa_human.gaf.gz",
            f"{_GO}/annotations/gaf/HUMAN-uniprot.gaf.gz",
            "Gene Ontology Consortium; UniProt-GOA",
        ),
        _step(
            "interactome",
            OMNIPATH,
            "causal/omnipath-2024.tsv.gz",
            _OMNIPATH,
            _OMNIPATH_CREDIT,
        ),
        _step(
            "regulons",
            "collectri",
            "causal/collectri.csv.gz",
            _COLLECTRI,
            "CollecTRI (Müller-Dott et al. 2023, CC BY 4.0) and the databases that it merges",
        ),
        _step("gene-sets", "reactome", "human/reactome.gmt.gz", _REACTOME, "Reactome (CC0)"),
        _step(
            "compounds",
            "guide-to-pharmacology",
            "context/guide-to-pharmacology.tsv.gz",
            _PHARMACOLOGY,
            "IUPHAR/BPS Guide to Pharmacology (Harding et al. 2024; ODbL, contents CC BY-SA 4.0)",
        ),
        _of_files(
            "signalling",
            SIGNALLING,
            f"{SIGNOR_CREDIT}; {_OMNIPATH_CREDIT}",
            {
                "causal/signor.tsv.gz": f"{_SIGNOR}/releases/getLatestRelease.php",
                "causal/signor-complexes.csv": f"{_SIGNOR}/API/getComplexData.php",
                "causal/signor-families.csv": f"{_SIGNOR}/API/getProteinFamilyData.php",
            },
        ),
        _of_files(
            "atlas",
            "hpa",
            "The Human Protein Atlas (Uhlén et al. 2015, CC BY-SA 3.0)",
            {
                "context/hpa-tissues.tsv.gz": f"{_ATLAS}/rna_tissue_consensus.tsv.zip",
                "context/hpa-cell-lines.tsv.gz": f"{_ATLAS}/rna_celline.tsv.zip",
            },
        ),
        _step(
            "responses",
            "enrichr",
            "responses/",
            _ENRICHR,
            "CREEDS (Wang et al. 2016), LINCS and Enrichr, from the Ma'ayan lab, under Enrichr's "
            "terms",
        ),
    ]


def _yeast() -> list[Step]:
    return [
        _step("names", "sgd", "yeast/SGD_features.tab.gz", f"{_SGD}/SGD_features.tab", "SGD"),
        _step(
            "interactome",
            "yeast",
            "yeast/scott2006-costs.txt",
            f"{_SCOTT}/yeast-interactions.graph",
            "Scott et al. 2006; Hüffner et al. 2008",
            weights="cost",
            directed=False,
        ),
        _ontology("yeast/go-2012.obo.gz"),
        _step(
            "annotations",
            "goa-yeast",
            "yeast/sgd.gaf.gz",
            f"{_GO}/annotations/gaf/YEAST-mod.gaf.gz",
            "SGD; Gene Ontology Consortium",
        ),
    ]


def _ontology(path: str) -> Step:
    return _step("ontology", "go", path, f"{_GO}/ontology/go-basic.obo", "Gene Ontology Consortium")


def _of_files(kind: Any, name: str, credit: str, addresses: dict[str, str]) -> Step:
    """Human data in several unpinned files, by their paths in a mirror."""
    files = tuple(File(path, url, None) for path, url in addresses.items())
    return Step(kind, name, "human", credit, files[0].url, files)


def _step(kind: Any, name: str, path: str, url: str, credit: str, **options: Any) -> Step:
    """A ``path`` that ends in a slash stands for all the pinned files under it."""
    pinned = _checksums()
    paths = [each for each in pinned if each.startswith(path)] or [path]
    files = tuple(File(each, url + each.removeprefix(path), pinned.get(each)) for each in paths)
    organism = "yeast" if path.startswith("yeast/") else "human"
    return Step(kind, name, organism, credit, url, files, options)


@cache
def _checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("datasets.sha256").read_text().splitlines()
    return {path: digest for digest, path in map(str.split, lines)}


def _obtain(file: File, mirror: Path | None, cached: Path, base_url: str | None) -> Path:
    if mirror is not None and (mirrored := mirror / file.path).is_file():
        if not _is_intact(mirrored, file):
            raise InputError(
                f"{mirrored} does not have the pinned checksum {file.sha256}. "
                f"Replace it with {file.url}, or remove it so that it is downloaded."
            )
        return mirrored

    url = f"{base_url.rstrip('/')}/{file.path}" if base_url else file.url
    # An unpinned file may be compressed in a mirror and plain at its maker's.
    target = cached / PurePosixPath(file.path if file.sha256 else urlsplit(url).path).name
    expired = target.is_file() and time.time() - target.stat().st_mtime > UNPINNED_SECONDS
    if expired and not file.sha256:
        target.unlink()
    remedy = f"Try again, or put the file at {file.path} in the folder that PATHLOOM_DATA names."
    return download(url, target, file.sha256, remedy)


def _is_intact(path: Path, file: File) -> bool:
    if file.sha256 is None:
        return True
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest() == file.sha256
