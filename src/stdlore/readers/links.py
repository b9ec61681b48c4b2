"""Where a page's links lead."""

import functools
import re
from collections.abc import Container
from urllib.parse import quote, unquote, urljoin

from stdlore.model import Link, Page
from stdlore.slugs import spellings
from stdlore.text import printable

MAX_ADDRESS_CHARS = 4000

_DELIMITERS = re.compile(r"[\s()?#]")
_WEB = ("http://", "https://")
_NOWHERE = "https://docset.invalid/"

Followed = tuple[Link | None, tuple[str, str]]


class Links:
    """Resolves the links of one page, and remembers those that stay inside the docset."""

    def __init__(self, page: Page, slugs: Container[str], base_url: str) -> None:
        self.found: list[Link] = []
        self._slugs = slugs
        self._base = base_url or _NOWHERE
        self._url = page.url or f"{self._base}{quote(page.slug)}.html"
        self._slug = page.slug
        self._followed: dict[tuple[str, str], Followed] = {}

    def rebase(self, href: str) -> None:
        """Honour a page's `<base>`."""
        self._url = absolute(self._url, href) or self._url

    def follow(self, href: str, text: str) -> tuple[str, str]:
        """Return `(slug#anchor, "")` for a page of the docset, `("", url)` for the web, or two empty strings."""
        link, leads = self._followed.get((href, text)) or self._follow(href, text)
        if link:
            self.found.append(link)
        return leads

    def _follow(self, href: str, text: str) -> Followed:
        path, _, anchor = href.strip().partition("#")
        slug, url = self._locate(path) if path else (self._slug, "")
        if slug:
            target = f"{_escaped(slug)}#{_escaped(anchor)}" if anchor else _escaped(slug)
            followed = Link(slug, unquote(anchor), text), (target, "")
        else:
            followed = None, ("", f"{url}#{anchor}" if url and anchor else url)
        self._followed[href, text] = followed
        return followed

    def _locate(self, path: str) -> tuple[str, str]:
        url = path if path.startswith(_WEB) and not path.startswith(self._base) else absolute(self._url, path)
        if not f"{url}/".startswith(self._base):
            return "", url if url.startswith(_WEB) and not url.startswith(_NOWHERE) else ""
        for slug in _spellings(url[len(self._base) :]):
            if slug in self._slugs:
                return slug, ""
        return "", ""


def _escaped(part: str) -> str:
    """Only what would end a Markdown link's target, or be taken for a query or an anchor."""
    return _DELIMITERS.sub(lambda mark: quote(mark[0]), part) if _DELIMITERS.search(part) else part


def absolute(base: str, href: str) -> str:
    """An empty string for an address that cannot be parsed, or is too long to be one."""
    href = href.strip()
    if len(base) + len(href) > MAX_ADDRESS_CHARS:
        return ""
    return _joined(base if href[:1] in "?#" else _joined(base, "."), href)


@functools.lru_cache(maxsize=8192)  # The pages of one folder share most of their links.
def _joined(base: str, href: str) -> str:
    try:
        return urljoin(base, printable(href))
    except ValueError:
        return ""


_spellings = functools.lru_cache(maxsize=4096)(spellings)
