"""The web page as a lab serves it: for months, behind TLS, and with files of full size."""

import gzip
import select
import socket
import ssl
import subprocess
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer
from urllib.parse import urlsplit

import neo4j
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pathloom import example
from tests.browsers import Visitor
from tests.labs import unique

# The size of STRING's human files. Each pair is listed in both directions.
STRING_PROTEINS, STRING_PARTNERS = 19_699, 348


@contextmanager
def tls_proxy(url, folder):
    """The address of a proxy on loopback that ends TLS, and passes every byte on to ``url``."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=127.0.0.1"
    subprocess.run(
        [*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)

    class Relay(BaseRequestHandler):
        def handle(self):
            with (
                suppress(OSError),
                context.wrap_socket(self.request, server_side=True) as browser,
                socket.create_connection(("127.0.0.1", urlsplit(url).port)) as service,
            ):
                other = {browser: service, service: browser}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(1 << 16):
                    other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Relay) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"https://127.0.0.1:{server.server_address[1]}"
        server.shutdown()


def test_signing_in_and_working_behind_tls(signed_in, stack, member, own_lab, tmp_path):
    with tls_proxy(stack.url, tmp_path) as url:
        visitor = Visitor(signed_in.context.browser, url, ignore_https_errors=True)
        visitor.sign_in(member[1], "/submit?question=hits")
        (cookie,) = visitor.context.cookies()
        assert cookie["secure"]
        visitor.choose("Interactome", "example")
        visitor.drop(example.RECEPTORS, "proteins")
        visitor.sees("10 names found", "proteins")
        job = visitor.run(own_lab)
        visitor.tab("Download")
        assert visitor.download("TSV") == job.export("tsv")
        visitor.press("Sign out")
        visitor.sees("Your token")
        assert visitor.page.url.startswith(url) and visitor.faults == []
        visitor.context.close()


def test_an_expired_sign_in_loses_nothing_that_was_typed(visitor, stack, member, own_lab):
    visitor.open_form()
    visitor.page.get_by_label("Sources (receptors)").fill("IGF1R")
    visitor.page.get_by_label("Targets (regulators)").fill("ELK1")
    visitor.sees("1\ntargets", "outlook")
    before = len(own_lab.jobs(owner=member[0]))
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver:
        ending = "MATCH (session:Session {member: $member}) SET session.until = datetime()"
        driver.execute_query(ending, member=member[0])
    visitor.press("Run")
    visitor.page.get_by_label("Your token").fill(member[1])
    assert len(own_lab.jobs(owner=member[0])) == before
    visitor.press("Sign in")
    visitor.sees("1\ntargets", "outlook")
    assert visitor.run(own_lab).request["inputs"]["sources"] == ["P08069"]


def string_files(folder):
    """``protein.info`` and ``protein.links`` at full size, and how many pairs reach 700."""
    ids = np.array([f"9606.ENSP{number:011}" for number in range(STRING_PROTEINS)], object)
    info = {"#string_protein_id": ids, "preferred_name": [f"GEN{n}" for n in range(len(ids))]}
    info |= {"protein_size": 400, "annotation": "A generated protein."}
    names, links = (
        folder / "9606.protein.info.v12.0.txt.gz",
        folder / "9606.protein.links.v12.0.txt.gz",
    )
    pd.DataFrame(info).to_csv(names, sep="\t", index=False)
    random, confident = np.random.default_rng(0), 0
    with gzip.open(links, "wt", compresslevel=1) as file:
        file.write("protein1 protein2 combined_score\n")
        for step in random.choice(np.arange(1, len(ids) // 2), STRING_PARTNERS, replace=False):
            scores = np.minimum(150 + random.exponential(160, len(ids)).astype(int), 999)
            confident += (scores >= 700).sum()
            rows = zip(ids, np.roll(ids, step), scores.tolist(), strict=True)
            file.writelines(f"{a} {b} {score}\n{b} {a} {score}\n" for a, b, score in rows)
    return names, links, confident


@pytest.mark.long
def test_full_size_files_in_strings_layout(visitor, own_lab, tmp_path):
    page, name = visitor.page, unique("string")
    names, links, confident = string_files(tmp_path)
    for kind, file in (("Names", names), ("Interactome", links)):
        visitor.open("/data")
        visitor.choose("What it is", kind)
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Organism").fill(name)
        if file == links:
            visitor.unfold("More options")
            page.get_by_label("Min confidence").fill("0.7")
        visitor.drop(file)
        visitor.press("Load")
        if file == names:
            visitor.press("Yes, load it")
        outcome = page.get_by_test_id("outcome").locator(".notice")
        expect(outcome).to_be_visible(timeout=400_000)
        visitor.sees("is ready", "outcome")
    visitor.sees(f"{confident:,} interactions", "outcome")
    visitor.open_form("pathlinker", name)
    page.get_by_label("Sources (receptors)").fill("GEN1")
    page.get_by_label("Targets (regulators)").fill("GEN2")
    visitor.run(own_lab)
    expect(page.locator(".all .node").get_by_text("GEN2", exact=True)).to_be_visible()
    own_lab.delete_dataset("interactome", name, with_jobs=True)
    own_lab.delete_dataset("names", name)
