"""Odd text, sent to every method that reads, gets an answer that can be shown or a `StdloreError`."""

import contextlib
import os
import random

import pytest

from stdlore.errors import StdloreError
from stdlore.render import render

EXAMPLES = int(os.environ.get("STDLORE_TEST_FUZZ", "150"))
"""Calls of each method."""

NAMES = ["json", "json.loads", "asyncio.TaskGroup", "pathlib.Path", "len", "str", "library/json", "acme", "acme.Box"]
VERSIONS = ["3.13", "3.10", "py313", "latest", "3", "3.99", "0.0", ">=3.10", "3.10-3.13", "1.0", "3." + "9" * 5000]
SOURCES = ["python", "acme", "installed:acme", "installed:", "python@3.10", "acme@1.0", "all", "python,acme"]
ODD = [
    *"\0\n\r\t\x1b \"'`\\/.,:;#?%*^~$@=+-_|&!<>()[]{}",
    *["AND", "OR", "NOT", "NEAR(", "title:", "' OR 1=1 --", "%00", "%ff", "..", "../", "()", "->", "__init__", ".html"],
    *["https://docs.python.org/3/", "http://[", "https://", "//", "file:///", "C:\\", "~nobody", "CON", "[extra]=="],
    *["é", "ß", "İ", "ﬁ", "²", "٣", "文字", "🐍", "\u0301", "\u200b", "\u202e", "\u2028", "\ufeff", "\ud800", "\udc80"],
    *["a." * 900, "x" * 1500, "(" * 600, "9" * 5000, "a " * 900, "AttributeError: module 'json' has no attribute '"],
]
ARGUMENTS = {
    "get_docs": {"slug": NAMES, "anchor": NAMES, "version": VERSIONS, "source": SOURCES, "category": NAMES},
    "search_docs": {"query": NAMES, "version": VERSIONS, "source": SOURCES, "kind": ["symbol", "page", "example"]},
    "compare_versions": {"symbol": NAMES, "v1": VERSIONS, "v2": VERSIONS, "source": SOURCES},
    "whatsnew_for_version": {"version": VERSIONS, "kind": ["removed", "deprecation"], "module": NAMES},
    "check_code": {"code": [f"import json; {name}" for name in NAMES], "python": VERSIONS},
    "lookup_package_docs": {"package": NAMES, "version": VERSIONS},
    "complete": {"prefix": NAMES},
    "list_versions": {"project": ["."]},
    "detect_python_version": {"project": ["."]},
    "validate": {"name": VERSIONS + SOURCES},
}
"""Sound values for each argument. The first argument is always given."""

SITE = ".venv/lib/python3.13/site-packages"
PROJECT = {
    ".venv/pyvenv.cfg": "version = 3.13.0",
    f"{SITE}/acme.py": "import json\nclass Box(dict):\n    def open(self): 'Lift the lid.'",
    f"{SITE}/acme-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: acme\nVersion: 1.0\n",
    f"{SITE}/acme-1.0.dist-info/RECORD": "acme.py,,\n",
}


def text(chance, sound):
    """A sound value, with odd pieces put in or around it, or those pieces alone."""
    result = chance.choice(sound) if chance.random() < 0.8 else ""
    for piece in chance.choices(ODD, k=chance.choice([0, 0, 1, 1, 2, 5])):
        place = chance.choice([0, len(result), chance.randint(0, len(result))])
        result = result[:place] + piece + result[place:]
    return result


def calls(method):
    chance, first = random.Random(method), next(iter(ARGUMENTS[method]))
    for _ in range(EXAMPLES):
        given = [name for name in ARGUMENTS[method] if name == first or chance.random() < 0.25]
        arguments = {name: text(chance, ARGUMENTS[method][name]) for name in given}
        if "project" in arguments:  # On Windows, a path that starts with two slashes names another machine.
            arguments["project"] = f"./{arguments['project']}"
        yield arguments | ({"outline": chance.random() < 0.2} if method == "get_docs" else {})


@pytest.fixture(autouse=True)
def offline_project(tmp_path, monkeypatch):
    for name, content in PROJECT.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("STDLORE_OFFLINE", "1")


@pytest.mark.parametrize("method", ARGUMENTS)
def test_odd_text_gets_an_answer_or_an_error_of_ours(library, method):
    answers = 0
    for arguments in calls(method):
        with contextlib.suppress(StdloreError):
            result = getattr(library, method)(**arguments)
            answers += 1
            if method != "complete":
                assert render(result).encode() and result.model_dump_json(), arguments
    assert answers, "No call got past the checks of its arguments."
