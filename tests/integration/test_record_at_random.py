"""Two members and an admin act at random, and no one's finished work ever changes.

`TEST_SEEDS=50 pytest tests/integration/test_record_at_random.py` tries more seeds.
"""

import os
import random
from collections import Counter
from contextlib import suppress
from itertools import combinations

import pytest

from pathloom.errors import ConflictError, ForbiddenError, InputError, NotFoundError
from tests.integration.views import operations_of, views_of
from tests.labs import name_of, unique, write

SEEDS, STEPS = int(os.environ.get("TEST_SEEDS", "3")), 25
# Each job is looked at after every step, so members delete some before they have more.
MOST_JOBS = 3
# JSON has all of a result. These are made from the same, so a job's first and last are compared.
FORMATS = ("tsv", "methods")
# All the data are made up. Some ids are symbols, which the name tables join, part and confuse.
SOURCE, TARGET = "P00003", "P00005"
PROTEINS = (SOURCE, "A", "B", "P00004", TARGET)
NAME_ROWS = (
    "P00001\tA\tB\t",
    "P00001\tA\t\t\nP00002\tB\t\t",
    "P00001\tGENE1\t\tA\nP00003\tFIRST\t\t",
    "P00003\tSECOND\tA\t\nP00005\tLAST\t\t",
    "P00004\tB\t\t\nP00005\tEND\t\t",
)
KINDS = ("interactome", "pathways", "names", "list")
REFUSALS = (ConflictError, ForbiddenError, InputError, NotFoundError)


class Trial:
    def __init__(self, admin, members, folder, seed):
        self.admin, self.folder, self.random = admin, folder, random.Random(seed)
        self.members = {name_of(each): each for each in (admin, *members)}
        self.name = unique("organism")
        # By this test's own account: each member's jobs, and how all that is stored first looked.
        self.claimed = {member: {} for member in self.members.values()}
        self.views, self.datasets, self.observations = {}, {}, {}
        self.parts, self.exports = {}, {}
        self.done, self.history = Counter(), []
        for member, kind in zip(members, KINDS[:2], strict=True):
            self.load(member, kind)
            self.submit(member)
        self.check()

    def load(self, member, kind=None):
        choose, options = self.random.choice, {"name": self.name}
        kind = kind or choose([*KINDS, "interactome", "names", "names"])
        if kind == "interactome":
            text = "#tail\thead\tweight\tevidence\n" + "".join(
                f"{a}\t{b}\t0.{choose('3579')}\tassay {choose('123')}\n"
                for a, b in combinations(PROTEINS, 2)
                if (a, b) != (SOURCE, TARGET)
            )
            options["directed"] = True
        elif kind == "pathways":
            text, options = f"{SOURCE}\t{choose('AB')}\nP00004\t{TARGET}\n", {"source": "lab"}
        elif kind == "names":
            text = f"uniprot\tsymbol\taliases\tensembl\n{choose(NAME_ROWS)}\n"
        else:
            text = f"{TARGET}\n{choose(PROTEINS[1:4])}\n"
        file = write(self.folder, f"{choose('PQ')}.txt", text)
        self.changing = kind
        credit = f"Made up in step {len(self.history)}"
        member.load(kind, file, organism=self.name, replace=True, credit=credit, **options)

    def unload(self, member):
        self.changing = kind = self.random.choice(sorted(self.datasets) or KINDS)
        losing, options = [], {}
        if kind == "interactome":
            others = [name for name, each in self.members.items() if each is not member]
            named = self.random.choice(others)
            losing, options = self.random.choice(
                [
                    ([], {"keep_jobs": True}),
                    ([member], {"with_jobs": True}),
                    ([member], {"with_jobs": True}),
                    ([self.members[named]], {"work_of": [named]}),
                ]
            )
        name = "lab" if kind == "pathways" else self.name
        member.delete_dataset(kind, name, organism=self.name, **options)
        for each in losing:
            self.forget(each, lambda job: job.record["interactome_id"] == self.datasets[kind]["id"])

    def submit(self, member):
        targets = self.random.choice([TARGET, TARGET, f"list:{self.name}"])
        targets = targets if "list" in self.datasets else TARGET
        asked = {"interactome": self.name, "sources": SOURCE, "targets": targets}
        asked["use_observations"] = self.random.random() < 0.2
        k = self.random.choice([3, 4])
        if self.random.random() < 0.2:
            job = member.start("batch", **asked, methods="pathlinker", grid={"k": [k]})
        else:
            job = member.submit("pathlinker", **asked, k=k, note=f"step {len(self.history)}")
        return self.claim(member, job)

    def share(self, member):
        job = self.any_job(*self.claimed)
        self.claim(member, member.start(job.record["kind"], **job.request["asked"]))

    def analyse(self, member):
        first, second = (self.any_job(*self.claimed) for _ in range(2))
        kind, request = self.random.choice(
            [
                ("evaluation", {"jobs": [first], "against": "lab:P"}),
                ("consensus", {"jobs": [first, second], "min_votes": 1}),
                ("compare", {"first": first, "second": second}),
            ]
        )
        self.claim(member, member.start(kind, **request))

    def again(self, member):
        self.claim(member, member.job(self.any_job(*self.claimed).id).again())

    def annotate(self, member):
        self.any_job(member).annotate(f"step {len(self.history)}", add_tags=["seen"])

    def cancel(self, member):
        self.submit(member).cancel()

    def delete(self, member):
        job = self.any_job(member)
        gone = {job.id, *job.request["parts"]}
        job.delete()
        # A member's own comparisons go with the job that they compare.
        self.forget(
            member,
            lambda each: (
                each.id == job.id or gone & {*map(str, each.record["parameters"].values())}
            ),
        )

    def observe(self, member):
        proteins = self.random.choice(["A", "B", ["A", "B"], [SOURCE, "A"]])
        member.observe(
            proteins, self.random.choice(["confirmed", "refuted"]), interactome=self.name
        )

    def withdraw(self, member):
        seen = self.random.choice(list(self.observations) or ["none"])
        member.withdraw(seen, "A mistake")
        del self.observations[seen]

    def any_job(self, *members):
        if not (jobs := [job for member in members for job in self.claimed[member].values()]):
            raise NotFoundError("No job yet.")
        return self.random.choice(jobs)

    def claim(self, member, job):
        self.claimed[member][job.id] = job
        return job

    def forget(self, member, is_gone):
        self.claimed[member] = {id: j for id, j in self.claimed[member].items() if not is_gone(j)}

    def step(self):
        jobs = len({job for own in self.claimed.values() for job in own})
        actions = {
            self.load: 8,
            self.unload: 5,
            self.observe: 2,
            self.withdraw: 1,
            self.annotate: 1,
        }
        if jobs < MOST_JOBS:
            actions |= {self.submit: 8, self.analyse: 3, self.again: 1, self.cancel: 1}
        actions[self.share] = 3 if jobs <= MOST_JOBS else 0
        actions[self.delete] = 1 if jobs < MOST_JOBS else 5
        self.changing = None
        # A refusal must change nothing either, but few steps should be spent on them.
        for _ in range(3):
            (action,) = self.random.choices(list(actions), list(actions.values()))
            name = self.random.choice(list(self.members))
            with suppress(*REFUSALS):
                action(self.members[name])
                self.done[action.__name__] += 1
                break
            self.changing = None
        self.history.append(f"{name} {action.__name__} {self.changing or ''}")

    def check(self, is_last=False):
        finished = {}
        for own in self.claimed.values():
            for job in own.values():
                if job.wait().state == "succeeded":
                    finished |= {each.id: each for each in (job, *self.parts_of(job))}
                elif job.record["kind"] == "reconstruction":
                    assert all(each["cancelled"] for each in job.record["claims"]), self.history
        for id, view in views_of(self.admin, list(finished.values())).items():
            assert self.views.setdefault(id, view) == view, self.history
            if is_last or id not in self.exports:
                exports = list(map(finished[id].export, FORMATS))
                assert self.exports.setdefault(id, exports) == exports, self.history
            self.done["checked"] += 1

        listed = self.admin.connection.json("GET", "datasets")
        now = {d["kind"]: {**d, "jobs": 0} for d in listed if d["organism"] == self.name}
        for kind in self.datasets.keys() - {self.changing}:
            assert now.get(kind) == self.datasets[kind], self.history
        self.datasets = now

        said = ("protein", "partner", "outcome", "author")
        seen = self.admin.connection.json("GET", "observations", organism=self.name)
        now = {each["id"]: [each[key] for key in said] for each in seen}
        assert {id: now.get(id) for id in self.observations} == self.observations, self.history
        self.observations = now

    def parts_of(self, job):
        if job.id not in self.parts:
            self.parts[job.id] = job.parts if job.record["kind"] == "batch" else ()
        return [each for each in self.parts[job.id] if each.state == "succeeded"]


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.long
def test_no_finished_work_changes_whatever_anyone_does(seed, stack, lab, members, tmp_path):
    with operations_of(stack):
        trial = Trial(lab, members, tmp_path, seed)
        for step in range(1, STEPS + 1):
            trial.step()
            trial.check(is_last=step == STEPS)
    assert trial.done["checked"] >= STEPS and trial.done["load"] >= 2, trial.done
