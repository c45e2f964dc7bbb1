"""Options for reading a file, through the client, the API and the command line."""

import json
import socket

import pytest

from pathloom import InputError
from tests.labs import http
from tests.manual import run
from tests.unit.reading.test_cases import CASES

SCREEN = "gene,A_logFC,A_padj,B_logFC,B_padj\nEGFR,2,.9,-1.5,.01\nMYC,1,.01,0,.02\nJUN,1,.9,NA,.03"


def test_a_refusal_is_data_that_the_next_reading_can_follow(lab):
    refused = lab.inspect(CASES / "mageck.txt")
    assert (refused["kind"], refused["refusal"]["choices"]) == ("list", ["neg", "pos"])
    reading = lab.inspect(CASES / "mageck.txt", **{refused["refusal"]["option"]: "pos"})
    used = {each["title"]: each["option"] for each in reading["columns"] if each["role"]}
    assert used == {"id": "column", "pos|fdr": "p_column", "pos|lfc": "fold_column"}
    assert (reading["refusal"], reading["found"]) == (None, [{"name": "PTEN", "value": 2.8}])


def test_a_saved_list_keeps_its_contrasts_zero_negative_and_blank(lab, stack, tmp_path):
    (path := tmp_path / "screen.csv").write_text(SCREEN)
    with pytest.raises(InputError, match="--contrast"):
        lab.load("list", path, organism="example")
    values = {"EGFR": -1.5, "MYC": 0, "JUN": None}
    assert lab.read_list(path, contrast="B")["proteins"] == values
    lab.load("list", path, name="signed screen", organism="example", contrast="B")
    asked = {"interactome": "example", "sources": ["ERBB2"]}
    saved = lab.submit("pcsf", targets=["list:signed screen"], **asked)
    assert lab.submit("pcsf", targets=values, **asked).id == saved.id
    command = ["pathloom", "run", "pcsf", "--interactome", "example", "--sources", "ERBB2"]
    command += ["--targets", str(path), "--p-column", "B_padj", "--no-wait"]
    assert saved.id in run(command, stack, tmp_path)
    saved.wait()


def test_a_networks_columns_are_chosen_at_the_command_line(lab, stack, tmp_path):
    (path := tmp_path / "odd.csv").write_text("x,y,z,polarity\nAA,BB,CC,-1\nDD,EE,FF,1\n")
    options = ["--from-column", "z", "--to-column", "1", "--sign-column", "polarity"]
    options += ["--organism", "oddity"]
    shown = json.loads(run(["pathloom", "inspect", str(path), "--json", *options], stack, tmp_path))
    assert [each["role"] for each in shown["columns"]] == [
        "second proteins",
        None,
        "first proteins",
        "signs",
    ]
    loaded = lab.load(
        "interactome", path, organism="oddity", from_column="z", to_column=1, sign_column=4
    )
    lab.delete_dataset("interactome", "odd")
    assert loaded["counts"] == shown["counts"]
    assert shown["counts"]["directed interactions"] == 2


def test_every_route_that_takes_files_takes_them_up_to_the_limit_on_uploads(stack):
    client = http(stack, stack.token)
    routes = client.get("/api/openapi.json").json()["paths"]
    bodies = {path: verbs.get("post", {}).get("requestBody", {}) for path, verbs in routes.items()}
    uploads = [path for path in bodies if "multipart/form-data" in bodies[path].get("content", ())]
    assert {"/api/files/inspect", "/api/observations/file"} < set(uploads)

    def is_refused(path, megabytes):
        """Whether the service turns down so large a request before its body is sent."""
        head = f"POST {path} HTTP/1.1\r\nHost: lab\r\nAuthorization: Bearer {stack.token}\r\n"
        head += f"Content-Length: {megabytes << 20}\r\nExpect: 100-continue\r\n"
        head += "Content-Type: multipart/form-data; boundary=x\r\n\r\n"
        with socket.create_connection((client.base_url.host, client.base_url.port)) as line:
            line.sendall(head.encode())
            return {b"100": False, b"413": True}[line.recv(100).split()[1]]

    assert not any(is_refused(path, 2000) for path in uploads)
    assert is_refused(uploads[0], 2100) and is_refused("/api/query", 65)
