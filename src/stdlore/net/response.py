"""An answer that has been read in full."""

import json
import re
from dataclasses import dataclass
from typing import Any, Self

import httpx2

from stdlore.net import urls
from stdlore.net.errors import FetchError, StatusError


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    """The address after redirects, without credentials or fragment."""
    status: int
    headers: httpx2.Headers
    body: bytes
    """Without its Content-Encoding."""
    fetched_at: float
    """When the server last sent or confirmed it, in seconds since the epoch."""
    stale: bool = False
    """It comes from the cache, past its time, because the network failed."""

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def text(self) -> str:
        """The body in the charset of its Content-Type, else in UTF-8."""
        declared = re.search(r"charset=[\"']?([\w.:-]+)", self.headers.get("content-type", ""), re.IGNORECASE)
        try:
            return self.body.decode(declared[1] if declared else "utf-8", errors="replace")
        except (LookupError, UnicodeError):  # The server names no text encoding.
            return self.body.decode(errors="replace")

    @property
    def validators(self) -> dict[str, str]:
        """The request headers that ask for this page again only if it has changed."""
        names = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
        return {ask: self.headers[told] for told, ask in names.items() if told in self.headers}

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError):
            raise FetchError(f"{urls.shown(self.url)} did not answer with JSON.") from None

    def require_ok(self) -> Self:
        if not self.ok:
            status = f"{self.status} {httpx2.codes.get_reason_phrase(self.status)}".strip()
            raise StatusError(f"{urls.shown(self.url)} answered {status}.", self.status)
        return self
