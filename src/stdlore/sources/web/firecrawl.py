"""Fetching through Firecrawl's v2 API, hosted or self-hosted."""

import os
from collections.abc import Mapping
from typing import Any

from stdlore.errors import SourceError, UsageError
from stdlore.net import urls
from stdlore.net.client import Client
from stdlore.net.errors import FetchError, OutOfScopeError, RobotsError, StatusError, UnreachableError
from stdlore.sources.plan import Choices
from stdlore.sources.web.area import tidy
from stdlore.sources.web.plain import NotAPageError
from stdlore.store.fetches import Copy

HOSTED = "https://api.firecrawl.dev"

_MOST_LINKS = 100_000
_FATAL = {401: "Check FIRECRAWL_API_KEY.", 402: "Add credits, and run the command again to resume."}


class Firecrawl:
    """`site` asks the site itself, for its robots.txt. `typed` says that the user gave the site's address."""

    def __init__(self, site: Client, typed: bool) -> None:
        address = os.environ.get("FIRECRAWL_API_URL", "").strip()
        self._key = os.environ.get("FIRECRAWL_API_KEY", "").strip()
        if not address and not self._key:
            raise UsageError("--firecrawl needs FIRECRAWL_API_KEY, or FIRECRAWL_API_URL for a server of your own.")
        self._api = (address or HOSTED).rstrip("/").removesuffix("/v2") + "/v2"
        self._client = Client(trusted=self._api)
        self._site = site
        self._typed = typed

    def fetch(self, url: str, validators: Mapping[str, str]) -> Copy:
        self._check(url)
        # Firecrawl's Markdown has no anchors, and without maxAge it may be two days old.
        data = _part(self._call("scrape", url=url, formats=["rawHtml", "markdown"], maxAge=0), "data")
        metadata = _part(data, "metadata")
        status, final = metadata.get("statusCode"), metadata.get("url")
        if isinstance(final, str) and final and tidy(final) != url:
            raise OutOfScopeError("It redirects.", final)
        if isinstance(status, int) and status >= 400:
            raise StatusError(f"{urls.shown(url)} answered {status} to Firecrawl.", status)
        is_html = "html" in str(metadata.get("contentType") or "html")
        for media, text in (("html", is_html and data.get("rawHtml")), ("markdown", data.get("markdown"))):
            if text and isinstance(text, str):
                return Copy(media, text.encode(errors="replace"))
        raise NotAPageError("Firecrawl gave no text.")

    def map(self, root: str, choices: Choices) -> list[str]:
        sitemap, limit = "skip" if choices.no_sitemap else "include", min(4 * choices.max_pages, _MOST_LINKS)
        links = self._call("map", url=root, sitemap=sitemap, includeSubdomains=False, limit=limit).get("links")
        addresses = (link.get("url") if isinstance(link, dict) else link for link in links or ())
        return [address for address in addresses if isinstance(address, str)] if isinstance(links, list) else []

    def close(self) -> None:
        self._client.close()

    def _check(self, url: str) -> None:
        """Reading robots.txt also puts the site before our own guard, which Firecrawl's request would go round."""
        robots = self._site.robots(url)
        if robots.failure and not self._typed:
            raise UnreachableError(robots.failure)
        if not robots.failure and not robots.allows(url):
            raise RobotsError(f"The site's robots.txt does not allow fetching {urls.shown(url)}.")

    def _call(self, action: str, **payload: object) -> dict[str, Any]:
        response = self._client.post_json(f"{self._api}/{action}", payload, key=self._key, timeout=120)
        try:
            answer = _part({"answer": response.json()}, "answer")
        except FetchError:
            answer = {}
        if response.ok and answer.get("success"):
            return answer
        cause = str(answer.get("error") or "no reason was given")
        cause = (cause.replace(self._key, "the key") if self._key else cause)[:200].rstrip(".")
        message = f"Firecrawl answered {response.status}: {cause}."
        if response.status in _FATAL:
            raise SourceError(message, _FATAL[response.status])
        raise UnreachableError(message)


def _part(answer: Mapping[str, Any], name: str) -> dict[str, Any]:
    part = answer.get(name)
    return part if isinstance(part, dict) else {}
