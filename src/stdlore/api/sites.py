"""Adding and refreshing sources: for the user in the foreground, and for an agent in the background."""

import os
import re
from pathlib import Path

from stdlore.errors import NotFoundError, UsageError
from stdlore.model import PYTHON
from stdlore.results.docsets import Removal
from stdlore.results.sites import Crawl
from stdlore.sites import background, jobs, naming
from stdlore.sites.live import holder_of
from stdlore.sites.opening import Job
from stdlore.sites.removal import remove_site
from stdlore.sites.run import Watcher, already_indexed, run
from stdlore.sources.plan import MAX_PAGES, Choices, Mode, Plan, plan_of
from stdlore.sources.web.area import tidy
from stdlore.store.catalog import Catalog

_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*(?:\[[\w,. -]*\])?\s*(?:==\s*[\w.+!-]+)?")
_FILE_OR_HOST = re.compile(r".*\.(?:zip|tar|t?gz|bz2|xz|html?|mdx?|com|org|net|io|dev)|docs?", re.IGNORECASE)


def add(
    catalog: Catalog,
    target: str,
    name: str | None,
    choices: Choices | None,
    page: bool,
    folder: Path | None,
    watch: Watcher | None,
) -> Crawl:
    """Adding a source again refreshes it, with the new choices."""
    target, choices = target.strip(), choices or Choices()
    choices.check()
    if page:
        return run(catalog, _page_job(catalog, target, by_agent=False), watch)
    if not _ADDRESS.match(target) and _is_path(target):
        return run(catalog, _path_job(catalog, target, name, choices), watch)
    return run(catalog, _web_job(catalog, target, name, choices, folder, by_agent=False), watch)


def refresh(catalog: Catalog, name: str, mode: Mode, watch: Watcher | None) -> Crawl:
    return run(catalog, _refresh_job(catalog, name, mode), watch)


def add_source(
    catalog: Catalog, url: str, name: str | None, max_pages: int | None, page: bool, wait: bool, folder: Path | None
) -> Crawl:
    if page:
        return background.start(_page_job(catalog, url.strip(), by_agent=True), wait)
    choices = Choices(max_pages=MAX_PAGES if max_pages is None else max_pages)
    choices.check()
    if choices.max_pages > MAX_PAGES:
        raise UsageError(f"max_pages may be at most {MAX_PAGES}.", "`stdlore add --max-pages` goes further.")
    job = _web_job(catalog, url.strip(), name, choices, folder, by_agent=True)
    for docset in catalog.docsets(job.plan.name):
        if not docset.provenance.partial and docset.provenance.location == job.plan.location:
            return already_indexed(docset)
    return background.start(job, wait)


def refresh_source(catalog: Catalog, name: str, mode: Mode, wait: bool) -> Crawl:
    job = _refresh_job(catalog, name, mode)
    if not job.plan.on_web:
        raise UsageError(f"{job.plan.name} comes from local files.", f"Run `stdlore refresh {job.plan.name}`.")
    return background.start(job.model_copy(update={"by_agent": True}), wait)


def remove_source(catalog: Catalog, name: str) -> Removal:
    if removed := remove_site(catalog, name):
        return Removal(removed=removed)
    raise _unknown(catalog, name)


def _is_path(target: str) -> bool:
    """A checkout often has a folder of its own package's name, and `./requests` is how to mean that."""
    if _REQUIREMENT.fullmatch(target) and not _FILE_OR_HOST.fullmatch(target):
        return os.path.exists(target) and not os.path.exists(f"{target}/__init__.py")  # noqa: PTH110
    return True


def _path_job(catalog: Catalog, target: str, name: str | None, choices: Choices) -> Job:
    try:
        path = Path(target).expanduser().resolve(strict=True)
        str(path).encode()
    except (OSError, ValueError, RuntimeError):
        shown = "that name" if "@" in target else repr(target[:200])
        raise UsageError(f"There is no file or folder of {shown}.", "An address starts with https://.") from None
    if choices.sitemap or choices.fetcher != "plain" or not target:
        raise UsageError("--sitemap, --render and --firecrawl are for addresses." if target else "Name what to add.")
    name = name or _name_in_use(catalog, str(path)) or naming.name_for_path(path)
    return Job(plan=Plan(name=naming.checked_name(name), location=str(path), choices=choices, typed=True))


def _web_job(
    catalog: Catalog, target: str, name: str | None, choices: Choices, folder: Path | None, by_agent: bool
) -> Job:
    name = name and naming.checked_name(name)
    choices = choices.model_copy(update={"sitemap": choices.sitemap and tidy(choices.sitemap)})
    if _ADDRESS.match(target):
        package, location, version = "", tidy(target, choices.fetcher == "render"), ""
    elif _REQUIREMENT.fullmatch(target) and not _FILE_OR_HOST.fullmatch(target):
        from stdlore.sites.package import find_docs

        package, location, version = find_docs(target, folder)
    else:
        raise UsageError("That is neither an http or https address nor a package's name.", "`stdlore add` reads files.")
    name = naming.checked_name(name or _name_in_use(catalog, location) or package or naming.name_for_address(location))
    extra = next((plan.extra for plan in _plans(catalog, name) if plan.location == location), ())
    typed = not (by_agent or package)
    plan = Plan(name=name, location=location, choices=choices, typed=typed, package=package, extra=extra)
    login = target if "@" in target else ""
    return Job(plan=plan, by_agent=by_agent, replace=not by_agent, login=login, wanted_version=version)


def _page_job(catalog: Catalog, url: str, by_agent: bool) -> Job:
    holder = holder_of(catalog, tidy(url))
    plan = holder and not holder.provenance.partial and plan_of(holder)
    if not plan:
        raise NotFoundError("No fully indexed site holds that address.", "Add it as a source of its own.")
    return Job(plan=plan, by_agent=by_agent, page=tidy(url), login=url if "@" in url else "")


def _refresh_job(catalog: Catalog, name: str, mode: Mode) -> Job:
    """Without a version, an unfinished crawl comes first, and then the newest docset."""
    source, _, version = name.strip().lower().partition("@")
    record = jobs.record_of(source)
    record = record if record and version in ("", (record.crawl.version or "").lower()) else None
    plans = _plans(catalog, source, version)
    if not plans and source != PYTHON and any(version in ("", docset.version) for docset in catalog.docsets(source)):
        raise UsageError(f"{source} does not say where it came from.", "Import a newer bundle, or add it again.")
    if record and (not plans or (record.crawl.version and record.crawl.state in ("running", "interrupted"))):
        resumed = record.crawl.state == "interrupted" and mode == "conditional"
        return Job(plan=record.plan, mode=record.mode if resumed else mode)
    if not plans:
        raise _unknown(catalog, name)
    return Job(plan=plans[-1], mode=mode)


def _plans(catalog: Catalog, source: str | None, version: str = "") -> list[Plan]:
    docsets = (docset for docset in catalog.docsets(source) if version in ("", docset.version.lower()))
    return [plan for docset in docsets if (plan := plan_of(docset))]


def _name_in_use(catalog: Catalog, location: str) -> str | None:
    return next((plan.name for plan in _plans(catalog, None) if plan.location == location), None)


def _unknown(catalog: Catalog, name: str) -> NotFoundError:
    names = {item.source for item in catalog.shelf()} | {crawl.source for crawl in jobs.crawls()}
    known = ", ".join(sorted(names - {PYTHON})) or "none"
    python = "The Python docs are managed by `stdlore build-index` and `stdlore remove`."
    return NotFoundError(f"There is no added source {name[:80]!r}. Added sources: {known}.", python)
