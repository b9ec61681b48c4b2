"""Writes the search index of a docset.

Ranking needs to know which fields of a passage hold each word, and FTS5 tells that only at a high price. So a passage
has one row for each combination of fields, with `passage << 8 | fields` as its rowid and ready-made terms as its text.
The rowids that match a term are then its postings.
"""

import functools
import re
import sqlite3
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from stdlore.model import PYTHON, Document, Entry, Name, Passage, Provenance
from stdlore.store.phrasings import keys_of, read_phrasings
from stdlore.store.postings import BODY, CONTEXT, INDEX_TERM, NAME, PHRASING, SUMMARY
from stdlore.store.terms import label_terms, symbols_in_code, terms

_TABLES = """
CREATE VIRTUAL TABLE fulltext USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_-+*/%@&|^~<>=!:#.'"
);
INSERT INTO fulltext (fulltext, rank) VALUES ('hashsize', 16000000);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, code INTEGER NOT NULL
);
CREATE TABLE profiles (
    entry INTEGER PRIMARY KEY, passage INTEGER NOT NULL, name TEXT NOT NULL, phrasings TEXT NOT NULL
);
CREATE TABLE phrasings (entry INTEGER NOT NULL, text TEXT NOT NULL);
"""

_TYPICAL_TERMS = 50
_K1, _B = 1.2, 0.6
_SATURATED = 15
_MENTION = re.compile(r"Python Enhancement Proposals|RFC;|environment variable;|built-in function;|.*\(in module ")

Head = dict[str, int]
"""The fields that all the passages of an entry share, by term."""


class Index:
    def __init__(self, connection: sqlite3.Connection, provenance: Provenance) -> None:
        self._connection = connection
        self._phrasings = read_phrasings() if provenance.source == PYTHON else {}
        self._passage = 0
        self._rows: defaultdict[str, list[tuple]] = defaultdict(list)
        connection.executescript(_TABLES)

    def add(self, first: int, slug: str, document: Document) -> None:
        """Index a page whose entries have the ids from `first` on."""
        names, phrasings = _names_by_entry(document), self._phrasings_by_entry(slug, document)
        contexts: list[list[str]] = []
        for index, entry in enumerate(document.entries):
            above = [*terms(" ".join(document.categories))] if entry.parent is None else contexts[entry.parent]
            name, owners = _name_and_owners(entry, names[index])
            contexts.append(above if entry.signatures else above + name)
            labels = self._add_profile(first + index, name, phrasings.get(index, ()))
            self._add_passages(first + index, entry, _head(entry, name, above + owners, names[index], labels))
        self._write()

    def finish(self) -> None:
        self._connection.execute("INSERT INTO fulltext (fulltext) VALUES ('optimize')")

    def _add_profile(self, entry: int, name: list[str], phrasings: Iterable[str]) -> list[str]:
        """Returns the terms of the phrasings."""
        labels = "\n".join(" ".join(label_terms(text)) for text in phrasings)
        self._rows["profiles"].append((entry, self._passage + 1, " ".join(name), labels))
        self._rows["phrasings"] += [(entry, text) for text in phrasings]
        return labels.split()

    def _add_passages(self, at: int, entry: Entry, head: Head) -> None:
        starts, ends = [example.start for example in entry.examples], [example.end for example in entry.examples]
        for passage in entry.passages:
            self._passage += 1
            has_code = bisect_right(ends, passage.start) < bisect_left(starts, passage.end)
            self._rows["passages"].append((self._passage, at, passage.start, passage.end - passage.start, has_code))
            self._rows["fulltext (rowid, terms)"] += _term_rows(self._passage, passage, head)

    def _write(self) -> None:
        for table, rows in self._rows.items():
            if rows:
                self._connection.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
        self._rows.clear()

    def _phrasings_by_entry(self, slug: str, document: Document) -> dict[int, dict[str, None]]:
        found: dict[int, dict[str, None]] = {}
        for key, index in keys_of(slug, document).items() if self._phrasings else ():
            if key in self._phrasings:
                found.setdefault(index, {}).update(dict.fromkeys(self._phrasings[key]))
        return found


def _term_rows(number: int, passage: Passage, head: Head) -> Iterator[tuple[int, str]]:
    """In the order of their rowids, since FTS5 flushes to disk at any other."""
    counts = Counter(chain(terms(passage.text), symbols_in_code(passage.text)))
    strengths = _strengths(min(len(counts), 1000) // 4)
    groups: defaultdict[int, list[str]] = defaultdict(list)
    for term, fields in head.items():
        count = counts.pop(term, 0)
        groups[fields | strengths[count if count < _SATURATED else _SATURATED]].append(term)
    for term, count in counts.items():
        groups[strengths[count if count < _SATURATED else _SATURATED]].append(term)
    return ((number << 8 | fields, " ".join(groups[fields])) for fields in sorted(groups))


@functools.cache
def _strengths(quarter_length: int) -> list[int]:
    """BM25's saturated term frequency in three bits, by count."""
    norm = _K1 * (1 - _B + _B * 4 * quarter_length / _TYPICAL_TERMS)
    return [0, *(min(BODY, max(1, round(8 * count / (count + norm)))) for count in range(1, _SATURATED + 1))]


def _names_by_entry(document: Document) -> defaultdict[int, list[Name]]:
    found: defaultdict[int, list[Name]] = defaultdict(list)
    for name in document.names:
        found[document.anchors[name.anchor]].append(name)
    return found


def _name_and_owners(entry: Entry, names: list[Name]) -> tuple[list[str], list[str]]:
    """The terms of what an entry is called, and those of the module and class that qualify that name."""
    if not entry.signatures:
        return [*dict.fromkeys(label_terms(entry.title))], []
    dotted = [name.text.rpartition(".") for name in names if name.role.startswith(("py:", "c:", "std:cmdoption"))]
    owners, _, tails = zip(*dotted or [entry.title.rpartition(".")], strict=True)
    return [*dict.fromkeys(label_terms(" ".join(tails)))], [*terms(" ".join(owners))]


def _head(entry: Entry, name: list[str], context: list[str], names: list[Name], phrasings: list[str]) -> Head:
    listed = [label_terms(one.text) for one in names if one.role == "index" and not _MENTION.match(one.text)]
    parameters = terms(" ".join(entry.signatures).partition("(")[2])
    sources = {NAME: name, SUMMARY: terms(entry.summary), PHRASING: phrasings, INDEX_TERM: chain(parameters, *listed)}
    head = dict.fromkeys(context, CONTEXT)
    for field, found in sources.items():
        for term in found:
            head[term] = head.get(term, 0) | field
    return head
