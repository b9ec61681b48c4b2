import os

import pytest
from loopback import Reply, redirect

from stdlore import settings
from stdlore.net import counters, errors
from stdlore.store import responses

CHALLENGE = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue"


def test_a_fresh_answer_costs_no_request_and_an_old_one_no_body(site, web):
    site.routes["/old"] = redirect("/page")
    before = counters.snapshot()
    answers = [web.get(site.url + "/old", ttl=ttl) for ttl in (60, 60, 0)]
    assert {(a.url, a.text, a.status, a.stale) for a in answers} == {(site.url + "/page", "<h1>Page</h1>", 200, False)}
    assert [request.status for request in site.requests] == [302, 200, 302, 304]
    spent = {name: count - before[name] for name, count in counters.snapshot().items() if count != before[name]}
    assert spent == {"requests": 4, "bytes": 13, "cache_hits": 1, "not_modified": 1}


@pytest.mark.parametrize("failure", ["stopped", "offline", Reply(status=503), CHALLENGE, "<h1>Bad Gateway</h1>"])
def test_an_old_answer_is_served_and_marked_when_the_network_fails(site, web, monkeypatch, failure):
    web.get(site.url + "/page", ttl=0)
    if failure == "stopped":
        site.stop()
    elif failure == "offline":
        monkeypatch.setenv("STDLORE_OFFLINE", "1")
    else:
        site.routes["/page"] = failure
    for _ in range(2):
        answer = web.get(site.url + "/page", ttl=0)
        assert (answer.text, answer.stale) == ("<h1>Page</h1>", True)


def test_a_page_that_is_gone_is_forgotten(site, web):
    site.routes["/a"] = ["here", Reply(status=404), Reply(status=503)]
    assert [web.get(site.url + "/a", ttl=0).status for _ in range(3)] == [200, 404, 503]


def test_each_accepted_type_has_its_own_entry(site, web):
    site.routes["/a"] = lambda request: request.headers["Accept"]
    assert [web.get(site.url + "/a", headers={"Accept": a}, ttl=60).text for a in ("a/b", "c/d")] == ["a/b", "c/d"]


@pytest.mark.parametrize("reply", [Reply("text", headers={"Cache-Control": "no-store"}), "see //ann:hunter2@host"])
def test_what_must_not_be_kept_is_not(site, connect, reply):
    site.routes["/a"] = reply
    web = connect(trusted=f"http://ann:hunter2@{site.host}")
    for _ in range(2):
        web.get(site.url + "/a", ttl=60)
    assert site.paths == ["/a", "/a"]


def test_a_damaged_cache_is_a_miss_and_heals(site, web):
    web.get(site.url + "/page", ttl=60)
    (settings.cache_dir() / "responses.sqlite").write_bytes(b"garbage" * 1000)
    assert [web.get(site.url + "/page", ttl=60).text for _ in range(2)] == ["<h1>Page</h1>"] * 2
    assert len(site.paths) == 2


def test_a_cache_that_cannot_be_made_is_a_miss(site, web):
    settings.data_dir().write_bytes(b"")
    assert web.get(site.url + "/page", ttl=60).ok


def test_the_oldest_entries_make_room(monkeypatch):
    monkeypatch.setattr(responses, "MAX_BYTES", 2500)
    for n in range(4):
        responses.save(str(n), responses.Saved("", {}, os.urandom(1000), n))
    assert [responses.load(str(n)) is not None for n in range(4)] == [False, False, True, True]


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (CHALLENGE, errors.ChallengeError),
        (Reply(CHALLENGE, 403), errors.ChallengeError),
        (Reply("", headers={"cf-mitigated": "challenge"}), errors.ChallengeError),
        ("<title>Making sure you&#39;re not a bot!</title>", errors.ChallengeError),
        ("<title>Client Challenge</title><noscript>JavaScript is disabled</noscript>", errors.ChallengeError),
        ("<title>example.com</title><script>window._cf_chl_opt={}</script>", errors.ChallengeError),
        ("<TITLE>404 Not Found</TITLE><h1>Not Found</h1>", errors.ErrorPageError),
        ("<title>503 Service Temporarily Unavailable</title>", errors.ErrorPageError),
        ("<title>Acme</title><h1>404 - Page not found</h1>", errors.ErrorPageError),
        (f"<title>Page Not Found | Acme</title><nav>{'link ' * 500}</nav><main>Sorry.</main>", errors.ErrorPageError),
    ],
)
def test_a_page_that_stands_in_for_content_is_neither_returned_nor_kept(site, web, reply, error):
    site.routes["/a"] = [reply, "real"]
    with pytest.raises(error):
        web.get(site.url + "/a", ttl=60)
    assert web.get(site.url + "/a", ttl=60).text == "real"


@pytest.mark.parametrize(
    "page",
    [
        f"<title>404 Not Found - HTTP | Reference</title><main>{'What this status means. ' * 50}</main>",
        "<title>Page not found</title><pre>handler404 = view</pre>",
        "<title>Errors</title><p>Raised when the page is not found.",
        "<title>NotFound - Acme</title><p>An exception.",
        f"<title>Detecting challenges</title><p>Look for _cf_chl_opt. {'And then wait. ' * 200}",
        "<title>Acme</title><div id=app></div>",
    ],
)
def test_a_page_about_errors_is_content(site, web, page):
    site.routes["/a"] = page
    assert web.get(site.url + "/a").text == page
