"""Where a page's links lead."""

import functools
from collections.abc import Container
from urllib.parse import quote, unquote, urljoin

from stdlore.model import Link, Page
from stdlore.slugs import spellings
from stdlore.text import printable

_NOWHERE = "https://docset.invalid/"


class Links:
    """Resolves the links of one page, and remembers those that stay inside the docset."""

    def __init__(self, page: Page, slugs: Container[str], base_url: str) -> None:
        self.found: list[Link] = []
        self._slugs = slugs
        self._base = base_url or _NOWHERE
        self._url = page.url or f"{self._base}{quote(page.slug)}.html"
        self._folder = _folder(self._url)
        self._targets: dict[str, tuple[str, str]] = {"": (page.slug, "")}

    def rebase(self, href: str) -> None:
        """Honour a page's `<base>`."""
        self._url = absolute(self._url, href) or self._url
        self._folder = _folder(self._url)

    def follow(self, href: str, text: str) -> tuple[str, str]:
        """Return `(slug#anchor, "")` for a page of the docset, `("", url)` for the web, or two empty strings."""
        path, _, anchor = href.strip().partition("#")
        if path not in self._targets:
            self._targets[path] = self._locate(path)
        slug, url = self._targets[path]
        if not slug:
            return "", f"{url}#{anchor}" if url and anchor else url
        self.found.append(Link(slug, unquote(anchor) if "%" in anchor else anchor, text))
        target = f"{slug}#{anchor}" if anchor else slug
        return target.replace(" ", "%20").replace("(", "%28").replace(")", "%29"), ""

    def _locate(self, path: str) -> tuple[str, str]:
        url, slugs = _resolve(self._url if path[0] == "?" else self._folder, path, self._base)
        if slugs:
            return next((slug for slug in slugs if slug in self._slugs), ""), ""
        return "", url if url.startswith(("http://", "https://")) and not url.startswith(_NOWHERE) else ""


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
    url = absolute(folder, path)
    return url, spellings(url[len(base) :]) if f"{url}/".startswith(base) else ()
