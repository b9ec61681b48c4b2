"""A term's postings: which passages hold it, and in which fields."""

import functools
import sys
import threading
from array import array
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Collection, Hashable, Iterable
from itertools import repeat
from operator import rshift

# The fields of a posting are one byte. Its low bits say how much of the passage's text the term makes up.
BODY = 7
INDEX_TERM = 8
PHRASING = 16
SUMMARY = 32
CONTEXT = 64
NAME = 128

_LOW_BYTE = 0 if sys.byteorder == "little" else 3
_STRONGEST = 1400
_OVERHEAD = 500
_FIELD_WEIGHTS = {NAME: 1.6, CONTEXT: 1.0, SUMMARY: 0.6, PHRASING: 8.0, INDEX_TERM: 0.5}


def _strength(fields: int) -> int:
    frequency = (fields & BODY) / (9 - (fields & BODY))
    frequency += sum(weight for field, weight in _FIELD_WEIGHTS.items() if fields & field)
    return round(255 * frequency / (frequency + 1.2))


STRENGTHS = bytes(map(_strength, range(256)))
"""BM25F's saturated frequency of a term, from 0 to 255, by its fields."""


class Postings:
    """Whole lists are worked on with slices and iterators, since a Python loop over one would be the whole budget."""

    def __init__(self, rowids: list[int]) -> None:
        self._fields = array("I", rowids).tobytes()[_LOW_BYTE::4]
        self.passages = array("I" if rowids and rowids[-1] >> 24 else "H", map(rshift, rowids, repeat(8)))
        """In rising order."""
        self.size = _OVERHEAD + (len(rowids) + min(len(rowids), _STRONGEST)) * (self.passages.itemsize + 1)
        """The most bytes that it comes to hold."""

    def __len__(self) -> int:
        return len(self._fields)

    def strongest(self, weight: float, limit: int) -> Iterable[tuple[int, float]]:
        """At most `limit` passages with their weighted strengths, so that a common word costs little."""
        whole = len(self) <= limit
        passages, strengths = (self.passages, self._fields.translate(STRENGTHS)) if whole else self._by_strength
        return zip(passages[:limit], map(weight.__mul__, strengths[:limit]), strict=True)

    @functools.cached_property
    def _by_strength(self) -> tuple[array, bytes]:
        strengths = self._fields.translate(STRENGTHS)
        order = sorted(range(len(self)), key=strengths.__getitem__, reverse=True)[:_STRONGEST]
        passages = array(self.passages.typecode, map(self.passages.__getitem__, order))
        return passages, bytes(map(strengths.__getitem__, order))

    def fields(self, passages: Iterable[int]) -> dict[int, int]:
        """For each of these passages that holds the term, the fields that do."""
        own, fields, last = self.passages, self._fields, len(self) - 1
        return {one: fields[at] for one in passages if own[at := bisect_left(own, one, 0, last)] == one}

    def among(self, passages: set[int]) -> set[int]:
        return {*self.fields(passages)} if len(passages) * 10 < len(self) else passages.intersection(self.passages)


def holders_of_all(lists: Collection[Postings]) -> set[int]:
    rarest, *others = sorted(lists, key=len)
    holders = set(rarest.passages)
    for postings in others:
        holders = postings.among(holders)
    return holders


class RecentPostings:
    """The commonest words cost most to read, and come in most questions. All docsets share this one allowance."""

    def __init__(self) -> None:
        self._kept: OrderedDict[Hashable, Postings] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Postings | None:
        with self._lock:
            if (postings := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
            return postings

    def keep(self, key: Hashable, postings: Postings, allowance: int) -> None:
        with self._lock:
            if self._kept.setdefault(key, postings) is postings:
                self._size += postings.size
            while self._size > allowance:
                self._size -= self._kept.popitem(last=False)[1].size
