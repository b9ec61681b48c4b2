"""`compare_versions` and `whatsnew_for_version`: resolve the arguments, then ask history through the cache."""

import dataclasses

from stdlore.api.routing import ALL, Scope
from stdlore.history import compare, whatsnew
from stdlore.model import PYTHON
from stdlore.query.names import clean_name
from stdlore.results.history import Comparison, WhatsNew
from stdlore.store.cache import ResultCache
from stdlore.store.docset import Docset
from stdlore.versions import LATEST, minor_version


def compare_versions(scope: Scope, symbol: str, v1: str | None, v2: str | None, cache: ResultCache) -> Comparison:
    docsets, name = _versions_of(scope, symbol), clean_name(symbol)
    if not docsets or docsets[0].source == PYTHON:
        v1, v2 = _python_version(scope, v1), _python_version(scope, v2)
    return cache.fetch(Comparison, (name, v1, v2), docsets, lambda: compare.compare_versions(docsets, name, v1, v2))


def whatsnew_for_version(
    scope: Scope, kind: str | None, module: str | None, start_index: int, max_sections: int, cache: ResultCache
) -> WhatsNew:
    docsets = scope.catalog.docsets(PYTHON)
    arguments = (_python_version(scope, scope.version) or scope.python().docset.version, kind, module)
    page = (start_index, max_sections)
    return cache.fetch(
        WhatsNew, (arguments, page), docsets, lambda: whatsnew.whatsnew_for_version(docsets, *arguments, *page)
    )


def _versions_of(scope: Scope, symbol: str) -> list[Docset]:
    """Every indexed version of the source that the symbol belongs to."""
    if scope.source not in (None, PYTHON, ALL):
        return scope.catalog.docsets(scope.choices()[0].docset.source)
    owners = scope.owners(symbol)
    return scope.catalog.docsets(owners[0].source if owners else PYTHON)


def _python_version(scope: Scope, written: str | None) -> str | None:
    version = minor_version(written) if written else None
    return dataclasses.replace(scope, version=LATEST).python().docset.version if version == LATEST else version
