"""Which members of a module or class came, went or changed between two versions."""

from collections.abc import Iterator, Sequence

from stdlore.history.differences import members_of
from stdlore.history.entries import other_spellings
from stdlore.history.mentions import mentioned_names
from stdlore.history.notices import notices_of
from stdlore.history.records import Timeline
from stdlore.history.span import Span
from stdlore.history.timeline import timeline
from stdlore.results.history import Members
from stdlore.store.docset import Docset
from stdlore.store.history import noted_members
from stdlore.stubs import Symbol, typeshed, worlds


def member_changes(docsets: Sequence[Docset], owner: str, span: Span) -> Members | None:
    groups: dict[str, list[str]] = {}
    for member in sorted(_candidates(docsets, owner, span)):
        history = timeline(docsets, f"{owner}.{member}")
        group = history and _group(history, span)
        # The methods of a new class are not news by themselves.
        if group and member.rpartition(".")[0] not in groups.get(group if group != "changed" else "", ()):
            groups.setdefault(group, []).append(member)
    return members_of(groups)


def _group(history: Timeline, span: Span) -> str | None:
    verdict = span.verdict(history)
    deprecation = history.deprecated
    if (
        verdict == "changed"
        and deprecation
        and deprecation in span.events(history)
        and deprecation.applies_to(span.new)
    ):
        return "deprecated"
    return verdict if verdict in {"added", "removed", "changed"} else None


def _candidates(docsets: Sequence[Docset], owner: str, span: Span) -> set[str]:
    """Members of which some source hints at a change. Building every member's timeline would take far longer."""
    symbol = typeshed().find(owner)
    holders = dict.fromkeys([owner, *(_bases(symbol) if symbol and symbol.kind == "class" else ())])
    found = {
        name.removeprefix(f"{holder}.")
        for docset in docsets
        for holder in holders
        for name, version, removal in noted_members(docset, holder)
        if span.holds(version) or (removal and span.holds(removal))
    }
    announced = docsets[-1].memo(_announced_members) if docsets else {}
    found.update(member for holder in holders for member in announced.get(holder, ()))
    return found.union(_varying(symbol, span) if symbol else ())


def _announced_members(docset: Docset) -> dict[str, list[str]]:
    """What the news speaks of, under each module and class that holds it."""
    members: dict[str, list[str]] = {}
    for parts in (name.split(".") for name in [*notices_of([docset]).names(), *mentioned_names(docset)]):
        for end in range(1, len(parts)):
            members.setdefault(".".join(parts[:end]), []).append(".".join(parts[end:]))
    return members


def _bases(cls: Symbol) -> Iterator[str]:
    for base in cls.mro()[:-1]:
        yield base.name.removeprefix("builtins.")
        yield from other_spellings(base.name, base)


def _varying(owner: Symbol, span: Span) -> Iterator[str]:
    old, new = worlds.of_version(span.old), worlds.of_version(span.new)
    for name in owner.member_names():
        member = None if name.startswith("_") else owner.member(name)
        if member and any(bool(part.where & old) != bool(part.where & new) for part in member.definitions):
            yield name
