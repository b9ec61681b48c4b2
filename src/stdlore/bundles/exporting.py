"""Writing a bundle."""

import gzip
import hashlib
import json
import os
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit, urlunsplit

from pydantic import TypeAdapter

from stdlore.bundles import format as bundle
from stdlore.errors import StoreError, UsageError
from stdlore.model import Snapshot
from stdlore.results.bundles import Carried, Export
from stdlore.store.docset import Docset


def export_docsets(docsets: Sequence[Docset], file: Path) -> Export:
    file = file.expanduser()
    try:
        _refuse_to_overwrite(file)
        _write(file, _records(docsets))
        size = file.stat().st_size
    except OSError as error:
        raise StoreError(f"{file} could not be written: {error.strerror}.") from error
    except ValueError as error:
        raise StoreError(f"A docset is past what a bundle can hold ({bundle.complaint(error)}).") from error
    return Export(file=str(file), bytes=size, docsets=list(map(_carried, docsets)))


def _refuse_to_overwrite(file: Path) -> None:
    """Only an earlier bundle, or an empty file, is replaced."""
    if not file.exists() or (file.is_file() and not file.stat().st_size):
        return
    try:
        if file.is_file():
            with gzip.open(file) as stream:
                if stream.read(len(bundle.MAGIC)) == bundle.MAGIC:
                    return
    except (gzip.BadGzipFile, EOFError, zlib.error):
        pass
    raise UsageError(f"{file} exists and is not a bundle.", "Name another file with --output.")


def _write(file: Path, records: Iterable[bytes]) -> None:
    draft, digest = file.with_name(f".{file.name}.{os.getpid()}.part"), hashlib.sha256()
    try:
        with draft.open("wb") as raw:
            with gzip.GzipFile("", "wb", 5, raw, mtime=0) as stream:
                for record in records:
                    digest.update(record)
                    stream.write(record)
                stream.write(f"{digest.hexdigest()}\n".encode())
            raw.flush()
            os.fsync(raw)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _records(docsets: Sequence[Docset]) -> Iterator[bytes]:
    yield b"%s%d\n" % (bundle.MAGIC, bundle.FORMAT)
    yield _line(bundle.COUNT, len(docsets))
    for docset in docsets:
        snapshot = docset.snapshot()
        listings = [_line(bundle.LISTING, listing) for listing in snapshot.listings]
        yield _line(bundle.ABOUT, _about(snapshot, docset.built_at, len(listings)))
        yield b"".join(listings)
        for page in snapshot.pages:
            body = page.body.encode()
            yield _line(bundle.PAGE, (page.slug, page.media, _public(page.url, page.slug), len(body))) + body


def _line(kind: TypeAdapter[Any], value: object) -> bytes:
    """Held to the importer's rules, so that what is exported can be imported."""
    line = json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"
    if len(line) > bundle.MAX_LINE_BYTES:
        raise ValueError(f"a record is longer than {bundle.MAX_LINE_BYTES:,} bytes")
    kind.validate_json(line)
    return line


def _about(snapshot: Snapshot, built_at: str, listings: int) -> dict[str, Any]:
    """Location and details stay behind: they hold this machine's paths, and its permissions to fetch."""
    fields = {
        name: getattr(snapshot.provenance, name) for name in ("source", "version", "release", "licence", "partial")
    }
    counts = {"pages": len(snapshot.slugs), "listings": listings}
    return fields | {"base_url": _public(snapshot.provenance.base_url), "built_at": built_at} | counts


def _public(url: str, slug: str = "") -> str:
    """Without credentials, which a query may hold too. Only the parameters that name the page stay."""
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https"):
        return ""
    named = slug.partition("?")[2].split("&")
    query = "&".join(pair for pair in parts.query.split("&") if pair.startswith("title=") or unquote(pair) in named)
    return urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, query, ""))


def _carried(docset: Docset) -> Carried:
    release, licence = docset.provenance.release, docset.provenance.licence
    return Carried(
        label=docset.label, state="exported", release=release, pages=docset.page_count, licence=licence or None
    )
