"""Small files that ask their reader for more than a server has."""

import os
import time
from functools import partial

import pytest
import xlsxwriter
from pathloom_service.operations.isolation import isolated

from pathloom.errors import InputError, LimitError
from pathloom.runtime.progress import announce, listening
from tests.labs import as_new_member, unique, write


def stray_workbook(folder, cell):
    with xlsxwriter.Workbook(file := folder / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["gene", "EGFR", "MYC"])
        sheet.write(cell, "x")
    return file


@pytest.mark.parametrize("cell", ["BZ1048576", "XFD5000", "XFD1048576"])
def test_a_stray_cell_is_read_or_refused_and_the_service_goes_on(lab, stack, tmp_path, cell):
    file, service = stray_workbook(tmp_path, cell), stack.pids()["service"]
    reader = as_new_member(lab, "reader")
    for send in (
        partial(reader.read_list, file),
        partial(lab.load, "list", file, name=unique("stray"), organism="example"),
    ):
        try:
            assert send()
        except InputError as refusal:
            assert "cell" in str(refusal)
    assert "EGFR" in reader.read_list(write(tmp_path, "l.txt", "EGFR\nMYC\n"))["proteins"]
    assert stack.pids()["service"] == service


def test_a_helper_is_held_to_its_caps_and_replaced():
    def hoard():
        return [b"x" * (1 << 20) for _ in range(2000)]

    def report():
        announce("Reading", 0.5)
        return os.getpid()

    with pytest.raises(LimitError, match="limit of 100 MB"):
        isolated(hoard, megabytes=100, seconds=60)
    with pytest.raises(LimitError, match=r"processor time than 0\.1 s"):
        isolated(partial(sum, range(10**12)), megabytes=100, seconds=0.1)
    # As on a busy machine, where a reader mostly waits for its turn.
    assert isolated(partial(time.sleep, 1), megabytes=100, seconds=0.5) is None
    with pytest.raises(InputError, match="crashed its reader"):
        isolated(partial(os._exit, 1), megabytes=100, seconds=60)
    heard = []
    with listening(lambda *progress: heard.append(progress)):
        assert isolated(report, 100, 60) == isolated(report, 100, 60) != os.getpid()
    assert heard == [("Reading", 0.5)] * 2
