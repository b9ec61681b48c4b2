"""Will this code run on these versions of Python? It is parsed, and never run, imported or stored."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from stdlore.errors import UsageError
from stdlore.history.check.analysis import analyse, unreadable
from stdlore.history.check.parsing import InvalidSyntaxError, UnreadableError, snippet_source
from stdlore.history.check.records import Records
from stdlore.history.check.report import Checked, build_report
from stdlore.history.check.span import choose_span
from stdlore.history.check.stdlib import Stdlib
from stdlore.results.check import CheckReport
from stdlore.store.docset import Docset


def check_code(docsets: Sequence[Docset], code: str, python: str | None, requires_python: str | None) -> CheckReport:
    span = choose_span(python, requires_python, [docset.version for docset in docsets])
    if not code.strip():
        raise UsageError("There is no code to check.", "Pass Python source text as `code`.")
    try:
        found = analyse(Stdlib(Records(docsets)), span, snippet_source(code))
    except InvalidSyntaxError as error:
        found = [unreadable(error)]
    except UnreadableError as error:
        raise UsageError(f"The code cannot be checked: {error.reason}.") from None
    return build_report(docsets, span, [Checked(None, found)], is_reply=True)


def check_paths(
    docsets: Sequence[Docset],
    paths: Iterable[str | Path],
    python: str | None,
    requires_python: str | None,
    *,
    workers: int = 1,
) -> CheckReport:
    from stdlore.history.check.batch import check_files
    from stdlore.history.check.files import find_files

    span = choose_span(python, requires_python, [docset.version for docset in docsets])
    files = find_files(paths)
    if not files:
        raise UsageError(
            "No Python files were found.", "Name a .py file, or a folder with some that git does not ignore."
        )
    found = check_files(docsets, span, files, workers)
    sources = [Checked(str(file.path), each) for file, each in zip(files, found, strict=True)]
    return build_report(docsets, span, sources, is_reply=False)
