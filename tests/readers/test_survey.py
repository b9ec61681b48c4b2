import pytest

from stdlore.readers.survey import survey
from stdlore.slugs import slug_of, spellings

URL = "https://x.example/docs/a.html"
TEXT = "<main><h1>A</h1><p>Some text.</p></main>"


def test_facts_of_a_page():
    found = survey(
        f"""<html lang="pt-BR"><base href="v2/"><link rel="canonical" href="a.html">
        <link rel="alternate" hreflang="DE" href="/de/a">
        <nav><a href="b.html#x">B</a><a href=" b.html ">B</a><a href="mailto:a@b">M</a><a href="http://[">?</a>
        <a href="file:///etc/x">F</a><a href="#top">T</a><a href="//y.example/?q=1">Y</a></nav>{TEXT}""",
        "html",
        URL,
    )
    assert found.links == ("https://x.example/docs/v2/b.html", "https://y.example/?q=1")
    assert found.canonical == "https://x.example/docs/v2/a.html"
    assert (found.language, found.alternates) == ("pt-br", {"de": "https://x.example/de/a"})
    assert (found.generator, found.role, found.title) == ("html", "content", "A")


def test_markdown_links():
    found = survey("# T\n\n[a](b.md) [c][d] `[e](f)`\n\n[d]: /g", "markdown", URL)
    assert (found.title, found.links) == ("T", ("https://x.example/docs/b.md", "https://x.example/g"))


def test_the_digest_is_of_the_content_alone():
    same = [TEXT, f"<nav>Menu</nav>{TEXT.replace(' ', '  ')}<script>now(1)</script>"]
    assert len({survey(html, "html").digest for html in same}) == 1
    assert survey(TEXT.replace("Some", "Other"), "html").digest != survey(TEXT, "html").digest


@pytest.mark.parametrize(
    ("html", "role"),
    [
        ('<div id="root"></div><script src="app.js"></script>', "shell"),
        ('<noscript>Turn on JavaScript.</noscript><div id="app">Loading...</div><script></script>', "shell"),
        (f'<div id="root">{TEXT}</div><script></script>', "content"),
        ("<p>Short.</p><script></script>", "content"),
        ("<body> </body>", "empty"),
        ('<frameset><frame src="b.html"></frameset>', "empty"),
        ("""<meta http-equiv="Refresh" content="0; URL='b.html'">Moved""", "redirect"),
        (f'<meta http-equiv="refresh" content="600">{TEXT}', "content"),
        (f'<noscript><meta http-equiv="refresh" content="0;url=b.html"></noscript>{TEXT}', "content"),
        (f'<html class="docs-tags-list-page"><meta name="generator" content="Docusaurus">{TEXT}', "generated"),
    ],
)
def test_roles(html, role):
    found = survey(html, "html", URL)
    assert (found.role, found.redirect) == (role, "https://x.example/docs/b.html" if role == "redirect" else "")


@pytest.mark.parametrize(
    ("path", "slug"),
    [
        ("", "index"),
        ("guide/", "guide"),
        ("guide/index.html.md", "guide/index"),
        ("whatsnew/3.13.html?highlight=x", "whatsnew/3.13"),
        ("cafe%CC%81.MD", "café"),
        ("index.php?title=Main+Page&x=1", "Main_Page"),
        ("index.php/What%3F", "What?"),
        ("C%23.md", "C%23"),
        ("view.php?id=3", "view.php?id=3"),
    ],
)
def test_slugs(path, slug):
    assert slug_of(path) == spellings(path)[0] == slug
