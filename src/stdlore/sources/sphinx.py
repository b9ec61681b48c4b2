"""Build a CPython checkout with Sphinx and our own configuration, and read what comes out."""

import contextlib
import json
import os
import queue
import re
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from stdlore.errors import SourceError
from stdlore.model import Provenance, Snapshot
from stdlore.sources.inventory import index_listings, read_inventory
from stdlore.sources.manual import manual_page, manual_slugs, on_pages
from stdlore.sources.offers import Workplace
from stdlore.text import printable, shorten

MISSING_EXAMPLES = "missing_examples"
"""The key in `Provenance.details` for how many included code files the checkout lacked."""

_PATIENCE_SECONDS = 600
_EXCEPTION = re.compile(r"\s*[\w.]*(?:Error|Exception)\b: .*")
_USE_HTML = "Build this version from its HTML instead: `--from archive`, or `--from PATH`."

_Line = tuple[subprocess.Popen[str], str | None]
"""A line of output from a shard, or None at its end."""


def configuration() -> Path:
    """build_index/ is inside the package in a wheel, and beside src/ in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "build_index" if (package / "build_index").is_dir() else package.parents[1] / "build_index"


def build_checkout(checkout: Path, provenance: Provenance, place: Workplace) -> Snapshot:
    out = place.folder / "json"
    out.mkdir()
    missing = _run_sphinx(checkout / "Doc", out, provenance.release, place)
    listings = read_inventory((out / "objects.inv").read_bytes())
    slugs = manual_slugs(listings)
    listings += index_listings(json.loads((out / "genindex.json").read_bytes()))
    pages = (manual_page(slug, json.loads((out / f"{slug}.fjson").read_bytes())["body"]) for slug in sorted(slugs))
    details = {MISSING_EXAMPLES: str(missing)} if missing else {}
    return Snapshot(replace(provenance, details=details), slugs, pages, on_pages(listings, slugs))


def _run_sphinx(doc: Path, out: Path, release: str, place: Workplace) -> int:
    """Follow the reports of build_index/harness/, and return how many examples were missing."""
    counts = Counter[str]()
    total = 0
    with contextlib.ExitStack() as stack:
        shards = [stack.enter_context(_shard(doc, out, release, n, place.cores)) for n in range(place.cores)]
        for kind, detail in _reports(shards):
            if kind == "fault":
                raise SourceError(f"Sphinx could not use all of the text: {_quoted(detail)}", _USE_HTML)
            if kind == "share":
                total += 2 * int(detail)  # Each page is read, then written.
                continue
            counts[kind] += 1
            if kind == "waiting" and counts[kind] == len(shards):
                _release(shards)
            place.progress("running Sphinx", counts["step"], total)
    return counts["missing"]


@contextlib.contextmanager
def _shard(doc: Path, out: Path, release: str, number: int, count: int) -> Iterator[subprocess.Popen[str]]:
    # -P keeps the working folder off sys.path. TMPDIR is where Sphinx leaves a log when it fails.
    command = [sys.executable, "-P", "-m", "sphinx", "-q", "-E", "--no-color", "-b", "json", "-c", configuration()]
    command += ["-D", f"shard={number}", "-D", f"shard_count={count}", doc, out]
    with subprocess.Popen(
        command,
        cwd=out,
        env={**os.environ, "CPYTHON_RELEASE": release, "TMPDIR": str(out), "PYTHONUTF8": "1"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _reports(shards: list[subprocess.Popen[str]]) -> Iterator[tuple[str, str]]:
    causes: dict[subprocess.Popen[str], str] = {}
    for shard, line in _lines(shards):
        if line is None:
            if status := shard.wait():
                cause = causes.get(shard, f"exit status {status}. It may have run out of memory or disk space.")
                raise SourceError(f"Sphinx stopped: {_quoted(cause)}")
        elif line.startswith("stdlore:"):
            kind, _, detail = line.removeprefix("stdlore:").partition(" ")
            yield kind, detail
        elif _EXCEPTION.match(line):
            causes[shard] = line


def _lines(shards: list[subprocess.Popen[str]]) -> Iterator[_Line]:
    lines: queue.SimpleQueue[_Line] = queue.SimpleQueue()
    for shard in shards:
        threading.Thread(target=_listen, args=(shard, lines), daemon=True).start()
    running = len(shards)
    while running:
        try:
            shard, line = lines.get(timeout=_PATIENCE_SECONDS)
        except queue.Empty:
            raise SourceError(f"Sphinx spent {_PATIENCE_SECONDS} seconds on one page.", _USE_HTML) from None
        running -= line is None
        yield shard, line


def _listen(shard: subprocess.Popen[str], lines: queue.SimpleQueue[_Line]) -> None:
    with contextlib.suppress(ValueError):  # The pipe is closed when the build is stopped.
        for line in shard.stdout or ():
            lines.put((shard, line))
    lines.put((shard, None))


def _release(shards: list[subprocess.Popen[str]]) -> None:
    for shard in shards:
        with contextlib.suppress(OSError):  # A shard that has died is reported when its output ends.
            assert shard.stdin is not None
            os.write(shard.stdin.fileno(), b"\n")


def _quoted(output: str) -> str:
    return shorten(printable(output.strip()), 300).rstrip(".") + "."
