"""A name's history as typed records. `stdlore.history.timeline` builds them."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from stdlore.history import prose
from stdlore.versions import version_key

EventKind = Literal["added", "changed", "use-deprecated", "soft-deprecated", "deprecated", "undeprecated", "removed"]


def minor_of(release: str) -> str:
    return ".".join(release.split(".")[:2])


def follows(later: str, earlier: str) -> bool:
    """Whether one minor version comes straight after the other."""
    major, minor = version_key(earlier)[:2]
    return version_key(later)[:2] == (major, minor + 1)


def backport_list(backports: Iterable[str]) -> str:
    return ", ".join(f"late {release} releases" if release == minor_of(release) else release for release in backports)


class Evidence(NamedTuple):
    """Where a fact was read: a place in a docset, or typeshed, which has no slug."""

    source: str
    version: str = ""
    slug: str = ""
    anchor: str = ""


TYPESHED = Evidence("typeshed")


class Event(NamedTuple):
    """One thing that happened. `use-deprecated` concerns one way of using the name, such as a parameter."""

    kind: EventKind
    version: str
    """As the evidence gives it, so perhaps a patch release. Empty for a deprecation of unknown age."""
    text: str
    evidence: Evidence
    removal: str = ""
    """For a deprecation: the version that removed it, or that the newest docs say will."""
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    """Parameters."""
    backports: tuple[str, ...] = ()
    """Patch releases of older versions that got it too. A bare minor version stands for an undated one."""
    withdrawn: str = ""
    """For a deprecation: the version whose docs dropped it."""

    def applies_to(self, version: str) -> bool:
        """Whether it had happened by some release of that minor version."""
        if self.withdrawn and version_key(self.withdrawn) <= version_key(version):
            return False
        reached = version_key(self.version)[:2] <= version_key(version)[:2]
        return reached or minor_of(version) in map(minor_of, self.backports)

    def first_release(self, version: str) -> str | None:
        """The patch release with which it reached that minor version, unless all its releases have it."""
        releases = (self.version, *self.backports)
        return next((release for release in releases if release != minor_of(release) == version), None)


class Timeline(NamedTuple):
    name: str
    kind: str
    presence: Mapping[str, bool]
    """By minor version, oldest first. A version that is left out is unknown."""
    events: tuple[Event, ...]
    """Oldest first."""
    replacement: str = ""
    """The advice of the docs, as a sentence or two of Markdown."""
    availability: str = ""
    """The platforms, in the words of the docs. Empty if it is available on all."""
    place: Evidence | None = None
    """Its newest documentation."""

    def exists(self, version: str) -> bool | None:
        """Whether some release of that minor version has it, or None if the evidence does not say."""
        if version in self.presence:
            return self.presence[version]
        asked, added, removed = version_key(version), self.added, self.removed
        if (added and not added.applies_to(version)) or (removed and removed.applies_to(version)):
            return False
        if any(event.kind in {"changed", "removed"} and follows(event.version, version) for event in self.events):
            return True
        known_later = removed or any(version_key(known) > asked for known, has in self.presence.items() if has)
        earlier = (version_key(event.version)[:2] for event in self.events if event.version)
        return True if known_later and any(release <= asked for release in earlier) else None

    @property
    def added(self) -> Event | None:
        return self._first("added")

    @property
    def removed(self) -> Event | None:
        return self._first("removed")

    @property
    def deprecated(self) -> Event | None:
        """The deprecation of the name itself, soft or not."""
        return self._first("deprecated") or self._first("soft-deprecated")

    @property
    def workaround(self) -> str:
        """What versions that are too old for it can use."""
        return "" if self.deprecated or self.removed else self.replacement

    def cure_for(self, keyword: str) -> str:
        """What the docs advise in place of a parameter."""
        warnings = (event.text for event in self.events if f"*{keyword}*" in event.text)
        return next(filter(None, map(prose.advice, warnings)), "")

    def _first(self, kind: EventKind) -> Event | None:
        return next((event for event in self.events if event.kind == kind), None)
