"""A term's postings: which passages hold it, and in which fields."""

import struct
import sys
import threading
from array import array
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Collection, Hashable, Iterable, Iterator
from itertools import islice

# The fields of a posting are one byte. Its low bits say how much of the passage's text the term makes up.
BODY = 7
INDEX_TERM = 8
PHRASING = 16
SUMMARY = 32
CONTEXT = 64
NAME = 128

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
        self._fields, self.passages = _unpacked(rowids)
        """The passages are in rising order."""
        self._strongest = self.passages[:0], b""
        self.size = _OVERHEAD + (len(rowids) + min(len(rowids), _STRONGEST)) * (self.passages.itemsize + 1)
        """The most bytes that it comes to hold."""

    def __len__(self) -> int:
        return len(self._fields)

    def strongest(self, weight: float, limit: int) -> Iterable[tuple[int, float]]:
        """At most `limit` passages with their weighted strengths, so that a common word costs little."""
        if len(self) <= limit:
            return zip(self.passages, map(weight.__mul__, self._fields.translate(STRENGTHS)), strict=True)
        limit = min(limit, _STRONGEST)
        passages, strengths = self._strongest
        if len(passages) < limit:
            passages, strengths = self._strongest = self._by_strength(limit)
        return zip(passages[:limit], map(weight.__mul__, strengths[:limit]), strict=True)

    def _by_strength(self, limit: int) -> tuple[array, bytes]:
        strengths = self._fields.translate(STRENGTHS)
        order = [*islice(_highest_first(strengths), limit)]
        passages = array(self.passages.typecode, map(self.passages.__getitem__, order))
        return passages, bytes(map(strengths.__getitem__, order))

    def fields(self, passages: Iterable[int]) -> dict[int, int]:
        """For each of these passages that holds the term, the fields that do."""
        own, fields, last = self.passages, self._fields, len(self) - 1
        return {one: fields[at] for one in passages if own[at := bisect_left(own, one, 0, last)] == one}

    def among(self, passages: set[int]) -> set[int]:
        return {*self.fields(passages)} if len(passages) * 10 < len(self) else passages.intersection(self.passages)


def _unpacked(rowids: list[int]) -> tuple[bytes, array]:
    """The low byte of each rowid, and the rest of it in as few bytes as will do."""
    packed = struct.pack(f"<{len(rowids)}I", *rowids)
    shifted = bytearray(packed[1:] + packed[:1])
    shifted[3::4] = bytes(len(rowids))
    passages = array("I", shifted) if rowids and rowids[-1] >> 24 else array("H", shifted)[::2]
    if sys.byteorder == "big":
        passages.byteswap()
    return packed[::4], passages


def _highest_first(values: bytes) -> Iterator[int]:
    """Their positions. Unlike a sort, this costs only as much as is taken."""
    for value in sorted(set(values), reverse=True):
        at = -1
        while (at := values.find(value, at + 1)) >= 0:
            yield at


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
