"""The checker's findings, one to a line, in the `path:line:col` form that editors follow."""

from stdlore.history.check.span import describe
from stdlore.render import markdown
from stdlore.results.check import CheckReport, Finding
from stdlore.versions import version_key


@markdown.register
def _report(report: CheckReport) -> str:
    left_out = (
        report.left_out and f"{_count(report.left_out, 'more finding')} left out: check a smaller part of the code."
    )
    blocks = [
        "\n".join(map(_finding, report.findings)),
        left_out,
        f"{_totals(report)} {_limits(report)}".strip(),
        report.note,
    ]
    return "\n\n".join(filter(None, blocks))


def _finding(finding: Finding) -> str:
    place = f"{finding.path}:{finding.line}:{finding.column}" if finding.path else f"- {finding.line}:{finding.column}"
    page = f"{finding.slug}#{finding.anchor}" if finding.anchor else finding.slug
    link = f"<{finding.url}>" if finding.url else None if finding.path else page and f"({page})"
    parts = [
        f"{place}: {finding.severity} [{describe(finding.versions)}]",
        finding.message,
        finding.replacement and f"Fix: {finding.replacement.rstrip('.')}.",
        _repeats(finding),
        link,
    ]
    return " ".join(filter(None, parts))


def _repeats(finding: Finding) -> str:
    if not finding.uses:
        return ""
    lines = ", ".join(map(str, finding.more_lines or ()))
    return f"Used {finding.uses} times" + (f"; also on line {lines}." if lines else ".")


def _totals(report: CheckReport) -> str:
    counts = [_count(report.errors, "error"), _count(report.warnings, "warning"), _count(report.notes, "note")]
    files = f" in {_count(report.files, 'file')}" if report.files else ""
    return f"Python {describe(report.python)}: {', '.join(counts)}{files}."


def _limits(report: CheckReport) -> str:
    lowest, highest = report.lowest_version, report.highest_version
    if not lowest:
        return ""
    if highest and version_key(lowest)[:2] > version_key(highest):
        return f"No version runs all of it: some parts need {lowest}, and others end with {highest}."
    return f"Lowest version it can run on: {lowest}." + (f" Highest: {highest}." if highest else "")


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
