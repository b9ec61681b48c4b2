"""A name's history in one line."""

import functools
from collections.abc import Sequence

from stdlore.history.records import Event, Timeline, backport_list
from stdlore.store.derived import history_key, recall, remember
from stdlore.store.docset import Docset


def status_line(docsets: Sequence[Docset], name: str, version: str) -> str | None:
    """Only when it matters to someone on that version: the name is missing there, or is deprecated, or goes later."""
    kept = _kept_lines(version, history_key(docsets))
    docset = next((docset for docset in docsets if docset.version == version), None)
    if kept is not None and docset and any(named.role.startswith("py:") for named in docset.named(name)):
        return kept.get(name)
    return work_out_line(docsets, name, version)


def keep_lines(docsets: Sequence[Docset], names: Sequence[str]) -> None:
    """`names` are all the documented ones that may have a line. Lookups and searches then load no stubs."""
    for docset in docsets:
        lines = {name: work_out_line(docsets, name, docset.version) for name in names if docset.named(name)}
        remember(f"status-{docset.version}", history_key(docsets), {name: line for name, line in lines.items() if line})
    _kept_lines.cache_clear()


@functools.lru_cache(maxsize=8)
def _kept_lines(version: str, key: str) -> dict[str, str] | None:
    return recall(f"status-{version}", key)


def work_out_line(docsets: Sequence[Docset], name: str, version: str) -> str | None:
    from stdlore.history.timeline import lifetime

    history = lifetime(docsets, name)
    exists = history and history.exists(version)
    if history is None or exists is None:
        return None
    if not exists:
        return f"`{history.name}` is not in {version}{absence(history, version)}"
    if release := history.added and history.added.first_release(version):
        return f"`{history.name}` needs {release} or later."
    return decline(history, version)


def absence(history: Timeline, version: str) -> str:
    """The end of a sentence that says that the name is missing."""
    if history.removed and history.removed.applies_to(version):
        return f": it was removed in {history.removed.version}. {history.replacement}".rstrip()
    return f": it was added in {releases(history.added)}. {history.workaround}".rstrip() if history.added else "."


def decline(history: Timeline, version: str) -> str | None:
    """What lies ahead of a name that the version has."""
    deprecated, removed = history.deprecated, history.removed
    if deprecated and deprecated.withdrawn:
        return withdrawal(history.name, deprecated) if deprecated.applies_to(version) else None
    fates = [_deprecation(deprecated, version)] if deprecated else []
    if removed:
        fates.append(f"is removed in {removed.version}")
    elif deprecated and deprecated.removal:
        fates.append(f"will be removed in {deprecated.removal}")
    return f"`{history.name}` {' and '.join(fates)}. {history.replacement}".rstrip() if fates else None


def withdrawal(name: str, deprecation: Event) -> str:
    return (
        f"`{name}` was deprecated in {deprecation.version}, but the {deprecation.withdrawn} docs no longer deprecate it"
        " or plan its removal."
    )


def releases(event: Event) -> str:
    """Its version, with the older releases that got it too."""
    return f"{event.version} (also in {backport_list(event.backports)})" if event.backports else event.version


def _deprecation(event: Event, version: str) -> str:
    what = "is soft-deprecated" if event.kind == "soft-deprecated" else "is deprecated"
    return f"{what} {'since' if event.applies_to(version) else 'from'} {event.version}" if event.version else what
