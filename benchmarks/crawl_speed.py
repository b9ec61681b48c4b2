"""Time `stdlore add` on loopback: a real site beside `wget --mirror`, and generated sites of growing size.

usage: crawl_speed.py [--site HTML_FOLDER] [--runs 3] [--pages 2000,20000]

Linux only. Memory is the peak sum over the command's processes. Searches go through the library, each query once.
"""

import argparse
import contextlib
import functools
import itertools
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

from stdlore.api import Library

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
WORDS = ["".join(parts) for parts in itertools.islice(itertools.product(SYLLABLES, repeat=3), 0, None, 17)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.wall:.1f} s, {self.cpu:.1f} s CPU, {self.megabytes:.0f} MB"


class Files(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # Otherwise each answer waits 40 ms, which would flatter the slower client.
    bodies = 0

    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        Files.bodies += code == 200

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Files, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def measure(command: list[str], folder: Path) -> tuple[Cost, str]:
    environment = os.environ | {"STDLORE_HOME": str(folder), "STDLORE_PACING": "0"}
    before, started, peak = os.times(), time.perf_counter(), 0
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
        while process.poll() is None:
            peak = max(peak, resident(process.pid))
            time.sleep(0.02)
        wall, output = time.perf_counter() - started, process.communicate()[0]
    return Cost(wall, sum(os.times()[2:4]) - sum(before[2:4]), peak / 1e6), output


def resident(process: int | str) -> int:
    try:
        pages = int(Path(f"/proc/{process}/statm").read_text(encoding="ascii").split()[1])
        children = Path(f"/proc/{process}/task/{process}/children").read_text(encoding="ascii").split()
    except OSError:
        return 0
    return pages * os.sysconf("SC_PAGE_SIZE") + sum(map(resident, children))


def stdlore(folder: Path, *arguments: str) -> tuple[Cost, int]:
    cost, output = measure([sys.executable, "-m", "stdlore", *arguments, "--json"], folder)
    return cost, json.loads(output)["indexed"]


def beside_wget(site: Path, runs: int) -> None:
    ratios = []
    with served(site) as url:
        for _ in range(runs):
            with tempfile.TemporaryDirectory() as name:
                wget, _ = measure(["wget", "--quiet", "--mirror", "--no-proxy", url], Path(name))
                ours, pages = stdlore(Path(name), "add", url, "--name", "site")
                Files.bodies = 0
                again, _ = stdlore(Path(name), "refresh", "site")
            print(f"wget: {wget}; add, {pages} pages: {ours}; refresh: {again}, {Files.bodies} bodies", flush=True)
            ratios.append(ours.wall / wget.wall)
    print(f"add takes {statistics.median(ratios):.1f} times as long as wget (median of {runs})")


def phrase(chance: random.Random, length: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=length))


def generate(folder: Path, count: int) -> None:
    """A tree of pages with ten children each, of three sections and about 250 words, by Zipf's law."""
    chance = random.Random(1)
    for number in range(count):
        linked = [*range(10 * number + 1, min(10 * number + 11, count)), *chance.choices(range(1, count), k=5)]
        menu = "".join(f'<a href="p{other}.html">Next</a>' for other in linked)
        parts = (f'<h2 id="s{at}">{phrase(chance, 3)}</h2><p>{phrase(chance, 80)}.</p>' for at in range(3))
        main = f"<h1>{phrase(chance, 4)}</h1>{''.join(parts)}<pre>page_{number}()</pre>"
        file = folder / (f"p{number}.html" if number else "index.html")
        file.write_text(f"<!doctype html><nav>{menu}</nav><main>{main}</main>", encoding="utf-8")


def search_times(home: Path) -> str:
    os.environ["STDLORE_HOME"] = str(home)
    library, chance, walls, cpus = Library(), random.Random(2), [], []
    for query in dict.fromkeys(phrase(chance, chance.randint(1, 5)) for _ in range(400)):
        wall, cpu = time.perf_counter(), time.process_time()
        library.search_docs(query, source="site")
        walls.append(1000 * (time.perf_counter() - wall))
        cpus.append(1000 * (time.process_time() - cpu))
    wall, cpu = (statistics.quantiles(times, n=20) for times in (walls, cpus))
    return f"search p50 {wall[9]:.1f} ms, p95 {wall[18]:.1f} ms ({cpu[18]:.1f} ms CPU)"


def generated(count: int) -> None:
    with tempfile.TemporaryDirectory() as site, tempfile.TemporaryDirectory() as home:
        generate(Path(site), count)
        with served(Path(site)) as url:
            cost, pages = stdlore(Path(home), "add", url, "--name", "site", "--max-pages", str(count))
        print(f"{pages} pages: {cost}, {1000 * cost.cpu / pages:.2f} ms CPU a page; {search_times(Path(home))}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--site", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--pages", default="")
    options = parser.parse_args()
    if options.site:
        beside_wget(options.site, options.runs)
    for count in filter(None, options.pages.split(",")):
        generated(int(count))


if __name__ == "__main__":
    main()
