"""The state of the docsets and of the installation as Markdown."""

from stdlore.render import markdown, paragraphs, table
from stdlore.render.sites import crawl_line
from stdlore.results.docsets import Checks, DetectedVersion, Docsets, DocsetState, Removal, Status, Versions


@markdown.register
def _versions(result: Versions) -> str:
    rows = [(v.version, v.release, v.built_at[:10], "yes" if v.is_default else "") for v in result.versions]
    return paragraphs(table(["version", "release", "built", "default"], rows), result.note)


@markdown.register
def _detected(result: DetectedVersion) -> str:
    found = result.detected_version and f"Python {result.detected_version}, from {result.source}."
    return paragraphs(
        found or "No Python version was detected.",
        result.requires_python and f"The project requires Python `{result.requires_python}`.",
        result.matched_index_version and f"Answers come from the {result.matched_index_version} docs.",
        result.note,
    )


@markdown.register
def _docsets(result: Docsets) -> str:
    return paragraphs(_docset_table(result.docsets), result.note)


@markdown.register
def _status(result: Status) -> str:
    counters = f"- Result cache: {_counted(result.cache)}\n- Network: {_counted(result.network)}"
    return paragraphs(
        f"stdlore {result.version}: {result.overall}",
        _docset_table(result.docsets),
        *map(crawl_line, result.crawls or ()),
        counters,
        result.note,
    )


@markdown.register
def _removal(result: Removal) -> str:
    return f"Removed {', '.join(result.removed)}."


@markdown.register
def _checks(result: Checks) -> str:
    lines = (f"- **{c.state}** {c.name}: {c.detail} {c.cure or ''}".rstrip() for c in result.checks)
    return "\n".join(lines)


def _docset_table(docsets: list[DocsetState]) -> str:
    rows = [(d.label, d.state, d.release, d.origin, d.pages, d.symbols, _size(d.bytes), _age(d)) for d in docsets]
    heads = ["docset", "state", "release", "origin", "pages", "symbols", "size", "age"]
    return paragraphs(table(heads, rows), *(docset.problem for docset in docsets))


def _size(size: int | None) -> str:
    return f"{size / 1e6:.1f} MB" if size else ""


def _age(docset: DocsetState) -> str:
    return {None: "", 0: "today", 1: "1 day"}.get(docset.age_days, f"{docset.age_days} days")


def _counted(counters: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {count}" for name, count in counters.items()) or "unused"
