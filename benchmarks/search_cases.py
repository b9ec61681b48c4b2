"""The search questions in cases/: the part that may be tuned on, and the parts that are only scored."""

import json
from pathlib import Path

from stdlore.results.docs import Hit

CASES = Path(__file__).parent / "cases"
BASELINE = Path(__file__).parent / "search_baseline.json"


def read_cases(name: str) -> list[dict]:
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def tuning_cases() -> list[dict]:
    whole = ("fresh-tune", "stackoverflow-tune", "topics-tune")
    return read_cases("search")[::2] + [case for name in whole for case in read_cases(name)]


def held_out_cases() -> dict[str, list[dict]]:
    return {
        "search, odd lines": read_cases("search")[1::2],
        "fresh-heldout": read_cases("fresh-heldout"),
        "stackoverflow-heldout": read_cases("stackoverflow-heldout"),
    }


def off_topic() -> list[str]:
    return (CASES / "off-topic.txt").read_text(encoding="utf-8").splitlines()[1:]


def is_right(case: dict, slug: str, anchor: str | None) -> bool:
    return f"{slug}#{anchor or ''}" in case["accept"] or f"{slug}#*" in case["accept"]


def rank_of(case: dict, hits: list[Hit]) -> int | None:
    return next((rank for rank, hit in enumerate(hits[:5], 1) if is_right(case, hit.slug, hit.anchor)), None)


def hit_rates(ranks: list[int | None]) -> dict[str, float]:
    return {"hit@1": round(ranks.count(1) / len(ranks), 3), "hit@5": round(1 - ranks.count(None) / len(ranks), 3)}
