"""The full-text index of a docset: writing it and matching against it."""

import sqlite3
from typing import NamedTuple

from stdlore.model import Document, Provenance
from stdlore.store.docset import Docset


class Match(NamedTuple):
    entry: int
    start: int
    end: int
    score: float


class Index:
    def __init__(self, connection: sqlite3.Connection, provenance: Provenance) -> None:
        self._connection = connection
        self._count = 0
        connection.execute("CREATE TABLE passages (id INTEGER PRIMARY KEY, entry INTEGER, start INTEGER, end INTEGER)")
        connection.execute("CREATE VIRTUAL TABLE fulltext USING fts5(title, body, content='', tokenize='porter')")

    def add(self, first: int, slug: str, document: Document) -> None:
        """Index a page whose entries have the ids from `first` on."""
        for at, entry in enumerate(document.entries, first):
            for passage in entry.passages:
                self._count += 1
                self._connection.execute("INSERT INTO passages VALUES (?, ?, ?, ?)", (self._count, at, *passage[:2]))
                row = (self._count, entry.title, passage.text)
                self._connection.execute("INSERT INTO fulltext (rowid, title, body) VALUES (?, ?, ?)", row)

    def finish(self) -> None:
        self._connection.execute("INSERT INTO fulltext (fulltext) VALUES ('optimize')")


def match(docset: Docset, words: list[str], limit: int) -> list[Match]:
    expression = " OR ".join('"' + word.replace('"', '""') + '"' for word in words)
    sql = """SELECT entry, start, end, -score FROM passages JOIN (
        SELECT rowid, bm25(fulltext, 5, 1) AS score FROM fulltext WHERE fulltext MATCH ? ORDER BY score LIMIT ?
    ) AS found ON found.rowid = passages.id ORDER BY score"""
    return list(map(Match._make, docset.rows(sql, expression, limit)))
