"""The folder of published docsets. A file's name says what it holds: `source@version@serial.sqlite`."""

import contextlib
import os
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

from stdlore import settings
from stdlore.errors import StoreError, UsageError
from stdlore.model import label_of
from stdlore.store.docset import Docset, NewerFormatError
from stdlore.store.schema import FORMAT
from stdlore.versions import version_key

_SOURCE = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_FILE = re.compile(rf"({_SOURCE.pattern})@([^@]*)@([0-9a-f]+)\.sqlite")


class Shelved(NamedTuple):
    """A docset's file, known by its name alone."""

    source: str
    version: str
    serial: int
    file: str

    @property
    def label(self) -> str:
        return label_of(self.source, self.version)


class Catalog:
    """Looks at the folder on every call, so that a running server sees a rebuild at once.

    `upgrade` publishes a docset of an older format anew, when one is first needed.
    """

    def __init__(
        self, folder: Path | None = None, upgrade: Callable[["Catalog", Shelved], Docset] | None = None
    ) -> None:
        self._upgrade, self._upgrading = upgrade, threading.RLock()
        self.folder = folder or settings.data_dir() / "docsets"
        self._seen: tuple[list[str], list[Shelved]] = ([], [])
        self._opened: dict[str, Docset] = {}

    def shelf(self, source: str | None = None) -> list[Shelved]:
        """The newest file of each docset, by source and then by version. Nothing is opened."""
        files = self._files()
        seen, newest = self._seen
        if files != seen:
            newest = list({(item.source, item.version): item for item in _parse(files)}.values())
            self._seen = files, newest
            self._opened = {file: docset for file, docset in self._opened.copy().items() if file in files}
        return [item for item in newest if source in (None, item.source)]

    def find(self, source: str, version: str) -> Docset | None:
        """The docset, or None when there is none. A damaged or too new one is a `StoreError`."""
        item = self._newest(source, version)
        while item is not None:
            try:
                return self.open(item)
            except StoreError:
                failed, item = item, self._newest(source, version)
                if item == failed:  # Otherwise it was replaced or removed between listing and opening.
                    raise
        return None

    def docsets(self, source: str | None = None) -> list[Docset]:
        """The docsets that open, in the order of `shelf`."""
        usable = []
        for item in self.shelf(source):
            with contextlib.suppress(StoreError):
                usable.append(self._opened.get(item.file) or self.find(item.source, item.version))
        return [docset for docset in usable if docset is not None]

    def open(self, item: Shelved) -> Docset:
        if (docset := self._opened.get(item.file)) is None:
            docset = Docset(self.folder / item.file)
            if docset.format < FORMAT:
                docset.close()
                return self._upgraded(item)
            docset = self._opened.setdefault(item.file, docset)
        return docset

    def _check_replaceable(self, source: str, version: str) -> None:
        """Refuse to supersede a docset of a newer format. A damaged one may go."""
        if item := self._newest(source, version):
            try:
                Docset(self.folder / item.file).close()
            except NewerFormatError:
                raise
            except StoreError:
                return

    def publish(self, built: Path, source: str, version: str) -> Docset:
        """Move a validated file in under a new name, since Windows cannot replace one that is open."""
        self._check_replaceable(source, version)
        before = self._newest(source, version)
        serial = max(time.time_ns(), before.serial + 1 if before else 0)
        file = f"{check_source_name(source)}@{quote(version, safe='')}@{serial:x}.sqlite"
        built.rename(self.folder / file)
        docset = self.find(source, version)
        self.prune()
        if docset is None:
            raise StoreError(f"{label_of(source, version)} was removed while it was being built.")
        return docset

    def prune(self) -> None:
        """Delete superseded files. One that is still open on Windows goes on a later run."""
        everything = _parse(self._files())
        newest = {(item.source, item.version): item for item in everything}
        for item in set(everything) - set(newest.values()):
            with contextlib.suppress(OSError):
                self._delete(item)

    def remove(self, source: str, version: str | None = None) -> list[Shelved]:
        """Delete one version of a source, or all. Older files go first, so that none can come back into use."""
        doomed = [item for item in _parse(self._files()) if item.source == source and version in (None, item.version)]
        for item in doomed:
            try:
                self._delete(item)
            except OSError as error:
                cure = "Stop any running `stdlore serve`, check the folder's permissions, and try again."
                raise StoreError(f"{item.label} could not be removed: {error.strerror}.", cure) from error
        return list({item.version: item for item in doomed}.values())

    def _upgraded(self, item: Shelved) -> Docset:
        with self._upgrading:
            if self._upgrade and self._newest(item.source, item.version) == item:
                return self._upgrade(self, item)
        raise StoreError(f"{item.label} has an older format.", "Run `stdlore reindex`; it needs no network.")

    def _delete(self, item: Shelved) -> None:
        self._opened.pop(item.file, None)
        (self.folder / item.file).unlink(missing_ok=True)

    def _newest(self, source: str, version: str) -> Shelved | None:
        return next((item for item in self.shelf(source) if item.version == version), None)

    def _files(self) -> list[str]:
        try:
            return os.listdir(self.folder)  # noqa: PTH208
        except OSError:
            return []


def check_source_name(source: str) -> str:
    """A source's name is part of file names, so it is held to characters that are safe on every system."""
    if not _SOURCE.fullmatch(source) or source == "all":
        raise UsageError(
            f"{source[:80]!r} cannot name a source.",
            "Use up to 64 lower-case letters, digits, dots, dashes and underscores; `all` is taken.",
        )
    return source


def _parse(files: list[str]) -> list[Shelved]:
    matches = filter(None, map(_FILE.fullmatch, files))
    items = [Shelved(match[1], unquote(match[2]), int(match[3], 16), match[0]) for match in matches]
    return sorted(items, key=lambda item: (item.source, version_key(item.version), item.version, item.serial))
