"""Where a page's links lead."""

from collections.abc import Container
from urllib.parse import quote, unquote, urljoin

from stdlore.model import Link, Page
from stdlore.slugs import spellings

_NOWHERE = "https://docset.invalid/"


class Links:
    """Resolves the links of one page, and remembers those that stay inside the docset."""

    def __init__(self, page: Page, slugs: Container[str], base_url: str) -> None:
        self.found: list[Link] = []
        self._slugs = slugs
        self._base = base_url or _NOWHERE
        self._url = page.url or f"{self._base}{quote(page.slug)}.html"
        self._targets: dict[str, tuple[str, str]] = {"": (page.slug, "")}

    def follow(self, href: str, text: str) -> tuple[str, str]:
        """Return `(slug#anchor, "")` for a page of the docset, `("", url)` for the web, or two empty strings."""
        path, _, anchor = href.strip().partition("#")
        if path not in self._targets:
            self._targets[path] = self._locate(path)
        slug, url = self._targets[path]
        fragment = f"#{anchor}" if anchor else ""
        if not slug:
            return "", url and url + fragment
        self.found.append(Link(slug, unquote(anchor), text))
        return (slug + fragment).replace(" ", "%20").replace("(", "%28").replace(")", "%29"), ""

    def _locate(self, path: str) -> tuple[str, str]:
        try:
            url = urljoin(self._url, path)
        except ValueError:
            return "", ""
        if url.startswith(self._base):
            inside = url.removeprefix(self._base)
            known = (*spellings(inside), *spellings(inside.partition("?")[0]))
            return next((slug for slug in known if slug in self._slugs), ""), ""
        return "", url if url.startswith(("http://", "https://")) and not url.startswith(_NOWHERE) else ""
