import gzip
import itertools
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import Reply, redirect

from stdlore import __version__
from stdlore.errors import UsageError
from stdlore.net import counters, errors, session
from stdlore.net.client import MB, Budget
from stdlore.net.probe import probe


def drip(site):
    while not site.stopped.wait(0.01):
        yield b"x"


def hang(site):
    return lambda request: site.stopped.wait() and ""


def test_user_agent_names_the_program_and_can_be_set(site, connect, monkeypatch):
    connect(trusted=site.url).get(site.url + "/page")
    monkeypatch.setenv("STDLORE_USER_AGENT", "acme-docs (ops@example.com)")
    connect(trusted=site.url).get(site.url + "/page")
    default, chosen = (request.headers["User-Agent"] for request in site.requests)
    assert default.startswith(f"stdlore/{__version__}")
    assert chosen == "acme-docs (ops@example.com)"


@pytest.mark.parametrize(
    ("name", "value"),
    [("USER_AGENT", "a\r\nX: y"), ("PACING", "fast"), ("PACING", "-1"), ("PACING", "nan"), ("ALLOWED_HOSTS", "*")],
)
def test_a_wrong_setting_is_named(connect, monkeypatch, name, value):
    monkeypatch.setenv(f"STDLORE_{name}", value)
    with pytest.raises(UsageError, match=name):
        connect()


def test_five_redirects_are_followed_and_a_sixth_is_not(site, web):
    site.routes |= {f"/{n}": redirect(f"{n - 1}#part") for n in range(1, 7)} | {"/0": "end"}
    response = web.get(site.url + "/5")
    assert (response.url, response.text) == (site.url + "/0", "end")
    with pytest.raises(errors.RedirectError):
        web.get(site.url + "/6")
    assert site.paths.count("/0") == 1


def test_scope_stops_a_redirect_before_it_is_followed(site, web):
    site.routes["/docs/a"] = redirect("/page")
    with pytest.raises(errors.OutOfScopeError) as caught:
        web.get(site.url + "/docs/a", scope=lambda url: "/docs/" in url)
    assert (caught.value.url, site.paths) == (site.url + "/page", ["/docs/a"])


@pytest.mark.parametrize("etag", ['"v1"', '"caf\xe9"'])
def test_validators_make_a_request_conditional_across_a_redirect(site, web, etag):
    date = "Mon, 01 Jan 2024 00:00:00 GMT"
    site.routes |= {"/old": redirect("/new"), "/new": Reply("text", headers={"ETag": etag, "Last-Modified": date})}
    again = web.get(site.url + "/old", headers=web.get(site.url + "/old").validators)
    assert again.status == (304 if etag.isascii() else 200)
    assert site.requests[-1].headers["If-Modified-Since"] == date


@pytest.mark.parametrize(("charset", "encoding"), [("ISO-8859-1", "latin-1"), ("nonsense", "utf-8"), ("hex", "utf-8")])
def test_text_follows_the_declared_charset(site, web, charset, encoding):
    headers = {"Content-Type": f"text/html; charset={charset}", "Content-Encoding": "gzip"}
    site.routes["/a"] = Reply(gzip.compress("café".encode(encoding)), headers=headers)
    assert web.get(site.url + "/a").text == "café"


@pytest.mark.parametrize(
    "reply",
    [
        Reply(b"x" * 1001),
        Reply(itertools.repeat(b"x" * 100)),
        Reply(gzip.compress(bytes(500_000)), headers={"Content-Encoding": "gzip"}),
        Reply(b"", headers={"Content-Length": str(10**12)}),
    ],
    ids=["declared", "endless", "compressed", "promised"],
)
def test_the_size_cap_holds(site, web, reply):
    site.routes |= {"/big": reply, "/fits": b"x" * 1000}
    with pytest.raises(errors.TooLargeError):
        web.get(site.url + "/big", max_bytes=1000)
    assert len(web.get(site.url + "/fits", max_bytes=1000).body) == 1000


def test_an_endless_error_body_is_left_unread(site, web):
    site.routes["/a"] = Reply(itertools.repeat(b"x" * 10_000), 404)
    assert web.get(site.url + "/a").status == 404


def test_a_dripping_body_meets_the_deadline(site, web):
    site.routes["/slow"] = Reply(drip(site))
    with pytest.raises(errors.UnreachableError, match="in time"):
        web.get(site.url + "/slow", timeout=0.1)


def test_dripping_headers_meet_the_deadline(site, connect):
    def answer(listener):
        with listener.accept()[0] as peer, pytest.raises(OSError):
            peer.sendall(b"HTTP/1.1 200 OK\r\nX: ")
            for piece in drip(site):
                peer.sendall(piece)

    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        pool.submit(answer, listener)
        with pytest.raises(errors.UnreachableError, match="in time"):
            connect(trusted=url).get(url, timeout=0.2)


def test_a_dead_host_is_waited_for_once(site, connect, monkeypatch):
    monkeypatch.setattr(session, "SILENCE_SECONDS", 0.1)
    site.routes["/page"] = hang(site)
    before = counters.snapshot()["requests"]
    for _ in range(5):
        with pytest.raises(errors.UnreachableError):
            connect(trusted=site.url).get(site.url + "/page")
    assert counters.snapshot()["requests"] == before + 1


def test_pages_that_hang_do_not_condemn_a_site(site, web, monkeypatch):
    monkeypatch.setattr("stdlore.net.pacing.REMEMBERED_SECONDS", 0.05)
    site.routes["/hangs"] = hang(site)
    web.get(site.url + "/page")
    with pytest.raises(errors.UnreachableError):
        web.get(site.url + "/hangs", timeout=0.1)
    assert web.get(site.url + "/page").ok


def test_passing_failures_are_retried_and_lasting_ones_are_not(site, web):
    cut = Reply([b"half"], headers={"Content-Length": "100"})
    site.routes |= {"/flaky": [Reply(status=503), cut, "fine"], "/down": Reply(status=500), "/cut": cut}
    assert web.get(site.url + "/flaky").text == "fine"
    assert (web.get(site.url + "/down").status, web.get(site.url + "/none").status) == (500, 404)
    assert site.paths == ["/flaky"] * 3 + ["/down"] * 3 + ["/none"]
    with pytest.raises(errors.UnreachableError, match="cut short"):
        web.get(site.url + "/cut")


def test_backoff_grows_and_varies(site, web, monkeypatch):
    pauses = []
    monkeypatch.setattr(web._session._closed, "wait", pauses.append)
    site.routes["/down"] = Reply(status=502)
    for _ in range(3):
        web.get(site.url + "/down")
    assert len(set(pauses)) == 6
    assert max(pauses[0::2]) <= min(pauses[1::2])


def test_retry_after_is_waited_out(site, web):
    site.routes["/busy"] = [Reply(status=429, headers={"Retry-After": "1"}), "fine"]
    started = time.monotonic()
    assert web.get(site.url + "/busy").ok
    assert time.monotonic() - started >= 0.98


@pytest.mark.parametrize("value", ["3600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_keeps_every_client_away(site, web, connect, value):
    site.routes["/busy"] = Reply(status=503, headers={"Retry-After": value})
    assert web.get(site.url + "/busy").status == 503
    with pytest.raises(errors.UnreachableError, match="pause"):
        connect(trusted=site.url).get(site.url + "/page")
    assert site.paths == ["/busy"]


def test_the_budget_counts_redirects_and_retries(site, connect):
    site.routes |= {"/a": redirect("/b"), "/b": Reply(status=503)}
    with pytest.raises(errors.BudgetError):
        connect(trusted=site.url, budget=Budget(3, 30)).get(site.url + "/a")
    assert site.paths == ["/a", "/b", "/b"]


def test_the_budget_limits_time(site, connect):
    site.routes["/slow"] = Reply(drip(site))
    with pytest.raises(errors.UnreachableError):
        connect(trusted=site.url, budget=Budget(9, 0.1)).get(site.url + "/slow", timeout=3600)


def test_offline_stops_everything(site, web, monkeypatch, tmp_path):
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    url = site.url + "/page"
    download = lambda url: web.download(url, tmp_path / "a", max_bytes=MB)  # noqa: E731
    for fetch in (
        web.get,
        web.robots,
        download,
        lambda url: web.post_json(url, {}),
        lambda url: web.request("GET", url),
    ):
        with pytest.raises(errors.OfflineError):
            fetch(url)
    assert not probe(url).reachable
    assert site.paths == []


def test_a_key_follows_a_redirect_only_within_its_origin(site, elsewhere, web):
    site.routes |= {"/a": redirect("/b", 307), "/b": redirect(elsewhere.url + "/c", 308)}
    elsewhere.routes["/c"] = lambda request: {"got": request.json()}
    assert web.post_json(site.url + "/a", {"é": 1}, key="sk-1\n").json() == {"got": {"é": 1}}
    assert [request.headers["Authorization"] for request in site.requests] == ["Bearer sk-1"] * 2
    assert "Authorization" not in elsewhere.requests[0].headers


def test_a_malformed_key_is_not_quoted(site, web):
    with pytest.raises(UsageError) as caught:
        web.post_json(site.url, {}, key="sk-1\nX: y")
    assert "sk-1" not in str(caught.value)


def test_credentials_go_to_their_origin_and_nowhere_else(site, elsewhere, connect):
    site.routes["/away"] = redirect(elsewhere.url + "/none?signature=hidden")
    web = connect(trusted=f"http://ann:p%40ss@{site.host}/")
    assert web.get(f"http://ann:p%40ss@{site.host}/page").url == site.url + "/page"
    with pytest.raises(errors.StatusError) as caught:
        web.get(site.url + "/away").require_ok()
    assert str(caught.value) == f"{elsewhere.url}/none answered 404 Not Found."
    assert {request.headers["Authorization"] for request in site.requests} == {"Basic YW5uOnBAc3M="}
    assert "Authorization" not in elsewhere.requests[0].headers


def test_a_download_reports_progress(site, web, tmp_path):
    site.routes["/a.zip"] = body = bytes(range(256)) * 8000
    seen = []
    web.download(site.url + "/a.zip", tmp_path / "a.zip", max_bytes=3 * MB, progress=lambda *step: seen.append(step))
    assert (tmp_path / "a.zip").read_bytes() == body
    assert len(seen) > 1 and seen[-1] == (len(body), len(body))


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(status=404), errors.StatusError),
        (Reply(itertools.repeat(b"x" * 100)), errors.TooLargeError),
        (Reply([b"half"], headers={"Content-Length": "100"}), errors.UnreachableError),
        (Reply("<title>Just a moment...</title>"), errors.ChallengeError),
    ],
)
def test_a_failed_download_leaves_the_old_file_and_no_other(site, web, tmp_path, reply, error):
    site.routes["/a.zip"] = reply
    (tmp_path / "a.zip").write_bytes(b"old")
    with pytest.raises(error):
        web.download(site.url + "/a.zip", tmp_path / "a.zip", max_bytes=1000)
    assert [(path.name, path.read_bytes()) for path in tmp_path.glob("a.*")] == [("a.zip", b"old")]


def test_threads_share_a_client(site, web):
    site.routes |= {f"/{n}": f"page {n}" for n in range(100)}
    with ThreadPoolExecutor(8) as pool:
        texts = list(pool.map(lambda n: web.get(f"{site.url}/{n}", robots=True).text, range(100)))
    assert texts == [f"page {n}" for n in range(100)]
    assert site.paths.count("/robots.txt") == 1


def test_probe_tells_an_answer_from_none(site):
    found = probe(f"http://ann:secret@{site.host}/page")
    assert (found.host, found.reachable, site.requests[0].method) == (site.host, True, "HEAD")
    site.stop()
    assert "Could not connect" in probe(site.url).detail


def test_counters_load_no_http_library():
    code = "import sys, stdlore.net.counters, stdlore.net.errors; sys.exit('httpx2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
