"""Time `stdlore check` beside vermin, on the same files and the same cores, and a warm `check_code`.

    python benchmarks/check_speed.py --vermin PATH/TO/vermin FOLDER...

STDLORE_HOME must hold built docsets. Limit the cores for both with `taskset`. POSIX only.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from stdlore import settings
from stdlore.api import Library
from stdlore.sources.capacity import cores

SNIPPET_LINES = 200


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--vermin", default="vermin")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    sources = [
        path.read_text(encoding="utf-8") for folder in arguments.folders for path in sorted(folder.rglob("*.py"))
    ]
    print(f"{len(sources):,} files, {sum(source.count(chr(10)) for source in sources):,} lines")
    compare(arguments.folders, arguments.vermin, arguments.runs)
    time_snippets(sources)


def compare(folders: list[Path], vermin: str, runs: int) -> None:
    ours = [sys.executable, "-m", "stdlore", "check", "--python", "3.10-3.14", *folders]
    theirs = [vermin, "--quiet", "--no-tips", f"--processes={cores()}", *folders]
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(settings.data_dir() / "docsets", Path(home, "docsets"))
        cold = run(ours, home)
        pairs = [(run(ours, home), run(theirs, home)) for _ in range(runs)]
    warm, baseline = (Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*pairs, strict=True))
    print(f"| {cores()} cores | wall s | CPU s | largest process, MB | speed-up |\n|---|---|---|---|---|")
    for name, cost in {"vermin": baseline, "stdlore check": warm, "the same, with an empty cache": cold}.items():
        print(f"| {name} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.megabytes:.0f} | {baseline.wall / cost.wall:.2f} |")


def run(command: list, home: str) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, "STDLORE_HOME": home})
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in {0, 1}:
        sys.exit(f"{command[0]} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def time_snippets(sources: list[str]) -> None:
    snippets = [source for source in sources if SNIPPET_LINES <= source.count("\n") < 1.25 * SNIPPET_LINES]
    library = Library()
    for label in ("first time", "again"):
        times = []
        for snippet in snippets:
            start = time.perf_counter()
            library.check_code(snippet, "3.10-3.14")
            times.append(1000 * (time.perf_counter() - start))
        p95 = statistics.quantiles(times, n=20)[-1]
        figures = f"p50 {statistics.median(times):.1f} ms, p95 {p95:.1f} ms"
        print(f"check_code on {len(times)} files of 200-250 lines, {label}: {figures}")


if __name__ == "__main__":
    main()
