"""MediaWiki: which titles are articles, and the list of them all."""

import json
import re
from collections.abc import Collection, Iterator
from urllib.parse import urlencode, urljoin

from stdlore.readers.survey import Survey
from stdlore.slugs import slug_of
from stdlore.sources.web.area import origin_of
from stdlore.sources.web.visits import Visits

_CATEGORY = 14
_BATCH = 500
_API = re.compile(r'<link rel="EditURI"[^<>]{0,100} href="([^"?]{1,500})')
_BUILT_IN = ("Special", "Media", "Talk", "User", "Project", "File", "Image", "MediaWiki", "Template", "Help")


class Namespaces:
    """Each wiki and each language has its own names, which are learnt from the first page under them."""

    def __init__(self) -> None:
        self._others: set[str] = set(_BUILT_IN)
        self._own: set[str] | None = None

    def list_articles(self, paths: Collection[str]) -> None:
        """With a list of the articles, a prefix that none of them has is a namespace."""
        self._own = {slug_of(path).partition(":")[0] for path in paths if ":" in slug_of(path)} if paths else None

    def learn(self, page: Survey) -> None:
        if page.namespace and not is_category(page):
            self._others.add(page.article.partition(":")[0])

    def excludes(self, path: str) -> bool:
        prefix, colon, _ = slug_of(path).partition(":")
        unlisted = self._own is not None and prefix not in self._own
        return bool(colon) and (unlisted or prefix in self._others or prefix.endswith("_talk"))


def is_category(page: Survey) -> bool:
    return page.namespace == _CATEGORY


def articles(visits: Visits, url: str, most: int) -> Iterator[str]:
    """The addresses of the main namespace, if the wiki has its API on and robots.txt allows it."""
    match = _API.search(visits.text(url))
    api = urljoin(url, match[1]) if match else ""
    query = {"action": "query", "format": "json", "generator": "allpages", "gapfilterredir": "nonredirects"}
    query |= {"gaplimit": _BATCH, "prop": "info", "inprop": "url"}
    for _ in range(most // _BATCH + 1 if api.startswith(origin_of(url)) else 0):
        try:
            answer = json.loads(visits.listing(f"{api}?{urlencode(query)}")[0])
            yield from sorted(str(page["fullurl"]) for page in answer["query"]["pages"].values())
            query |= answer["continue"]
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            return
