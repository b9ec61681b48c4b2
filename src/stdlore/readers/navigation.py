"""Navigation that no tag or class gives away, known by being mostly links and by where it stands."""

import re

from selectolax.lexbor import LexborNode

from stdlore.readers.parsing import attribute, text_of
from stdlore.readers.tags import HEADINGS

_PAGING = re.compile(r"\W{0,3}(?:prev(?:ious)?|next|up|home|index|contents|(?:back to )?top)\W{0,3}", re.IGNORECASE)
_MAX_BAR_LINKS = 8


def own_chars(node: LexborNode) -> int:
    """The amount of text outside links."""
    return len(text_of(node)) - sum(len(text_of(link)) for link in node.css("a[href]"))


def is_menu(node: LexborNode) -> bool:
    return node.css_first("a[href]") is not None and own_chars(node) <= 0.4 * len(text_of(node))


def drop_site_header(content: LexborNode) -> None:
    """A `header` that does not head the page itself, and rows of links before the page's heading."""
    headings = len(content.css("h1"))
    for header in content.css("header"):
        if header.css_first(HEADINGS) is None or (content.tag == "body" and headings > len(header.css("h1")) > 0):
            header.decompose(recursive=False)
    node = content.css_first("h1")
    while node is not None and node.mem_id != content.mem_id:
        earlier = node.prev
        while earlier is not None:
            earlier, menu = earlier.prev, earlier
            if menu.is_element_node and is_menu(menu):
                menu.decompose(recursive=False)
        node = node.parent


def drop_side_columns(content: LexborNode) -> None:
    """In a page that is laid out by a table, a cell of links beside the cell with the headings."""
    for row in content.css(f"tr:has({HEADINGS})"):
        for cell in list(row.iter()):
            if cell.css_first(HEADINGS) is None and is_menu(cell):
                cell.decompose(recursive=False)


def drop_paging_bars(content: LexborNode) -> None:
    """Such as "Previous | Up | Next"."""
    for bar in content.css("div, p, table, center"):
        links = bar.css("a[href]") if bar.tag == "table" else [link for link in bar.iter() if link.tag == "a"]
        if not links or len(links) > _MAX_BAR_LINKS or bar.css_first(f"pre, {HEADINGS}") is not None:
            continue
        marked = sum(bool(attribute(link, "accesskey")) for link in links) > 1 and own_chars(bar) < 100
        if marked or (2 * sum(map(_is_paging, links)) > len(links) and is_menu(bar)):
            bar.decompose(recursive=False)


def drop_contents_lists(content: LexborNode) -> None:
    """A list of nothing but links into the page repeats its outline."""
    for listing in content.css(":is(ul, ol):not(li *)"):
        links = listing.css("a[href]")
        inward = len(links) > 2 and all(attribute(link, "href").startswith("#") for link in links)
        if inward and len(links) >= len(listing.css("li")) and own_chars(listing) <= len(links):
            listing.decompose(recursive=False)


def _is_paging(link: LexborNode) -> bool:
    return attribute(link, "rel") in {"prev", "next"} or bool(_PAGING.fullmatch(text_of(link)))
