"""From `--from` to the sources to try, in order."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from stdlore.errors import UsageError
from stdlore.sources.archive import ArchiveSource
from stdlore.sources.folder import FolderSource
from stdlore.sources.git import GitSource
from stdlore.sources.offers import Source, Wanted
from stdlore.sources.programs import without_login
from stdlore.sources.system import SystemSource
from stdlore.versions import DEFAULT_VERSIONS


@contextlib.contextmanager
def choose_sources(name: str | None, named: list[Wanted], scratch: Path) -> Iterator[tuple[list[Source], list[Wanted]]]:
    """The sources, and the versions to ask them for: those named, else what a path holds, else the usual ones."""
    with contextlib.ExitStack() as cleanup:
        usual: list[Source] = [GitSource(scratch), ArchiveSource(cleanup), SystemSource(scratch)]
        if sources := [source for source in usual if name in {None, source.origin}]:
            yield sources, named or [Wanted(version) for version in DEFAULT_VERSIONS]
        else:
            folder = FolderSource(_existing(name or ""), scratch, named)
            yield [folder], named or folder.versions()


def _existing(name: str) -> Path:
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path raises for an unknown user)
    with contextlib.suppress(OSError, ValueError):
        if name and (path.is_dir() or path.is_file()):
            return path.resolve()
    raise UsageError(
        f"{without_login(name)[:200]!r} is not a source, a file or a folder.",
        "--from takes git, archive, system or a path. Mirrors go in STDLORE_CPYTHON_GIT and STDLORE_ARCHIVE_URL.",
    )
