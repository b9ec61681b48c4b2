import dataclasses
import shutil
import subprocess
import sys
import threading
import time

import pytest
from loopback import Reply
from webpages import book, contents, inventory, page, sitemap, slugs

from stdlore import indexing
from stdlore.api import Library
from stdlore.errors import SourceError, StdloreError
from stdlore.sites import jobs
from stdlore.store.catalog import Catalog


@pytest.fixture
def site(host, add):
    site = host(book(5))
    add(f"{site.url}/docs/")
    site.requests.clear()
    return site


def downloaded(site):
    return [request.path for request in site.requests if request.status == 200]


def edit(site):
    site.routes["/docs/p0.html"] = page("Page 0", "new.html", text="Rewritten.")
    site.routes["/docs/p1.html"] = page("Page 1", "p2.html")
    site.routes["/docs/new.html"] = page("New")
    del site.routes["/docs/p4.html"]


def counts(crawl):
    return crawl.changes.added, crawl.changes.changed, crawl.changes.gone


def test_only_a_difference_makes_a_new_docset(site):
    def build():
        return Catalog().docsets("acme")[0].build_id

    first = build()
    Library().refresh("acme")
    assert build() == first
    site.routes["/docs/p0.html"] += "<!-- A difference that no reader sees. -->"
    assert counts(Library().refresh("acme")) == (0, 0, 0)
    assert build() != first


def test_an_unchanged_site_sends_no_body(site):
    before = contents()
    assert counts(Library().refresh("acme")) == (0, 0, 0)
    assert (downloaded(site), contents()) == ([], before)
    Library().refresh("acme", "full")
    assert len(downloaded(site)) == 6


def test_changes_are_reported_and_navigation_is_no_change(site):
    edit(site)
    assert Library().refresh("acme").changes.examples == {"added": ["new"], "changed": ["p0"], "gone": ["p4"]}
    assert "Rewritten" in Library().get_docs("p0", source="acme").content


def test_incremental_takes_only_new_pages(site):
    edit(site)
    assert counts(Library().refresh("acme", "incremental")) == (1, 0, 0)
    assert "Rewritten" not in Library().get_docs("p0", source="acme").content
    assert counts(Library().refresh("acme")) == (0, 1, 1)


def test_with_a_sitemap_incremental_asks_for_no_old_page(site):
    site.routes |= {"/docs/sitemap.xml": sitemap("/docs/p0.html", "/docs/new.html"), "/docs/new.html": page("New")}
    assert counts(Library().refresh("acme", "incremental")) == (1, 0, 0)
    assert [path for path in site.paths if path.endswith(".html")] == ["/docs/new.html"]


@pytest.mark.parametrize("mode", ["conditional", "full"])
@pytest.mark.parametrize("fault", [Reply(status=404), Reply(status=503), Reply(page("Parked domain"))])
def test_a_site_that_is_mostly_missing_keeps_its_good_copy(site, fault, mode):
    before, routes = contents(), dict(site.routes)
    site.routes |= {f"/docs/p{number}.html": fault for number in range(5)}
    with pytest.raises(SourceError, match="kept as it was"):
        Library().refresh("acme", mode)
    assert contents() == before
    site.routes = routes
    assert counts(Library().refresh("acme", mode)) == (0, 0, 0)


def test_a_dead_site_keeps_its_good_copy_and_reindexes(site):
    before = contents()
    site.stop()
    with pytest.raises(SourceError):
        Library().refresh("acme")
    assert Library().reindex("acme").ok
    assert contents() == before


@pytest.mark.parametrize("store", ["kept", "missing", "damaged"])
def test_a_page_that_fails_for_now_stays(site, home, store):
    if store == "missing":
        shutil.rmtree(home / "crawls")
    for file in home.glob("crawls/*.sqlite") if store == "damaged" else ():
        file.write_bytes(b"rubbish" * 1000)
    site.routes["/docs/p1.html"] = Reply(status=503)
    crawl = Library().refresh("acme")
    assert counts(crawl) == (0, 0, 0)
    assert "earlier text is kept" in crawl.warnings[0]


def test_an_imported_docset_refreshes_but_is_not_trusted(site, home, monkeypatch):
    snapshot = Catalog().docsets("acme")[0].snapshot()
    provenance = dataclasses.replace(snapshot.provenance, origin="import", location="", details={})
    indexing.publish(dataclasses.replace(snapshot, provenance=provenance))
    shutil.rmtree(home / "crawls")
    edit(site)
    with pytest.raises(SourceError, match="loopback"):
        Library().refresh("acme")
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", site.host)
    assert counts(Library().refresh("acme")) == (1, 1, 1)


def test_refresh_cures_a_damaged_docset(site, home):
    before = contents()
    (file,) = home.glob("docsets/*.sqlite")
    file.write_bytes(b"rubbish" * 1000)
    Library().refresh("acme")
    assert contents() == before


def test_a_new_version_at_the_same_address_replaces_the_old(site):
    site.routes["/docs/objects.inv"] = inventory(version="2.0")
    with pytest.raises(SourceError, match="new version"):
        Library().refresh("acme", "incremental")
    assert "replaces acme unversioned" in Library().refresh("acme").note
    assert [item.version for item in Catalog().shelf()] == ["2.0"]


def test_a_single_page_joins_its_source_for_good(site):
    site.routes["/docs/lone.html"] = page("Lone")
    assert counts(Library().add(f"{site.url}/docs/lone.html", page=True)) == (1, 0, 0)
    assert counts(Library().refresh("acme")) == (0, 0, 0)
    assert "lone" in slugs()


def test_a_site_that_goes_down_midway_is_resumed(host, add):
    routes = book(20)
    site = host(routes)

    def go_down(_):
        site.routes = dict.fromkeys(routes, Reply(status=503))
        return Reply(status=503)

    site.routes["/docs/p5.html"] = go_down
    with pytest.raises(SourceError, match="stopped answering"):
        add(f"{site.url}/docs/", concurrency=1)
    site.routes = routes
    assert Library().refresh("acme").indexed == 21
    assert sorted(downloaded(site)) == sorted(routes)


def test_a_killed_crawl_resumes_and_gives_the_same_docset(host, add):
    routes, go_on = book(30), threading.Event()
    site = host(routes | {"/docs/p15.html": lambda _: go_on.wait(60) and routes["/docs/p15.html"]})
    command = [sys.executable, "-m", "stdlore", "add", f"{site.url}/docs/", "--name", "acme", "--concurrency", "1"]
    with subprocess.Popen(command) as process:
        while not Catalog().docsets("acme") and process.poll() is None:
            time.sleep(0.05)
        assert "still being crawled" in jobs.crawl_note("acme")
        assert Library().search_docs("about page", source="acme").hits
        with pytest.raises(StdloreError, match="another process"):
            Library().refresh("acme")
        process.kill()
    go_on.set()
    assert [crawl.state for crawl in jobs.noteworthy()] == ["interrupted"]
    fetched = set(downloaded(site)) - {"/docs/p15.html"}
    site.requests.clear()
    Library().refresh("acme")
    assert len(fetched) > 1
    assert fetched.isdisjoint(site.paths)
    add(f"{site.url}/docs/", "whole")
    assert contents("acme") == contents("whole")


def test_the_commands(host, cli):
    site = host(book(2))
    added = cli("add", f"{site.url}/docs/", "--name", "acme", "--exclude", "p1", "--json")
    assert added.json()["skipped_because"] == {"excluded": 1}
    site.routes["/docs/p0.html"] = page("Page 0", text="Rewritten.")
    assert "Pages: 0 added, 1 changed, 0 gone." in cli("refresh", "acme").stdout
