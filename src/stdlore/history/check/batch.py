"""Check many files, in several processes when there is enough to share out."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from stdlore.history.check.analysis import Found, analyse, unreadable
from stdlore.history.check.files import SourceFile, read_source
from stdlore.history.check.parsing import UnreadableError
from stdlore.history.check.records import Records, Rows, load_rows, save_rows
from stdlore.history.check.span import Span
from stdlore.history.check.stdlib import Stdlib
from stdlore.store.docset import Docset

# Each process takes half a second to learn the standard library, and 80 MB to hold it.
_BYTES_A_WORKER = 1_000_000
_MOST_WORKERS = 4
_FILES_A_TASK = 8

_Outcome = tuple[list[Found], Rows]


def check_files(docsets: Sequence[Docset], span: Span, files: list[SourceFile], workers: int) -> list[list[Found]]:
    size = sum(os.lstat(file.path).st_size for file in files) if workers > 1 else 0
    workers = min(workers, _MOST_WORKERS, size // _BYTES_A_WORKER)
    kept = load_rows(docsets)
    shared = _share_out(docsets, kept, span, files, workers) if workers > 1 else None
    outcomes = shared or list(map(_checker(docsets, kept, span), files))
    if fresh := {name: row for _, rows in outcomes for name, row in rows.items()}:
        save_rows(docsets, kept | fresh)
    return [found for found, _ in outcomes]


def _checker(docsets: Sequence[Docset], kept: Rows, span: Span) -> Callable[[SourceFile], _Outcome]:
    stdlib = Stdlib(Records(docsets, kept))
    return lambda file: (_check_file(stdlib, span, file), stdlib.records.take_fresh())


def _check_file(stdlib: Stdlib, span: Span, file: SourceFile) -> list[Found]:
    try:
        return analyse(stdlib, span, read_source(file.path), file.local_modules)
    except UnreadableError as error:
        return [unreadable(error)]


def _share_out(
    docsets: Sequence[Docset], kept: Rows, span: Span, files: list[SourceFile], workers: int
) -> list[_Outcome] | None:
    """None where processes cannot be had, or a docset was rebuilt before they opened it."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    from stdlore.processes import worker_context

    # Forking saves each process its imports, and is safe only where nothing else runs.
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    context = multiprocessing.get_context("fork") if may_fork else worker_context()
    if not kept:
        Records(docsets).of("len")  # The first timeline indexes What's New, which should not happen in every process.
    setup = [docset.path for docset in docsets], kept, span
    try:
        with ProcessPoolExecutor(workers, context, _start_worker, setup) as pool:
            return list(pool.map(_check_in_worker, files, chunksize=_FILES_A_TASK))
    except (BrokenExecutor, OSError):
        return None


_worker_check: Callable[[SourceFile], _Outcome]


def _start_worker(docsets: list[Path], kept: Rows, span: Span) -> None:
    from stdlore.processes import exit_with_parent

    global _worker_check
    gc.set_threshold(200_000, 20, 20)
    _worker_check = _checker(list(map(Docset, docsets)), kept, span)
    exit_with_parent()


def _check_in_worker(file: SourceFile) -> _Outcome:
    return _worker_check(file)
