import json

import pytest
from history.manuals import api, changed, page
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stdlore.errors import NotFoundError, StdloreError, UsageError
from stdlore.history.compare import compare_versions
from stdlore.render import render


@pytest.mark.parametrize(
    ("symbol", "v1", "v2", "expected"),
    [
        ("inspect.getargspec", "3.10", "3.13", {"change": "removed", "removed_in": "3.11"}),
        ("imp", "3.12", "3.13", {"change": "absent", "removed_in": "3.12", "timeline": None}),
        ("assertEquals", "3.11", "3.12", {"symbol": "unittest.TestCase.assertEquals", "change": "removed"}),
        ("itertools.batched", "3.11", "3.13", {"change": "added", "new_in": "3.12", "changed_in": "3.13"}),
        ("itertools.batched", "3.12", "3.13", {"change": "changed", "new_in": None}),
        ("shutil.rmtree", "3.12", "3.13", {"change": "unchanged", "changed_in": None}),
        ("len", "3.11", "3.13", {"change": "unchanged", "signature_delta": None, "section_diff": None}),
        ("datetime.utcnow", "3.11", "latest", {"change": "changed", "deprecated_in": "3.12", "v2": "3.13"}),
        ("os.only_in_old_docs", "3.11", "3.13", {"change": "unknown"}),
        ("len", "3.6", "3.13", {"change": "unknown"}),
    ],
)
def test_verdicts_in_either_order(docsets, symbol, v1, v2, expected):
    result = compare_versions(docsets, symbol, v1, v2)
    assert {field: getattr(result, field) for field in expected} == expected
    assert compare_versions(docsets, symbol, v2, v1) == result


def test_a_change_comes_with_its_signatures_and_words(docsets):
    result = compare_versions(docsets, "shutil.rmtree", "3.11", "3.13")
    assert [(event.version, event.evidence) for event in result.timeline] == [("3.12", "3.13 docs")]
    assert result.signature_delta.splitlines() == [
        "3.11: shutil.rmtree(path, onerror=None)",
        "3.13: shutil.rmtree(path, onerror=None, *, onexc=None)",
    ]
    assert result.section_diff == "+ A handler, *onexc*, hears of failures."


def test_signatures_come_from_typeshed_where_a_docset_is_missing(docsets):
    old, new = compare_versions(docsets, "shutil.rmtree", "3.11", "3.12").signature_delta.splitlines()
    assert ("onexc" in old, "onexc" in new, "onerror" in new) == (False, True, True)


def test_members_include_inherited_ones(docsets):
    members = compare_versions(docsets, "pathlib.Path", "3.11", "3.13").members
    assert {"walk", "with_segments"} <= set(members.added)
    assert (members.removed, members.deprecated) == (["link_to"], ["is_reserved"])
    assert "relative_to" in members.changed


def test_unchanged_quotes_the_news_that_mentions_it(docsets):
    assert "A new function helps with `Enum`." in compare_versions(docsets, "enum.Enum", "3.10", "3.11").note


def test_the_whole_history_is_a_table(docsets):
    text = render(compare_versions(docsets, "itertools.batched"))
    rows = [[cell.strip() for cell in line.split("|")[1:4]] for line in text.splitlines() if line.startswith("| 3.")]
    assert rows[1:4] == [
        ["3.11", "no", ""],
        ["3.12", "yes", "Added. [3.13 docs]"],
        ["3.13", "yes", "Changed. Added the *strict* option. [3.13 docs]"],
    ]


def test_it_says_what_it_could_not_consult(docsets):
    result = compare_versions(docsets[:1], "len", "3.12", "3.13")
    assert result.consulted.startswith("the 3.11 docs and typeshed")
    assert "No docset is newer than 3.11" in result.note
    assert "No docset is built" in compare_versions([], "len", "3.12", "3.13").note


def test_bad_arguments(docsets):
    with pytest.raises(NotFoundError, match=r"Near names: `shutil\.rmtree`"):
        compare_versions(docsets, "shutil.rmtre")
    with pytest.raises(UsageError, match="not a Python version"):
        compare_versions(docsets, "len", "soon", "3.13")


@pytest.fixture
def editions(make_docset):
    old = page(api("acme.a", parameters="x"), api("acme.b"), api("acme.gone"))
    new = page(
        api("acme.a", changed("2.0", "Takes *y*."), parameters="x, y"),
        api("acme.b", "<p>More words.</p>"),
        api("acme.fresh"),
        api("acme.old", changed("0.5", "Faster.")),
    )
    return [
        make_docset({"api": body}, source="acme", version=version) for version, body in [("1.0", old), ("2.1", new)]
    ]


@pytest.mark.parametrize(
    ("symbol", "change"),
    [("a", "changed"), ("b", "unchanged"), ("gone", "removed"), ("fresh", "added"), ("old", "unchanged")],
)
def test_two_versions_of_a_package(editions, symbol, change):
    result = compare_versions(editions, f"acme.{symbol}", "2", "1.0")
    assert (result.change, result.v1, result.v2, result.source) == (change, "1.0", "2.1", "acme")
    assert "typeshed" not in render(result)


def test_a_package_needs_two_built_versions(editions):
    with pytest.raises(UsageError, match="takes two versions"):
        compare_versions(editions[:1], "acme.a")
    with pytest.raises(NotFoundError, match=r"1\.0, 2\.1"):
        compare_versions(editions, "acme.a", "1.0", "3")


def test_the_command(docsets, cli):
    assert cli("compare", "imp", "3.11", "3.12", "--json").json()["removed_in"] == "3.12"
    assert cli("compare", "no.such.thing").returncode == 1


PARTS = ["os", "path", "builtins", "len", "Path", "pathlib", "__init__", "*", "", " ", "\x00", "é", "%", "(", "/", "#"]
VERSIONS = st.sampled_from([None, "2.7", "3.0", "3.9", "3.11", "3.13.2", "3.15", "3.99", "4.0", "latest"])


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)
@given(st.lists(st.sampled_from(PARTS), max_size=4).map(".".join), VERSIONS, VERSIONS)
def test_any_question_gets_a_small_answer_or_our_error(docsets, symbol, v1, v2):
    try:
        result = compare_versions(docsets, symbol, v1, v2)
    except StdloreError as error:
        assert error.message
    else:
        assert max(len(render(result)), len(json.dumps(result.to_dict()))) < 10_000
