"""Compare two docsets' texts of one entry. This serves what typeshed cannot: packages, sites, pages and sections."""

from collections.abc import Sequence, Set
from typing import Any

from stdlore.errors import NotFoundError, UsageError
from stdlore.history import differences, prose
from stdlore.model import PYTHON, Note
from stdlore.query.locate import Target, locate
from stdlore.results.history import Change, Comparison, Happening, Members
from stdlore.store.docset import Docset
from stdlore.text import code_span, printable, shorten
from stdlore.versions import LATEST, version_key

_MOST_NOTES = 12


def compare_editions(docsets: Sequence[Docset], symbol: str, v1: str | None, v2: str | None) -> Comparison:
    old, new = sorted((_edition(docsets, v1, 0), _edition(docsets, v2, -1)), key=docsets.index)
    before, after = _locate(old, symbol), _locate(new, symbol)
    found = after or before
    if found is None:
        raise NotFoundError(
            f"Nothing called {code_span(shorten(printable(symbol), 100))} is in {old.label} or {new.label}.",
            "Find its full name with `search_docs`.",
        )
    notes = [note for note in new.notes(after.place.id) if _is_between(note, old, new)] if after else []
    fields = _both(old, before, new, after, notes) if before and after else _one(new, after, old, notes)
    dated = {note.kind: note.version for note in notes}
    return Comparison(
        symbol=found.name or symbol,
        v1=old.version,
        v2=new.version,
        source=None if new.source == PYTHON else new.source,
        new_in=dated.get("added") if not before else None,
        changed_in=dated.get("changed"),
        deprecated_in=dated.get("deprecated"),
        timeline=[_happening(note, new) for note in notes[-_MOST_NOTES:]] or None,
        uri=f"{found.place.slug}#{found.anchor}".rstrip("#"),
        consulted=f"the docs of {old.label} and {new.label}",
        **fields,
    )


def text_fields(old: str, new: str, topics: Set[str] = frozenset()) -> dict[str, Any]:
    return {
        "section_diff": differences.text_difference(old, new, topics) or None,
        "see_also_added": differences.see_also_gained(old, new) or None,
        "see_also_removed": differences.see_also_gained(new, old) or None,
    }


def _edition(docsets: Sequence[Docset], version: str | None, default: int) -> Docset:
    built = ", ".join(docset.version or "one without a version" for docset in docsets)
    if len(docsets) < 2:
        raise UsageError(
            f"Comparing texts takes two versions, and {docsets[0].source} has only {built}.", "Add another."
        )
    if not version or version == LATEST:
        return docsets[-1 if version else default]
    matches = [docset for docset in docsets if f"{docset.version}.".startswith(f"{version}.")]
    if not matches:
        asked = shorten(printable(version), 40)
        raise NotFoundError(f"{docsets[0].source} {asked} is not built.", f"These versions are: {built}.")
    return next((docset for docset in matches if docset.version == version), matches[-1])


def _locate(docset: Docset, symbol: str) -> Target | None:
    try:
        return locate(docset, symbol)
    except NotFoundError:  # The page is there, but not this part of it.
        return None


def _is_between(note: Note, old: Docset, new: Docset) -> bool:
    return version_key(old.version) < version_key(note.version) <= (*version_key(new.version), 10**9)


def _both(old: Docset, before: Target, new: Docset, after: Target, notes: list[Note]) -> dict[str, Any]:
    fields = text_fields(old.text(before.place), new.text(after.place))
    signatures = {old.version: before.place.signatures, new.version: after.place.signatures}
    if differences.signatures_differ(*signatures.values()):
        fields["signature_delta"] = differences.signature_delta(signatures)
    fields["members"] = _members(old, new, after.name) if after.name else None
    # New words are a change to a page, but not to an API.
    is_changed = (
        notes or "signature_delta" in fields or fields["members"] or (fields["section_diff"] and not after.name)
    )
    change: Change = "changed" if is_changed else "unchanged"
    note = "Only the wording differs." if fields["section_diff"] and not is_changed else None
    return {**fields, "change": change, "note": note}


def _one(new: Docset, after: Target | None, old: Docset, notes: list[Note]) -> dict[str, Any]:
    """Only one edition has it."""
    lacking = old if after else new
    if lacking.provenance.partial:
        return {"change": "unknown", "note": f"{lacking.label} has no such entry, but it is only partly indexed."}
    earlier = [note for note in new.notes(after.place.id) if note.version and note not in notes] if after else []
    if earlier:
        note = f"It is newly documented, but dates from {earlier[0].version} or before."
        return {"change": "changed" if notes else "unchanged", "note": note}
    note = f"Judged by the docs alone: {lacking.label} has no such entry."
    return {"change": "added" if after else "removed", "note": None if notes else note}


def _members(old: Docset, new: Docset, owner: str) -> Members | None:
    before, after = (
        {named.text.removeprefix(f"{owner}."): named.place.signatures for named in docset.members(owner)}
        for docset in (old, new)
    )
    return differences.members_of(
        {
            "added": [name for name in after if name not in before],
            "removed": [name for name in before if name not in after],
            "changed": [
                name for name in after if name in before and differences.signatures_differ(before[name], after[name])
            ],
        }
    )


def _happening(note: Note, docset: Docset) -> Happening:
    text = shorten(prose.plain(note.text), 300) or None
    return Happening(
        kind=note.kind, version=note.version, text=text, removal=note.removal or None, evidence=docset.label
    )
