"""Search on the real manual: the committed baseline, and the data that ships."""

import json
import runpy
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from stdlore import semantic
from stdlore.api import Library
from stdlore.query.locate import find_page
from stdlore.query.names import documented
from stdlore.store.catalog import Catalog
from stdlore.store.phrasings import phrasings_of, read_phrasings

pytestmark = pytest.mark.corpus

cases = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/search_cases.py")))
SLACK = 0.011
"""A question or two: the rounding of a quantized model differs between processors."""


def rates(library, questions, mode="bm25"):
    found = [library.search_docs(case["query"], case["version"], mode=mode) for case in questions]
    return cases.hit_rates([cases.rank_of(case, one.hits) for case, one in zip(questions, found, strict=True)])


def shortfalls(library, mode):
    baseline = json.loads(cases.BASELINE.read_text(encoding="utf-8"))[mode]
    scores = {name: rates(library, questions, mode) for name, questions in cases.held_out_cases().items()}
    return [
        f"{name}: {measure} is {scores[name][measure]}, was {was}"
        for name, measures in baseline.items()
        for measure, was in measures.items()
        if scores[name][measure] < was - SLACK
    ]


def test_default_search_keeps_its_scores(corpus_library):
    assert shortfalls(corpus_library, "bm25") == []


@pytest.mark.outside
def test_hybrid_search_keeps_its_scores(corpus_home, home):
    pytest.importorskip("onnxruntime")
    shutil.copytree(corpus_home / "docsets", home / "docsets")
    semantic.embed(Catalog().docsets())
    assert shortfalls(Library(), "hybrid") == []


def test_every_first_hit_case_ranks_first(corpus_library):
    assert rates(corpus_library, cases.read_cases("first-hit"))["hit@1"] == 1


@pytest.mark.parametrize("version", ["3.11", "3.13", "3.14"])
@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("**", "The power operator"),
        ("//", "Binary arithmetic operations"),
        ("is not", "Identity comparisons"),
        ("%s", "printf-style String Formatting"),
        ("except*", "except* clause"),
        ("async with", "The async with statement"),
        ("match", "The match statement"),
        ("loads", "json.loads"),
        ("split", "str.split"),
        ("ET.parse", "xml.etree.ElementTree.parse"),
        ("parser.add_argument('--x')", "argparse.ArgumentParser.add_argument"),
        ("collections.defaultdic", "collections.defaultdict"),
        ("python -X dev", "-X"),
    ],
)
def test_operators_keywords_and_loose_names(corpus_library, version, query, title):
    assert corpus_library.search_docs(query, version).hits[0].title == title


def test_a_sign_with_two_meanings_gives_both(corpus_library):
    first = {hit.title for hit in corpus_library.search_docs("@", "3.13").hits}
    assert first >= {"Function definitions", "Binary arithmetic operations"}


def test_reference_comes_before_whats_new_unless_change_is_asked_about(corpus_library):
    assert (
        not corpus_library.search_docs("union types with the pipe operator", "3.13").hits[0].slug.startswith("whatsnew")
    )
    assert corpus_library.search_docs("what's new in 3.11", "3.13").hits[0].slug == "whatsnew/3.11"


def test_the_page_of_a_removed_module_does_not_outrank_an_answer(corpus_library):
    assert corpus_library.search_docs("hash a unix password", "3.13").hits[0].slug != "library/crypt"


def test_most_off_topic_questions_get_no_hits(corpus_library):
    found = [corpus_library.search_docs(query, "3.13") for query in cases.off_topic()]
    assert sum(not one.hits for one in found) > 0.7 * len(found)
    assert sum(bool(one.note) for one in found) > 0.85 * len(found)


def entry_of(docset, key):
    slug, _, anchor = key.partition("#")
    if named := documented(docset, key):
        return named.place
    return (page := find_page(docset, slug)) and docset.at(page.id, anchor)


def test_each_phrasing_is_indexed_under_the_entry_of_its_key(corpus_library):
    indexed = {docset: set(phrasings_of(docset)) for docset in Catalog().docsets()}
    lost = [
        key
        for key, texts in read_phrasings().items()
        if not any(
            (place := entry_of(docset, key)) and pairs >= {(place.id, text) for text in texts}
            for docset, pairs in indexed.items()
        )
    ]
    assert lost == []
