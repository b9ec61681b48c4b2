"""Comparisons and What's New as Markdown."""

from stdlore.history.records import backport_list
from stdlore.model import PYTHON, label_of
from stdlore.render import markdown, paragraphs, table
from stdlore.results.history import Comparison, Happening, Members, WhatsNew
from stdlore.text import code_span, fenced
from stdlore.versions import version_key

_KINDS = {
    "added": "Added",
    "changed": "Changed",
    "use-deprecated": "One use deprecated",
    "soft-deprecated": "Soft-deprecated",
    "deprecated": "Deprecated",
    "undeprecated": "No longer deprecated",
    "removed": "Removed",
}


@markdown.register
def _comparison(result: Comparison) -> str:
    listed = "\n".join(f"- {event.version or 'Undated'}: {_happening(event)}" for event in result.timeline or ())
    is_advised = result.replacement and result.replacement[1:-1] not in f"{result.note} {listed}"
    return paragraphs(
        _headline(result),
        _table(result) if result.exists else listed,
        is_advised and f"Replacement: {result.replacement}",
        result.note,
        result.signature_delta and fenced(result.signature_delta, "text"),
        result.members and _members(result.members),
        _names("See also, added", result.see_also_added),
        _names("See also, removed", result.see_also_removed),
        result.section_diff and fenced(result.section_diff, "diff"),
        result.availability and f"Availability: {result.availability}.",
        " ".join(filter(None, [result.uri and f"Docs: {code_span(result.uri)}.", f"Consulted {result.consulted}."])),
    )


def _headline(result: Comparison) -> str:
    versions = f"{label_of(result.source or PYTHON, result.v1)} to {result.v2}"
    dates = {"added": result.new_in, "removed": result.removed_in}
    verdict = f"**{result.change}**" + (f" in {date}" if (date := dates.get(result.change)) else "")
    if result.change == "absent":
        lifetime = ", ".join(f"{what} in {date}" for what, date in dates.items() if date)
        verdict += f" from both ({lifetime})" if lifetime else " from both"
    return f"{code_span(result.symbol)}, {versions}: {verdict}"


def _table(result: Comparison) -> str:
    exists = result.exists or {}
    rows: dict[str, list[str]] = {version: [] for version in exists}
    for event in result.timeline or ():
        rows.setdefault(event.version or "", []).append(_happening(event))
    lines = [
        (version or "Undated", exists.get(version), " ".join(rows[version]))
        for version in sorted(rows, key=version_key)
    ]
    return table(["Version", "Exists", "What happened"], lines)


def _happening(event: Happening) -> str:
    head = _KINDS.get(event.kind, event.kind)
    head += f" (also in {backport_list(event.backports)})" if event.backports else ""
    head += f", for removal in {event.removal}" if event.removal else ""
    evidence = f"{event.evidence}, {code_span(event.uri)}" if event.uri else event.evidence
    return " ".join(filter(None, [f"{head}.", event.text, f"[{evidence}]"]))


def _members(members: Members) -> str:
    return "\n".join(f"- {_names(f'Members {group}', names)}" for group, names in members.to_dict().items())


def _names(label: str, names: list[str] | None) -> str | None:
    return f"{label}: {', '.join(name if ' ' in name else code_span(name) for name in names)}" if names else None


@markdown.register
def _news(news: WhatsNew) -> str:
    sections = (f"## {part.title} ({part.kind}) `#{part.anchor}`\n\n{part.body}" for part in news.sections)
    start = news.next_start_index
    more = start and f"[{start} of {news.total_sections} sections. Continue with start_index={start}.]"
    header = f"What's New in Python {news.version} · {code_span(news.slug)} in the {news.docs_version} docs"
    return paragraphs(header, *sections, more or None, news.note)
