"""Reading a bundle, which may come from anyone."""

import contextlib
import gzip
import hashlib
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import TypeAdapter

from stdlore.bundles import format as bundle
from stdlore.bundles.format import About
from stdlore.errors import SourceError, UsageError
from stdlore.model import Listing, Page

T = TypeVar("T")

_NEW_COPY = "Nothing was imported. Copy or export it again."


class Part(NamedTuple):
    """One docset of a bundle. Its pages must be read before the next part is asked for."""

    about: About
    listings: list[Listing]
    pages: Iterator[Page]


def read_parts(file: Path) -> Generator[Part, None, None]:
    """The checksum is verified after the last part, so nothing may be trusted before this generator ends."""
    if not file.is_file():
        raise UsageError(f"{file} is not a file.", "Name one that `stdlore export` wrote.")
    with _failures(file), gzip.open(file) as stream:
        reader = _Reader(file, stream)
        for _ in range(reader.start()):
            about = reader.record(bundle.ABOUT)
            listings = [Listing(*reader.record(bundle.LISTING)) for _ in range(about.listings)]
            pages = reader.pages(about.pages)
            yield Part(about, listings, pages)
            for _ in pages:
                pass
        reader.finish()


class _Reader:
    def __init__(self, file: Path, stream: gzip.GzipFile) -> None:
        self._file, self._stream = file, stream
        self._digest = hashlib.sha256()
        self._limit = min(bundle.MAX_BYTES, max(bundle.FREE_BYTES, bundle.MAX_EXPANSION * file.stat().st_size))
        self._size = 0

    def start(self) -> int:
        """The number of docsets."""
        try:
            first = self._counted(self._stream.readline(40))
        except gzip.BadGzipFile:
            first = b""
        number = first.removeprefix(bundle.MAGIC).strip()
        if not (first.startswith(bundle.MAGIC) and number.isdigit()):
            cure = "Name a file that `stdlore export` wrote. For an archive of docs, use `build-index --from` or `add`."
            raise UsageError(f"{self._file} is not a stdlore bundle.", cure)
        if int(number) > bundle.FORMAT:
            problem = f"{self._file} has format {int(number)}, and this stdlore reads up to {bundle.FORMAT}."
            raise SourceError(problem, "Upgrade stdlore.")
        return self.record(bundle.COUNT)

    def record(self, kind: TypeAdapter[T]) -> T:
        line = self._counted(self._stream.readline(bundle.MAX_LINE_BYTES))
        if not line.endswith(b"\n"):
            raise ValueError(f"a record is cut short, or longer than {bundle.MAX_LINE_BYTES:,} bytes")
        return kind.validate_json(line, strict=True)

    def pages(self, count: int) -> Iterator[Page]:
        with _failures(self._file):  # These are read from the consumer's frame, outside that of `read_parts`.
            for _ in range(count):
                slug, media, url, size = self.record(bundle.PAGE)
                yield Page(slug, media, self._counted(self._stream.read(size)).decode(), url)

    def finish(self) -> None:
        if self._stream.read(100) != f"{self._digest.hexdigest()}\n".encode():
            raise ValueError("its checksum does not match")

    def _counted(self, data: bytes) -> bytes:
        self._size += len(data)
        if self._size > self._limit:
            raise SourceError(f"{self._file} unpacks to more than its limit of {self._limit >> 20} MB.", _NEW_COPY)
        self._digest.update(data)
        return data


@contextlib.contextmanager
def _failures(file: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise SourceError(f"{file} is damaged ({bundle.complaint(error)}).", _NEW_COPY) from error
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SourceError(f"{file} is damaged or cut short.", _NEW_COPY) from error
    except OSError as error:
        raise SourceError(f"{file} could not be read: {error.strerror}.") from error
