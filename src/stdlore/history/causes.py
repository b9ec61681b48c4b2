"""Find the change behind an error's names, and word it as a search hit."""

import re
from collections.abc import Sequence

from stdlore.history import status
from stdlore.history.entries import entries_of
from stdlore.history.naming import announced, meanings, timelines
from stdlore.history.records import Event, Timeline
from stdlore.history.timeline import timeline
from stdlore.results.docs import Hit
from stdlore.store.docset import Docset
from stdlore.store.history import names_noting
from stdlore.stubs import typeshed, worlds
from stdlore.text import shorten
from stdlore.versions import version_key

# When an error does not say whose name it is, more candidates than this would make the answer a guess.
_MOST_CANDIDATES = 3
# A name that is older than this is far likelier to be missing for another reason, such as a shadowed module.
_OLDEST_LIKELY = (3, 7)


def explain(docsets: Sequence[Docset], kind: str, owner: str, name: str, version: str) -> Hit | None:
    if kind.endswith("keyword"):
        return _keyword(docsets, owner, name, version)
    for history in _suspects(docsets, kind, owner, name):
        event, line = _warning(history, version) if kind == "warning" else _absence(history)
        if line:
            return _hit(docsets, history, event, line, version)
    return None


def _warning(history: Timeline, version: str) -> tuple[Event | None, str | None]:
    return history.deprecated or history.removed, status.decline(history, version)


def _absence(history: Timeline) -> tuple[Event | None, str | None]:
    name, removed, added = f"`{history.name}`", history.removed, history.added
    if removed:
        since = history.deprecated and history.deprecated.version
        warned = f"deprecated in {since} and " if since else ""
        return (
            removed,
            f"{name} was {warned}removed in {removed.version}. {history.replacement or removed.text}".strip(),
        )
    symbol = typeshed().find(history.name)
    is_guarded = symbol and len(worlds.platforms(symbol.where)) < len(worlds.PLATFORMS)
    is_limited = is_guarded or (history.kind == "module" and history.availability.startswith(("Unix", "Windows")))
    limit = f"{name} is not on every platform. Availability: {history.availability}." if is_limited else None
    if added and version_key(added.version) >= _OLDEST_LIKELY:
        cause = f"{name} was added in {status.releases(added)}, so older versions fail like this."
        return added, f"{cause} {limit or history.replacement or 'Upgrade Python or do without it.'}"
    return None, limit


def _suspects(docsets: Sequence[Docset], kind: str, owner: str, name: str) -> list[Timeline]:
    if kind == "module":
        return [history for history in timelines(docsets, [name, name.partition(".")[0]]) if _is_module(history, name)]
    if kind == "builtin":
        return [] if typeshed().module(name) else timelines(docsets, [name])
    if kind == "warning":
        return meanings(docsets, name)
    if kind == "import":
        return timelines(docsets, [f"{owner}.{name}"]) if owner else _importable(docsets, name)
    if holders := meanings(docsets, owner):
        holders = [holder for holder in holders if f".{holder.name}".endswith(f".{owner}")]
        if kind == "instance":
            holders = [holder for holder in holders if holder.kind != "module"] or _classes(docsets, owner)
        return timelines(docsets, (f"{holder.name}.{name}" for holder in holders))
    return _inherited(docsets, name) if kind == "instance" else []


def _is_module(history: Timeline, asked: str) -> bool:
    """A missing submodule is explained by its package only if that is gone or new."""
    is_recent = history.removed or not history.exists(typeshed().versions[0])
    return history.kind in {"module", "name"} and bool(history.name == asked or is_recent)


def _classes(docsets: Sequence[Docset], short: str) -> list[Timeline]:
    """An instance's class may have the name of its module, as `array` does."""
    return timelines(docsets, [f"{short}.{short}"])


def _importable(docsets: Sequence[Docset], name: str) -> list[Timeline]:
    documented = [
        named.text for docset in docsets for named in docset.namesakes(name) if named.text.endswith(f".{name}")
    ]
    names = [full for full in [*documented, *announced(docsets, name)] if typeshed().module(full.rpartition(".")[0])]
    recent = [
        history
        for history in timelines(docsets, names)
        if history.removed or not history.exists(typeshed().versions[0])
    ]
    return recent if len(recent) <= _MOST_CANDIDATES else []


def _inherited(docsets: Sequence[Docset], name: str) -> list[Timeline]:
    """The class is the user's own. Only a removed method with a name like no other can be traced to a base."""
    removed = [history for history in timelines(docsets, announced(docsets, name)) if history.removed]
    methods = [history for history in removed if not typeshed().module(history.name.rpartition(".")[0])]
    is_distinctive = re.search(r"[a-z][A-Z]", name) and not docsets[-1].namesakes(name)
    return methods if is_distinctive and len(methods) == 1 else []


def _keyword(docsets: Sequence[Docset], function: str, keyword: str, version: str) -> Hit | None:
    function = function.removesuffix(".__init__").removesuffix(".__new__")
    noting = [name for docset in reversed(docsets) for name in names_noting(docset, f"*{keyword}*")]
    short = function.rpartition(".")[2]
    namesakes = timelines(docsets, (name for name in noting if not function or name.endswith(f".{short}")))
    if "." in function:
        namesakes = [history for history in namesakes if not typeshed().module(history.name.rpartition(".")[0])]
    named = meanings(docsets, function) if function else []
    # The interpreter names a method by a class that the docs may not know, such as BaseEventLoop.
    is_stdlib = "." not in function or not (named or _is_foreign(namesakes, function))
    causes = [
        (history, event)
        for history in named + (namesakes if is_stdlib else [])
        for event in history.events
        if keyword in event.gained + event.lost
    ]
    if not causes or (not function and len({history.name for history, _ in causes}) > _MOST_CANDIDATES):
        return None
    history, event = max(causes, key=lambda cause: version_key(cause[1].version))
    return _hit(docsets, history, event, _parameter_change(history, event, keyword), version)


def _is_foreign(candidates: list[Timeline], method: str) -> bool:
    packages = {history.name.partition(".")[0] for history in candidates}
    return not any(typeshed().find(f"{package}.{method}") for package in packages)


def _parameter_change(history: Timeline, event: Event, keyword: str) -> str:
    if keyword in event.gained:
        return (
            f"The *{keyword}* parameter of `{history.name}` was added in {status.releases(event)}, so older versions"
            " fail like this. Upgrade Python or leave it out."
        )
    cure = history.cure_for(keyword) or "Leave it out."
    return f"The *{keyword}* parameter of `{history.name}` was removed in {event.version}. {cure}"


def _hit(docsets: Sequence[Docset], history: Timeline, event: Event | None, snippet: str, version: str) -> Hit | None:
    entries = entries_of(docsets, history.name, typeshed().find(history.name))
    entry = next(
        (entry for entry in entries if entry.version == version and history.exists(version) and not history.added), None
    )
    entry = entry or next(reversed(entries), None)
    owner = timeline(docsets, history.name.rpartition(".")[0])
    news = event.evidence if event and event.kind == "removed" and event.evidence.slug else None
    place = (
        news
        or (entry and entry.evidence)
        or (event and event.evidence.slug and event.evidence)
        or (owner and owner.place)
    )
    if not place:
        return None
    summary = entry.named.place.summary if entry and event and event.kind == "added" else ""
    return Hit(
        uri=f"{place.slug}#{place.anchor}".rstrip("#"),
        title=history.name,
        kind="change",
        snippet=f"{snippet} From its docs: {shorten(summary, 200)}" if summary else snippet,
        score=1.0,
        version=place.version,
        slug=place.slug,
        anchor=place.anchor or None,
    )
