import gzip

import pytest

from pathloom.errors import ConflictError, InputError, NotFoundError
from pathloom.runtime.progress import listening
from tests.labs import census, rows, submit, unique, write
from tests.stacks import wait_until

TABLE = """#tail\thead\tweight\tdirected
A\tB\t0.9\tFalse
B\tA\t0.9\tFalse
B\tC\t0.5\tTrue
C\tC\t1\tTrue
"""
NAMES = "Entry\tStatus\tGene names\tProtein names\n" + "".join(
    f"P0000{n}\treviewed\t{symbol}\tProtein {n}\n"
    for n, symbol in enumerate(["AAA1", "BBB1", "CCC1"], 1)
)


@pytest.fixture
def organism():
    """A name for a test's organism and interactome, so that it shares no protein with another."""
    return unique("organism")


def interactions(lab, name):
    found = lab.query(
        "MATCH (a)-[r:INTERACTS {interactome: $name}]->(b) "
        "RETURN a.id AS a, b.id AS b, r.confidence AS confidence, r.directed AS directed "
        "ORDER BY a",
        name=name,
    )
    return rows(found, "a", "b", "confidence", "directed")


def test_an_undirected_interaction_is_stored_once_and_the_load_reports(lab, tmp_path, organism):
    stages = []
    with listening(lambda stage, _: stages.append(stage)):
        loaded = lab.load(
            "interactome", write(tmp_path, "n.tsv", TABLE), name=organism, organism=organism
        )
    assert interactions(lab, organism) == [("A", "B", 0.9, False), ("B", "C", 0.5, True)]
    assert loaded["counts"]["self-loops dropped"] == 1
    assert "Writing interactions" in stages


def test_the_same_content_is_a_no_op_and_other_content_needs_another_name(lab, tmp_path, organism):
    def load(text):
        return lab.load(
            "interactome", write(tmp_path, "n.tsv", text), name=organism, organism=organism
        )

    header, *lines = TABLE.splitlines(keepends=True)
    assert load(TABLE)["changed"]
    assert not load("".join([header, *reversed(lines)]))["changed"]
    with pytest.raises(ConflictError, match="another name"):
        load(TABLE.replace("0.5", "0.6"))
    assert len(interactions(lab, organism)) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE.replace("0.5", "abc").encode(), "abc"),
        (TABLE.replace("0.5", "7").encode(), "cost"),
        (b"", "empty"),
        (gzip.compress(TABLE.encode() * 50)[:-20], "truncated|cut short"),
    ],
)
def test_a_bad_file_is_explained_and_changes_nothing(lab, tmp_path, organism, content, message):
    file = tmp_path / ("network.tsv.gz" if content.startswith(b"\x1f") else "network.tsv")
    file.write_bytes(content)
    before = census(lab)
    with pytest.raises(InputError, match=message) as raised:
        lab.load("interactome", file, organism=organism)
    assert "pathloom-upload" not in str(raised.value)
    assert census(lab)["Dataset"] == before["Dataset"]


def test_a_load_whose_sender_leaves_finishes_and_can_be_found(lab, stack, tmp_path, organism):
    lines = (f"G{n}\tG{(n * 7 + step) % 5000}\n" for n in range(5000) for step in range(1, 21))
    file = write(tmp_path, "large.tsv", "#tail\thead\n" + "".join(lines))

    def interrupt(stage, fraction):
        if stage == "Writing interactions" and fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), listening(interrupt):
        lab.load("interactome", file, name=organism, organism=organism)
    load = next(
        each["id"]
        for each in lab.connection.json("GET", "loads")
        if each["options"].get("name") == organism
    )
    wait_until(lambda: lab.connection.json("GET", f"loads/{load}")["state"] == "succeeded")
    assert f"Succeeded: {organism} ({organism}), 5,000 proteins" in stack.run("loads", load).stdout
    assert organism in set(lab.datasets()["name"])
    lab.delete_dataset("interactome", organism)


def test_one_protein_is_one_node_whatever_a_file_calls_it(lab, tmp_path, organism):
    lab.load("names", write(tmp_path, "names.tsv", NAMES), organism=organism)
    for number, text in enumerate(["AAA1\tBBB1\nBBB1\tCCC1\n", "P00001\tP00002\nbbb1\tP00003\n"]):
        lab.load(
            "interactome",
            write(tmp_path, "n.tsv", text),
            name=f"{organism}{number}",
            organism=organism,
        )
    proteins = lab.query(
        "MATCH (p:Protein {organism: $o}) RETURN p.id AS id, p.symbol AS s ORDER BY id", o=organism
    )
    assert rows(proteins, "id", "s") == [("P00001", "AAA1"), ("P00002", "BBB1"), ("P00003", "CCC1")]


@pytest.mark.parametrize("ids", [("P00001", "P00002", "P00003"), ("AAA1", "BBB1", "CCC1")])
def test_names_and_pathways_reach_an_interactome_loaded_before_them(lab, tmp_path, organism, ids):
    edges = "{0}\t{1}\n{1}\t{2}\n".format(*ids)
    lab.load("interactome", write(tmp_path, "n.tsv", edges), name=organism, organism=organism)
    lab.load("names", write(tmp_path, "names.tsv", NAMES), organism=organism)
    lab.load(
        "pathways",
        write(tmp_path, "Mine.tsv", "AAA1\tBBB1\nAAA1\tCCC1\n"),
        source="lab",
        organism=organism,
    )
    job = lab.submit(
        "pathlinker", interactome=organism, pathway="lab:Mine", sources="AAA1", targets="P00003"
    )
    wanted = [("AAA1", "BBB1", "pathway"), ("BBB1", "CCC1", "new")]
    assert rows(job.result().edges, "tail_symbol", "head_symbol", "status") == wanted
    assert (
        sorted(rows(lab.query("novelty", job=job), "tail_symbol", "head_symbol", "status"))
        == wanted
    )


def test_loads_add_to_a_source_and_lists_find_missing_terminals(lab, tmp_path, organism):
    lab.load("interactome", write(tmp_path, "n.tsv", TABLE), name=organism, organism=organism)
    for name, text in (("One.tsv", "A\tB\nB\tC\n"), ("Two.tsv", "A\tB\nA\tD\n")):
        lab.load("pathways", write(tmp_path, name, text), source="lab", organism=organism)
    curated = lab.query("MATCH ({organism: $o})-[c:CURATED]->() RETURN c.pathway AS p", o=organism)
    assert sorted(curated["p"]) == ["One", "One", "Two", "Two"]
    with pytest.raises(InputError, match="--name receptors"):
        lab.submit("pathlinker", interactome=organism, pathway="lab:One")
    for name, text in (("receptors", "A\nX\n"), ("regulators", "C\nY\n")):
        lab.load("list", write(tmp_path, f"{name}.txt", text), organism=organism)
    result = lab.submit("pathlinker", interactome=organism, pathway="lab:One").result()
    assert result.paths["proteins"].tolist() == [["A", "B", "C"]]
    assert "Inferred from list:receptors: A." in " ".join(result.notes)


def test_a_saved_list_keeps_its_weights_and_is_replaced_only_when_asked(lab, tmp_path):
    name = unique("list")
    options = {"name": name, "organism": "example"}
    lab.load("list", write(tmp_path, "l.csv", "gene,weight\nMYC,3\nELK1,1\n"), **options)
    job = submit(lab, "responsenet", targets=f"list:{name}")
    assert job.request["inputs"]["targets"] == {"P01106": 3, "P19419": 1}
    other = write(tmp_path, "l.txt", "JUN\nFOS\n")
    with pytest.raises(ConflictError, match="--replace"):
        lab.load("list", other, **options)
    lab.load("list", other, replace=True, **options)
    assert submit(lab, targets=f"list:{name}").request["inputs"]["targets"] == ["P01100", "P05412"]


def test_an_interactome_with_jobs_is_not_deleted_by_accident(lab, tmp_path, organism):
    lab.load("interactome", write(tmp_path, "n.tsv", TABLE), name=organism, organism=organism)
    job = lab.submit("pathlinker", interactome=organism, sources="A", targets="C").wait()
    with pytest.raises(ConflictError, match=job.id):
        lab.delete_dataset("interactome", organism)
    assert len(job.result().edges) == 2
    lab.delete_dataset("interactome", organism, with_jobs=True)
    assert lab.query("MATCH (n {organism: $o}) RETURN n", o=organism).empty
    with pytest.raises(NotFoundError):
        lab.job(job.id)


def test_users_text_stays_text(lab, tmp_path):
    name, odd = unique("it's `x` $y {z}"), "'}) DETACH DELETE n //"
    table = write(tmp_path, "n.tsv", f"#tail\thead\n<script>\t{odd}\n{odd}\t=1+1\n0071\tNA\n")
    lab.load("interactome", table, name=name, organism=name)
    job = lab.submit(
        "pathlinker", interactome=name, sources=["<script>"], targets=["=1+1"], note=odd
    )
    assert job.result().paths["proteins"].tolist() == [["<script>", odd, "=1+1"]]
    assert lab.job(job.id).record["note"] == odd
    assert ("0071", "NA", 1, True) in interactions(lab, name)
    assert "\t=1+1" not in job.export("tsv").decode()
    lab.delete_dataset("interactome", name, with_jobs=True)
