"""The checker's findings, one to a line, in the `path:line:col` form that editors follow."""

from stdlore.history.check.span import describe
from stdlore.render import markdown
from stdlore.results.check import CheckReport, Finding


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
        finding.replacement and f"Instead: {finding.replacement.rstrip('.')}.",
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
    lowest = report.lowest_version and f"Lowest version it can run on: {report.lowest_version}."
    highest = report.highest_version and f"Highest: {report.highest_version}."
    return " ".join(filter(None, [lowest, highest]))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
