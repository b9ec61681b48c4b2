"""Working folders that clean up after themselves, even when their process was killed."""

import contextlib
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

_PREFIX = ".scratch-"


@contextlib.contextmanager
def scratch_folder(parent: Path) -> Iterator[Path]:
    """An empty folder in `parent`. A lock beside it tells `sweep` that its process is alive."""
    parent.mkdir(parents=True, exist_ok=True)
    sweep(parent)
    with _turn(parent):
        folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=parent))
        lock = FileLock(f"{folder}.lock", thread_local=False)
        lock.acquire()
    try:
        yield folder
    finally:
        _discard(folder, lock)


def sweep(parent: Path) -> None:
    """Delete what dead processes left in `parent`."""
    folders = {path.with_suffix("") for path in parent.glob(f"{_PREFIX}*")}
    for folder in folders:
        lock = FileLock(f"{folder}.lock", timeout=0, thread_local=False)
        with contextlib.suppress(Timeout, OSError):
            with _turn(parent):
                lock.acquire()
            _discard(folder, lock)


def _turn(parent: Path) -> FileLock:
    """Keeps a sweep from seeing a new folder before its lock is held."""
    return FileLock(parent / ".lock")


def _discard(folder: Path, lock: FileLock) -> None:
    if os.name == "nt":  # Windows will not delete a read-only file, and git makes those.
        for path in folder.rglob("*"):
            with contextlib.suppress(OSError):
                path.chmod(stat.S_IWRITE)
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    with contextlib.suppress(OSError):
        Path(lock.lock_file).unlink()
