"""Kills, a full disk and a second build leave the docsets answering, and nothing else behind."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from stdlore.build import build_index

posix = pytest.mark.skipif(os.name == "nt", reason="needs signals, ps and resource limits")


@pytest.fixture
def earlier(mirror, git_source):
    mirror.add("3.15.1")
    assert build_index("3.15", "archive").ok


def start(*arguments, **options):
    command = [sys.executable, "-m", "stdlore", "build-index", "--versions", "3.15", *arguments]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options)


def processes(marker, parent=None):
    """The ids of the processes whose command line holds `marker`."""
    listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,ppid=,args="], encoding="utf-8", errors="replace")
    rows = (line.split(None, 2) for line in listing.splitlines() if str(marker) in line)
    return [pid for pid, ppid, _ in rows if parent in {None, int(ppid)}]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.03)


@posix
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_stopping_during_sphinx(earlier, home, answer, litter, how):
    with start("--from", "git", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as build:
        eventually(lambda: processes("shard=0", parent=build.pid))
        build.send_signal(getattr(signal, how))
        assert "Traceback" not in build.communicate()[1]
    eventually(lambda: not processes(home))
    assert "as of 3.15.1" in answer("3.15")
    assert bool(litter()) == (how == "SIGKILL")
    assert build_index("3.15", "archive").versions[0].state == "current"
    assert litter() == []


@posix
def test_a_sphinx_process_that_is_killed_fails_the_version(earlier, home, answer, litter):
    with start("--from", "git") as build:
        eventually(lambda: processes("shard=0", parent=build.pid))
        os.kill(int(processes("shard=0", parent=build.pid)[0]), signal.SIGKILL)
        assert "It may have run out of memory" in build.communicate()[0]
    assert "as of 3.15.1" in answer("3.15")
    assert (processes(home), litter()) == ([], [])


@posix
def test_git_and_its_helpers_die_with_the_build(mirror, monkeypatch):
    mirror.routes["/slow.git/info/refs"] = lambda _request: str(mirror.stopped.wait())
    monkeypatch.setenv("STDLORE_CPYTHON_GIT", f"{mirror.url}/slow.git")
    with start("--from", "git") as build:
        eventually(lambda: mirror.requests)
        assert processes(f"{mirror.url}/slow.git")
        build.kill()
    eventually(lambda: not processes(f"{mirror.url}/slow.git"))


@posix
@pytest.mark.parametrize(("source", "room"), [("archive", 100), ("archive", 8000), ("git", 8000)])
def test_a_disk_that_takes_no_more(earlier, mirror, answer, litter, source, room):
    import resource

    mirror.add("3.15.2")
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))  # noqa: E731
    with start("--from", source, preexec_fn=limit, env={**os.environ, "PYTHONDONTWRITEBYTECODE": "1"}) as build:
        report, errors = build.communicate()
    assert build.returncode == 2
    assert "File too large" in report or "disk" in report
    assert "Traceback" not in errors
    assert "as of 3.15.1" in answer("3.15")
    assert litter() == []


def test_a_failure_on_a_full_disk_names_the_disk_and_tries_no_other_source(mirror, monkeypatch):
    mirror.add("3.15.1", b"what was left of a download")
    monkeypatch.setattr(shutil, "disk_usage", lambda _folder: SimpleNamespace(free=0))
    last = build_index("3.15").versions[0].attempts[-1]
    assert (last.origin, "Free some disk space" in last.problem) == ("archive", True)


def test_a_second_build_waits_and_then_finds_the_work_done(mirror, litter):
    mirror.add("3.15.1")
    indexing, waiting = threading.Event(), threading.Event()

    def watch(_version, stage, *_):
        if stage.startswith("waiting"):
            waiting.set()
        elif stage == "indexing":
            indexing.set()
            assert waiting.wait(60)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(build_index, "3.15", "archive", watch=watch)
        assert indexing.wait(60)
        second = build_index("3.15", "archive", watch=watch)
    assert [run.versions[0].state for run in (first.result(), second)] == ["built", "current"]
    assert litter() == []
