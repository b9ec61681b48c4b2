"""Reads HTML: the bare content of a page of the Python manual, or a whole page of any site."""

from selectolax.lexbor import LexborHTMLParser

from stdlore.model import Document, Page
from stdlore.readers import mediawiki
from stdlore.readers.builder import DocumentBuilder
from stdlore.readers.content import Content, find_content
from stdlore.readers.generators import MANUAL_RULES, MEDIAWIKI, Generator, generator_of
from stdlore.readers.links import Links
from stdlore.readers.parsing import attribute, lineage, parse, parse_untrusted, text_of
from stdlore.readers.repairs import repair, wrappers
from stdlore.readers.tags import HEADINGS
from stdlore.readers.walker import Walker


def read_manual_page(page: Page, links: Links) -> Document:
    tree, builder = parse(page.body), DocumentBuilder()
    if tree.body is not None:
        Walker(builder, links, MANUAL_RULES).flow(tree.body)
    return builder.finish(page.slug, links.found)


def read_html(page: Page, links: Links) -> Document:
    tree = parse_untrusted(page.body)
    return read_tree(tree, generator_of(tree), page, links)


def read_tree(tree: LexborHTMLParser, generator: Generator, page: Page, links: Links) -> Document:
    if base := attribute(tree.css_first("base[href]"), "href"):
        links.rebase(base)
    categories = mediawiki.categories(tree) if generator is MEDIAWIKI else []
    content, builder = find_content(tree, generator), DocumentBuilder()
    repair(tree, content.node, generator)
    for container in lineage(content.node):
        builder.anchor(attribute(container, "id"))
    if generator is MEDIAWIKI:
        builder.heading(1, content.title)
        builder.name(content.title, "std:page")
    else:
        _head_page(builder, content)
    walker = Walker(builder, links, generator.rules, wrappers(content.node))
    walker.flow_as(content.node, "prose", None)
    return builder.finish(content.title or page.slug, links.found, categories)


def _head_page(builder: DocumentBuilder, content: Content) -> None:
    """Give a page with no top heading its title as one."""
    first = content.node.css_first(HEADINGS)
    if not content.title or (first is not None and (first.tag == "h1" or attribute(first, "aria-level") == "1")):
        return
    heading = text_of(first).rstrip("¶#").lstrip("0123456789. ")
    if first is not None and heading and f"{content.title} (".startswith(f"{heading} ("):
        first.attrs["aria-level"] = "1"
    else:
        builder.heading(1, content.title)
