"""Where a page's links lead."""

import functools
from collections.abc import Container
from urllib.parse import quote, unquote, urljoin

from stdlore.model import Link, Page
from stdlore.slugs import spellings
from stdlore.text import printable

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
        self._folder = _folder(self._url)
        self._slug = page.slug
        self._followed: dict[tuple[str, str], Followed] = {}

    def rebase(self, href: str) -> None:
        """Honour a page's `<base>`."""
        self._url = absolute(self._url, href) or self._url
        self._folder = _folder(self._url)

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
            target = (
                (f"{slug}#{anchor}" if anchor else slug).replace(" ", "%20").replace("(", "%28").replace(")", "%29")
            )
            followed = Link(slug, unquote(anchor), text), (target, "")
        else:
            followed = None, ("", f"{url}#{anchor}" if url and anchor else url)
        self._followed[href, text] = followed
        return followed

    def _locate(self, path: str) -> tuple[str, str]:
        url, slugs = _resolve(self._url if path[0] == "?" else self._folder, path, self._base)
        for slug in slugs:
            if slug in self._slugs:
                return slug, ""
        return "", url if not slugs and url.startswith(_WEB) and not url.startswith(_NOWHERE) else ""


def absolute(base: str, href: str) -> str:
    """An empty string for an address that cannot be parsed."""
    try:
        return urljoin(base, printable(href).strip())
    except ValueError:
        return ""


def _folder(url: str) -> str:
    return absolute(url, ".")


@functools.lru_cache(maxsize=4096)  # The pages of one folder share most of their links.
def _resolve(folder: str, path: str, base: str) -> tuple[str, tuple[str, ...]]:
    """A link's address, and the slugs that it may mean if it lies under `base`."""
    url = path if path.startswith(_WEB) and not path.startswith(base) else absolute(folder, path)
    return url, spellings(url[len(base) :]) if f"{url}/".startswith(base) else ()
