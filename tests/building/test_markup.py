"""CPython's markup, through real Sphinx."""

import json
import os
import re
import subprocess
import sys

import pytest
from selectolax.lexbor import LexborHTMLParser

from stdlore.model import Listing
from stdlore.sources.inventory import read_general_index
from stdlore.sources.manual import describe, manual_page
from stdlore.sources.offers import Workplace
from stdlore.sources.sphinx import build_checkout, configuration


@pytest.fixture(scope="module")
def checkout(made_up, tmp_path_factory):
    return made_up.write_checkout(tmp_path_factory.mktemp("checkout"), "3.15.1")


@pytest.fixture(scope="module")
def snapshot(checkout, tmp_path_factory):
    place = Workplace(tmp_path_factory.mktemp("work"), 2, lambda *_: None)
    return build_checkout(checkout, describe("3.15.1", "path", ""), place)


@pytest.fixture(scope="module")
def bodies(snapshot):
    return {page.slug: page.body for page in snapshot.pages}


def sphinx(checkout, out, release, *options):
    command = [sys.executable, "-m", "sphinx", "-q", "-c", configuration(), *options, checkout / "Doc", out]
    subprocess.run(command, env={**os.environ, "CPYTHON_RELEASE": release}, check=True, capture_output=True)
    return out


def text_of(html):
    return " ".join(LexborHTMLParser(html).text().replace("¶", "").split())


@pytest.mark.parametrize(
    ("slug", "text"),
    [
        ("library/spam", "spam — Tinned things Availability: not WASI. There is no pan in Python 3.15."),
        ("library/spam", "A. N. Author Open a tin of 3.15."),
        ("library/spam", "Lib/spam.py, bpo-12, gh-34, eggs, #56, CVE 2020-1, NO_COLOR, the changes"),
        ("library/spam", "spam.fry(slices, /, *, oil=None, **options)"),
        ("library/spam", "Raises an auditing event spam.fry with arguments slices, oil."),
        ("library/spam", "CPython implementation detail: The pan is shared."),
        ("library/spam", "Added in version 3.15.1 (unreleased)."),
        ("library/spam", "Deprecated since version 3.12, removed in version 3.15: Use bake()."),
        ("library/spam", ">>> fry(1 < 2) 'done'"),
        ("library/spam", "awaitable spam.bake() Baking is audited."),
        ("library/spam", "Deprecated since version 3.15, will be removed in version 3.20."),
        ("library/spam", "Soft deprecated since version 3.14: Prefer FRY, taste or SMOKE."),
        ("library/spam", "FRY(count) Fries the stack. t(aste) [slice] Tastes it. sys.monitoring.events.SMOKE"),
        ("library/spam", 'print("sizzle") int slices = 3; (The file absent.py was missing'),
        ("library/old", "coroutine heat() Heats. abstractmethod size() Measures. coroutine wait()"),
        ("glossary", "spam.bake [1] spam.fry slices, oil [1]"),
        ("c-api/spam", "New reference. Part of the Stable ABI on Windows since version 3.7. Thread safety: Atomic."),
        ("c-api/spam", "Return value: Borrowed reference. This is Unstable API. It may change"),
        ("c-api/spam", "Part of the Limited API (as an opaque struct)."),
        ("c-api/spam", "The corresponding slot ID Py_tp_fry is part of the Stable ABI since version 3.5."),
        ("c-api/spam", "All of these are stable. Py_SPAM_SMALL Two hundred grams Py_SPAM_LARGE Large."),
        ("c-api/spam", "PySpam_Fry() PySpamObject Py_tp_fry"),
        ("c-api/spam", "0x030f0000"),
        ("reference/grammar", "meal: course+ '`' course: \"spam\" | meal"),
    ],
)
def test_wording(bodies, slug, text):
    assert text.replace(" ", "") in text_of(bodies[slug]).replace(" ", "")


@pytest.mark.parametrize(
    ("slug", "html"),
    [
        ("library/spam", 'href="../c-api/spam.html#c.PySpam_Fry"'),
        ("library/spam", 'href="../glossary.html#term-soft-deprecated"'),
        ("library/spam", 'href="https://github.com/python/cpython/tree/3.15/Lib/spam.py"'),
        ("library/spam", 'href="#opcode-FRY"'),
        ("library/spam", '<div class="deprecated-removed">\n<p><span class="versionmodified removed">'),
        ("library/spam", '<div class="versionchanged soft-deprecated">'),
        ("library/spam", '<div class="highlight-c notranslate">'),
        ("glossary", 'href="library/spam.html#audit_event_spam_bake_0"'),
        ("reference/grammar", 'href="#grammar-token-python-grammar-course"'),
    ],
)
def test_links_and_classes_are_those_of_the_official_html(bodies, slug, html):
    assert html in bodies[slug]


def test_the_full_grammar_has_rules_and_no_parser_actions(bodies):
    grammar = LexborHTMLParser(bodies["reference/grammar"]).css_first(".highlight-peg").html
    assert text_of(grammar) == "# A meal {of sorts} meal: | '{' course+ ['='] '}'"


def test_names_from_every_shard_are_listed(snapshot):
    assert {
        Listing("spam.fry", "py:function", "library/spam", "spam.fry"),
        Listing("Pan.heat", "py:method", "library/old", "Pan.heat"),
        Listing("taste", "std:pdbcommand", "library/spam", "pdbcommand-taste"),
        Listing("lard", "std:2to3fixer", "library/old", "to3fixer-lard"),
        Listing("Py_tp_fry", "c:macro", "c-api/spam", "c.Py_tp_fry"),
        Listing("python-grammar:meal", "std:token", "reference/grammar", "grammar-token-python-grammar-meal"),
        Listing("statement; with", "index", "library/old", "index-0"),
        Listing("built-in function; len", "index", "library/old", "index-0"),
    } <= set(snapshot.listings)


def test_only_the_manual_is_indexed(snapshot):
    assert snapshot.slugs == {"library/spam", "library/old", "c-api/spam", "reference/grammar", "glossary"}
    assert snapshot.provenance.details == {"missing_examples": "1"}


def test_shortcuts_and_shards_change_no_output(checkout, bodies, tmp_path):
    out = sphinx(checkout, tmp_path, "3.15.1", "-b", "json", "-D", "shortcuts=0")
    for slug, body in bodies.items():
        assert manual_page(slug, json.loads((out / f"{slug}.fjson").read_bytes())["body"]).body == body


def test_an_html_build_spells_the_index_alike_and_older_versions_keep_their_notation(checkout, snapshot, tmp_path):
    out = sphinx(checkout, tmp_path, "3.13.0", "-b", "html", "-D", "html_use_index=1", "-D", "shortcuts=0")
    from_html = read_general_index((out / "genindex.html").read_text(encoding="utf-8"))
    assert set(from_html) == {listing for listing in snapshot.listings if listing.role == "index"}
    assert {"* (asterisk)", "* (star)", "**; in recipes", "in recipes; **"} <= {listing.text for listing in from_html}
    assert re.search(r"course ::= +\"spam\"", text_of((out / "reference/grammar.html").read_text(encoding="utf-8")))
