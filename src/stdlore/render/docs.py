"""Readings and search hits as Markdown."""

from stdlore.model import PYTHON, label_of
from stdlore.render import markdown, paragraphs
from stdlore.results.docs import Hit, Hits, Reading
from stdlore.text import code_span


@markdown.register
def _reading(reading: Reading) -> str:
    place = f"{reading.slug}#{reading.anchor}" if reading.anchor else reading.slug
    header = " · ".join(filter(None, [label_of(reading.source or PYTHON, reading.version), place and code_span(place)]))
    more = reading.truncated and (
        f"[{reading.next_start_index} of {reading.char_count} characters."
        f" Continue with start_index={reading.next_start_index}.]"
    )
    return paragraphs(header, _quoted(reading.note), reading.outline, reading.content.strip("\n"), more)


@markdown.register
def _hits(result: Hits) -> str:
    sourced = any(hit.source for hit in result.hits)
    header = result.version and not sourced and label_of(result.source or PYTHON, result.version)
    hits = (_hit(rank, hit) for rank, hit in enumerate(result.hits, 1))
    return paragraphs(header, _quoted(result.note), *hits)


def _hit(rank: int, hit: Hit) -> str:
    source = f", {label_of(hit.source, hit.version)}" if hit.source else ""
    signatures = [code_span(signature) for signature in (hit.signature or "").splitlines()]
    lines = [f"**{hit.title}**" if " " in hit.title else code_span(hit.title), *signatures]
    lines[0] = f"{rank}. {lines[0]} ({hit.kind}{source}) {code_span(hit.uri)}"
    lines += filter(None, [hit.note, hit.snippet])
    return "\n".join(lines).replace("\n", "\n   ")


def _quoted(note: str | None) -> str | None:
    return note and f"> {note}"
