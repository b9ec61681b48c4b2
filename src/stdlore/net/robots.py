"""robots.txt, by RFC 9309."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from protego import Protego

from stdlore.net.errors import BudgetError, OfflineError, RedirectError, StatusError, UnreachableError
from stdlore.net.response import Response

PRODUCT_TOKEN = "stdlore"
MAX_BYTES = 512 * 1024
RULES_SECONDS = 24 * 3600
FAILURE_SECONDS = 60


@dataclass(frozen=True, slots=True)
class Robots:
    """What one site asks of crawlers."""

    rules: Protego
    expires: float
    failure: str = ""
    """Why the file could not be read. The RFC then disallows the whole site."""

    def allows(self, url: str) -> bool:
        return not self.failure and self.rules.can_fetch(url, PRODUCT_TOKEN)

    @property
    def sitemaps(self) -> list[str]:
        return list(self.rules.sitemaps)

    @property
    def crawl_delay(self) -> float:
        delay = self.rules.crawl_delay(PRODUCT_TOKEN) or 0.0
        return delay if math.isfinite(delay) else 0.0


class RobotsCache:
    """Reads each site's file once, however many threads ask for it."""

    def __init__(self) -> None:
        self._known: dict[str, Robots] = {}
        self._locks: dict[str, threading.Lock] = {}

    def get(self, key: str, fetch: Callable[[], Response]) -> Robots:
        with self._locks.setdefault(key, threading.Lock()):
            known = self._known.get(key)
            if known is None or known.expires < time.monotonic():
                found = _read(fetch)
                keep_old = found.failure and known and not known.failure
                known = self._known[key] = replace(known, expires=found.expires) if known and keep_old else found
            return known


def _read(fetch: Callable[[], Response]) -> Robots:
    try:
        text = _text(fetch())
    except (OfflineError, BudgetError):
        raise
    except RedirectError:
        text = ""
    except (UnreachableError, StatusError) as error:
        return Robots(Protego(), time.monotonic() + FAILURE_SECONDS, str(error))
    return Robots(Protego.parse(text), time.monotonic() + RULES_SECONDS)


def _text(response: Response) -> str:
    if 300 <= response.status < 500 and response.status != 429:
        return ""
    body = response.require_ok().body
    whole_lines = body[:MAX_BYTES].rpartition(b"\n")[0] if len(body) > MAX_BYTES else body
    return whole_lines.decode("utf-8-sig", errors="replace")
