"""Pages past the limits are refused, and whatever else arrives is read into a sound document."""

import contextlib
import random

import pytest

from stdlore.errors import SourceError
from stdlore.readers.drafts import PASSAGE_CHARS
from stdlore.readers.limits import MAX_DEPTH, MAX_HTML_CHARS
from stdlore.readers.survey import survey

TAGS = """p div section h1 h2 h3 h6 pre code a em b ul ol li dl dt dd table tr td th caption blockquote span br details
    summary label input img math svg header nav main article sup kbd title"""
CLASSES = """sig|py function|std option|admonition|admonition-title|versionadded|availability|deprecated|footnote|label
|contents|toctree-wrapper|rubric|section|sect1|toc|refnamediv|cmdsynopsis|term|glossterm|function|note|title|doc-object
|doc-object doc-module|doc-heading|doc-contents|quote|token-line|field-list|headerlink|classifier|descname|linenos"""
ATTRIBUTES = ['id="a"', 'id="term-b"', 'id="\x1b"', "id", 'href="#a"', 'href="http://["', "href=?", "name", "start=²"]
ATTRIBUTES += ["rowspan=3", "colspan=0", "role=tablist", "role=tab", "type=radio", "aria-level=9", 'alt="a \x07"']
WORDS = [
    "word ",
    "Name",
    "`",
    "*",
    "|",
    "\n",
    " ",
    "\0",
    "\x1b[2J",
    "\u202e",
    "\ud800",
    "1.2: ",
    " — ",
    "&#13;",
    "[a](",
]
HEADS = [
    f'<meta name="generator" content="{name}">'
    for name in ("Docutils", "mkdocs", "Docusaurus", "DocBook", "MediaWiki", "")
]
MARKS = [
    "\n",
    "\n\n",
    "\n    ",
    "\n# ",
    "\n- ",
    "\n> ",
    "\n```",
    "\n```{note}\n",
    "\n:::tip",
    "\n:::",
    "\n!!! note",
    "\n---\n",
]
MARKS += [
    '\n=== "a"',
    "\n<Tabs>",
    "\n|Name|b|\n|-|-|\n|c|",
    "\n[^a]: ",
    "\n: ",
    " {#a}",
    "<div>",
    "\n(a)=",
    "\ntitle: ",
    "\t",
]


def random_html(chance, depth=0):
    pieces = []
    for _ in range(chance.randint(1, 4)):
        if depth > 4 or chance.random() < 0.3:
            pieces.append(chance.choice(WORDS))
            continue
        path = chance.choice([[chance.choice(TAGS.split())]] * 4 + [["dl", "dt"], ["dl", "dd"], ["table", "tr", "td"]])
        styles = CLASSES.replace("\n", "").split("|")
        pieces += [f'<{tag} class="{chance.choice(styles)}" {chance.choice(ATTRIBUTES)}>' for tag in path]
        pieces += [random_html(chance, depth + 1), *(f"</{tag}>" for tag in path[::-1] if chance.random() < 0.9)]
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(6))
def test_random_html(read, seed):
    chance = random.Random(seed)
    for _ in range(25):
        html = random_html(chance)
        read(html, "sphinx")
        with contextlib.suppress(SourceError):
            survey(HEADS[seed] + html, "html", "https://x.example/")
            html = HEADS[seed] + html
        if html.startswith(HEADS[seed]):  # What the survey accepts must be readable.
            read(html)


def test_random_markdown(read):
    chance = random.Random(0)
    for _ in range(300):
        read("".join(chance.choices(MARKS + WORDS, k=30)), "markdown")


@pytest.mark.parametrize(
    ("media", "unit", "count", "cause"),
    [
        ("html", "<div>", 100_000, "more than 200 deep"),
        ("html", "<div>", MAX_DEPTH + 1, "more than 200 deep"),
        ("html", "<div><B id=1></div>", 3000, "formatting elements unclosed"),
        ("html", "<span><div></span>", 100_000, "more than 200 deep"),
        ("html", "<li><dd>", 100_000, "more than 200 deep"),
        ("html", "<p><b id=1>", 100_000, "more than 200 deep"),
        ("html", "<div><b id=1></div>", 100_000, "formatting elements unclosed"),
        ("html", "<a b ", 100_000, "500 attributes"),
        ("html", "x", MAX_HTML_CHARS + 1, "longer than"),
        ("sphinx", "<div>", 2000, "more than 200 deep"),
        ("markdown", ">", 100_000, "more than 50 deep"),
        ("markdown", "```{note}\n", 100, "more than 50 deep"),
        ("markdown", "x", 5_000_001, "longer than"),
    ],
)
def test_limits_are_stated(read, media, unit, count, cause):
    with pytest.raises(SourceError, match=f"guide/page.*{cause}"):
        read(unit * count, media)


@pytest.mark.parametrize("unit", ["<div>", "<ul><li>", "<dl><dd>", "<table><tbody><tr><td>", "<blockquote>", "<em>"])
def test_the_deepest_page_that_is_accepted_can_be_read(read, unit):
    assert "deep" in read(unit * (MAX_DEPTH // unit.count("<")) + "deep").markdown


def test_end_tags_that_may_be_left_out_are_not_depth(read):
    html = "<ul>" + "<li><p>a<br>" * 300 + "</ul><table>" + "<tr><td><font size=1>b<td><a name=x>c" * 300
    assert read(html).markdown.count("\n") > 599


def test_spans_cannot_blow_a_table_up(read):
    html = "<table>" + "<tr><td colspan=99 rowspan=99>b" * 500
    assert len(read(html).markdown) < 20 * len(html)


@pytest.mark.parametrize(
    ("media", "page"),
    [("html", "<p>{}</p>"), ("html", "<ul><li><pre>{}</pre>"), ("markdown", "{}")],
    ids=["paragraph", "code", "markdown"],
)
@pytest.mark.parametrize("gap", [" ", "\n", ""])
def test_a_huge_block_is_searchable_to_its_end(read, media, page, gap):
    words = [f"w{number}" for number in range(10_000)]
    passages = read(page.format(gap.join(words)), media).entries[0].passages
    assert max(len(passage.text) for passage in passages) <= PASSAGE_CHARS + 1
    assert "".join(words) in "".join("".join(passage.text.split()) for passage in passages)
    assert not gap or set(words) <= {word for passage in passages for word in passage.text.split()}
