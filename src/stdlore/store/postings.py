"""A term's postings: which passages hold it, and in which fields."""

import sys
from array import array
from bisect import bisect_left
from collections.abc import Collection, Iterable
from itertools import chain, compress, islice, repeat
from operator import rshift

# The fields of a posting are one byte. Its low bits say how much of the passage's text the term makes up.
BODY = 7
INDEX_TERM = 8
PHRASING = 16
SUMMARY = 32
CONTEXT = 64
NAME = 128

_LOW_BYTE = 0 if sys.byteorder == "little" else 3


class Postings:
    """Whole lists are worked on with slices and iterators, since a Python loop over one would be the whole budget."""

    def __init__(self, rowids: list[int]) -> None:
        self._fields = array("I", rowids).tobytes()[_LOW_BYTE::4]
        self.passages = array("I", map(rshift, rowids, repeat(8)))
        """In rising order."""

    def __len__(self) -> int:
        return len(self._fields)

    def strongest(self, strengths: bytes, weight: float, limit: int) -> Iterable[tuple[int, float]]:
        """About `limit` passages with their gains, so that a common word costs little. `strengths` is by fields."""
        values = self._fields.translate(strengths)
        if len(values) <= limit:
            return zip(self.passages, map(weight.__mul__, values), strict=True)
        sample = sorted(values[:: len(values) // 60 + 1], reverse=True)
        least = sample[len(sample) * limit // len(values)]
        above = values.translate(bytes(least + 1).ljust(256, b"\1"))
        tied = compress(self.passages, values.translate((bytes(least) + b"\1").ljust(256, b"\0")))
        return chain(
            zip(compress(self.passages, above), map(weight.__mul__, compress(values, above)), strict=True),
            dict.fromkeys(islice(tied, max(0, limit - above.count(1))), weight * least).items(),
        )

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
