"""The closing report of `build-index`."""

from collections import defaultdict

from stdlore.render import markdown, paragraphs, table
from stdlore.results.build import Build, VersionBuild

_HEADS = ["version", "state", "release", "origin", "pages", "symbols", "size", "time"]


@markdown.register
def _build(result: Build) -> str:
    failed = [item for item in result.versions if item.state == "failed"]
    return paragraphs(table(_HEADS, list(map(_row, result.versions))), _remarks(result.versions), _advice(failed))


def _row(item: VersionBuild) -> tuple[object, ...]:
    size = item.bytes and f"{item.bytes / 1e6:.1f} MB"
    time = None if item.seconds is None else f"{item.seconds:.1f} s"
    return item.version, item.state, item.release, item.origin, item.pages, item.symbols, size, time


def _remarks(versions: list[VersionBuild]) -> str:
    """Each remark once, after the versions that it holds for."""
    shared: dict[str, list[str]] = defaultdict(list)
    for item in versions:
        remarks = [f" from {attempt.origin}: {attempt.problem}" for attempt in item.attempts or ()]
        if item.missing_examples:
            remarks.append(f": the source lacked {item.missing_examples} of the code files that its pages include.")
        for remark in [*remarks, f": {item.note}"] if item.note else remarks:
            shared[remark].append(item.version)
    return "\n".join(f"- {', '.join(names)}{remark}" for remark, names in shared.items())


def _advice(failed: list[VersionBuild]) -> str:
    if all(attempt.origin == "path" for item in failed for attempt in item.attempts or ()):
        return ""
    return (
        f"Could not get {', '.join(item.version for item in failed)}. If no source can be reached from here, fetch "
        "python-X.Y.Z-docs-html.zip from https://www.python.org/ftp/python/doc/ on another machine and run "
        "`stdlore build-index --from FILE`, or name a mirror in STDLORE_CPYTHON_GIT or STDLORE_ARCHIVE_URL."
    )
