"""Time a whole build of one version, from source and from HTML, beside the peer's ingest step.

    python benchmarks/build_speed.py CORPUS [PEER_PYTHON PEER_SCRIPT] [--version 3.13]

CORPUS holds cpython.git and html/X.Y. PEER_SCRIPT takes an HTML folder and a version, and prints "ingested in N s".
Run it on an idle machine. Memory is that of the largest single process. POSIX only.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGETS = {"source": 3, "HTML": 20}


def time_build(corpus: Path, version: str, origin: str) -> tuple[float, str]:
    with tempfile.TemporaryDirectory() as home:
        env = {**os.environ, "STDLORE_HOME": home, "STDLORE_CPYTHON_GIT": str(corpus / "cpython.git")}
        command = [sys.executable, "-m", "stdlore", "build-index", "--json", "--versions", version, "--from", origin]
        started = time.perf_counter()
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as build:
            (built,) = json.load(build.stdout)["versions"]
            usage = os.wait4(build.pid, 0)[2]
        seconds = time.perf_counter() - started
    if built["state"] != "built":
        raise SystemExit(f"The build failed: {built}")
    memory = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    cpu = usage.ru_utime + usage.ru_stime
    return seconds, f"{cpu:.1f} s of CPU, {memory / 1e6:.0f} MB of memory, {built['bytes'] / 1e6:.1f} MB on disk"


def time_peer(corpus: Path, version: str, python: str, script: str) -> float:
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "XDG_CACHE_HOME": cache}
        output = subprocess.check_output([python, script, corpus / "html", version], env=env, encoding="utf-8")
    return float(re.search(r"ingested in (\d+)", output)[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("peer_python", nargs="?")
    parser.add_argument("peer_script", nargs="?")
    parser.add_argument("--version", default="3.13")
    options = parser.parse_args()
    corpus, version = options.corpus, options.version
    if options.peer_python and not options.peer_script:
        parser.error("the peer's python needs the script that it is to run")
    if peer := options.peer_python and time_peer(corpus, version, options.peer_python, options.peer_script):
        print(f"peer's ingest: {peer:.0f} s")
    for name, origin in (("source", "git"), ("HTML", str(corpus / "html" / version))):
        seconds, detail = time_build(corpus, version, origin)
        ratio = f"; 1/{peer / seconds:.1f} of the peer's time, against 1/{TARGETS[name]}" if peer else ""
        print(f"from {name}: {seconds:.1f} s ({detail}){ratio}")


if __name__ == "__main__":
    main()
