from types import SimpleNamespace

import pytest

from tests.labs import EDGES, as_new_member, unique, write


@pytest.fixture(scope="module")
def members(lab):
    return as_new_member(lab), as_new_member(lab)


@pytest.fixture
def bench(members, tmp_path):
    """Alice and Bob, with an organism of their own and Alice's interactome of the same name."""
    name = unique("organism")

    def load(member, kind, file, text, **options):
        return member.load(kind, write(tmp_path, file, text), organism=name, **options)

    def run(member, **given):
        request = {"interactome": name, "sources": "S", "targets": "T", "k": 2} | given
        return member.submit("pathlinker", **request)

    def batch(member, ks=(1, 2, 3), **given):
        request = {"interactome": name, "sources": "S", "targets": "T", "methods": "pathlinker"}
        return member.start("batch", **request, grid={"k": list(ks)}, **given)

    alice, bob = members
    load(alice, "interactome", "n.tsv", EDGES, name=name, directed=True)
    actions = {"load": load, "run": run, "batch": batch}
    return SimpleNamespace(name=name, alice=alice, bob=bob, members=members, **actions)
