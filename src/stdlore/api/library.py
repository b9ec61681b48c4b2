"""One method for each tool and command. Each imports what it needs, so that a lookup loads little."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from stdlore.api.routing import Scope
from stdlore.errors import UsageError
from stdlore.model import PYTHON, Watch
from stdlore.project.version import find_project, project_folder
from stdlore.store.cache import ResultCache
from stdlore.store.catalog import Catalog, Shelved

if TYPE_CHECKING:
    from stdlore.build import Watcher as Stages
    from stdlore.results.build import Build
    from stdlore.results.bundles import Export, Import
    from stdlore.results.check import CheckReport
    from stdlore.results.clients import Setup
    from stdlore.results.docs import Hits, Reading
    from stdlore.results.docsets import Checks, DetectedVersion, Docsets, Removal, Status, Versions
    from stdlore.results.history import Comparison, WhatsNew
    from stdlore.results.package import PackageInfo
    from stdlore.results.sites import Crawl
    from stdlore.results.vectors import Embedding
    from stdlore.sites.run import Watcher
    from stdlore.sources.plan import Choices, Mode
    from stdlore.store.docset import Docset

MAX_NAME_CHARS = 2_000
MAX_QUERY_CHARS = 20_000

Folder = str | Path | None


class Library:
    """The indexed documentation. One instance serves any number of threads.

    `source` and `project` are defaults for calls that name none; the project defaults to the working folder.
    With `local=False`, as over HTTP, no call reads this machine's projects or environments.
    With `allow_indexing=True`, `get_docs` fetches a public page that is not indexed.
    """

    def __init__(
        self, *, source: str | None = None, project: Folder = None, local: bool = True, allow_indexing: bool = False
    ) -> None:
        self.catalog = Catalog(upgrade=_upgrade)
        self._allow_indexing = allow_indexing
        self._cache = ResultCache()
        self._source, self._project, self._local = source, project, local

    def get_docs(
        self,
        slug: str = "",
        version: str | None = None,
        anchor: str | None = None,
        max_chars: int = 8000,
        start_index: int = 0,
        source: str | None = None,
        outline: bool = False,
        category: str | None = None,
        project: Folder = None,
    ) -> Reading:
        """Read a name, label, page, `page#anchor` or docs URL. With no slug, list the source's pages."""
        from stdlore.api import reading

        _limit(MAX_NAME_CHARS, slug=slug, anchor=anchor, category=category)
        window = reading.Window(max(start_index, 0), _clamp(max_chars, 50, 2_000_000))
        request = reading.Request(slug, anchor, outline, category, window)
        return reading.get_docs(self._scope(source, version, project), request)

    def search_docs(
        self,
        query: str,
        version: str | None = None,
        kind: str = "auto",
        max_results: int = 5,
        source: str | None = None,
        mode: str = "auto",
        max_per_page: int = 3,
        project: Folder = None,
    ) -> Hits:
        """Search by name, task, keyword or pasted error."""
        from stdlore.api import searching

        _limit(MAX_QUERY_CHARS, query=query)
        if not query.strip():
            raise UsageError("The query is empty.", "Give a name, a task or an error message.")
        _one_of("kind", kind, ("auto", "page", "symbol", "section", "example"))
        _one_of("mode", mode, ("auto", "bm25", "vector", "hybrid"))
        question = searching.Question(
            query.strip(), kind, _clamp(max_results, 1, 20), mode, _clamp(max_per_page, 1, 20)
        )
        return searching.search_docs(self._scope(source, version, project), question, self._cache)

    def compare_versions(
        self,
        symbol: str,
        v1: str | None = None,
        v2: str | None = None,
        source: str | None = None,
        project: Folder = None,
    ) -> Comparison:
        """What happened to a name between two versions, or its whole timeline."""
        from stdlore.api import comparing

        _limit(MAX_NAME_CHARS, symbol=symbol)
        return comparing.compare_versions(self._scope(source, None, project), symbol, v1, v2, self._cache)

    def whatsnew_for_version(
        self,
        version: str | None = None,
        kind: str | None = None,
        start_index: int = 0,
        max_sections: int = 20,
        module: str | None = None,
        project: Folder = None,
    ) -> WhatsNew:
        """The sections of a version's What's New, by kind and by module."""
        from stdlore.api import comparing

        _limit(MAX_NAME_CHARS, kind=kind, module=module)
        scope, page = self._scope(PYTHON, version, project), (max(start_index, 0), _clamp(max_sections, 1, 200))
        return comparing.whatsnew_for_version(scope, kind, module, *page, self._cache)

    def check_code(self, code: str, python: str | None = None, project: Folder = None) -> CheckReport:
        """Whether code runs on a range of versions, by default the project's. The code is never run."""
        from stdlore.history.check import check_code

        return check_code(self.catalog.docsets(PYTHON), code, python, self._requires_python(project, python))

    def check_paths(
        self, paths: Sequence[str | Path], python: str | None = None, project: Folder = None, *, workers: int = 1
    ) -> CheckReport:
        """`check_code` for files and folders. The project defaults to the one that holds the first path."""
        from stdlore.history.check import check_paths

        first = next((Path(path) for path in paths if Path(path).exists()), None)
        project = project or self._project or (first and (first if first.is_dir() else first.parent))
        return check_paths(
            self.catalog.docsets(PYTHON), paths, python, self._requires_python(project, python), workers=workers
        )

    def lookup_package_docs(
        self, package: str, version: str | None = None, readme: bool = False, project: Folder = None
    ) -> PackageInfo:
        """What a package declares about itself on the package index."""
        from stdlore.packages.declared import describe_package, package_name
        from stdlore.project.distributions import installed_distribution

        installed = installed_distribution(self._folder(project), package_name(package))
        return describe_package(package, version, readme, installed and installed.info)

    def complete(self, prefix: str) -> list[str]:
        """Python names that start so, up to their next dot, for a shell to offer."""
        from stdlore.query.suggestions import completions

        _limit(MAX_NAME_CHARS, prefix=prefix)
        return completions(self.catalog.docsets(), prefix)

    def list_versions(self, project: Folder = None) -> Versions:
        """The indexed Python versions, and which one answers by default."""
        from stdlore.api import overview

        return overview.list_versions(self.catalog, self._folder(project))

    def detect_python_version(self, project: Folder = None) -> DetectedVersion:
        from stdlore.api import overview

        return overview.detect_python_version(self.catalog, self._folder(project))

    def list_docsets(self) -> Docsets:
        from stdlore.api import overview

        return overview.list_docsets(self.catalog)

    def status(self) -> Status:
        from stdlore.api import overview

        return overview.status(self.catalog, self._cache)

    def build_index(
        self,
        versions: str | None = None,
        source: str | None = None,
        force: bool = False,
        watch: Stages = lambda *_: None,
    ) -> Build:
        """Build or update the Python docsets. `source` is git, archive, system or a path."""
        from stdlore.build import build_index

        return build_index(versions, source, force=force, watch=watch)

    def add(
        self,
        target: str,
        name: str | None = None,
        choices: Choices | None = None,
        page: bool = False,
        project: Folder = None,
        watch: Watcher | None = None,
    ) -> Crawl:
        """Index a site, a folder, an archive or a package's docs, for the user, and return when it is done."""
        from stdlore.api import sites

        return sites.add(self.catalog, target, name, choices, page, self._folder(project), watch)

    def refresh(self, name: str, mode: Mode = "conditional", watch: Watcher | None = None) -> Crawl:
        from stdlore.api import sites

        return sites.refresh(self.catalog, name, mode, watch)

    def add_source(
        self,
        url: str,
        name: str | None = None,
        max_pages: int | None = None,
        page: bool = False,
        wait: bool = False,
        project: Folder = None,
    ) -> Crawl:
        """`add` for an agent: public addresses only, and in the background."""
        from stdlore.api import sites

        _limit(MAX_NAME_CHARS, url=url, name=name)
        return sites.add_source(self.catalog, url, name, max_pages, page, wait, self._folder(project))

    def refresh_source(self, name: str, mode: Mode = "conditional", wait: bool = False) -> Crawl:
        from stdlore.api import sites

        _one_of("mode", mode, ("conditional", "full", "incremental"))
        return sites.refresh_source(self.catalog, name, mode, wait)

    def remove_source(self, name: str) -> Removal:
        """`remove` for an agent, which may not remove the Python docs."""
        from stdlore.api import sites

        return sites.remove_source(self.catalog, name)

    def remove(self, name: str) -> Removal:
        """Delete a source (`django`), one version of it (`django@5.2`), or a Python version (`3.10`)."""
        from stdlore.api import upkeep

        return upkeep.remove(self.catalog, name)

    def reindex(self, name: str | None = None) -> Checks:
        """Build docsets again from the pages that they keep, offline."""
        from stdlore.api import upkeep

        return upkeep.reindex(self.catalog, name)

    def warm_up(self) -> None:
        """Fill the history caches now rather than during the first questions. `build_index` does so by itself."""
        from stdlore.history.warmup import warm_up

        warm_up(self.catalog)

    def validate(self, name: str | None = None) -> Checks:
        from stdlore.api import upkeep

        return upkeep.validate(self.catalog, name)

    def embed(
        self,
        name: str | None = None,
        model: Folder = None,
        watch: Watch = lambda *_: None,
    ) -> Embedding:
        """Make the vectors for semantic search. `model` is a folder with an ONNX model."""
        from stdlore import semantic
        from stdlore.api import upkeep

        return semantic.embed(
            upkeep.chosen(self.catalog, [name] if name else []), Path(model) if model else None, watch
        )

    def export_docsets(self, file: str | Path, names: Sequence[str] = ()) -> Export:
        """Put the named docsets, or all, in one file."""
        from stdlore.api import upkeep
        from stdlore.bundles.exporting import export_docsets

        return export_docsets(upkeep.chosen(self.catalog, names), Path(file))

    def import_docsets(self, file: str | Path, force: bool = False, watch: Watch = lambda *_: None) -> Import:
        """Check an exported file and index its docsets. `force` also replaces newer and unrelated ones."""
        from stdlore.bundles.importing import import_bundle

        return import_bundle(self.catalog, Path(file), force, watch)

    def setup(self, client: str, write: bool = False, file: Folder = None) -> Setup:
        """The configuration that makes an MCP client start stdlore, merged into its file if `write`."""
        from stdlore.clients import set_up

        return set_up(client, write, Path(file) if file else None)

    def doctor(self, network: bool = False) -> Checks:
        from stdlore.doctor import examine

        return examine(self.list_docsets(), network)

    def _requires_python(self, project: Folder, asked: str | None) -> str | None:
        folder = self._folder(project)
        return find_project(folder).requires_python if folder and not asked else None

    def _scope(self, source: str | None, version: str | None, project: Folder) -> Scope:
        source = (source or self._source or "").strip().lower() or None
        return Scope(self.catalog, source, version or None, self._folder(project), live=self._allow_indexing)

    def _folder(self, project: Folder) -> Path | None:
        if not self._local:
            if project:
                raise UsageError("This server does not read projects.", "Leave `project` out and give `version`.")
            return None
        return project_folder(project or self._project)


def _upgrade(catalog: Catalog, item: Shelved) -> Docset:
    from stdlore import indexing

    return indexing.reindex(catalog, item)


def _clamp(number: int, least: int, most: int) -> int:
    return min(max(number, least), most)


def _limit(most: int, **texts: str | None) -> None:
    for name, text in texts.items():
        if text and len(text) > most:
            raise UsageError(f"The {name} has {len(text):,} characters, and the limit is {most:,}.", "Shorten it.")
        if text and not text.isascii() and text != text.encode(errors="replace").decode():
            raise UsageError(f"The {name} is not valid Unicode.", "Check the encoding of your terminal or client.")


def _one_of(name: str, value: str, valid: Sequence[str]) -> None:
    if value not in valid:
        raise UsageError(f"{value[:40]!r} is not a {name}.", f"Use one of: {', '.join(valid)}.")
