"""From the address that was given to the page where a crawl starts, and the area that it keeps to."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from stdlore.errors import SourceError
from stdlore.net import urls
from stdlore.net.errors import RefusedError
from stdlore.readers.survey import Survey
from stdlore.sources.editions import is_container, is_version, language_of, primary, tag
from stdlore.sources.plan import Choices
from stdlore.sources.web.area import Area, folder_of, origin_of, tidy
from stdlore.sources.web.visits import Visit, Visits

MAX_HOPS = 6

_LISTING = re.compile(r"(?:objects\.inv|llms(?:-full)?\.txt|[\w.-]*sitemap[\w.-]*\.xml(?:\.gz)?)$")


class Entrance(NamedTuple):
    area: Area
    url: str
    visit: Visit
    """It has no survey where a folder has no page of its own."""


def enter(visits: Visits, location: str, choices: Choices) -> Entrance:
    routes = choices.fetcher == "render"
    given = folder_of(location) if _LISTING.search(location) else location
    url, visit = _follow(visits, given, routes)
    if visit.survey is None and not (url.endswith("/") and _is_bare_folder(visit)):
        raise _closed(url, visit)
    if visit.state == "stale":
        raise _closed(url, visit)
    entrance = _with_area(given, url, visit, routes)
    return _localised(visits, entrance, choices.locale, routes) if choices.locale else entrance


def given_sitemap(location: str, choices: Choices) -> str:
    return choices.sitemap or (location if _LISTING.search(location) and ".xml" in location else "")


def redirect_of(visit: Visit) -> str:
    """Where a page sends its readers, by its status or by its content."""
    if visit.survey and visit.survey.role == "redirect":
        return visit.survey.redirect or visit.survey.canonical
    return visit.detail if visit.state == "moved" else ""


def _follow(visits: Visits, url: str, routes: bool) -> tuple[str, Visit]:
    for _ in range(MAX_HOPS):
        visit = visits.page(url)
        if not (target := redirect_of(visit)):
            return url, visit
        visits.client.vouch(url, target)
        url = tidy(target, routes)
    return url, Visit("failed", f"It was not reached within {MAX_HOPS - 1} redirects.")


def _is_bare_folder(visit: Visit) -> bool:
    return visit.state == "failed" or " answered 403 " in visit.detail


def _closed(url: str, visit: Visit) -> SourceError:
    if visit.state == "skipped":
        return SourceError(f"{urls.shown(url)} is {visit.detail}.", "Download the docs, and add the folder or archive.")
    login = "To sign in, run `stdlore add` with user:password@ in the address." if " 401 " in visit.detail else ""
    return SourceError(visit.detail, login)


def _with_area(given: str, url: str, visit: Visit, routes: bool) -> Entrance:
    page = visit.survey
    if page and page.generator == "mediawiki":
        root, article = _wiki_root(url, page)
        return Entrance(Area(root, wiki=True), url if url.startswith(root) else article, visit)
    root = _redirected_root(given, url) or (_page_root(url, page) if page else url)
    return Entrance(Area(root, routes=routes), url, visit)


def _redirected_root(given: str, url: str) -> str:
    """A folder that sends readers to its first page is still the root, but for the edition that it chose."""
    folder, landing = given.partition("://")[2].rstrip("/") + "/", url.partition("://")[2]
    if landing == folder or not landing.startswith(folder):
        return ""
    inside = folder_of(landing).removeprefix(folder)
    names = inside.split("/")[:-1]
    depth = max((at for at, name in enumerate(names, 1) if is_container(name)), default=0)
    return folder_of(url).removesuffix(inside) + "".join(f"{name}/" for name in names[:depth])


def _page_root(url: str, page: Survey) -> str:
    """Clean addresses do not tell a page from a folder, but the page's links do."""
    bare = re.split("[?#]", url)[0]
    own = bare.rstrip("/") + "/"
    if own == origin_of(url) or _links_below(page, own):
        return own
    if not bare.endswith("/"):
        return folder_of(url)
    parent = folder_of(own[:-1])
    known_kind = page.generator != "html" or parent != origin_of(url)
    return parent if known_kind and not is_container(own.split("/")[-2]) and _links_below(page, parent, own) else own


def _links_below(page: Survey, folder: str, but: str = "") -> bool:
    area = Area(folder)
    inside = (url for url in map(area.admit, page.links) if url and area.may_be_page(url))
    return any(area.key(url) and url != but for url in inside)


def _wiki_root(url: str, page: Survey) -> tuple[str, str]:
    """The prefix that the wiki's own links put before a title, and this article under it."""
    for link in (page.canonical, *page.links, url):
        if link.startswith(origin_of(url)) and "?" not in link and unquote(link).endswith(f"/{page.article}"):
            root = link.rsplit("/", page.article.count("/") + 1)[0] + "/"
            if ":" not in root.split("/", 3)[3]:  # Special:WhatLinksHere/ also ends with the title.
                return tidy(root), tidy(link)
    return folder_of(url), url


def _localised(visits: Visits, entrance: Entrance, locale: str, routes: bool) -> Entrance:
    page = entrance.visit.survey
    named = tag(locale) in map(tag, entrance.area.root.split("/")[3:])
    if named or entrance.area.wiki or page is None or tag(page.language) == tag(locale):
        return entrance
    for address in dict.fromkeys(_translations(entrance, page, locale)):
        try:
            url, visit = _follow(visits, tidy(address), routes)
        except RefusedError:
            continue
        if visit.survey and (visit.survey.digest != page.digest or primary(visit.survey.language) == primary(locale)):
            return _with_area(address, url, visit, routes)
    if primary(page.language) == primary(locale) or (not page.language and primary(locale) == "en"):
        return entrance
    known = ", ".join(sorted(page.alternates)[:30])
    raise SourceError(
        f"No edition in {locale[:20]!r} was found from {urls.shown(entrance.url)}.",
        f"The site names: {known}." if known else "Give the address of that edition.",
    )


def _translations(entrance: Entrance, page: Survey, locale: str) -> Iterator[str]:
    offered = {tag(language): url for language, url in page.alternates.items()}
    yield from filter(None, (offered.get(tag(locale)), offered.get(primary(locale))))
    origin, root = origin_of(entrance.url), entrance.area.root
    names = root.removeprefix(origin).split("/")
    for spelling in (locale, tag(locale)):
        for at in (at for at, name in enumerate(names) if language_of(name) and not is_version(name)):
            yield origin + "/".join([*names[:at], spelling, *names[at + 1 :]])
        yield f"{root}{spelling}/"
        yield f"{origin}{spelling}/{root.removeprefix(origin)}"
