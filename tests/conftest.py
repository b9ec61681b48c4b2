"""Fixtures for every test: a private home, one-line docsets, a small manual from real Sphinx, and the real corpus."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from stdlore import indexing
from stdlore.api import Library
from stdlore.model import Page, Provenance, Snapshot
from stdlore.sources.manual import read_html_manual
from stdlore.store.catalog import Catalog

FIXTURES = Path(__file__).parent / "fixtures"
CORPUS = os.environ.get("STDLORE_TEST_CORPUS")
OUTSIDE = os.environ.get("STDLORE_TEST_OUTSIDE") == "1"
PREBUILT = os.environ.get("STDLORE_TEST_DOCSETS")

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("corpus") and not CORPUS:
        pytest.skip("STDLORE_TEST_CORPUS is not set")
    if item.get_closest_marker("outside") and not OUTSIDE:
        pytest.skip("STDLORE_TEST_OUTSIDE is not 1")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty STDLORE_HOME, an empty working folder, and none of the user's settings."""
    for name in [name for name in os.environ if name.startswith(("STDLORE_", "FIRECRAWL_", "CLAUDE_PROJECT_DIR"))]:
        monkeypatch.delenv(name)
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("STDLORE_HOME", str(folder))
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
    return folder


@pytest.fixture
def make_docset(home):
    """`make_docset({"slug": "<h1>..."}, source="acme", version="1")` publishes a docset in the test's home."""

    def make(pages, source="python", version="3.13", listings=(), media="sphinx", **provenance):
        provenance = Provenance(source, version, **({"release": version, "origin": "path"} | provenance))
        read = [Page(slug, media, body) for slug, body in pages.items()]
        return indexing.publish(Snapshot(provenance, frozenset(pages), read, listings))

    return make


@pytest.fixture
def cli():
    """`cli("lookup", "len")` runs the real command and returns the finished process."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "stdlore", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=600, **options)
        done.json = lambda: json.loads(done.stdout)
        return done

    return run


@pytest.fixture(scope="session")
def manual_html(tmp_path_factory):
    """Our own imitation of the Python manual, built by Sphinx as 3.10 and as 3.13."""
    root = tmp_path_factory.mktemp("manual")
    builds = []
    for version in ("3.10", "3.13"):
        options = ["-q", "-W", "-D", f"version={version}", "-D", f"release={version}.1"]
        command = [sys.executable, "-m", "sphinx", *options, FIXTURES / "manual", root / version]
        builds.append(subprocess.Popen(command))
    assert [build.wait() for build in builds] == [0, 0]
    return root


@pytest.fixture(scope="session")
def manual_docsets(manual_html, tmp_path_factory):
    return _index(sorted(manual_html.iterdir()), tmp_path_factory.mktemp("manual-docsets"))


@pytest.fixture
def library(manual_docsets, home):
    """A `Library` whose home holds the imitation manual."""
    shutil.copytree(manual_docsets, home / "docsets")
    return Library()


@pytest.fixture(scope="session")
def corpus():
    """The unpacked corpus: cpython.git, html/X.Y and archives/X.Y.Z."""
    return Path(CORPUS).resolve()


@pytest.fixture(scope="session")
def corpus_home(corpus, tmp_path_factory):
    """A home with the corpus HTML indexed. STDLORE_TEST_DOCSETS names a docsets folder to copy instead."""
    folder = tmp_path_factory.mktemp("corpus-home")
    if PREBUILT:
        shutil.copytree(PREBUILT, folder / "docsets")
    else:
        _index(sorted((corpus / "html").iterdir()), folder / "docsets")
    return folder


@pytest.fixture
def corpus_library(corpus_home, monkeypatch):
    """A `Library` on the real 3.11, 3.13 and 3.14 docs. They are shared, so change nothing."""
    monkeypatch.setenv("STDLORE_HOME", str(corpus_home))
    return Library()


def _index(html_folders, target):
    for folder in html_folders:
        indexing.publish(read_html_manual(folder), Catalog(target), workers=2)
    return target
