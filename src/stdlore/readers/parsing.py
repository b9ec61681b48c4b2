"""Parses HTML, after refusing what would cost the parser more than linear time."""

import re
from collections import Counter

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from stdlore.errors import SourceError

MAX_HTML_CHARS = 32_000_000
MAX_DEPTH = 200
MAX_ATTRIBUTES = 500

BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure footer form
    h1 h2 h3 h4 h5 h6 header hgroup hr li main nav ol p pre section summary table tbody td tfoot th thead tr ul
    """.split()  # noqa: SIM905
)
HEADINGS = "h1, h2, h3, h4, h5, h6"
LEAVE_OUT = "Leave the page out, or split it."

_COLOURS = re.compile(r"\x1b\[[\d;]*m")
_PLAIN_ATTRIBUTES = r'(?: [\w-]++="[^"]*+"){0,9}>'
_SPAN = rf"<span{_PLAIN_ATTRIBUTES}[^<]*+</span>"
_CLOSED = "|".join(rf"<{tag}{_PLAIN_ATTRIBUTES}(?>(?:[^<]++|{_SPAN})*)</{tag}>" for tag in ("span", "a", "code", "em"))
_TAG = re.compile(
    rf"(?>(?:(?:{_CLOSED})[^<]*+)+)"  # Most tags are in runs of small closed elements, which one match skips.
    r"|<!--.*?(?:-->|\Z)|<((?i:script|style))\b.*?(?:</(?i:\1)|\Z)"
    r"""|<(/?)([a-zA-Z][^\s/>]*+)((?>(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?)*))""",
    re.DOTALL,
)
_QUOTED = re.compile(r"\"[^\"]*+\"|'[^']*+'")
_NEVER_NESTED = frozenset(
    "a area base body br col embed frame head hr html img input link meta option p param source track wbr".split()  # noqa: SIM905
)
# An element whose end tag may be left out, and the open elements that it ends.
_ENDS = {"li": {"li"}, "dt": {"dt", "dd"}, "dd": {"dt", "dd"}, "td": {"td", "th"}, "th": {"td", "th"}}
_ENDS["tr"] = {"tr", "td", "th"}
_FORMATTING = frozenset({"b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u"})


def parse(html: str) -> LexborHTMLParser:
    return LexborHTMLParser(html.lstrip("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)


def parse_untrusted(html: str) -> LexborHTMLParser:
    if len(html) > MAX_HTML_CHARS:
        raise SourceError(f"The page is longer than {MAX_HTML_CHARS:,} characters.", LEAVE_OUT)
    html = without_colours(html)
    _check_nesting(html)
    return parse(html)


def without_colours(text: str) -> str:
    """Output pasted from a terminal may bring its colour codes along."""
    return _COLOURS.sub("", text) if "\x1b" in text else text


def too_deep() -> SourceError:
    return SourceError(f"The page nests its elements more than {MAX_DEPTH} deep.", LEAVE_OUT)


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "").strip() if node is not None else ""


def classes_of(node: LexborNode | None) -> list[str]:
    return attribute(node, "class").split()


def text_of(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node is not None else ""


def _check_nesting(html: str) -> None:
    """The parser searches its open elements at each tag, and copies unclosed formatting into each paragraph."""
    stack: list[str] = []
    opened: Counter[str] = Counter()
    unclosed, copies = 0, -200_000
    for tag in _TAG.finditer(html):
        _, closes, name, attributes = tag.groups()
        if not name:
            continue
        if len(attributes) > MAX_ATTRIBUTES:
            _check_attributes(attributes)
        name = name.lower()
        if name in _FORMATTING and (closes or attributes):  # Of identical ones, the parser keeps three.
            unclosed = max(0, unclosed - 1) if closes else unclosed + 1
        elif name in {"td", "th"}:  # A cell's formatting ends with it.
            unclosed = 0
        copies += unclosed - 4 if name in BLOCK_TAGS and not closes else 0
        if name in _NEVER_NESTED:
            pass
        elif closes:
            _close(name, stack, opened)
        elif name in BLOCK_TAGS or not attributes.endswith("/"):
            while name in _ENDS and (block := _innermost_block(stack)) in _ENDS[name]:
                _close(block, stack, opened)
            stack.append(name)
            opened[name] += 1
        if len(stack) > MAX_DEPTH:
            raise too_deep()
        if copies > 0:
            raise SourceError("The page leaves too many formatting elements unclosed.", LEAVE_OUT)


def _innermost_block(stack: list[str]) -> str:
    return next((name for name in reversed(stack) if name in BLOCK_TAGS), "")


def _close(name: str, stack: list[str], opened: Counter[str]) -> None:
    """An inline end tag does not reach past a block."""
    while opened[name] and (name in BLOCK_TAGS or stack[-1] not in BLOCK_TAGS):
        opened[closed := stack.pop()] -= 1
        if closed == name:
            return


def _check_attributes(attributes: str) -> None:
    if len(_QUOTED.sub(" ", attributes).replace("/", " ").split()) > MAX_ATTRIBUTES:
        raise SourceError(f"An element of the page has more than {MAX_ATTRIBUTES} attributes.", LEAVE_OUT)
