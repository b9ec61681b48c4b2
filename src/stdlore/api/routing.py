"""Which docsets answer a call."""

import re
from dataclasses import dataclass
from pathlib import Path

from stdlore.errors import NotFoundError, UsageError
from stdlore.model import PYTHON
from stdlore.project.choice import Choice, choose_python
from stdlore.query.names import clean_name, documented
from stdlore.store.catalog import Catalog
from stdlore.store.docset import Docset
from stdlore.versions import LATEST

ALL = "all"

_PYTHON_URL = re.compile(
    r"(?:https?://)?docs\.python\.org/(?:[a-z]{2}(?:-[a-z]{2})?/)?(?:release/)?(?:(3[\d.]*|dev)/)?"
)


@dataclass(frozen=True, slots=True)
class Scope:
    """What one call asked for, with the server's defaults filled in."""

    catalog: Catalog
    source: str | None
    version: str | None
    folder: Path | None
    """The project, or None when the caller may not see this machine's files."""

    def python(self) -> Choice:
        return choose_python(self.catalog, self.version, self.folder)

    def choices(self) -> list[Choice]:
        """The docset of the named source, the Python manual when none is named, or one of every source."""
        if self.source != ALL:
            return [self.python() if self.source in (None, PYTHON) else Choice(self._added(self.source))]
        others = [Choice(docset) for docset in self._newest_added()]
        return [self.python(), *others] if self.catalog.shelf(PYTHON) or not others else others

    def owners(self, name: str) -> list[Docset]:
        """Other sources that document the first part of a dotted name, when the call names no source."""
        root = clean_name(name).partition(".")[0]
        if self.source or not root.isidentifier():
            return []
        return [
            docset for docset in self._newest_added() if documented(docset, root) or docset.names_from(f"{root}.", 1)
        ]

    def page_at(self, url: str) -> tuple[Choice, str] | None:
        """The docset that holds a URL's page, and the rest of the URL."""
        if official := _PYTHON_URL.match(url):
            version = self.version or (official[1] if official[1] not in ("3", "dev") else None)
            return choose_python(self.catalog, version, self.folder), _without_query(url[official.end() :])
        bare = url.partition("://")[2]
        bases = [(docset.provenance.base_url.partition("://")[2], docset) for docset in self.catalog.docsets()]
        holders = [(base, docset) for base, docset in bases if base and f"{bare}/".startswith(base)]
        if not holders:
            return None
        base, docset = max(holders, key=lambda holder: len(holder[0]))
        return Choice(docset), bare[len(base) :] or "index"

    def _added(self, source: str) -> Docset:
        versions = [item.version for item in self.catalog.shelf(source)]
        if not versions:
            known = ", ".join(dict.fromkeys(item.source for item in self.catalog.shelf())) or "none"
            raise UsageError(f"There is no source {source[:80]!r}. Known sources: {known}.", "`stdlore add` adds one.")
        version = versions[-1] if self.version in (None, LATEST) else self.version
        if version not in versions:
            raise UsageError(f"{source} {version[:40]} is not indexed. Indexed: {', '.join(versions)}.")
        if (docset := self.catalog.find(source, version)) is None:
            raise NotFoundError(f"{source} was removed a moment ago.")
        return docset

    def _newest_added(self) -> list[Docset]:
        sources = dict.fromkeys(item.source for item in self.catalog.shelf() if item.source != PYTHON)
        return [docset for source in sources for docset in self.catalog.docsets(source)[-1:]]


def _without_query(path: str) -> str:
    return re.sub(r"\?[^#]*", "", path) or "index"
