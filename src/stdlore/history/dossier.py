"""Everything that the sources say of one name, before it is weighed."""

import functools
import re
from dataclasses import dataclass

from stdlore.history import prose
from stdlore.history.entries import Documented, defined_name, other_spellings
from stdlore.history.notices import Notice, Notices
from stdlore.history.records import Event, Evidence, Timeline
from stdlore.model import Note
from stdlore.stubs import Symbol, typeshed, worlds
from stdlore.versions import version_key

_WHOLE = (
    r"(?:Added (?:the )?)?`(?:\w+\.)*%s(?:\(\))?`(?: (?:support )?(?:was added|property|function|method|constant))?\.?"
)


@dataclass
class Dossier:
    name: str
    symbol: Symbol | None
    entries: list[Documented]
    """Oldest first."""
    owner: Timeline | None
    """That of its module or class."""
    news: Notices
    built: list[str]
    """The versions of the docsets."""

    @property
    def short(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def stub_evidence(self) -> Evidence:
        return Evidence("typeshed")

    @functools.cached_property
    def versions(self) -> list[str]:
        """Those of which some source has direct knowledge."""
        return sorted({*typeshed().versions, *self.built}, key=version_key)

    @functools.cached_property
    def notices(self) -> list[Notice]:
        is_member = self.owner is not None and self.owner.kind != "module"
        inherited = self.news.about(other_spellings(self.name, self.symbol)) if self.symbol and is_member else []
        return [notice for notice in inherited if notice.is_subject] + self.news.about([self.name])

    @functools.cached_property
    def own_entries(self) -> list[Documented]:
        """Those under this very name, leaving out a page that only says that its module is gone."""
        return [entry for entry in self.entries if entry.named.text == self.name and not is_tombstone(entry)]

    @functools.cached_property
    def addition(self) -> Event | None:
        """The note that says when the name itself was added. Older docsets may know of a backport."""
        found = [
            (entry, note) for entry in reversed(self.own_entries) for note in entry.notes if self.adds_it(entry, note)
        ]
        if not found:
            return None
        entry, note = found[0]
        patches = {other.version for _, other in found if other.version.count(".") == 2} - {note.version}
        added = Event("added", note.version, note.text, entry.evidence, backports=tuple(patches))
        patches.update(version for version in self._versions_defining() if not added.applies_to(version))
        return added._replace(backports=tuple(sorted(patches, key=version_key)))

    def _versions_defining(self) -> list[str]:
        """Typeshed describes the last release of each version, so it shows backports that the docs do not date."""
        owner = self.symbol and typeshed().find(self.name.rpartition(".")[0])
        if not self.symbol or not owner or self.own_entries[-1].is_shared:
            return []
        # An inherited member proves nothing: the stubs give some classes bases that they do not really have.
        is_own = owner.kind == "module" or self.symbol.name.rpartition(".")[0] in owner.names
        return worlds.versions(self.symbol.where) if is_own and self.stub_says(typeshed().versions[0]) else []

    def adds_it(self, entry: Documented, note: Note) -> bool:
        if note.kind != "added" or not note.version:
            return False
        if entry.is_shared and note.text:
            return self.short in (name.rpartition(".")[2] for name in prose.names_in(note.text))
        if not entry.is_shared and any(_is_older(other, note) for other in entry.notes if other.kind != "added"):
            return False
        bare = [other for other in entry.notes if other.kind == "added" and not other.text]
        if not note.text:
            return note == min(bare, key=lambda other: version_key(other.version))
        whole = rf"{_WHOLE % re.escape(self.short)}$|See |Previously|Before |This \w+ was|Formerly"
        return not bare and re.match(whole, note.text) is not None

    def concerns_it(self, entry: Documented, note: Note) -> bool:
        """In an entry that several names share, a note that names some of them concerns only those."""
        if not entry.is_shared:
            return True
        sharing = set(map(defined_name, entry.named.place.signatures))
        named = sharing.intersection(name.rpartition(".")[2] for name in prose.names_in(note.text))
        return not named or self.short in named

    def stub_says(self, version: str) -> bool | None:
        return self.symbol.exists(version) if self.symbol and version in typeshed().versions else None


def _is_older(one: Note, other: Note) -> bool:
    return bool(one.version) and version_key(one.version)[:2] < version_key(other.version)[:2]


def is_tombstone(entry: Documented) -> bool:
    if entry.named.role != "py:module":
        return False
    gone = (note.removal for note in entry.notes if note.removal and not note.text)
    return any(version_key(removal) <= version_key(entry.version) for removal in gone)
