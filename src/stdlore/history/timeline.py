"""One timeline for each name, from the docsets and typeshed."""

import itertools
from collections.abc import Mapping, Sequence
from typing import get_args

from stdlore.history import prose
from stdlore.history.additions import older_spelling
from stdlore.history.deprecations import deprecations_of, replacement_for
from stdlore.history.dossier import Dossier
from stdlore.history.entries import entries_of
from stdlore.history.notices import notices_of
from stdlore.history.presence import announced_removal, presence_of
from stdlore.history.records import TYPESHED, Event, EventKind, Timeline, follows, minor_of
from stdlore.store.docset import Docset
from stdlore.stubs import typeshed, worlds
from stdlore.versions import version_key

MAX_NAME_CHARS = 200
_MAX_REMEMBERED = 8192
_ORDER = get_args(EventKind)
_PLATFORMS = {"linux": "Linux", "darwin": "macOS", "win32": "Windows"}
_remembered: dict[tuple[object, ...], Timeline | None] = {}


def timeline(docsets: Sequence[Docset], name: str) -> Timeline | None:
    """The history of a full name, or None if nothing shows that it ever existed. `docsets` go oldest first."""
    return _remember(docsets, name, with_changes=True)


def lifetime(docsets: Sequence[Docset], name: str) -> Timeline | None:
    """The timeline without its "changed" events, which take the longest to work out."""
    return _remember(docsets, name, with_changes=False)


def _remember(docsets: Sequence[Docset], name: str, *, with_changes: bool) -> Timeline | None:
    if not name or len(name) > MAX_NAME_CHARS:
        return None
    key = name, with_changes, *(docset.build_id for docset in docsets)
    try:
        return _remembered[key]
    except KeyError:
        if len(_remembered) > _MAX_REMEMBERED:
            _remembered.clear()
    _remembered[key] = found = _build(docsets, name.removeprefix("builtins."), with_changes)
    return found


def _build(docsets: Sequence[Docset], name: str, with_changes: bool) -> Timeline | None:
    symbol, news = typeshed().find(name), notices_of(docsets)
    entries = entries_of(docsets, name, symbol)
    owner = _owner(docsets, name)
    dossier = Dossier(name, symbol, entries, owner, news, tuple(docset.version for docset in docsets))
    if not (symbol or entries or announced_removal(dossier)):
        return _former_alias(dossier)
    presence = presence_of(dossier)
    added, removed = _addition(dossier, presence), _removal(dossier, presence)
    deprecations = deprecations_of(dossier, presence, removed)
    whole = next((event for event in deprecations if event.kind in {"deprecated", "soft-deprecated"}), None)
    if whole and whole.removal and not removed:
        presence = {
            version: has for version, has in presence.items() if version_key(version) < version_key(whole.removal)
        }
    advice = (
        replacement_for(dossier, whole, removed) if whole or removed else added and older_spelling(name, entries, added)
    )
    events = [*filter(None, [added, removed]), *deprecations]
    if with_changes:
        from stdlore.history.changes import changes_of

        events += changes_of(dossier, events)
    return Timeline(
        name,
        entries[-1].named.role.partition(":")[2] if entries else symbol.kind if symbol else "name",
        presence,
        tuple(sorted(events, key=lambda event: (version_key(event.version), _ORDER.index(event.kind)))),
        advice or "",
        _availability(dossier),
        entries[-1].evidence if entries else None,
    )


def _owner(docsets: Sequence[Docset], name: str) -> Timeline | None:
    """The nearest module or class that is known. The `loop` of `asyncio.loop.stop` is only a word in the docs."""
    path = name.rpartition(".")[0]
    return (lifetime(docsets, path) or _owner(docsets, path)) if path else None


def _turn(presence: Mapping[str, bool], to: bool) -> list[str]:
    """The versions in which it comes, or goes, where the version before is known too."""
    pairs = itertools.pairwise(presence)
    return [new for old, new in pairs if presence[old] != presence[new] == to and follows(new, old)]


def _addition(dossier: Dossier, presence: Mapping[str, bool]) -> Event | None:
    noted, inherited = dossier.addition, dossier.owner and dossier.owner.added
    first = next((version for version, has in presence.items() if has), None)
    if first is None or first not in _turn(presence, to=True):
        # It is older than the versions that we can see, so a note that dates it later is about something else.
        return noted if noted and first and noted.applies_to(first) else None
    if noted and first in map(minor_of, (noted.version, *noted.backports)):
        return noted
    if inherited and minor_of(inherited.version) == first:
        return inherited._replace(text="")
    return Event("added", first, "", TYPESHED)


def _removal(dossier: Dossier, presence: Mapping[str, bool]) -> Event | None:
    announced, inherited = announced_removal(dossier), dossier.owner and dossier.owner.removed
    present = [version for version, has in presence.items() if has]
    if not present:
        return announced
    gone = next(
        (version for version in _turn(presence, to=False) if version_key(version) > version_key(present[-1])), None
    )
    mentions = (notice for notice in dossier.notices if (notice.kind, notice.version) == ("removed", gone))
    if mention := next(mentions, None):
        return Event(
            "removed", mention.version, mention.text if mention.is_subject else "", dossier.news.evidence(mention)
        )
    for event in (announced, inherited):
        if event and event.version == gone:
            return event
    return Event("removed", gone, "", TYPESHED) if gone else None


def _former_alias(dossier: Dossier) -> Timeline | None:
    """A name that a package stopped offering for its submodule, when What's New says so without listing them."""
    package = dossier.name.rpartition(".")[0]
    for notice in dossier.news.about([package]):
        if notice.kind == "removed" and "aliases to" in notice.text and f"from the `{package}` module" in notice.text:
            homes = (
                f"{module}.{dossier.short}" for module in typeshed().module_names() if module.startswith(f"{package}.")
            )
            for home in homes:
                if (symbol := typeshed().find(home)) and symbol.exists(typeshed().versions[0]):
                    removed = Event("removed", notice.version, notice.text, dossier.news.evidence(notice))
                    presence = {version: not removed.applies_to(version) for version in dossier.versions}
                    return Timeline(dossier.name, symbol.kind, presence, (removed,), f"Use `{home}`.")
    return None


def _availability(dossier: Dossier) -> str:
    stated = [note.text for entry in dossier.entries[-1:] for note in entry.notes if note.kind == "availability"]
    platforms = worlds.platforms(dossier.symbol.where) if dossier.symbol else worlds.PLATFORMS
    is_limited = len(platforms) < len(worlds.PLATFORMS)
    # Several notes on something that every platform has are about its parameters.
    if len(stated) == 1 or (stated and (is_limited or not dossier.symbol or dossier.symbol.kind == "module")):
        return prose.plain(stated[0].partition("\n")[0]).rstrip(".")
    if is_limited:
        return "not Windows" if platforms == ["linux", "darwin"] else ", ".join(map(_PLATFORMS.__getitem__, platforms))
    return ""
