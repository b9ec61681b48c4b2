"""Reads an environment's files, and remembers which, so that what was derived from them can be checked later."""

import os
import stat
from pathlib import Path

MAX_FILE_BYTES = 16_000_000
MAX_SETTINGS_BYTES = 1_000_000

Stamp = tuple[int, int, int] | None


def stamp_of(path: str | Path) -> Stamp:
    """Changes whenever a file's content or a folder's list does, even if an installer sets the modification time."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """What is missing, unreadable, absurdly large or no regular file is empty."""
    try:
        status = path.stat()
        return path.read_bytes() if stat.S_ISREG(status.st_mode) and status.st_size <= limit else b""
    except (OSError, ValueError):
        return b""


def read_text(path: Path, limit: int = MAX_FILE_BYTES) -> str:
    return read_bytes(path, limit).decode("utf-8-sig", errors="replace")


def read_settings(path: Path) -> str:
    """A file that a slower parser will read."""
    return read_text(path, MAX_SETTINGS_BYTES)


class Files:
    """Reads as the functions above do, and keeps each file's stamp."""

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        self._listings: dict[Path, frozenset[str]] = {}

    def stamp(self, path: Path) -> Stamp:
        return self._stamps.setdefault(str(path), stamp_of(path))

    def are_unchanged(self) -> bool:
        return all(stamp_of(path) == stamp for path, stamp in self._stamps.copy().items())

    def listing(self, folder: Path) -> frozenset[str]:
        if folder not in self._listings:
            self.stamp(folder)
            try:
                self._listings[folder] = frozenset(os.listdir(folder))  # noqa: PTH208
            except (OSError, ValueError):
                self._listings[folder] = frozenset()
        return self._listings[folder]

    def forget_listings(self) -> None:
        """Free what `are_unchanged` does not need."""
        self._listings.clear()

    def content(self, path: Path) -> bytes:
        self.stamp(path)
        return read_bytes(path)

    def text(self, path: Path) -> str:
        self.stamp(path)
        return read_text(path)
