"""Whether a host answers, for `doctor --network`."""

import time
from typing import NamedTuple

from stdlore.errors import StdloreError
from stdlore.net import urls
from stdlore.net.session import Budget, Request, Session


class Probe(NamedTuple):
    host: str
    reachable: bool
    detail: str


def probe(url: str) -> Probe:
    """Send one HEAD request to an address that the operator configured. Any status below 500 counts as an answer."""
    host, started = "", time.monotonic()
    try:
        target = urls.parse(url)
        host = str(urls.origin(target))
        status = _status(Session(target, Budget(6, 10)), url)
    except StdloreError as error:
        return Probe(host, False, str(error))
    return Probe(host, status < 500 and status != 407, f"HTTP {status} in {(time.monotonic() - started) * 1000:.0f} ms")


def _status(session: Session, url: str) -> int:
    try:
        target = session.keep_login(urls.parse(url))
        return session.fetch(Request(target, lambda _: b"", timeout=8, method="HEAD", attempts=1)).status
    finally:
        session.close()
