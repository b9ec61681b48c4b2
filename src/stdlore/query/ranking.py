"""Ranking. An entry's score is the weighted sum of the named signals here.

The weights are in data/ranking.json, which benchmarks/fit_ranking.py writes.
"""

import functools
import json
import math
import re
from collections.abc import Mapping
from itertools import pairwise
from operator import mul

from stdlore.query.asked import Asked, Held
from stdlore.query.retrieval import Match
from stdlore.store.docset import Place
from stdlore.store.phrasings import DATA

Signals = dict[str, float]

WEIGHTS = DATA / "ranking.json"

_AREAS = {"library", "reference", "tutorial", "howto", "faq", "glossary", "using", "c-api"}
_SAME_AREA = {"builtins": "library", "extending": "c-api"}
_CHANGES = re.compile(
    r"(?:^|/)(?:whats-?new|releases?(?:-notes|[-\d.]*)|change-?log|changes|deprecations)(?:/|$)", re.I
)
_CORE_PAGES = {"functions", "stdtypes"}
_KINDS = {"page", "section", "function", "method", "class", "exception", "attribute", "data"}
_PARAMETER = re.compile(r"(\w+)(?:: [^,=]+)? ?=")
_STUB = "no longer part of the Python standard library"


def score(signals: Signals, weights: Mapping[str, float]) -> float:
    return sum(map(mul, signals.values(), map(weights.__getitem__, signals)))


class _Weights(dict[str, float]):
    def __missing__(self, signal: str) -> float:
        return 0


@functools.cache
def weights_of(model: str, style: str) -> Mapping[str, float]:
    """A model's weights, with its corrections for one style of question."""
    fitted = _fitted()[model]
    return _Weights({name: weight + fitted[style].get(name, 0) for name, weight in fitted["all"].items()})


@functools.cache
def _fitted() -> dict[str, dict[str, Signals]]:
    return json.loads(WEIGHTS.read_text(encoding="utf-8"))


def signals_of(asked: Asked, match: Match) -> Signals:
    signals = _word_signals(asked, match)
    signals |= _standing_signals(asked, match)
    if match.coverage.phrasings:
        signals |= _phrasing_signals(asked, match.candidate.phrasings)
    if asked.named or asked.raised or asked.modules:
        signals |= _mention_signals(asked, match.candidate.place)
    if match.coverage.index_terms and _has_parameter(match.candidate.place, asked.typed):
        signals["has the parameter"] = match.coverage.index_terms
    if asked.nearness:
        signals |= _meaning_signals(*asked.nearness.of(match.candidate.place.id))
    return signals


def _has_parameter(place: Place, words: set[str]) -> bool:
    return not words.isdisjoint(_PARAMETER.findall(place.signature_lines))


def _meaning_signals(text: float, phrasing: float) -> Signals:
    return {
        "text is near in meaning": text,
        "a phrasing is near in meaning": phrasing,
        "either is near in meaning": max(text, phrasing),
    }


def _word_signals(asked: Asked, match: Match) -> Signals:
    """Where the entry holds the question's words."""
    coverage, name = match.coverage, match.candidate.name.split()
    name_used = sum([likeness for _, likeness in asked.held(name)]) / (len(name) or 1)
    return {
        "bm25f": coverage.strength,
        "words anywhere": coverage.anywhere,
        "words in text": coverage.body,
        "words in name": coverage.name,
        "words in context": coverage.context,
        "words in name or context": coverage.heading,
        "words in summary": coverage.summary,
        "words in phrasings": coverage.phrasings,
        "words in index terms or parameters": coverage.index_terms,
        "name is in question" if match.candidate.place.signature_lines else "title is in question": name_used,
        "name is question": name_used * coverage.heading,
    }


def _standing_signals(asked: Asked, match: Match) -> Signals:
    """What the entry is, and whether the question asks for that sort of thing."""
    candidate, place, wording = match.candidate, match.candidate.place, asked.wording
    # The page of a removed module tells only of its removal.
    area = "changes" if _STUB in place.summary else _area(place.slug, asked.in_manual)
    wanted = (area == "changes" and wording.about_change) or (area == "c-api" and wording.about_c)
    signals = {
        "links to it": math.log1p(candidate.links) / 4,
        "length": math.log1p(min(place.end - place.start, 8000)) / 8,
        "explains": wording.asks and not place.signature_lines,
        f"area: {area}, asked for" if wanted else f"area: {area}": 1,
    }
    if asked.in_manual:
        signals[f"kind: {place.kind if place.kind in _KINDS else 'other'}"] = 1
    if candidate.phrasings:
        signals["has phrasings"] = 1
        signals["number of phrasings"] = math.log1p(candidate.phrasings.count("\n")) / 2
    return signals


@functools.lru_cache(4096)
def _area(slug: str, in_manual: bool) -> str:
    if _CHANGES.search(slug):
        return "changes"
    folder, _, page = slug.partition("/")
    area = _SAME_AREA.get(folder, folder)
    return "other" if not in_manual or area not in _AREAS else "core" if page in _CORE_PAGES else area


def _mention_signals(asked: Asked, place: Place) -> Signals:
    """How the entry is related to the names in the question."""
    signals = {}
    if any(place.id == raised.id for raised in asked.raised):
        signals["is the built-in exception" if "." not in place.title else "is the exception"] = 1
    for named in asked.named:
        if place.id == named.id:
            signals["is the named module" if place.kind in {"page", "section"} else "is named"] = 1
        elif place.title.startswith(f"{named.title}."):
            signals["is a member of what is named"] = 1
        elif place.page == named.page:
            signals["is on the page of what is named"] = 1
    if place.title.partition(".")[0] in asked.modules or _module_of(place.slug) in asked.modules:
        signals["is in a mentioned module"] = 1
    return signals


def _module_of(slug: str) -> str:
    return slug.rpartition("/")[2].partition("-")[0].partition(".")[0]


def _phrasing_signals(asked: Asked, phrasings: str) -> Signals:
    """How well the best single phrasing says what the question says."""
    fits = []
    for phrasing in phrasings.splitlines():
        words = phrasing.split()
        if held := asked.held(words):
            precision = sum([likeness for _, likeness in held]) / len(words)
            fits.append((asked.share(held) * precision, precision, held))
    if not fits:
        return {}
    fits.sort(reverse=True)
    fit, precision, held = fits[0]
    return {
        "a phrasing fits": math.sqrt(fit),
        "that phrasing is in question": precision,
        "that phrasing has the same order": _order(held, len(asked.concepts)),
        "a second phrasing fits": math.sqrt(fits[1][0]) if fits[1:] else 0,
    }


def _order(held: list[Held], count: int) -> float:
    """From a string to an integer is not from an integer to a string."""
    return sum([(second > first) - (second < first) for (first, _), (second, _) in pairwise(held)]) / count
