"""Fetching a page over plain HTTP, and what every fetcher has in common."""

from collections.abc import Mapping
from typing import Protocol
from urllib.parse import urlsplit

from stdlore.model import Media
from stdlore.net.client import Client
from stdlore.net.errors import FetchError
from stdlore.net.response import Response
from stdlore.sources import pages
from stdlore.store.fetches import Copy

_VAGUE_TYPES = ("", "text/plain", "application/octet-stream")


class NotAPageError(FetchError):
    """The address holds neither HTML nor Markdown."""


class Fetcher(Protocol):
    def fetch(self, url: str, validators: Mapping[str, str]) -> Copy | None:
        """The page, or None if it has not changed. A redirect is not followed, but raises `OutOfScopeError`."""
        ...

    def close(self) -> None: ...


class PlainFetcher:
    def __init__(self, client: Client) -> None:
        self._client = client

    def fetch(self, url: str, validators: Mapping[str, str]) -> Copy | None:
        headers = {"accept": "text/html, */*;q=0.8", **validators}
        response = self._client.get(url, headers=headers, robots=True, scope=lambda _: False)
        return None if response.status == 304 and validators else page_of(response)

    def close(self) -> None:
        """The client is its caller's."""


def page_of(response: Response) -> Copy:
    media = _media(response.require_ok())
    declared = "charset=" in response.headers.get("content-type", "").lower()
    text = response.text.removeprefix("\ufeff") if declared else pages.decode(response.body, media)
    return Copy(media, text.encode(errors="replace"), response.validators)


def _media(response: Response) -> Media:
    kind, path = response.media_type, urlsplit(response.url).path
    if kind in ("text/html", "application/xhtml+xml"):
        return "html"
    if kind in ("text/markdown", "text/x-markdown") or (kind == "text/plain" and path.endswith(".txt")):
        return "markdown"
    if kind in _VAGUE_TYPES and (media := pages.media_of(path)):
        return media
    raise NotAPageError(f"It is {kind[:60] or 'of no stated type'}, and not HTML or Markdown.")
