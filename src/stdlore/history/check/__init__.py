"""Will this code run on these versions of Python? It is parsed, and never run, imported or stored."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from stdlore.errors import UsageError
from stdlore.history.check import targets
from stdlore.history.check.analysis import Found, analyse
from stdlore.history.check.files import find_files, read_source
from stdlore.history.check.flow import Advice
from stdlore.history.check.parsing import InvalidSyntaxError, UnreadableError, snippet_source
from stdlore.history.check.report import Checked, build_report
from stdlore.history.check.span import Span, choose_span
from stdlore.history.check.stdlib import Stdlib
from stdlore.results.check import CheckReport
from stdlore.store.docset import Docset


def check_code(docsets: Sequence[Docset], code: str, python: str | None, requires_python: str | None) -> CheckReport:
    stdlib = Stdlib(docsets)
    span = choose_span(python, requires_python, stdlib.versions, [docset.version for docset in docsets])
    if not code.strip():
        raise UsageError("There is no code to check.", "Pass Python source text as `code`.")
    try:
        found = analyse(stdlib, span, snippet_source(code))
    except InvalidSyntaxError as error:
        found = [_unreadable(error)]
    except UnreadableError as error:
        raise UsageError(f"The code cannot be checked: {error.reason}.") from None
    return build_report(docsets, span, stdlib.versions, [Checked(None, found)], is_reply=True)


def check_paths(
    docsets: Sequence[Docset], paths: Iterable[str | Path], python: str | None, requires_python: str | None
) -> CheckReport:
    stdlib = Stdlib(docsets)
    span = choose_span(python, requires_python, stdlib.versions, [docset.version for docset in docsets])
    files = find_files(paths)
    if not files:
        raise UsageError(
            "No Python files were found.", "Name a .py file, or a folder with some that git does not ignore."
        )
    sources = [Checked(str(path), _check_file(stdlib, span, path, local_modules)) for path, local_modules in files]
    return build_report(docsets, span, stdlib.versions, sources, is_reply=False)


def _check_file(stdlib: Stdlib, span: Span, path: Path, local_modules: frozenset[str]) -> list[Found]:
    try:
        return analyse(stdlib, span, read_source(path), local_modules)
    except UnreadableError as error:
        return [_unreadable(error)]


def _unreadable(error: UnreadableError) -> Found:
    return Found(error.line, error.column, "error", targets.ALL, Advice("source", f"Not checked: {error.reason}."))
