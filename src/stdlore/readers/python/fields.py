"""The three ways that docstrings describe a parameter, a result or an exception, as one kind of list item."""

import re
from typing import NamedTuple

from stdlore.readers.python.blocks import Block, Lines
from stdlore.readers.python.inline import inline
from stdlore.text import code_span

_NAME = r"(?::[\w:]+:)?`[^`]+`|[\\*]*[\w.]+"
_NAMES = rf"(?:{_NAME})(?:, ?(?:{_NAME})){{0,30}}"
_GOOGLE = re.compile(rf"({_NAMES})(?: ?\((.*?)\))? ?:(?:\s+(.*)|$)")
_NUMPY = re.compile(rf"({_NAMES}),?(?: ?:(?:\s+(.*)|$))?")
_TITLES = {
    **dict.fromkeys(("param", "parameter", "arg", "argument", "key", "keyword", "kwarg", "type"), "Parameters"),
    **dict.fromkeys(("var", "ivar", "cvar", "vartype"), "Attributes"),
    **dict.fromkeys(("return", "returns", "rtype"), "Returns"),
    **dict.fromkeys(("yield", "yields", "ytype"), "Yields"),
    **dict.fromkeys(("raise", "raises", "except", "exception"), "Raises"),
}
_TYPES = {"type", "vartype", "rtype", "ytype"}


class Item(NamedTuple):
    term: str
    body: Lines


def google_item(head: str, body: Lines) -> Item | None:
    """`name (type): text`."""
    match = _GOOGLE.fullmatch(head)
    return match and Item(_term(match[1], match[2]), [match[3] or "", *body])


def numpy_item(head: str, body: Lines, *, is_see_also: bool) -> Item | None:
    """`name : type` or a bare type, above its text. Under "See Also" the text follows the colon."""
    match = _NUMPY.fullmatch(head)
    if match is None:
        is_type = any(body) and head[:1].strip() and not head.startswith(("..", "-", "*", ">>>"))
        return Item(inline(head), body) if is_type and not head.endswith(":") else None
    rest = match[2] or ""
    return Item(_term(match[1]), [rest, *body]) if is_see_also else Item(_term(match[1], rest), body)


def field_sections(fields: list[Block]) -> dict[str, list[Item]]:
    """Sphinx's `:param type name: text` and its kin by section, with each `:type name:` beside its name."""
    keyed = [(*_parts(field.head), field.body) for field in fields]
    types = {(_TITLES[tag], name): " ".join(body).strip() for tag, _, name, body in keyed if tag in _TYPES}
    sections: dict[str, list[Item]] = {}
    for tag, written_type, name, body in keyed:
        title = _TITLES.get(tag, tag[:1].upper() + tag[1:])
        if tag not in _TYPES and tag != "meta":
            term = _term(name, types.pop((title, name), written_type))
            sections.setdefault(title, []).append(Item(term, body))
    for (title, name), written_type in types.items():
        sections.setdefault(title, []).append(Item(_term(name, written_type), []))
    return sections


def _parts(head: str) -> tuple[str, str, str]:
    tag, _, rest = head.partition(" ")
    written_type, _, name = rest.strip().rpartition(" ")
    return (tag, written_type, name) if tag in _TITLES or tag == "meta" else (head, "", "")


def _term(names: str, written_type: str | None = None) -> str:
    name = inline(names) if "`" in names else names and code_span(names.replace("\\", ""))
    kind = inline(written_type or "")
    return f"{name} ({kind})" if name and kind else name or kind
