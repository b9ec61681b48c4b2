"""Unpack a zip or tar that may be cut short or hostile."""

import bz2
import gzip
import io
import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, Any, NamedTuple

from stdlore.errors import SourceError

MAX_FILES = 100_000
MAX_DEPTH = 64
MAX_BYTES = 2 * 2**30
MAX_RATIO = 200
"""How many times its own size an archive may grow to, once it is past `SMALL_BYTES`."""
SMALL_BYTES = 64 * 2**20

_MAX_HEADER = 4 * 2**20
_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7zXZ": lzma.open}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, RuntimeError)


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | None] | None
    """None for a folder, link or device."""


def unpack(archive: Path, target: Path, wanted: Callable[[str], bool] = lambda name: True) -> None:
    """Write the archive's regular files under `target`, which the caller owns. Links and devices are left out."""
    try:
        for member in _within_limits(archive):
            path = target.joinpath(*_safe_parts(member.name, archive))
            if member.open and wanted(member.name):
                _write(member.open(), path)
    except (*_DAMAGE, OSError) as error:
        # The decompressors report bad data as an OSError too, but without an error number.
        if isinstance(error, OSError) and error.errno:
            raise SourceError(
                f"Could not unpack {archive.name}: {error.strerror}.", f"Check the free space and rights at {target}."
            ) from error
        raise _refusal(archive, f"is damaged, cut short, or not a zip or tar archive ({error})") from error


def _within_limits(archive: Path) -> Iterator[_Member]:
    room = limit = min(MAX_BYTES, max(SMALL_BYTES, MAX_RATIO * archive.stat().st_size))
    for count, member in enumerate(_members(archive), 1):
        room -= member.size
        if room < 0 or member.size < 0:
            raise _refusal(archive, f"expands past the limit of {limit >> 20} MB")
        if count > MAX_FILES:
            raise _refusal(archive, f"holds more than {MAX_FILES:,} files")
        yield member


def _members(archive: Path) -> Iterator[_Member]:
    with archive.open("rb") as file:
        magic = file.read(8)
    if magic.startswith(b"PK"):
        return _zip_members(archive)
    return _tar_members(archive, next((how for mark, how in _DECOMPRESSORS.items() if magic.startswith(mark)), open))


def _zip_members(archive: Path) -> Iterator[_Member]:
    with zipfile.ZipFile(archive) as opened:
        for info in opened.infolist():
            # zipfile bounds the output of no other method.
            if info.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise _refusal(archive, "is compressed with another method than deflate")
            regular = not info.is_dir() and not stat.S_ISLNK(info.external_attr >> 16)
            yield _Member(info.filename, info.file_size, partial(opened.open, info) if regular else None)


def _tar_members(archive: Path, decompress: Callable[..., Any]) -> Iterator[_Member]:
    with decompress(archive, "rb") as stream, tarfile.TarFile(fileobj=(reader := _ShortReads(stream))) as opened:
        for info in opened:
            reader.room = MAX_BYTES
            yield _Member(info.name, info.size, partial(opened.extractfile, info) if info.isfile() else None)
            reader.room = _MAX_HEADER
        # tarfile takes the end of the data for the end of the archive. A whole one ends in blocks of zeros,
        # and reading on to them also makes the decompressor check its sum.
        rest = reader.read(reader.room)
        if not rest or rest.strip(b"\0"):
            raise EOFError("its end is missing")


class _ShortReads(io.BufferedReader):
    """tarfile keeps an extended header whole, whatever size it claims. Newer Pythons read it in pieces."""

    room = _MAX_HEADER
    """How much more may be read."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is None or not 0 <= size <= self.room:
            raise tarfile.ReadError("a header is too large")
        self.room -= size
        return super().read(size)


def _safe_parts(name: str, archive: Path) -> tuple[str, ...]:
    # Windows' rules are the wider ones: both slashes divide, and any part may name a drive.
    path = PureWindowsPath(name)
    if path.anchor or any(part.rstrip(" ") == ".." or PureWindowsPath(part).drive for part in path.parts):
        raise _refusal(archive, f"holds a path that leads outside its folder, {name[:100]!r}")
    if len(path.parts) > MAX_DEPTH:
        raise _refusal(archive, f"nests folders more than {MAX_DEPTH} deep")
    return path.parts


def _write(source: IO[bytes] | None, path: Path) -> None:
    assert source is not None
    path.parent.mkdir(parents=True, exist_ok=True)
    with source, path.open("wb") as file:
        shutil.copyfileobj(source, file)


def _refusal(archive: Path, fault: str) -> SourceError:
    return SourceError(f"{archive.name} {fault}.", "Get a new copy from a source that you trust.")
