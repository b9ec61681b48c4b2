"""Small operations on the Markdown that readers emit."""

import re
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_OR_LINK = re.compile(r"(`+[^`\n]*`+)|\[((?:[^\[\]\n]|\[[^\[\]\n]*\])*)\]\([^()\s]*\)")
_CODE_OR_STOP = re.compile(r"`[^`]*`|\b(?:e\.g|i\.e|etc|vs|cf|a\.k\.a|resp)\.|([.!?。][)\"'*]*)(?=\s+[^\sa-z]|$)")
_BACKTICKS = re.compile(r"`+")


def printable(text: str) -> str:
    """Drop what could drive a terminal, reorder text or break UTF-8. Tabs and newlines stay."""
    return _CONTROL.sub("", text)


def without_links(markdown: str) -> str:
    """Keep each link's text and drop its target."""
    return _CODE_OR_LINK.sub(lambda match: match[1] or match[2], markdown) if "](" in markdown else markdown


def first_sentence(paragraph: str, limit: int = 240) -> str:
    stop = next((match.end() for match in _CODE_OR_STOP.finditer(paragraph, 0, limit + 2) if match[1]), None)
    return shorten(paragraph[:stop], limit)


def shorten(text: str, limit: int) -> str:
    """Cut at a word, and outside a code span."""
    if len(text) <= limit:
        return text
    kept = text[: limit - 1].rsplit(" ", 1)[0]
    if kept.count("`") % 2:
        kept = kept.rpartition("`")[0] or kept + "`"
    return kept.rstrip(" ,;:") + "…"


def sentences(*texts: str | None) -> str | None:
    """Join the texts that are there into one note."""
    return " ".join(filter(None, texts)) or None


def code_span(code: str) -> str:
    if "`" not in code:
        return f"`{code}`"
    ticks = _longer_run(code, 1)
    return f"{ticks} {code} {ticks}"


def fenced(code: str, language: str = "") -> str:
    ticks = _longer_run(code, 3)
    return f"{ticks}{language}\n{code}\n{ticks}"


def table_row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def _longer_run(code: str, least: int) -> str:
    longest = max(map(len, _BACKTICKS.findall(code)), default=0)
    return "`" * max(least, longest + 1)
