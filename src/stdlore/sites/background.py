"""Running a job in a process of its own, which outlives the server that started it."""

import contextlib
import os
import sys
import threading
import time

from stdlore.errors import SourceError, StdloreError, UsageError
from stdlore.processes import start_detached
from stdlore.results.sites import Crawl
from stdlore.sites import jobs
from stdlore.sites.opening import Job
from stdlore.sites.run import run
from stdlore.store.catalog import Catalog

MAX_RUNNING = 4
WAIT_SECONDS = 45
"""Desktop clients end a tool call after about a minute."""
GLANCE_SECONDS = 1.0
"""Long enough for most wrong addresses to fail."""

_STARTED = b"started\n"
_starting = threading.Lock()


def start(job: Job, wait: bool) -> Crawl:
    """Start a job, unless its source is being crawled already, and say how it is doing."""
    files = jobs.JobFiles(job.plan.name)
    with _starting:
        record = files.read()
        if record is None or record.crawl.state != "running":
            _spawn(job)
        elif job.page or record.plan.location != job.plan.location:
            raise UsageError(f"{files.name} is being crawled from {record.plan.location}", "Try again when it is done.")
    crawl = _follow(files, wait)
    if crawl.state == "failed":
        raise SourceError(crawl.error or "")
    if crawl.state == "running":
        return crawl.model_copy(update={"note": "It goes on in the background; `status` shows its progress."})
    return crawl


def _follow(files: jobs.JobFiles, wait: bool) -> Crawl:
    until = time.monotonic() + (WAIT_SECONDS if wait else GLANCE_SECONDS)
    while record := files.read():
        crawl = record.crawl
        if crawl.state != "running" or time.monotonic() > until or (crawl.version and not wait):
            return crawl
        time.sleep(0.03)
    raise SourceError(f"{files.name} was removed while it was being crawled.")


def _spawn(job: Job) -> None:
    if sum(crawl.state == "running" for crawl in jobs.crawls()) >= MAX_RUNNING:
        raise UsageError(f"{MAX_RUNNING} crawls are running, which is the limit.", "Try again when one is done.")
    process = start_detached(__name__, piped=True)
    assert process.stdin and process.stdout
    with process.stdout:
        with contextlib.suppress(OSError), process.stdin:  # A pipe, since any process can read another's arguments.
            process.stdin.write(job.model_dump_json().encode())
        answer = process.stdout.readline()
    if answer != _STARTED:
        raise SourceError(answer.decode(errors="replace").strip() or "The crawl's process did not start.")


def _main() -> None:
    """Answer on standard output once, when the job has its lock or cannot have it."""

    def answer(line: bytes) -> None:
        os.write(1, line)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    job, told = Job.model_validate_json(sys.stdin.buffer.read()), threading.Event()

    def watch(_: Crawl) -> None:
        if not told.is_set():
            told.set()
            answer(_STARTED)

    try:
        run(Catalog(), job, watch)
    except jobs.BusyError:
        answer(_STARTED)
    except StdloreError as error:
        answer(str(error).encode(errors="replace"))


if __name__ == "__main__":
    _main()
