"""The HTML that is refused, because the parser would need more than linear time or memory for it."""

import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser

from stdlore.errors import SourceError
from stdlore.readers.tags import BLOCK_TAGS

MAX_HTML_CHARS = 32_000_000
MAX_DEPTH = 200
MAX_ATTRIBUTES = 500
LEAVE_OUT = "Leave the page out, or split it."

_FEW_TAGS = 12_000
_FEW_CHARS = 400_000
_TOO_DEEP = "body" + " > *" * MAX_DEPTH + " > :first-child"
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
_SUSPECT = re.compile(  # A very long tag, or a formatting element with attributes that is not plainly closed.
    rf"<(?:[^>]{{1000}}|((?i:{'|'.join(sorted(_FORMATTING))}))(?=[\s/])(?!{_PLAIN_ATTRIBUTES}"
    rf"(?>(?:[^<]++|</?(?!\1)(?:span|a|code|em|strong){_PLAIN_ATTRIBUTES})*)</\1>))"
)


def check_source(html: str) -> None:
    """A small, tidy page cannot hold the parser for long, so it is spared the count of its open elements."""
    if len(html) > MAX_HTML_CHARS:
        raise SourceError(f"The page is longer than {MAX_HTML_CHARS:,} characters.", LEAVE_OUT)
    if len(html) > _FEW_CHARS or html.count("<") > _FEW_TAGS or _SUSPECT.search(html):
        _check_nesting(html)


def check_tree(tree: LexborHTMLParser) -> None:
    if tree.css_first(_TOO_DEEP) is not None:
        raise too_deep()


def too_deep() -> SourceError:
    return SourceError(f"The page nests its elements more than {MAX_DEPTH} deep.", LEAVE_OUT)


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
