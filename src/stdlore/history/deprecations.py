"""Whether a name, or one use of it, is deprecated; when it goes; and what replaces it."""

import itertools
import re
from collections.abc import Iterator, Mapping

from stdlore.history import prose
from stdlore.history.dossier import Dossier, is_tombstone
from stdlore.history.entries import Documented
from stdlore.history.records import TYPESHED, Event, EventKind, Timeline, follows
from stdlore.model import Note
from stdlore.stubs import typeshed
from stdlore.text import first_sentence, without_links
from stdlore.versions import version_key


def deprecations_of(dossier: Dossier, presence: Mapping[str, bool], removed: Event | None) -> list[Event]:
    noted = _noted(dossier, presence, removed)
    uses = [event for event in noted if event.kind == "use-deprecated"]
    own = next((event for event in noted if event.kind != "use-deprecated"), None) or _unnoted(dossier, uses)
    known = [event for event in (own, dossier.owner and dossier.owner.deprecated) if event]
    timely = [event for event in known if not removed or version_key(event.version) < version_key(removed.version)]
    if not timely:
        return uses
    whole = min(timely, key=lambda event: not event.version)
    planned = whole._replace(removal=removed.version if removed else _plan(dossier, whole))
    return [*uses, planned, *_withdrawal(dossier, whole)]


def _withdrawal(dossier: Dossier, deprecation: Event) -> list[Event]:
    """It can be dated only by the docs of two versions in a row."""
    return [
        Event("undeprecated", new.version, "", new.evidence)
        for old, new in itertools.pairwise(dossier.entries)
        if new.version == deprecation.withdrawn and follows(new.version, old.version)
    ]


def replacement_for(dossier: Dossier, deprecation: Event | None, removed: Event | None) -> str:
    """The most specific advice comes first."""
    version = removed.version if removed else None
    notices = [
        notice
        for notice in dossier.notices
        if notice.is_subject or (notice.kind, notice.version) == ("removed", version)
    ]
    notices.sort(key=lambda notice: (notice.kind != "removed", not notice.is_subject, notice.kind != "pending"))
    own = deprecation and deprecation.evidence in [entry.evidence for entry in dossier.entries]
    specific = [
        prose.advice(deprecation.text) if deprecation and own else "",
        *(notice.advice for notice in notices),
        *(prose.advice(message) for _, message in _stub_messages(dossier)),
    ]
    general = [_alias_advice(dossier), *(notice.nearby_advice for notice in notices)]
    advice = next(filter(None, [*specific, *general]), "")
    return _with_packages(dossier, advice) or _owners_advice(dossier.owner, removed)


def _owners_advice(owner: Timeline | None, removed: Event | None) -> str:
    """What replaces a class is no cure for a method that was gone before the class fell out of favour."""
    decline = owner and (owner.deprecated or owner.removed)
    is_late = decline and removed and decline.kind != "removed" and removed.applies_to(decline.version)
    return owner.replacement if owner and decline and not is_late else ""


def _with_packages(dossier: Dossier, advice: str) -> str:
    """The page that is left of a removed module may name packages that replace it."""
    pages = (entry.docset.text(entry.named.place) for entry in dossier.entries[-1:] if is_tombstone(entry))
    told = list(filter(None, map(prose.advice, prose.sentences(without_links(next(pages, ""))))))
    packages = next((sentence for sentence in told if "PyPI" in sentence), "")
    is_new = packages and "PyPI" not in advice and packages.split()[-1].strip(".") not in advice
    return f"{advice} {packages}".strip() if is_new else advice or next(iter(told), "")


def _noted(dossier: Dossier, presence: Mapping[str, bool], removed: Event | None) -> list[Event]:
    """The notes of the newest docs first. Older docs add only what the newer have dropped."""
    events: list[Event] = []
    newer: Documented | None = None
    for entry in reversed(dossier.entries):
        for note in entry.notes:
            if note.kind in {"deprecated", "soft-deprecated"} and dossier.concerns_it(entry, note):
                event = Event(
                    _kind(dossier, note, presence, removed), note.version, note.text, entry.evidence, note.removal
                )
                same = (known for known in events if known.version == note.version and known.evidence != event.evidence)
                if (known := next(same, None)) is None:
                    events.append(_dropped_by(newer, event) if newer else event)
                elif event.text and not known.text and known.kind == event.kind:
                    events[events.index(known)] = known._replace(text=event.text, evidence=event.evidence)
        newer = entry
    return events


def _kind(dossier: Dossier, note: Note, presence: Mapping[str, bool], removed: Event | None) -> EventKind:
    whole = "soft-deprecated" if note.kind == "soft-deprecated" else "deprecated"
    if removed and removed.version == note.removal:
        return whole
    outlived = note.removal in dossier.built and presence.get(note.removal)
    is_module = dossier.entries[-1].named.role == "py:module"
    if is_module and note.text and not re.search(r"\b(?:module|package)\b", note.text):
        return "use-deprecated"  # The notes of a page without sections all fall to its module.
    is_partial = outlived or prose.deprecates_a_use(note.text, dossier.name) or _advises_own_method(dossier, note)
    return "use-deprecated" if note.text and is_partial else whole


def _advises_own_method(dossier: Dossier, note: Note) -> bool:
    """A method cannot replace its own class, so such a note has strayed from a sibling method."""
    method = re.fullmatch(r"Use `[\w.]*[A-Z]\w*\.([a-z_]+)\(\)` instead\.", note.text)
    return bool(method and dossier.symbol and dossier.symbol.kind == "class" and dossier.symbol.member(method[1]))


def _dropped_by(newer: Documented, event: Event) -> Event:
    """Newer docs of the name no longer have this note, so a removal that it planned for later is off."""
    done = event.removal and version_key(event.removal) <= version_key(newer.version)
    if event.kind == "use-deprecated":
        return event._replace(removal=event.removal if done else "", withdrawn="" if done else newer.version)
    return event._replace(removal="", withdrawn=newer.version)


def _unnoted(dossier: Dossier, uses: list[Event]) -> Event | None:
    """A deprecation that no entry of the name records."""
    still_documented = bool(dossier.own_entries) and dossier.own_entries[-1].version == dossier.news.version
    kinds = {"pending"} if still_documented else {"pending", "deprecated"}
    notices = [notice for notice in dossier.notices if notice.is_subject and notice.kind in kinds]
    stubbed = None if uses and still_documented else next(_stub_messages(dossier), None)
    if not notices and not stubbed:
        return _before_removal(dossier)
    told = " ".join([*(notice.text for notice in dossier.notices if notice.is_subject), stubbed[1] if stubbed else ""])
    announced = [notice.version for notice in dossier.notices if notice.is_subject and notice.kind == "deprecated"]
    since = prose.deprecated_since(told) or next(iter(announced), stubbed[0] if stubbed else "")
    kind = "soft-deprecated" if "soft deprecated" in told.lower() else "deprecated"
    if notices:
        return Event(kind, since, notices[-1].text, dossier.news.evidence(notices[-1]))
    return Event(kind, since, first_sentence(told.strip()), TYPESHED, prose.planned_removal(told))


def _before_removal(dossier: Dossier) -> Event | None:
    """The news of a removal often says since when the name had been deprecated."""
    for notice in dossier.notices:
        gone = notice.is_subject and notice.kind == "removed" and not dossier.stub_says(notice.version)
        if gone and (since := prose.deprecated_since(notice.text)):
            return Event("deprecated", since, "", dossier.news.evidence(notice))
    return None


def _plan(dossier: Dossier, deprecation: Event) -> str:
    """The newest docs decide, since plans are postponed or dropped."""
    pending = (notice.version for notice in dossier.notices if notice.kind == "pending" and notice.is_subject)
    is_current = deprecation.evidence.version in {dossier.news.version, ""} and not deprecation.withdrawn
    stated = deprecation.removal or (prose.planned_removal(deprecation.text) if is_current else "")
    plan = next(pending, "") or stated
    # Typeshed's last version may be one that is still in the making.
    missed = version_key(plan) <= version_key(dossier.news.version) or (
        plan != typeshed().versions[-1] and dossier.stub_says(plan)
    )
    return "" if missed else plan


def _stub_messages(dossier: Dossier) -> Iterator[tuple[str, str]]:
    """Typeshed's message, with the version in which it starts if that is known."""
    symbol, versions = dossier.symbol, typeshed().versions
    if symbol and any(definition.deprecated for definition in symbol.definitions):
        present = [version for version in versions if symbol.exists(version)]
        marked = [version for version in present if symbol.deprecation(version)]
        if marked and marked[-1] == present[-1]:
            yield marked[0] if marked[0] != present[0] else "", symbol.deprecation(marked[-1]) or ""


def _alias_advice(dossier: Dossier) -> str:
    summary = dossier.entries[-1].named.place.summary if dossier.entries else ""
    if alias := re.match(r"Deprecated alias (?:to|for|of) (`[\w.]+`)\.", summary):
        return f"Use {alias[1]}."
    target = dossier.symbol.name.rpartition(".")[2] if dossier.symbol else dossier.short
    survivor = target != dossier.short and dossier.symbol and typeshed().find(dossier.symbol.name)
    return f"Use `{target}`." if survivor and survivor.exists(typeshed().versions[-1]) and target[0] != "_" else ""
