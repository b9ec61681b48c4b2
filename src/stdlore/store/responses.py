"""The HTTP client's cache. Every failure is a miss, and a damaged file is started again."""

import contextlib
import json
import sqlite3
import zlib
from collections.abc import Generator
from typing import NamedTuple

from stdlore import settings

MAX_BYTES = 64 * 1024 * 1024

_SCHEMA = """CREATE TABLE IF NOT EXISTS responses (
    key TEXT PRIMARY KEY, fetched_at REAL NOT NULL, size INTEGER NOT NULL, record BLOB NOT NULL)"""
_EVICT = """DELETE FROM responses WHERE key IN (
    SELECT key FROM (SELECT key, sum(size) OVER (ORDER BY fetched_at DESC) AS total FROM responses) WHERE total > ?)"""


class Saved(NamedTuple):
    moved_to: str
    headers: dict[str, str]
    body: bytes
    fetched_at: float


def load(key: str) -> Saved | None:
    with contextlib.suppress(sqlite3.Error, OSError, zlib.error, TypeError), _database() as database:
        for (record,) in database.execute("SELECT record FROM responses WHERE key = ?", (key,)).fetchall():
            # zlib's checksum covers the whole record, so damage cannot pass for an answer.
            head, _, body = zlib.decompress(record).partition(b"\n")
            owner, moved_to, headers, fetched_at = json.loads(head)
            return Saved(moved_to, headers, body, fetched_at) if owner == key else None
    return None


def save(key: str, saved: Saved) -> None:
    head = json.dumps([key, saved.moved_to, saved.headers, saved.fetched_at]).encode()
    record = zlib.compress(head + b"\n" + saved.body, 1)
    with contextlib.suppress(sqlite3.Error, OSError), _database() as database:
        database.execute("REPLACE INTO responses VALUES (?, ?, ?, ?)", (key, saved.fetched_at, len(record), record))
        database.execute(_EVICT, (MAX_BYTES,))


def delete(key: str) -> None:
    with contextlib.suppress(sqlite3.Error, OSError), _database() as database:
        database.execute("DELETE FROM responses WHERE key = ?", (key,))


@contextlib.contextmanager
def _database() -> Generator[sqlite3.Connection]:
    path = settings.cache_dir() / "responses.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(mode=0o600)  # It may hold pages that took a password to read.
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=1)) as database, database:
            database.execute(_SCHEMA)
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            path.unlink()
        raise
