"""All five versions from the real docs, as a user builds them, against the official HTML and inventories."""

import os
import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

import anyio
import pytest
from loopback import serve
from mcp import Client, StdioServerParameters

from stdlore.build import build_index
from stdlore.sources.inventory import read_inventory
from stdlore.sources.manual import read_html_manual
from stdlore.store.catalog import Catalog

pytestmark = pytest.mark.corpus

INVENTORIES = os.environ.get("STDLORE_TEST_INVENTORIES")
fidelity = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fidelity.py")))


@pytest.fixture(scope="module")
def built(corpus, tmp_path_factory):
    home = tmp_path_factory.mktemp("five")
    listing = "".join(f'<a href="{folder.name}/">' for folder in (corpus / "archives").iterdir())
    with serve({"/": listing}, folder=corpus / "archives") as site, pytest.MonkeyPatch.context() as patch:
        patch.setenv("STDLORE_HOME", str(home))
        patch.setenv("STDLORE_CPYTHON_GIT", str(corpus / "cpython.git"))
        patch.setenv("STDLORE_ARCHIVE_URL", site.url)
        return SimpleNamespace(result=build_index(), home=home, catalog=Catalog())


def test_four_versions_come_from_git_and_the_fifth_from_the_archive(built):
    assert [(item.release, item.origin) for item in built.result.versions] == [
        *((release, "git") for release in ("3.10.15", "3.11.2", "3.12.6", "3.13.5")),
        ("3.14.10", "archive"),
    ]


def test_a_version_takes_at_most_25_mb(built):
    assert max(item.bytes for item in built.result.versions) <= 25e6


def test_the_sdks_client_gets_an_answer_for_each_version(built):
    async def ask():
        env = {**os.environ, "STDLORE_HOME": str(built.home)}
        async with Client(
            StdioServerParameters(command=sys.executable, args=["-m", "stdlore", "serve"], env=env)
        ) as mcp:
            questions = ({"slug": "asyncio.TaskGroup", "version": version} for version in ("3.13", "3.10"))
            return [(await mcp.call_tool("get_docs", question)).content[0].text for question in questions]

    present, absent = anyio.run(ask)
    assert "async with asyncio.TaskGroup() as tg:" in present
    assert "not in" in absent and "3.10" in absent


@pytest.mark.parametrize("version", ["3.10", "3.11", "3.12", "3.13", "3.14"])
def test_the_names_of_the_reference_inventory_are_there_with_text(built, corpus, version):
    docset = built.catalog.find("python", version)
    files = (
        corpus / "html" / version / "objects.inv",
        Path(INVENTORIES or corpus, f"objects-{docset.provenance.release}.inv"),
    )
    if not (file := next(filter(Path.is_file, files), None)):
        pytest.skip("STDLORE_TEST_INVENTORIES does not name this release's inventory")
    expected = fidelity.names(read_inventory(file.read_bytes()))
    assert len(expected & fidelity.names(docset.listings())) >= 0.995 * len(expected)
    assert fidelity.without_text(docset, docset.listings()) == []


@pytest.mark.parametrize("version", ["3.11", "3.13"])
def test_source_and_html_give_the_same_entries(built, corpus, version):
    ours = fidelity.contents(built.catalog.find("python", version).snapshot())
    official = fidelity.contents(read_html_manual(corpus / "html" / version))
    assert len(fidelity.differences(ours, official)) <= 0.01 * len(official)
