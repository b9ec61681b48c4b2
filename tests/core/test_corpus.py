"""Reading the real docs."""

import json
import re

import pytest

from stdlore.render import render

pytestmark = pytest.mark.corpus
VERSIONS = ["3.11", "3.13", "3.14"]


@pytest.mark.parametrize("version", VERSIONS)
def test_every_python_name_reads_as_itself(corpus_library, version):
    docset = corpus_library.catalog.find("python", version)
    listed = {listing.text: listing for listing in docset.listings() if listing.role.startswith("py:")}
    assert len(listed) > 8000
    for name in listed:
        reading = corpus_library.get_docs(name, version)
        assert reading.content.strip(), name
        assert (reading.slug, reading.anchor) in {(n.place.slug, n.anchor) for n in docset.named(name)}, name


@pytest.mark.parametrize("version", VERSIONS)
def test_every_page_fits_the_budget_joins_up_and_has_working_links(corpus_library, version):
    docset = corpus_library.catalog.find("python", version)
    links = set()
    for page in docset.pages():
        start, whole = 0, ""
        while start is not None:
            part = corpus_library.get_docs(f"{page.slug}.html", version, start_index=start)
            assert len(json.dumps(part.to_dict())) < 10_000 > len(render(part).encode()), page.slug
            start, whole = part.next_start_index, whole + part.content
        assert whole == docset.text(page)
        prose = re.sub(r"(?s)(`{3,}).*?\1|`[^`\n]*`", "x", whole)
        links.update(re.findall(r"\]\(([^()\s]+)\)", prose))
    assert len(links) > 1000
    for link in links:
        assert corpus_library.get_docs(link, version).slug == link.partition("#")[0]


def test_docsets_are_valid_and_small(corpus_library):
    assert corpus_library.validate().ok
    assert all(docset.bytes <= 25_000_000 for docset in corpus_library.list_docsets().docsets)


@pytest.mark.parametrize(
    ("name", "anchor"),
    [
        ("subprocess.run", "subprocess.run"),
        ("ElementTree", "module-xml.etree.ElementTree"),
        ("loads", "json.loads"),
        ("set.update", "frozenset.update"),
        ("list.append", "mutable-sequence-types"),
        ("io.StringIO.read", "io.TextIOBase.read"),
        ("asyncio.AbstractEventLoop.call_soon", "asyncio.loop.call_soon"),
    ],
)
def test_names(corpus_library, name, anchor):
    assert corpus_library.get_docs(name, "3.13").anchor == anchor


def test_a_moved_page_is_found_under_either_path(corpus_library):
    assert corpus_library.get_docs("library/stdtypes#str.split", "3.14").slug == "builtins/stdtypes"
    assert corpus_library.get_docs("builtins/stdtypes#str.split", "3.13").slug == "library/stdtypes"
