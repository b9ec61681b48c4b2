"""Answers kept for a time, revalidated after it, and served stale when the network fails."""

import hashlib
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import httpx2

from stdlore.net import counters
from stdlore.net.errors import ChallengeError, ErrorPageError, UnreachableError
from stdlore.net.response import Response
from stdlore.store import responses

_KEPT_HEADERS = ("content-type", "etag", "last-modified")


def cached(
    url: str, variant: str, ttl: float, fetch: Callable[[Mapping[str, str]], Response], secrets: Sequence[bytes]
) -> Response:
    """`fetch` takes the headers of a conditional request. An answer that repeats one of `secrets` is not kept."""
    key = hashlib.sha256(f"{url} {variant}".encode()).hexdigest()
    old = _load(key, url)
    if old and 0 <= time.time() - old.fetched_at < ttl:
        counters.count("cache_hits")
        return old
    try:
        new = fetch(old.validators if old else {})
    except (UnreachableError, ChallengeError, ErrorPageError):
        if not old:
            raise
        return _stale(old)
    if old and (new.status >= 500 or new.status in (408, 429)):
        return _stale(old)
    if old and new.status == 304:
        new = replace(old, fetched_at=new.fetched_at)
    if new.status == 200 and _may_keep(new, secrets):
        _save(key, url, new)
    elif old:
        responses.delete(key)
    return new


def _stale(response: Response) -> Response:
    counters.count("stale_served")
    return replace(response, stale=True)


def _may_keep(response: Response, secrets: Sequence[bytes]) -> bool:
    told = any(secret in response.body or secret in response.url.encode() for secret in secrets)
    return not told and "no-store" not in response.headers.get("cache-control", "").lower()


def _load(key: str, url: str) -> Response | None:
    saved = responses.load(key)
    if saved is None:
        return None
    headers = httpx2.Headers(saved.headers, encoding="utf-8")
    return Response(saved.moved_to or url, 200, headers, saved.body, saved.fetched_at)


def _save(key: str, url: str, response: Response) -> None:
    headers = {name: response.headers[name] for name in _KEPT_HEADERS if name in response.headers}
    # The address asked for is not written down: some indexes put a token in its path.
    moved_to = "" if response.url == url else response.url
    responses.save(key, responses.Saved(moved_to, headers, response.body, response.fetched_at))
