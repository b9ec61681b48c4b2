"""A question's words as one docset knows them: how telling each is, and which terms can stand for it."""

import math
import re
from typing import NamedTuple

from stdlore.query.suggestions import slips
from stdlore.query.vocabulary import vocabulary
from stdlore.query.wording import WEAK, Word, Wording
from stdlore.store.docset import Docset
from stdlore.store.matches import passage_count, postings_of, prominent_terms
from stdlore.store.postings import Postings
from stdlore.store.terms import STOP_WORDS, stem, terms

SAME, JOINED, MISSPELT, RELATED = 0.95, 0.9, 0.8, 0.55

_SHORTEST_MISSPELT = 6
_FAINT = 0.12
_PREFIXES = {"as", "from", "has", "is", "to"}
_NEIGHBOURS = re.compile(r"\b(?=([A-Za-z]{2,})[ -]([A-Za-z]{2,})\b)")


class Variant(NamedTuple):
    term: str
    likeness: float
    postings: Postings


class Concept(NamedTuple):
    term: str
    share: float
    """Its part of the question. The shares add up to 1."""
    variants: list[Variant]
    """The least alike first. There are none when the docset lacks the word."""


def concepts_of(docset: Docset, wording: Wording) -> list[Concept]:
    joined = _joined(wording.text)
    likenesses = [_likenesses(word, joined) for word in wording.words]
    postings = postings_of(docset, {term for found in likenesses for term in found})
    for word, found in zip(wording.words, likenesses, strict=True):
        if word.weight == 1 and postings.keys().isdisjoint(found):
            found |= dict.fromkeys(_corrections(docset, word.term), MISSPELT)
            postings |= postings_of(docset, found)
    total = docset.memo(passage_count)
    weighed = [_concept(word, found, postings, total) for word, found in zip(wording.words, likenesses, strict=True)]
    whole = sum(concept.share for concept in weighed)
    return [concept._replace(share=concept.share / whole) for concept in weighed]


def _joined(text: str) -> dict[str, list[str]]:
    """Names run words together: "time zone" may be `timezone`, and "is digit" `isdigit`."""
    found: dict[str, list[str]] = {}
    for first, second in _NEIGHBOURS.findall(text.lower())[:30]:
        if second in STOP_WORDS or (first in STOP_WORDS and first not in _PREFIXES):
            continue
        for term in terms(f"{first} {second}"):
            found.setdefault(term, []).append(stem(first + second))
    return found


def _likenesses(word: Word, joined: dict[str, list[str]]) -> dict[str, float]:
    known, term = vocabulary(), word.term
    groups = ((known.related if word.weight > WEAK else {}, RELATED), (joined, JOINED), (known.same, SAME))
    return {other: likeness for group, likeness in groups for other in group.get(term, ())} | {term: 1.0}


def _corrections(docset: Docset, term: str) -> list[str]:
    """Terms of titles and phrasings that are one slip away. Short words are too near each other to guess at."""
    if not (_SHORTEST_MISSPELT <= len(term) <= 20 and term.isascii() and term.isalpha()):
        return []
    near = slips(term).intersection(docset.memo(prominent_terms).split())
    return sorted(other for other in near if other[0] == term[0])[:3]


def _concept(word: Word, likenesses: dict[str, float], postings: dict[str, Postings], total: int) -> Concept:
    present = [Variant(term, likeness, postings[term]) for term, likeness in likenesses.items() if term in postings]
    own = [variant for variant in present if variant.likeness >= SAME]
    rarity = _rarity(sum(len(variant.postings) for variant in own or present[:1]), total)
    # A common word cannot stand for a rare one in full.
    variants = [
        variant._replace(likeness=variant.likeness * min(1, _rarity(len(variant.postings), total) / rarity))
        for variant in present
    ]
    variants = [variant for variant in variants if variant.likeness * word.weight > _FAINT or variant.term == word.term]
    return Concept(word.term, word.weight * rarity, sorted(variants, key=lambda variant: variant.likeness))


def _rarity(holders: int, total: int) -> float:
    """Inverse document frequency, levelled off: a word that is nearly absent is seldom what a question is about."""
    return math.log(2 + total / (holders + 1 + total / 400))
