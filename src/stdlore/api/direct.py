"""Readings and hits straight from source files: an installed package's, or the interpreter's before any build."""

from stdlore.api.routing import Scope
from stdlore.errors import NotFoundError, StoreError
from stdlore.packages import answers, docsets
from stdlore.packages.answers import Answer, Standard
from stdlore.packages.installed import Package
from stdlore.project.choice import BUILD_FIRST
from stdlore.query.locate import locate
from stdlore.query.names import clean_name
from stdlore.query.read import Window, paged
from stdlore.results.docs import Hit, Hits, Reading
from stdlore.text import sentences, shorten

_UNBUILT = "No Python docs are indexed yet."
_FULL_MANUAL = "Run `stdlore build-index` once for the full manual."


def read_installed(scope: Scope, package: Package, name: str, outline: bool, window: Window) -> Reading | Standard:
    is_whole = package.distribution.holds(name) or not scope.source
    found = answers.answer(package, name if is_whole else _in_full(package, name), as_outline=outline)
    if isinstance(found, Standard):
        return found
    docsets.prepare(package)
    fields = {"source": scope.address_of(package), "version": package.distribution.version}
    note = sentences(found.note, manual_note(scope, package))
    return paged(found.text, window, title=found.name, slug=found.slug, anchor=found.name, note=note, **fields)


def installed_hit(scope: Scope, package: Package, name: str) -> tuple[Hit | None, str | None]:
    """The hit for a whole name, or else what there is to say about that name."""
    if not package.distribution.holds(name):
        return None, None
    try:
        found = answers.answer(package, name)
    except NotFoundError as miss:
        return None, str(miss)
    if isinstance(found, Standard):
        return None, f"`{name}` is the standard library's `{found.name}`."
    return _hit(found, package.distribution.version, scope.address_of(package)), None


def manual_note(scope: Scope, package: Package) -> str | None:
    manual = scope.manual_of(package)
    return manual and f"Its manual is the source `{manual.source}`" + (
        f" ({manual.version})." if manual.version else "."
    )


def read_unbuilt(scope: Scope, name: str, outline: bool, window: Window) -> Reading:
    from stdlore.packages import unbuilt

    version = unbuilt.python_version(scope.version, scope.folder)
    is_unbuilt = not scope.has_python()
    try:
        found = unbuilt.answer(name, version, scope.folder, as_outline=outline)
    except NotFoundError as error:
        missing = sentences(_UNBUILT, error.message, scope.why_no_package(name), error.next_step)
        raise NotFoundError(missing or "", _FULL_MANUAL) if is_unbuilt else error from None
    note = sentences(_UNBUILT, found.note, _FULL_MANUAL) if is_unbuilt else found.note
    return paged(found.text, window, title=found.name, slug=found.name, version=version, note=note)


def search_unbuilt(scope: Scope, query: str, limit: int) -> Hits:
    from stdlore.packages import unbuilt

    version = unbuilt.python_version(scope.version, scope.folder)
    names = unbuilt.search_names(clean_name(query), version, limit)
    if not names:
        raise StoreError(f"{_UNBUILT} Until then only names can be searched, and none matches.", BUILD_FIRST)
    found = (unbuilt.answer(name, version, scope.folder) for name in names)
    hits = [_hit(answer, version, None, 1 / rank) for rank, answer in enumerate(found, 1)]
    note = f"{_UNBUILT} These are names from typeshed's stubs, with the interpreter's docstrings. {_FULL_MANUAL}"
    return Hits(hits=hits, version=version, note=note)


def _in_full(package: Package, name: str) -> str:
    """`Client.get` as `httpx.Client.get`. Only a name that no outermost module has needs the whole package."""
    candidates = [f"{module}.{name}" for module in package.distribution.modules]
    for candidate in candidates[:8]:
        try:
            answers.answer(package, candidate)
        except NotFoundError:
            continue
        return candidate
    target = locate(docsets.docset_of(package), name)
    return (target.name or target.place.title) if target else candidates[0]


def _hit(found: Answer, version: str, source: str | None, score: float = 1) -> Hit:
    anchor = found.name if found.slug != found.name else None
    return Hit(
        uri=f"{found.slug}#{anchor}" if anchor else found.slug,
        title=found.name,
        kind=found.entry.kind.replace("page", "module"),
        snippet=found.entry.summary,
        score=round(score, 2),
        version=version,
        slug=found.slug,
        anchor=anchor,
        signature=shorten("\n".join(found.entry.signatures), 600) or None,
        source=source,
    )
