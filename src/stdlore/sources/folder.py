"""The manual from the user's disk: a CPython checkout, a folder of HTML, or an archive of either."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path

from stdlore.errors import SourceError, UsageError
from stdlore.model import Snapshot
from stdlore.sources.manual import describe, html_release, read_html_manual
from stdlore.sources.offers import RELEASE, Offer, Progress, Wanted, Workplace, release_key
from stdlore.sources.sphinx import build_checkout
from stdlore.sources.unpack import unpack
from stdlore.versions import minor_version, version_key

_DEPTH = 2


class FolderSource:
    origin = "path"

    def __init__(self, path: Path, scratch: Path, wanted: list[Wanted]) -> None:
        self._path = path
        root = path if path.is_dir() else scratch / "unpacked"
        if not path.is_dir():
            unpack(path, root)
        # A checkout may hold HTML too, of who knows what age, so its sources come first.
        offers = [self._checkout(folder, wanted) for folder in _checkouts(root)] or list(self._html(root))
        if not offers:
            raise UsageError(
                f"{path} holds neither a CPython checkout (Doc/contents.rst) nor the HTML manual (objects.inv).",
                "Name one of those, or a zip or tar of one.",
            )
        self._offers = sorted(offers, key=lambda offer: release_key(offer.release))

    def versions(self) -> list[Wanted]:
        return [Wanted(version) for version in dict.fromkeys(minor_version(offer.release) for offer in self._offers)]

    def offer(self, wanted: Wanted, progress: Progress) -> Offer:
        for offer in reversed(self._offers):
            if minor_version(offer.release) == wanted.version and wanted.release in {"", offer.release}:
                return offer
        raise SourceError(f"{self._path} holds {', '.join(offer.release for offer in self._offers)}, not {wanted}.")

    def _checkout(self, folder: Path, wanted: list[Wanted]) -> Offer:
        release = _checkout_release(folder, [folder.name, self._path.name, *(item.release for item in wanted)])
        provenance = describe(release, self.origin, str(self._path))
        return Offer(release, functools.partial(build_checkout, folder, provenance))

    def _html(self, root: Path) -> Iterator[Offer]:
        for folder in html_folders(root):
            yield html_offer(folder, self.origin, str(self._path))


def html_offer(folder: Path, origin: str, location: str) -> Offer:
    def read(_place: Workplace) -> Snapshot:
        return read_html_manual(folder, origin, location)

    return Offer(html_release(folder), read)


def html_folders(root: Path) -> list[Path]:
    return _holding(root, "objects.inv")


def _checkouts(root: Path) -> list[Path]:
    if root.name == "Doc" and (root.parent / "Include" / "patchlevel.h").is_file():
        root = root.parent
    return [] if (root / "objects.inv").is_file() else _holding(root, "Doc/contents.rst")


def _holding(root: Path, name: str) -> list[Path]:
    """The folders nearest to `root` that hold `name`. An archive has a top folder, whose name varies."""
    for depth in range(_DEPTH + 1):
        if files := sorted(root.glob("*/" * depth + name)):
            return [file.parents[name.count("/")] for file in files]
    return []


def _checkout_release(checkout: Path, hints: list[str]) -> str:
    """Without patchlevel.h, a release in a name or an argument is believed if What's New agrees with it."""
    header = checkout / "Include" / "patchlevel.h"
    text = header.read_text(encoding="utf-8", errors="replace") if header.is_file() else ""
    if match := re.search(rf'#\s*define\s+PY_VERSION\s+"({RELEASE})', text):
        return match[1]
    newest = max((page.stem for page in checkout.glob("Doc/whatsnew/3.*.rst")), key=version_key, default="3.Y")
    for release in re.findall(RELEASE, " ".join(hints)):
        if minor_version(release) == newest:
            return release
    raise UsageError(
        "The checkout has no Include/patchlevel.h to tell its release.", f"Name it exactly: `--versions {newest}.Z`."
    )
