"""Load and faults at once: many clients call real servers on loopback while their files are changed and damaged.

usage: python benchmarks/soak.py DOCSETS_FOLDER [--calls 50000] [--http 32] [--stdio 8] [--seconds 1800]

The folder is copied and reindexed. Each answer must equal the one that the library gave before any load or fault. The
exit status is 1 after a wrong answer, a crash, a hang, a slow call that blocks others, or memory that keeps growing.
"""

import argparse
import contextlib
import http.client
import itertools
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, NamedTuple

from soak_clients import LEGACY, MODERN, HttpClient, Json, StdioClient
from soak_faults import CHANGING, Faults

from stdlore.api import Library
from stdlore.errors import StdloreError
from stdlore.model import PYTHON

SAMPLES = 20
WARM_CALLS = 2000
"""Memory is judged only for a server that made this many calls, since its bounded caches fill during the first."""
MOST_GROWTH = 1.10
BLOCKED_SHARE = 0.75
"""A blocked call waits for all of the slow one. Any call waits while Python parses the program, for up to half."""
CODE = "import imp, asyncio, itertools\nasyncio.TaskGroup()\nitertools.batched([], 2, strict=True)\n"
SLOW_CODE = "import os\n" + "".join(f"def f{n}(a):\n    return os.path.join(a, str(len(a)))\n" for n in range(15_000))

Client = HttpClient | StdioClient


class Case(NamedTuple):
    tool: str
    arguments: Json
    right: dict[bool, Json]
    """By whether the server is local. Empty for the source that keeps changing."""


def make_cases(count: int, seed: int) -> list[Case]:
    chance, libraries = random.Random(seed), {local: Library(local=local) for local in (True, False)}
    docsets = libraries[False].catalog.docsets(PYTHON)
    names = sorted({name for docset in docsets for name in docset.names("py:*")})
    cases = []
    for name in chance.choices(names, k=count):
        docset = chance.choice(docsets)
        version = {"version": docset.version}
        tool, arguments = chance.choice(
            [
                *[("get_docs", {"slug": name} | version)] * 3,
                ("get_docs", {"slug": chance.choice(docset.slugs()), "outline": chance.random() < 0.5} | version),
                ("search_docs", {"query": name} | version),
                *[
                    (
                        "search_docs",
                        {"query": docset.place(chance.choice(docset.pages()).last).summary or name} | version,
                    )
                ]
                * 2,
                ("compare_versions", {"symbol": name}),
                ("whatsnew_for_version", {"module": name.partition(".")[0]} | version),
                ("check_code", {"code": f"{CODE}import {name.partition('.')[0]}\n{name}\n", "python": "3.10-3.14"}),
            ]
        )
        right = {local: _answer(library, tool, arguments) for local, library in libraries.items()}
        cases.append(Case(tool, arguments, right))
    changing = [("get_docs", {"slug": "news"}), ("search_docs", {"query": "edition of the news"})]
    return cases + [Case(tool, given | {"source": CHANGING}, {}) for tool, given in changing] * (count // 20)


def _answer(library: Library, tool: str, arguments: Json) -> Json:
    try:
        return getattr(library, tool)(**arguments).to_dict()
    except StdloreError as error:
        return {"refusal": str(error)}


class Soak:
    def __init__(self, options: argparse.Namespace, servers: list[subprocess.Popen[bytes]]) -> None:
        self._options, self._servers = options, servers
        self._cases, self._faults = make_cases(options.cases, options.seed), Faults(options.seed)
        self._numbers, self._over = itertools.count(), threading.Event()
        self._until = time.monotonic() + options.seconds
        self._seconds: list[float] = []
        self._calls: Counter[Client] = Counter()
        self._memory: list[list[int]] = []
        self.problems: list[str] = []

    def run(self, clients: list[Client]) -> Json:
        started = time.monotonic()
        with ThreadPoolExecutor(len(clients) + 2) as pool:
            strikes = pool.submit(self._repeat, self._faults.strike, self._options.pause)
            rebuilds = pool.submit(self._repeat, self._faults.rebuild_manual, 20 * self._options.pause)
            try:
                list(pool.map(self._call_until_done, clients))
            finally:
                self._over.set()
            seconds = time.monotonic() - started
        if len(self._seconds) < self._options.calls:
            self.problems.append(f"only {len(self._seconds)} calls were answered")
        strikes.result()
        cuts = statistics.quantiles(self._seconds, n=100)
        return {
            "calls": len(self._seconds),
            "seconds": round(seconds, 1),
            "refusals among the right answers": sum("refusal" in case.right.get(True, {}) for case in self._cases),
            "ms": {"p50": _ms(cuts[49]), "p99": _ms(cuts[98]), "max": _ms(max(self._seconds))},
            "faults": dict(self._faults.done, rebuild_manual=rebuilds.result()),
            "megabytes": self._judge_memory(clients),
        }

    def _repeat(self, act: Callable[[], None], pause: float) -> int:
        count = 0
        while not self._over.wait(pause if count else 0):
            act()
            count += 1
        return count

    def _call_until_done(self, client: Client) -> None:
        while (number := next(self._numbers)) < self._options.calls and time.monotonic() < self._until:
            if number % max(1, self._options.calls // SAMPLES) == 0:
                self._memory.append([_megabytes(server) for server in self._servers])
            case = random.Random(f"{self._options.seed} {number}").choice(self._cases)
            since, started = self._faults.settled, time.monotonic()
            try:
                answer = client.call(case.tool, case.arguments)
            except (OSError, ValueError, http.client.HTTPException) as error:
                self.problems.append(f"no answer to {case.tool} {case.arguments}: {error!r}")
                return
            self._seconds.append(time.monotonic() - started)
            self._calls[client] += 1
            if not (answer == case.right[client.local] if case.right else self._faults.could_answer(since, answer)):
                self.problems.append(f"{case.tool} {case.arguments} gave {_unexpected(answer, case, client)}")

    def _judge_memory(self, clients: list[Client]) -> dict[str, list[int]]:
        """Each server's last quarter against the one before."""
        series = [list(samples) for samples in zip(*self._memory, strict=True)]
        calls = [sum(self._calls[c] for c in clients if not c.local), *(self._calls[c] for c in clients if c.local)]
        quarter = max(1, len(self._memory) // 4)
        for number, (samples, count) in enumerate(zip(series, calls, strict=True)):
            if count >= WARM_CALLS and max(samples[-quarter:]) > MOST_GROWTH * max(samples[:-quarter]):
                self.problems.append(f"the memory of server {number} keeps growing: {samples}")
        return {"http": series[0], "largest stdio": list(map(max, zip(*series[1:], strict=True)))}


def _unexpected(answer: Json, case: Case, client: Client) -> str:
    right = case.right.get(client.local, {})
    differing = {key: answer.get(key) for key in answer | right if answer.get(key) != right.get(key)}
    return f"{str(differing)[:400]} for {str({key: right.get(key) for key in differing})[:400]}"


def beside_a_slow_call(slow: Client, quick: Client) -> Json:
    """How one server's other calls fare while it checks a long program."""
    waits = []
    with ThreadPoolExecutor(1) as pool:
        started = time.monotonic()
        long_call = pool.submit(slow.call, "check_code", {"code": SLOW_CODE, "python": "3.13"})
        while not long_call.done():
            asked = time.monotonic()
            quick.call("status", {})
            waits.append(time.monotonic() - asked)
    report = {"slow_ms": _ms(time.monotonic() - started), "others_answered": len(waits), "longest_ms": _ms(max(waits))}
    return report | {
        "blocked": "findings" not in long_call.result() or report["longest_ms"] > BLOCKED_SHARE * report["slow_ms"]
    }


@contextlib.contextmanager
def server(log: IO[bytes], *options: str) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "stdlore", "serve", *options]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def soak(options: argparse.Namespace) -> Json:
    with contextlib.ExitStack() as stack:
        log = stack.enter_context(Path("log").open("ab"))
        servers = [stack.enter_context(server(log, "--http", "--port", "0"))]
        servers += [stack.enter_context(server(log)) for _ in range(options.stdio)]
        run, url = Soak(options, servers), _announced(servers[0])
        local = [StdioClient(process) for process in servers[1:]]
        report = run.run([*(HttpClient(url, (MODERN, LEGACY)[n % 2]) for n in range(options.http)), *local])
        if options.slow_call:
            pairs = {"http": (HttpClient(url, MODERN), HttpClient(url, MODERN)), "stdio": (local[0], local[0])}
            report["slow call"] = {name: beside_a_slow_call(*pair) for name, pair in pairs.items()}
            run.problems += [
                f"a slow call blocks {name}" for name, slow in report["slow call"].items() if slow["blocked"]
            ]
        run.problems += [f"server {n} ended" for n, process in enumerate(servers) if process.poll() is not None]
    if "Traceback" in (logged := Path("log").read_text(encoding="utf-8")):
        run.problems.append(logged[logged.index("Traceback") :][:4000])
    return report | {"problems": len(run.problems), "examples": list(dict.fromkeys(run.problems))[-20:]}


def _announced(process: subprocess.Popen[bytes]) -> str:
    while process.poll() is None:
        if urls := [word for word in Path("log").read_text(encoding="utf-8").split() if word.endswith("/mcp")]:
            return urls[0]
        time.sleep(0.1)
    raise SystemExit(Path("log").read_text(encoding="utf-8"))


def _megabytes(process: subprocess.Popen[bytes]) -> int:
    """0 where there is no /proc."""
    try:
        return int(Path(f"/proc/{process.pid}/statm").read_bytes().split()[1]) * os.sysconf("SC_PAGE_SIZE") >> 20
    except OSError:
        return 0


def _ms(seconds: float) -> int:
    return round(seconds * 1000)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("docsets", type=Path)
    for name, default in {"calls": 50_000, "http": 32, "stdio": 8, "seconds": 1800, "cases": 1000, "seed": 1}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--pause", type=float, default=1, help="seconds between faults")
    parser.add_argument("--slow-call", action=argparse.BooleanOptionalAction, default=True)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copytree(options.docsets, Path(folder, "home/docsets"), ignore=shutil.ignore_patterns(".*"))
        os.environ.update(STDLORE_HOME=str(Path(folder, "home")), STDLORE_OFFLINE="1")
        with contextlib.chdir(folder):
            if not (reindexed := Library().reindex()).ok:  # So that no rebuild during the run changes an answer.
                raise SystemExit(str(reindexed))
            report = soak(options)
    for name, value in report.items():
        print(f"{name}: {json.dumps(value, indent=1 if name == 'examples' else None)}")
    return 1 if report["problems"] else 0


if __name__ == "__main__":
    sys.exit(main())
