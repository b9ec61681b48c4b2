import json

import pytest
from history.manuals import bullets, page, section

from stdlore.errors import NotFoundError, StoreError, UsageError
from stdlore.history.whatsnew import whatsnew_for_version
from stdlore.render import render


def test_kinds_follow_the_headings(docsets):
    assert [(part.title, part.kind) for part in whatsnew_for_version(docsets, "3.12").sections] == [
        ("New Features > PEP 695: Type parameter syntax", "syntax"),
        ("Improved Modules > shutil", "new_feature"),
        ("Removed > unittest", "removal"),
        ("Removed > Others", "removal"),
        ("C API Changes > Removed", "other"),
    ]


def test_by_module_keeps_its_sections_and_the_bullets_that_name_it(docsets):
    bodies = [part.body for part in whatsnew_for_version(docsets, "3.12", module="shutil").sections]
    assert bodies == ["- A new handler.", "- `shutil` lost a wart."]
    assert len(whatsnew_for_version(docsets, "3.12", "removal", "shutil").sections) == 1


def test_paging_loses_no_item_of_a_long_list(make_docset):
    items = [f"Item number {number} is gone, naïvely." for number in range(900)]
    docset = make_docset({"whatsnew/3.13": page(section(2, "Removed", bullets(*items)))})
    lines, start = [], 0
    while start is not None:
        news = whatsnew_for_version([docset], "latest", "removal", None, start)
        assert max(len(render(news).encode()), len(json.dumps(news.to_dict()))) < 10_000
        lines += [line for part in news.sections for line in part.body.splitlines()]
        start = news.next_start_index
    assert lines == [f"- {item}" for item in items]


def test_a_cut_reply_says_what_is_left(docsets):
    text = render(whatsnew_for_version(docsets, "3.12", "removal", max_sections=1))
    assert "Continue with start_index=1" in text
    assert "Still to come: Others." in text


def test_empty_answers_say_why(docsets):
    assert whatsnew_for_version(docsets, "3.12", "performance").note == "The page has no performance section."
    assert "only 5 sections" in whatsnew_for_version(docsets, "3.12", start_index=99).note


def test_bad_arguments(docsets):
    with pytest.raises(UsageError, match="new_module"):
        whatsnew_for_version(docsets, "3.12", "gossip")
    with pytest.raises(NotFoundError, match=r"--versions 3\.14"):
        whatsnew_for_version(docsets, "3.14")
    with pytest.raises(StoreError, match="build-index"):
        whatsnew_for_version([], "3.12")


def test_the_command(docsets, cli):
    news = cli("whatsnew", "3.12", "--kind", "syntax", "--json").json()
    assert [part["body"] for part in news["sections"]] == ["- Square brackets."]
