"""Slugs: a page's path inside its docset, without the file extension."""

import re
import unicodedata
from urllib.parse import unquote

_EXTENSION = re.compile(r"(?:\.(?:x?html?|md|mdx|markdown|rst)){1,3}$", re.IGNORECASE)
_WIKI_PATH = re.compile(r"(^|/)index\.php/")
_WIKI_TITLE = re.compile(r"(?:^|&)title=([^&]+)")
_SCRIPTS = (".php", ".asp", ".aspx", ".jsp", ".cgi")


def slug_of(path: str) -> str:
    """The slug for a URL path that is relative to the docset's root. Only a script's query tells pages apart."""
    path, _, query = path.partition("?")
    if path.endswith("index.php") and (title := _WIKI_TITLE.search(query)):
        path = f"{path}/{title[1].replace('+', '_').replace('%20', '_')}"
    elif query and path.endswith(_SCRIPTS):
        path = f"{path}?{query}"
    plain = unicodedata.normalize("NFC", unquote(_WIKI_PATH.sub(r"\1", path)))
    return _EXTENSION.sub("", plain.strip("/")).replace("#", "%23") or "index"  # In a reference, # starts the anchor.


def spellings(path: str) -> tuple[str, ...]:
    """The slugs that a path may mean, since `guide/`, `guide/index.html` and `guide/README.md` are one page."""
    slug = slug_of(path)
    folder = slug.removesuffix("/index")
    return slug, f"{slug}/index", folder, "README" if slug == "index" else f"{folder}/README"
