"""Names as they are typed."""

import pytest

from stdlore.query.names import clean_name, resolve_name
from stdlore.query.suggestions import near_names


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("`json.loads()`", "json.loads"),
        ('", ".join(words)', "str.join"),
        ('b"a".hex()', "bytes.hex"),
        ('re.sub("(", ")", text)', "re.sub"),
        ("[3, 1].sort()", "list.sort"),
        ("{}.get(key)", "dict.get"),
        ('os.environ["HOME"]', "os.environ"),
        ("Optional[list[int]]", "Optional"),
        ("with open(path) as file:", "open"),
        ("rows = csv.reader(file)", "csv.reader"),
        ("from pathlib import Path as P", "pathlib.Path"),
        ('"str"', '"str"'),
        ("x[::-1]", "x[::-1]"),
    ],
)
def test_what_surrounds_a_name_is_stripped(typed, name):
    assert clean_name(typed) == name


@pytest.mark.parametrize(
    "typed",
    [
        "acme.store.Shelf.put_many",
        "put_many",
        "PUT_MANY",
        "Shelf.put_many",
        "Shelf().put_many(boxes)",
        "Shelf put_many",
    ],
)
def test_an_exact_name_comes_first(acme, ask, typed):
    found = ask(acme, typed)
    assert (found.hits[0].anchor, found.note) == ("acme.store.Shelf.put_many", None)
    assert "weight_limit=1" in found.hits[0].signature


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("acme.store.Shelf.put_mnay", "acme.store.Shelf.put_many"),
        ("acme.mial.send", "acme.mail.send"),
        ("TreadedConvayor", "acme.store.ThreadedConveyor"),
        ("readedConvey", "acme.store.ThreadedConveyor"),
        ("ThreadedConv", "acme.store.ThreadedConveyor"),
        ("my_shelf.get", "acme.store.Shelf.get"),
        ("st.loads", "acme.store.loads"),
        ("acme.send", "acme.mail.send"),
    ],
)
def test_a_guess_says_that_it_is_one_and_get_docs_makes_none(acme, ask, typed, meant):
    found = ask(acme, typed)
    assert found.hits[0].title == near_names(acme, typed)[0] == meant
    assert f"has no entry `{typed}`" in found.note
    assert resolve_name(acme, typed) == []


def test_a_missing_name_is_reported_even_when_its_words_are_found(acme, ask):
    assert "has no entry `acme.mail.customs`" in ask(acme, "acme.mail.customs").note


def test_the_namesake_with_more_links_comes_first(acme, titles):
    assert titles(acme, "loads")[:2] == ["acme.mail.loads", "acme.store.loads"]


def test_the_namesake_with_more_phrasings_comes_first(library):
    assert [hit.title for hit in library.search_docs("loads", "3.13").hits[:2]] == ["json.loads", "pickle.loads"]


@pytest.mark.parametrize("max_results", [1, 2, 5])
def test_a_qualified_name_in_a_sentence_is_always_a_hit(acme, titles, max_results):
    question = "is a failed delivery tried again after a random pause on a holiday with acme.store.Shelf.get"
    assert "acme.store.Shelf.get" in titles(acme, question, max_results=max_results)


def test_a_method_of_an_unknown_object_does_not_make_noise_an_answer(acme, ask):
    assert ask(acme, "flask blueprint routing prefix breaks with jinja app.get() inside gunicorn workers").note
