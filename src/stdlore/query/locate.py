"""From what `get_docs` was given (a page, an anchor, a label or a name) to one entry."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from stdlore.errors import NotFoundError
from stdlore.query.names import clean_name, is_python, resolve_name
from stdlore.query.outline import short_outline
from stdlore.slugs import spellings
from stdlore.store.docset import Docset, Named, Place
from stdlore.text import code_span, sentences, shorten

_OUTLINE_LABEL = re.compile(r"^.* `#(.+)`\s*$")
_MOVES = (("library/", "builtins/"), ("builtins/", "library/"))


class Target(NamedTuple):
    place: Place
    anchor: str
    name: str | None = None
    """The Python name that was asked for, when it was one."""
    note: str | None = None


def locate(docset: Docset, reference: str, anchor: str | None = None) -> Target | None:
    """None when nothing has that name. A page that lacks the anchor is an error, which lists its headings."""
    reference, anchor = reference.strip(), (anchor or "").strip("# ")
    path, _, fragment = reference.partition("#")
    anchor = anchor or fragment
    if path and anchor and (page := find_page(docset, path)):  # `license#psf` is the page, not the built-in.
        return _within(docset, Target(page, ""), anchor)
    found = _named_or_page(docset, path or reference)
    return _within(docset, found, anchor) if found and path and anchor else found


def find_page(docset: Docset, path: str) -> Place | None:
    """A page under any spelling of its path, and on either side of the move from library/ to builtins/."""
    slugs = spellings(re.sub(r"^(?:\.{0,2}/)+", "", path.replace("\\", "/")))
    moved = [new + slug.removeprefix(old) for slug in slugs for old, new in _MOVES if slug.startswith(old)]
    return next(filter(None, map(docset.page, dict.fromkeys([path, *slugs, *moved]))), None)


def _named_or_page(docset: Docset, reference: str) -> Target | None:
    if not reference:
        return None
    page = find_page(docset, reference)
    if page and "/" in reference:
        return Target(page, "")
    found = resolve_name(docset, reference)
    if found and (page is None or (is_python(found[0]) and found[0].text == reference)):
        return _named(found, clean_name(reference))
    page = page or find_page(docset, f"library/{reference}")
    return page and Target(page, "")


def _named(found: list[Named], asked: str) -> Target:
    best = found[0]
    spelt = f".{best.text.casefold()}".endswith(f".{asked.casefold()}")
    notes = [] if spelt or not asked[-1:].isalnum() else [f"{code_span(asked)} is described under {_cite(best)}."]
    if others := found[1:]:
        more = f" and {len(others) - 6} more" if len(others) > 6 else ""
        notes.append(f"Others of this name: {', '.join(map(_cite, others[:6]))}{more}.")
    name = (best.text if is_python(best) else None) if spelt else asked
    anchor = best.place.anchor if best.role == "index" else best.anchor
    return Target(best.place, anchor, name, sentences(*notes))


def _cite(named: Named) -> str:
    place = named.place
    return code_span(named.text if is_python(named) else f"{place.slug}#{place.anchor}".rstrip("#"))


def _within(docset: Docset, outer: Target, anchor: str) -> Target:
    anchor, page = _OUTLINE_LABEL.sub(r"\1", unquote(anchor)).strip(" #`"), docset.place(outer.place.page)
    if place := docset.at(page.id, anchor):
        named = next((named for named in docset.named(anchor.removeprefix("module-")) if is_python(named)), None)
        return Target(place, anchor, named.text if named and named.place.id == place.id else None)
    entries = [page, *docset.descendants(page)]
    inner = [place for place in entries if outer.place.id <= place.id <= outer.place.last]
    if place := next((place for place in inner + entries if _words(place.title) == _words(anchor)), None):
        return Target(place, place.anchor)
    for name in filter(None, [outer.name and f"{outer.name}.{anchor}", anchor]):
        # An API's anchor still names it after it has moved to another page.
        found = resolve_name(docset, name)
        if found := [named for named in found if named.place.page == page.id or (named.text == name and "." in name)]:
            return _named(found, clean_name(name))
    if members := [place for place in entries if place.title.endswith(f".{clean_name(anchor)}")]:
        return Target(members[0], members[0].anchor, members[0].title)
    missing = f"{page.slug} in {docset.label} has no anchor or heading {code_span(shorten(anchor, 100))}."
    raise NotFoundError(missing, short_outline(docset, page, 4000) or "Leave the anchor out to read the page.")


def _words(title: str) -> list[str] | str:
    """A heading without its number, case and punctuation. One that is all punctuation is kept as it is."""
    return re.findall(r"\w+", re.sub(r"^\d+(\.\d+)*\.\s", "", title).casefold()) or title
