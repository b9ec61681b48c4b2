"""A question's words as one docset knows them: how telling each is, and which terms can stand for it."""

import math
import re
from string import ascii_lowercase
from typing import NamedTuple

from stdlore.query.vocabulary import vocabulary
from stdlore.query.wording import Word, Wording
from stdlore.store.docset import Docset
from stdlore.store.matches import passage_count, postings_of, prominent_terms
from stdlore.store.postings import Postings
from stdlore.store.terms import stem, terms

SAME, JOINED, MISSPELT, RELATED = 0.95, 0.9, 0.8, 0.55

_SHORTEST_MISSPELT = 6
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
    likenesses = [_likenesses(word.term, joined) for word in wording.words]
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
        for term in terms(f"{first} {second}"):
            found.setdefault(term, []).append(stem(first + second))
    return found


def _likenesses(term: str, joined: dict[str, list[str]]) -> dict[str, float]:
    known = vocabulary()
    groups = ((known.related, RELATED), (joined, JOINED), (known.same, SAME))
    return {other: likeness for group, likeness in groups for other in group.get(term, ())} | {term: 1.0}


def _corrections(docset: Docset, term: str) -> list[str]:
    """Terms of titles and phrasings that are one slip away. Short words are too near each other to guess at."""
    if not (_SHORTEST_MISSPELT <= len(term) <= 20 and term.isascii() and term.isalpha()):
        return []
    edits = set()
    for head, tail in ((term[:at], term[at:]) for at in range(1, len(term) + 1)):
        edits |= {head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]}
        edits |= {head + letter + rest for letter in ascii_lowercase for rest in (tail, tail[1:])}
    return sorted(edits & docset.memo(prominent_terms))[:3]


def _concept(word: Word, likenesses: dict[str, float], postings: dict[str, Postings], total: int) -> Concept:
    present = [Variant(term, likeness, postings[term]) for term, likeness in likenesses.items() if term in postings]
    own = [variant for variant in present if variant.likeness >= SAME]
    rarity = _rarity(sum(len(variant.postings) for variant in own or present[:1]), total)
    # A common word cannot stand for a rare one in full.
    variants = [
        variant._replace(likeness=variant.likeness * min(1, _rarity(len(variant.postings), total) / rarity))
        for variant in present
    ]
    return Concept(word.term, word.weight * rarity, sorted(variants, key=lambda variant: variant.likeness))


def _rarity(holders: int, total: int) -> float:
    """Inverse document frequency, levelled off: a word that is nearly absent is seldom what a question is about."""
    return math.log(2 + total / (holders + 1 + total / 400))
