"""The entries of one docset that answer a question, best first."""

from typing import NamedTuple

from stdlore.query import ranking, retrieval
from stdlore.query.asked import Asked
from stdlore.query.meaning import Nearness
from stdlore.query.retrieval import Match
from stdlore.query.snippets import passage_text
from stdlore.store import matches
from stdlore.store.docset import Docset
from stdlore.store.postings import holders_of_all
from stdlore.store.terms import terms

CANDIDATES = 18
_BY_MEANING = 8
_PHRASE_READS = 300


class Finding(NamedTuple):
    score: float
    match: Match


def gather(docset: Docset, asked: Asked, kind: str, count: int = CANDIDATES) -> list[Match]:
    """The entries that hold the question's words best, those that it names, and those nearest in meaning."""
    if asked.wording.phrases:
        return _phrase_holders(docset, asked, kind, count)
    ordered = retrieval.best_passages(asked.concepts, effort=1 if kind == "auto" else 4)
    chosen = retrieval.distinct_passages(docset, ordered, kind, count)
    near = asked.nearness.nearest(_BY_MEANING) if asked.nearness else []
    if others := {*near, *(place.id for place in asked.named + asked.raised)} - chosen.keys():
        chosen |= retrieval.best_of_each(docset, asked.concepts, others, kind)
    return retrieval.matches_of(docset, asked.concepts, [*chosen.values()])


def rank(asked: Asked, found: list[Match]) -> list[Finding]:
    weights = ranking.weights_of(asked.model, asked.wording.style)
    findings = (Finding(ranking.score(ranking.signals_of(asked, match), weights), match) for match in found)
    return sorted(findings, key=lambda finding: -finding.score)


def rank_by_meaning(docset: Docset, asked: Asked, nearness: Nearness, kind: str, count: int) -> list[Finding]:
    entries = nearness.nearest(count if kind == "auto" else 10 * count)
    passages = retrieval.best_of_each(docset, asked.concepts, entries, kind).values()
    found = retrieval.matches_of(docset, asked.concepts, [*passages])
    findings = (Finding(10 * max(nearness.of(match.candidate.place.id)), match) for match in found)
    return sorted(findings, key=lambda finding: -finding.score)


def _phrase_holders(docset: Docset, asked: Asked, kind: str, count: int) -> list[Match]:
    """The index holds no positions, so the passages that have every word of the phrases are read."""
    phrases = asked.wording.phrases
    wanted = {term for phrase in phrases for term in phrase}
    postings = matches.postings_of(docset, wanted)
    if len(postings) < len(wanted):
        return []
    holders = holders_of_all(postings.values())
    ordered = [passage for passage in retrieval.best_passages(asked.concepts, effort=4) if passage in holders]
    ordered += sorted(holders.difference(ordered))
    suited = [passage for passage, _ in matches.passage_owners(docset, ordered[: 10 * _PHRASE_READS], kind)]
    chosen: dict[int, int] = {}
    for candidate in matches.candidates(docset, suited[:_PHRASE_READS]):
        text = " ".join(["", *terms(candidate.place.title), "|", *terms(passage_text(docset, candidate, 50_000)), ""])
        if all(f" {' '.join(phrase)} " in text for phrase in phrases):
            chosen.setdefault(candidate.place.id, candidate.passage)
        if len(chosen) == count:
            break
    return retrieval.matches_of(docset, asked.concepts, [*chosen.values()])
