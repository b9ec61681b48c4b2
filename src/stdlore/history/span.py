"""A pair of versions, and what falls between them."""

from typing import NamedTuple

from stdlore.history.records import Event, Timeline
from stdlore.results.history import Change
from stdlore.versions import version_key


class Span(NamedTuple):
    old: str
    new: str

    def holds(self, version: str) -> bool:
        """The first release of `old` is the starting point, so what came with one of its patch releases is inside."""
        key = version_key(version)
        return self.old != self.new and version_key(self.old) < key and key[:2] <= version_key(self.new)

    def events(self, timeline: Timeline) -> list[Event]:
        return [event for event in timeline.events if any(map(self.holds, (event.version, *event.backports)))]

    def verdict(self, timeline: Timeline) -> Change:
        before, after = timeline.exists(self.old), timeline.exists(self.new)
        if before is None or after is None:
            return "unknown"
        if before != after:
            return "added" if after else "removed"
        # A name that only late releases of the older version have is in both, and its arrival is a change.
        return "absent" if not after else "changed" if self.events(timeline) else "unchanged"
