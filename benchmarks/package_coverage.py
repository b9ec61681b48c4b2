"""How many of an environment's public names stdlore resolves, judged by that environment's own interpreter.

    uv venv PROJECT/.venv
    uv pip install -p PROJECT/.venv httpx pydantic click requests numpy pandas SQLAlchemy Django
    python benchmarks/package_coverage.py PROJECT

Unlike stdlore, this script imports the packages, in a child process. A public name is one in a public module's
`__all__` (without one, a name that the package itself defines), or a public attribute of such a class, inherited
ones included. Packages weigh equally. `--timings` measures the CLI with an empty cache and with a warm one.
"""

import argparse
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from stdlore import settings
from stdlore.api import Library
from stdlore.errors import NotFoundError
from stdlore.packages import docsets

PACKAGES = ("httpx", "pydantic", "click", "requests", "numpy", "pandas", "sqlalchemy", "django")

CENSUS = """
import contextlib, importlib, inspect, io, json, pkgutil, sys, warnings
warnings.simplefilter("ignore")
with contextlib.suppress(ImportError):
    import django, django.conf
    django.conf.settings.configure()
    django.setup()

def modules(name):
    try:
        module = importlib.import_module(name)
    except BaseException:
        return
    yield name, module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if not child.name.startswith("_") and child.name.isidentifier() and child.name not in ("tests", "conftest"):
            yield from modules(f"{name}.{child.name}")

def parameters(owner, name, value):
    if inspect.isclass(owner) and inspect.ismethod(value) and inspect.isfunction(value.__func__):
        return list(inspect.signature(value).parameters)
    if not inspect.isfunction(value):
        return None
    found = list(inspect.signature(value).parameters.values())
    is_bound = inspect.isclass(owner) and not isinstance(inspect.getattr_static(owner, name, None), staticmethod)
    skipped = is_bound and found and found[0].kind <= found[0].POSITIONAL_OR_KEYWORD
    return [parameter.name for parameter in found[bool(skipped):]]

def attributes(owner, path, names):
    for name in names:
        if not name.startswith("_"):
            with contextlib.suppress(Exception):
                value = getattr(owner, name)
                yield f"{path}.{name}", value, parameters(owner, name, value)

def census(package):
    for path, module in modules(package):
        declared = getattr(module, "__all__", None)
        for name, value, taken in list(attributes(module, path, declared or dir(module))):
            home = getattr(value, "__name__" if inspect.ismodule(value) else "__module__", None) or package
            if declared or (str(home).partition(".")[0] == package and not inspect.ismodule(value)):
                yield name, taken
                if inspect.isclass(value):
                    yield from ((member, taken) for member, _, taken in attributes(value, name, dir(value)))

with contextlib.redirect_stdout(io.StringIO()):
    found = {package: dict(census(package)) for package in sys.argv[1:]}
json.dump(found, sys.stdout)
"""

Sample = dict[str, list[str] | None]
"""Names, each with its parameters if it is a plain Python function."""


def sample(project: Path, packages: list[str], size: int, seed: int) -> Sample:
    python = project / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    census = json.loads(subprocess.run([python, "-c", CENSUS, *packages], stdout=subprocess.PIPE, check=True).stdout)
    chance, share = random.Random(seed), size // len(packages)
    chosen = (chance.sample(sorted(names.items()), min(share, len(names))) for names in census.values())
    return dict(pair for pairs in chosen for pair in pairs)


def score(project: Path, names: Sample) -> tuple[Counter[str], list[str]]:
    """Counts of names, resolved, functions, matched and missing functions, and a line for each failure."""
    library, counts, failures = Library(project=project), Counter[str](), []
    for name, expected in names.items():
        try:
            content = library.get_docs(name, max_chars=50_000).content
        except NotFoundError:
            content = None
        found = parameter_names(content) if content else None
        is_function = expected is not None
        counts.update(names=1, resolved=int(content is not None), functions=int(is_function))
        counts.update(matched=int(is_function and found == expected), missing=int(is_function and content is None))
        if content is None or (is_function and found != expected):
            failures.append(f"{name}: " + ("not found" if content is None else f"{found}, not {expected}"))
    return counts, failures


def parameter_names(content: str) -> list[str] | None:
    """From the first signature of a reading. Brackets and strings in annotations and defaults are skipped."""
    head = re.match(r"#+ `+ ?[\w. ]+\((.*)", content)
    if head is None:
        return None
    # The Python manual, which answers for inherited members, puts optional parameters in square brackets.
    text, depth, parts = re.sub(r"'[^']*'|\"[^\"]*\"|^\[|\[(?=,)", "", head[1]), 0, [""]
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            break
        if character == "," and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return [found[1] for part in parts if (found := re.match(r"\s*\**(\w+)", part))]


def timings(project: Path) -> None:
    """Wall and CPU seconds of the command. Indexing that goes on after it has answered is not counted."""

    def lookup(name: str) -> tuple[float, float]:
        started, before = time.perf_counter(), os.times()
        command = [sys.executable, "-m", "stdlore", "lookup", name, "--project", project]
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - started, sum(os.times()[2:4]) - sum(before[2:4])

    lookup("json.loads")
    for name in ("httpx.Client.get", "pandas.DataFrame.merge"):
        print("first {}: {:.2f} s, CPU {:.2f} s".format(name, *lookup(name)))
    Library(project=project).search_docs("merge", source="pandas")  # Waits for the indexing to end.
    for name in ("json.loads", "httpx.Client.get", "pandas.DataFrame.merge"):
        medians = map(statistics.median, zip(*(lookup(name) for _ in range(7)), strict=True))
        print("later {}: {:.2f} s, CPU {:.2f} s".format(name, *medians))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path, help="a folder whose .venv has the packages")
    parser.add_argument("--packages", nargs="+", default=PACKAGES)
    parser.add_argument("--size", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--timings", action="store_true")
    options = parser.parse_args()
    if options.timings:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
            shutil.copytree(settings.data_dir() / "docsets", Path(home, "docsets"))
            os.environ["STDLORE_HOME"] = home
            timings(options.project)
        return
    docsets.prepare = lambda package: None  # Lookups do not use the indexing that they start.
    counts, failures = score(options.project, sample(options.project, options.packages, options.size, options.seed))
    print(*failures, sep="\n")
    print(f"resolved: {counts['resolved']} of {counts['names']}")
    print(f"parameters match: {counts['matched']} of {counts['functions']} plain functions")
    print(f"of which not found at all: {counts['missing']}")


if __name__ == "__main__":
    main()
