"""The manual from CPython's repository: a shallow, sparse clone of one tag, built with Sphinx."""

import functools
import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path

from stdlore import settings
from stdlore.errors import SourceError
from stdlore.model import Snapshot
from stdlore.project.programs import find_program
from stdlore.sources import programs
from stdlore.sources.manual import describe
from stdlore.sources.offers import Offer, Once, Progress, Wanted, Workplace
from stdlore.sources.sphinx import build_checkout

DEFAULT_REPOSITORY = "https://github.com/python/cpython.git"
LISTING_SECONDS = 15
CLONE_SECONDS = 1800

_DOC = ("/Doc/", "!/Doc/tools/", "!/Doc/_static/")
_INCLUDE = re.compile(r"^[ \t]*\.\. +(?:literal)?include:: +(\S+)", re.MULTILINE)
_SETTINGS = (
    *("core.sparseCheckout=true", "core.sparseCheckoutCone=false", "core.autocrlf=false", "core.longpaths=true"),
    *("core.symlinks=false", "core.fsmonitor=false", f"core.hooksPath={os.devnull}", "gc.auto=0"),
    *("maintenance.auto=false", "http.lowSpeedLimit=1000", "http.lowSpeedTime=30"),
)
# When we are run from a git hook, these would point every command at the user's own repository.
_LOCAL_VARIABLES = re.compile(r"GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|SHALLOW_FILE|PREFIX|\w*OBJECT_DIRECTOR\w+)")


def repository() -> str:
    """An address, which may hold a login, or a path."""
    return os.environ.get("STDLORE_CPYTHON_GIT", "").strip() or DEFAULT_REPOSITORY


class GitSource:
    origin = "git"

    def __init__(self, scratch: Path) -> None:
        given = repository()
        folder = os.path.expanduser(given)  # noqa: PTH111 (Path raises for an unknown user)
        self._repository = Path(folder).resolve().as_uri() if os.path.exists(folder) else given  # noqa: PTH110
        self._shown = programs.without_login(given)
        self._scratch = scratch
        self._releases = Once(self._list_tags)

    def offer(self, wanted: Wanted, progress: Progress) -> Offer:
        for release in wanted.choose_from(self._releases(progress)):
            return Offer(release, functools.partial(self._fetch, release))
        raise SourceError(f"{self._shown} has no tag for a {'' if wanted.release else 'final '}release {wanted}.")

    def _list_tags(self, progress: Progress) -> list[str]:
        if settings.offline() and not self._repository.startswith("file:///"):
            raise SourceError("STDLORE_OFFLINE is set.")
        arguments = ["ls-remote", "--tags", "--refs", "--", self._repository]
        listing = _git(arguments, self._scratch, LISTING_SECONDS, lambda: progress("asking git"))
        return re.findall(r"\trefs/tags/v(\S+)", listing)

    def _fetch(self, release: str, place: Workplace) -> Snapshot:
        self._releases(place.progress)  # The host may have gone down during another version's clone.
        checkout = place.folder / "cpython"
        try:
            self._clone(release, checkout, place)
        except SourceError as error:
            if isinstance(error, programs.NoAnswerError) or "too slow" in error.message:
                self._releases.fail(error)
            raise
        return build_checkout(checkout, describe(release, self.origin, self._shown), place)

    def _clone(self, release: str, checkout: Path, place: Workplace) -> None:
        git = functools.partial(_git, seconds=CLONE_SECONDS, tick=lambda: place.progress("cloning"))
        options = ["--quiet", "--depth=1", "--filter=blob:none", "--no-checkout", "--no-tags", "--template="]
        git(["clone", *options, f"--branch=v{release}", "--", self._repository, str(checkout)], place.folder)
        patterns = checkout / ".git" / "info" / "sparse-checkout"
        patterns.parent.mkdir(exist_ok=True)
        # The second round adds the files that the pages include from outside Doc/, which differ between versions.
        for _round in range(2):
            patterns.write_text("\n".join([*_DOC, *sorted(set(_included(checkout)))]) + "\n", encoding="utf-8")
            git(["read-tree", "-m", "-u", "HEAD"], checkout)


def _included(checkout: Path) -> Iterator[str]:
    for page in checkout.glob("Doc/**/*.rst"):
        folder = page.parent.relative_to(checkout).as_posix()
        for name in _INCLUDE.findall(page.read_text(encoding="utf-8", errors="replace")):
            yield posixpath.normpath(f"/Doc{name}" if name.startswith("/") else f"/{folder}/{name}")


def _git(arguments: list[str], cwd: Path, seconds: float, tick: programs.Tick) -> str:
    if not (git := find_program("git")):
        raise SourceError("git is not installed.")
    env = {name: value for name, value in os.environ.items() if not _LOCAL_VARIABLES.fullmatch(name)}
    env |= {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "GIT_CEILING_DIRECTORIES": str(cwd.parent)}
    options = [word for setting in _SETTINGS for word in ("-c", setting)]
    return programs.run([git, *options, *arguments], cwd=cwd, env=env, seconds=seconds, tick=tick).stdout
