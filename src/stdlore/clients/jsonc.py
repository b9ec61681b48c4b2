"""Editing JSON that may have comments and trailing commas, changing no other character of it."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
# In both, the group takes a whole run of what is to stay.
_COMMENT = re.compile(rf'((?:[^"/]++|{_STRING})++)|//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)')
_TRAILING_COMMA = re.compile(rf'((?:[^",]++|{_STRING}|,(?!\s*+[}}\]]))++)|,')
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"[ \t]*")


class _Member(NamedTuple):
    key: str
    key_start: int
    start: int
    end: int


def load(text: str) -> Any:
    plain = _plain(text)
    return json.loads(plain) if plain.strip() else {}


def put(text: str, path: Sequence[str], value: object) -> str:
    """Set one value. Every object on its path must be there already."""
    if not _plain(text).strip():
        text = f"{text.rstrip()}\n{{}}\n".lstrip()
    plain = _plain(text)
    if (opening := plain.find("{")) < 0:
        raise ValueError("a comment is not closed")
    for key in path[:-1]:
        opening = {member.key: member for member in _members(plain, opening)[0]}[key].start
    members, closing = _members(plain, opening)
    old = {member.key: member for member in members}.get(path[-1])
    if old is None:
        return _append(text, opening, members, closing, path[-1], value)
    if _blank(_COMMENT, text[old.start : old.end]) != text[old.start : old.end]:
        raise ValueError(f"the comments inside {path[-1]!r} would be lost")
    return text[: old.start] + _written(text, value, _margin(text, old.key_start)) + text[old.end :]


def _plain(text: str) -> str:
    """Strict JSON, with everything at the same offset and on the same line."""
    return _blank(_TRAILING_COMMA, _blank(_COMMENT, text))


def _blank(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """An object's members, and where it closes."""
    decode, members = json.JSONDecoder().raw_decode, []
    at = _skip(_BETWEEN, plain, opening + 1)
    while plain[at] != "}":
        key, key_end = decode(plain, at)
        start = _skip(_BETWEEN, plain, key_end)
        members.append(_Member(key, at, start, decode(plain, start)[1]))
        at = _skip(_BETWEEN, plain, members[-1].end)
    return members, at


def _append(text: str, opening: int, members: list[_Member], closing: int, key: str, value: object) -> str:
    """The new member goes below any comment that follows the last one."""
    last = members[-1].end if members else opening + 1
    gap = text[last:closing]
    comments, space = gap.rstrip(), gap[len(gap.rstrip()) :]
    had_comma = "," in _blank(_COMMENT, gap)
    before = text[:last] + ("," if members and not had_comma else "") + comments
    after = "," if had_comma else ""
    if members and "\n" not in text[opening:closing]:
        return f"{before} {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}{after}{space}{text[closing:]}"
    outer = _margin(text, opening)
    on_own_line = members and "\n" in text[opening : members[-1].key_start]
    margin = _margin(text, members[-1].key_start) if on_own_line else outer + _step(text)
    space = space if "\n" in space else f"\n{outer}"
    return f"{before}\n{margin}{json.dumps(key)}: {_written(text, value, margin)}{after}{space}{text[closing:]}"


def _written(text: str, value: object, margin: str) -> str:
    return json.dumps(value, indent=_step(text), ensure_ascii=False).replace("\n", f"\n{margin}")


def _margin(text: str, at: int) -> str:
    start = text.rfind("\n", 0, at) + 1
    return text[start : _skip(_INDENT, text, start)]


def _step(text: str) -> str:
    first = re.search(r'^([ \t]+)"', text, re.MULTILINE)
    return first[1] if first else "  "


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at
