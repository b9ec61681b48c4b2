"""When the docs say that a name itself was added, and which older releases got it too."""

import re

from stdlore.history import prose
from stdlore.history.entries import Documented
from stdlore.history.notices import Notices
from stdlore.history.records import Event, minor_of
from stdlore.model import Note
from stdlore.store.history import dated_sections
from stdlore.stubs import Symbol, typeshed, worlds
from stdlore.versions import version_key

_NAMED = (
    r"(?:Added (?:the )?)?`(?:\w+\.)*%s(?:\(\))?`(?: (?:support )?(?:was added|property|function|method|constant))?"
)
_INTRO_CHARS = 3000
_ASIDE = r"See |Previously|Before |This \w+ was|Formerly"


def noted_addition(entries: list[Documented], symbol: Symbol | None, news: Notices) -> Event | None:
    """`entries` are the name's own, oldest first. The newest dates it, and the older may know of a backport."""
    found = [(entry, note) for entry in reversed(entries) for note in entry.notes if adds_itself(entry, note)]
    if not found:
        return _with_its_section(entries[-1], symbol, news) if entries else None
    entry, note = found[0]
    patches = {other.version for _, other in found if other.version.count(".") == 2} - {note.version}
    added = Event("added", note.version, note.text, entry.evidence, backports=tuple(patches))
    patches.update(version for version in _unguarded(entry, symbol) if not added.applies_to(version))
    return added._replace(backports=tuple(sorted(patches, key=version_key)))


def older_spelling(name: str, entries: list[Documented], added: Event) -> str:
    """A name that is new only as an alias can be avoided, and what is new in `typing` has a backport."""
    module, _, short = name.rpartition(".")
    if module == "typing" and added.version in worlds.VERSIONS and typeshed().is_backported(short):
        return f"Before {added.version}, use `typing_extensions.{short}`."
    summary = entries[-1].named.place.summary if entries else ""
    alias = re.match(r"(?:An a|A)lias (?:for|of|to) [^`]*`([\w.]+)`\.$", summary)
    original = typeshed().find(alias[1]) if alias else None
    is_older = original and original.where & ~worlds.since(added.version)
    return f"Before {added.version}, use `{alias[1]}`." if alias and is_older else ""


def adds_itself(entry: Documented, note: Note) -> bool:
    """Whether the note is about the name, and not about a parameter, a feature or a neighbour in the same entry."""
    if note.kind != "added" or not note.version:
        return False
    short = entry.named.text.rpartition(".")[2]
    if entry.is_shared and note.text:
        return short in (name.rpartition(".")[2] for name in prose.names_in(note.text))
    if not entry.is_shared and any(_is_older(other, note) for other in entry.notes if other.kind != "added"):
        return False
    if entry.named.role == "py:module" and not _is_in_introduction(entry, note):
        return False
    bare = [other for other in entry.notes if other.kind == "added" and not other.text]
    if not note.text:
        return note == min(bare, key=lambda other: version_key(other.version))
    return not bare and re.match(rf"{_NAMED % re.escape(short)}\.?$|{_ASIDE}", note.text) is not None


def _is_in_introduction(entry: Documented, note: Note) -> bool:
    """A module's entry also collects the notes that stand between the definitions on its page."""
    place = entry.named.place
    end = entry.docset.place(place.id + 1).start if place.last > place.id else place.end
    return f"in version {note.version}" in entry.docset.span(
        place.page, place.start, min(end, place.start + _INTRO_CHARS)
    )


def _is_older(one: Note, other: Note) -> bool:
    return bool(one.version) and version_key(one.version)[:2] < version_key(other.version)[:2]


def _unguarded(entry: Documented, symbol: Symbol | None) -> list[str]:
    """Typeshed describes the last release of each version, so it shows backports that the docs do not date."""
    owner = symbol and typeshed().find(entry.named.text.rpartition(".")[0])
    if not symbol or not owner or entry.is_shared or not symbol.exists(typeshed().versions[0]):
        return []
    # An inherited member proves nothing: the stubs give some classes bases that they do not really have.
    is_own = owner.kind == "module" or symbol.name.rpartition(".")[0] in owner.names
    return worlds.versions(symbol.where) if is_own else []


def _with_its_section(entry: Documented, symbol: Symbol | None, news: Notices) -> Event | None:
    """A whole section may be new. That counts for its names only where the news of patch releases bears it out."""
    is_candidate = symbol and news.patches_naming(f"`{entry.named.text.partition('.')[0]}`")
    for title, version in dated_sections(entry.docset, entry.named.place) if is_candidate else ():
        releases = [release for release in news.patches_naming(title) if minor_of(release) != minor_of(version)]
        if releases:
            return Event("added", version, "", entry.evidence, backports=tuple(sorted(set(releases), key=version_key)))
    return None
