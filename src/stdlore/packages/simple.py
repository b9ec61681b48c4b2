"""A project's page in the Simple API, in its JSON form (PEP 691) or its HTML form (PEP 503)."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote, urldefrag, urljoin

from packaging.utils import parse_sdist_filename, parse_wheel_filename
from packaging.version import Version

from stdlore.errors import SourceError
from stdlore.net.response import Response

ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"

_ATTRIBUTES = ("requires-python", "yanked", "core-metadata", "dist-info-metadata")


class File(NamedTuple):
    url: str
    version: Version
    is_wheel: bool
    has_metadata: bool
    size: int
    requires_python: object
    yanked: object
    """False, True, or the reason."""


def read_files(page: Response) -> list[File]:
    entries = _json_entries(page) if page.media_type.endswith("json") else _html_entries(page)
    return [file for entry in entries if (file := _file(entry, page.url))]


def newest(files: list[File]) -> Version:
    """As the JSON API chooses: a release that is not yanked, then one that is final, then the highest."""
    return max(files, key=lambda file: (not file.yanked, not file.version.is_prerelease, file.version)).version


def _json_entries(page: Response) -> list[dict[str, Any]]:
    document = page.json()
    entries = document.get("files") if isinstance(document, dict) else None
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def _html_entries(page: Response) -> Iterator[dict[str, Any]]:
    from stdlore.readers.parsing import parse_untrusted

    try:
        anchors = parse_untrusted(page.text).css("a[href]")
    except SourceError:  # No list of files is past the readers' limits.
        return
    for anchor in anchors:
        attributes = anchor.attributes
        url = attributes["href"] or ""
        # An attribute without a value is true, but an empty requires-python is not a string and so reads as absent.
        entry = {name: attributes[f"data-{name}"] or True for name in _ATTRIBUTES if f"data-{name}" in attributes}
        yield {**entry, "url": url, "filename": unquote(url.partition("#")[0].partition("?")[0].rpartition("/")[2])}


def _file(entry: Mapping[str, Any], base: str) -> File | None:
    """None for an egg, an installer, or a version from before PEP 440."""
    filename = str(entry.get("filename"))
    is_wheel = filename.endswith(".whl")
    try:
        version = (parse_wheel_filename if is_wheel else parse_sdist_filename)(filename)[1]
        url = urldefrag(urljoin(base, str(entry.get("url")))).url
    except ValueError:
        return None
    has_metadata = entry.get("core-metadata", entry.get("dist-info-metadata")) not in (None, False, "false")
    size = entry["size"] if isinstance(entry.get("size"), int) else 0
    return File(url, version, is_wheel, has_metadata, size, entry.get("requires-python"), entry.get("yanked", False))
