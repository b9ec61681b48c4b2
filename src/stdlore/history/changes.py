"""The changes to a name: the notes of every docset, merged, and the parameters that typeshed saw come and go."""

import itertools
import re

from stdlore.history import prose
from stdlore.history.additions import adds_itself
from stdlore.history.dossier import Dossier
from stdlore.history.entries import Documented
from stdlore.history.mentions import mentions
from stdlore.history.records import TYPESHED, Event, minor_of
from stdlore.model import Note
from stdlore.stubs import Symbol, records, typeshed, worlds
from stdlore.versions import version_key

# The share of their words that two notes have in common when one is the other, reworded.
_ALIKE = 0.9


def changes_of(dossier: Dossier, lifetime: list[Event]) -> list[Event]:
    """`lifetime` holds its other events."""
    noted: list[Event] = []
    for entry in reversed(dossier.entries):
        own = [_event(entry, note) for note in entry.notes if _is_change(dossier, entry, note)]
        noted += [event for event in own if not _absorb(noted, event)]
    noted = [_with_backports(dossier, event) for event in noted]
    noted += _announced(dossier, lifetime + noted)
    return noted + (_unnoted(dossier, dossier.symbol, noted) if dossier.symbol else [])


def _announced(dossier: Dossier, known: list[Event]) -> list[Event]:
    """What's New tells most changes a second time, so it counts only for versions of which nothing else is known."""
    docset = dossier.news.docset
    if not docset:
        return []
    told = {minor_of(release) for event in known for release in (event.version, *event.backports)}
    names = [dossier.name, *(entry.named.text for entry in dossier.entries)]
    return [
        Event("changed", news.version, news.text, news.evidence(docset), gained=prose.parameters_gained(news.text))
        for news in mentions(docset, names)
        if news.is_change and news.version not in told
    ]


def _is_change(dossier: Dossier, entry: Documented, note: Note) -> bool:
    """An "added" or "removed" note with text of its own is about a parameter or a feature of the name."""
    if note.kind not in {"added", "changed", "removed"} or not note.version or not note.text:
        return False
    return dossier.concerns_it(entry, note) and not adds_itself(entry, note)


def _event(entry: Documented, note: Note) -> Event:
    gained = prose.parameters_gained(note.text, in_added_note=note.kind == "added")
    # A note inside a list of parameters starts with the words of its item.
    listed = re.match(r"\W?(\w+)\W?(?::| \()", note.text) if note.kind == "added" else None
    if listed and any(re.search(rf"[( ]{listed[1]}[=,):]", signature) for signature in entry.signatures):
        return Event("changed", note.version, f"Added the *{listed[1]}* parameter.", entry.evidence, "", (listed[1],))
    lead = f"{note.kind.capitalize()}: " if note.kind != "changed" and not re.search("dd|emove", note.text) else ""
    return Event(
        "changed", note.version, lead + note.text, entry.evidence, "", gained, prose.parameters_lost(note.text)
    )


def _absorb(newer: list[Event], event: Event) -> bool:
    """Whether newer docs tell of this event. If they date it later, keep its patch release as a backport."""
    for index, known in enumerate(newer):
        if event.version.count(".") == 2 and _is_same_change(known, event):
            if minor_of(known.version) != minor_of(event.version):
                newer[index] = known._replace(backports=_merged(known.backports, [event.version]))
            elif known.version == minor_of(known.version):
                newer[index] = known._replace(version=event.version)
            return True
    return any(known.version == event.version or _is_same_change(known, event) for known in newer)


def _is_same_change(one: Event, other: Event) -> bool:
    first, second = _words(one.text), _words(other.text)
    return bool(one.gained and one.gained == other.gained) or len(first & second) >= _ALIKE * len(first | second)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _with_backports(dossier: Dossier, event: Event) -> Event:
    releases = [release for parameter in event.gained for release in dossier.news.backports(dossier.name, parameter)]
    same = next((release for release in releases if minor_of(release) == event.version), event.version)
    older = [release for release in releases if version_key(release)[:2] < version_key(event.version)[:2]]
    return event._replace(version=same, backports=_merged(event.backports, older)) if releases else event


def _merged(releases: tuple[str, ...], more: list[str]) -> tuple[str, ...]:
    return tuple(sorted({*releases, *more}, key=version_key))


def _unnoted(dossier: Dossier, symbol: Symbol, noted: list[Event]) -> list[Event]:
    """Parameters that no note accounts for. One that a note mentions in passing is credited to that note."""
    events = []
    if len({overload.where for overload in symbol.overloads}) < 2:
        return events
    for old, new in itertools.pairwise(typeshed().versions):
        gained, lost = _parameter_changes(symbol, old, new)
        gained, lost = _credit(noted, new, gained, "gained"), _credit(noted, new, lost, "lost")
        if gained or lost:
            text = " ".join(filter(None, [_sentence("Accepts", gained), _sentence("No longer accepts", lost)]))
            events.append(Event("changed", new, text, TYPESHED, "", gained, lost))
    return events


def _parameter_changes(symbol: Symbol, old: str, new: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The keywords that `new` takes and `old` did not, and the reverse."""
    # One platform at a time, since a name may be another function elsewhere.
    platform = worlds.of_platform(worlds.platforms(symbol.callable_where())[0])
    before, after = worlds.of_version(old) & platform, worlds.of_version(new) & platform
    owners = [
        {part.path.partition(".")[0] for part in symbol.overloads if part.where & when} for when in (before, after)
    ]
    if not all(owners) or (symbol.kind == "class" and owners[0].isdisjoint(owners[1])):
        return (), ()
    public = {name: where for name, where in symbol.parameters().items() if not name.startswith(("_", "*"))}
    takes_any = symbol.parameters().get(records.ANY_KEYWORD, 0)
    gained = tuple(name for name, where in public.items() if where & after and not (where | takes_any) & before)
    lost = tuple(name for name, where in public.items() if where & before and not (where | takes_any) & after)
    return gained, lost


def _credit(noted: list[Event], version: str, parameters: tuple[str, ...], field: str) -> tuple[str, ...]:
    """Give each parameter to the note that tells of it, and return the rest."""
    rest = []
    for parameter in parameters:
        if any(parameter in getattr(event, field) for event in noted):
            continue
        for index, event in enumerate(noted):
            if minor_of(event.version) == version and re.search(rf"[*`]{parameter}[*`=]", event.text):
                noted[index] = event._replace(**{field: (*getattr(event, field), parameter)})
                break
        else:
            rest.append(parameter)
    return tuple(rest)


def _sentence(verb: str, parameters: tuple[str, ...]) -> str:
    noun = "keywords" if len(parameters) > 1 else "keyword"
    return f"{verb} the {noun} {', '.join(f'*{name}*' for name in parameters)}." if parameters else ""
