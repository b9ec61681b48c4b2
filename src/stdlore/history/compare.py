"""`compare_versions`: what happened to a name between two versions, or in all of them."""

from collections.abc import Sequence
from typing import Any

from stdlore.errors import NotFoundError
from stdlore.history import differences, prose, status
from stdlore.history.dossier import known_versions
from stdlore.history.editions import compare_editions, text_fields
from stdlore.history.entries import Documented, entries_of
from stdlore.history.members import member_changes
from stdlore.history.mentions import mentions
from stdlore.history.naming import meanings
from stdlore.history.records import Event, Evidence, Timeline
from stdlore.history.span import Span
from stdlore.model import PYTHON
from stdlore.query.locate import locate
from stdlore.query.names import clean_name
from stdlore.query.suggestions import near_names
from stdlore.results.history import Change, Comparison, Happening
from stdlore.store.docset import Docset
from stdlore.store.history import section_notes
from stdlore.stubs import typeshed
from stdlore.text import code_span, printable, shorten
from stdlore.versions import LATEST, minor_version, version_key

_TIMELINE_CHARS = 3600
_QUOTE_CHARS = 300
_DATE_FIELDS = {
    "added": "new_in",
    "changed": "changed_in",
    "use-deprecated": "changed_in",
    "soft-deprecated": "deprecated_in",
    "deprecated": "deprecated_in",
    "undeprecated": "changed_in",
    "removed": "removed_in",
}
_ANSWERS = {True: "yes", False: "no", None: "unknown"}


def compare_versions(
    docsets: Sequence[Docset], symbol: str, v1: str | None = None, v2: str | None = None
) -> Comparison:
    """`docsets` are those of one source, oldest first. With one version, the other is the newest."""
    if docsets and docsets[-1].source != PYTHON:
        return compare_editions(docsets, symbol, v1, v2)
    span = _span(docsets, v1, v2)
    if found := meanings(docsets, symbol):
        return _compare(docsets, found[0], span, others=found[1:], is_whole=not (v1 or v2))
    if any(locate(docset, symbol) for docset in reversed(docsets)):
        return compare_editions(docsets, symbol, *(span if v1 or v2 else (None, None)))
    near = ", ".join(map(code_span, near_names(docsets[-1], clean_name(symbol)))) if docsets else ""
    raise NotFoundError(
        f"Nothing called {code_span(shorten(printable(symbol), 100))} is in {_consulted(docsets)}.",
        f"Near names: {near}." if near else "Give a full dotted name, such as `pathlib.Path.walk`.",
    )


def _span(docsets: Sequence[Docset], v1: str | None, v2: str | None) -> Span:
    known = known_versions(tuple(docset.version for docset in docsets))
    asked = [minor_version(version) for version in (v1, v2) if version]
    newest = docsets[-1].version if docsets else known[-1]
    ends = [newest if version == LATEST else version for version in asked]
    if len(ends) == 1:
        ends.append(newest if version_key(ends[0]) < version_key(newest) else known[0])
    return Span(*sorted(ends or [known[0], known[-1]], key=version_key))


def _compare(
    docsets: Sequence[Docset], history: Timeline, span: Span, *, others: list[Timeline], is_whole: bool
) -> Comparison:
    span = _known_part(history, span) if is_whole else span
    change = span.verdict(history)
    events = list(history.events) if is_whole else span.events(history)
    stays = change in {"changed", "unchanged"}
    has_members = stays and history.kind in {"module", "class", "exception"}
    members = member_changes(docsets, history.name, span) if has_members else None
    notes = [
        change == "unchanged" and not members and _news(docsets, history, span),
        _remark(history, span, change),
        stays and _blind_spot(docsets, span, is_whole),
        _namesakes(others),
    ]
    details = _differences(docsets, history, span, not (is_whole or has_members)) if change == "changed" else {}
    return Comparison(
        symbol=history.name,
        v1=span.old,
        v2=span.new,
        change="changed" if members else change,
        replacement=history.replacement if history.replacement and _needs_replacing(history) else None,
        availability=history.availability or None,
        note=" ".join(note for note in notes if note) or None,
        exists=_presence(history, span) if is_whole else None,
        timeline=[_happening(event, history, _TIMELINE_CHARS // len(events)) for event in events] or None,
        members=members,
        uri=_uri(history.place),
        consulted=_consulted(docsets),
        **_dates([*filter(None, [history.added, history.removed])] if change == "absent" else events),
        **details,
    )


def _known_part(history: Timeline, span: Span) -> Span:
    """The versions from the first to the last of which the evidence says anything."""
    known = [version for version in history.presence if version == span.old or span.holds(version)]
    return Span(known[0], known[-1]) if known else span


def _dates(events: list[Event]) -> dict[str, Any]:
    """The latest event of each kind. A deprecation that was taken back again has no date."""
    dates = {_DATE_FIELDS[event.kind]: event.version or None for event in events}
    return dates | {"deprecated_in": None} if any(event.kind == "undeprecated" for event in events) else dates


def _needs_replacing(history: Timeline) -> bool:
    return not (history.deprecated and history.deprecated.withdrawn) or history.removed is not None


def _presence(history: Timeline, span: Span) -> dict[str, Any]:
    minors = range(version_key(span.old)[1], version_key(span.new)[1] + 1)
    return {f"3.{minor}": _ANSWERS[history.exists(f"3.{minor}")] for minor in minors}


def _happening(event: Event, history: Timeline, budget: int) -> Happening:
    uri = _uri(event.evidence)
    return Happening(
        kind=event.kind,
        version=event.version or None,
        text=shorten(" ".join(prose.sentences(event.text)), min(max(budget, 100), 400)) or None,
        removal=event.removal or None,
        backports=list(event.backports) or None,
        evidence=event.evidence.source,
        uri=uri if history.place is None or event.evidence.anchor != history.place.anchor else None,
    )


def _remark(history: Timeline, span: Span, change: Change) -> str | None:
    """What the verdict and the events leave unsaid."""
    if change == "unknown":
        silent = " or ".join(version for version in dict.fromkeys(span) if history.exists(version) is None)
        return f"The evidence does not say whether {silent} has it."
    if history.deprecated and history.deprecated.withdrawn:
        return status.withdrawal(history.name, history.deprecated)
    is_told = not history.removed and history.deprecated in span.events(history)
    return status.decline(history, span.new) if history.exists(span.new) and not is_told else None


def _blind_spot(docsets: Sequence[Docset], span: Span, is_whole: bool) -> str | None:
    if not docsets:
        return "No docset is built, so changes of behaviour are not known."
    # The whole history runs on to typeshed's last version, for which there are seldom docs yet.
    needed = typeshed().versions[-2] if is_whole else span.new
    if version_key(docsets[-1].version) < version_key(needed):
        return f"No docset is newer than {docsets[-1].version}, so later changes of behaviour are not known."
    return None


def _news(docsets: Sequence[Docset], history: Timeline, span: Span) -> str | None:
    """What may be a change, though no source says so of the name itself."""
    if not docsets or history.kind == "module":
        return None
    found = [(news.version, news.text, news.slug, news.anchor) for news in mentions(docsets[-1], [history.name])]
    slug, short = history.place.slug if history.place else "", history.name.rpartition(".")[2]
    for version, text, anchor in docsets[-1].memo(section_notes).get(slug, ()):
        if short in text and any(name.rpartition(".")[2] == short for name in prose.names_in(text)):
            found.append((version, text, slug, anchor))
    quotes = [
        f'{version}: "{shorten(prose.plain(text), _QUOTE_CHARS)}" (`{slug}#{anchor}`)'
        for version, text, slug, anchor in found
        if span.holds(version)
    ]
    return f"No note of its own records a change, but it is mentioned. {' '.join(quotes[:3])}" if quotes else None


def _namesakes(others: list[Timeline]) -> str | None:
    return f"Others of this name: {', '.join(code_span(other.name) for other in others[:6])}." if others else None


def _differences(docsets: Sequence[Docset], history: Timeline, span: Span, with_text: bool) -> dict[str, Any]:
    """Only what bears out the events: the docs also reword their signatures and sentences."""
    symbol, events = typeshed().find(history.name), span.events(history)
    entries = entries_of([docset for docset in docsets if docset.version in span], history.name, symbol)
    topics = {term for event in events for term in prose.terms_in(event.text)} - {history.name.rpartition(".")[2]}
    fields = text_fields(_text(entries[0]), _text(entries[1]), topics) if with_text and len(entries) == 2 else {}
    signatures = [entry.signatures for entry in entries]
    has_new_parameters = any(event.gained or event.lost for event in events)
    if has_new_parameters and not _differ(signatures) and symbol:
        short = history.name.rpartition(".")[2]
        signatures = [[short + signature] if (signature := symbol.signature(version)) else [] for version in span]
    if _differ(signatures) and (has_new_parameters or not topics.isdisjoint(differences.differing(*signatures))):
        fields["signature_delta"] = differences.signature_delta(dict(zip(span, signatures, strict=True)))
    return fields


def _differ(signatures: list[list[str]]) -> bool:
    return len(signatures) == 2 and all(signatures) and differences.signatures_differ(*signatures)


def _text(entry: Documented) -> str:
    return entry.docset.text(entry.named.place)


def _uri(evidence: Evidence | None) -> str | None:
    return f"{evidence.slug}#{evidence.anchor}".rstrip("#") if evidence and evidence.slug else None


def _consulted(docsets: Sequence[Docset]) -> str:
    stubs = f"typeshed for {typeshed().versions[0]}-{typeshed().versions[-1]}"
    return f"the {', '.join(docset.version for docset in docsets)} docs and {stubs}" if docsets else stubs
