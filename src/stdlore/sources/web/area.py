"""The part of a site that a crawl keeps to, and one spelling for each address in it."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from stdlore.net import urls
from stdlore.net.errors import RefusedError
from stdlore.slugs import slug_of
from stdlore.sources.pages import SPHINX_FILES

MAX_URL_CHARS = 2000

# Any other parameter tracks, sorts or highlights, and would multiply a site's addresses without end.
_SELECTORS = frozenset({"title", "id", "page", "p", "topic", "doc", "article", "path", "file", "name", "slug"})
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|ico|webp|avif|bmp|tiff?|css|m?js|map|json|xml|rss|atom|ya?ml|toml|csv|txt|rst|inv|ipynb"
    r"|pdf|epub|docx?|xlsx?|pptx?|zip|tar|t?gz|bz2|xz|7z|whl|jar|exe|dmg|msi|iso|deb|rpm|wasm|woff2?|ttf|otf|eot"
    r"|mp[34]|webm|mov|avi|wav|ogg|py|sh)$",
    re.IGNORECASE,
)
_INDEX = re.compile(r"(?:^|(?<=/))index\.html?$")
_SAFE = "%/:@!$&'()*+,;=~[]"


def tidy(address: str, routes: bool = False) -> str:
    """An address without credentials, or parameters that choose no page. `routes` keeps a fragment like #/guide."""
    url = urls.parse(address)
    origin = urls.origin(url)
    path, _, query = url.raw_path.decode().partition("?")
    route = address.partition("#")[2] if routes else ""
    return f"{origin.scheme}://{origin}{_tail(path, query, route)}"


def folder_of(url: str) -> str:
    return re.split("[?#]", url)[0].rpartition("/")[0] + "/"


def origin_of(url: str) -> str:
    return "/".join(url.split("/")[:3]) + "/"


class Area:
    def __init__(self, root: str, wiki: bool = False, routes: bool = False) -> None:
        self.root = root
        self.wiki = wiki
        self._routes = routes
        self._origin = origin_of(root).rstrip("/")
        self._host = urlsplit(root).netloc

    def admit(self, link: str) -> str | None:
        """A link's tidy address, if it lies in the area. A site often links to itself under the other scheme."""
        try:
            parts = urlsplit(link)
            if parts.scheme not in ("http", "https") or len(link) > MAX_URL_CHARS:
                return None
            if self.wiki and parts.query and [name for name, _ in parse_qsl(parts.query)] != ["title"]:
                return None
            if parts.netloc != self._host and urlsplit(tidy(link)).netloc != self._host:
                return None
            url = self._origin + _tail(parts.path, parts.query, parts.fragment if self._routes else "")
        except (ValueError, RefusedError):
            return None
        return url if f"{url}/".startswith(self.root) and ".." not in unquote(parts.path).split("/") else None

    def path(self, url: str) -> str:
        """Relative to the root. A route stands for the path."""
        path, _, route = url[len(self.root) :].partition("#")
        return route.lstrip("!/") if route else path

    def key(self, url: str) -> str:
        """Equal for addresses that are surely one page."""
        path = self.path(url)
        return slug_of(path).replace(" ", "_") if self.wiki else _INDEX.sub("", unquote(path))

    def may_be_page(self, url: str) -> bool:
        path = self.path(url).partition("?")[0]
        return self.wiki or not (_NOT_A_PAGE.search(path) or SPHINX_FILES.search(path))


def _tail(path: str, query: str, route: str) -> str:
    path = quote(re.sub("/{2,}", "/", path) or "/", safe=_SAFE)
    path = re.sub("%[0-9a-f]{2}", lambda escape: escape[0].upper(), path) if "%" in path else path
    kept = sorted(pair for pair in parse_qsl(query) if pair[0] in _SELECTORS) if query else []
    route = route.partition("?")[0] if route.startswith(("/", "!/")) else ""
    fragment = f"#{quote(route, safe=_SAFE)}" if route.strip("!/") else ""
    return path + (f"?{urlencode(kept, safe=':/')}" if kept else "") + fragment
