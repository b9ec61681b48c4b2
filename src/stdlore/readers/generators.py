"""The programs that write documentation sites: how to know each, where its content lies, and what to leave out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.readers import blocks, definitions, docbook, mediawiki, mkdocstrings, navigation, sphinx, tables
from stdlore.readers.parsing import attribute
from stdlore.readers.tags import HEADINGS
from stdlore.readers.walker import BlockReader, Rules

_TAGS: dict[str, BlockReader] = {
    **dict.fromkeys(HEADINGS.split(", "), blocks.section),
    "pre": blocks.code,
    "ul": blocks.items,
    "ol": blocks.items,
    "blockquote": blocks.quote,
    "summary": blocks.title,
    "dl": definitions.read_list,
    "table": tables.read_table,
}
_CLASSES: dict[str, BlockReader] = {
    "admonition": blocks.admonition,
    "admonition-title": blocks.admonition_title,
    "rubric": blocks.title,
}
_SITE_TAGS = _TAGS | {"dl": definitions.read_site_list, "table": tables.read_site_table}
_NAMING_TAGS = _SITE_TAGS | dict.fromkeys(HEADINGS.split(", "), blocks.named_section)

MANUAL_RULES = Rules(_TAGS, _CLASSES | sphinx.CLASSES)
"""The Python manual's inventory names all that it defines, and a table's rows would only shadow those names."""


@dataclass(frozen=True)
class Generator:
    """Every string but `name` and `meta` is a CSS selector."""

    name: str
    meta: tuple[str, ...] = ()
    """How its `<meta name="generator">` starts."""
    marks: str = ""
    """What gives it away when the theme writes no such tag."""
    content: tuple[str, ...] = ()
    """Where the content may be, best first."""
    clutter: str = ""
    unmarked: tuple[Callable[[LexborNode], None], ...] = ()
    """Ways to drop the navigation that no selector finds."""
    recast: Mapping[str, str] = field(default_factory=dict)
    """Elements, and the class under which the rules know them."""
    generated: str = ""
    """What only its indexes, search pages and source listings hold."""
    prepare: Callable[[LexborNode], None] | None = None
    rules: Rules = Rules(_NAMING_TAGS, _CLASSES)  # noqa: RUF009


_MAIN = ("[role=main]", "main")
_ALERTS = {".markdown-alert": "admonition", ".markdown-alert-title": "admonition-title"}

SPHINX = Generator(
    "sphinx",
    meta=("docutils", "sphinx"),
    marks="""#documentation_options, script[src*="documentation_options.js"], script[src*="doctools.js"],
        dt.sig-object, dt .descname, :is(section, div.section) > h1 > a.headerlink[title$=" heading"]""",
    content=(
        "[itemprop=articleBody]",
        "article[role=main], article.bd-article, article.md-content__inner",
        *_MAIN,
        "div:has(> :is(section, div.section)[id] > h1)",
    ),
    clutter=""".viewcode-link, .sphinxsidebar, div.related, .prev-next-area, .prev-next-bottom, .rst-footer-buttons,
        .bd-header-article, .bd-sidebar-secondary, .related-pages, .md-content__button, .nbinput > .prompt,
        .nboutput > .prompt""",
    generated=""".genindex-jumpbox, .genindextable, .modindex-jumpbox, .modindextable, .domainindex-table,
        .viewcode-block, #search-results""",
    rules=Rules(_SITE_TAGS, MANUAL_RULES.classes),
)
MKDOCS = Generator(
    "mkdocs",
    meta=("mkdocs", "zensical"),
    marks="""#mkdocs_search_modal, .md-content__inner, .doc-object, script[src$="js/theme_extra.js"],
        [role=main] :is(h1, h2)[id] > a.headerlink""",
    content=("article.md-content__inner", *_MAIN),
    clutter=".md-content__button, .md-source-file, .md-feedback, .md-tags, div.toc, .doc-symbol",
    recast={
        ".doc-contents > :is(details.quote, details.mkdocstrings-source)": "doc-source",
        "details[class]:not(.doc-source)": "admonition",
        "details.admonition > summary": "admonition-title",
        "p:has(> .doc-section-title), th.filename, .highlight > .filename": "rubric",
    },
    generated='#mkdocs-search-results, [id="404-page-not-found"]',
    prepare=mkdocstrings.prepare,
    rules=Rules(_NAMING_TAGS, _CLASSES | mkdocstrings.CLASSES),
)
DOCUSAURUS = Generator(
    "docusaurus",
    meta=("docusaurus",),
    marks="#__docusaurus",
    content=(".theme-doc-markdown", *_MAIN),
    clutter=""".hash-link, [class*=codeLineNumber], .theme-doc-toc-mobile, [class*=tableOfContents],
        .theme-edit-this-page, .blog-post-page article > header > div""",
    recast={
        ".theme-admonition": "admonition",
        "[class*=admonitionHeading], .admonition-heading": "admonition-title",
        "[class*=codeBlockTitle]": "rubric",
        "a[data-footnote-ref]": "footnote-ref",
    },
)
DOCBOOK = Generator(
    "docbook",
    meta=("docbook",),
    marks="div.navheader, div.titlepage",
    content=("#docContent", "#content:has(.titlepage)"),
    clutter="""div.navheader, div.navfooter, a.indexterm, a.id_link,
        :is(.sect1, .sect2, .sect3, .section, .refentry) > div.toc, div.toc > p""",
    recast={
        "div:is(.note, .tip, .warning, .caution, .important)": "admonition",
        ".admonition > h3.title": "admonition-title",
        "p.title": "rubric",
    },
    unmarked=(navigation.drop_paging_bars,),
    generated="div.index",
    prepare=docbook.prepare,
    rules=Rules(_NAMING_TAGS | docbook.TAGS, _CLASSES | docbook.CLASSES),
)
MEDIAWIKI = Generator(
    "mediawiki",
    meta=("mediawiki",),
    marks="body.mediawiki",
    content=("#mw-content-text", "#bodyContent", *_MAIN),
    clutter=""".mw-editsection, #toc, .toc, .navbox, .vertical-navbox, .sidebar, .noprint, .printfooter, .catlinks,
        .mw-cite-backlink, .mw-jump-link, .mw-pt-languages, .mw-indicators, .noarticletext, .magnify,
        [id*=".2"]:empty, [id*=".3"]:empty""",
    prepare=mediawiki.prepare,
    recast={"div.note, .cdx-message, .mw-message-box, .warningbox, .hatnote": "admonition"},
)
MARKDOWN = Generator(
    "markdown",
    unmarked=(navigation.drop_contents_lists,),
    recast=_ALERTS,
    rules=Rules(_NAMING_TAGS, _CLASSES | {"footnote": sphinx.CLASSES["footnote"]}),
)
PLAIN = Generator(
    "html",
    content=(*_MAIN, "article", "#content, #main, #main-content", ".content, .main"),
    clutter="""[role=banner], [role=contentinfo], [role=complementary], #header, #footer, #nav, #navigation, #menu,
        #sidebar, #toc, #TOC, .footer, .nav, .navbar, .navigation, .menu, .sidebar, .toc, .breadcrumb, .breadcrumbs,
        .pagination, .skip-link, .cookie-banner, body > aside""",
    unmarked=(
        navigation.drop_site_header,
        navigation.drop_side_columns,
        navigation.drop_paging_bars,
        navigation.drop_contents_lists,
    ),
    recast=_ALERTS,
)

_KNOWN = (MEDIAWIKI, DOCUSAURUS, SPHINX, MKDOCS, DOCBOOK)


def generator_of(tree: LexborHTMLParser) -> Generator:
    stated = [attribute(meta, "content").lower() for meta in tree.css("meta[name=generator i]")]
    named = (known for known in _KNOWN if any(name.startswith(known.meta) for name in stated))
    marked = (known for known in _KNOWN if tree.css_first(known.marks) is not None)
    return next(named, None) or next(marked, PLAIN)
