"""The few dozen entries that are worth ranking, and where each of them holds the question's words."""

import functools
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import add
from typing import NamedTuple

from stdlore.query.concepts import Concept
from stdlore.store import matches
from stdlore.store.docset import Docset
from stdlore.store.matches import Candidate
from stdlore.store.postings import BODY, CONTEXT, INDEX_TERM, NAME, PHRASING, SUMMARY

_FIELD_WEIGHTS = {NAME: 1.6, CONTEXT: 1.0, SUMMARY: 0.6, PHRASING: 3.0, INDEX_TERM: 0.5}
_POSTINGS_PER_QUESTION = 4000


class Coverage(NamedTuple):
    """How much of the question each field holds, from 0 to 1."""

    strength: float
    """BM25F."""
    anywhere: float
    body: float
    name: float
    context: float
    heading: float
    """The name or its context."""
    summary: float
    phrasings: float
    index_terms: float


class Match(NamedTuple):
    candidate: Candidate
    coverage: Coverage


def best_passages(concepts: list[Concept], effort: int = 1) -> list[int]:
    """By BM25F, best first. The more a word tells, the more of its postings are read."""
    scores: dict[int, float] = {}
    strengths = _strengths()
    for concept in concepts:
        gains: dict[int, float] = {}
        for _, likeness, postings in concept.variants:
            weight = concept.share * likeness
            strongest = postings.strongest(strengths, int(effort * _POSTINGS_PER_QUESTION * weight * likeness) + 20)
            gains |= {posting >> 8: strengths[posting & 255] * weight for posting in strongest}
        for passage in gains.keys() & scores.keys():
            gains[passage] += scores[passage]
        scores |= gains
    return sorted(scores, key=scores.__getitem__, reverse=True)


def distinct_passages(docset: Docset, passages: list[int], kind: str, count: int) -> dict[int, int]:
    """The first `count` entries that suit the kind of search, each with its first passage."""
    chosen: dict[int, int] = {}
    for batch in islice(_batches(passages, count * 3 // 2 + 1), 12):
        for passage, entry in matches.passage_owners(docset, batch, kind):
            chosen.setdefault(entry, passage)
        if len(chosen) >= count:
            break
    return dict(islice(chosen.items(), count))


def best_of_each(docset: Docset, concepts: list[Concept], entries: Iterable[int], kind: str) -> dict[int, int]:
    """The best passage of each of these entries."""
    passages = matches.passages_of(docset, entries)
    strength = dict(zip(passages, coverages(concepts, passages), strict=True))
    return distinct_passages(docset, sorted(passages, key=strength.__getitem__, reverse=True), kind, len(passages))


def matches_of(docset: Docset, concepts: list[Concept], passages: list[int]) -> list[Match]:
    found = matches.candidates(docset, passages)
    return [*map(Match, found, coverages(concepts, [candidate.passage for candidate in found]))]


def coverages(concepts: list[Concept], passages: list[int]) -> list[Coverage]:
    totals = [[0.0] * len(Coverage._fields) for _ in passages]
    for concept in concepts:
        held: dict[int, list[float]] = {}
        for _, likeness, postings in concept.variants:
            weight = concept.share * likeness
            for position, fields in enumerate(postings.fields(passages)):
                if fields:
                    values = [value * weight for value in _coverage(fields)]
                    held[position] = [*map(max, values, held[position])] if position in held else values
        for position, values in held.items():
            totals[position] = [*map(add, totals[position], values)]
    return [*map(Coverage._make, totals)]


def _batches(passages: list[int], size: int) -> Iterator[list[int]]:
    start = 0
    while start < len(passages):
        yield passages[start : start + size]
        start, size = start + size, min(2 * size, 1000)


@functools.cache
def _coverage(fields: int) -> Coverage:
    """That of a question of one word, which these fields hold."""
    masks = (NAME, CONTEXT, NAME | CONTEXT, SUMMARY, PHRASING, INDEX_TERM)
    return Coverage(_strengths()[fields] / 255, 1, (fields & BODY) / BODY, *(bool(fields & mask) for mask in masks))


@functools.cache
def _strengths() -> bytes:
    def strength(fields: int) -> int:
        frequency = (fields & BODY) / (9 - (fields & BODY))
        frequency += sum(weight for field, weight in _FIELD_WEIGHTS.items() if fields & field)
        return round(255 * frequency / (frequency + 1.2))

    return bytes(map(strength, range(256)))
