"""Cuts Markdown into parts that join to the whole."""

import json
import re

BYTES_PER_CHAR = 1.1
"""A part also fits this many bytes of JSON for each character of its budget, whatever script it is written in."""

_FENCE = re.compile(r"^[> ]*(?:(?:[-*+]|\d+\.) +)*(`{3,})([^`\n]*)$", re.MULTILINE)
_LEADS_IN = re.compile(r"(?:^|\n)(?:#+ [^\n]*|[^\n]*:\**)\n[>\s]*\Z")


def part_end(text: str, start: int, budget: int) -> int:
    """Where the part that begins at `start` ends: between blocks, unless one block is over the budget."""
    limit = fitting(text, start, budget)
    if limit >= len(text):
        return len(text)
    fences = _fences(text, limit)
    for separator in ("\n",) if _overlong_block(text, limit, budget) else ("\n\n", "\n"):
        if end := _last_break(text, start, limit, separator, fences):
            return end
    breaks = (text.rfind(separator, start, limit) + 1 for separator in ("\n", " "))
    return next((end for end in breaks if end > start), limit)


def fitting(text: str, start: int, budget: int) -> int:
    """How far the text from `start` can run within the budget, in characters and in bytes."""
    size, allowed = budget, budget * BYTES_PER_CHAR + 50
    while (used := len(json.dumps(text[start : start + size]))) > allowed:
        size = int(min(size, len(text) - start) * allowed / used)
    return start + max(size, 1)


def _overlong_block(text: str, position: int, budget: int) -> bool:
    """Whether a list or table that lies across `position` would have to be cut even in a part of its own."""
    before, after = text.rfind("\n\n", 0, position), text.find("\n\n", position - 1)
    return fitting(text, before + 2, budget) < (len(text) if after < 0 else after)


def _fences(text: str, limit: int) -> list[tuple[int, int]]:
    """The spans of the code fences that open before `limit`."""
    spans: list[tuple[int, int]] = []
    opening = None
    for line in _FENCE.finditer(text):
        if opening is None:
            if line.start() >= limit:
                break
            opening = line
        elif len(line[1]) >= len(opening[1]) and not line[2]:
            spans.append((opening.start(), line.end()))
            opening = None
    return spans


def _last_break(text: str, start: int, limit: int, separator: str, fences: list[tuple[int, int]]) -> int | None:
    """A heading, or a line that ends in a colon, stays with what follows it when that is possible."""
    fallback = None
    while (found := text.rfind(separator, start, limit)) > start:
        end = found + len(separator)
        if fence := next((span for span in fences if span[0] < end <= span[1]), None):
            limit = fence[0]
        elif _LEADS_IN.search(text[max(start, end - 400) : end]):
            fallback, limit = fallback or end, found
        else:
            return end
    return fallback
