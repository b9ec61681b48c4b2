"""Asking the package indexes about one release: the JSON API, else the Simple API and core metadata."""

import contextlib
import io
import re
import zipfile
import zlib
from datetime import UTC, datetime
from typing import NamedTuple

from packaging.utils import canonicalize_name
from packaging.version import Version

from stdlore.errors import NotFoundError, SourceError
from stdlore.net import urls
from stdlore.net.client import MB, TOOL_CALL, Client
from stdlore.net.errors import FetchError
from stdlore.net.response import Response
from stdlore.packages import simple
from stdlore.packages.index_settings import Index, configured_indexes
from stdlore.packages.metadata import Metadata, one_line, read_core_metadata, read_fields

TTL = 15 * 60
FILE_TTL = 30 * 24 * 3600
"""A published file never changes."""
MAX_LISTING_BYTES = 50 * MB
MAX_WHEEL_BYTES = 20 * MB
MAX_METADATA_BYTES = 5 * MB


class Release(NamedTuple):
    metadata: Metadata
    source: str
    yanked: bool | None = None
    yanked_reason: str = ""
    stale: bool = False
    notes: tuple[str, ...] = ()
    described: bool = True
    """False when only the index's list of files could be read."""


class UnknownVersionError(NotFoundError):
    """The index has the package, and not that version of it."""


def index_urls() -> list[str]:
    """The indexes that the user set, with their credentials."""
    return [index.url for index in configured_indexes().members if index.trusted]


def find_release(name: str, version: Version | None) -> Release:
    indexes = configured_indexes()
    found: list[Release] = []
    failures: list[SourceError] = []
    misses: list[NotFoundError] = []
    for index in indexes.members:
        try:
            found.append(_ask(index, name, version, TOOL_CALL.seconds / len(indexes.members)))
        except NotFoundError as error:
            misses.append(error)
        except SourceError as error:
            failures.append(error)
        known = found or failures or any(isinstance(miss, UnknownVersionError) for miss in misses)
        if (indexes.first_wins and known) or (version and found):
            break
    if not found:
        raise (failures or sorted(misses, key=lambda miss: isinstance(miss, UnknownVersionError)))[-1]
    best = max(found, key=lambda release: parse_version(release.metadata.version) or Version("0"))
    return best._replace(notes=(*best.notes, *(failure.message for failure in failures)))


def parse_version(text: str) -> Version | None:
    try:
        return Version(text)
    except ValueError:
        return None


def _ask(index: Index, name: str, version: Version | None, seconds: float) -> Release:
    with Client(trusted=index.url if index.trusted else "", budget=TOOL_CALL._replace(seconds=seconds)) as client:
        project = _Project(client, index.url, name)
        try:
            return project.from_json_api(version) or project.from_simple_api(version)
        except FetchError as error:
            # Some indexes put a token in the path, so only the host is ever named.
            cause = re.sub(r"https?://([^/\s]+)\S*", r"\1", error.message)
            raise SourceError(
                f"The package index at {project.host} could not be read. {cause}", error.next_step
            ) from None


class _Project:
    """One name on one index."""

    def __init__(self, client: Client, index: str, name: str) -> None:
        self._client = client
        self._index = index
        self._name = canonicalize_name(name)
        self.host = str(urls.origin(urls.parse(index)))

    def from_json_api(self, version: Version | None) -> Release | None:
        """None for any failure: a mirror without this API may answer anything, and the Simple API settles it."""
        if not self._index.endswith("/simple/"):
            return None
        url = f"{self._index.removesuffix('simple/')}pypi/{self._name}/{f'{version}/' if version else ''}json"
        try:
            response = self._client.get(url, ttl=TTL, max_bytes=MAX_LISTING_BYTES, timeout=15).require_ok()
            document = response.json()
        except FetchError:
            return None
        info = document.get("info") if isinstance(document, dict) else None
        if not isinstance(info, dict) or not self._describes(metadata := read_fields(info), version):
            return None
        yanked = (info.get("yanked_reason") or True) if info.get("yanked") else False
        return _release(metadata, f"the JSON API of {self.host}", yanked, response)

    def from_simple_api(self, version: Version | None) -> Release:
        url = f"{self._index}{self._name}/"
        page = self._client.get(url, headers={"Accept": simple.ACCEPT}, ttl=TTL, max_bytes=MAX_LISTING_BYTES)
        files = self._files_of(version, self._listed(page))
        yanked = all(file.yanked for file in files) and files[0].yanked
        source = f"the Simple API of {self.host}"
        if metadata := self._core_metadata(page, files):
            return _release(metadata, source, yanked, page)
        listed = Metadata(self._name, str(files[0].version), requires_python=one_line(files[0].requires_python, 200))
        note = "The index gave no metadata for this release, so its summary, licence, links and README are unknown."
        return _release(listed, source, yanked, page, note)._replace(described=False)

    def _listed(self, page: Response) -> list[simple.File]:
        if page.status in (401, 403):
            raise SourceError(
                f"The package index at {self.host} refused the request for {self._name} (HTTP {page.status}).",
                "Check the name, and the credentials in your pip or uv settings.",
            )
        if page.status in (404, 410):
            raise NotFoundError(
                f"The package index at {self.host} has no package named {self._name}.",
                "Give the name that pip installs, which may differ from the name that is imported.",
            )
        files = simple.read_files(page.require_ok())
        if not files:
            raise SourceError(f"The package index at {self.host} answered for {self._name} with no list of releases.")
        return files

    def _files_of(self, version: Version | None, files: list[simple.File]) -> list[simple.File]:
        wanted = version or simple.newest(files)
        if chosen := [file for file in files if file.version == wanted]:
            return chosen
        versions = sorted({file.version for file in files})
        place = sum(other < wanted for other in versions)
        nearest = ", ".join(map(str, versions[max(place - 2, 0) : place + 2]))
        raise UnknownVersionError(
            f"{self._name} has no version {wanted} on the package index at {self.host}.",
            f"The nearest are {nearest}; the latest is {simple.newest(files)}.",
        )

    def _core_metadata(self, page: Response, files: list[simple.File]) -> Metadata | None:
        """From the file beside a distribution (PEP 658), else from inside the smallest wheel."""
        described = sorted((file for file in files if file.has_metadata), key=lambda file: not file.is_wheel)
        wheels = sorted((file for file in files if file.is_wheel), key=lambda file: file.size)
        attempts = [(re.sub(r"(?=\?)|$", ".metadata", file.url, count=1), False) for file in described[:1]]
        attempts += [(file.url, True) for file in wheels[:1] if file.size <= MAX_WHEEL_BYTES]
        for url, is_wheel in attempts:
            with contextlib.suppress(FetchError):
                self._client.vouch(page.url, url)
                cap = MAX_WHEEL_BYTES if is_wheel else MAX_METADATA_BYTES
                body = self._client.get(url, ttl=FILE_TTL, max_bytes=cap).require_ok().body
                metadata = read_core_metadata(_wheel_metadata(body) if is_wheel else body)
                if self._describes(metadata, files[0].version):
                    return metadata
        return None

    def _describes(self, metadata: Metadata, version: Version | None) -> bool:
        same_version = parse_version(metadata.version) == version if version else bool(metadata.version)
        return same_version and canonicalize_name(metadata.name) == self._name


def _release(metadata: Metadata, source: str, yanked: object, response: Response, *notes: str) -> Release:
    if response.stale:
        when = datetime.fromtimestamp(response.fetched_at, UTC)
        notes += (f"The index could not be reached. This is a stale copy from {when:%Y-%m-%d %H:%M} UTC.",)
    return Release(metadata, source, bool(yanked), one_line(yanked, 200), response.stale, notes)


def _wheel_metadata(wheel: bytes) -> bytes:
    damage = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
    with contextlib.suppress(*damage), zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        for member in archive.infolist():
            # Only deflate is unpacked in bounded steps.
            bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if bounded and re.fullmatch(r"[^/]+\.dist-info/METADATA", member.filename):
                with archive.open(member) as file:
                    return file.read(MAX_METADATA_BYTES)
    return b""
