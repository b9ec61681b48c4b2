"""get_docs on the imitation manual."""

import json
import re

import pytest

from stdlore.api import Library
from stdlore.errors import NotFoundError, UsageError
from stdlore.render import render


@pytest.mark.parametrize(
    ("reference", "slug", "anchor"),
    [
        ("library/json", "library/json", None),
        ("library/json.html", "library/json", None),
        ("/library/json/", "library/json", None),
        ("library/json#json.loads", "library/json", "json.loads"),
        ("library/json.html#How types map", "library/json", "how-types-map"),
        ("https://docs.python.org/3/library/json.html?highlight=x#json.dumps", "library/json", "json.dumps"),
        ("https://docs.python.org/pt-br/3.13/library/json.html#json.dumps", "library/json", "json.dumps"),
        ("json-table", "library/json", "json-table"),
        ("json", "library/json", "module-json"),
        ("json.loads", "library/json", "json.loads"),
        ("`json.loads(text)`", "library/json", "json.loads"),
        ("from json import dumps", "library/json", "json.dumps"),
        ("JSON.Dumps", "library/json", "json.dumps"),
        ("Path.glob", "library/pathlib", "pathlib.Path.glob"),
        ("pathlib.Path.with_suffix", "library/pathlib", "pathlib.PurePath.with_suffix"),
        ("asyncio.tasks.gather", "library/asyncio-task", "asyncio.gather"),
        ("list.append", "library/stdtypes", "changing-a-sequence"),
        ("builtins/stdtypes#dict", "library/stdtypes", "dict"),
        ("library/pickle#json.dumps", "library/json", "json.dumps"),
        ("PyObject_GetAttr", "c-api/object", "c.PyObject_GetAttr"),
        ("PYTHONPATH", "using/cmdline", "envvar-PYTHONPATH"),
        ("-X", "using/cmdline", "cmdoption-X"),
        ("duck-typing", "glossary", "term-duck-typing"),
    ],
)
def test_one_call_reaches_the_entry(library, reference, slug, anchor):
    reading = library.get_docs(reference, "3.13")
    assert (reading.slug, reading.anchor, reading.version) == (slug, anchor, "3.13")


def test_a_url_picks_its_own_version(library):
    assert library.get_docs("https://docs.python.org/3.10/library/json.html").version == "3.10"


def test_content_is_clean_markdown(library):
    assert library.get_docs("json.loads", "3.13").content == (
        "### `json.loads(s, /, *, object_hook=None, **kwargs)`\n\n"
        "Parse the text *s* into a value, e.g. a `dict`. Extra `**kwargs` go to the decoder.\n\n"
        "> **Warning:** Hostile text can use much memory.\n\n"
        "Changed in version 3.6: *s* may be bytes.\n\n"
        '```pycon\n>>> loads("[1]")\n[1]\n```'
    )


def test_an_example_after_a_definition_comes_with_it(library):
    content = library.get_docs("asyncio.TaskGroup", "3.13").content
    assert "async with asyncio.TaskGroup() as group" in content
    assert content.endswith("A failure cancels the rest.")


def test_a_shared_name_lists_the_others(library):
    reading = library.get_docs("loads", "3.13")
    assert (reading.anchor, reading.note) == ("json.loads", "Others of this name: `pickle.loads`.")


def test_a_member_that_does_not_exist_is_not_taken_from_a_neighbour(library):
    with pytest.raises(NotFoundError):
        library.get_docs("list.update", "3.13")


def test_a_name_from_another_version_says_so(library):
    with pytest.raises(NotFoundError, match=r"not in 3\.10.*documented in 3\.13"):
        library.get_docs("asyncio.TaskGroup", "3.10")


@pytest.mark.parametrize(("typo", "meant"), [("json.laods", "json.loads"), ("library/jsno", "library/json")])
def test_a_miss_suggests_near_names(library, typo, meant):
    with pytest.raises(NotFoundError, match=f"Did you mean `{meant}`"):
        library.get_docs(typo, "3.13")


def test_an_unknown_anchor_lists_headings_that_all_work(library):
    with pytest.raises(NotFoundError) as caught:
        library.get_docs("library/json", "3.13", anchor="nowhere")
    headings = caught.value.next_step.partition(": ")[2].split("; ")
    anchors = [library.get_docs("library/json", "3.13", anchor=heading).anchor for heading in headings]
    assert anchors == ["calls", "how-types-map", "notes", "id1"]


def test_printed_links_can_be_passed_back(library):
    (target,) = re.findall(r"\]\((.*?)\)", library.get_docs("library/json", "3.13").content)
    assert library.get_docs(target, "3.13").title == "How types map"


def test_a_class_outline_has_inherited_members(library):
    content = library.get_docs("pathlib.Path", "3.13", outline=True).content
    listed, _, others = content.partition("\n\nWith no entry of their own")
    assert "`read_text`" in others
    assert "`glob`" not in others
    assert listed == (
        "Members of `pathlib.Path`:\n\n- `glob()` (0.1k) Yield the files that match *pattern*.\n\n"
        "Inherited from `pathlib.PurePath`:\n\n- `with_suffix()` (0.1k) Swap the file extension."
    )


def test_a_page_over_budget_starts_with_an_outline_and_its_parts_join(library):
    whole = library.get_docs("library/json", "3.13")
    parts = [library.get_docs("library/json", "3.13", max_chars=400)]
    while parts[-1].truncated:
        parts.append(library.get_docs("library/json", "3.13", max_chars=400, start_index=parts[-1].next_start_index))
    assert "".join(part.content for part in parts) == whole.content
    assert [bool(part.outline) for part in [whole, *parts[:2]]] == [False, True, False]
    assert render(parts[0]).index("Calls") < render(parts[0]).index("# `json`")


def test_no_slug_lists_the_pages(library):
    assert "`library/json` json — Text for data" in library.get_docs(version="3.13").content
    assert "library/json" not in library.get_docs(version="3.13", category="using").content


def test_a_default_reply_is_under_10_kb_in_any_script(library, make_docset):
    make_docset({"page": "<h1>T</h1>" + "<h2>見出し</h2><p>日本語の文章です。</p>" * 3000}, "ja", "1")
    reading = library.get_docs("page", source="ja")
    assert len(json.dumps(reading.to_dict())) < 10_000
    assert len(render(reading).encode()) < 10_000


@pytest.mark.parametrize(
    "arguments", [{"slug": "x" * 3000}, {"slug": "\ud800"}, {"slug": "json", "start_index": 10**9}]
)
def test_input_past_a_limit_is_refused(library, arguments):
    with pytest.raises(UsageError):
        library.get_docs(version="3.13", **arguments)


def test_an_operator_is_answered_with_where_to_read(library):
    with pytest.raises(NotFoundError, match="Did you mean `reference/expressions#assignment-expressions`"):
        library.get_docs(":=", "3.13")


def definition(name, text=""):
    return f'<dl class="py data"><dt class="sig" id="{name}">{name}</dt><dd>{text}</dd></dl>'


def test_an_object_defined_in_a_table_has_its_row(make_docset):
    row = f"<tr><td>{definition('m.LOW')}</td><td>10</td><td>Says little of use.</td></tr>"
    make_docset({"m": f"<h1>M</h1><table><tr><th>Level</th><th>Value</th><th>Use</th></tr>{row}</table><p>End.</p>"})
    assert Library().get_docs("m.LOW", "3.13").content == "### `m.LOW`\n\n**Value:** 10\n\nSays little of use."


def test_a_bare_signature_is_shown_with_the_text_of_its_group(make_docset):
    group = definition("m.A") + definition("m.B") + definition("m.C", "<p>Windows only.</p>")
    make_docset({"m": f"<h1>M</h1><p>Other.</p><p>These are aliases.</p>{group}<p>Unrelated.</p>"})
    reading = Library().get_docs("m.B", "3.13")
    assert reading.content == "These are aliases.\n\n### `m.A`\n\n### `m.B`\n\n### `m.C`\n\nWindows only."
    assert "no description of its own" in reading.note
