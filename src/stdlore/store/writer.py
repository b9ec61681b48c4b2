"""Writes one docset file."""

import dataclasses
import json
import os
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from stdlore.errors import StoreError
from stdlore.model import Document, Entry, Listing, Name, Page, Provenance
from stdlore.store import fulltext, schema
from stdlore.text import printable

_API_ROLES = ("py:", "c:")


class Packed(NamedTuple):
    """A page that is ready to store. Packing is apart from writing, so that worker processes can share it."""

    page: Page
    document: Document
    source: bytes
    chunks: list[bytes]


def pack(page: Page, document: Document) -> Packed:
    text, size = document.markdown, schema.CHUNK_CHARS
    chunks = [_deflate(text[start : start + size]) for start in range(0, len(text), size)]
    return Packed(page._replace(body=""), document._replace(markdown=""), _deflate(page.body), chunks)


def write_docset(
    path: Path, provenance: Provenance, pages: Iterable[Packed], listings: Iterable[Listing], built_at: str = ""
) -> None:
    """The file is nobody's until it is published, so it is written without a journal and synced once."""
    if not schema.has_fts5():
        raise StoreError("This Python's SQLite lacks FTS5.", schema.GET_FTS5)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(
            f"""PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
            PRAGMA cache_size = -32000;
            PRAGMA application_id = {schema.APPLICATION_ID}; PRAGMA user_version = {schema.FORMAT};
            {schema.STORED} {schema.DERIVED}"""
        )
        writer = _Writer(connection, provenance, listings)
        for packed in pages:
            writer.add(packed)
        writer.finish(built_at or datetime.now(UTC).isoformat(timespec="seconds"))
        connection.commit()
        connection.execute("VACUUM")  # Merging the full-text index leaves a sixth of the file empty.
    with path.open("r+b") as file:
        os.fsync(file)


class _Writer:
    def __init__(self, connection: sqlite3.Connection, provenance: Provenance, listings: Iterable[Listing]) -> None:
        self._connection = connection
        self._provenance = provenance
        self._listings = list(listings)
        self._listed: dict[str, list[Name]] = {}
        for listing in self._listings:
            self._listed.setdefault(listing.slug, []).append(Name(listing.text, listing.role, listing.anchor))
        self._api = {listing.text for listing in self._listings if listing.role.startswith(_API_ROLES)}
        self._links: Counter[tuple[str, str]] = Counter()
        self._next_id = 1
        self._index = fulltext.Index(connection, provenance)

    def add(self, packed: Packed) -> None:
        page, first = packed.page, self._next_id
        document = _with_listed_names(packed.document, self._listed.get(page.slug, []), self._api)
        self._next_id += len(document.entries)
        self._insert("sources", [(page.slug, page.media, page.url, packed.source)])
        self._insert("pages", [(first, page.slug, page.url, "\n".join(document.categories))])
        self._insert("chunks", [*enumerate(packed.chunks, schema.chunk_id(first, 0))])
        self._insert("entries", [*_entry_rows(document.entries, first)])
        self._insert("anchors", [(first, anchor, first + index) for anchor, index in document.anchors.items()])
        self._insert("names", [*_name_rows(document, first)])
        entries = list(enumerate(document.entries, first))
        self._insert("notes", [(at, *note) for at, entry in entries for note in _numbered(entry.notes)])
        self._insert("examples", [(at, x.start, x.end, x.language) for at, entry in entries for x in entry.examples])
        self._links.update((link.slug, link.anchor) for link in document.links)
        self._index.add(first, page.slug, document)

    def finish(self, built_at: str) -> None:
        self._connection.executemany(
            """INSERT INTO inbound SELECT coalesce(a.entry, p.id), ?1
            FROM pages p LEFT JOIN anchors a ON a.page = p.id AND a.anchor = ?3 WHERE p.slug = ?2
            ON CONFLICT (entry) DO UPDATE SET links = links + excluded.links""",
            ((count, slug, anchor) for (slug, anchor), count in self._links.items()),
        )
        self._insert("listings", [(_deflate(json.dumps(self._listings)),)])
        self._index.finish()
        meta = {
            "provenance": json.dumps(dataclasses.asdict(self._provenance)),
            "build_id": os.urandom(8).hex(),
            "built_at": built_at,
            "pages": self._count("pages"),
            "symbols": self._count("names WHERE role GLOB 'py:*' OR role GLOB 'c:*'"),
        }
        self._insert("meta", [*meta.items()])

    def _insert(self, table: str, rows: list[tuple]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._connection.executemany(f"INSERT OR IGNORE INTO {table} VALUES ({marks})", rows)

    def _count(self, rows: str) -> int:
        return self._connection.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def _with_listed_names(document: Document, listed: list[Name], all_api: set[str]) -> Document:
    """An inventory knows a name better than the page, whose ids may lack an underscore or a module.

    It also says which page is an object's home, when several describe it.
    """
    listed = [name for name in listed if name.role != "c:functionParam"]
    listed = [name._replace(text=printable(name.text)) for name in listed if name.anchor in document.anchors]
    objects = {name.anchor: name.text for name in listed if name.role != "index" and name.role != "std:label"}
    own = [name for name in document.names if name.anchor not in objects and name.anchor in document.anchors]
    own = [name for name in own if not (name.role.startswith(_API_ROLES) and name.text in all_api)]
    api = {(name.anchor, name.text) for name in listed if name.role.startswith(_API_ROLES)}
    titles = dict(api)
    entries = tuple(
        entry._replace(title=titles[entry.anchor])
        if entry.signatures and entry.anchor in titles and (entry.anchor, entry.title) not in api
        else entry
        for entry in document.entries
    )
    return document._replace(entries=entries, names=(*listed, *own))


def _entry_rows(entries: tuple[Entry, ...], first: int) -> Iterator[tuple]:
    last = list(range(len(entries)))
    for index in reversed(range(1, len(entries))):
        parent = entries[index].parent or 0
        last[parent] = max(last[parent], last[index])
    for index, entry in enumerate(entries):
        family = (first + index, first, None if entry.parent is None else first + entry.parent, first + last[index])
        signatures = "\n".join(entry.signatures)
        yield *family, entry.kind, entry.anchor, entry.title, entry.start, entry.end, signatures, entry.summary


def _name_rows(document: Document, first: int) -> Iterator[tuple]:
    for name in document.names:
        yield schema.tail_of(name.text), name.text, name.role, first + document.anchors[name.anchor], name.anchor


def _numbered(rows: Iterable[tuple]) -> Iterator[tuple]:
    return ((position, *row) for position, row in enumerate(rows))


def _deflate(text: str) -> bytes:
    return zlib.compress(text.encode(errors="replace"), 5)
