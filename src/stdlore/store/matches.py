"""Reads the search index of a docset."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from stdlore.store.docset import PLACE, Docset, Place
from stdlore.store.postings import Postings, RecentPostings

UNGUESSED_ROLES = ("index", "std:doc", "std:label", "std:token")

_LEAST_KEPT_BYTES = 3_500_000
_recent = RecentPostings()
_CANDIDATE = f"""s.id, s.start, s.size, f.name, f.phrasings, coalesce(i.links, 0), {PLACE}
    FROM json_each(?) j CROSS JOIN passages s ON s.id = j.value CROSS JOIN entries e ON e.id = s.entry
    CROSS JOIN profiles f ON f.entry = e.id CROSS JOIN pages p ON p.id = e.page LEFT JOIN inbound i ON i.entry = e.id"""


class Candidate(NamedTuple):
    """An entry, by one of its passages."""

    passage: int
    start: int
    size: int
    name: str
    """The terms of its title, or of its name's last part, between spaces."""
    phrasings: str
    """The terms of each phrasing, on a line."""
    links: int
    place: Place


def postings_of(docset: Docset, terms: Iterable[str]) -> dict[str, Postings]:
    """Those of each term that the docset has."""
    return {term: postings for term in terms if (postings := _postings(docset, term))}


def _postings(docset: Docset, term: str) -> Postings:
    postings = _recent.get((docset.build_id, term))
    if postings is None:
        sql = "SELECT json_group_array(rowid) FROM fulltext WHERE fulltext MATCH ?"
        postings = Postings(json.loads(docset.rows(sql, '"' + term.replace('"', '""') + '"')[0][0]))
        _recent.keep((docset.build_id, term), postings, max(_LEAST_KEPT_BYTES, 120 * docset.memo(passage_count)))
    return postings


def passage_count(docset: Docset) -> int:
    return docset.rows("SELECT coalesce(max(id), 0) FROM passages")[0][0]


def passage_owners(docset: Docset, passages: list[int], kind: str) -> list[tuple[int, int]]:
    """Each passage with its entry, in the order given, if it can answer a search of this kind."""
    wanted = {
        "example": "s.code",
        "symbol": "e.signatures != '' OR e.kind = 'field'",
        "section": "e.kind IN ('section', 'term')",
    }
    sql = "SELECT s.id, s.entry FROM json_each(?) j CROSS JOIN passages s ON s.id = j.value"
    if kind in wanted:
        sql += f" CROSS JOIN entries e ON e.id = s.entry WHERE {wanted[kind]}"
    return docset.rows(f"{sql} ORDER BY j.key", json.dumps(passages))


def passages_of(docset: Docset, entries: Iterable[int]) -> list[int]:
    sql = """SELECT s.id FROM json_each(?) j CROSS JOIN profiles f ON f.entry = j.value CROSS JOIN passages s
        ON s.id BETWEEN f.passage AND coalesce((SELECT passage - 1 FROM profiles WHERE entry = f.entry + 1), 1 << 24)"""
    return [passage for (passage,) in docset.rows(sql, json.dumps([*entries]))]


def candidates(docset: Docset, passages: list[int]) -> list[Candidate]:
    rows = docset.rows(f"SELECT {_CANDIDATE} ORDER BY j.key", json.dumps(passages))
    return [Candidate._make((*row[:6], Place._make(row[6:]))) for row in rows]


def fame(docset: Docset, entries: Iterable[int]) -> dict[int, tuple[int, int]]:
    """How much each entry is asked for, as its phrasings and then the links to it tell."""
    sql = """SELECT f.entry, f.phrasings, coalesce(i.links, 0) FROM profiles f LEFT JOIN inbound i USING (entry)
        WHERE f.entry IN (SELECT value FROM json_each(?))"""
    return {entry: (len(texts.splitlines()), links) for entry, texts, links in docset.rows(sql, json.dumps([*entries]))}


def tails_from(docset: Docset, prefix: str) -> list[str]:
    """The last parts of names that a typo or a fragment may mean, if they start so."""
    sql = f"SELECT DISTINCT tail FROM names WHERE tail >= ? AND tail < ? AND role NOT IN {UNGUESSED_ROLES}"
    return [tail for (tail,) in docset.rows(sql, prefix, f"{prefix}\U0010ffff")]


def tails_among(docset: Docset, tails: Iterable[str]) -> list[str]:
    sql = f"""SELECT DISTINCT tail FROM json_each(?) j CROSS JOIN names ON tail = j.value
        WHERE role NOT IN {UNGUESSED_ROLES}"""
    return [tail for (tail,) in docset.rows(sql, json.dumps(sorted(tails)))]


def modules_among(docset: Docset, words: Iterable[str]) -> set[str]:
    sql = "SELECT tail FROM names WHERE tail IN (SELECT value FROM json_each(?)) AND role = 'py:module'"
    return {tail for (tail,) in docset.rows(sql, json.dumps([*words]))}


def prominent_terms(docset: Docset) -> str:
    """Those of names, titles and phrasings. Between spaces they take a tenth of the memory of a set."""
    found: set[str] = set()
    for (text,) in docset.rows("SELECT group_concat(name || ' ' || phrasings, ' ') FROM profiles GROUP BY entry >> 9"):
        found.update(text.split())
    return " ".join(found)
