"""Read curated pathways: NetPath, KEGG, or a lab's own edge tables."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from pathloom.errors import InputError, listed
from pathloom.formats.files import PathLike, is_workbook, members, open_input
from pathloom.formats.networks import list_file
from pathloom.formats.networks.listing import Request
from pathloom.formats.pathways.draft import Draft
from pathloom.formats.pathways.edge_lists import NODE_TITLES, drafts_of, read_nodes
from pathloom.formats.pathways.kegg import is_title_list, read_kgml, read_titles
from pathloom.formats.tables import Choice, read_table
from pathloom.formats.tables.rows import opening_text
from pathloom.model.pathway import Pathway, infer_terminals
from pathloom.names import Names
from pathloom.names.loading import primary_ids
from pathloom.report import Report
from pathloom.runtime.progress import announce

_EXTENSIONS = re.compile(
    r"(\.(txt|tsv|csv|tab|xlsx?|ods|kgml|xml|sif|graphml|cx2?|mitab\d*|gmt|gz|zip))+$",
    re.IGNORECASE,
)
_HALF = re.compile(r"(.+)[-_](edges|nodes)", re.IGNORECASE)


def read_pathways(
    path: PathLike,
    source: str,
    *,
    names: Names | None = None,
    receptors: Iterable[str] = (),
    regulators: Iterable[str] = (),
    from_column: Choice = None,
    to_column: Choice = None,
    type_column: Choice = None,
    pathway_column: Choice = None,
) -> tuple[list[Pathway], Report]:
    """The pathways in a file, a folder or a zip of files, sorted by id, under the name ``source``.

    A file of interactions is read as ``read_network`` reads it. KEGG's KGML for a pathway takes
    the place of its rows in a table.

    Args:
        path: A file, a folder or a zip.
        source: A name for the collection, such as netpath.
        names: Name tables, to turn names into primary ids.
        receptors: Those of its proteins that are here are a pathway's receptors, if it names none.
        regulators: Likewise for its transcriptional regulators.
        from_column: The title or number, from 1, of a table's column of first proteins.
        to_column: That of the second proteins.
        type_column: That of the types of interaction.
        pathway_column: That of the pathways that each row belongs to, or ``"none"``.
    """
    names, report, name = Names() if names is None else names, Report(), Path(path).name
    columns = {"from_column": from_column, "to_column": to_column, "type_column": type_column}
    with _files(Path(path), report) as files:
        drafts = _read_files(files, columns | {"pathway_column": pathway_column}, names, report)
    if not any(draft.interactions for draft in drafts):
        raise InputError(
            f"{name} holds no pathway's interactions. Give NetPath's -edges and -nodes files, "
            "KGML, or a table with two columns of proteins."
        )
    ids = set().union(*(draft.members for draft in drafts))
    primary = primary_ids(ids, names, None, name, report)
    known = [
        {protein for given in group for protein in (given, *names.candidates(given))}
        for group in (receptors, regulators)
    ]
    pathways = []
    for draft in sorted(drafts, key=lambda draft: draft.id):
        stated = draft.finished(source, primary)
        pathways.append(pathway := infer_terminals(stated, *known))
        report.count("receptors inferred", len(pathway.receptors) - len(stated.receptors))
        report.count("regulators inferred", len(pathway.regulators) - len(stated.regulators))
    if lacking := [p.id for p in pathways if not (p.receptors and p.regulators)]:
        report.decide(f"These pathways lack a receptor or a regulator: {listed(lacking)}.")
    report.count("pathways", len(pathways))
    report.count("proteins", len({protein for p in pathways for protein in p.proteins}))
    report.count("interactions", len({pair for p in pathways for pair in p.interactions}))
    return pathways, report


def _read_files(
    files: list[Path], columns: dict[str, Choice], names: Names, report: Report
) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    titles: dict[str, str] = {}
    maps = []
    for done, file in enumerate(files):
        announce("Reading pathways", done / len(files))
        key, half = _identify(file)
        opening = opening_text(file)
        if opening.startswith("<") and "<graphml" not in opening:
            maps.append(read_kgml(file, names, report))
        elif is_title_list(opening):
            titles |= read_titles(file)
        elif half == "nodes":
            table = read_table(file, known=NODE_TITLES)
            read_nodes(table, drafts.setdefault(key, Draft(key)), report)
        else:
            # A pathway has no weights or directions, so nothing is asked about them.
            request = Request("none", False, names, names.organism, columns=columns)
            request.by_pathway = not half
            listing = list_file(file, request)
            for decision in request.report.decisions[len(files) > 1 :]:
                report.decide(decision)
            for draft in drafts_of(listing, key, report):
                drafts.setdefault(draft.id, draft).interactions |= draft.interactions
    for draft in maps:
        titles[draft.id] = draft.name
        entrez_ids_left = 2 * sum(map(str.isdigit, draft.proteins)) > len(draft.proteins)
        if draft.id in drafts and entrez_ids_left:
            report.decide("KGML needs a table of Entrez ids, so the table's pathways were kept.")
            continue
        if draft.id in drafts:
            report.decide("A pathway that has a KGML file was read from that, not from the table.")
        drafts[draft.id] = draft
    return [replace(draft, name=titles.get(key, "")) for key, draft in drafts.items()]


def _identify(file: Path) -> tuple[str, str]:
    """The pathway that a file is named for, and "edges" or "nodes" if it is one of a pair."""
    stem = _EXTENSIONS.sub("", file.name)
    half = _HALF.fullmatch(stem)
    return (half[1], half[2].lower()) if half else (stem, "")


def _is_data(name: str) -> bool:
    clutter = name.lower().startswith((".", "~$", "readme", "license", "licence"))
    return bool(_EXTENSIONS.search(name)) and not clutter


@contextmanager
def _files(path: Path, report: Report) -> Iterator[list[Path]]:
    def name_unread(found: Iterable[str]) -> None:
        if unread := sorted(name for name in found if not _is_data(name) and name[0] != "."):
            report.decide(f"These files were not read: {listed(unread, 20)}.")

    if path.is_dir():
        name_unread(each.name for each in path.iterdir())
        yield sorted(file for file in path.iterdir() if file.is_file() and _is_data(file.name))
    elif (named := _identify(path))[1] and path.exists():
        other_half = (named[0], "nodes" if named[1] == "edges" else "edges")
        yield [path, *sorted(f for f in path.parent.iterdir() if _identify(f) == other_half)]
    elif (packed := members(path)) and not is_workbook(path):
        name_unread(PurePosixPath(member).name for member in packed)
        with TemporaryDirectory() as folder:
            files = []
            for at, member in enumerate(packed):
                if _is_data(base := PurePosixPath(member.replace("\\", "/")).name):
                    files.append(file := Path(folder, str(at), base))
                    file.parent.mkdir()
                    with open_input(path, member) as stream, file.open("wb") as copy:
                        shutil.copyfileobj(stream, copy)
            yield files
    else:
        yield [path]
