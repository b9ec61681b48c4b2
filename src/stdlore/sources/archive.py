"""The manual from the official HTML archives, or from a mirror of them."""

import contextlib
import functools
import os
import re

from stdlore.errors import SourceError
from stdlore.model import Snapshot
from stdlore.net import urls
from stdlore.net.client import MB, Client
from stdlore.net.errors import UnreachableError
from stdlore.sources.folder import html_folders
from stdlore.sources.manual import read_html_manual
from stdlore.sources.offers import RELEASE, Offer, Once, Progress, Wanted, Workplace
from stdlore.sources.unpack import unpack

DEFAULT_BASE = "https://www.python.org/ftp/python/doc/"
LISTING_SECONDS = 10
MAX_ARCHIVE_BYTES = 200 * MB

_RELEASE_FOLDER = re.compile(rf"""href=["']?(?:[^"'<>\s]*/)?({RELEASE})/?["'\s>]""", re.IGNORECASE)
_ABSENT = {403, 404, 410}  # Object stores answer 403 for a file that they lack.


def archive_base() -> str:
    """An address that ends in a slash, and may hold a login."""
    return (os.environ.get("STDLORE_ARCHIVE_URL", "").strip() or DEFAULT_BASE).rstrip("/") + "/"


class ArchiveSource:
    origin = "archive"

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self._base = archive_base()
        self._client = Once(lambda _progress: cleanup.enter_context(self._connect()))
        self._releases = Once(self._list_folders)

    def offer(self, wanted: Wanted, progress: Progress) -> Offer:
        # An exact release needs no listing, which some mirrors lack.
        for release in [wanted.release] if wanted.release else wanted.choose_from(self._releases(progress)):
            if self._has_zip(release, progress):
                return Offer(release, functools.partial(self._fetch, release))
        raise SourceError(f"{urls.shown(self._base)} has no zip of the {wanted} docs.")

    def _connect(self) -> Client:
        if not self._base.lower().startswith(("http://", "https://")):
            raise SourceError("STDLORE_ARCHIVE_URL is not an http or https address.", "For a file, use `--from PATH`.")
        return Client(trusted="" if self._base == DEFAULT_BASE else self._base)

    def _list_folders(self, progress: Progress) -> list[str]:
        progress("asking the archive")
        listing = self._client(progress).get(self._base, timeout=LISTING_SECONDS).require_ok()
        return _RELEASE_FOLDER.findall(listing.text)

    def _has_zip(self, release: str, progress: Progress) -> bool:
        """A release's folder can appear before its docs do."""
        try:
            answer = self._client(progress).request("HEAD", self._address(release), timeout=LISTING_SECONDS)
        except UnreachableError as error:
            self._client.fail(error)
            raise
        return answer.status not in _ABSENT

    def _fetch(self, release: str, place: Workplace) -> Snapshot:
        address = self._address(release)
        file, progress = place.folder / address.rpartition("/")[2], functools.partial(place.progress, "downloading")
        self._client(place.progress).download(address, file, max_bytes=MAX_ARCHIVE_BYTES, progress=progress)
        place.progress("unpacking")
        unpack(file, place.folder / "html", _is_text)
        for folder in html_folders(place.folder / "html"):
            return read_html_manual(folder, self.origin, urls.shown(address))
        raise SourceError(f"{file.name} holds no objects.inv, so it is not the HTML manual.")

    def _address(self, release: str) -> str:
        return f"{self._base}{release}/python-{release}-docs-html.zip"


def _is_text(name: str) -> bool:
    return name.endswith((".html", "objects.inv", "documentation_options.js"))
