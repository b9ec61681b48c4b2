"""Weigh the sources to decide in which versions a name exists.

Typeshed's guards are tested against real interpreters, so they come first. The docs correct them where they say
something outright. That a name has no entry in some docset proves nothing.
"""

from stdlore.history import prose
from stdlore.history.dossier import Dossier
from stdlore.history.records import Event, follows
from stdlore.stubs import typeshed
from stdlore.versions import version_key


def presence_of(dossier: Dossier) -> dict[str, bool]:
    judge = _by_stubs if dossier.symbol else _by_docs
    verdicts = {version: judge(dossier, version) for version in dossier.versions}
    return {version: verdict for version, verdict in verdicts.items() if verdict is not None}


def announced_removal(dossier: Dossier) -> Event | None:
    """The docs' own word that the name is gone, unless a docset from then on still documents it."""
    said = [*_in_news(dossier), *_in_notes(dossier)]
    last_seen = version_key(dossier.own_entries[-1].version) if dossier.own_entries else ()
    return next((event for event in said if version_key(event.version) > last_seen), None)


def _in_news(dossier: Dossier) -> list[Event]:
    notices = (notice for notice in dossier.notices if notice.kind == "removed" and notice.is_subject)
    return [Event("removed", notice.version, notice.text, dossier.news.evidence(notice)) for notice in notices]


def _in_notes(dossier: Dossier) -> list[Event]:
    """A planned removal counts once a docset of that version, or a later one, is there to show it."""
    newest = version_key(dossier.built[-1]) if dossier.built else ()
    return [
        Event("removed", note.removal, "", entry.evidence)
        for entry in dossier.entries[-1:]
        for note in entry.notes
        if note.removal and version_key(note.removal) <= newest and not prose.deprecates_a_use(note.text, dossier.name)
    ]


def _by_stubs(dossier: Dossier, version: str) -> bool | None:
    match dossier.stub_says(version):
        case True:
            return version in dossier.documented or not _is_too_early(dossier, version)
        case False:
            return _despite_stubs(dossier, version)
        case None:
            return _by_docs(dossier, version)


def _is_too_early(dossier: Dossier, version: str) -> bool:
    """Whether the docs date it later, and typeshed has no guard of its own for it."""
    added = _sure_addition(dossier)
    return bool(added and not added.applies_to(version) and dossier.stub_says(typeshed().versions[0]))


def _despite_stubs(dossier: Dossier, version: str) -> bool | None:
    if any(removal.applies_to(version) for removal in _in_news(dossier)):
        return False
    if version in dossier.documented or _is_contradicted(dossier, version):
        return _by_docs(dossier, version)
    position = dossier.versions.index(version)
    if any(map(dossier.stub_says, dossier.versions[:position])):
        removal = announced_removal(dossier)
        return removal is not None and not removal.applies_to(version)
    added = _sure_addition(dossier)
    return bool(added and added.applies_to(version) and (dossier.owner is None or dossier.owner.exists(version)))


def _sure_addition(dossier: Dossier) -> Event | None:
    """In an entry that several names share, a note may be about only some of them."""
    return dossier.addition if dossier.addition and not dossier.own_entries[-1].is_shared else None


def _by_docs(dossier: Dossier, version: str) -> bool | None:
    if version in dossier.documented:
        return True
    added, removal = dossier.addition, announced_removal(dossier)
    has_owner = dossier.owner and dossier.owner.exists(version)
    if has_owner is False or (added and not added.applies_to(version)) or (removal and removal.applies_to(version)):
        return False
    if not dossier.own_entries:
        return True if removal and follows(removal.version, version) else None
    first = dossier.own_entries[0]
    if version_key(version) < version_key(first.version):
        # CPython marks what is new, so an entry that appears without such a note describes something older.
        is_builtin = first.named.role in {"py:data", "py:function"} and "." not in dossier.name
        return True if added or has_owner or is_builtin else None
    gone = dossier.owner and dossier.owner.removed
    return True if removal or (gone and _lasted_until(dossier, gone)) else None


def _is_contradicted(dossier: Dossier, version: str) -> bool:
    """Whether the docs have shown typeshed wrong on this side of the documented versions, or have a later plan."""
    plans = (notice.version for notice in dossier.notices if notice.kind == "pending" and notice.is_subject)
    if version_key(dossier.news.version) < version_key(version) < version_key(next(plans, "")):
        return True
    nearest = sorted(
        dossier.own_entries, key=lambda entry: abs(version_key(entry.version)[1] - version_key(version)[1])
    )
    return bool(nearest) and dossier.stub_says(nearest[0].version) is False


def _lasted_until(dossier: Dossier, removal: Event) -> bool:
    """Whether no docset before that removal has dropped the name."""
    before = [version for version in dossier.built if not removal.applies_to(version)]
    return bool(dossier.own_entries) and before[-1:] == [dossier.own_entries[-1].version]
