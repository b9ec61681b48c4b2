"""Programs that a change to Python breaks must get a finding that names the version."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

_TEXT = Path(__file__).with_name("programs.txt").read_text(encoding="utf-8")
_CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "breakages.jsonl"
PROGRAMS = re.findall(r"(?ms)^=== (\S+) (\S+)( docs)?\n(.*?)(?=^===|\Z)", _TEXT)
BREAKAGES = [json.loads(line) for line in _CASES.read_text(encoding="utf-8").splitlines()]
# The limit on digits reached 3.10 in a patch release.
FAIL_ON_PATCHED_RELEASES = {"int-digits", "str-digits", "shifted-digits", "factorial-digits"}


def cases(*, with_docs):
    return [pytest.param(code, version, id=name) for name, version, docs, code in PROGRAMS if with_docs or not docs]


def names_boundary(report, version):
    return any(re.search(rf"{re.escape(version)}(?!\d)", finding.message) for finding in report.findings)


@pytest.mark.parametrize(("code", "version"), cases(with_docs=False))
def test_typeshed_alone_names_the_boundary(check, code, version):
    assert names_boundary(check(code), version)


@pytest.mark.corpus
@pytest.mark.parametrize(
    ("code", "version"),
    cases(with_docs=True) + [pytest.param(case["code"], case["boundary"], id=case["id"]) for case in BREAKAGES],
)
def test_the_docs_name_the_boundary(check, real_docsets, code, version):
    assert names_boundary(check(code, docsets=real_docsets), version)


@pytest.fixture(scope="module")
def interpreters():
    """STDLORE_TEST_PYTHONS lists real interpreters, as PATH lists folders."""
    paths = filter(None, os.environ.get("STDLORE_TEST_PYTHONS", "").split(os.pathsep))
    probe = "import platform; print(platform.python_version())"
    found = {subprocess.check_output([path, "-c", probe], encoding="utf-8").strip(): path for path in paths}
    return found or pytest.skip("STDLORE_TEST_PYTHONS is not set")


@pytest.mark.parametrize(("name", "boundary", "docs", "code"), PROGRAMS, ids=[program[0] for program in PROGRAMS])
def test_real_interpreters_agree(interpreters, check, name, boundary, docs, code):
    def fails(path):
        return subprocess.run([path, "-I", "-S", "-c", code], capture_output=True, timeout=60).returncode != 0

    failing = {release for release, path in interpreters.items() if fails(path)}
    predicted = {version for each in check(code).findings if each.severity == "error" for version in each.versions}
    assert docs or all(release in failing for release in interpreters if release.rpartition(".")[0] in predicted)
    if boundary != "3.10" and name not in FAIL_ON_PATCHED_RELEASES:
        assert failing and failing != set(interpreters)
