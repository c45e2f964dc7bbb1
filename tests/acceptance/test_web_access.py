"""Who gets into the web page, and what they and other sites can do there."""

import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browsers import Visitor, chromium
from tests.labs import http, new_member, submit, unique, write
from tests.stacks import wait_until

SOCKET = "/_nicegui_ws/socket.io/?EIO=4&connection="
UPLOAD = "/_nicegui/client/any/upload/1"


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def visitor(browser, stack):
    new = Visitor(browser, stack.url)
    yield new
    new.context.close()


@pytest.fixture(scope="module")
def job(lab):
    return submit(lab, k=5).wait()


@pytest.fixture
def neighbour():
    """An empty site on another port of this host, which keeps the cookies that it is sent."""

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            server.cookie = self.headers["Cookie"]
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def signed_in(stack, token):
    client = http(stack)
    client.headers["Origin"] = stack.url
    client.headers["X-Pathloom-Key"] = "1-2-3"
    client.post("/sign-in", data={"token": token, "key": "1-2-3"})
    return client


def test_a_jobs_link_survives_signing_in(visitor, stack, lab, job):
    name, token = new_member(lab)
    visitor.page.goto(job.url)
    visitor.page.get_by_label("Your token").fill("wrong")
    visitor.press("Sign in")
    visitor.sees("unknown or revoked")
    visitor.page.get_by_label("Your token").fill(token)
    visitor.press("Sign in")
    visitor.sees(name, "member")
    assert visitor.page.url == job.url

    (cookie,) = visitor.context.cookies()
    assert (cookie["httpOnly"], cookie["sameSite"]) == (True, "Lax")
    assert token not in cookie["value"]
    visitor.wait_until_live()
    secrets = token, cookie["value"], visitor.page.evaluate("clientId")
    assert not any(secret in stack.log("service") for secret in secrets)
    assert not (stack.home / ".nicegui").exists()

    visitor.press("Sign out")
    visitor.sees("Your token")
    key = visitor.page.evaluate("localStorage['pathloom-key']")
    stale = {"Cookie": f"{cookie['name']}={cookie['value']}", "X-Pathloom-Key": key}
    assert http(stack).get("/jobs", headers=stale).status_code == 303
    assert visitor.faults == []


def test_a_one_time_link_signs_in_once(visitor, browser, stack, lab, job):
    link = stack.run("web", job.id).stdout.strip()
    assert link.startswith(f"{job.url}#") and stack.token not in link
    visitor.page.goto(link)
    visitor.sees("admin", "member")
    visitor.wait_until_live()
    assert visitor.page.url == job.url

    second = Visitor(browser, stack.url)
    second.page.goto(link)
    second.sees("was used or has expired")
    # A browser whose own sign-in has ended still has a cookie.
    name, token = new_member(lab)
    second.sign_in(token)
    lab.connection.json("DELETE", f"members/{name}/token")
    second.page.goto(link)
    second.sees("was used or has expired")
    second.context.close()


def test_an_open_page_follows_role_and_token(visitor, lab, job):
    name, token = new_member(lab)
    visitor.sign_in(token, f"/jobs/{job.id}")
    lab.connection.json("PATCH", f"members/{name}", {"role": "reader"})
    visitor.press("Run again")
    visitor.sees("A reader cannot submit jobs")
    assert lab.jobs(owner=name).empty

    for path, action in (("/submit", "Run"), ("/data", "Load"), (f"/jobs/{job.id}", "Run again")):
        visitor.open(path)
        expect(visitor.button(action)).to_be_hidden()
        expect(visitor.page.locator("input[type=file]")).to_have_count(0)
    lab.connection.send("DELETE", f"members/{name}/token")
    visitor.press("EGFR")
    visitor.sees("Your token")


def test_another_site_cannot_act_with_the_sign_in(visitor, stack, lab, job, neighbour):
    name, token = new_member(lab)
    visitor.sign_in(token)
    key = visitor.page.evaluate("localStorage['pathloom-key']")
    socket = f"ws{stack.url[4:]}{SOCKET}websocket&key={key}"
    connects = """(address) => new Promise((tell) => Object.assign(
        new WebSocket(address), {onopen: () => tell(true), onerror: () => tell(false)}))"""
    assert visitor.page.evaluate(connects, socket)

    other = visitor.context.new_page()
    other.goto(f"http://127.0.0.1:{neighbour.server_port}/")
    assert not other.evaluate(connects, socket)
    send = """([address, method]) => fetch(address, {method, credentials: 'include'})
        .then((answer) => answer.text(), () => null)"""
    for path, method in (
        (f"/jobs/{job.id}/download/tsv", "GET"),
        (f"/api/jobs/{job.id}/again", "POST"),
        ("/sign-out", "POST"),
    ):
        assert other.evaluate(send, [stack.url + path, method]) is None
    with other.expect_response(job.url) as framing:
        other.set_content(f'<iframe src="{job.url}"></iframe>')
    assert framing.value.status == 403
    other.set_content(f'<form method="post" action="{stack.url}/sign-out"><button>')
    other.get_by_role("button").click()
    expect(other.locator("body")).to_contain_text("Only Pathloom's own pages")

    # The browser gave that server the cookie, which is not enough to read or to act.
    borrowed = {"Cookie": neighbour.cookie, "Origin": stack.url}
    paths = ("/jobs", "/data", "/nothing", f"/jobs/{job.id}", f"/jobs/{job.id}/download/tsv")
    (answer,) = {http(stack).get(path, headers=borrowed).text for path in paths}
    assert len(answer) < 300 and name not in answer
    for path in paths:
        assert http(stack).get(f"{path}?key=1", headers=borrowed).status_code == 303
    http(stack).post("/sign-out", headers=borrowed)
    assert http(stack).get(f"{SOCKET}polling&key=1", headers=borrowed).status_code == 401
    assert http(stack).get("/api/me", headers=borrowed).status_code == 401
    visitor.open("/jobs")
    visitor.sees(name, "member")
    assert lab.jobs(owner=name).empty


def test_going_back_and_opening_a_files_address_work_with_the_key(visitor, stack, job):
    visitor.sign_in(stack.token, f"/jobs/{job.id}")
    visitor.open("/data")
    visitor.page.go_back()
    visitor.sees(job.id)
    visitor.wait_until_live()
    with visitor.page.expect_download() as started:
        visitor.page.evaluate(f"location = '/jobs/{job.id}/download/tsv'")
    assert started.value.path().read_bytes() == job.export("tsv")

    visitor.page.evaluate("localStorage.clear()")
    visitor.page.goto(job.url)
    visitor.sees("Your token")


def test_a_load_outlasts_a_reload_of_the_data_page(visitor, stack, lab, tmp_path):
    name = unique("reloaded")
    lines = (f"G{n}\tG{(n + step) % 3000}\n" for n in range(3000) for step in range(1, 21))
    file = write(tmp_path, f"{name}.tsv", "#tail\thead\n" + "".join(lines))
    visitor.sign_in(stack.token, "/data")
    visitor.page.locator("input[type=file]").set_input_files(file)
    visitor.page.get_by_label("Organism").fill(name)
    visitor.press("Load")
    visitor.press("Yes, load it")
    wait_until(lambda: lab.connection.json("GET", "loads")[0]["files"] == [file.name])
    visitor.page.reload()
    visitor.sees(f"{name} is ready: 3,000 proteins", "loads")
    assert visitor.faults == []
    lab.delete_dataset("interactome", name)


def test_uploads_are_refused_before_their_body(stack, lab):
    def upload(client, **headers):
        request = client.build_request("POST", UPLOAD, headers={"Origin": stack.url})
        request.headers.update(headers)
        return client.send(request).status_code

    member = signed_in(stack, new_member(lab)[1])
    assert upload(http(stack)) == 401
    assert upload(signed_in(stack, new_member(lab, "reader")[1])) == 403
    assert upload(member, Origin="null") == 403
    assert member.post(UPLOAD, content=iter([b"unmeasured"])).status_code == 413

    address = member.base_url
    connection = HTTPConnection(address.host, address.port, timeout=60)
    cookie = "=".join(*member.cookies.items())
    headers = {**member.headers, "Cookie": cookie, "Content-Length": str(1 << 40)}
    connection.request("POST", UPLOAD, headers=headers)
    assert b"at most 2,048 MB" in connection.getresponse().read()
    connection.close()


@pytest.mark.parametrize("address", ["//127.0.0.1:1", "/\\127.0.0.1:1", "/\t/x", "javascript:1"])
def test_signing_in_leads_nowhere_else(stack, lab, address):
    form = {"token": stack.token, "next": address}
    answer = http(stack).post("/sign-in", data=form, headers={"Origin": stack.url})
    assert answer.headers["location"] == "/"


def test_the_page_leaves_the_api_as_it_was(stack, lab, job):
    api, site = http(stack, stack.token), signed_in(stack, stack.token)
    assert api.get("/api/nothing").json()["error"] == "NotFoundError"
    assert api.put("/api/me").status_code == 405
    assert "content-encoding" not in api.get("/api/methods").headers
    assert site.get(f"/jobs/{job.id}").headers["x-frame-options"] == "DENY"
    assert site.get("/jobs/nothing").status_code == site.get("/nothing").status_code == 404
    assert http(stack).get(f"/jobs/{job.id}/download/tsv").status_code == 303
