import sys
import threading
import time

import anyio
import pytest
from loopback import redirect
from mcp import Client, StdioServerParameters
from webpages import book, page, slugs

from stdlore.api import Library
from stdlore.errors import NotFoundError, SourceError, StdloreError, UsageError
from stdlore.sites import jobs, live


@pytest.fixture
def allowed(host, monkeypatch):
    site = host(book(3))
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", site.host)
    return site


@pytest.fixture
def held(allowed):
    """The last page does not come until this is set."""
    go_on, body = threading.Event(), allowed.routes["/docs/p2.html"]
    allowed.routes["/docs/p2.html"] = lambda _: go_on.wait(60) and body
    yield go_on
    go_on.set()


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


def test_a_crawl_outlives_its_client_and_is_searched_as_it_fills(allowed, held, home):
    settings = {"STDLORE_HOME": str(home), "STDLORE_ALLOWED_HOSTS": allowed.host}
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "stdlore", "serve", "--allow-indexing"], env=settings
    )

    async def ask_twice():
        async with Client(server) as client:
            return [await client.call_tool("add_source", {"url": f"{allowed.url}/docs/", "name": "acme"}) for _ in "12"]

    assert [answer.structured_content["state"] for answer in anyio.run(ask_twice)] == ["running", "running"]
    library = Library()
    wait_for(lambda: library.catalog.docsets("acme"))
    assert "still being crawled" in library.search_docs("about", source="acme").note
    assert [(crawl.state, crawl.indexed) for crawl in library.status().crawls] == [("running", 3)]
    held.set()
    wait_for(lambda: jobs.crawl_note("acme") is None)
    assert library.add_source(f"{allowed.url}/docs/").indexed == len(slugs()) == 4
    assert len(allowed.paths) == len(set(allowed.paths))


def test_removal_stops_a_crawl_and_leaves_no_page(allowed, held, home):
    library = Library()
    library.add_source(f"{allowed.url}/docs/", "acme")
    assert library.remove_source("acme").removed
    assert not [*home.rglob("*.sqlite*"), *jobs.crawls()]


def test_an_agent_can_wait(allowed):
    assert Library().add_source(f"{allowed.url}/docs/", "acme", max_pages=2, wait=True).state == "done"
    assert slugs() == ["index", "p0"]


def test_an_agent_reaches_no_private_site_even_one_that_the_user_added(host, add):
    site = host(book(1))
    with pytest.raises(SourceError, match="loopback"):
        Library().add_source(f"{site.url}/docs/", "other", wait=True)
    assert not site.paths
    add(f"{site.url}/docs/")
    site.requests.clear()
    with pytest.raises(SourceError, match="loopback"):
        Library().refresh_source("acme", wait=True)
    assert not site.paths
    assert Library().refresh("acme").state == "done"


def test_what_an_agent_named_is_not_trusted_later(allowed, monkeypatch):
    Library().add_source(f"{allowed.url}/docs/", "acme", wait=True)
    monkeypatch.delenv("STDLORE_ALLOWED_HOSTS")
    with pytest.raises(SourceError, match="loopback"):
        Library().refresh("acme")


def test_an_agent_reads_no_local_file(tmp_path, add, monkeypatch):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "a.md").write_text("# Secret", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STDLORE_OFFLINE", "1")
    for target in (str(tmp_path), tmp_path.as_uri(), "./notes", "notes", "notes/a.md", "~", "."):
        with pytest.raises(StdloreError):
            Library().add_source(target, "acme")
    assert not Library().catalog.shelf()
    add("notes")
    with pytest.raises(UsageError, match="local files"):
        Library().refresh_source("acme")


@pytest.mark.parametrize("name", ["python", "3.13", "python@3.13", "Python", "", "../docsets"])
def test_an_agent_cannot_remove_the_python_docs(make_docset, name):
    make_docset({"index": "<h1>Python</h1>"})
    with pytest.raises(NotFoundError):
        Library().remove_source(name)
    assert Library().catalog.shelf("python")


def test_a_live_page_needs_permission_and_is_cached(allowed, add, monkeypatch):
    add(f"{allowed.url}/docs/")
    allowed.routes["/docs/lone.html"] = page("Lone").replace("</main>", '<h2 id="b">B</h2><p>Second.</p></main>')
    url, library = f"{allowed.url}/docs/lone.html", Library(allow_indexing=True)
    with pytest.raises(NotFoundError):
        Library().get_docs(url)
    assert "All about Page 0" in library.get_docs(f"{allowed.url}/docs/p0.html").content
    assert "adds it to acme" in library.get_docs(url).note
    assert library.get_docs(f"{url}#b").content.split() == ["##", "B", "Second."]
    assert (allowed.paths.count("/docs/lone.html"), allowed.paths.count("/docs/p0.html")) == (1, 1)
    monkeypatch.setattr(live, "TTL_SECONDS", 0)
    allowed.routes["/docs/lone.html"] = page("Newer")
    assert library.get_docs(url).title == "Newer"


def test_a_live_page_is_never_a_private_one(allowed, host):
    inside = host(book(1))
    allowed.routes["/out"] = redirect(f"{inside.url}/docs/")
    for url in (f"{inside.url}/docs/", f"{allowed.url}/out"):
        with pytest.raises(SourceError, match="loopback"):
            Library(allow_indexing=True).get_docs(url)
    assert not inside.paths
