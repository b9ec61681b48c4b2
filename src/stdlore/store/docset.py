"""One published docset, read-only and safe to use from any thread."""

import json
import os
import queue
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from stdlore.errors import StoreError
from stdlore.model import PYTHON, Example, Listing, Note, Page, Provenance, Snapshot, label_of
from stdlore.store.schema import APPLICATION_ID, CHUNK_CHARS, FORMAT, chunk_id, tail_of

T = TypeVar("T")

PLACE = "e.id, e.page, p.slug, e.parent, e.last, e.kind, e.anchor, e.title, e.start, e.end, e.signatures, e.summary"
"""The columns of a `Place`, given `entries e` and `pages p`."""

_PLACES = f"SELECT {PLACE} FROM entries e JOIN pages p ON p.id = e.page"
_NAMES = f"""SELECT n.text, n.role, n.anchor, {PLACE}
    FROM names n JOIN entries e ON e.id = n.entry JOIN pages p ON p.id = e.page"""


class NewerFormatError(StoreError):
    """A later release wrote the file, so this one must neither read nor replace it."""


class Place(NamedTuple):
    """A stored entry. Ids follow reading order: its descendants are `id + 1` to `last`, and a page is its first."""

    id: int
    page: int
    slug: str
    parent: int | None
    last: int
    kind: str
    anchor: str
    title: str
    start: int
    end: int
    signature_lines: str
    summary: str

    @property
    def signatures(self) -> list[str]:
        return self.signature_lines.splitlines()


class Named(NamedTuple):
    """A name and the entry that it leads to. Several names may share an entry, each with its own anchor."""

    text: str
    role: str
    anchor: str
    place: Place


class Docset:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.damage: str | None = None
        """What a query found wrong with the file, if one did."""
        self._memo: dict[Callable[..., Any], Any] = {}
        self._deriving: dict[Callable[..., Any], threading.Lock] = {}
        self._idle: queue.SimpleQueue[sqlite3.Connection] = queue.SimpleQueue()
        self._connections: list[sqlite3.Connection] = []
        weakref.finalize(self, _close_all, self._connections)
        try:
            self.size = path.stat().st_size
            self._idle.put(self._connect())
            self.format = self._format()
            meta = dict(self.rows("SELECT key, value FROM meta"))
            self.provenance = Provenance(**json.loads(meta["provenance"]))
            self.build_id: str = meta["build_id"]
            self.built_at: str = meta["built_at"]
            self.page_count, self.symbol_count = int(meta["pages"]), int(meta["symbols"])
        except (OSError, sqlite3.Error, KeyError, TypeError, ValueError) as error:
            self.close()
            raise self._damaged(error) from error
        except StoreError:
            self.close()
            raise
        self.source, self.version = self.provenance.source, self.provenance.version

    @property
    def label(self) -> str:
        return label_of(self.source, self.version)

    def close(self) -> None:
        """Release the file now. Without this it is released when the last reference goes."""
        _close_all(self._connections)

    def memo(self, derive: Callable[["Docset"], T]) -> T:
        """`derive(self)`, computed once and kept as long as this docset is in use."""
        if derive not in self._memo:
            with self._deriving.setdefault(derive, threading.Lock()):  # Or every waiting call would do the same work.
                if derive not in self._memo:
                    self._memo[derive] = derive(self)
        return self._memo[derive]

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Run a query on a connection that no other thread is using."""
        connection = self._borrow()
        try:
            return connection.execute(sql, parameters).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error
        finally:
            self._idle.put(connection)

    def place(self, entry: int) -> Place:
        return self.places([entry])[0]

    def places(self, entries: Iterable[int]) -> list[Place]:
        """In reading order."""
        return self._places("WHERE e.id IN (SELECT value FROM json_each(?)) ORDER BY e.id", json.dumps(list(entries)))

    def page(self, slug: str) -> Place | None:
        return next(iter(self._places("WHERE p.slug = ? AND e.id = p.id", slug)), None)

    def pages(self) -> list[Place]:
        return self._places("WHERE e.id = p.id ORDER BY p.slug")

    def slugs(self) -> list[str]:
        return [slug for (slug,) in self.rows("SELECT slug FROM pages ORDER BY slug")]

    def categories(self) -> dict[str, list[str]]:
        """The categories of each page that has any, by slug."""
        rows = self.rows("SELECT slug, categories FROM pages WHERE categories != ''")
        return {slug: categories.splitlines() for slug, categories in rows}

    def at(self, page: int, anchor: str) -> Place | None:
        """The entry that holds this id of this page."""
        found = self._places("WHERE e.id = (SELECT entry FROM anchors WHERE page = ? AND anchor = ?)", page, anchor)
        return next(iter(found), None)

    def descendants(self, place: Place) -> list[Place]:
        return self._places("WHERE e.id > ? AND e.id <= ? ORDER BY e.id", place.id, place.last)

    def named(self, text: str) -> list[Named]:
        """Names spelt exactly so, of any role."""
        return self._names("WHERE n.tail = ? AND n.text = ?", tail_of(text), text)

    def namesakes(self, text: str) -> list[Named]:
        """Names whose last dotted part is that of `text`, in any case."""
        return self._names("WHERE n.tail = ?", tail_of(text))

    def index_terms(self, prefix: str) -> list[Named]:
        """Entries of the general index that start so, in any case."""
        start = prefix.casefold()
        return self._names("WHERE n.tail >= ? AND n.tail < ? AND n.role = 'index'", start, f"{start}\U0010ffff")

    def members(self, name: str) -> list[Named]:
        """Python names below `name`, at any depth, in reading order."""
        where = "WHERE n.role GLOB 'py:*' AND n.text > ? AND n.text < ? ORDER BY e.id"
        return self._names(where, f"{name}.", f"{name}/")

    def names(self, roles: str = "*") -> list[str]:
        """Every distinct name whose role matches the glob, such as `py:*`."""
        return [text for (text,) in self.rows("SELECT DISTINCT text FROM names WHERE role GLOB ?", roles)]

    def names_from(self, prefix: str, limit: int = -1) -> list[str]:
        """Python names that start so."""
        sql = "SELECT text FROM names WHERE role GLOB 'py:*' AND text >= ? AND text < ? LIMIT ?"
        return [text for (text,) in self.rows(sql, prefix, f"{prefix}\U0010ffff", limit)]

    def notes(self, entry: int) -> list[Note]:
        """An entry's own version notes, without its children's."""
        sql = "SELECT kind, version, removal, text FROM notes WHERE entry = ? ORDER BY position"
        return list(map(Note._make, self.rows(sql, entry)))

    def examples(self, entry: int) -> list[Example]:
        sql = "SELECT language, start, end FROM examples WHERE entry = ? ORDER BY start"
        return list(map(Example._make, self.rows(sql, entry)))

    def text(self, place: Place) -> str:
        """An entry's Markdown, with its children's."""
        return self.span(place.page, place.start, place.end)

    def span(self, page: int, start: int, end: int) -> str:
        sql = "SELECT body FROM chunks WHERE id BETWEEN ? AND ? ORDER BY id"
        chunks = self.rows(sql, chunk_id(page, start), chunk_id(page, max(start, end - 1)))
        offset = start % CHUNK_CHARS
        return "".join(self.inflate(body) for (body,) in chunks)[offset : offset + end - start]

    def url(self, page: int, anchor: str = "") -> str:
        """Where a page is published, or an empty string."""
        ((slug, url),) = self.rows("SELECT slug, url FROM pages WHERE id = ?", page)
        if not url and self.provenance.base_url:
            url = f"{self.provenance.base_url}{slug}.html"
        return f"{url}#{anchor}" if url and anchor else url

    def listings(self) -> list[Listing]:
        rows = self.rows("SELECT body FROM listings")
        return [Listing(*listing) for (body,) in rows for listing in json.loads(self.inflate(body))]

    def snapshot(self) -> Snapshot:
        """What this docset was built from. It can be read from a docset of any earlier format."""
        slugs = [slug for (slug,) in self.rows("SELECT slug FROM sources ORDER BY rowid")]
        return Snapshot(self.provenance, frozenset(slugs), self._sources(slugs), self.listings())

    def inflate(self, body: bytes) -> str:
        try:
            return zlib.decompress(body).decode()
        except (zlib.error, TypeError, UnicodeDecodeError) as error:
            raise self._damaged(error) from error

    def _sources(self, slugs: list[str]) -> Iterator[Page]:
        for slug in slugs:
            ((media, url, body),) = self.rows("SELECT media, url, body FROM sources WHERE slug = ?", slug)
            yield Page(slug, media, self.inflate(body), url)

    def _places(self, where: str, *parameters: object) -> list[Place]:
        return list(map(Place._make, self.rows(f"{_PLACES} {where}", *parameters)))

    def _names(self, where: str, *parameters: object) -> list[Named]:
        return [Named._make((*row[:3], Place._make(row[3:]))) for row in self.rows(f"{_NAMES} {where}", *parameters)]

    def _format(self) -> int:
        if self.rows("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise self._damaged("it is not a docset")
        ((found,),) = self.rows("PRAGMA user_version")
        if found > FORMAT:
            raise NewerFormatError(
                f"The docset {self.path.name} has format {found}, and this stdlore reads up to {FORMAT}.",
                "Upgrade stdlore. The file was left untouched.",
            )
        return found

    def _connect(self) -> sqlite3.Connection:
        uri = f"{Path(os.path.abspath(self.path)).as_uri()}?mode=ro&immutable=1"  # noqa: PTH100
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        self._connections.append(connection)
        connection.execute("PRAGMA cache_size = -400")  # The system caches the file once for every connection.
        return connection

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.get_nowait()
        except queue.Empty:
            pass
        try:
            if len(self._connections) < 4:
                return self._connect()
        except sqlite3.DatabaseError:
            pass  # A rebuild deleted the file. The connections that are open still read it.
        return self._idle.get()

    def _damaged(self, cause: object) -> StoreError:
        cure = "`stdlore build-index --force`" if self.path.name.startswith(f"{PYTHON}@") else "`stdlore refresh NAME`"
        error = StoreError(f"The docset {self.path.name} is damaged ({cause}).", f"Run {cure} to build it again.")
        self.damage = str(error)
        return error


def _close_all(connections: list[sqlite3.Connection]) -> None:
    for connection in connections:
        connection.close()
