"""Whether a docset has anything on a question at all. Ranking only says which entry is the least bad."""

import math

from stdlore.query.finding import Finding
from stdlore.query.ranking import Asked
from stdlore.query.retrieval import Match

DOUBTFUL = 0.56
"""Below this relevance, hits come with a warning."""

_NOISE = 0.38
_LARGE_DOCSET = 20_000
_SURELY_NEAR = 0.55


def relevance(asked: Asked, findings: list[Finding], passages: int) -> float:
    """From 0, for noise, to 1. A long question is seldom matched in full, and a small docset lacks many words."""
    leaders, size = [one.match for one in findings[:5]], min(1, math.log(passages + 1, _LARGE_DOCSET))
    held = max((one.coverage.anywhere + one.coverage.strength) / 2 for one in leaders)
    unknown = sum(concept.share for concept in asked.concepts if not concept.variants)
    found = held + (0.025 * min(10, len(asked.concepts)) if held else 0) - 0.35 * size * unknown
    if asked.qualified or asked.raised or _is_near(asked, leaders):
        found = max(found, DOUBTFUL)
    return min(1, found) if found >= _NOISE * size else 0


def _is_near(asked: Asked, leaders: list[Match]) -> bool:
    nearness = asked.nearness
    return bool(nearness) and max(max(nearness.of(one.candidate.place.id)) for one in leaders) > _SURELY_NEAR
