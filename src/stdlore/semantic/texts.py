"""The texts that stand for a docset's entries."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from stdlore.model import PYTHON
from stdlore.store.docset import Docset, Place
from stdlore.store.phrasings import phrasings_of
from stdlore.store.vectors import pages_with_entries
from stdlore.text import shorten, without_links

PASSAGE_CHARS = 480
PASSAGES = 3
MANUAL_PASSAGES = 1
"""The Python manual has phrasings. Beside those, a second text for each entry costs time and finds no more."""

# Code, headings and stock remarks say little of what an entry is for, and their wording differs between versions.
_NOT_PROSE = re.compile(
    r"^[ >]*(?:(`{3,}).*?^[ >]*\1`*$|(?:#+ |\*\*Source code|Availability: |Raises an auditing event|Part of the "
    r"|(?:New|Added|Changed) in version|Return value: )[^\n]*)",
    re.MULTILINE | re.DOTALL,
)
_MARKUP = re.compile(r"[`*|>]+|-{3,}")


class Text(NamedTuple):
    entry: int
    text: str


class Texts(NamedTuple):
    own: list[Text]
    phrasings: list[Text]


def texts_of(docset: Docset) -> Texts:
    count = MANUAL_PASSAGES if docset.source == PYTHON else PASSAGES
    own = [
        Text(place.id, text)
        for markdown, places in pages_with_entries(docset)
        for place, body in _own_markdown(markdown, places)
        for text in _describe(place, body, count)
    ]
    return Texts(own, list(map(Text._make, phrasings_of(docset))))


def _own_markdown(markdown: str, places: list[Place]) -> Iterator[tuple[Place, str]]:
    """Each entry's text without its children's."""
    cuts = {place.id: [place.start] for place in places}
    for place in places:
        if place.parent in cuts:
            cuts[place.parent] += place.start, place.end
    for place in places:
        edges = [*cuts[place.id], place.end]
        yield place, "\n\n".join(markdown[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _describe(place: Place, markdown: str, count: int) -> list[str]:
    title = shorten(place.title, 120)
    prose = _NOT_PROSE.sub("", markdown[: 10 * PASSAGE_CHARS * PASSAGES])
    bodies = list(itertools.islice(_passages(prose), count)) or [_plain(place.summary)]
    return [text for body in bodies if (text := f"{title}: {body}" if body else title.strip())]


def _passages(prose: str) -> Iterator[str]:
    """Runs of whole paragraphs."""
    run = ""
    for paragraph in filter(None, map(_plain, prose.split("\n\n"))):
        if len(run) > PASSAGE_CHARS // 2 and len(run) + len(paragraph) > PASSAGE_CHARS:
            yield shorten(run, PASSAGE_CHARS)
            run = ""
        run = f"{run} {paragraph}".lstrip()
    if run:
        yield shorten(run, PASSAGE_CHARS)


def _plain(markdown: str) -> str:
    return " ".join(_MARKUP.sub("", without_links(markdown)).split())
