"""Finds a whole page's content, and clears it of navigation."""

import re
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from stdlore.readers.generators import MARKDOWN, PLAIN, Generator
from stdlore.readers.parsing import HEADINGS, classes_of, text_of

_SILENT = "script, style, template, noscript, svg, iframe, select, textarea, dialog, title"
_NAVIGATION = """nav:not(.contents), [role=navigation], [role=search], footer:not(blockquote *, figure *), .sr-only,
    .visually-hidden"""
_TITLE_PARTS = re.compile(r" [-–—|·:»]+ ")
_PAGING = re.compile(r"\W*(?:prev(?:ious)?|next|up|home|index|contents|(?:back to )?top)\b", re.IGNORECASE)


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
    if generator is not MARKDOWN:
        _drop_furniture(node, f"{_NAVIGATION}, {generator.clutter}")
    if generator is PLAIN:
        _drop_unmarked_navigation(node)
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
    return _own_words(found[0]) >= 0.7 * _own_words(body) > 0


def _own_words(node: LexborNode) -> int:
    """The amount of text outside links."""
    return len(text_of(node)) - sum(len(text_of(link)) for link in node.css("a[href]"))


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
    if heading is None or _is_menu(node):
        return False
    return text_of(heading).rstrip("¶#").lower() == node.id or (heading.tag == "h1" and _own_words(node) > 300)


def _drop_unmarked_navigation(content: LexborNode) -> None:
    """A site's header, rows of links before the page's heading, and "Previous | Up | Next" bars."""
    headings = content.css("h1")
    for header in content.css("header"):
        if header.css_first(HEADINGS) is None or (content.tag == "body" and len(headings) > len(header.css("h1")) > 0):
            header.decompose(recursive=False)
    node = content.css_first("h1")
    while node is not None and node.mem_id != content.mem_id:
        earlier = node.prev
        while earlier is not None:
            earlier, menu = earlier.prev, earlier
            if menu.is_element_node and _is_menu(menu):
                menu.decompose(recursive=False)
        node = node.parent
    for bar in content.css("div, p, table, center"):
        links = [link for link in bar.iter() if link.tag == "a"] if bar.tag != "table" else bar.css("a")
        if links and len(links) <= 8 and 2 * sum(map(_is_paging, links)) > len(links) and _is_menu(bar):
            bar.decompose(recursive=False)


def _is_paging(link: LexborNode) -> bool:
    label = text_of(link)
    return link.attrs.get("rel") in {"prev", "next"} or bool(_PAGING.fullmatch(label.rstrip(" »›→>")))


def _is_menu(node: LexborNode) -> bool:
    return node.css_first("a[href]") is not None and _own_words(node) < 0.4 * len(text_of(node))
