"""`search_docs`: route the query, search, and add what history knows."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from stdlore.api.reading import absence, history_line
from stdlore.api.routing import ALL, Scope, choice_of, healed, third_party_note
from stdlore.model import PYTHON
from stdlore.project.choice import Choice
from stdlore.query.names import clean_name, documented, resolve_name
from stdlore.query.search import Question, in_best_mode, search
from stdlore.results import noted
from stdlore.results.docs import Hit, Hits
from stdlore.store.cache import ResultCache
from stdlore.store.docset import Docset
from stdlore.text import sentences

if TYPE_CHECKING:
    from stdlore.packages.installed import Package

_QUALIFIED = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")
_NO_ENTRY = re.compile(r"^[^`]* has no entry `[^`]*`\.\s*")


def search_docs(scope: Scope, question: Question, cache: ResultCache) -> Hits:
    found = healed(lambda: _answer(scope, question, cache))
    return noted(found, third_party_note(*(hit.source for hit in found.hits)))


def _answer(scope: Scope, question: Question, cache: ResultCache) -> Hits:
    """A qualified name that a package or an added source has sends the query there."""
    names = _QUALIFIED.findall(clean_name(question.query))[:3] if scope.source != ALL else []
    for name in names or [""]:
        if (package := scope.package(name)) and (found := _in_package(scope, package, name, question, cache)):
            return found
        if owners := scope.owners(name):
            return _in_docsets(scope, [choice_of(owners[0])], question, cache)
    if scope.source in (None, PYTHON) and not scope.has_python():
        from stdlore.api.direct import search_unbuilt

        return search_unbuilt(scope, question.query, question.max_results)
    return _in_docsets(scope, scope.choices(), question, cache)


def _in_docsets(scope: Scope, choices: list[Choice], question: Question, cache: ResultCache) -> Hits:
    docsets = [choice.docset for choice in choices]

    def cached(question: Question, vectors: list[str]) -> Hits:
        arguments = (question, vectors, [docset.build_id for docset in docsets])
        return cache.fetch(Hits, arguments, scope.catalog.docsets(PYTHON), lambda: _search(scope, docsets, question))

    return noted(in_best_mode(docsets, question, cached), *(choice.note for choice in choices))


def _in_package(scope: Scope, package: Package, name: str, question: Question, cache: ResultCache) -> Hits | None:
    """None when the query only looks as if it named the package, as `pytest.ini` does."""
    from stdlore.api import direct
    from stdlore.packages import docsets

    is_alone, is_installed = name == clean_name(question.query), scope.wants_installed(package)
    named, missing = direct.installed_hit(scope, package, name)
    if not (named or scope.source or is_alone):
        return None
    first = [named] if named and is_installed and is_alone and question.kind in ("auto", "symbol") else []
    if first:
        docsets.prepare(package)
        if docsets.ready_docset(package) is None:
            return Hits(hits=first, note=f"Only this name was looked up: {package.label} is not fully indexed yet.")
    found = _in_docsets(scope, [Choice(scope.edition(package))], question, cache)
    others = [hit for hit in found.hits if not first or not _is_same(hit, first[0])]
    hits = [hit.model_copy(update={"source": scope.address_of(package)}) for hit in first + others]
    missing = missing if is_alone and is_installed else None
    remark = None if first else _unrepeated(found.note) if missing else found.note
    note = sentences(missing, remark, direct.manual_note(scope, package))
    return found.model_copy(update={"hits": hits[: question.max_results], "note": note})


def _is_same(hit: Hit, named: Hit) -> bool:
    """The docset files an object under one of its names only."""
    same_end = hit.title.rpartition(".")[2] == named.title.rpartition(".")[2]
    return hit.title == named.title or (same_end and hit.snippet.startswith(named.snippet[:60] or "\0"))


def _unrepeated(note: str | None) -> str | None:
    """Without the search's own word that a name is missing, when more is known about that."""
    return note and _NO_ENTRY.sub("", note)


def _search(scope: Scope, docsets: list[Docset], question: Question) -> Hits:
    found = search(docsets, question)
    python = next((docset for docset in docsets if docset.source == PYTHON), None)
    if python is None:
        return found
    from stdlore.history.errors import explain_error

    hits = [_with_history(scope, python, hit) for hit in found.hits]
    if explained := explain_error(scope.catalog.docsets(PYTHON), question.query, python.version):
        hits = [explained, *(hit for hit in hits if hit.uri != explained.uri)][: question.max_results]
        return Hits(hits=hits, version=found.version)
    note = _missing_name(scope, python, question.query) if len(docsets) == 1 else None
    remark = found.note if not note else _unrepeated(found.note) if hits else None
    return Hits(hits=hits, version=found.version, note=sentences(note, remark))


def _with_history(scope: Scope, python: Docset, hit: Hit) -> Hit:
    name = (hit.anchor or hit.slug.rpartition("/")[2]).removeprefix("module-")
    if hit.source not in (None, PYTHON) or not documented(python, name):
        return hit
    line = history_line(scope, python, name)
    return hit.model_copy(update={"note": line}) if line else hit


def _missing_name(scope: Scope, python: Docset, query: str) -> str | None:
    name = clean_name(query)
    if not name.replace(".", "").isidentifier() or resolve_name(python, name):
        return None
    known = absence(scope, python, name)
    return known and f"The {python.label} docs have no `{name}`. {known}"
