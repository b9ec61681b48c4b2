"""A term's postings: which passages hold it, and in which fields."""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from itertools import compress, islice

# A posting is `passage << 8 | fields`. The low bits of `fields` say how much of the passage's text the term makes up.
BODY = 7
INDEX_TERM = 8
PHRASING = 16
SUMMARY = 32
CONTEXT = 64
NAME = 128


def packed(postings: array) -> bytes:
    return _little_endian(postings).tobytes()


class Postings:
    def __init__(self, blob: bytes) -> None:
        self._fields = blob[::4]
        self._postings = _little_endian(array("I", blob))

    def __len__(self) -> int:
        return len(self._postings)

    def passages(self) -> set[int]:
        return {posting >> 8 for posting in self._postings}

    def strongest(self, strengths: bytes, limit: int) -> Iterable[int]:
        """About `limit` postings, so that a common word costs little. `strengths` is indexed by fields."""
        if len(self) <= limit:
            return self._postings
        values = self._fields.translate(strengths)
        sample = sorted(values[:: len(values) // 100 + 1], reverse=True)
        least = sample[len(sample) * limit // len(values)]
        above = compress(self._postings, values.translate(bytes(least + 1).ljust(256, b"\1")))
        tied = compress(self._postings, values.translate((bytes(least) + b"\1").ljust(256, b"\0")))
        found = [*above]
        return [*found, *islice(tied, max(0, limit - len(found)))]

    def fields(self, passages: Iterable[int]) -> list[int]:
        """For each passage, the fields that hold the term, or 0."""
        postings, last = self._postings, len(self) - 1
        found = [(postings[bisect_left(postings, passage << 8, 0, last)], passage) for passage in passages]
        return [posting & 255 if posting >> 8 == passage else 0 for posting, passage in found]


def _little_endian(numbers: array) -> array:
    if sys.byteorder == "big":
        numbers.byteswap()
    return numbers
