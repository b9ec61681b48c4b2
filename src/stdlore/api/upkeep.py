"""Removing, reindexing and validating docsets."""

from collections.abc import Callable, Sequence

from stdlore.errors import NotFoundError, StdloreError, UsageError
from stdlore.model import PYTHON
from stdlore.project.choice import BUILD_FIRST
from stdlore.results.docsets import Check, Checks, Removal
from stdlore.store import validation
from stdlore.store.catalog import Catalog, Shelved
from stdlore.store.docset import Docset
from stdlore.versions import minor_version


def select(catalog: Catalog, name: str) -> list[Shelved]:
    """The docsets that `django`, `django@5.2`, `python@3.12` or just `3.12` means."""
    shelf = catalog.shelf()
    source, at, version = name.strip().lower().partition("@")
    if not at and all(item.source != source for item in shelf):
        try:
            source, version = PYTHON, minor_version(source)
        except UsageError:
            source = ""
    if chosen := [item for item in shelf if item.source == source and version in ("", item.version.lower())]:
        return chosen
    known = ", ".join(f"{item.source}@{item.version}" for item in shelf) or "none"
    raise NotFoundError(f"There is no docset {name[:80]!r}.", f"Docsets: {known}.")


def chosen(catalog: Catalog, names: Sequence[str]) -> list[Docset]:
    """The docsets that the names mean, or all."""
    return [catalog.open(item) for item in _named_or_all(catalog, names)]


def _named_or_all(catalog: Catalog, names: Sequence[str]) -> list[Shelved]:
    if items := [item for name in names for item in select(catalog, name)] or catalog.shelf():
        return list(dict.fromkeys(items))
    raise NotFoundError("There are no docsets.", BUILD_FIRST)


def remove(catalog: Catalog, name: str) -> Removal:
    from stdlore.sites.removal import remove_site

    if labels := remove_site(catalog, name):
        return Removal(removed=labels)
    removed = [gone for item in select(catalog, name) for gone in catalog.remove(item.source, item.version)]
    return Removal(removed=[item.label for item in removed])


def reindex(catalog: Catalog, name: str | None) -> Checks:
    from stdlore import indexing
    from stdlore.sources.capacity import cores

    def rebuild(item: Shelved) -> Check:
        docset = indexing.reindex(catalog, item, workers=min(cores(), 4))
        return Check(name=item.label, state="ok", detail=f"{docset.page_count} pages indexed again.")

    return _each(catalog, name, rebuild)


def validate(catalog: Catalog, name: str | None = None) -> Checks:
    def inspect(item: Shelved) -> Check:
        docset = catalog.open(item)
        if problems := validation.problems(docset):
            cure = "Run `stdlore reindex`, and if that fails, build or add it again."
            return Check(name=item.label, state="failed", detail=" ".join(problems), cure=cure)
        if missing := validation.unresolved(docset):
            detail = f"Its inventory lists {len(missing)} names that its pages lack, such as {missing[0]}."
            return Check(name=item.label, state="warning", detail=detail)
        return Check(name=item.label, state="ok", detail=f"{docset.page_count} pages, {docset.symbol_count} symbols.")

    return _each(catalog, name, inspect)


def _each(catalog: Catalog, name: str | None, act: Callable[[Shelved], Check]) -> Checks:
    """One docset's failure does not stop the others."""
    checks = []
    for item in _named_or_all(catalog, [name] if name else []):
        try:
            checks.append(act(item))
        except StdloreError as error:
            checks.append(Check(name=item.label, state="failed", detail=error.message, cure=error.next_step or None))
    return Checks.of(checks)
