"""Outlines: a page's sections, a module's or class's members, a source's pages."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from stdlore.errors import NotFoundError
from stdlore.model import PYTHON
from stdlore.query.names import aliases
from stdlore.query.pagination import fitting
from stdlore.store.docset import Docset, Named, Place
from stdlore.text import code_span, shorten

if TYPE_CHECKING:
    from stdlore.stubs import Symbol

SUMMARY_CHARS = 160
TIGHT_SUMMARY_CHARS = 72


def outline(docset: Docset, place: Place, name: str | None) -> str:
    """Members when a module or class was named and has any, else what lies below the entry."""
    if name and (members := _member_outline(docset, name)):
        return members
    entries = _children(docset, place)
    labels, limit = _labels(entries), _summary_limit(len(entries))
    lines = ["  " * depth + _line(labels[entry.id], entry, limit) for depth, entry in _depths(entries)]
    return "\n".join(lines) or f"{place.title} has no sections or members. {place.summary}".rstrip()


def short_outline(docset: Docset, place: Place, budget: int) -> str | None:
    """One line of the headings below an entry, the deepest left out first when they do not fit."""
    entries = _children(docset, place)
    sections = [entry for entry in entries if entry.kind == "section"] or entries
    labels, nested = _labels(sections), list(_depths(sections))
    line = ""
    for deepest in sorted({depth for depth, _ in nested}, reverse=True):
        line = "; ".join(labels[entry.id] for depth, entry in nested if depth <= deepest)
        if fitting(line, 0, budget) >= len(line):
            break
    return f"Contents, each usable as `anchor`: {shorten(line, fitting(line, 0, budget))}" if line else None


def page_list(docset: Docset, category: str | None = None) -> str:
    """A source's pages by category where it has them, else by top folder."""
    categories, groups = docset.categories(), dict[str, list[str]]()
    for page in docset.pages():
        folder = page.slug.partition("/")[0] if "/" in page.slug else "top level"
        for group in categories.get(page.slug) or ["uncategorised" if categories else folder]:
            groups.setdefault(group, []).append(f"- {code_span(page.slug)} {page.title} ({_size(page)})")
    chosen = [group for group in sorted(groups) if not category or _same(group, category)]
    if not chosen:
        known = shorten(", ".join(sorted(groups)), 2000)
        raise NotFoundError(f"{docset.label} has no category {code_span(category or '')}.", f"It has: {known}.")
    return "\n\n".join(f"## {group}\n\n" + "\n".join(groups[group]) for group in chosen)


def member_groups(docset: Docset, name: str) -> Iterator[tuple[str, list[Named]]]:
    """A name's own members, then those that it inherits, by the owner that the docs give them."""
    seen: set[str] = set()
    for owner in dict.fromkeys([name, *_twins(docset, name), *_bases(docset, name)]):
        below = {named.text.removeprefix(f"{owner}."): named for named in docset.members(owner)}
        # `asyncio.loop.run_forever` is listed under asyncio, since there is no `asyncio.loop` to open.
        direct = {member: named for member, named in below.items() if member.rpartition(".")[0] not in below}
        if members := [named for member, named in direct.items() if member not in seen]:
            yield owner, members
        seen.update(direct)


def _twins(docset: Docset, name: str) -> list[str]:
    """Classes that share one definition, and whose members the docs give once: set and frozenset."""
    places = [named.place for named in docset.named(name) if named.role == "py:class"]
    shared = places and len(places[0].signatures) > 1 and not docset.members(name)
    return [entry.title.rpartition(".")[0] for entry in docset.descendants(places[0])[:1]] if shared else []


def _bases(docset: Docset, name: str) -> list[str]:
    symbol = _stub_class(docset, name)
    classes = symbol.mro() if symbol else []
    found = (next(aliases(docset, cls.names), None) for cls in classes if cls.name != "builtins.object")
    return [named.text for named in found if named]


def _member_outline(docset: Docset, name: str) -> str:
    groups, own = list(member_groups(docset, name)), {name, *_twins(docset, name)}
    limit = _summary_limit(sum(len(members) for _, members in groups))
    parts = []
    for owner, members in groups:
        parts.append(f"Members of {code_span(name)}:" if owner in own else f"Inherited from {code_span(owner)}:")
        parts.append("\n".join(_line(_member_label(owner, named), named.place, limit) for named in members))
    listed = {named.text.rpartition(".")[2] for _, members in groups for named in members}
    if others := [code_span(member) for member in _stub_members(docset, name) if member not in listed]:
        parts.append(f"With no entry of their own, according to typeshed: {shorten(', '.join(others), 1500)}.")
    return "\n\n".join(parts)


def _stub_members(docset: Docset, name: str) -> list[str]:
    """A class's public members, since the docs give some, such as `list.append`, only in a table."""
    cls = _stub_class(docset, name)
    members = cls.members().items() if cls else ()
    return [member for member, symbol in members if member[0] != "_" and symbol.exists(docset.version)]


def _stub_class(docset: Docset, name: str) -> "Symbol | None":
    if docset.source != PYTHON:
        return None
    from stdlore.stubs import typeshed

    symbol = typeshed().find(name)
    return symbol if symbol and symbol.kind == "class" else None


def _member_label(owner: str, named: Named) -> str:
    call = "()" if named.role.endswith(("function", "method")) else ""
    return code_span(named.text.removeprefix(f"{owner}.") + call)


def _children(docset: Docset, place: Place) -> list[Place]:
    """All sections below an entry, with the definitions that are not a part of another one. Fields would crowd
    sections out, so they are listed only where there are none."""
    entries = docset.descendants(place)
    containers = {place.id, *(entry.id for entry in entries if entry.kind == "section")}
    listed = [
        entry for entry in entries if entry.parent in containers and (entry.kind != "field" or len(containers) == 1)
    ]
    crowded = place.kind == "page" and len(listed) > 80 and len(containers) > 3
    return [entry for entry in listed if entry.kind == "section"] if crowded else listed


def _depths(entries: Iterable[Place]) -> Iterator[tuple[int, Place]]:
    depths: dict[int | None, int] = {}
    for entry in entries:
        depths[entry.id] = depths.get(entry.parent, -1) + 1
        yield depths[entry.id], entry


def _labels(entries: list[Place]) -> dict[int, str]:
    """Heading text serves as an anchor, so the id is given only where the text repeats."""
    repeats = Counter(entry.title.casefold() for entry in entries)
    return {
        entry.id: (code_span(entry.title) if entry.signature_lines else entry.title)
        + (f" {code_span('#' + entry.anchor)}" if repeats[entry.title.casefold()] > 1 else "")
        for entry in entries
    }


def _line(label: str, place: Place, limit: int) -> str:
    return f"- {label} ({_size(place)}) {shorten(place.summary, limit)}".rstrip()


def _summary_limit(lines: int) -> int:
    return SUMMARY_CHARS if lines <= 45 else TIGHT_SUMMARY_CHARS


def _size(place: Place) -> str:
    """In characters, the unit of `max_chars`."""
    size = place.end - place.start
    return f"{size / 1000:.1f}k" if size < 10_000 else f"{size // 1000}k"


def _same(group: str, category: str) -> bool:
    return group.casefold().replace("_", " ") == category.casefold().removeprefix("category:").replace("_", " ").strip(
        "/"
    )
