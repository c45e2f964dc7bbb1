"""Workers on other machines, through partitions of the network. See `machines.py`."""

import shutil
import subprocess
import sys

import pytest
from pathloom_service.stack import provision

from tests.manual import ROOT

APART = ["unshare", "--map-root-user", "--net"]


@pytest.mark.long
def test_every_job_ends_once_through_partitions_and_other_code_is_refused(tmp_path):
    probe = [*APART, "ip", "link", "add", "name", "one", "type", "veth", "peer", "name", "two"]
    has_tools = all(map(shutil.which, ("unshare", "nsenter", "ip")))
    if not has_tools or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("this machine lets no process make a network of its own")
    # Nothing can be fetched from in there.
    provision.neo4j_jars(), provision.java(), provision.redis_server()
    command = [*APART, sys.executable, "-m", "tests.acceptance.machines", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
