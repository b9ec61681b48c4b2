import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from loopback import Reply, redirect

from stdlore.net import errors, pacing
from stdlore.net.client import TOOL_CALL, Budget
from stdlore.net.urls import Origin

RULES = """\ufeffUser-agent: *
Disallow: /

User-agent: Stdlore
Disallow: /private
Allow: /private/open
Disallow: /*.pdf$
Sitemap: https://public.test/map.xml
"""


def test_public_hosts_are_asked_twice_a_second_and_loopback_freely(site, connect, monkeypatch):
    monkeypatch.delenv("STDLORE_PACING")
    started = time.monotonic()
    for _ in range(2):
        connect().get(f"http://public.test:{site.port}/page")
    assert time.monotonic() - started >= 0.48
    loopback = pacing.host(Origin("http", "localhost", 1))
    assert [loopback.take_turn(None) for _ in range(3)] == [0, 0, 0]


@pytest.mark.parametrize(("setting", "rules"), [("0.05", ""), ("0", "User-agent: *\nCrawl-delay: 0.05")])
def test_pacing_and_crawl_delay_hold_across_threads(site, connect, monkeypatch, setting, rules):
    monkeypatch.setenv("STDLORE_PACING", setting)
    site.routes["/robots.txt"] = rules
    web, started = connect(trusted=site.url), time.monotonic()
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(lambda _: web.get(site.url + "/page", robots=True).ok, range(4)))
    assert time.monotonic() - started >= 0.18


def test_a_delay_longer_than_the_call_is_reported(site, connect):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 30"
    with pytest.raises(errors.UnreachableError, match="pause"):
        connect(trusted=site.url, budget=Budget(9, 10)).get(site.url + "/page", robots=True)


def test_closing_wakes_a_thread_that_waits_its_turn(site, web):
    site.routes["/robots.txt"] = "User-agent: *\nCrawl-delay: 100"
    web.robots(site.url)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(web.get, site.url + "/page")
        web.close()
        assert "stopped" in str(waiting.exception())


def test_robots_rules_bind_each_hop_of_a_page_fetch_and_no_api_call(site, web):
    site.routes |= {"/robots.txt": RULES, "/hop": redirect("/private/a")}
    for path in ("/private/a", "/guide.pdf", "/hop"):
        with pytest.raises(errors.RobotsError):
            web.get(site.url + path, robots=True)
    web.get(site.url + "/private/open", robots=True)
    web.get(site.url + "/private/api")
    assert site.paths == ["/robots.txt", "/hop", "/private/open", "/private/api"]
    assert web.robots(site.url + "/deep/page").sitemaps == ["https://public.test/map.xml"]


def test_a_redirect_to_another_site_obeys_that_sites_rules(site, elsewhere, web):
    site.routes["/hop"] = redirect(elsewhere.url + "/page")
    elsewhere.routes["/robots.txt"] = "\ufeffUser-agent: *\nDisallow: /"
    with pytest.raises(errors.RobotsError):
        web.get(site.url + "/hop", robots=True)


@pytest.mark.parametrize(
    "reply", [Reply(status=404), Reply(status=403), redirect("/robots.txt"), "<title>Page not found</title>"]
)
def test_an_unavailable_file_allows_everything(site, web, reply):
    site.routes["/robots.txt"] = reply
    assert web.get(site.url + "/page", robots=True).ok


@pytest.mark.parametrize("status", [500, 429])
def test_an_unreachable_file_allows_nothing_and_is_not_asked_for_again(site, connect, status):
    site.routes["/robots.txt"] = Reply(status=status)
    for _ in range(3):
        with pytest.raises(errors.UnreachableError, match=f"robots.txt answered {status}"):
            connect(trusted=site.url, budget=TOOL_CALL).get(site.url + "/page", robots=True)
    assert site.paths == ["/robots.txt"] * 3  # The attempts of one fetch.


def test_known_rules_outlast_a_failure(site, web, monkeypatch):
    monkeypatch.setattr("stdlore.net.robots.RULES_SECONDS", -1)
    site.routes["/robots.txt"] = [RULES, Reply(status=500)]
    web.robots(site.url)
    assert web.get(site.url + "/page", robots=True).ok
    assert not web.robots(site.url).allows(site.url + "/private")


def test_the_start_of_a_huge_file_counts(site, web):
    site.routes["/robots.txt"] = "User-agent: *\n" + "# padding\n" * 50_000 + "Disallow: /page\n" + "#" * 2_000_000
    assert not web.robots(site.url).allows(site.url + "/page")
