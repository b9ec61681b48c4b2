"""When a host may next be asked. All the clients of a process share this."""

import email.utils
import math
import os
import threading
import time
from datetime import UTC, datetime

from stdlore.errors import UsageError
from stdlore.net import addresses
from stdlore.net.urls import Origin

DEFAULT_INTERVAL = 0.5
REMEMBERED_SECONDS = 30.0


class Host:
    """What this process has learnt about one origin. Times are monotonic."""

    def __init__(self, origin: Origin) -> None:
        self._default_interval = 0.0 if addresses.names_loopback(origin.host) else DEFAULT_INTERVAL
        self._lock = threading.Lock()
        self._asked = self._answered = self._held_until = self._silent_since = -math.inf
        self.crawl_delay = 0.0

    def take_turn(self, interval: float | None) -> float:
        """Take the turn and return 0, or return how long to wait before trying again."""
        gap = max(self.crawl_delay, self._default_interval if interval is None else interval)
        with self._lock:
            now = time.monotonic()
            wait = max(self._asked + gap, self._held_until) - now
            if wait <= 0:
                self._asked = now
            return max(wait, 0)

    def hold(self, seconds: float) -> None:
        with self._lock:
            self._held_until = max(self._held_until, time.monotonic() + seconds)

    def note_answer(self) -> None:
        self._answered = time.monotonic()

    def note_silence(self, connected: bool) -> None:
        """A host that has ever answered is not given up for pages that hang."""
        if not connected or self._answered == -math.inf:
            self._silent_since = time.monotonic()

    @property
    def alive(self) -> bool:
        return time.monotonic() - self._answered < REMEMBERED_SECONDS + self.crawl_delay

    @property
    def dead(self) -> bool:
        return not self.alive and time.monotonic() - self._silent_since < REMEMBERED_SECONDS


_hosts: dict[Origin, Host] = {}


def host(origin: Origin) -> Host:
    return _hosts.get(origin) or _hosts.setdefault(origin, Host(origin))


def configured_interval() -> float | None:
    """STDLORE_PACING: the seconds between two requests to one host."""
    setting = os.environ.get("STDLORE_PACING", "").strip().lower()
    if not setting:
        return None
    try:
        seconds = 0.0 if setting == "off" else float(setting)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= 60:
        raise UsageError(
            "STDLORE_PACING is not a number of seconds from 0 to 60.", "Write it like 0.5, or 0 for no pacing."
        )
    return seconds


def retry_after(value: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if value.isascii() and value.isdigit():
        return min(float(value), 86400)
    try:
        date = email.utils.parsedate_to_datetime(value)
    except (ValueError, OverflowError):
        return None
    return min(max((date.replace(tzinfo=date.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0), 86400)
