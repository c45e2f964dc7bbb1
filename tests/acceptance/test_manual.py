"""Every example in the README and under docs/ runs, and the reference is current."""

import gzip
import re
import runpy
import shlex
import shutil
import subprocess
import sys

import pytest
import typer
from pathloom_service.cli import app

from tests.labs import submit
from tests.manual import PAGES, ROOT, blocks, name_of, run_page

# These have tests of their own, which look at what they leave behind.
TESTED_ELSEWHERE = ("README.md", "from-string.md", "from-expression.md", "contributing.md")
WITH_EXAMPLES = [
    page
    for page in PAGES
    if blocks(page, "(?:sh|python|cypher)") and page.name not in TESTED_ELSEWHERE
]


@pytest.fixture(scope="module")
def reference():
    return runpy.run_path(str(ROOT / "scripts/reference.py"))


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=name_of)
@pytest.mark.long
def test_a_pages_examples_run(page, stack, lab, tmp_path, request):
    examples = "".join(blocks(page, "(?:sh|python|cypher)"))
    if re.search("human|yeast|netpath|data/|PATHLOOM_DATA", examples):
        (tmp_path / "data").symlink_to(request.getfixturevalue("data"))
        request.getfixturevalue("human_lab")
    if "airway.csv" in examples:
        # The table that the tutorial's reader downloads.
        table = tmp_path / "data/experiments/dexamethasone-deseq2.csv.gz"
        (tmp_path / "airway.csv").write_bytes(gzip.decompress(table.read_bytes()))
    run_page(page, stack, tmp_path)
    for cypher in blocks(page, "cypher"):
        job = submit(lab, pathway="example:EGFR", k=20).wait()
        assert len(lab.query(cypher, job=job)), cypher


def test_the_readme_gets_a_newcomer_to_predictions(stack, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "pathloom").mkdir()
    (tmp_path / "pathloom/example").symlink_to(ROOT / "pathloom/example")
    (tmp_path / "scripts").mkdir()
    (tmp_path / "scripts/demo").write_text(f'#!/bin/sh\nexec "{ROOT}/scripts/demo"\n')
    (tmp_path / "scripts/demo").chmod(0o755)
    printed = run_page(ROOT / "README.md", stack, tmp_path)
    assert re.search(r"1\s+EGFR\s+\w+", printed)
    assert "\tknock_out\t" in printed
    tips = printed.partition("Try next:")[2].splitlines()
    for tip in (each for each in tips if re.search(r"pathloom (query|run|candidates) ", each)):
        assert stack.run(*shlex.split(tip)[1:]).stdout.count("\n") > 1


def test_one_new_file_adds_a_method_or_a_format(tmp_path):
    shutil.copytree(ROOT / "pathloom", tmp_path / "pathloom")
    files = blocks(ROOT / "docs/contributing.md", "py")
    for text in files:
        file = tmp_path / text.partition("\n")[0].removeprefix("# ")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "tests"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert len(files) == 4 and "2 passed" in done.stdout, done.stdout


def test_the_reference_is_current(reference):
    stale = [page.name for page, text in reference["pages"]().items() if page.read_text() != text]
    assert stale == [], "Run scripts/reference.py."


def test_every_command_in_the_prose_exists_with_its_options(reference):
    group = typer.main.get_command(app)
    known = {
        name: {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
        for name, command in reference["all_commands"](group)
    }
    known |= {
        f"pathloom {name}": set() for name in group.commands if f"pathloom {name}" not in known
    }
    for page in PAGES:
        for text in re.findall(r"`(pathloom [a-z][^`]*)`", page.read_text()):
            words = text.split()
            name = next(filter(known.__contains__, (" ".join(words[:n]) for n in (3, 2))), None)
            flags = {word for word in words if re.fullmatch(r"--?[a-z][\w-]*", word)} - {"--help"}
            assert name and flags <= known[name], f"{name_of(page)}: {text}"


def test_every_link_leads_somewhere_and_every_page_is_linked():
    linked = set()
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = (page.parent / path).resolve() if path else page
            assert target.exists(), f"{name_of(page)}: {path}"
            linked.add(target)
            if anchor:
                titles = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                slugs = [re.sub(r"[^\w -]", "", each).replace(" ", "-").lower() for each in titles]
                assert anchor in slugs, f"{name_of(page)}: {path}#{anchor}"
    assert set(PAGES[1:]) <= linked
