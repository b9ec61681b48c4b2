"""MkDocs, Docusaurus, DocBook and MediaWiki, on pages written after their templates."""

import pytest

from stdlore.readers.survey import survey

MATERIAL = """<meta name="generator" content="mkdocs-1.6.1, mkdocs-material-9.8.3">
<header>Acme</header><nav><a href="../">Home</a></nav><main><article class="md-content__inner">
<a href="https://git.example/edit" class="md-content__button">Edit</a>
<h1 id="setup">Setup<a class="headerlink" href="#setup">&para;</a></h1>{}</article></main><footer>Made with</footer>"""


def test_material_code_tabs_and_folded_notes(read):
    page = read(
        MATERIAL.format("""<div class="language-python highlight"><table class="highlighttable">
        <tr><th colspan="2" class="filename"><span class="filename">main.py</span></th></tr>
        <tr><td class="linenos"><div class="linenodiv"><pre>1\n2</pre></div></td><td class="code"><div><pre><span></span
        ><code><span id="__span-0-1"><a id="__codelineno-0-1"></a>if a:\n</span>    b()</code></pre></div></td></tr>
        </table></div><details class="tip"><summary>Tip</summary><p>Folded.</p></details>
        <div class="tabbed-set"><input id="t1" type="radio"><input id="t2" type="radio">
        <div class="tabbed-labels"><label for="t1">pip</label><label for="t2">uv</label></div>
        <div class="tabbed-content"><div class="tabbed-block"><p>One.</p></div><div class="tabbed-block">Two.</div>
        </div></div><h2 id="site_name">site_name</h2>""")
    )
    assert page.markdown.split("\n\n") == [
        *("# Setup", "**main.py**", "```python\nif a:\n    b()\n```", "> **Tip:** Folded."),
        *("**pip**", "One.", "**uv**", "Two.", "## site_name"),
    ]
    assert page.names["site_name"].anchor == "site_name"
    assert not any("__" in anchor for anchor in page.document.anchors)


def test_mkdocstrings_objects(read):
    page = read(
        MATERIAL.format("""<div class="doc doc-object doc-module"><a id="acme"></a><div class="doc doc-contents">
        <div class="doc doc-object doc-class"><h2 id="acme.Receipt" class="doc doc-heading"><code>Receipt(n)</code></h2>
        <div class="doc doc-contents"><p class="doc doc-class-bases">Bases: <code>dict</code></p><p>Proof.</p>
        <details class="quote"><summary>Source code</summary><pre>class Receipt: ...</pre></details>
        <div class="doc doc-children"><div class="doc doc-object doc-function">
        <h3 id="acme.Receipt.track" class="doc doc-heading"><code class="doc-symbol"></code><span>track</span>
        <span class="doc doc-labels"><small class="doc doc-label"><code>async</code></small></span></h3>
        <div class="doc-signature"><pre>track(\n    timeout: float = 1,\n    **kw,\n) -&gt; list</pre></div>
        <div class="doc doc-contents"><p>List the stops.</p><table><tr><th>Name</th><th>Description</th></tr>
        <tr><td><code>timeout</code></td><td>Seconds.</td></tr></table></div></div></div></div></div></div></div>""")
    )
    assert {name: found.role for name, found in page.names.items()} == {
        "acme": "py:module",
        "acme.Receipt": "py:class",
        "acme.Receipt.track": "py:method",
        "acme.Receipt.track.timeout": "std:field",
    }
    receipt = page.entry("acme.Receipt")
    assert (receipt.signatures, receipt.summary) == (("class Receipt(n)",), "Proof.")
    assert page.entry("acme.Receipt.track").signatures == ("async track(timeout: float = 1, **kw) -> list",)
    assert page.text("acme.Receipt").endswith("class Receipt: ...\n```")
    assert not any("..." in passage.text for passage in receipt.passages)


def test_plain_mkdocs_is_known_without_a_meta_tag(read):
    html = """<div class="navbar">Search</div><div role="main"><h1 id="a">A<a class="headerlink" href="#a"></a></h1>
        <div class="admonition deprecated"><p class="admonition-title">Old</p><p>Since 2.</p></div></div>"""
    assert survey(html, "html").generator == "mkdocs"
    assert read(html).markdown == "# A\n\n> **Old:** Since 2."


@pytest.mark.parametrize("line", ["span", "div"])
def test_docusaurus(read, line):
    lines = "".join(
        f'<{line} class="token-line"><span class="codeLineNumber_x"></span>{text}<br></{line}>'
        for text in ("<span>def</span> f():", "<span>\n</span>", "    pass")
    )
    page = read(
        f"""<meta name="generator" content="Docusaurus v3.9"><nav>Docs</nav><main><nav>Crumbs</nav>
        <div class="theme-doc-markdown"><header><h1>Features</h1></header>
        <h2 id="run">Run<a href="#run" class="hash-link">\u200b</a></h2>
        <div><div class="codeBlockTitle_x">f.py</div><pre class="prism-code language-python"><code>{lines}</code></pre>
        <button>Copy</button></div>
        <div class="theme-admonition"><div class="admonitionHeading_x"><svg></svg>tip</div><div><p>Rest.</p></div></div>
        <div><ul role="tablist"><li role="tab">pip</li><li role="tab">uv</li></ul>
        <div><div role="tabpanel">One.</div><div role="tabpanel" hidden>Two.</div></div></div>
        </div><footer>Edit this page</footer></main>"""
    )
    assert page.markdown == (
        "# Features\n\n## Run\n\n**f.py**\n\n```python\ndef f():\n\n    pass\n```\n\n> **Tip:** Rest.\n\n"
        "**pip**\n\nOne.\n\n**uv**\n\nTwo."
    )


DOCBOOK = """<meta name="generator" content="DocBook XSL Stylesheets V1.79"><div class="navheader">
<a accesskey="h" href="index.html" title="Acme 15.2 Documentation">Home</a></div>{}<div class="navfooter">Next</div>"""


def test_docbook_sections_variables_and_functions(read):
    html = DOCBOOK.format("""<div class="sect1" id="T"><div class="titlepage"><h2 class="title">9.4. Tools</h2></div>
        <div class="toc"><dl><dt><a href="#MEM">9.4.1. Memory</a></dt></dl></div>
        <div class="sect2" id="MEM"><div class="titlepage"><h3 class="title">9.4.1. Memory</h3></div>
        <div class="note"><h3 class="title">Note</h3><p>Mind it.</p></div>
        <dl class="variablelist"><dt id="GUC-POOL"><span class="term"><code class="varname">pool_size</code>
        (<code>integer</code>)<a id="id-1" class="indexterm"></a></span></dt><dd><p>The pool's size.</p></dd>
        <dt><span class="term"><code>-d name</code><br></span><span class="term"><code>--db=name</code></span></dt>
        <dd><p>The database.</p></dd></dl>
        <table><thead><tr><th><p class="func_signature">Function</p></th></tr></thead><tbody><tr><td>
        <p class="func_signature"><code class="function">trim</code> ( <code>text</code> ) → <code>text</code></p>
        <p>Cuts blanks.</p></td></tr></tbody></table></div></div>""")
    page = read(html)
    assert page.outline == [
        ("page", "", "Tools"),
        ("section", "MEM", "Memory"),
        ("field", "GUC-POOL", "pool_size"),
        ("field", "field-d", "-d"),
        ("function", "trim", "trim"),
    ]
    assert page.markdown.startswith("# Tools\n\n## Memory\n\n> **Note:** Mind it.")
    assert page.text("GUC-POOL") == "### `pool_size` (`integer`)\n\nThe pool's size."
    assert page.text("trim") == "### `trim ( text ) -> text`\n\nCuts blanks."
    assert page.names["--db"].anchor == "field-d"
    assert survey(html, "html").version == "15.2"


def test_a_docbook_reference_page_is_named(read):
    page = read(
        DOCBOOK.format("""<div class="refentry"><div class="refnamediv"><h2>PACK</h2><p>PACK, BOX — wrap it</p></div>
        <div class="refsynopsisdiv"><h2>Synopsis</h2><div class="cmdsynopsis"><p><code>pack</code> [<em>n</em>]</p>
        </div></div></div>""")
    )
    assert page.markdown == "# PACK\n\nPACK, BOX — wrap it\n\n## Synopsis\n\n```text\npack [n]\n```"
    assert [(name.text, name.anchor) for name in page.document.names] == [("PACK", ""), ("BOX", "")]


def wiki(classes="ns-0 action-view", variables="", heading='<h2><span class="mw-headline" id="Use">Use</span>{}</h2>'):
    edit = '<span class="mw-editsection">[<a href="/index.php?title=Hooks&amp;action=edit">edit</a>]</span>'
    return f"""<meta name="generator" content="MediaWiki 1.39"><script>RLCONF={{"wgPageName":"Save_hooks"{variables}}};
    </script><body class="mediawiki {classes}"><div role="main"><h1 id="firstHeading">Save hooks</h1>From Acme Wiki
    <div id="mw-content-text"><p>See <a href="/index.php?title=Main_Page#Top">the start</a> and
    <a href="/index.php/C%2B%2B_(old)">C</a>, <a href="//x.example/?redlink=1" class="new">D</a>.</p>
    <div id="toc" class="toc"><h2>Contents</h2></div>{heading.format(edit)}
    <div class="mw-highlight mw-highlight-lang-php"><pre>echo 1;</pre></div>
    <table class="navbox"><tr><td>Others</td></tr></table><div class="printfooter">Retrieved from</div></div>
    <div id="mw-normal-catlinks"><a>Categories</a><ul><li><a href="#">Developer guide</a></li></ul></div>
    <div id="mw-hidden-catlinks"><ul><li><a href="#">Stubs</a></li></ul></div></div>"""


@pytest.mark.parametrize("html", [wiki(), wiki(heading='<div class="mw-heading"><h2 id="Use">Use</h2>{}</div>')])
def test_mediawiki(read, html):
    site = {"url": "https://w.example/index.php/Save_hooks", "base_url": "https://w.example/"}
    page = read(html, slug="Save_hooks", slugs=["Main_Page", "C++_(old)"], **site)
    assert page.markdown == (
        "# Save hooks\n\nSee [the start](Main_Page#Top) and [C](C++_%28old%29), D.\n\n## Use\n\n```php\necho 1;\n```"
    )
    assert page.outline[1] == ("section", "Use", "Use")
    assert page.document.categories == ("Developer guide",)


@pytest.mark.parametrize(
    ("html", "role", "namespace"),
    [
        (wiki(), "content", 0),
        (wiki("ns-1 action-view"), "meta", 1),
        (wiki("ns--1 action-view"), "meta", -1),
        (wiki("ns-0 action-history"), "meta", 0),
        (wiki(variables=',"wgCurRevisionId":9,"wgRevisionId":3'), "meta", 0),
        (wiki(variables=',"wgRedirectedFrom":"Old"'), "redirect", 0),
    ],
    ids=["article", "talk", "special", "history", "old revision", "redirected"],
)
def test_only_a_wikis_articles_are_content(html, role, namespace):
    found = survey(html, "html")
    assert (found.role, found.namespace, found.article) == (role, namespace, "Save_hooks")
