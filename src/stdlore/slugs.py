"""Slugs: a page's path inside its docset, without the file extension."""

import re
from urllib.parse import unquote

_EXTENSION = re.compile(r"(?:\.(?:html?|md|mdx|markdown|rst))+$", re.IGNORECASE)


def slug_of(path: str) -> str:
    """The slug for a file or URL path that is relative to the docset's root."""
    return _EXTENSION.sub("", unquote(path).strip("/")) or "index"


def spellings(path: str) -> tuple[str, ...]:
    """The slugs that a path may mean, since `guide/` and `guide/index.html` are one page."""
    slug = slug_of(path)
    return slug, f"{slug}/index", slug.removesuffix("/index")
