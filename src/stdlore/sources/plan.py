"""What to index for an added source. Its docset keeps the plan, so that it can be refreshed."""

import contextlib
import fnmatch
from typing import Literal
from urllib.parse import unquote

from pydantic import BaseModel, ConfigDict, ValidationError

from stdlore.errors import UsageError
from stdlore.model import PYTHON, Provenance
from stdlore.slugs import slug_of
from stdlore.store.docset import Docset

Mode = Literal["conditional", "full", "incremental"]

MAX_PAGES = 5_000
MAX_CONCURRENCY = 32
UNVERSIONED = "unversioned"


class Choices(BaseModel):
    """The options of `stdlore add`."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    max_depth: int | None = None
    max_pages: int = MAX_PAGES
    concurrency: int = 4
    sitemap: str = ""
    no_sitemap: bool = False
    locale: str = ""
    fetcher: Literal["plain", "render", "firecrawl"] = "plain"

    def check(self) -> None:
        if self.max_pages < 1 or (self.max_depth or 0) < 0:
            raise UsageError("The page limit must be at least 1, and the depth at least 0.")
        if not 1 <= self.concurrency <= MAX_CONCURRENCY:
            raise UsageError(f"The concurrency must be from 1 to {MAX_CONCURRENCY}.")
        if self.sitemap and self.no_sitemap:
            raise UsageError("--sitemap and --no-sitemap contradict each other.", "Give one of them.")

    def selects_as(self, other: "Choices") -> bool:
        """Whether both ask for the same pages, the page limit aside."""
        how = {"max_pages", "concurrency", "fetcher"}
        return self.model_dump(exclude=how) == other.model_dump(exclude=how)

    def excludes(self, path: str, url: str = "") -> bool:
        """`path` is relative to the source's root."""
        if self.include and not any(_matches(pattern, path, url) for pattern in self.include):
            return True
        return any(_matches(pattern, path, url) for pattern in self.exclude)


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)

    name: str
    location: str
    """An address without credentials, or an absolute path."""
    choices: Choices = Choices()
    typed: bool = False
    """The user typed the location, so it may be private. An agent or a package's metadata did not give it."""
    package: str = ""
    extra: tuple[str, ...] = ()
    """Pages that were added one by one."""

    @property
    def on_web(self) -> bool:
        return self.location.startswith(("http://", "https://"))

    def provenance(self, version: str, base_url: str = "", project: str = "") -> Provenance:
        details = {"plan": self.model_dump_json(), "package": self.package, "project": project.lower()}
        origin = "web" if self.on_web else "path"
        return Provenance(self.name, version, version, origin, self.location, base_url, details=details)


def plan_of(docset: Docset) -> Plan | None:
    """An imported docset has no plan, and its address, which came in a file, is not one that the user typed."""
    provenance = docset.provenance
    if provenance.origin == "import":
        choices = Choices(max_pages=max(MAX_PAGES, 2 * docset.page_count))
        plan = Plan(name=provenance.source, location=provenance.base_url, choices=choices)
        return plan if plan.on_web and provenance.source != PYTHON else None
    with contextlib.suppress(ValidationError):
        plan = Plan.model_validate_json(provenance.details.get("plan", ""))
        return plan.model_copy(update={"name": provenance.source})
    return None


def _matches(pattern: str, path: str, url: str) -> bool:
    """A pattern names a page or a folder at any depth. One that starts with / or * may also name the site's own."""
    if "://" in pattern:
        return fnmatch.fnmatchcase(url, f"{pattern}*")
    spellings = [unquote(path), slug_of(path)]
    if url and (pattern.startswith("*") or "/" in pattern.rstrip("/*")):
        spellings.append(unquote(url.split("/", 3)[-1]))
    glob = ("/" if pattern.startswith("/") else "*/") + pattern.removeprefix("./").removeprefix("**/").strip("/")
    glob = glob.replace("*/*", "*", 1) if glob.startswith("*/*") else glob
    return any(fnmatch.fnmatchcase(f"/{text}", glob + tail) for text in spellings for tail in ("", "/*"))
