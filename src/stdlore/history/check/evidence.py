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
# The docs deprecate these aliases, but plan no removal and no warning. Old code has thousands.
_TOLERATED = "typing."


class Record(NamedTuple):
    name: str
    present: Targets = 0
    absent: Targets = 0
    """Where the evidence is sure, which overrules the stubs."""
    patches: Mapping[str, tuple[str, ...]] = {}
    """The patch releases that brought each keyword, and under the empty key the name itself."""
    deprecated: str | None = None
    """Since when. Empty if that is not known."""
    removal: str = ""
    replacement: str = ""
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
    is_deprecated = deprecation and (removal or not name.startswith(_TOLERATED))
    place = history.place or (history.removed and history.removed.evidence)
    return Record(
        name,
        present=targets.of_versions(version for version, exists in history.presence.items() if exists),
        absent=targets.of_versions(version for version, exists in history.presence.items() if not exists),
        patches=_patches(history),
        deprecated=deprecation.version if deprecation and is_deprecated else None,
        removal=removal,
        replacement=quote(history.replacement),
        changes=tuple(filter(_is_recent_change, history.events)),
        slug=place.slug if place else "",
        anchor=place.anchor if place else "",
    )


def quote(markdown: str) -> str:
    """The docs' words, on one line and without their examples."""
    prose = without_links(markdown).partition("```")[0]
    return shorten(" ".join(prose.split()), _LONGEST_QUOTE)


def _is_recent_change(event: Event) -> bool:
    """A deprecation lasts. A change from before the versions that can be checked is no news."""
    is_recent = version_key(event.version) >= version_key(worlds.VERSIONS[0])
    return (event.kind == "changed" and is_recent) or (event.kind == "use-deprecated" and bool(event.version))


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
