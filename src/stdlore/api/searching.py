"""`search_docs`: route the query, search, and add what history knows."""

import re

from stdlore.api.reading import absence, history_line
from stdlore.api.routing import Scope
from stdlore.model import PYTHON
from stdlore.project.choice import Choice
from stdlore.query.names import clean_name, documented, resolve_name
from stdlore.query.search import Question, search
from stdlore.results.docs import Hit, Hits
from stdlore.store.cache import ResultCache
from stdlore.store.docset import Docset
from stdlore.text import sentences

_QUALIFIED = re.compile(r"(?<![\w.])[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+")


def search_docs(scope: Scope, question: Question, cache: ResultCache) -> Hits:
    choices = _routed(scope, question.query)
    docsets = [choice.docset for choice in choices]
    arguments = (question, [docset.build_id for docset in docsets])
    found = cache.fetch(Hits, arguments, scope.catalog.docsets(PYTHON), lambda: _search(scope, docsets, question))
    notes = [choice.note for choice in choices]
    return found.model_copy(update={"note": sentences(*notes, found.note)}) if any(notes) else found


def _routed(scope: Scope, query: str) -> list[Choice]:
    """A qualified name that another source documents sends the query there."""
    for name in _QUALIFIED.findall(clean_name(query))[:3]:
        if owners := scope.owners(name):
            return [Choice(owners[0])]
    return scope.choices()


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
    return Hits(hits=hits, version=found.version, note=sentences(note, found.note))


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
