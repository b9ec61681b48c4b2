"""HTML from no known generator, and tables."""

import pytest

from stdlore.api import Library

BODY = "<h1>Setup</h1><p>Install it, and then run it once to see that it works.</p>"
WANTED = "# Setup\n\nInstall it, and then run it once to see that it works."
MENU = '<a href="a.html">About</a> | <a href="b.html">Blog</a>'
OPTIONS = """<h1>Config</h1><p>Intro.</p><table><caption>Options</caption><tr><th>Option</th><th>Default</th></tr>
<tr id="r"><td>retries</td><td>3</td></tr><tr><td><code>-v</code>, <code>--verbose</code></td><td>off</td></tr>
<tr><td>Anything else</td><td>ignored</td></tr></table>"""


@pytest.mark.parametrize(
    "html",
    [
        f"<header><h1>Acme</h1></header><main>{BODY}</main><aside>Ads</aside>",
        f"<header><h1>Acme</h1></header><nav>{MENU}</nav>{BODY}<footer>Legal</footer>",
        f'<div class="sidebar">{MENU}</div><div id="content">{BODY}</div><div id="footer">Legal</div>',
        f'<div>{MENU}</div>{BODY}<p><a href="p.html">Previous</a> | <a href="n.html">Next »</a></p>',
        f"<table><tr><td>{MENU}</td><td>{BODY}</td></tr></table>",
        f"<table><tr><td>{BODY}</td><td>{MENU}</td></tr></table>",
        f'{BODY}<p>Next: <a href="n.html" accesskey="n">Use</a>, Up: <a href="u.html" accesskey="u">Guide</a></p>',
        BODY + "<ul>" + '<li><a href="#part">A part</a></li>' * 3 + "</ul>",
        f"<form><my-app><font>{BODY}</font></my-app></form><script>x()</script><style>p {{}}</style>",
        "\ufeff<!DOCTYPE html>\r\n<HTML><BODY>" + BODY.replace("p>", "P>").replace(", ", ",\r\n"),
        f"<title>Setup - Acme</title>{BODY.replace('h1', 'h2')}",
        f"<title>Setup | Acme</title>{BODY.partition('</h1>')[2]}",
    ],
)
def test_content_is_found_and_navigation_dropped(read, html):
    assert read(html).markdown == WANTED


def test_content_that_only_looks_like_furniture_stays(read):
    page = read(
        """<body class="sidebar"><div class="nav"><h1>Menus</h1><pre>menu()</pre></div><h2 id="menu">Menu</h2>
        <div id="footer"><h2>Footer</h2><p>The footer option sets the text at the foot of each page.</p></div>
        <article>One.</article><article>Two.</article><blockquote>Q<footer>Ada</footer></blockquote>"""
    )
    assert all(text in page.markdown for text in ("menu()", "## Menu", "## Footer", "One.", "Two.", "Ada"))


def test_anchors_and_heading_paths(read):
    page = read('<h1>A</h1><a name="old"></a><h2>B</h2><h3 id="c">C</h3><p id="p">x</p><h2>D</h2><h2 id="c">D</h2>')
    assert [(entry.anchor, entry.parent) for entry in page.entries] == [
        *[("", None), ("old", 0), ("c", 1), ("d", 0), ("d-4", 0)]
    ]
    assert page.entry("p").title == "C"


def test_links_follow_base_and_folder_addresses(read):
    html = '<base href="/v1/"><a href="api/">A</a> <a href="intro.html?hl=x#top">B</a> <a href="javascript:x()">C</a>'
    site = {"url": "https://x.example/v1/guide/page.html", "base_url": "https://x.example/v1/"}
    assert read(html, slugs=["api/index", "intro"], **site).markdown == "[A](api/index) [B](intro#top) C"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ul>one<li>two</li><ul><li>in</li></ul></ul>", "- one\n- two\n  - in"),
        ("<table><caption>Bare<pre>x</pre></caption></table>", "**Bare`x`**"),
        ("<code>a</code><b>`</b>", "`a``"),
        ('<a href="what%3F%20(a).html#b">Q</a>', "[Q](guide/what%3F%20%28a%29#b)"),
        ("<dl><dt>a<dt>b<dd>one<dd>two</dl>", "**a, b:** one\n\ntwo"),
        ("<pre><div>a</div><div> b</div></pre>", "```text\na\n b\n```"),
        ("<math><mi>x</mi><annotation>x^2</annotation></math>", "\\(x^2\\)"),
        ('<a href="other.html"><h2>Card</h2><p>Text.</p></a>', "[Card Text.](guide/other)"),
        (
            "<table><tr><th>a<th>b<tr><td rowspan=2>1<td>2<tr><td>3</table>",
            "| a | b |\n|---|---|\n| 1 | 2 |\n| 1 | 3 |",
        ),
        ("<table><tr><th colspan=2>a<tr><td>1<td>2</table>", "| a |  |\n|---|---|\n| 1 | 2 |"),
    ],
)
def test_blocks(read, html, markdown):
    assert read(html, slugs=["guide/other", "guide/what? (a)"]).markdown == markdown


def test_rows_that_define_something_are_entries(read):
    page = read(OPTIONS)
    assert {name: found.anchor for name, found in page.names.items()} == {
        "retries": "r",
        "-v": "field-v",
        "--verbose": "field-v",
    }
    assert (page.text("r"), page.entry("r").summary) == ("| retries | 3 |", "Default: 3")
    assert page.markdown.endswith("| `-v`, `--verbose` | off |\n| Anything else | ignored |")


def test_rows_of_data_are_not_entries(read):
    assert not read("<table><tr><th>Country<th>People<tr><td>Peru<td>34</table>").names


def test_a_row_with_code_keeps_its_lines_and_its_heads(read):
    page = read("<table><tr><th>Field<th>Example<tr><td>body<td><pre>a\n  b</pre></table>")
    assert page.text("field-body") == "**Field:** body\n\n**Example:**\n\n```text\na\n  b\n```"


def test_a_row_is_looked_up_by_name_and_read_under_its_heads(make_docset):
    make_docset({"config": OPTIONS}, source="acme", version="1", media="html")
    reading = Library().get_docs("--verbose", source="acme")
    assert reading.content == "| Option | Default |\n|---|---|\n| `-v`, `--verbose` | off |"
