"""`get_docs` for one docset: an entry's text or outline, a part at a time."""

import itertools
import json
from typing import NamedTuple

from stdlore.errors import UsageError
from stdlore.model import PYTHON
from stdlore.query.locate import Target
from stdlore.query.outline import outline, page_list, short_outline
from stdlore.query.pagination import part_end
from stdlore.results.docs import Reading
from stdlore.store.docset import Docset, Place
from stdlore.text import sentences, shorten

_SHARED = "It has no description of its own, so this is the text around it."


class Window(NamedTuple):
    start_index: int = 0
    max_chars: int = 8000


def read_entry(docset: Docset, target: Target, window: Window) -> Reading:
    place = target.place
    text = _table_head(docset, place) + docset.text(place)
    if around := _surroundings(docset, place, text):
        text, target = around, target._replace(note=sentences(target.note, _SHARED))
    # Under 300 characters, an outline would leave no room for the text.
    over = window.start_index == 0 and len(text) > window.max_chars >= 300
    contents = short_outline(docset, place, window.max_chars // 8) if over else None
    note = sentences(target.note, _scattered_members(docset, target))
    return _of_target(docset, target, text, window, note, contents)


def read_outline(docset: Docset, target: Target, window: Window) -> Reading:
    return _of_target(docset, target, outline(docset, target.place, target.name), window, target.note)


def read_page_list(docset: Docset, category: str | None, window: Window) -> Reading:
    return _reading(docset, page_list(docset, category), window, title=f"Pages of {docset.label}", slug="")


def _surroundings(docset: Docset, place: Place, text: str) -> str | None:
    """The manual describes some names in a group, by the paragraph before their bare signatures or the one after."""
    if docset.source != PYTHON or not place.signature_lines or place.parent is None or "\n\n" in text:
        return None
    parent = docset.place(place.parent)
    before = docset.span(place.page, parent.start, place.start).split("\n\n")[:-1]
    after = docset.span(place.page, place.end, parent.end).split("\n\n")[1:]
    return "\n\n".join([*_up_to_prose(before[::-1])[::-1], text, *_up_to_prose(after)])


def _up_to_prose(blocks: list[str]) -> list[str]:
    """Bare signatures, and the paragraph that they lead to."""
    bare = list(itertools.takewhile(lambda block: block.startswith("#") and block.endswith("`"), blocks))
    return bare + [block for block in blocks[len(bare) :][:1] if "```" not in block and not block.startswith("#")]


def _table_head(docset: Docset, place: Place) -> str:
    """A table's row means little without the heads of its columns."""
    if place.kind != "field" or place.parent is None or not docset.text(place).lstrip("> ").startswith("| "):
        return ""
    lines = docset.span(place.page, docset.place(place.parent).start, place.start).split("\n")
    rule = next((at for at in reversed(range(len(lines))) if lines[at].lstrip("> ").startswith("|---|")), 0)
    return f"{lines[rule - 1]}\n{lines[rule]}\n" if rule else ""


def _scattered_members(docset: Docset, target: Target) -> str | None:
    """Most classes' methods are not nested under them, and the reader should know that there are more."""
    place = target.place
    if not target.name or place.kind != "class":
        return None
    members = (named.place for named in docset.members(target.name))
    apart = sum(member.page != place.page or not place.start <= member.start < place.end for member in members)
    return f"{apart} of its members are described elsewhere; `outline` lists them all." if apart else None


def _of_target(
    docset: Docset, target: Target, text: str, window: Window, note: str | None, contents: str | None = None
) -> Reading:
    place = target.place
    named = target.name and target.anchor == target.name
    return _reading(
        docset,
        text,
        window._replace(max_chars=window.max_chars - (len(json.dumps(contents)) if contents else 0)),
        title=shorten(target.anchor if named else place.title, 200),
        slug=place.slug,
        anchor=target.anchor or None,
        url=docset.url(place.page, target.anchor) or None,
        note=note,
        outline=contents,
    )


def _reading(docset: Docset, text: str, window: Window, **fields: str | None) -> Reading:
    return paged(
        text, window, version=docset.version, source=None if docset.source == PYTHON else docset.source, **fields
    )


def paged(text: str, window: Window, **fields: str | None) -> Reading:
    """One part of a text. `fields` say what the text is."""
    start = window.start_index
    if start and start >= len(text):
        raise UsageError(f"start_index {start} is past the end of this text ({len(text)} characters).", "Start at 0.")
    end = part_end(text, start, window.max_chars)
    whole = {"content": text[start:end], "char_count": len(text), "truncated": end < len(text)}
    return Reading.model_validate(fields | whole | {"next_start_index": end if end < len(text) else None})
