"""Crawls as Markdown."""

from stdlore.model import label_of
from stdlore.render import markdown, paragraphs
from stdlore.results.sites import Changes, Crawl
from stdlore.text import code_span, sentences

_STATES = {
    "running": "is being crawled from",
    "done": "is indexed from",
    "interrupted": "was interrupted while being crawled from",
    "failed": "could not be indexed from",
}


@markdown.register
def _crawl(result: Crawl) -> str:
    reasons = ", ".join(f"{reason} ({count})" for reason, count in (result.skipped_because or {}).items())
    failures = [f"- {failure}" for failure in result.failures or ()]
    more = [f"- and {result.failed - len(failures)} more"] if result.failed > len(failures) else []
    return paragraphs(
        _headline(result),
        result.changes and _changes(result.changes),
        reasons and f"Skipped: {reasons}.",
        bool(failures) and "\n".join(["Failed:", *failures, *more]),
        *(f"Warning: {warning}" for warning in result.warnings or ()),
        result.error,
        result.note,
    )


def crawl_line(result: Crawl) -> str:
    """One paragraph, for `status`."""
    return sentences(_headline(result), *result.warnings or (), result.error, result.note) or ""


def _headline(result: Crawl) -> str:
    head = f"{label_of(result.source, result.version or '')} {_STATES[result.state]} {result.location}"
    if not result.found:
        return head
    counts = f"{result.indexed} indexed, {result.skipped} skipped, {result.failed} failed"
    counts += f", {result.pending} to go" if result.pending else ""
    symbols = f" {result.symbols} symbols." if result.symbols else ""
    return f"{head} (pages: {result.found} found, {counts}).{symbols}"


def _changes(changes: Changes) -> str:
    examples = (f"- {kind}: {', '.join(map(code_span, slugs))}" for kind, slugs in (changes.examples or {}).items())
    return "\n".join([f"Pages: {changes.added} added, {changes.changed} changed, {changes.gone} gone.", *examples])
