"""The lab's signed network: its sources, its corrections and a job's context."""

import pytest

from pathloom import InputError, PathloomError
from tests.labs import rows, unique, write

SIGNOR = """ENTITYA\tTYPEA\tIDA\tENTITYB\tTYPEB\tIDB\tEFFECT\tMECHANISM\tRESIDUE\tPMID\tDIRECT
R\tprotein\tP00001\tcyclic AMP\tsmallmolecule\tCHEBI:17489\tup-regulates\tcatalysis\t\t1\tt
cyclic AMP\tsmallmolecule\tCHEBI:17489\tThe pair\tcomplex\tSIGNOR-C1\tup-regulates\tbinding\t\t2\tt
K1\tprotein\tP00002\tThe pair\tcomplex\tSIGNOR-C1\tform complex\tbinding\t\t3\tt
K2\tprotein\tP00003\tThe pair\tcomplex\tSIGNOR-C1\tform complex\tbinding\t\t3\tt
The pair\tcomplex\tSIGNOR-C1\tA\tprotein\tP00004\tup-regulates\tbinding\t\t4\tt
The pair\tcomplex\tSIGNOR-C1\tB\tprotein\tP00005\tup-regulates\tbinding\t\t4\tt
A\tprotein\tP00004\tT\tprotein\tP00006\tup-regulates\tphosphorylation\tSer9\t5\tt
B\tprotein\tP00005\tT\tprotein\tP00006\tup-regulates\tbinding\t\t6\tt
"""
SYMBOLS = ["R", "K1", "K2", "A", "B", "T", "X"]
NAMES = "Entry\tGene Names\n" + "".join(f"P0000{n}\t{s}\n" for n, s in enumerate(SYMBOLS, 1))
ATLAS = "Gene\tGene name\tTissue\tnTPM\n" + "".join(
    f"ENSG{n}\t{symbol}\t{tissue}\t{0.1 if symbol in absent else 30}\n"
    for n, symbol in enumerate(SYMBOLS)
    for tissue, absent in (("lymph node", "AT"), ("liver", "B"))
)
ARCS = """MATCH (a:Protein)-[r:INTERACTS {interactome: $name}]->(b:Protein)
RETURN a.symbol AS tail, b.symbol AS head, r.sign AS sign, r.disputed AS disputed"""


def signs(result):
    return {
        row[:2]: row[2:]
        for row in rows(result.edges, "tail_symbol", "head_symbol", "sign", "disputed")
    }


def test_a_lab_builds_extends_and_corrects_its_signed_network(members, lab, tmp_path):
    (alice, bob), organism, name = members, unique("organism"), unique("signalling")

    def load(member, kind, file, text, **options):
        return member.load(kind, write(tmp_path, file, text), organism=organism, **options)

    def ask(**given):
        return bob.submit("cascade", interactome=organism, sources="R", targets="T", **given)

    load(alice, "names", "names.tsv", NAMES)
    pairs = "".join(f"{symbol}\tX\n" for symbol in SYMBOLS[:-1])
    load(alice, "interactome", "n.tsv", pairs, name=organism, directed=False)
    load(alice, "signalling", "signor.tsv", SIGNOR, name=name)
    first = ask(subgraph={"exclude": ["X"]})
    found = first.result().proteins.set_index("symbol")
    assert found["kind"][["cAMP", "The pair", "A"]].tolist() == [
        "molecule",
        "complex",
        "protein",
    ]
    assert list(found["members"]["The pair"]) == ["K1", "K2"]
    assert signs(first.result())["A", "T"] == (1, False)
    assert {"regulons", "sites"} <= set(lab.datasets().query("name == 'signor'")["kind"])

    ours = "from\tto\tsign\nA\tT\t-1\nR\tX\t1\n"
    with pytest.raises(PathloomError, match="admin"):
        load(bob, "signalling", "ours.tsv", ours, name=name)
    added = load(alice, "signalling", "ours.tsv", ours, name=name)
    assert "1 arcs were added and 0 removed" in added["decisions"][1]
    load(alice, "names", "more.tsv", "Entry\tGene Names\nP00009\tZ\n")
    arcs = {
        row[:2]: row[2:]
        for row in rows(lab.query(ARCS, name=name), "tail", "head", "sign", "disputed")
    }
    assert arcs["cAMP", "The pair"] == (1, False) and arcs["A", "T"][1]

    with pytest.raises(InputError, match="two proteins"):
        bob.observe("A", "confirmed", sign=-1, interactome=organism)
    said = bob.observe(["B", "A"], "confirmed", sign="inhibits", interactome=organism)
    assert rows(said, "symbol", "partner_symbol", "sign") == [("B", "A", -1)]
    said = alice.observe(["A", "T"], "confirmed", sign=-1, interactome=organism)
    later = ask()
    assert signs(later.result())["A", "T"] == (-1, False)
    assert any("A inhibits T" in note and "B inhibits A" in note for note in later.result().notes)
    assert signs(ask(use_corrections=False).result())["A", "T"][1]
    alice.withdraw(said["id"].tolist(), "A mix-up")
    assert signs(ask().result())["A", "T"][1]
    assert signs(bob.job(later.id).result())["A", "T"] == (-1, False)
    assert signs(bob.job(first.id).result())["A", "T"] == (1, False)

    load(alice, "atlas", "tissues.tsv", ATLAS)
    in_node = ask(context="Lymph node").result()
    assert {"A", "B", "T"} & set(in_node.proteins["symbol"]) == {"B", "T"}
    assert "not expressed in lymph node, but were kept: T." in " ".join(in_node.notes)
    with pytest.raises(InputError, match="Did you mean liver"):
        ask(context="livre")
