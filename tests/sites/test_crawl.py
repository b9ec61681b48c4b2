import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Reply, redirect
from webpages import book, contents, inventory, page, sitemap, slugs, typed

from stdlore.api import Library
from stdlore.errors import SourceError, StdloreError, UsageError
from stdlore.sites.naming import name_for_address
from stdlore.sources.plan import Choices
from stdlore.sources.web.area import Area
from stdlore.sources.web.sitemaps import read_sitemap

FUNCTION = '<dl class="py function"><dt class="sig" id="acme.fly">acme.fly(height, /)</dt><dd><p>Fly.</p></dd></dl>'


def sphinx(title, *links, body=""):
    head = '<script src="_static/documentation_options.js"></script>'
    return page(title, *links, head=head).replace("</main>", f"{body}</main>")


def test_every_page_is_accounted_for(host, add):
    links = "a.html", "dead.html", "logo.png", "report", "old.html", "away.html", "/blog/", "private.html", "blank.html"
    site = host(
        {
            "/robots.txt": b"User-agent: *\nDisallow: /docs/private",
            "/docs/": page("Home", *links, "deep.html"),
            "/docs/a.html": page("A", "a.html?utm_source=x#top", "./", "index.html", "copy.html"),
            "/docs/copy.html": page("A"),
            "/docs/report": typed(b"%PDF", "application/pdf"),
            "/docs/old.html": redirect("/docs/new.html"),
            "/docs/new.html": page("New"),
            "/docs/away.html": redirect("/blog/"),
            "/docs/blank.html": "<html></html>",
            "/docs/deep.html": "<div>" * 50_000,
        }
    )
    crawl = add(f"{site.url}/docs/")
    assert slugs() == ["a", "index", "new"]
    assert (crawl.found, crawl.indexed, crawl.skipped, crawl.failed) == (10, 3, 5, 2)
    assert "dead.html answered 404" in crawl.failures[0]
    assert len(site.paths) == len(set(site.paths))
    assert not {"/blog/", "/docs/logo.png", "/docs/private.html"} & set(site.paths)


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("/docs/guide/a.html", ["a", "b"]),
        ("/docs/guide/b/", ["a", "b"]),
        ("/docs/guide/b", ["a", "b"]),
        ("/docs/guide", ["a", "b", "index"]),
        ("/docs/", ["guide", "guide/a", "guide/b", "top"]),
        ("/docs/top.html?token=secret", ["guide", "guide/a", "guide/b", "top"]),
    ],
)
def test_the_scope_is_the_folder_of_the_start(host, add, start, expected):
    menu = "/docs/guide/a.html", "/docs/guide/b/", "/docs/top.html", "/blog/post.html", "/docs-old/x.html"
    routes = {link: page(link, *menu) for link in menu}
    routes |= {"/docs/guide": page("Guide", *menu), "/docs/": redirect("/docs/guide/a.html")}
    routes["/docs/guide/b"] = redirect("/docs/guide/b/")
    routes["/docs/top.html"] = page("Top", *menu, "/docs/guide")
    crawl = add(host(routes).url + start)
    assert slugs() == expected
    assert "secret" not in crawl.model_dump_json()


def test_a_front_door_leads_to_one_version(host, add):
    site = host({"/": redirect("/en/2.1/"), "/en/1.0/": page("Old"), **book(1, "/en/2.1/")})
    assert add(site.url).version == "2.1"
    assert slugs() == ["index", "p0"]


def test_an_inventory_gives_symbols_and_unlinked_pages(host, add):
    listed = inventory("acme.fly py:function 1 ref/api.html#$ -", "ref/api std:doc -1 ref/api.html API", version="4.2")
    site = host({"/objects.inv": listed, "/ref/": sphinx("Reference"), "/ref/api.html": sphinx("API", body=FUNCTION)})
    crawl = add(f"{site.url}/ref/")
    assert (crawl.version, crawl.symbols) == ("4.2", 1)
    assert "acme.fly(height, /)" in Library().get_docs("acme.fly", source="acme").content
    assert not any("sitemap" in path for path in site.paths)


def test_llms_txt_gives_markdown_in_place_of_html(host, add):
    routes = book(3) | {
        "/llms.txt": b"# Acme\n\n## Docs\n- [0](/docs/p0.html.md)\n- [1](/docs/p1.md)\n- [x](/docs/x.md)",
        "/docs/p0.html.md": typed("# Zero\n\nFrom Markdown.", "text/plain"),
        "/docs/x.md": typed("# X\n\nUnlinked.", "text/markdown"),
    }
    site = host(routes)
    assert add(f"{site.url}/docs/").failed == 0
    assert {page.slug: page.media for page in contents()[0]} == {
        "index": "html",
        "p0": "markdown",
        "p1": "html",
        "p2": "html",
        "x": "markdown",
    }
    assert "/docs/p0.html" not in site.paths


def test_an_inventory_without_pages_still_comes_before_llms_txt(host, add):
    routes = {"/": page("Home"), "/api/": sphinx("API", body=FUNCTION), "/api.md": typed("# API", "text/markdown")}
    routes |= {"/objects.inv": inventory("acme.fly py:function 1 api/#$ -", version="0.0.0")}
    crawl = add(host(routes | {"/llms.txt": b"# Acme\n- [API](/api.md)"}).url)
    assert (crawl.version, crawl.symbols) == ("unversioned", 1)


def test_sitemaps_from_robots_with_an_index_and_gzip(host, add):
    site = host(book(1) | {"/docs/lone.html": page("Lone"), "/blog/x.html": page("Blog")})
    site.routes["/robots.txt"] = f"Sitemap: {site.url}/maps.xml".encode()
    site.routes["/maps.xml"] = sitemap(f"{site.url}/one.xml.gz", f"{site.url}/maps.xml", "/gone.xml", index=True)
    site.routes["/one.xml.gz"] = gzip.compress(sitemap(f"{site.url}/docs/lone.html", f"{site.url}/blog/x.html"))
    assert "gone.xml" in add(f"{site.url}/docs/").warnings[0]
    assert slugs() == ["index", "lone", "p0"]
    add(f"{site.url}/docs/", no_sitemap=True)
    assert slugs() == ["index", "p0"]
    add(f"{site.url}/docs/", sitemap=f"{site.url}/one.xml.gz")
    assert slugs() == ["index", "lone"]
    with pytest.raises(SourceError, match="404"):
        add(f"{site.url}/docs/", sitemap=f"{site.url}/typo.xml")


def test_a_mirror_uses_the_sitemap_of_the_site_that_it_copies(host, add):
    home = page("Home", head='<link rel="canonical" href="https://acme.example/en/">')
    site = host({"/": home, "/sitemap.xml": sitemap("https://acme.example/en/a.html"), "/a.html": page("A")})
    add(site.url)
    assert slugs() == ["a", "index"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'<!DOCTYPE a [<!ENTITY b "c">]><urlset><url><loc>&b;</loc></url></urlset>', "document type"),
        (gzip.compress(b" " * (51 * 2**20), 1), "expands past"),
        (b"<a>" * 1000, "too deeply"),
        (b"<urlset><url>", "well-formed"),
    ],
    ids=["entities", "bomb", "nesting", "cut"],
)
def test_a_hostile_sitemap_is_refused(data, cause):
    with pytest.raises(SourceError, match=cause):
        read_sitemap(data, "https://acme.example/sitemap.xml")


def test_limits_keep_the_nearest_pages(host, add):
    routes = {"/": page("Home", "z", "y"), "/z": page("Z", "a"), "/y": page("Y"), "/a": page("A"), "/b": page("B")}
    site = host(routes | {"/sitemap.xml": sitemap("/b", "/a", "/y", "/z")})
    assert "limit of 3 pages" in add(site.url, max_pages=3).warnings[0]
    assert slugs() == ["index", "y", "z"]
    assert "/a" not in site.paths
    assert add(site.url, max_depth=1).skipped_because == {"past the depth limit": 2}
    assert slugs() == ["index", "y", "z"]


@pytest.mark.parametrize(
    ("pattern", "matched"),
    [
        *[(text, True) for text in ("api", "api/", "api/*", "/api/**", "*/api/*", "**/api/**", "/docs/api/*", "*api*")],
        *[(text, True) for text in ("a.html", "api/a", "*.html", "https://acme.example/docs/api/")],
        *[(text, False) for text in ("ap", "/a.html", "guide/*", "docs", "acme*")],
    ],
)
def test_patterns(pattern, matched):
    address = "api/a.html", "https://acme.example/docs/api/a.html"
    assert Choices(exclude=(pattern,)).excludes(*address) == matched
    assert Choices(include=(pattern,)).excludes(*address) != matched


def test_excluded_pages_are_not_fetched(host, add):
    site = host(book(3))
    add(f"{site.url}/docs/", include=("p*",), exclude=("p1",))
    assert slugs() == ["p0", "p2"]
    assert "/docs/p1.html" not in site.paths


def test_duplicates_leave_the_canonical_page(host, add):
    own = '<link rel="canonical" href="/guide.html">'
    wrong = '<link rel="canonical" href="/">'
    routes = {
        "/": page("Home", "print.html", "guide.html", "late.html", "a.html", "a/", "b.html"),
        "/print.html": page("Guide", text="For printing.", head=own),
        "/guide.html": page("Guide", head=own),
        "/late.html": page("Guide", text="A late copy.", head=own),
        "/a.html": page("Same title", text="One.", head=wrong),
        "/a/": page("Same title", text="Two.", head=wrong),
        "/b.html": page("Same title", text="Three."),
    }
    add(host(routes).url)
    assert slugs() == ["a", "a/index", "b", "guide", "index"]


def test_endless_addresses_cost_little(host, add):
    site = host()
    site.reply_to = lambda request: Reply(page("Everything", "more/", "other/", "?month=2"))
    assert add(site.url).indexed == 1
    assert len(site.paths) < 15


def test_redirect_loops_end(host, add):
    site = host({"/": page("Home", "a", "c"), "/a": redirect("/b"), "/b": redirect("/a"), "/c": redirect("/c")})
    crawl = add(site.url)
    assert (crawl.indexed, crawl.skipped + crawl.failed) == (1, 2)


def test_a_run_of_broken_pages_does_not_end_the_crawl(host, add):
    routes = book(12) | {f"/docs/p{number}.html": Reply(status=500) for number in range(11)}
    crawl = add(f"{host(routes).url}/docs/")
    assert (crawl.indexed, crawl.failed) == (2, 11)


def test_a_page_is_read_in_the_encoding_that_it_declares(host, add):
    html = page("Café", head='<meta charset="windows-1252">').encode("cp1252")
    add(host({"/": typed(html, "text/html")}).url)
    assert Library().get_docs("index", source="acme").title == "Café"


@pytest.mark.parametrize(
    ("routes", "cause"),
    [
        ({"/": '<div id="root"></div><script src="app.js"></script>'}, "JavaScript.*--render"),
        ({}, "404"),
        ({"/": Reply(status=401)}, "user:password@"),
        ({"/robots.txt": b"User-agent: *\nDisallow: /"}, "robots.txt"),
        ({"/": typed(b"PK", "application/zip")}, "not a page"),
    ],
)
def test_a_crawl_of_nothing_says_why_and_leaves_nothing(host, add, home, routes, cause):
    with pytest.raises(SourceError, match=cause):
        add(host(routes).url)
    assert not [*home.rglob("*.sqlite"), *home.rglob("*.json")]


def test_a_name_is_not_taken_from_another_site(host, add):
    site = host(book(1, "/a/") | book(2, "/b/") | book(1, "/1.0/") | book(2, "/2.0/"))
    add(f"{site.url}/a/")
    with pytest.raises(UsageError, match="already indexed"):
        add(f"{site.url}/b/")
    assert Library().refresh("acme").indexed == 2
    add(f"{site.url}/1.0/", "both")
    assert "Also indexed: 1.0" in add(f"{site.url}/2.0/", "both").note


@pytest.mark.parametrize("name", ["../x", "a/b", "..", "python", "Python", "all", "x" * 65, "a@b"])
def test_unfit_names_are_refused_before_any_request(host, add, name):
    site = host(book(1))
    with pytest.raises(UsageError):
        add(site.url, name)
    assert not site.paths


@pytest.mark.parametrize(
    ("url", "name"),
    [
        ("https://docs.djangoproject.com/en/5.2/", "django"),
        ("https://requests.readthedocs.io/en/latest/", "requests"),
        ("https://www.postgresql.org/docs/15/", "postgresql"),
        ("https://acme.github.io/widgets/", "widgets"),
        ("http://127.0.0.1:8000/", "site-8000"),
        ("http://localhost:8000/handbook/intro.html", "handbook"),
    ],
)
def test_default_names(url, name):
    assert name_for_address(url) == name


def test_credentials_are_sent_and_kept_nowhere(host, add, home, caplog):
    pages = book(1)
    site = host(
        {path: lambda ask: pages[ask.path] if ask.headers["Authorization"] else Reply(status=401) for path in pages}
    )
    caplog.set_level("DEBUG", "stdlore")
    crawl = add(f"http://me:hunter2@{site.host}/docs/")
    assert crawl.indexed == 2
    assert "hunter2" not in crawl.model_dump_json() + caplog.text
    assert not [file for file in home.rglob("*") if file.is_file() and b"hunter2" in file.read_bytes()]


def test_a_public_site_cannot_send_a_crawl_to_a_private_one(host, add, public):
    inside = host(book(1))
    robots = f"Sitemap: {inside.url}/sitemap.xml".encode()
    meta = f'<meta http-equiv="refresh" content="0; url={inside.url}/docs/">'
    site = host({"/robots.txt": robots, "/a/": redirect(inside.url), "/b/": meta, "/": page("Home", "a/", "b/")})
    for start in ("/a/", "/b/"):
        with pytest.raises(StdloreError, match="loopback"):
            add(public(site) + start)
    assert add(public(site)).indexed == 1
    assert not inside.paths


@given(st.text("ab/.%2eE?#&= \\:@é[]", max_size=24))
def test_an_admitted_address_is_inside_and_stays_as_it_is(tail):
    area = Area("https://acme.example/docs/")
    for link in (area.root + tail, "https://acme.example" + tail):
        url = area.admit(link)
        assert url is None or (f"{url}/".startswith(area.root) and "/../" not in url and area.admit(url) == url)
