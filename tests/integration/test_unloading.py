"""Deleting or changing a dataset takes nothing from a member who was not named."""

import pytest

from pathloom.errors import ConflictError, ForbiddenError, NotFoundError
from tests.labs import CHAIN, EDGES, OTHER_CHAIN, exports_of, is_gone, name_of, rows


def listed_as(bench, kind):
    found = bench.bob.datasets()
    (row,) = found[(found["organism"] == bench.name) & (found["kind"] == kind)].to_dict("records")
    return row


def test_an_admin_deletes_others_jobs_only_by_naming_them(bench, lab, stack):
    own, hers, his = (bench.run(m, k=k).wait() for k, m in enumerate((lab, *bench.members), 1))
    alice, bob = map(name_of, bench.members)
    with pytest.raises(ForbiddenError):
        bench.alice.delete_dataset("interactome", bench.name, work_of=[bob])
    with pytest.raises(NotFoundError, match=bob):
        lab.delete_dataset("interactome", bench.name, work_of=[bob[:-1]])
    unload = "unload", "interactome", bench.name, "--with-jobs", "--work-of", bob
    said = " ".join(stack.run(*unload, "--dry-run").stderr.split())
    assert f"Deleted: 1 job of admin, 1 job of {bob}. Kept: 1 job of {alice}." in said
    assert lab.preview_deletion("interactome", bench.name, with_jobs=True)["jobs"] == [own.id]
    assert not is_gone(lab, his)
    stack.run(*unload)
    assert [is_gone(lab, job) for job in (own, hers, his)] == [True, False, True]


def test_a_name_that_is_used_again_has_none_of_the_old_jobs(bench, lab):
    hers, his = bench.run(bench.alice).wait(), bench.run(bench.bob, k=1).wait()
    before, first = [exports_of(job) for job in (hers, his)], listed_as(bench, "interactome")
    with pytest.raises(ConflictError, match="--keep-jobs"):
        bench.alice.delete_dataset("interactome", bench.name)
    bench.alice.delete_dataset("interactome", bench.name, keep_jobs=True)
    bench.load(bench.bob, "interactome", "other.tsv", "#tail\thead\nX\tY\n", name=bench.name)
    preview = lab.preview_deletion("interactome", bench.name, with_jobs=True)
    assert (preview["work"], preview["jobs"], preview["pinned_by"]) == ({}, [], 0)
    with pytest.raises(ConflictError, match="replaced meanwhile"):
        lab.delete_dataset("interactome", bench.name, id=first["id"])
    bench.bob.delete_dataset("interactome", bench.name, with_jobs=True)
    assert [exports_of(job) for job in (hers, his)] == before


def test_adding_to_a_colleagues_source_keeps_each_ones_credit_and_rights(bench, lab):
    def pathways():
        found = bench.bob.pathways()
        return rows(found[found["organism"] == bench.name], "pathway", "owner", "credit")

    alice, bob = map(name_of, bench.members)
    bench.load(bench.alice, "pathways", "Hers.tsv", CHAIN, source="lab", credit="Her group")
    first = listed_as(bench, "pathways")
    bench.load(bench.bob, "pathways", "His.tsv", OTHER_CHAIN, source="lab", credit="His group")
    both = listed_as(bench, "pathways")
    assert all(both[key] == first[key] for key in ("owner", "origin", "credit", "report"))
    assert [each["origin"] for each in both["contributions"]] == ["Hers.tsv", "His.tsv"]
    assert pathways() == [("lab:Hers", alice, "Her group"), ("lab:His", bob, "His group")]

    with pytest.raises(ForbiddenError, match=bob):
        bench.load(bench.alice, "pathways", "His.tsv", CHAIN, source="lab", replace=True)
    with pytest.raises(ForbiddenError, match=bob):
        bench.load(bench.alice, "pathways", "His.tsv", OTHER_CHAIN, source="lab", credit="Mine")
    bench.load(lab, "pathways", "His.tsv", CHAIN, source="lab", replace=True)
    bench.load(bench.bob, "pathways", "His.tsv", CHAIN, source="lab", credit="His own")
    assert pathways() == [("lab:Hers", alice, "Her group"), ("lab:His", bob, "His own")]

    source = {"kind": "pathways", "name": "lab", "organism": bench.name}
    with pytest.raises(ConflictError, match="--work-of"):
        lab.delete_dataset(**source)
    bench.load(lab, "pathways", "Third.tsv", OTHER_CHAIN, source="lab")
    lab.delete_dataset(**source)
    bench.alice.delete_dataset(**source)
    assert pathways() == [("lab:His", bob, "His own")]
    assert listed_as(bench, "pathways")["owner"] == bob
    with pytest.raises(ForbiddenError):
        bench.alice.delete_dataset(**source)
    bench.bob.delete_dataset(**source)
    assert pathways() == []


def test_a_credit_is_corrected_without_a_new_version(bench):
    def again(member, **said):
        options = {"name": bench.name, "directed": True}
        return bench.load(member, "interactome", "copy.tsv", EDGES, **options, **said)["changed"]

    job, first = bench.run(bench.bob).wait(), listed_as(bench, "interactome")
    with pytest.raises(ForbiddenError):
        again(bench.bob, credit="Mine")
    assert [again(bench.alice, credit="Our group"), again(bench.bob)] == [True, False]
    now = listed_as(bench, "interactome")
    assert (now["credit"], now["origin"], now["id"]) == ("Our group", "n.tsv", first["id"])
    assert bench.run(bench.bob).id == job.id
