"""Writes the search index of a docset.

It is an inverted index in plain tables. FTS5 would not say which field holds which word, and ranking lives on that.
"""

import functools
import re
import sqlite3
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from stdlore.model import PYTHON, Document, Entry, Name, Passage, Provenance
from stdlore.store.phrasings import keys_of, read_phrasings
from stdlore.store.postings import BODY, CONTEXT, INDEX_TERM, NAME, PHRASING, SUMMARY, packed
from stdlore.store.terms import label_terms, symbols_in_code, terms

_TABLES = """
CREATE TABLE postings (term TEXT NOT NULL, body BLOB NOT NULL);
CREATE INDEX terms ON postings (term);
CREATE TABLE passages (
    id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, start INTEGER NOT NULL, size INTEGER NOT NULL, code INTEGER NOT NULL
);
CREATE TABLE profiles (entry INTEGER PRIMARY KEY, passage INTEGER NOT NULL, name TEXT NOT NULL, phrasings TEXT NOT NULL);
CREATE TABLE phrasings (entry INTEGER NOT NULL, text TEXT NOT NULL);
"""

_SEGMENT_POSTINGS = 3_000_000
_SEGMENT_TERMS = 200_000
_TYPICAL_TERMS = 50
_K1, _B = 1.2, 0.6
_MENTION = re.compile(r"Python Enhancement Proposals|RFC;|environment variable;|built-in function;|.*\(in module ")


class Index:
    def __init__(self, connection: sqlite3.Connection, provenance: Provenance) -> None:
        self._connection = connection
        self._phrasings = read_phrasings() if provenance.source == PYTHON else {}
        self._postings: defaultdict[str, array] = defaultdict(functools.partial(array, "I"))
        self._held = self._passage = 0
        connection.executescript(_TABLES)

    def add(self, first: int, slug: str, document: Document) -> None:
        """Index a page whose entries have the ids from `first` on."""
        names, phrasings = _names_by_entry(document), self._phrasings_by_entry(slug, document)
        inherited: list[list[str]] = []
        passages, profiles = [], []
        for index, entry in enumerate(document.entries):
            above = [*terms(" ".join(document.categories))] if entry.parent is None else inherited[entry.parent]
            name, owners = _name_and_owners(entry, names[index])
            inherited.append(above if entry.signatures else [*above, *name])
            labels = [label_terms(text) for text in phrasings[index]]
            head = _head(entry, name, [*above, *owners], names[index], labels)
            profiles.append((first + index, self._passage + 1, " ".join(name), "\n".join(map(" ".join, labels))))
            examples = [example.start for example in entry.examples]
            for passage in entry.passages:
                self._post(head, passage)
                code = bisect_left(examples, passage.start) < bisect_left(examples, passage.end)
                passages.append((self._passage, first + index, passage.start, passage.end - passage.start, code))
        self._connection.executemany("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", passages)
        self._connection.executemany("INSERT INTO profiles VALUES (?, ?, ?, ?)", profiles)
        rows = ((first + index, text) for index, texts in phrasings.items() for text in texts)
        self._connection.executemany("INSERT INTO phrasings VALUES (?, ?)", rows)
        if self._held > _SEGMENT_POSTINGS or len(self._postings) > _SEGMENT_TERMS:
            self.finish()

    def finish(self) -> None:
        """Write what is held in memory as one segment."""
        rows = ((term, packed(self._postings[term])) for term in sorted(self._postings))
        self._connection.executemany("INSERT INTO postings VALUES (?, ?)", rows)
        self._postings.clear()
        self._held = 0

    def _post(self, head: dict[str, int], passage: Passage) -> None:
        self._passage += 1
        counts = Counter(chain(terms(passage.text), symbols_in_code(passage.text)))
        strengths, base, postings = _strengths(min(len(counts), 1000) // 4), self._passage << 8, self._postings
        for term, fields in head.items():
            postings[term].append(base | fields | strengths[min(counts.pop(term, 0), 15)])
        for term, count in counts.items():
            postings[term].append(base | strengths[count if count < 15 else 15])
        self._held += len(head) + len(counts)

    def _phrasings_by_entry(self, slug: str, document: Document) -> defaultdict[int, dict[str, None]]:
        found: defaultdict[int, dict[str, None]] = defaultdict(dict)
        for key, index in keys_of(slug, document).items() if self._phrasings else ():
            if key in self._phrasings:
                found[index].update(dict.fromkeys(self._phrasings[key]))
        return found


@functools.cache
def _strengths(quarter_length: int) -> list[int]:
    """BM25's saturated term frequency in three bits, by count."""
    norm = _K1 * (1 - _B + _B * 4 * quarter_length / _TYPICAL_TERMS)
    return [0, *(min(BODY, max(1, round(8 * count / (count + norm)))) for count in range(1, 16))]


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


def _head(
    entry: Entry, name: list[str], context: list[str], names: list[Name], phrasings: list[list[str]]
) -> dict[str, int]:
    """The fields that all the passages of an entry share, by term."""
    listed = (name.text for name in names if name.role == "index" and not _MENTION.match(name.text))
    index_terms = chain(label_terms(" ; ".join(listed)), terms(" ".join(entry.signatures).partition("(")[2]))
    sources: dict[int, Iterable[str]] = {
        NAME: name,
        SUMMARY: terms(entry.summary),
        PHRASING: chain.from_iterable(phrasings),
        INDEX_TERM: index_terms,
    }
    head = dict.fromkeys(context, CONTEXT)
    for field, found in sources.items():
        for term in found:
            head[term] = head.get(term, 0) | field
    return head
