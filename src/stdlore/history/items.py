"""The Markdown of a section as a tree of its bullets, paragraphs and table rows."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from stdlore.store.docset import Docset, Place
from stdlore.text import without_links

_BULLET = re.compile(r"(?:-|\d+\.) ")


@dataclass(slots=True)
class Item:
    paragraphs: list[str]
    parent: "Item | None" = None
    lead: str = ""
    """The paragraph of the parent that introduces it."""
    cells: list[str] = field(default_factory=list)
    children: list["Item"] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(self.paragraphs)

    def lineage(self) -> Iterator["Item"]:
        yield self
        if self.parent:
            yield from self.parent.lineage()


def sections_of(docset: Docset, page: Place) -> Iterator[tuple[Place, list[str], str]]:
    """Each section of a page, with the headings that lead to it and its text up to its first subsection."""
    markdown = docset.text(page)
    sections = [place for place in docset.descendants(page) if place.kind == "section"]
    headings: dict[int | None, list[str]] = {}
    for section, following in itertools.zip_longest(sections, sections[1:]):
        path = headings[section.id] = [*headings.get(section.parent, []), section.title]
        end = min(following.start, section.end) if following else section.end
        yield section, path, markdown[section.start - page.start : end - page.start]


def items_of(markdown: str) -> list[Item]:
    """Every item in reading order. Headings and code blocks are left out."""
    items: list[Item] = []
    bullets: list[tuple[int, Item]] = []
    for indent, line in _lines(markdown):
        while bullets and bullets[-1][0] >= indent:
            bullets.pop()
        parent = bullets[-1][1] if bullets else None
        bullet = _BULLET.match(line)
        if parent and not bullet and not line.startswith("|"):
            parent.paragraphs.append(line)
            continue
        items.append(_item(line[bullet.end() :] if bullet else line, parent))
        if bullet:
            bullets.append((indent, items[-1]))
    return items


def _item(line: str, parent: Item | None) -> Item:
    cells = [cell.strip() for cell in line.strip("|").split(" | ")] if line.startswith("|") else []
    item = Item(
        [", ".join(filter(None, cells)) if cells else line], parent, parent.paragraphs[-1] if parent else "", cells
    )
    if parent:
        parent.children.append(item)
    return item


def _lines(markdown: str) -> Iterator[tuple[int, str]]:
    in_code = False
    for line in markdown.splitlines():
        text = line.lstrip()
        if text.startswith("```"):
            in_code = not in_code
        elif text and not in_code and not text.startswith(("#", "|---")):
            yield len(line) - len(text), without_links(text)
