"""One crawl: breadth first from the start, then the listed pages that no link led to."""

import contextlib
import functools
from collections.abc import Callable, Iterable

from stdlore.errors import SourceError
from stdlore.readers.survey import Survey
from stdlore.slugs import slug_of
from stdlore.sources.editions import Editions
from stdlore.sources.harvest import DUPLICATE, EXCLUDED, PAST_LIMIT, TOO_DEEP, Crop, Harvest
from stdlore.sources.pages import media_of
from stdlore.sources.plan import Plan
from stdlore.sources.web import wiki
from stdlore.sources.web.discovery import Discovery, find_inventory, version_of
from stdlore.sources.web.entrance import MAX_HOPS, enter, given_sitemap, redirect_of
from stdlore.sources.web.frontier import Frontier, Step
from stdlore.sources.web.visits import Visit, Visits

_FAILURES_IN_A_ROW = 8
_REQUESTS_A_PAGE = 4
"""With a few hundred to spare, this bounds a site that has endless addresses and no more pages."""


class WebDocs:
    def __init__(self, plan: Plan, visits: Visits, new_only: bool = False) -> None:
        self._plan, self._choices, self._visits, self._new_only = plan, plan.choices, visits, new_only
        self._entrance = entrance = enter(visits, plan.location, plan.choices)
        self._area = entrance.area
        language = plan.choices.locale or (entrance.visit.survey.language if entrance.visit.survey else "")
        self.harvest = Harvest(Editions(language, plan.choices.include, self._area.wiki))
        self._inventory = find_inventory(visits, entrance, self.harvest.warnings.append)
        self.listings = self._inventory.listings
        version = version_of(entrance, self._inventory)
        self.provenance = plan.provenance(version, self._area.root, self._inventory.project)
        self._sitemap = given_sitemap(plan.location, plan.choices)
        self._namespaces = wiki.Namespaces()
        self._links: set[str] = set()
        self._keys: set[str] = set()
        self._asked: set[str] = set()
        self._listed: dict[str, str] = {}
        self._twins: dict[str, str] = {}
        self._waiting = 0
        self._requests_left = _REQUESTS_A_PAGE * plan.choices.max_pages + 500
        self._unreached: list[str] = []

    @property
    def pending(self) -> int:
        return self._waiting + len(self._listed)

    def gather(self, tick: Callable[[], None]) -> None:
        self._discover()
        with contextlib.closing(Frontier(self._visit, self._choices.concurrency)) as frontier:
            self._queue = frontier.queue
            for url in (self._entrance.url, *self._plan.extra):
                if self._area.admit(url) and self._is_new(url):
                    self._queue.append(Step(url, 0))
            self._drain(frontier, tick)
            self._queue_listed()
            self._drain(frontier, tick)
        if self._unreached:
            self._check_site()
        self._waiting = 0
        self.harvest.review(final=True)

    def _discover(self) -> None:
        discovery = Discovery(self._visits, self._entrance, self._choices, self.harvest.warnings.append)
        listed = discovery.from_sitemap(self._sitemap) if self._sitemap else discovery.best(self._inventory)
        for url in listed:
            if self._area.may_be_page(url) or url.endswith(".txt"):
                self._listed.setdefault(self._area.key(url), url)
                self.harvest.editions.see(self._area.path(url))
                if media_of(url) == "markdown" and not self._area.wiki:
                    self._twins[self._subject(url)] = url
        self._namespaces.list_articles([self._area.path(url) for url in listed] if self._area.wiki else [])
        # Without a list, a new page can only be found on an old one that has changed.
        self._visits.new_only = self._new_only and bool(listed)

    def _queue_listed(self) -> None:
        """Where links are followed, a page that none led to is deeper than any limit."""
        linked = not self._sitemap and self._entrance.visit.survey is not None
        beyond = self._choices.max_depth + 1 if linked and self._choices.max_depth is not None else 0
        for url in sorted(self._listed.values(), key=self._folder_depth):
            self._enqueue(url, beyond or self._folder_depth(url))
        self._listed.clear()

    def _drain(self, frontier: Frontier, tick: Callable[[], None]) -> None:
        while self._queue:
            self._waiting = len(self._queue)
            self.harvest.review()
            room = min(self._choices.max_pages + len(self._plan.extra) - len(self.harvest.pages), self._requests_left)
            if room > 0:
                self._take(*frontier.take(room, tick))
                tick()
            else:
                self.harvest.skip(self._unwanted(self._queue.popleft()) or PAST_LIMIT)

    def _visit(self, step: Step) -> Visit:
        """On a worker thread. What is unwanted now stays so, and `_take` asks again, so timing changes nothing."""
        return Visit("skipped") if self._unwanted(step) else self._visits.page(step.url)

    def _unwanted(self, step: Step) -> str:
        path = self._area.path(step.url)
        if step.depth == 0:
            return ""
        if self._area.wiki and self._namespaces.excludes(path):
            return "not a wiki article"
        return EXCLUDED if self._choices.excludes(path, step.url) else self.harvest.editions.foreign(path)

    def _take(self, step: Step, visit: Visit) -> None:
        if reason := self._unwanted(step):
            self.harvest.skip(reason)
            return
        self._requests_left -= 1
        self._note_reach(visit)
        if target := redirect_of(visit):
            self._redirect(step, target)
        elif visit.survey:
            self._read(step, visit, visit.survey)
        elif step.original:
            self._queue.appendleft(Step(step.original, step.depth))
        elif visit.state == "skipped":
            self.harvest.skip(visit.detail)
        else:
            named = step.url.partition("?")[0][:200] in visit.detail
            self.harvest.failures.append(visit.detail if named else f"{step.url[:200]}: {visit.detail}")

    def _redirect(self, step: Step, target: str) -> None:
        url = self._area.admit(target)
        if url is None:
            self.harvest.skip("a redirect out of scope")
            return
        self.harvest.move(self._area.path(step.url), self._area.path(url))
        respelt = self._area.key(url) == self._area.key(step.url) and url not in self._asked
        if step.hops == MAX_HOPS or url == step.url:
            self.harvest.failures.append(f"{step.url[:200]}: It redirects without end.")
        elif self._is_new(url) or respelt:
            self._queue.appendleft(step._replace(url=url, hops=step.hops + 1))
        else:
            self.harvest.skip("a redirect")

    def _read(self, step: Step, visit: Visit, page: Survey) -> None:
        path = self._area.path(step.url)
        self._namespaces.learn(page)
        if self._choices.excludes(path, step.url) and step.url not in self._plan.extra:
            self.harvest.skip(reason := EXCLUDED)
        else:
            load = functools.partial(self._visits.text, step.url)
            crop = Crop(path, step.url, visit.media, load, page.digest, page.title, self._canonical(page))
            reason = self.harvest.offer(crop, page)
        self.harvest.stale += not reason and visit.state == "stale"
        self.harvest.garbled += [path] if visit.garbled and not reason else []
        # A server that answers every address with one page would lead on for ever.
        looping = reason == DUPLICATE and step.after_duplicate
        aside = page.role == "meta" and step.depth > 0 and not wiki.is_category(page)
        if not (self._sitemap or looping or aside or (step.depth and self.harvest.editions.foreign(path))):
            self._follow(step, page, visit.routes, reason == DUPLICATE)

    def _canonical(self, page: Survey) -> str:
        url = self._area.admit(page.canonical)
        return slug_of(self._area.path(url)) if url and self._area.key(url) else ""

    def _follow(self, step: Step, page: Survey, routes: Iterable[str], duplicate: bool) -> None:
        for link in (*page.links, *routes):
            if link not in self._links:
                self._links.add(link)
                if (url := self._area.admit(link)) and self._area.may_be_page(url):
                    self._enqueue(url, step.depth + 1, duplicate)
        for language, link in page.alternates.items():
            if url := self._area.admit(link):
                self.harvest.editions.declare(self._area.path(url), language)

    def _enqueue(self, url: str, depth: int, after_duplicate: bool = False) -> None:
        twin = self._twins.get(self._subject(url), url) if self._twins else url
        if not self._is_new(twin):
            return
        if self._choices.max_depth is not None and depth > self._choices.max_depth:
            self.harvest.skip(TOO_DEEP)
        else:
            self._queue.append(Step(twin, depth, 0, after_duplicate, "" if twin == url else url))

    def _is_new(self, url: str) -> bool:
        """Whether no spelling of this address has been met, as it now has."""
        key = self._area.key(url)
        self._asked.add(url)
        self._listed.pop(key, None)
        if key in self._keys:
            return False
        self._keys.add(key)
        self.harvest.editions.see(self._area.path(url))
        return True

    def _note_reach(self, visit: Visit) -> None:
        self._unreached = [*self._unreached, visit.detail] if visit.state in ("unreached", "stale") else []
        if len(self._unreached) == _FAILURES_IN_A_ROW:
            self._check_site()

    def _check_site(self) -> None:
        if not self._visits.is_up(self._entrance.url):
            raise SourceError(f"The site stopped answering. {self._unreached[-1]}", "Run the command again to resume.")
        self._unreached = []

    def _subject(self, url: str) -> str:
        return slug_of(self._area.path(url)).removesuffix("/index")

    def _folder_depth(self, url: str) -> int:
        return self._subject(url).count("/") + 1
