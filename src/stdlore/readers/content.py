"""Finds a whole page's content, and clears it of navigation."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.readers.generators import PLAIN, Generator
from stdlore.readers.navigation import is_menu, own_chars
from stdlore.readers.parsing import classes_of, text_of
from stdlore.readers.tags import HEADINGS

_SILENT = "script, style, template, noscript, svg, iframe, select, textarea, dialog, title"
_NAVIGATION = """nav:not(.contents), [role=navigation], [role=search], footer:not(blockquote *, figure *), .sr-only,
    .visually-hidden"""
_TITLE_PARTS = re.compile(r" [-–—|·:»]+ ")


class Content(NamedTuple):
    node: LexborNode
    title: str


def find_content(tree: LexborHTMLParser, generator: Generator) -> Content:
    """This takes the tree apart, so read whatever else you need from it first."""
    stated = text_of(tree.css_first("title"))
    heading = text_of(tree.css_first("h1#firstHeading"))
    body = tree.body or tree.create_node("body")
    drop(body, _SILENT)
    node = _container(body, generator)
    if generator.clutter:
        _drop_furniture(node, f"{_NAVIGATION}, {generator.clutter}")
    for drop_navigation in generator.unmarked:
        drop_navigation(node)
    return Content(node, heading or _TITLE_PARTS.split(stated)[0])


def drop(root: LexborNode, selector: str) -> None:
    for node in root.css(selector):
        if node.mem_id != root.mem_id:
            node.decompose(recursive=False)


def _container(body: LexborNode, generator: Generator) -> LexborNode:
    for selector in generator.content:
        found = body.css(selector)
        if found and (generator is not PLAIN or _holds_the_page(found, body)):
            return found[0]
    return body


def _holds_the_page(found: list[LexborNode], body: LexborNode) -> bool:
    """In plain HTML only `main` is sure to mean what it says."""
    if found[0].tag == "main" or found[0].attrs.get("role") == "main":
        return True
    return own_chars(found[0]) >= 0.7 * own_chars(body) > 0


def _drop_furniture(content: LexborNode, selector: str) -> None:
    """A class such as `sidebar` may also mark a wrapper around the whole page, or a section about sidebars."""
    for node in content.css(selector):
        heading = node.tag in HEADINGS.split(", ") and "sr-only" not in classes_of(node)
        if node.mem_id != content.mem_id and not heading and not _is_substantial(node):
            node.decompose(recursive=False)


def _is_substantial(node: LexborNode) -> bool:
    if node.css_first("pre") is not None:
        return "prompt" not in classes_of(node)  # A notebook sets its cell numbers as code.
    heading = node.css_first(HEADINGS)
    if heading is None or is_menu(node):
        return False
    return text_of(heading).rstrip("¶#").lower() == node.id or (heading.tag == "h1" and own_chars(node) > 300)
