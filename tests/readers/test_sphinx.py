"""Sphinx's markup: the manual's bare pages, whole pages from real themes, and older markup."""

import subprocess
import sys

import pytest

from stdlore.model import Link, Note
from stdlore.readers.survey import survey
from stdlore.sources.inventory import read_inventory

PROJECT = """
Acme
====

.. module:: acme

Acme sends *parcels* [#]_ of area :math:`\\pi r^2`. Press :kbd:`Ctrl-Z`.

.. contents::

.. _sending:

Sending
-------

.. function:: send(address, /, weight=3, *items, express=False, **labels) -> Receipt

   Send one parcel. It's "quick"...

   :param address: Where it goes.

   .. versionadded:: 1.2
   .. deprecated:: 2.0
      Use :func:`post`.

.. function:: post(address: str, weight: int = 3, *, express: bool = False, insured: bool = True, note: str = "")

   Post it.

.. code-block:: python
   :linenos:
   :caption: main.py

   def main():

       return "<b>"

.. warning:: Parcels break.

========== ===========
Setting    Meaning
========== ===========
``depot``  Where | why
========== ===========

.. glossary::

   parcel
      A thing in a box.

.. toctree::

   other

.. [#] Also letters.
"""
GENERATOR = '<meta name="generator" content="Docutils 0.19">'


def signature(name, text, kind="function", body=""):
    return f'<dl class="py {kind}"><dt class="sig" id="{name}">{text}</dt><dd>{body}</dd></dl>'


@pytest.fixture(scope="module", params=["alabaster", "classic"])
def site(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sphinx")
    (folder / "index.rst").write_text(PROJECT, encoding="utf-8")
    (folder / "other.rst").write_text("Other\n=====\n\nText.\n", encoding="utf-8")
    settings = {"html_theme": request.param, "release": "2.1.4", "project": "Acme", "maximum_signature_line_length": 90}
    (folder / "conf.py").write_text("\n".join(f"{k} = {v!r}" for k, v in settings.items()), encoding="utf-8")
    subprocess.run([sys.executable, "-m", "sphinx", "-q", "-W", folder, folder / "html"], check=True)
    return folder / "html"


@pytest.fixture
def page(site, read):
    return read((site / "index.html").read_text(encoding="utf-8"), slug="index", slugs=["other"])


def test_a_real_page_is_read_whole_and_without_its_theme(page):
    assert page.markdown == "\n\n".join(
        [
            "# Acme",
            "Acme sends *parcels* [1] of area \\(\\pi r^2\\). Press `Ctrl-Z`.",
            "## Sending",
            "### `acme.send(address, /, weight=3, *items, express=False, **labels) -> Receipt`",
            'Send one parcel. It\'s "quick"...',
            "**Parameters:** **address** – Where it goes.",
            "Added in version 1.2.",
            "Deprecated since version 2.0: Use `post()`.",
            "### `acme.post(address: str, weight: int = 3, *, express: bool = False, insured: bool = True, "
            "note: str = '')`",
            "Post it.",
            "**main.py**",
            '```python\ndef main():\n\n    return "<b>"\n```',
            "> **Warning:** Parcels break.",
            "| Setting | Meaning |\n|---|---|\n| `depot` | Where \\| why |",
            "### parcel",
            "A thing in a box.",
            "- [Other](other)",
            "[1] Also letters.",
        ]
    )


def test_structure_of_a_real_page(page):
    send = page.entry("acme.send")
    assert (send.kind, send.title, send.summary) == ("function", "acme.send", "Send one parcel.")
    assert send.notes == (Note("added", "1.2", "", ""), Note("deprecated", "2.0", "", "Use `post()`."))
    assert page.entries[send.parent].anchor == "sending"
    assert Link("index", "acme.post", "`post()`") in page.document.links
    assert (page.names["parcel"].role, page.names["depot"].role) == ("std:term", "std:field")


def test_every_inventory_line_lands_on_a_recorded_id(site, page):
    listed = {x.anchor for x in read_inventory((site / "objects.inv").read_bytes()) if x.slug == "index"}
    assert {"module-acme", "sending", "term-parcel"} <= listed <= set(page.document.anchors)


def test_generated_pages_are_told_from_content(site):
    found = {file.stem: survey(file.read_text(encoding="utf-8"), "html") for file in site.glob("*.html")}
    assert {name for name, page in found.items() if page.role == "generated"} == {"genindex", "py-modindex", "search"}
    assert (found["index"].generator, found["index"].role, found["index"].version) == ("sphinx", "content", "2.1.4")


def test_a_theme_with_no_main_role_whose_objects_are_described_after_them(read):
    page = read(
        f"""<script id="documentation_options"></script><div id="hd"><h1>Acme docs</h1><a href="x">previous</a></div>
        <div><div class="section" id="s-fields"><span id="fields"></span>
        <h1>Fields<a class="headerlink" href="#fields">¶</a></h1>
        <div class="section" id="s-size"><span id="size"></span><h2>Size<a class="headerlink" href="#size">¶</a></h2>
        {signature("a.low", "low")}{signature("a.high", "high")}<p>The bounds.</p>
        <div class="versionadded"><span class="title">New in Acme 3.2.</span></div>
        {signature("a.fit", "fit()")}<p>Make it fit.</p></div>
        <div class="section" id="s-more"><h2>More</h2><p>Unrelated.</p></div></div></div><h3>Last update:</h3>"""
    )
    assert page.entries[0].title == "Fields"
    assert page.entries[1].anchor == "size"
    assert page.text("a.low") == "### `low`\n\n### `high`\n\nThe bounds.\n\nNew in Acme 3.2."
    assert page.entry("a.high").notes == (Note("added", "3.2", "", ""),)
    assert page.text("a.fit") == "### `fit()`\n\nMake it fit."
    assert page.markdown.endswith("Unrelated.")


def test_old_markup_and_numpydoc(read):
    page = read(
        f"""{GENERATOR}<div role="main"><h1>Old</h1><dl class="staticmethod"><dt id="a.B.make"><em>static </em>
        <tt class="descname">make</tt><big>(</big><em>x</em><big>)</big><a href="_modules/a.html">
        <span class="viewcode-link">[source]</span></a></dt><dd><p>Make one.</p>
        <table class="field-list"><tr><th>Returns:</th><td>A thing.</td></tr></table>
        <dl><dt><strong>x</strong><span class="classifier">int</span></dt><dd><p>The size.</p></dd></dl></dd></dl>
        <table class="footnote" id="f1"><tr><td class="label"><a href="#id1">[1]</a></td><td>A note.</td></tr></table>
        <div class="prev-next-area"><a href="n.html">next</a></div></div>"""
    )
    assert page.names["a.B.make"].role == "py:staticmethod"
    assert page.markdown.split("\n\n")[1:] == [
        "### `static make(x)`",
        "Make one.",
        "**Returns:** A thing.",
        "**x** (int): The size.",
        "[1] A note.",
    ]


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<em>*args</em> and <em>__init__</em> and <b> bold </b>text", "`*args` and `__init__` and **bold** text"),
        ("<code>a`b</code> <code>'\xa0\xa0'</code>", "`` a`b `` `'  '`"),
        ("<code>f</code><code>('')</code>", "`f('')`"),
        ("<kbd>Ctrl</kbd>-<kbd>Z</kbd> <code>a</code>-<code>z</code>", "`Ctrl-Z` `a`-`z`"),
        ("2<sup>8</sup>, 2<sup>n-1</sup>", "2^8, 2^(n-1)"),
        ("“a” <code>“a”</code>", '"a" `“a”`'),
        ("# not a heading", "\\# not a heading"),
        ("``` not a fence", "\\``` not a fence"),
        ('<a href="../other.html#part">the part</a>', "[the part](other#part)"),
        ('<a href="../other.html#a.b"><code>b()</code></a>', "`b()`"),
        ('<a href="missing.html">gone</a>', "gone"),
        ('<a href="https://example.org/x">a site</a>', "a site (https://example.org/x)"),
    ],
)
def test_inline_markup(read, html, markdown):
    assert read(f"<p>{html}</p>", "sphinx", slugs=["other"]).markdown == markdown


def test_lists_hold_code_and_nest(read):
    page = read('<ol start="3"><li><p>One</p><pre>a  \n  ```</pre></li><li>Two<ul><li>In</li></ul></li></ol>', "sphinx")
    assert page.markdown == "3. One\n\n   ````text\n   a\n     ```\n   ````\n4. Two\n   - In"


def test_notes_read_alike_from_old_and_new_builds(read):
    old = """<div class="versionadded"><p><span class="versionmodified">New in version 3.2.</span></p></div>
        <p class="availability">Availability: not WASI.<p>It does not work there.</p></p>"""
    new = """<div class="versionadded"><p><span class="versionmodified">Added in version 3.2.</span></p></div>
        <div class="availability"><p>Availability: not WASI.</p><p>It does not work there.</p></div>"""
    before, after = read(old, "sphinx"), read(new, "sphinx")
    assert before.markdown == after.markdown
    notes = (Note("added", "3.2", "", ""), Note("availability", "", "", "not WASI."))
    assert before.entries[0].notes == after.entries[0].notes == notes


def test_a_note_in_a_list_item_says_what_it_concerns(read):
    item = '<ul><li><p>The fast mode.</p><div class="versionadded"><p>Added in version 3.4.</p></div></li></ul>'
    (note,) = read(signature("f", "f()", body=item), "sphinx").entry("f").notes
    assert note.text.startswith("The fast mode.")


def test_a_definition_takes_only_the_examples_that_use_it(read):
    group, other = signature("a.Group", "Group", "class", "<p>A group.</p>"), signature("a.run", "run()", body="Run.")
    page = read(f"<h1>A</h1>{group}<p>Example:</p><pre>Group()</pre>{other}<pre>print('run it')</pre>", "sphinx")
    assert page.text("a.Group").endswith("Group()\n```")
    assert page.text("a.run") == "### `run()`\n\nRun."


@pytest.mark.parametrize(
    ("body", "summary"),
    [
        ("<p><b>Optional.</b> The size. More.</p>", "**Optional.** The size."),
        ("<p>Default: <code>3</code></p><p>The size.</p>", "The size."),
        ("<p>Default: <code>3</code></p>", "Default: `3`"),
        ('<div class="admonition"><p>Beware.</p></div><p>The size, e.g. Ten. More.</p>', "The size, e.g. Ten."),
    ],
)
def test_summaries(read, body, summary):
    assert read(signature("size", "size", body=body), "sphinx").entry("size").summary == summary


def test_the_manual_names_no_table_rows(read):
    table = "<table><tr><th>Name</th><th>Use</th></tr><tr><td><code>len</code></td><td>Size.</td></tr></table>"
    assert not read(table, "sphinx").names
    assert list(read(table).names) == ["len"]
