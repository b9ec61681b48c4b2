"""Gather what was found in each source into one result."""

from collections.abc import Sequence
from typing import NamedTuple

from stdlore.history.check import targets
from stdlore.history.check.analysis import Found, asked_targets
from stdlore.history.check.span import Span
from stdlore.results.check import CheckReport, Finding
from stdlore.store.docset import Docset
from stdlore.stubs import typeshed
from stdlore.text import printable
from stdlore.versions import version_key

_REPLY_BYTES = 8000
_MORE_LINES = 10
_RANKS = {"error": 0, "warning": 1, "note": 2}


class Checked(NamedTuple):
    path: str | None
    found: list[Found]


def build_report(docsets: Sequence[Docset], span: Span, sources: list[Checked], *, is_reply: bool) -> CheckReport:
    """A tool's reply tells each finding once and keeps to a budget. Elsewhere only notes are told once."""
    asked = asked_targets(span)
    groups: dict[object, list[tuple[str | None, Found]]] = {}
    for path, found in sources:
        for each in (each for each in found if each.affected & asked):
            is_grouped = is_reply or each.severity == "note"
            key = (each.advice, *targets.versions(each.affected & asked)) if is_grouped else (path, each)
            groups.setdefault(key, []).append((path, each))
    findings = [_finding(group, asked, docsets) for group in groups.values()]
    kept = _within_budget(findings) if is_reply else findings
    lowest, highest = _limits([each for _, found in sources for each in found if each.severity == "error"])
    severities = [
        each.severity
        for group in groups.values()
        for _, each in (group[:1] if group[0][1].severity == "note" else group)
    ]
    return CheckReport(
        python=list(span.versions),
        findings=kept,
        errors=severities.count("error"),
        warnings=severities.count("warning"),
        notes=severities.count("note"),
        lowest_version=lowest,
        highest_version=highest,
        files=None if is_reply else len(sources),
        left_out=len(findings) - len(kept) or None,
        note=" ".join(filter(None, [printable(span.note), _consulted(docsets)])),
    )


def _finding(group: list[tuple[str | None, Found]], asked: int, docsets: Sequence[Docset]) -> Finding:
    path, first = group[0]
    symbol, message, replacement, slug, anchor = first.advice
    lines = [each.line for other, each in group if other == path and each.line != first.line]
    slug, anchor, url = _link(slug, anchor, docsets)
    return Finding(
        path=path and printable(path),
        line=first.line,
        column=first.column,
        symbol=printable(symbol),
        severity=first.severity,
        versions=targets.versions(first.affected & asked),
        message=printable(message),
        replacement=replacement or None,
        slug=slug or None,
        anchor=anchor or None,
        url=url if path and first.severity == "note" else None,
        uses=len(group) if len(group) > 1 else None,
        more_lines=list(dict.fromkeys(lines))[:_MORE_LINES] or None,
    )


def _link(slug: str, anchor: str, docsets: Sequence[Docset]) -> tuple[str, str, str | None]:
    for docset in reversed(docsets if slug else ()):
        if (page := docset.page(slug)) and (not anchor or docset.at(page.page, anchor)):
            return slug, anchor, docset.url(page.page, anchor) or None
    return slug, anchor, None


def _within_budget(findings: list[Finding]) -> list[Finding]:
    """Errors get room first, then warnings."""
    kept, size = [], 0
    for finding in sorted(findings, key=lambda finding: _RANKS[finding.severity]):
        size += len(finding.model_dump_json(exclude_none=True).encode()) + 30
        if size > _REPLY_BYTES:
            break
        kept.append(finding)
    return sorted(kept, key=lambda finding: (finding.line, finding.column))


def _limits(errors: list[Found]) -> tuple[str | None, str | None]:
    """The oldest release that has all that the code uses, and the last version before any of it is gone."""
    covered = typeshed().versions
    lowest = max([covered[0], *(error.needs for error in errors)], key=version_key)
    starts = [targets.versions(error.affected)[0] for error in errors if not error.needs]
    end = min(map(covered.index, starts), default=None)
    if end == 0:
        return None, None  # It runs nowhere until that error is put right.
    return lowest, covered[end - 1] if end else None


def _consulted(docsets: Sequence[Docset]) -> str:
    if not docsets:
        return "Only typeshed was consulted. Run `stdlore build-index` to get replacements and changes of behaviour."
    return f"Consulted typeshed and the docs of {', '.join(docset.version for docset in docsets)}."
