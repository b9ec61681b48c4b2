"""What a crawl has fetched. Only its own crawl reads this; queries read the docsets that are published from it."""

import json
import sqlite3
import threading
import time
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from stdlore.errors import StoreError

_FORMAT = 1
_SCHEMA = f"""
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = {_FORMAT};
CREATE TABLE IF NOT EXISTS copies (url TEXT PRIMARY KEY, media TEXT, validators TEXT, body BLOB);
CREATE TABLE IF NOT EXISTS visits (url TEXT PRIMARY KEY, state TEXT, detail TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS round (kind TEXT, started REAL);
"""


class Copy(NamedTuple):
    """The last good answer for an address. A page is in UTF-8; anything else has no `media`, and is as it came."""

    media: str
    body: bytes
    validators: Mapping[str, str] = {}


class FetchStore:
    """Copies last from crawl to crawl. Visits belong to one round, which an interrupted crawl leaves open."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        try:
            path.touch(mode=0o600)  # It may hold pages that took a password to read.
            if not self._open():
                delete_store(path)
                path.touch(mode=0o600)
                self._open()
        except (OSError, sqlite3.Error) as error:
            raise self._failure(error) from error

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def begin(self, kind: str, max_age: float) -> None:
        """Resume the open round if it is of this kind and young enough, or start another."""
        if not self._run("SELECT 1 FROM round WHERE kind = ? AND started > ?", kind, time.time() - max_age):
            self.end()
            self._run("INSERT INTO round VALUES (?, ?)", kind, time.time())

    def end(self) -> None:
        self._run("DELETE FROM round")
        self._run("DELETE FROM visits")

    def drop_unvisited(self) -> None:
        self._run("DELETE FROM copies WHERE url NOT IN (SELECT url FROM visits WHERE state IN ('page', 'stale'))")

    def visit(self, url: str) -> tuple[str, str] | None:
        return next(iter(self._run("SELECT state, detail FROM visits WHERE url = ?", url)), None)

    def record(self, url: str, state: str, detail: str = "") -> None:
        self._run("REPLACE INTO visits VALUES (?, ?, ?)", url, state, detail)

    def is_empty(self) -> bool:
        return not self._run("SELECT 1 FROM copies LIMIT 1")

    def copy(self, url: str) -> Copy | None:
        for media, validators, body in self._run("SELECT media, validators, body FROM copies WHERE url = ?", url):
            try:
                return Copy(media, zlib.decompress(body), json.loads(validators))
            except (zlib.error, ValueError, TypeError):  # Damaged, so it is fetched again.
                return None
        return None

    def keep(self, url: str, copy: Copy) -> None:
        row = url, copy.media, json.dumps(dict(copy.validators)), zlib.compress(copy.body, 1)
        self._run("REPLACE INTO copies VALUES (?, ?, ?, ?)", *row)

    def _open(self) -> bool:
        """Whether the file is a sound store of this format."""
        self._connection = connection = sqlite3.connect(self._path, isolation_level=None, check_same_thread=False)
        try:
            ((found,),) = connection.execute("PRAGMA user_version")
            if found in (0, _FORMAT) and connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]:
                connection.executescript(_SCHEMA)
                return True
        except sqlite3.DatabaseError as error:
            if not error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise
        connection.close()
        return False

    def _run(self, sql: str, *parameters: object) -> list[Any]:
        try:
            with self._lock:
                return self._connection.execute(sql, parameters).fetchall()
        except sqlite3.Error as error:
            raise self._failure(error) from error

    def _failure(self, error: Exception) -> StoreError:
        cure = "Free some disk space, or set STDLORE_HOME to a folder that you can write to."
        return StoreError(f"Fetched pages cannot be saved in {self._path.parent}: {error}.", cure)


def delete_store(path: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        path.with_name(path.name + suffix).unlink(missing_ok=True)
