"""The few dozen entries that are worth ranking, and where each of them holds the question's words."""

import functools
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from stdlore.query.concepts import Concept
from stdlore.store import matches
from stdlore.store.docset import Docset
from stdlore.store.matches import Candidate
from stdlore.store.postings import BODY, CONTEXT, INDEX_TERM, NAME, PHRASING, STRENGTHS, SUMMARY

_POSTINGS_PER_QUESTION = 1300
_SLIGHT = 0.025
_MOST_HOLDERS = 20_000
_FEW_HOLDERS = 8
_FEW_WORDS = 4


class Coverage(NamedTuple):
    """How much of the question each field holds, from 0 to 1."""

    strength: float
    """BM25F."""
    body: float
    details: float
    """The text, for words that are in neither the name nor the summary."""
    anywhere: float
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
    for concept in concepts:
        gains: dict[int, float] = {}
        for _, likeness, postings in concept.variants:
            weight = concept.share * likeness
            if effort * weight > _SLIGHT:
                limit = int(effort * _POSTINGS_PER_QUESTION * weight * likeness) + 20
                gains.update(postings.strongest(weight, limit))
        for passage in gains.keys() & scores.keys():
            gains[passage] += scores[passage]
        scores |= gains
    for passage, coverage in coverages(concepts, _holding_most(concepts)).items():
        scores[passage] = 255 * coverage.strength
    return sorted(scores, key=scores.__getitem__, reverse=True)


def _holding_most(concepts: list[Concept]) -> list[int]:
    """A passage may hold every word of a short question, yet none so strongly that its posting is read."""
    lists = sorted((concept.variants[-1].postings for concept in concepts if concept.variants), key=len)
    holders = set(lists[0].passages[:_MOST_HOLDERS]) if 1 < len(lists) <= _FEW_WORDS else set()
    for postings in lists[1:] if holders else ():
        holders = postings.among(holders) or holders
    return [*holders] if len(holders) <= _FEW_HOLDERS else []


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
    strength = coverages(concepts, passages)
    return distinct_passages(docset, sorted(passages, key=strength.__getitem__, reverse=True), kind, len(passages))


def matches_of(docset: Docset, concepts: list[Concept], passages: list[int]) -> list[Match]:
    covered = coverages(concepts, passages)
    return [Match(candidate, covered[candidate.passage]) for candidate in matches.candidates(docset, passages)]


def coverages(concepts: list[Concept], passages: list[int]) -> dict[int, Coverage]:
    if not passages:
        return {}
    parts: dict[int, list[list[float]]] = {passage: [] for passage in passages}
    for concept in concepts:
        held: dict[int, list[float]] = {}
        for _, likeness, postings in concept.variants:
            scale = (concept.share * likeness).__mul__
            for passage, fields in postings.fields(passages).items():
                values = map(scale, _coverage(fields))
                held[passage] = [*map(max, values, held[passage])] if passage in held else [*values]
        for passage, values in held.items():
            parts[passage].append(values)
    return {passage: Coverage(*map(sum, zip(_coverage(0), *rows, strict=True))) for passage, rows in parts.items()}


def _batches(passages: list[int], size: int) -> Iterator[list[int]]:
    start = 0
    while start < len(passages):
        yield passages[start : start + size]
        start, size = start + size, min(2 * size, 1000)


@functools.cache
def _coverage(fields: int) -> Coverage:
    """That of a question of one word, which these fields hold."""
    masks = (255, NAME, CONTEXT, NAME | CONTEXT, SUMMARY, PHRASING, INDEX_TERM)
    unseen = fields & BODY > 0 and not fields & (NAME | SUMMARY)
    return Coverage(
        STRENGTHS[fields] / 255, (fields & BODY) / BODY, float(unseen), *(float(fields & mask > 0) for mask in masks)
    )
