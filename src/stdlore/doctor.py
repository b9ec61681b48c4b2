"""`doctor`: is this installation able to build and to answer, and if not, what is the cure?"""

import importlib.metadata
import os
import platform
import shutil
import sqlite3
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from stdlore import settings
from stdlore.project.choice import BUILD_FIRST
from stdlore.project.programs import find_program
from stdlore.results.docsets import Check, Checks, Docsets
from stdlore.store.schema import GET_FTS5, has_fts5

NEEDED_BYTES = 1_000_000_000
HANDSHAKE_SECONDS = 30


def examine(docsets: Docsets, network: bool = False) -> Checks:
    python = Check(name="Python", state="ok", detail=f"{platform.python_version()} at {sys.executable}.")
    folders = [_folder("data folder", settings.data_dir()), _folder("cache folder", settings.cache_dir())]
    local = [python, _fts5(), _git(), _sphinx(), *folders, _disk(), *_docsets(docsets), _handshake()]
    return Checks.of([*local, *(_hosts() if network else ())])


def _fts5() -> Check:
    if not has_fts5():
        return Check(name="SQLite", state="failed", detail=f"{sqlite3.sqlite_version} lacks FTS5.", cure=GET_FTS5)
    return Check(name="SQLite", state="ok", detail=f"{sqlite3.sqlite_version}, with FTS5.")


def _git() -> Check:
    if found := find_program("git"):
        return Check(name="git", state="ok", detail=f"{found}.")
    cure = "Install git to build from source; `build-index` uses the HTML archives without it."
    return Check(name="git", state="warning", detail="Not on PATH.", cure=cure)


def _sphinx() -> Check:
    try:
        return Check(name="Sphinx", state="ok", detail=f"{importlib.metadata.version('sphinx')}.")
    except importlib.metadata.PackageNotFoundError:
        return Check(name="Sphinx", state="failed", detail="Not installed.", cure="Install stdlore again.")


def _folder(name: str, folder: Path) -> Check:
    try:
        tempfile.TemporaryFile(dir=_existing(folder)).close()
    except OSError as error:
        cure = "What is there is still served. To build, fix its permissions or set STDLORE_HOME."
        return Check(name=name, state="warning", detail=f"{folder} cannot be written: {error.strerror}.", cure=cure)
    return Check(name=name, state="ok", detail=f"{folder}.")


def _disk() -> Check:
    free = shutil.disk_usage(_existing(settings.data_dir())).free
    detail = f"{free / 1e9:.1f} GB free."
    if free >= NEEDED_BYTES:
        return Check(name="disk", state="ok", detail=detail)
    return Check(name="disk", state="warning", detail=detail, cure="Free 1 GB before building, or set STDLORE_HOME.")


def _existing(folder: Path) -> Path:
    return next(path for path in (folder.absolute(), *folder.absolute().parents) if os.path.exists(path))  # noqa: PTH110


def _docsets(listed: Docsets) -> Iterator[Check]:
    if listed.note:
        yield Check(name="docsets", state="failed", detail="No Python docs are indexed.", cure=BUILD_FIRST)
    for docset in listed.docsets:
        if docset.problem:
            yield Check(name=docset.label, state="failed", detail=docset.problem)
        else:
            detail = f"release {docset.release or 'unknown'}, from {docset.origin}, {docset.age_days} days old."
            yield Check(name=docset.label, state="ok", detail=detail)


def _handshake() -> Check:
    import anyio
    from mcp import Client, MCPError, StdioServerParameters

    async def count_tools() -> int:
        # -P keeps a stdlore folder in the working directory from being run in place of this one.
        command = ["-P", "-m", "stdlore", "serve"]
        server = StdioServerParameters(command=sys.executable, args=command, env=dict(os.environ))
        with anyio.fail_after(HANDSHAKE_SECONDS):
            async with Client(server) as client:
                return len((await client.list_tools()).tools)

    try:
        return Check(name="MCP server", state="ok", detail=f"It started and offered {anyio.run(count_tools)} tools.")
    except (OSError, MCPError, ExceptionGroup) as error:
        cure = "Run `stdlore serve` to see its error, and install stdlore again."
        return Check(name="MCP server", state="failed", detail=f"The handshake failed: {error}.", cure=cure)


def _hosts() -> Iterator[Check]:
    from stdlore.net.probe import probe

    for purpose, url in _addresses():
        found = probe(url)
        cure = None if found.reachable else "Check the connection and proxy settings, or name a mirror."
        detail = f"{found.host}: {found.detail}"
        yield Check(name=purpose, state="ok" if found.reachable else "failed", detail=detail, cure=cure)


def _addresses() -> Iterator[tuple[str, str]]:
    from stdlore.packages.index import index_urls
    from stdlore.sources.archive import archive_base
    from stdlore.sources.git import repository

    if repository().startswith(("http://", "https://")):
        yield "CPython repository", repository()
    yield "HTML archives", archive_base()
    yield from (("package index", url) for url in index_urls())
