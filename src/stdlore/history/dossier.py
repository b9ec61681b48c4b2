"""Everything that the sources say of one name, before it is weighed."""

import functools
from dataclasses import dataclass

from stdlore.history import prose
from stdlore.history.additions import noted_addition
from stdlore.history.entries import Documented, defined_name, other_spellings
from stdlore.history.notices import Notice, Notices
from stdlore.history.records import Event, Timeline
from stdlore.model import Note
from stdlore.stubs import Symbol, typeshed
from stdlore.text import first_sentence
from stdlore.versions import version_key


@dataclass
class Dossier:
    name: str
    symbol: Symbol | None
    entries: list[Documented]
    """Oldest first."""
    owner: Timeline | None
    """That of its module or class."""
    news: Notices
    built: tuple[str, ...]
    """The versions of the docsets."""

    @property
    def short(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def versions(self) -> tuple[str, ...]:
        return known_versions(self.built)

    @functools.cached_property
    def documented(self) -> tuple[str, ...]:
        """The versions from its first own entry to its last."""
        places = [self.versions.index(entry.version) for entry in self.own_entries]
        return self.versions[places[0] : places[-1] + 1] if places else ()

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
        return noted_addition(self.own_entries, self.symbol, self.news)

    def concerns_it(self, entry: Documented, note: Note) -> bool:
        """In an entry that several names share, a note that names some of them concerns only those."""
        if not entry.is_shared:
            return True
        sharing = set(map(defined_name, entry.named.place.signatures))
        # Later sentences may name the others as replacements.
        told = (_short_names(text) & sharing for text in (first_sentence(note.text), note.text))
        return self.short in next(filter(None, told), {self.short})

    def stub_says(self, version: str) -> bool | None:
        return self.symbol.exists(version) if self.symbol and version in typeshed().versions else None


def _short_names(text: str) -> set[str]:
    return {name.rpartition(".")[2] for name in prose.names_in(text)}


@functools.lru_cache(maxsize=16)
def known_versions(built: tuple[str, ...]) -> tuple[str, ...]:
    """Those of which some source has direct knowledge."""
    return tuple(sorted({*typeshed().versions, *built}, key=version_key))


def is_tombstone(entry: Documented) -> bool:
    if entry.named.role != "py:module":
        return False
    gone = (note.removal for note in entry.notes if note.removal and not note.text)
    return any(version_key(removal) <= version_key(entry.version) for removal in gone)
