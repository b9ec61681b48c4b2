"""Replacing another program's configuration file without harm to it."""

import os
import shutil
import stat
import tempfile
from pathlib import Path

MAX_BYTES = 64 * 2**20


def read(file: Path) -> bytes:
    """A file that is not there counts as empty."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return b""
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is not a regular file")
    if status.st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
    return file.read_bytes()


def replace(file: Path, old: bytes, new: bytes) -> None:
    """All at once, through any symbolic link, keeping owner and mode. A new file is private."""
    target = Path(os.path.realpath(file))
    target.parent.mkdir(parents=True, exist_ok=True)
    handle, name = tempfile.mkstemp(prefix=f".{target.name}.", dir=target.parent)
    draft = Path(name)
    try:
        with os.fdopen(handle, "wb") as stream:
            stream.write(new)
            stream.flush()
            os.fsync(stream)
        if target.exists():
            _take_after(target, draft)
        if read(target) != old:
            raise ValueError("another program changed it meanwhile")
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _take_after(target: Path, draft: Path) -> None:
    status = target.stat()
    if not (status.st_mode & stat.S_IWUSR and os.access(target, os.W_OK)):
        raise ValueError("it is read-only")
    if status.st_nlink > 1:
        raise ValueError("replacing it would part it from its hard links")
    if hasattr(os, "chown"):
        os.chown(draft, status.st_uid, status.st_gid)
    shutil.copymode(target, draft)
