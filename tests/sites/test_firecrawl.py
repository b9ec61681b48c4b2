"""Against a stand-in that follows Firecrawl's v2 API docs. The service itself is never called."""

import pytest
from loopback import Reply
from webpages import page, slugs

from stdlore.errors import SourceError, UsageError

KEY = "fc-secret"


@pytest.fixture
def site(host):
    return host({"/robots.txt": b"User-agent: *\nDisallow: /private"})


@pytest.fixture
def firecrawl(host, site, monkeypatch):
    documents = {
        "/": {"rawHtml": page("Home", "a", "dead", "private", "old")},
        "/a": {"markdown": "# A\n\nOnly Markdown."},
        "/mapped": {"rawHtml": page("Mapped")},
        "/old": {"rawHtml": page("Elsewhere"), "metadata": {"url": "https://other.example/", "statusCode": 200}},
    }

    def scrape(request):
        if request.headers["Authorization"] != f"Bearer {KEY}":
            return Reply({"success": False, "error": f"Unauthorized: {request.headers['Authorization']}"}, 401)
        url = request.json()["url"]
        found = documents.get(url.removeprefix(site.url))
        metadata = {"sourceURL": url, "statusCode": 200 if found else 404}
        return {"success": True, "data": {"markdown": "Not found", "metadata": metadata} | (found or {})}

    links = [{"url": f"{site.url}/mapped"}, f"{site.url}/a", {"url": "https://other.example/"}]
    busy = Reply({"success": False}, 429, {"Retry-After": "0"})
    server = host({"/v2/scrape": [busy, scrape], "/v2/map": {"success": True, "links": links}})
    monkeypatch.setenv("FIRECRAWL_API_URL", server.url)
    monkeypatch.setenv("FIRECRAWL_API_KEY", KEY)
    return server


def test_pages_come_through_firecrawl(site, firecrawl, add):
    crawl = add(site.url, fetcher="firecrawl")
    assert slugs() == ["a", "index", "mapped"]
    assert (crawl.skipped, crawl.failed) == (2, 1)
    assert "/" not in site.paths
    assert not any(request.headers["Authorization"] for request in site.requests)


def test_without_a_map_links_are_followed(site, firecrawl, add):
    del firecrawl.routes["/v2/map"]
    assert "not mapped" in add(site.url, fetcher="firecrawl").warnings[-1]
    assert slugs() == ["a", "index"]


def test_a_wrong_key_ends_the_crawl_and_is_not_shown(site, firecrawl, add, monkeypatch):
    monkeypatch.setenv("FIRECRAWL_API_KEY", "fc-wrong")
    with pytest.raises(SourceError, match="FIRECRAWL_API_KEY") as caught:
        add(site.url, fetcher="firecrawl")
    assert "fc-wrong" not in str(caught.value)


def test_firecrawl_needs_a_setting(site, add):
    with pytest.raises(UsageError, match="FIRECRAWL_API_KEY"):
        add(site.url, fetcher="firecrawl")
