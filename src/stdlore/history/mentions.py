"""Where What's New speaks of a name. Not every change gets a version note, so "unchanged" comes with these."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stdlore.history import prose
from stdlore.history.span import Span
from stdlore.store.docset import Docset, Place
from stdlore.text import first_sentence, without_links
from stdlore.versions import version_key

_SILENT_SECTIONS = r"(?i)c api|summary|deprecat|remov|optimi|faster|build|bytecode"


class Mention(NamedTuple):
    version: str
    uri: str
    text: str


def mentions(docset: Docset, name: str, span: Span) -> Iterator[Mention]:
    """The bullets that have the name in their first sentence, in full or under the heading of its module."""
    module, _, short = name.rpartition(".")
    for version in (f"3.{minor + 1}" for minor in range(version_key(span.old)[1], version_key(span.new)[1])):
        for section, text in _sections(docset, version) if module else ():
            for opening in _openings(text, short) if short in text else ():
                if _speaks_of(opening, name, section.title):
                    yield Mention(version, f"{section.slug}#{section.anchor}", opening)


def _speaks_of(sentence: str, name: str, heading: str) -> bool:
    """Of the name or one of its members, and not as a likeness for something else."""
    written = prose.names_in(re.split(r"similar to|consistent with|instead of|e\.g\.|\blike\b", sentence)[0])
    full = (found if found.startswith(f"{heading}.") else f"{heading}.{found}" for found in written)
    return any(f"{found}.".startswith(f"{name}.") for found in (*written, *full))


def _openings(text: str, word: str) -> Iterator[str]:
    bullets = (line.removeprefix("- ") for line in text.splitlines() if word in line and line.startswith("- "))
    return (first_sentence(prose.plain(without_links(bullet))) for bullet in bullets)


def _sections(docset: Docset, version: str) -> list[tuple[Place, str]]:
    pages = docset.memo(_pages_read)
    if version not in pages and (page := docset.page(f"whatsnew/{version}")):
        pages[version] = list(_read(docset, page))
    return pages.get(version, [])


def _pages_read(_: Docset) -> dict[str, list[tuple[Place, str]]]:
    return {}


def _read(docset: Docset, page: Place) -> Iterator[tuple[Place, str]]:
    markdown, skip_to = docset.text(page), 0
    sections = [place for place in docset.descendants(page) if place.kind == "section"]
    for section, following in zip(sections, [*sections[1:], None], strict=True):
        if section.parent == page.id and re.search(_SILENT_SECTIONS, section.title):
            skip_to = section.last
        if section.id > skip_to:
            yield section, markdown[section.start : following.start if following else section.end]
