"""Score compare_versions on every documented name, against what real interpreters have.

usage: history_accuracy.py PYTHON PYTHON... [--docs 3.11,3.13] [--misses]

Give the interpreters oldest first. Each name is asked about for each neighbouring pair in which at least one has it.
The docsets are those of STDLORE_HOME; --docs lets the answers use only some of them.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import time
from collections import Counter

from stdlore.errors import NotFoundError
from stdlore.history.compare import compare_versions
from stdlore.store.catalog import Catalog

PROBE = """
import builtins, importlib, json, sys

def has(name):
    parts, found = name.split("."), builtins
    for length in range(len(parts), 0, -1):
        path = ".".join(parts[:length])
        try:
            found, parts = importlib.import_module(path), parts[length:]
            break
        except ImportError as error:
            if not isinstance(error, ModuleNotFoundError) or not path.startswith(error.name or "?"):
                return None  # It is there, but cannot be loaded on this machine.
    for part in parts:
        if not hasattr(found, part):
            return False
        found = getattr(found, part)
    return True

print(json.dumps(["%d.%d" % sys.version_info[:2], {name: has(name) for name in json.load(sys.stdin)}]))
"""
# Importing these runs programs, or works only on Windows.
SKIPPED = {"test", "idlelib", "turtledemo", "__main__", "encodings", "msilib"}
EXPECTED = {(False, True): "added", (True, False): "removed", (True, True): "present"}


def probe(python: str, names: list[str]) -> tuple[str, dict[str, bool | None]]:
    command = [python, "-S", "-W", "ignore", "-c", PROBE]
    return json.loads(
        subprocess.run(command, input=json.dumps(names), stdout=subprocess.PIPE, text=True, check=True).stdout
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pythons", nargs="+")
    parser.add_argument("--docs", default="")
    parser.add_argument("--misses", action="store_true")
    args = parser.parse_args()

    built = Catalog().docsets("python")
    names = sorted({name for docset in built for name in docset.names("py:*") if name.split(".")[0] not in SKIPPED})
    docsets = [docset for docset in built if not args.docs or docset.version in args.docs.split(",")]
    outcomes, seconds = Counter(), []
    for (old, before), (new, after) in itertools.pairwise(probe(python, names) for python in args.pythons):
        for name in names:
            if expected := EXPECTED.get((before[name], after[name])):
                started = time.process_time()
                try:
                    change = compare_versions(docsets, name, old, new).change
                except NotFoundError:
                    change = "unknown"
                seconds.append(time.process_time() - started)
                verdict = "present" if change in {"changed", "unchanged"} else change
                outcomes[
                    expected, "right" if verdict == expected else "unknown" if verdict == "unknown" else "wrong"
                ] += 1
                if args.misses and verdict != expected:
                    print(f"{name} {old}-{new}: {expected}, but we say {change}")
    for expected in EXPECTED.values():
        print(expected, *(f"{outcome}={outcomes[expected, outcome]}" for outcome in ("right", "unknown", "wrong")))
    print(f"{outcomes.total()} cases, median {statistics.median(seconds) * 1000:.2f} ms of CPU")


if __name__ == "__main__":
    main()
