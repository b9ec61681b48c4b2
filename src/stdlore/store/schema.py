"""The layout of a docset file. docs/format.md describes it."""

import sqlite3
from contextlib import closing

FORMAT = 1
APPLICATION_ID = 0x5354444C  # "STDL"
CHUNK_CHARS = 8192
GET_FTS5 = "Install stdlore with a Python from python.org or uv, which have it."

# `meta`, `sources` and `listings` are what the user stored. They keep their shape in every format, so that any
# later release can derive the other tables from them.
STORED = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE sources (slug TEXT NOT NULL UNIQUE, media TEXT NOT NULL, url TEXT NOT NULL, body BLOB NOT NULL);
CREATE TABLE listings (body BLOB NOT NULL);
"""

DERIVED = """
CREATE TABLE pages (id INTEGER PRIMARY KEY, slug TEXT NOT NULL UNIQUE, url TEXT NOT NULL, categories TEXT NOT NULL);
CREATE TABLE chunks (id INTEGER PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, page INTEGER NOT NULL, parent INTEGER, last INTEGER NOT NULL,
    kind TEXT NOT NULL, anchor TEXT NOT NULL, title TEXT NOT NULL, start INTEGER NOT NULL, end INTEGER NOT NULL,
    signatures TEXT NOT NULL, summary TEXT NOT NULL
);
CREATE TABLE anchors (page INTEGER, anchor TEXT, entry INTEGER NOT NULL, PRIMARY KEY (page, anchor)) WITHOUT ROWID;
CREATE TABLE names (
    tail TEXT, text TEXT, role TEXT, entry INTEGER, anchor TEXT NOT NULL, PRIMARY KEY (tail, text, role, entry)
) WITHOUT ROWID;
CREATE INDEX python_names ON names (text) WHERE role GLOB 'py:*';
CREATE TABLE notes (
    entry INTEGER, position INTEGER, kind TEXT NOT NULL, version TEXT NOT NULL, removal TEXT NOT NULL,
    text TEXT NOT NULL, PRIMARY KEY (entry, position)
) WITHOUT ROWID;
CREATE TABLE examples (
    entry INTEGER, start INTEGER, end INTEGER NOT NULL, language TEXT NOT NULL, PRIMARY KEY (entry, start)
) WITHOUT ROWID;
CREATE TABLE inbound (entry INTEGER PRIMARY KEY, links INTEGER NOT NULL);
"""


def has_fts5() -> bool:
    with closing(sqlite3.connect(":memory:")) as connection:
        return connection.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone() == (1,)


def chunk_id(page: int, offset: int) -> int:
    """A page's Markdown is compressed in chunks, so that reading one entry inflates little else."""
    return (page << 20) + offset // CHUNK_CHARS


def tail_of(name: str) -> str:
    """The key that a name is filed under: its last dotted part, or the whole of a phrase, in any case."""
    return (name if " " in name else name.rpartition(".")[2] or name).casefold()
