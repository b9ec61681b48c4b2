"""The manual from the operating system: an installed copy, or apt's package, unpacked without installing it."""

import contextlib
import functools
import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from stdlore import settings
from stdlore.errors import SourceError
from stdlore.model import Snapshot
from stdlore.sources import programs
from stdlore.sources.folder import html_offer
from stdlore.sources.manual import read_html_manual
from stdlore.sources.offers import Offer, Once, Progress, Wanted, Workplace, release_key
from stdlore.versions import minor_version

APT_PROGRAMS = ("apt-get", "apt-cache", "dpkg-deb")
APT_SECONDS = 600
PACKAGE_FOLDERS = ("python{}", "python{}-doc", "python3-docs", "python")
"""Under share/doc, on Debian, Fedora and Arch."""
INSTALLER_PLACES = (
    ("/Library/Frameworks/Python.framework/Versions", "{}/Resources/English.lproj/Documentation"),
    (sys.base_prefix, "Doc/html"),
)
"""Where the official installers for macOS and Windows put the manual."""

# The hooks are cleared because they act on the system's own folders, as root if we are root.
_APT_CONFIGURATION = """\
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
#clear Acquire::IndexTargets::deb::DEP-11;
#clear Acquire::IndexTargets::deb::Contents-deb;
#clear Acquire::IndexTargets::deb::CNF;
Acquire::Languages "none";
Acquire::Retries "0";
Acquire::http::Timeout "10";
Acquire::https::Timeout "10";
"""


class SystemSource:
    origin = "system"

    def __init__(self, scratch: Path) -> None:
        self._folder = scratch / "apt"
        self._packages = Once(self._list_packages)

    def offer(self, wanted: Wanted, progress: Progress) -> Offer:
        if installed := [offer for offer in self._installed(wanted.version) if wanted.release in {"", offer.release}]:
            return max(installed, key=lambda offer: release_key(offer.release))
        package = f"python{wanted.version}-doc"
        release = self._packages(progress).get(package)
        if release is None or wanted.release not in {"", release}:
            raise SourceError("No such documentation package is installed, and apt offers none.")
        return Offer(release, functools.partial(self._fetch, package))

    def _installed(self, version: str) -> Iterator[Offer]:
        for folder in _usual_places(version):
            with contextlib.suppress(SourceError):
                offer = html_offer(folder, self.origin, str(folder))
                if minor_version(offer.release) == version:
                    yield offer

    def _list_packages(self, progress: Progress) -> dict[str, str]:
        """The system's lists may be absent or stale, and only root can refresh them, so we fetch our own."""
        if not all(map(shutil.which, APT_PROGRAMS)):
            raise SourceError("No documentation package is installed, and this system has no apt.")
        if settings.offline():
            raise SourceError("No documentation package is installed, and STDLORE_OFFLINE is set.")
        for name in ("lists", "cache/archives"):
            (self._folder / name / "partial").mkdir(parents=True)
        (self._folder / "apt.conf").write_text(_APT_CONFIGURATION, encoding="utf-8")
        apt = functools.partial(self._apt, cwd=self._folder, tick=lambda: progress("asking apt"))
        try:
            trouble = programs.complaint(apt("apt-get", "update")[1])
        except SourceError as error:  # One broken repository need not be the one that has the docs.
            trouble = error.message
        if not any(self._folder.glob("lists/*Packages*")):
            raise SourceError(f"apt could not fetch its lists: {trouble.rstrip('.') or 'it has no sources'}.")
        return _releases(apt("apt-cache", "search", "--full", "--names-only", r"^python3\.[0-9]+-doc$")[0])

    def _fetch(self, package: str, place: Workplace) -> Snapshot:
        tick = functools.partial(place.progress, "downloading")
        self._apt("apt-get", "download", package, cwd=place.folder, tick=tick)
        for deb in place.folder.glob("*.deb"):
            programs.run(["dpkg-deb", "-x", deb, "root"], cwd=place.folder, env=os.environ, seconds=300, tick=tick)
            for inventory in sorted(place.folder.glob("root/usr/share/doc/*/html/objects.inv")):
                return read_html_manual(inventory.parent, self.origin, deb.name)
        raise SourceError(f"{package} holds no HTML manual.")

    def _apt(self, program: str, *arguments: str, cwd: Path, tick: programs.Tick) -> tuple[str, str]:
        private = {
            "Dir::State::Lists": self._folder / "lists",
            "Dir::Cache": self._folder / "cache",
            "Dir::Cache::pkgcache": "packages.bin",
        }
        options = [word for name, value in private.items() for word in ("-o", f"{name}={value}")]
        command = [program, "-q", "-c", self._folder / "apt.conf", *options, *arguments]
        done = programs.run(command, cwd=cwd, env=os.environ, seconds=APT_SECONDS, tick=tick)
        return done.stdout, done.stderr


def _usual_places(version: str) -> Iterator[Path]:
    for share in filter(None, (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(os.pathsep)):
        yield from (Path(share, "doc", name.format(version), "html") for name in PACKAGE_FOLDERS)
    yield from (Path(root, name.format(version)) for root, name in INSTALLER_PLACES)


def _releases(records: str) -> dict[str, str]:
    """Debian writes 3.15.0rc1 as 3.15.0~rc1-2, and may put an epoch before it."""
    found = re.findall(
        r"^Package: (\S+)\n(?:.+\n)*?Version: (?:\d+:)?(3\.\d+\.\d+)(?:~((?:a|b|rc)\d+))?", records, re.M
    )
    return {package: final + early for package, final, early in found}
