"""One model's vectors, keyed by a hash of their text, so that versions and rebuilds share them."""

import contextlib
import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import quote

from stdlore import settings
from stdlore.errors import StoreError
from stdlore.store.docset import Docset, Place

_KEYS_A_QUERY = 500


def key_of(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()


def pages_with_entries(docset: Docset) -> Iterator[tuple[str, list[Place]]]:
    """Each page's Markdown, and its entries in reading order."""
    for page in docset.pages():
        yield docset.text(page), [page, *docset.descendants(page)]


class VectorStore:
    """A SQLite file of vectors, and beside it a stamp for each docset that has been embedded."""

    def __init__(self, model: str) -> None:
        self.folder = settings.data_dir() / "vectors" / model
        self._file = self.folder / "vectors.sqlite"

    def stamp(self, docset: Docset) -> str:
        """Empty until the docset has been embedded. It outlives a rebuild, and changes when vectors are added."""
        try:
            return self._stamp_file(docset).read_bytes().hex()
        except OSError:
            return ""

    def renew_stamp(self, docset: Docset) -> None:
        with self._failures():
            self._stamp_file(docset).write_bytes(os.urandom(8))

    def keys(self) -> set[bytes]:
        with self._connect(write=True) as connection:
            return {key for (key,) in connection.execute("SELECT key FROM vectors")}

    def add(self, vectors: Iterable[tuple[bytes, bytes]]) -> None:
        with self._connect(write=True) as connection, connection:
            connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", vectors)

    def get(self, keys: list[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        with self._connect(write=False) as connection:
            for start in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[start : start + _KEYS_A_QUERY]
                sql = f"SELECT key, vector FROM vectors WHERE key IN ({','.join('?' * len(some))})"
                found.update(connection.execute(sql, some))
        return found

    def damaged(self, cause: object) -> StoreError:
        cure = f"Check that {self.folder} can be written to, or delete it, and run `stdlore embed`."
        return StoreError(f"The vector store cannot be used ({cause}).", cure)

    def _stamp_file(self, docset: Docset) -> Path:
        return self.folder / f"{docset.source}@{quote(docset.version, safe='')}.stamp"

    @contextlib.contextmanager
    def _connect(self, write: bool) -> Iterator[sqlite3.Connection]:
        uri = f"{self._file.absolute().as_uri()}?mode={'rwc' if write else 'rw'}"  # `rw` also opens a read-only file.
        with self._failures():
            if write:
                self.folder.mkdir(parents=True, exist_ok=True)
            with contextlib.closing(sqlite3.connect(uri, uri=True, timeout=60 if write else 2)) as connection:
                if write:
                    connection.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB NOT NULL)")
                yield connection

    @contextlib.contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            raise self.damaged(getattr(error, "strerror", None) or error) from error
