"""Check many files, in several processes when there is enough to share out."""

import functools
import gc
import os
from collections.abc import Callable, Sequence
from pathlib import Path

from stdlore.history.check.analysis import Found, analyse, unreadable
from stdlore.history.check.files import SourceFile, read_source
from stdlore.history.check.parsing import UnreadableError
from stdlore.history.check.span import Span
from stdlore.history.check.stdlib import Stdlib
from stdlore.store.docset import Docset

# Each process takes half a second to learn the standard library, and 80 MB to hold it.
_BYTES_A_WORKER = 1_000_000
_MOST_WORKERS = 4
_FILES_A_TASK = 8


def check_files(docsets: Sequence[Docset], span: Span, files: list[SourceFile], workers: int) -> list[list[Found]]:
    size = sum(os.lstat(file.path).st_size for file in files) if workers > 1 else 0
    workers = min(workers, _MOST_WORKERS, size // _BYTES_A_WORKER)
    shared = _share_out(docsets, span, files, workers) if workers > 1 else None
    return shared or list(map(functools.partial(_check_file, Stdlib(docsets), span), files))


def _check_file(stdlib: Stdlib, span: Span, file: SourceFile) -> list[Found]:
    try:
        return analyse(stdlib, span, read_source(file.path), file.local_modules)
    except UnreadableError as error:
        return [unreadable(error)]


def _share_out(
    docsets: Sequence[Docset], span: Span, files: list[SourceFile], workers: int
) -> list[list[Found]] | None:
    """None where processes cannot be had, or a docset was rebuilt before they opened it."""
    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

    setup = [docset.path for docset in docsets], span
    try:
        with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker, setup) as pool:
            return list(pool.map(_check_in_worker, files, chunksize=_FILES_A_TASK))
    except (BrokenExecutor, OSError):
        return None


_worker_check: Callable[[SourceFile], list[Found]]


def _start_worker(docsets: list[Path], span: Span) -> None:
    from stdlore.indexing import exit_with_parent

    global _worker_check
    gc.set_threshold(200_000, 20, 20)
    _worker_check = functools.partial(_check_file, Stdlib(list(map(Docset, docsets))), span)
    exit_with_parent()


def _check_in_worker(file: SourceFile) -> list[Found]:
    return _worker_check(file)
