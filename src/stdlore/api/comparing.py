"""`compare_versions` and `whatsnew_for_version`: resolve the arguments, then ask history through the cache."""

from __future__ import annotations

import dataclasses
from typing import TYPE_CHECKING

from stdlore.api.routing import ALL, Scope, healed, third_party_note
from stdlore.errors import UsageError
from stdlore.history import compare, whatsnew
from stdlore.model import PYTHON
from stdlore.query.names import clean_name
from stdlore.results import noted
from stdlore.results.history import Comparison, WhatsNew
from stdlore.store.cache import ResultCache
from stdlore.store.docset import Docset
from stdlore.versions import LATEST, minor_version

if TYPE_CHECKING:
    from stdlore.packages.installed import Package


def compare_versions(scope: Scope, symbol: str, v1: str | None, v2: str | None, cache: ResultCache) -> Comparison:
    found = healed(lambda: _compare(scope, clean_name(symbol), v1, v2, cache))
    return noted(found, third_party_note(found.source))


def whatsnew_for_version(
    scope: Scope, kind: str | None, module: str | None, start_index: int, max_sections: int, cache: ResultCache
) -> WhatsNew:
    docsets = scope.catalog.docsets(PYTHON)
    arguments = (_python_version(scope, scope.version) or scope.python().docset.version, kind, module)
    page = (start_index, max_sections)
    return cache.fetch(
        WhatsNew, (arguments, page), docsets, lambda: whatsnew.whatsnew_for_version(docsets, *arguments, *page)
    )


def _compare(scope: Scope, name: str, v1: str | None, v2: str | None, cache: ResultCache) -> Comparison:
    docsets = _versions_of(scope, name)
    if not docsets or docsets[0].source == PYTHON:
        v1, v2 = _python_version(scope, v1), _python_version(scope, v2)
    return cache.fetch(Comparison, (name, v1, v2), docsets, lambda: compare.compare_versions(docsets, name, v1, v2))


def _package_versions(scope: Scope, package: Package) -> list[Docset]:
    """Those of the installed package, or else those of its manual."""
    from stdlore.packages.docsets import editions

    manual = None if scope.source else scope.manual_of(package)
    for docsets in (editions(package), scope.catalog.docsets(manual.source) if manual else []):
        if len(docsets) > 1:
            return docsets
    raise UsageError(
        f"Comparing takes two versions, and only {package.label} is indexed.",
        "Look up one of its names in a project that has another version, then ask again.",
    )


def _versions_of(scope: Scope, symbol: str) -> list[Docset]:
    """Every indexed version of the source that the symbol belongs to."""
    if package := scope.package(symbol):
        return _package_versions(scope, package)
    if scope.source not in (None, PYTHON, ALL):
        return scope.catalog.docsets(scope.choices()[0].docset.source)
    owners = scope.owners(symbol)
    return scope.catalog.docsets(owners[0].source if owners else PYTHON)


def _python_version(scope: Scope, written: str | None) -> str | None:
    version = minor_version(written) if written else None
    return dataclasses.replace(scope, version=LATEST).python().docset.version if version == LATEST else version
