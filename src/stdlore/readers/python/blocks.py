"""Splits a docstring into blocks by its indentation. Google, NumPy, Sphinx and Markdown styles may be mixed."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

Lines = list[str]

SECTIONS = re.compile(
    r"(?:keyword |other |type )?(?:args|arguments|parameters|params)|attributes|methods|raises|warns|exceptions",
    re.IGNORECASE,
)
"""The titles of sections that list names."""

_GOOGLE = re.compile(
    rf"({SECTIONS.pattern}|returns?|yields?|receives?|examples?|usage|notes?|warnings?|see also|references|todo):",
    re.IGNORECASE,
)
_RULE = re.compile(r"([-=~^*#+])\1{2,}")
_BORDER = re.compile(r"\+[-=+]{3,}\+|=+(?: +=+)+")
_FENCE = re.compile(r"(`{3,}|~{3,})\s*\{?\.?([\w+-]*)[^`]*")
_HEADING = re.compile(r"#{1,6} +(.+)")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+) ?::(.*)")
_ADMONITION = re.compile(r"(?:!!!|\?\?\?\+?) +([\w-]+)(.*)")
_FIELD = re.compile(r":([a-zA-Z][^:`]{0,100}(?::[\w:]+:`[^`]+`[^:`]*)?):(?:\s+(.*)|$)")
_BULLET = re.compile(r"([-*+•]|\d{1,3}[.)]|#\.) +(\S.*)")
_TERM = re.compile(r"[\w*.]+|``[^`]+``")
# A call, an assignment, a comment or columns: lines that would lose their sense if they were joined.
_LAID_OUT = re.compile(r"^[\w.]+\(.*\)(?: -> .*)?$|^[\w.]+ = \S|  # |[^\s.]   +\S")
_LOCAL_LINK = re.compile(r"\[[\w.-]+\]: (?:\.{0,2}/|#)\S*")  # Its target is in the package's own site.
_FOOTNOTE = re.compile(r"\.\. +(\[[^\]]+\].*)")


class Block(NamedTuple):
    kind: str
    """heading, section, code, table, directive, field, item, term, quote or paragraph."""
    head: str = ""
    body: Lines = []  # noqa: RUF012
    argument: str = ""


def blocks(lines: Lines) -> Iterator[Block]:
    at = 0
    while at < len(lines):
        if lines[at]:
            block, at = _next_block(lines, at)
            yield block
        else:
            at += 1


def indented(lines: Lines, start: int) -> tuple[Lines, int]:
    """The indented lines from `start` on, without their margin, and where they end."""
    end = start
    while end < len(lines) and lines[end][:1] in ("", " "):
        end += 1
    return textwrap.dedent("\n".join(lines[start:end])).rstrip().split("\n"), end


def _next_block(lines: Lines, at: int) -> tuple[Block, int]:
    line = lines[at]
    if _LOCAL_LINK.fullmatch(line):
        return Block("directive", "comment"), at + 1
    if line.startswith(" "):
        body, end = indented(lines, at)
        return Block("quote", body=body), end
    return _verbatim(lines, at) or _titled(lines, at) or _marked(lines, at) or _paragraph(lines, at)


def _verbatim(lines: Lines, at: int) -> tuple[Block, int] | None:
    line = lines[at]
    if fence := _FENCE.fullmatch(line):
        end = next((end for end in range(at + 1, len(lines)) if lines[end].strip() == fence[1]), len(lines))
        return Block("code", fence[2], lines[at + 1 : end]), end + 1
    if line.startswith((">>>", "|")) or _BORDER.fullmatch(line):
        end = next((end for end in range(at, len(lines)) if not lines[end]), len(lines))
        language = "pycon" if line.startswith(">>>") else "text"
        return Block("table" if line.startswith("|") else "code", language, lines[at:end]), end
    return None


def _titled(lines: Lines, at: int) -> tuple[Block, int] | None:
    if _is_underlined(lines, at):
        end = at + 2
        while end < len(lines) and not _is_underlined(lines, end):
            end += 1
        return Block("heading", lines[at].rstrip(":"), lines[at + 2 : end]), end
    if heading := _HEADING.fullmatch(lines[at]):
        return Block("heading", heading[1]), at + 1
    if _GOOGLE.fullmatch(lines[at]):
        body, end = indented(lines, at + 1)
        return Block("section", lines[at][:-1], body), end
    return None


def _marked(lines: Lines, at: int) -> tuple[Block, int] | None:
    """A block that starts with a mark, and goes on in indented lines."""
    line = lines[at]
    if not _is_marked(line):
        return None
    body, end = indented(lines, at + 1)
    if directive := _DIRECTIVE.fullmatch(line) or _ADMONITION.fullmatch(line):
        return Block("directive", directive[1].lower(), body, directive[2].strip().strip('"')), end
    if field := _FIELD.fullmatch(line):
        return Block("field", field[1], [field[2] or "", *body]), end
    if bullet := _BULLET.fullmatch(line):
        return Block("item", bullet[1] if bullet[1][0].isdigit() else "-", [bullet[2], *body]), end
    footnote = _FOOTNOTE.fullmatch(line)
    return Block("item", "-", [footnote[1], *body]) if footnote else Block("directive", "comment"), end


def _paragraph(lines: Lines, at: int) -> tuple[Block, int]:
    end = at + 1
    if _TERM.fullmatch(lines[at]) and end < len(lines) and lines[end].startswith(" "):
        body, end = indented(lines, end)
        return Block("term", lines[at], body), end
    while end < len(lines) and _continues(lines, end):
        end += 1
    run = lines[at:end]
    is_laid_out = len(run) > 1 and sum(bool(_LAID_OUT.search(line)) for line in run) > 0.7 * len(run)
    return Block("code", "text", run) if is_laid_out else Block("paragraph", body=run), end


def _continues(lines: Lines, at: int) -> bool:
    line, after_colon = lines[at], lines[at - 1].endswith(":")
    if not line or line.lstrip().startswith((">>>", "```")):
        return False
    if line.startswith(" "):
        return not (after_colon or _is_marked(line.lstrip()))
    return not (_is_marked(line) or _GOOGLE.fullmatch(line) or _is_underlined(lines, at))


def _is_marked(line: str) -> bool:
    return line.startswith(".. ") or any(mark.fullmatch(line) for mark in (_ADMONITION, _FIELD, _BULLET))


def _is_underlined(lines: Lines, at: int) -> bool:
    """A title starts a block, which tells it from a line of a doctest's output."""
    if at + 1 >= len(lines) or not lines[at][:1].strip() or not _RULE.fullmatch(lines[at + 1]):
        return False
    return at == 0 or not lines[at - 1] or bool(_GOOGLE.fullmatch(f"{lines[at]}:"))
