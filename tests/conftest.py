import os
from pathlib import Path

import pytest

import pathloom
from tests.labs import load_example
from tests.stacks import Stack

# Importing it for doctests would register its method.
collect_ignore = ["plugin"]
# These servers do not live long enough to repay Java's optimising compiler.
os.environ.setdefault("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
# The longest groups of tests start first, so that the many short ones can even out the end.
LONGEST = ("human", "faults", "test_backup", "test_schema_1", "test_schema_2", "test_full_disk")
LONGEST += ("test_machines", "test_stack", "test_compose", "test_web_serving")


def group_of(item):
    """Tests that share a costly fixture stay in one process. Each process has a `stack`."""
    if "human_lab" in item.fixturenames or item.path.stem == "test_manual":
        return "human"
    return "faults" if item.path.parent.name == "faults" else item.path.stem


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    def place(item):
        group = group_of(item)
        return LONGEST.index(group) if group in LONGEST else len(LONGEST)

    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))
        if item.path.parent.name in ("faults", "upgrade") or "human_lab" in item.fixturenames:
            item.add_marker(pytest.mark.long)
    if hasattr(config, "workerinput"):
        items.sort(key=place)


@pytest.fixture(scope="session")
def data():
    """The folder of public data. Tests that ask for it skip when it is absent."""
    folder = os.environ.get("PATHLOOM_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("PATHLOOM_DATA does not point at the public data")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def expected(data):
    """The folder of outside programs' answers, beside the public data."""
    folder = data.parent / "expected"
    if not folder.is_dir():
        pytest.skip("there is no folder 'expected' beside PATHLOOM_DATA")
    return folder


@pytest.fixture(scope="session")
def human(data):
    return pathloom.read_network(data / "human/interactome.tsv.gz")


@pytest.fixture(scope="session")
def netpath(data):
    """NetPath's pathways by id."""
    pathways, _ = pathloom.read_pathways(data / "human/netpath", source="netpath")
    return {pathway.id: pathway for pathway in pathways}


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One running stack for all the tests that do not disturb it."""
    with Stack(tmp_path_factory.mktemp("home"), [Path(__file__).with_name("plugin")]) as running:
        yield running


@pytest.fixture(scope="session")
def lab(stack):
    """The admin's client of that stack, with the example loaded under the organism "example"."""
    client = pathloom.connect(stack.url, stack.token)
    load_example(client)
    return client


@pytest.fixture(scope="session")
def human_lab(lab, stack, data):
    """The same lab, with the public human data: the interactome "human", NetPath, KEGG and GO."""
    stack.run("load", "names", data / "human/uniprot-entrez.tsv.gz")
    stack.run("load", "dataset", "human", "--accept-kegg-terms")
    return lab
