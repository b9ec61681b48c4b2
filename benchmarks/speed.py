"""Time every tool and command, on small and large inputs, beside the peer where it has the feature.

    STDLORE_HOME=HOME python benchmarks/speed.py [--peer 'COMMAND'] [--html FOLDER]

HOME holds the Python docsets, 3.11 and 3.13 among them. It is copied and left as it is. Give the peer the same
versions and an empty result cache. FOLDER is one version's HTML manual, for the commands that build and crawl.
No call is made twice, so no figure is that of a result-cache hit. Run it on an idle machine.
"""

import argparse
import itertools
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from soak_clients import StdioClient
from speed_work import BARE_COMMAND, ONE_TOOL_SERVER, PEER_TOOLS, quick_commands, slow_commands, tool_calls

from stdlore import settings

STDLORE = [sys.executable, "-m", "stdlore"]
RUNS = 15


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", type=shlex.split)
    parser.add_argument("--html", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        shutil.copytree(settings.data_dir(), home, ignore=shutil.ignore_patterns("results"))
        os.environ |= {"STDLORE_HOME": str(home), "VIRTUAL_ENV": sys.prefix}  # Our packages are the installed ones.
        servers = {"stdlore": [*STDLORE, "serve"]} | ({"peer": options.peer} if options.peer else {})
        time_tools(servers)
        time_start_up(servers | {"a one-tool server": [sys.executable, "-c", ONE_TOOL_SERVER]})
        time_quick_commands(home)
        time_slow_commands(Path(folder), options.html)


@contextmanager
def running(command: list[str]) -> Iterator[tuple[StdioClient, int]]:
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            yield StdioClient(process), process.pid
        finally:
            process.terminate()


def time_tools(commands: dict[str, list[str]]) -> None:
    heads("tool", "calls", "p50 ms", "p95 ms", "peer p50", "peer p95", "ratio p50", "ratio p95")
    with ExitStack() as stack:
        servers, pids = zip(*(stack.enter_context(running(command)) for command in commands.values()), strict=True)
        for label, calls in tool_calls().items():
            tool = label.partition(",")[0]
            ours, *peer = (time_calls(server, tool, calls) for server in servers[: 1 + (label in PEER_TOOLS)])
            beside = [*peer[0], *(f"{a / b:.1f}x" for a, b in zip(peer[0], ours, strict=True))] if peer else [""] * 4
            row(label, len(calls), *ours, *beside)
        if (status := Path(f"/proc/{pids[0]}/status")).exists():
            peak = next(line for line in status.read_text(encoding="utf-8").splitlines() if line.startswith("VmHWM"))
            print(f"\nThe server's peak memory: {int(peak.split()[1]) / 1000:.0f} MB")


def time_calls(server: StdioClient, tool: str, calls: list[dict]) -> tuple[float, float]:
    times, refused = [], 0
    for arguments in calls:
        started = time.perf_counter()
        answer = server.call(tool, arguments)
        times.append(1000 * (time.perf_counter() - started))
        refused += "refusal" in answer or "crash" in answer
    if refused > len(calls) / 2:
        sys.exit(f"{tool} refused most calls, so its times mean nothing: {answer}")
    cuts = statistics.quantiles(times, n=20, method="inclusive")
    return cuts[9], cuts[18]


def time_start_up(commands: dict[str, list[str]]) -> None:
    heads("start to tools/list", "ms")
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _, (name, command) in itertools.product(range(RUNS), commands.items()):
        started = time.perf_counter()
        with running(command) as (server, _):
            server.request("tools/list", {})
            times[name].append(1000 * (time.perf_counter() - started))
    for name, runs in times.items():
        row(name, statistics.median(runs))


def time_quick_commands(home: Path) -> None:
    heads("command", "ms", "times a bare typer command")
    for arguments in quick_commands():
        pairs = []
        for _ in range(RUNS):
            shutil.rmtree(home / "cache/results", ignore_errors=True)
            pairs.append((run([*STDLORE, *arguments]), run([sys.executable, "-c", BARE_COMMAND, "x"])))
        ours, bare = map(statistics.median, zip(*pairs, strict=True))
        row(f"`{shown(arguments)}`", 1000 * ours, f"{ours / bare:.2f}")


def time_slow_commands(folder: Path, html: Path | None) -> None:
    heads("command", "s")
    for arguments in slow_commands(folder, html):
        row(f"`{shown(arguments)}`", run([*STDLORE, *arguments]))


def run(command: list) -> float:
    started = time.perf_counter()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode not in {0, 1} or "Traceback" in done.stderr:
        sys.exit(f"{command} failed: {done.stderr}")
    return time.perf_counter() - started


def shown(arguments: Iterable[str | Path]) -> str:
    return shlex.join(item.name if isinstance(item, Path) else item for item in arguments)


def heads(*names: str) -> None:
    print()
    row(*names)
    print("|" + "---|" * len(names))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


if __name__ == "__main__":
    main()
