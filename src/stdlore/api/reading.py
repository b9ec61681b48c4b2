"""`get_docs`: find the docset and the entry, add its history, or explain the miss."""

from __future__ import annotations

import dataclasses
import re
from typing import TYPE_CHECKING, NamedTuple

from stdlore.api.routing import Scope, choice_of, healed, third_party_note
from stdlore.errors import NotFoundError
from stdlore.model import PYTHON
from stdlore.project.choice import Choice
from stdlore.query.locate import Target, find_page, locate
from stdlore.query.names import clean_name
from stdlore.query.read import Window, read_entry, read_outline, read_page_list
from stdlore.query.suggestions import near_names, near_slugs
from stdlore.results import noted
from stdlore.results.docs import Reading
from stdlore.store.docset import Docset
from stdlore.text import code_span, sentences, shorten

if TYPE_CHECKING:
    from stdlore.packages.installed import Package

_DOTTED = re.compile(r"\w+(?:\.\w+)*")


class Request(NamedTuple):
    reference: str
    anchor: str | None
    outline: bool
    category: str | None
    window: Window


def get_docs(scope: Scope, request: Request) -> Reading:
    reading = healed(lambda: _answer(scope, request))
    return noted(reading, third_party_note(reading.source))


def history_line(scope: Scope, docset: Docset, name: str | None) -> str | None:
    """Whether a standard library name is absent, deprecated or removed later."""
    if not name or docset.source != PYTHON:
        return None
    from stdlore.history.status import status_line

    return status_line(scope.catalog.docsets(PYTHON), name, docset.version)


def absence(scope: Scope, docset: Docset, reference: str) -> str | None:
    """What the other versions know of something that this one lacks."""
    others = [other for other in scope.catalog.docsets(docset.source) if other is not docset]
    holders = [(other, target) for other in others if (target := _quietly(other, reference))]
    name = next((target.name for _, target in holders if target.name), None) or clean_name(reference)
    versions = ", ".join(other.version for other, _ in holders)
    elsewhere = versions and f"It is documented in {versions}; ask for that version to read it."
    return sentences(history_line(scope, docset, name), elsewhere or None)


def _answer(scope: Scope, request: Request) -> Reading:
    reference = request.reference.strip()
    if not reference.strip("/") or request.category:
        choice = scope.choices()[0]
        return noted(read_page_list(choice.docset, request.category, request.window), choice.note)
    if reference.startswith(("http://", "https://", "docs.python.org/")):
        return _at_url(scope, reference, request)
    name = _wanted_name(reference, request.anchor)
    if package := scope.package(name or clean_name(reference.partition("#")[0])):
        if name and scope.wants_installed(package):
            return _installed(scope, package, name, request)
        return _first(scope, [Choice(scope.edition(package))], reference, request)
    owners = [*map(choice_of, scope.owners(reference))]
    if scope.has_python():
        return _first(scope, scope.choices() + owners, reference, request)
    if name and not owners and scope.source in (None, PYTHON):
        from stdlore.api.direct import read_unbuilt

        return read_unbuilt(scope, name, request.outline, request.window)
    return _first(scope, owners or scope.choices(), reference, request)


def _wanted_name(reference: str, anchor: str | None) -> str | None:
    """The dotted name that a reference means. An anchor is a whole name, as in a hit, or a member's."""
    path, _, fragment = reference.partition("#")
    owner, member = clean_name(path), clean_name((anchor or fragment).strip("# "))
    is_whole = member.partition(".")[0] == owner.partition(".")[0] and ("." in member or member == owner)
    name = member if is_whole else f"{owner}.{member}" if member else owner
    return name if _DOTTED.fullmatch(name) else None


def _first(scope: Scope, choices: list[Choice], reference: str, request: Request) -> Reading:
    for choice in choices:
        if target := locate(choice.docset, reference, request.anchor):
            return _read(scope, choice, target, request)
    raise _miss(scope, choices[-1 if scope.source is None else 0], reference)


def _installed(scope: Scope, package: Package, name: str, request: Request) -> Reading:
    """The package's files answer, then the standard library for what it inherits, then the package's manual."""
    from stdlore.api.direct import read_installed

    try:
        found = read_installed(scope, package, name, request.outline, request.window)
    except NotFoundError as miss:
        manual = None if scope.source else scope.manual_of(package)
        if manual and (target := _quietly(manual, name)):
            return _read(scope, Choice(manual, f"{miss.message} This is from its manual."), target, request)
        raise
    return found if isinstance(found, Reading) else _standard(scope, package, name, found.name, request)


def _standard(scope: Scope, package: Package, asked: str, name: str, request: Request) -> Reading:
    from stdlore.api.direct import read_unbuilt

    note = f"In {package.label}, {code_span(asked)} is the standard library's {code_span(name)}."
    scope = dataclasses.replace(scope, source=PYTHON, version=None)
    if scope.has_python() and (target := _quietly((choice := scope.python()).docset, name)):
        return noted(_read(scope, choice, target, request), note)
    return noted(read_unbuilt(scope, name, request.outline, request.window), note)


def _at_url(scope: Scope, url: str, request: Request) -> Reading:
    choice, path = scope.page_at(url) or (None, "")
    is_indexed = choice and (choice.docset.source == PYTHON or find_page(choice.docset, path.partition("#")[0]))
    if scope.live and not is_indexed:
        from stdlore.sites.live import read_live

        return read_live(scope.catalog, url, request.anchor, request.outline, request.window)
    if choice is None:
        raise NotFoundError("That address is not in any indexed source.", "`stdlore add URL` indexes a site.")
    return _first(scope, [choice], path, request)


def _read(scope: Scope, choice: Choice, target: Target, request: Request) -> Reading:
    reading = (read_outline if request.outline else read_entry)(choice.docset, target, request.window)
    return noted(reading, choice.note, history_line(scope, choice.docset, target.name))


def _miss(scope: Scope, choice: Choice, reference: str) -> NotFoundError:
    docset = choice.docset
    missing = f"The {docset.label} docs have no {code_span(shorten(reference, 120))}."
    if known := absence(scope, docset, reference):
        return NotFoundError(sentences(missing, known, choice.note) or missing)
    path = reference.partition("#")[0]
    near = near_slugs(docset, path) if "/" in path else near_names(docset, clean_name(path)) or near_slugs(docset, path)
    near = near or _best_hits(docset, reference)
    hint = f"Did you mean {', '.join(map(code_span, near))}?" if near else "Try a search."
    uninstalled = scope.why_no_package(clean_name(path)) if docset.source == PYTHON and "/" not in path else None
    return NotFoundError(sentences(missing, uninstalled, choice.note) or missing, hint)


def _best_hits(docset: Docset, reference: str) -> list[str]:
    """For an operator or a topic, which is no name."""
    from stdlore.query.search import Question, search

    return [hit.uri for hit in search([docset], Question(reference, max_results=3, mode="bm25")).hits]


def _quietly(docset: Docset, reference: str) -> Target | None:
    try:
        return locate(docset, reference)
    except NotFoundError:
        return None
