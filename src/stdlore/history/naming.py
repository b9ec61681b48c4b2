"""From a name as it is typed to the timelines that it may mean, in any version."""

from collections.abc import Iterable, Sequence

from stdlore.history.notices import notices_of
from stdlore.history.records import Timeline
from stdlore.history.timeline import timeline
from stdlore.query.names import clean_name, resolve_name
from stdlore.store.docset import Docset

_MOST_MEANINGS = 40


def meanings(docsets: Sequence[Docset], typed: str) -> list[Timeline]:
    """The best first. A full name has one meaning; the end of a name may have many."""
    name = clean_name(typed)
    if exact := timeline(docsets, name):
        return [exact]
    owner, _, member = name.rpartition(".")
    documented = (named.text for docset in reversed(docsets) for named in resolve_name(docset, name))
    found = timelines(docsets, [*documented, *announced(docsets, name)])
    if not found and 0 < name.count(".") < 4:
        found = timelines(docsets, (f"{holder.name}.{member}" for holder in meanings(docsets, owner)))
    return found


def announced(docsets: Sequence[Docset], ending: str) -> list[str]:
    """Names in the news of removals and deprecations, which no docset may document."""
    return [name for name in notices_of(docsets).names() if name.endswith(f".{ending}")]


def timelines(docsets: Sequence[Docset], names: Iterable[str]) -> list[Timeline]:
    found = (timeline(docsets, name) for name in list(dict.fromkeys(names))[:_MOST_MEANINGS])
    return [history for history in found if history]
