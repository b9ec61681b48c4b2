"""Real programs and real sites, from Debian's packages, on loopback."""

import re
from pathlib import Path

import pytest
from loopback import redirect
from mediawiki import serve_wiki
from selectolax.lexbor import LexborHTMLParser
from webpages import book, slugs, typed

from stdlore.api import Library
from stdlore.errors import SourceError
from stdlore.query.locate import locate
from stdlore.sources.inventory import read_inventory
from stdlore.store.catalog import Catalog

pytestmark = pytest.mark.outside

DOCS = Path("/usr/share/doc")

MKDOCS_REDIRECTS = ("user-guide/plugins", "user-guide/styling-your-docs", "user-guide/custom-themes")

WIKI = {
    "Main Page": "See [[Hooks]], [[Node.js]], [[Old hooks]], [[Missing]], [[Help:Editing]] and [[C++ & you?]].",
    "Hooks": "Hooks run code.\n== Saving ==\n<pre>\ndef on_save(page):\n    return page < 3\n</pre>\n"
    "[[Category:Developer guide]]",
    "Hooks/de": "Haken lassen Code laufen.",
    "Node.js": "A runtime.",
    "C++ & you?": "An odd title.",
    "Notes: first steps": "Nothing links here.",
    "Old hooks": "#REDIRECT [[Hooks]]",
    "Help:Editing": "How to edit.",
    "Talk:Hooks": "Chatter.",
}
ARTICLES = ["C++_&_you?", "Hooks", "Main_Page", "Node.js", "Notes:_first_steps"]

SHELL = '<!doctype html><title>App</title><div id="app"></div><script src="/app.js"></script>'
APP = """
fetch("/pages/" + (location.hash.slice(2) || location.pathname.slice(1) || "home")).then(r => r.json()).then(page => {
  document.querySelector("#app").innerHTML = `<nav><a href="/guide">Guide</a> <a href="#/faq">FAQ</a></nav>
    <main><h1>${page.title}</h1><p>Written by a script, for ${page.title}.</p></main>`;
});
"""


def app(extra=""):
    pages = {f"/pages/{name}": {"title": name.title()} for name in ("home", "guide", "faq")}
    return {"/": SHELL, "/guide": SHELL, "/app.js": typed(APP + extra, "text/javascript"), **pages}


def squeezed(text):
    return "".join(text.split()).replace("→", "->")


@pytest.mark.parametrize("package", ["python-requests-doc", "python-django-doc", "python-pandas-doc"])
def test_sphinx_names_resolve_with_their_signatures(host, add, package):
    folder = DOCS / package / "html"
    add(host(folder=folder).url)
    docset = Catalog().docsets("acme")[0]
    names = [line for line in read_inventory((folder / "objects.inv").read_bytes()) if line.role.startswith("py:")]
    signatures = {slug: signatures_in(folder / f"{slug}.html") for slug in {line.slug for line in names}}

    def is_exact(line):
        target, written = locate(docset, line.text), signatures[line.slug].get(line.anchor)
        shown = map(squeezed, target.place.signatures) if target else ()
        return target and (written is None or any(text.endswith(written) for text in shown))

    wrong = [line.text for line in names if not is_exact(line)]
    print(f"{package}: {len(names) - len(wrong)} of {len(names)}", wrong[:10])
    assert len(wrong) <= len(names) // 100


def signatures_in(file):
    """From the object's own name on, by id."""
    tree = LexborHTMLParser(file.read_bytes() if file.exists() else "")
    for extra in tree.css(
        "dt .headerlink, dt .viewcode-link, dt .sig-prename, dt .descclassname, dt > .property:first-child"
    ):
        extra.decompose()
    return {term.id: squeezed(term.text()) for term in tree.css("dt[id]")}


@pytest.mark.parametrize(
    ("package", "generated", "navigation"),
    [("mkdocs", {"404", *MKDOCS_REDIRECTS}, "Edit on GitHub"), ("postgresql-doc-15", {"bookindex"}, r"\bPrev\W+Up\b")],
)
def test_every_page_is_indexed_with_its_code_and_without_navigation(host, add, package, generated, navigation):
    folder = DOCS / package / "html"
    add(host(folder=folder).url)
    docset = Catalog().docsets("acme")[0]
    files = {file.relative_to(folder).with_suffix("").as_posix(): file for file in folder.rglob("*.html")}
    lost = []
    for slug in files.keys() - generated:
        text = docset.text(locate(docset, f"/{slug}").place)
        assert not re.search(navigation, text), slug
        lines = (
            line
            for block in LexborHTMLParser(files[slug].read_bytes()).css("pre")
            for line in block.text().splitlines()
        )
        lost += [(slug, line) for line in lines if line.strip() not in text]
    assert not lost[:10]


@pytest.mark.parametrize(("language", "start"), [("en", "/index.php?title=Hooks"), ("de", "/")])
def test_a_real_wiki(tmp_path, add, language, start):
    home = {"Hauptseite": "[[Hooks]]"} if language == "de" else {}
    with serve_wiki(tmp_path, WIKI | home, language) as url:
        assert add(url + start).failed == 0
        assert slugs() == sorted(ARTICLES + (["Hauptseite", "Hooks/de"] if home else []))
        assert Library().refresh("acme").changes.changed == 0
    text = Library().get_docs(f"{url}/index.php/Hooks").content
    assert "def on_save(page):\n    return page < 3" in text
    assert not re.search("Special|Spezial|Navigation|[Ee]dit|earbeiten", text)
    assert re.findall("`(.*)`", Library().get_docs(source="acme", category="Developer guide").content) == ["Hooks"]


def test_a_javascript_site_needs_a_browser(host, add):
    site = host(app())
    with pytest.raises(SourceError, match="--render"):
        add(site.url)
    add(site.url, fetcher="render")
    assert slugs() == ["faq", "guide", "index"]
    assert "Written by a script, for Faq." in Library().get_docs("faq", source="acme").content
    site.routes["/pages/guide"] = {"title": "Newer"}
    assert Library().refresh("acme").changes.examples == {"changed": ["guide"]}


def test_a_rendered_page_reaches_no_private_address(host, add, public):
    inside = host(book(1))
    connections = []
    inside.verify_request = lambda _, address: connections.append(address) or True
    attempts = f"""
    fetch("{inside.url}/fetch").catch(() => 0); fetch("/bounce").catch(() => 0);
    new Image().src = "{inside.url}/image"; navigator.sendBeacon("{inside.url}/beacon");
    new WebSocket("ws://{inside.host}/socket"); new EventSource("{inside.url}/events");
    new Worker(URL.createObjectURL(new Blob(['fetch("{inside.url}/worker"); new WebSocket("ws://{inside.host}/w")'])));
    document.head.insertAdjacentHTML("beforeend", '<link rel="preconnect" href="{inside.url}">');
    document.head.insertAdjacentHTML("beforeend", '<link rel="prefetch" href="{inside.url}/prefetch">');
    document.body.insertAdjacentHTML("beforeend", '<iframe src="{inside.url}/frame"></iframe>');
    window.open("{inside.url}/popup");
    """
    site = host(app(attempts) | {"/bounce": redirect(f"{inside.url}/redirected")})
    assert add(public(site), fetcher="render", max_pages=1).indexed == 1
    assert "/bounce" in site.paths
    assert not connections
