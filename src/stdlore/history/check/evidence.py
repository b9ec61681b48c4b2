"""What the checker takes from a name's timeline."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stdlore.history.check import targets
from stdlore.history.check.flow import Advice
from stdlore.history.check.targets import Targets
from stdlore.history.records import Event, Timeline, minor_of
from stdlore.history.timeline import timeline
from stdlore.store.docset import Docset
from stdlore.stubs import worlds
from stdlore.text import shorten, without_links
from stdlore.versions import version_key

_LONGEST_QUOTE = 300


class Record(NamedTuple):
    name: str
    present: Targets = 0
    absent: Targets = 0
    """Where the evidence is sure, which overrules the stubs."""
    patches: Mapping[str, tuple[str, ...]] = {}
    """The patch releases that brought each keyword, and under the empty key the name itself."""
    deprecated: str | None = None
    """Since when. Empty if that is not known."""
    withdrawn: str = ""
    """The version that took the deprecation back."""
    removal: str = ""
    replacement: str = ""
    workaround: str = ""
    """For the versions that are too old for it."""
    cures: Mapping[str, str] = {}
    """What replaces each keyword that it lost."""
    changes: tuple[Event, ...] = ()
    slug: str = ""
    anchor: str = ""

    @property
    def is_deprecated(self) -> bool:
        return self.deprecated is not None

    def advice(self, message: str, replacement: str = "") -> Advice:
        return Advice(self.name, message, replacement, self.slug, self.anchor)


def read_record(docsets: Sequence[Docset], name: str) -> Record:
    history = timeline(docsets, name)
    if not history:
        return Record(name)
    deprecation = next((event for event in history.events if event.kind == "deprecated"), None)
    removal = history.removed.version if history.removed else deprecation.removal if deprecation else ""
    is_deprecated = deprecation and (removal or not _is_tolerated(name, deprecation))
    place = history.place or (history.removed and history.removed.evidence)
    return Record(
        name,
        present=targets.of_versions(version for version, exists in history.presence.items() if exists),
        absent=targets.of_versions(version for version, exists in history.presence.items() if not exists),
        patches=_patches(history),
        deprecated=deprecation.version if deprecation and is_deprecated else None,
        withdrawn=deprecation.withdrawn if deprecation else "",
        removal=removal,
        replacement=quote(history.replacement),
        workaround=history.workaround,
        cures={keyword: quote(history.cure_for(keyword)) for event in history.events for keyword in event.lost},
        changes=tuple(filter(_is_recent_change, history.events)),
        slug=place.slug if place else "",
        anchor=place.anchor if place else "",
    )


def _is_tolerated(name: str, deprecation: Event) -> bool:
    """No interpreter warns of the aliases in `typing`, nor of what was only frowned on for years and then cleared."""
    return name.startswith("typing.") or (bool(deprecation.withdrawn) and not _is_recent(deprecation))


def _is_recent(event: Event) -> bool:
    return version_key(event.version) >= version_key(worlds.VERSIONS[0])


def quote(markdown: str) -> str:
    """The docs' words, on one line and without their examples."""
    prose = without_links(markdown).partition("```")[0]
    return shorten(" ".join(prose.split()), _LONGEST_QUOTE)


def _is_recent_change(event: Event) -> bool:
    """A deprecation lasts. A change from before the versions that can be checked is no news."""
    return (event.kind == "changed" and _is_recent(event)) or (event.kind == "use-deprecated" and bool(event.version))


def _is_recent_patch(release: str) -> bool:
    return release != minor_of(release) and minor_of(release) in worlds.VERSIONS


def _patches(history: Timeline) -> dict[str, tuple[str, ...]]:
    found: dict[str, tuple[str, ...]] = {}
    for event in history.events:
        releases = [release for release in (event.version, *event.backports) if _is_recent_patch(release)]
        for subject in ("",) if event.kind == "added" else event.gained:
            if releases:
                found[subject] = tuple(sorted(releases, key=version_key))
    return found
