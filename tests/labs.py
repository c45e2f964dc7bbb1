"""What tests of the service share: the example, members, and questions to the graph."""

import secrets

import httpx

import pathloom
from pathloom import example
from pathloom.errors import NotFoundError
from pathloom.example import ORGANISM

SOURCES, TARGETS = ["EGFR"], ["MYC", "ELK1"]
# An interactome and two pathways, made up for the tests.
EDGES = "#tail\thead\tweight\nS\tA\t0.9\nA\tT\t0.9\nS\tB\t0.6\nB\tT\t0.6\nB\tU\t0.8\nA\tB\t0.3\n"
CHAIN, OTHER_CHAIN = "S\tA\nA\tT\n", "S\tB\nB\tU\n"


def load_example(lab):
    lab.load("names", example.FOLDER / "names.tsv", name="example", organism=ORGANISM)
    lab.load("interactome", example.FOLDER / "interactome.tsv", name="example", organism=ORGANISM)
    lab.load("pathways", example.FOLDER / "pathways", source="example", organism=ORGANISM)
    lab.load("interactome", example.SIGNED_NETWORK, name=example.SIGNED_NAME, organism=ORGANISM)
    lab.load("regulons", example.REGULONS, name="example", organism=ORGANISM)
    lab.load("responses", example.RESPONSES, name="example", organism=ORGANISM)
    lab.load("list", example.RECEPTORS, name="receptors", organism=ORGANISM)


def example_network():
    names = pathloom.read_names(example.FOLDER / "names.tsv")
    return pathloom.read_network(example.FOLDER / "interactome.tsv", names=names)


def submit(lab, method="pathlinker", **given):
    """A job of its own on the example."""
    defaults = {"interactome": "example", "force": True}
    if "pathway" not in given:
        defaults |= {"sources": SOURCES, "targets": TARGETS}
    return lab.submit(method, **defaults | given)


def unique(prefix):
    return f"{prefix}-{secrets.token_hex(3)}"


def new_member(lab, role="member"):
    """A new member's name and token."""
    member = lab.connection.json("POST", "members", {"name": unique(role), "role": role})
    return member["name"], member["token"]


def as_new_member(lab, role="member"):
    return pathloom.connect(lab.connection.url, new_member(lab, role)[1])


def http(stack, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return httpx.Client(base_url=stack.url, headers=headers, timeout=60, trust_env=False)


def rows(table, *columns):
    return list(table[list(columns)].itertuples(index=False, name=None))


def edge_rows(result):
    return rows(result.edges, "tail", "head", "rank", "score")


def stored_edges(lab, job):
    return rows(lab.query("predictions", job=job), "tail", "head", "rank", "score")


def census(lab):
    """How many nodes of each label and relationships of each type the graph has."""
    nodes = lab.query("MATCH (n) UNWIND labels(n) AS what RETURN what, count(*) AS n")
    links = lab.query("MATCH ()-[r]->() RETURN type(r) AS what, count(*) AS n")
    counts = dict(rows(nodes, "what", "n") + rows(links, "what", "n"))
    # The sweeper removes the snapshots that no job needs, in its own time.
    return {what: count for what, count in counts.items() if what not in ("Snapshot", "PINS")}


def write(folder, name, text):
    file = folder / name
    file.write_text(text)
    return file


def name_of(member):
    return member.connection.json("GET", "me")["name"]


def exports_of(job):
    return [job.export(format) for format in ("tsv", "json", "graphml", "methods")]


def is_gone(member, job):
    try:
        member.job(job.id)
    except NotFoundError:
        return True
    return False
