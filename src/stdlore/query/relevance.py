"""Whether a docset has anything on a question at all. Ranking only says which entry is the least bad."""

import math

from stdlore.query.asked import Asked
from stdlore.query.retrieval import Match

DOUBTFUL = 0.56
"""Below this relevance, hits come with a warning."""

_NOISE = 0.38
_LARGE_DOCSET = 20_000
_SURELY_NEAR = 0.5


def relevance(asked: Asked, leaders: list[Match], passages: int) -> float:
    """From 0, for noise, to 1. A long question is seldom matched in full, and a small docset lacks many words."""
    if not leaders:
        return 0
    size = min(1, math.log(passages + 1, _LARGE_DOCSET))
    held = max((match.coverage.anywhere + match.coverage.strength) / 2 for match in leaders)
    unknown = sum(concept.share for concept in asked.concepts if not concept.variants)
    found = held + (0.025 * min(10, len(asked.concepts)) if held else 0) - 0.35 * size * unknown
    if asked.owed or asked.raised or _is_near(asked, leaders):
        found = max(found, DOUBTFUL)
    return min(1, found) if found >= _NOISE * size else 0


def focus(match: Match) -> float:
    """Less than 1 for an entry that only mentions the question's words, and is not about them."""
    coverage = match.coverage
    return 0.7 + 0.15 * coverage.heading + 0.15 * max(coverage.summary, coverage.phrasings)


def _is_near(asked: Asked, leaders: list[Match]) -> bool:
    if asked.nearness is None:
        return False
    return max(asked.nearness.closeness(match.candidate.place.id) for match in leaders) > _SURELY_NEAR
