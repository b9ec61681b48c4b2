import zlib

import pytest

from stdlore.errors import SourceError
from stdlore.model import Listing
from stdlore.sources import inventory
from stdlore.sources.inventory import read_inventory
from stdlore.sources.manual import read_html_manual

HEADER = b"# Sphinx inventory version 2\n# Project: Python\n# Version: 3.13\n# zlib\n"


def test_inventory_lines():
    lines = (
        "os py:module 0 library/os.html#module-$ -\nbinary file std:term -1 a%20b.html#term-x A file\nx std:doc -1  X\n"
    )
    assert read_inventory(HEADER + zlib.compress(lines.encode())) == [
        Listing("os", "py:module", "library/os", "module-os"),
        Listing("binary file", "std:term", "a b", "term-x"),
        Listing("x", "std:doc", "", ""),
    ]


@pytest.mark.parametrize(
    "data",
    [b"", b"<html>\n\n\n\n", HEADER + b"junk", HEADER + zlib.compress(b"x")[:-3], HEADER + zlib.compress(bytes(999))],
)
def test_a_bad_inventory_is_refused(data, monkeypatch):
    monkeypatch.setattr(inventory, "MAX_INVENTORY_BYTES", 100)
    with pytest.raises(SourceError, match=r"objects\.inv"):
        read_inventory(data)


def test_only_the_content_of_listed_pages_is_read(made_up, tmp_path):
    snapshot = read_html_manual(made_up.write_files(tmp_path, made_up.manual_files("3.13.2")))
    (page,) = snapshot.pages
    assert (page.slug, page.body[:8], page.body[-10:]) == ("library/spam", "<section", "</section>")
    assert (snapshot.provenance.release, snapshot.provenance.base_url) == ("3.13.2", "https://docs.python.org/3.13/")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"library/spam.html": '<div role="main"><p>Fry, as'}, "cut short"),
        ({"_static/documentation_options.js": ""}, "names a Python 3 release"),
        ({"objects.inv": HEADER.replace(b"Python", b"Django")}, "not the Python manual"),
        ({"objects.inv": HEADER + zlib.compress(b"x std:doc -1 ../x.html X")}, "leads outside"),
        ({"objects.inv": HEADER + zlib.compress(b"x std:doc -1 x.html X")}, "incomplete"),
    ],
)
def test_a_manual_that_is_not_whole_is_refused(made_up, tmp_path, change, fault):
    with pytest.raises(SourceError, match=fault):
        list(read_html_manual(made_up.write_files(tmp_path, made_up.manual_files("3.13.2") | change)).pages)
