"""Parses HTML, and reads the attributes and text of its nodes."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from stdlore.readers import limits

_COLOURS = re.compile(r"\x1b\[[\d;]*m")


def parse(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html.lstrip("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)


def parse_untrusted(html: str) -> LexborHTMLParser:
    html = without_colours(html)
    limits.check_source(html)
    tree = parse(html)
    limits.check_tree(tree)
    return tree


def without_colours(text: str) -> str:
    """Output pasted from a terminal may bring its colour codes along."""
    return _COLOURS.sub("", text) if "\x1b" in text else text


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "").strip() if node is not None else ""


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """A node, and then each of its ancestors."""
    while node is not None:
        yield node
        node = node.parent


def classes_of(node: LexborNode | None) -> list[str]:
    return attribute(node, "class").split()


def text_of(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node is not None else ""
