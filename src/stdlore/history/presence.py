"""Weigh the sources to decide in which versions a name exists.

Typeshed's guards are tested against real interpreters, so they come first. The docs correct them where they say
something outright. That a name has no entry in some docset proves nothing.
"""

from stdlore.history import prose
from stdlore.history.dossier import Dossier
from stdlore.history.records import Event, minor_of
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
    said = dossier.stub_says(version)
    if said is None:
        return _by_docs(dossier, version)
    if not said and any(removal.applies_to(version) for removal in _in_news(dossier)):
        return False
    if _is_documented(dossier, version):
        return True
    if not said and _is_contradicted(dossier, version):
        return _by_docs(dossier, version)
    added = dossier.addition
    if added and not dossier.own_entries[-1].is_shared:
        if said and not added.applies_to(version) and dossier.stub_says(typeshed().versions[0]):
            return False
        if not said and added.applies_to(version) and _exists_later(dossier, version) and _owner_has(dossier, version):
            return True
    if not said and _existed_earlier(dossier, version):
        removal = announced_removal(dossier)
        return removal is not None and not removal.applies_to(version)
    return said


def _by_docs(dossier: Dossier, version: str) -> bool | None:
    if _is_documented(dossier, version):
        return True
    owner, added, removal = (
        dossier.owner and dossier.owner.exists(version),
        dossier.addition,
        announced_removal(dossier),
    )
    if owner is False or (added and not added.applies_to(version)) or (removal and removal.applies_to(version)):
        return False
    known = [version_key(entry.version) for entry in dossier.own_entries]
    if known and version_key(version) < known[0]:
        # CPython marks what is new, so an entry that appears without such a note describes something older.
        return True if added or owner or dossier.name not in _modules(dossier) else None
    if removal or (dossier.owner and dossier.owner.removed and _lasted_until(dossier, dossier.owner.removed)):
        return True if known or (removal and _just_before(version, removal)) else None
    return None


def _is_contradicted(dossier: Dossier, version: str) -> bool:
    """Whether the docs have shown typeshed wrong on this side of the documented versions, or have a later plan."""
    plans = (notice.version for notice in dossier.notices if notice.kind == "pending" and notice.is_subject)
    if version_key(dossier.news.version) < version_key(version) < version_key(next(plans, "")):
        return True
    nearest = sorted(
        dossier.own_entries, key=lambda entry: abs(version_key(entry.version)[1] - version_key(version)[1])
    )
    return bool(nearest) and dossier.stub_says(nearest[0].version) is False


def _owner_has(dossier: Dossier, version: str) -> bool:
    return dossier.owner is None or bool(dossier.owner.exists(version))


def _modules(dossier: Dossier) -> list[str]:
    return [entry.named.text for entry in dossier.own_entries if entry.named.role == "py:module"]


def _lasted_until(dossier: Dossier, removal: Event) -> bool:
    """Whether no docset before that removal has dropped the name."""
    before = [version for version in dossier.built if not removal.applies_to(version)]
    return bool(dossier.own_entries) and before[-1:] == [dossier.own_entries[-1].version]


def _just_before(version: str, removal: Event) -> bool:
    return version_key(version) < version_key(minor_of(removal.version))


def _is_documented(dossier: Dossier, version: str) -> bool:
    """Whether it has an entry in that version, or in one before it and one after."""
    known = [version_key(entry.version) for entry in dossier.own_entries]
    return bool(known) and known[0] <= version_key(version) <= known[-1]


def _exists_later(dossier: Dossier, version: str) -> bool:
    return any(map(dossier.stub_says, dossier.versions[dossier.versions.index(version) :]))


def _existed_earlier(dossier: Dossier, version: str) -> bool:
    return any(map(dossier.stub_says, dossier.versions[: dossier.versions.index(version)]))
