"""A package's long description as Markdown, within a budget."""

import re

from markdown_it import MarkdownIt

from stdlore import readers
from stdlore.errors import SourceError
from stdlore.model import Page
from stdlore.packages.metadata import Metadata
from stdlore.packages.rest import rest_to_html
from stdlore.text import fenced, printable

MAX_SOURCE_CHARS = 20_000
"""Enough to fill any budget. Both parsers take more than linear time on odd text."""

_MOST_MARKS = 800
_MOST_DEFINITIONS = 300
_DEFINITION = re.compile(
    r"^(?:\.\. _[^\n]{1,100}: \S{1,300}|\.\. \|[^\n]{1,300}|\[[^\n\]]{1,100}\]: \S{1,300})$", re.MULTILINE
)


def readme_markdown(metadata: Metadata, budget: int) -> tuple[str, bool]:
    """The README in at most `budget` bytes, counting two more for each line, and whether that is all of it."""
    source = printable(metadata.description)
    start, rest = source[:MAX_SOURCE_CHARS], source[MAX_SOURCE_CHARS:]
    # Links are often defined at the very end.
    definitions = _DEFINITION.findall(rest)[:_MOST_DEFINITIONS]
    try:
        markdown = _convert("\n\n".join([start, *definitions]), metadata.description_type).strip()
    except (RecursionError, SourceError):
        markdown = fenced(start)
    kept = _cut(markdown, budget)
    return kept, kept == markdown and not rest


def _convert(source: str, media_type: str) -> str:
    is_markdown = media_type == "text/markdown"
    if media_type == "text/plain" or not (is_markdown or _suits_docutils(source)):
        return fenced(source.strip())
    # Core metadata says that a description of no stated type is reST.
    html = _markdown_parser().render(source) if is_markdown else rest_to_html(source)
    return readers.read(Page("readme", "html", html)).markdown


def _suits_docutils(source: str) -> bool:
    """Its time is quadratic in the unclosed marks of a paragraph, and it drops a document that has a huge line."""
    return all(len(line) < 10_000 for line in source.splitlines()) and all(
        sum(map(paragraph.count, "*`|_")) <= _MOST_MARKS for paragraph in re.split(r"\n[ \t]*\n", source)
    )


def _markdown_parser() -> MarkdownIt:
    return MarkdownIt("commonmark").enable(["table", "strikethrough"])


def _cut(markdown: str, budget: int) -> str:
    """Keep whole blocks, or the start of one where those fill less than half of the budget."""
    if _size(markdown) <= budget:
        return markdown
    start = markdown.replace("\n", "\0\0\n").encode()[: budget - 20].decode(errors="ignore").replace("\0", "")
    blocks = [token for token in _markdown_parser().parse(start) if token.level == 0 and token.map]
    while len(blocks) > 1 and blocks[-2].type == "heading_open":
        blocks.pop()
    last = blocks[-1]
    whole = "\n".join(start.split("\n")[: last.map[0] if last.map else 0]).rstrip()
    if _size(whole) >= budget / 2:
        return whole
    return f"{start.rstrip()}\n{last.markup}" if last.type == "fence" else start.rstrip() + "…"


def _size(markdown: str) -> int:
    return len(markdown.encode()) + 2 * markdown.count("\n")
