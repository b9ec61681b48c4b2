"""What the HTTP client has done since this process started."""

import threading

_lock = threading.Lock()
_counts: dict[str, int] = dict.fromkeys(
    ("requests", "bytes", "retries", "failures", "refused", "cache_hits", "not_modified", "stale_served"), 0
)


def count(name: str, amount: int = 1) -> None:
    with _lock:
        _counts[name] += amount


def snapshot() -> dict[str, int]:
    with _lock:
        return dict(_counts)
