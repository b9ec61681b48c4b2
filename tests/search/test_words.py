"""Questions in words: what is found, in what order, and what a hit shows."""

import json
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from stdlore.query.search import Question, search
from stdlore.query.wording import read_wording

FILLER = "\n\n".join(f"Paragraph {number} is about nothing much, at some length. " * 12 for number in range(60))


def weights(query):
    return {word.term: word.weight for word in read_wording(query).words}


def test_variables_are_dropped_and_literals_give_their_types():
    found = weights("sort list `rows` by the key 'age', like [{'a': 1}]")
    assert "row" not in found
    assert found["age"] < found["dictionari"] < found["sort"]


def test_only_the_last_message_of_a_traceback_is_the_question(acme, titles):
    traceback = (
        'Traceback (most recent call last):\n  File "shelf.py", line 3, in put_many\n    boxes.get(conveyor)\n'
        "acme.mail.StampError: letter 0x7f3a was refused"
    )
    assert "conveyor" not in weights(traceback)
    assert titles(acme, traceback)[0] == "acme.mail.StampError"


def test_a_warning_is_read_after_its_file_and_line():
    assert read_wording("app.py:3: DeprecationWarning: it is going away").exception == "DeprecationWarning"


def test_a_phrasing_finds_an_entry_whose_text_has_none_of_its_words(library):
    assert library.search_docs("pretty print", "3.13").hits[0].title == "json.dumps"


def test_synonyms_inflections_and_joined_words_match(notes, titles):
    docset = notes({"a": "# One\n\nRemoves a directory.", "b": "# Two\n\nSets the timezone.", "c": "# Three\n\nIdle."})
    assert titles(docset, "deleting folders") == ["One"]
    assert titles(docset, "time zone") == ["Two"]


def test_release_notes_come_after_the_reference(notes, ask):
    text = "# Uploads\n\nLarge uploads are streamed, as added in {}."
    docset = notes({"releases/2.0": text.format("spring"), "topics/files": text.format("summer")})
    assert ask(docset, "streaming large uploads").hits[0].slug == "topics/files"


def test_a_wiki_category_helps_ranking(make_docset, titles):
    def article(title, category):
        return f"""<meta name="generator" content="MediaWiki 1.39"><h1 id="firstHeading">{title}</h1>
        <div id="mw-content-text"><p>{title} is called mercury.</p></div><div id="catlinks">
        <div id="mw-normal-catlinks"><ul><li><a href="/Category:{category}">{category}</a></li></ul></div></div>"""

    docset = make_docset({"A": article("Ay", "Metals"), "B": article("Bee", "Planets")}, "wiki", media="html")
    assert [titles(docset, f"mercury {kind}")[0] for kind in ("metal", "planet")] == ["Ay", "Bee"]


def test_a_misspelt_word_finds_its_title(acme, titles):
    assert titles(acme, "delivery on holidyas")[0] == "Holidays"


def test_a_title_outranks_a_mention(notes, titles):
    docset = notes({"a": "# Setup\n\nSee caching. Caching helps.", "b": "# Caching\n\nKeeps results for later."})
    assert titles(docset, "caching") == ["Caching", "Setup"]


@pytest.mark.parametrize("query", ["->>", "what does ->> do", "--express"])
def test_operators_and_options_are_found(acme, titles, query):
    assert titles(acme, query)[0] == "Routing"


def test_a_quoted_phrase_must_be_there(acme, ask, titles):
    assert titles(acme, "random pause")[:2] in (["Retries", "Holidays"], ["Holidays", "Retries"])
    assert titles(acme, '"random pause"') == titles(acme, "“random pause” delivery") == ["Retries"]
    assert ask(acme, '"holiday pause"').hits == []


def test_quoted_data_is_not_a_phrase():
    assert read_wording('remove "foo bar" from a string').phrases == []


def test_a_snippet_shows_the_matching_sentence(acme, ask):
    hit = ask(acme, "customs form for parcels").hits[0]
    assert hit.snippet == "Post a letter. … Heavy parcels need a customs form."


def test_the_end_of_a_long_page_is_searched_and_shown(notes, ask):
    (hit,) = ask(notes({"long": f"# Long\n\n{FILLER}\n\n{'Words go on, ' * 90}until a quokka appears."}), "quokka").hits
    assert "quokka" in hit.snippet
    assert len(hit.snippet) < 250


def test_common_words_find_the_one_page_that_has_them_all(notes, titles):
    sections = [f"## S{n}\n\n{word} {word} {word}." for n in range(1500) for word in ("amber", "basalt")]
    pages = {"many": "\n\n".join(["# Many", *sections]), "both": f"# Both\n\nFirst.\n\n{FILLER[:500]} amber basalt"}
    assert titles(notes(pages), "amber basalt")[0] == "Both"


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("数据库连接", "配置"),
        ("库", "配置"),
        ('"数据库连接"', "配置"),
        ("キャッシュを削除", "設定"),
        ("НАСТРОЙКА", "Русский"),
        ("creme brulee", "Français"),
        ("데이터베이스", "한국어"),
        ("स्थापना", "हिन्दी"),
    ],
)
def test_other_languages_are_searched(notes, titles, query, title):
    texts = {
        "配置": "如何设置数据库连接池的大小。",
        "設定": "古いキャッシュを削除する方法です。",
        "Русский": "Настройка сервера.",
        "Français": "La crème brûlée.",
        "한국어": "데이터베이스를 연결합니다.",
        "हिन्दी": "सर्वर की स्थापना करें।",
    }
    docset = notes({f"p{at}": f"# {name}\n\n{text}" for at, (name, text) in enumerate(texts.items())})
    assert titles(docset, query)[0] == title


def test_kinds_filter(acme, ask):
    kinds = {kind: {hit.kind for hit in ask(acme, "send a letter", kind=kind).hits} for kind in ("page", "section")}
    assert kinds == {"page": {"page"}, "section": {"section"}}
    symbols = ask(acme, "send a letter", kind="symbol").hits
    assert symbols
    assert all(hit.signature for hit in symbols)


@pytest.mark.parametrize("query", ["retry a delivery", "acme.mail.send"])
def test_an_example_is_the_code_with_its_section(acme, ask, query):
    (hit,) = ask(acme, query, kind="example").hits
    assert (hit.title, hit.kind) == ("Retries", "example")
    assert hit.snippet == "```python\nfor attempt in range(3):\n    send(letter, pause=attempt)\n```"


def test_a_long_example_is_cut_between_lines_around_the_match(notes, ask):
    code = "\n".join([*(f"step({n})" for n in range(400)), "launch(rocket)", *["wait()"] * 400])
    (hit,) = ask(
        notes({"a": f"# A\n\n- Item\n\n  ```py\n  {code.replace(chr(10), chr(10) + '  ')}\n  ```"}),
        "rocket",
        kind="example",
    ).hits
    lines = hit.snippet.splitlines()
    assert "launch(rocket)" in lines
    assert set(lines[1:-1]) <= {*code.splitlines(), "…"}
    assert len(hit.snippet) < 800


def test_a_page_gets_more_than_its_share_only_when_nothing_else_is_left(notes, ask):
    crowded = "# Crowded\n\n" + "\n\n".join(f"## Otter {n}\n\nOtter number {n}." for n in range(6))
    docset = notes({"crowded": crowded, "quiet": "# Quiet\n\nA river.\n\nIt has an otter."})
    assert [hit.slug for hit in ask(docset, "otters", max_results=2, max_per_page=1).hits] == ["crowded", "quiet"]
    assert {hit.slug for hit in ask(docset, "otters", max_results=4, max_per_page=4).hits} == {"crowded"}
    assert len(ask(docset, "otters", max_per_page=1).hits) == 5


def test_a_text_that_is_repeated_is_shown_once(notes, titles):
    text = "The walrus module will be taken out in the next release."
    assert (
        len(titles(notes({"a": f"# A\n\n{text}\n\n## Again\n\n{text}", "b": f"# B\n\n{text}"}), "walrus module")) == 1
    )


@pytest.mark.parametrize("query", ["qwrtzp", "the best pizza in all of Naples", "???"])
def test_nothing_fits(acme, ask, query):
    found = ask(acme, query)
    assert found.hits == []
    assert "Nothing in acme 1 fits" in found.note


def test_several_docsets_are_merged_by_how_well_they_match(acme, notes):
    other = notes({"a": "# Forms\n\nA form has fields.", "b": "# Sand\n\nSand castles need water."})
    for docsets in ([acme, other], [other, acme]):
        assert search(docsets, Question("customs form for heavy parcels")).hits[0].source == "acme"
        assert search(docsets, Question("sand castles")).hits[0].source == "notes"


def test_an_exact_name_in_one_source_silences_the_guesses_of_others(library, acme):
    assert {hit.source for hit in library.search_docs("json.loads", "3.13", source="all").hits} == {"python"}


def test_wide_text_stays_within_the_reply_budget(notes, ask):
    pages = {
        f"p{n}": f"# {'题' * 900}{n}\n\n## {'节' * 900}\n\n{n}{'数据' * 900}\n\n```\n{n}{'数据' * 900}\n```"
        for n in range(8)
    }
    docset = notes(pages)
    for kind in ("auto", "example"):
        found = ask(docset, "数据", kind=kind)
        assert found.hits
        assert len(json.dumps(found.to_dict(), ensure_ascii=False).encode()) < 8000


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(
    st.lists(st.sampled_from([*"\"'`()[]{}*:^-.,\\\n\0", "NEAR", "OR", "send", "Error: ", " "]) | st.text(max_size=3)),
    st.sampled_from(["auto", "page", "symbol", "section", "example"]),
)
@example(["terms: send* AND NOT (", "\ud800"], "auto")
@example(["a.b" * 3000], "auto")
def test_no_input_is_syntax(acme, ask, pieces, kind):
    found = ask(acme, "".join(pieces), kind=kind)
    assert found.hits or found.note
    assert [hit.score for hit in found.hits] == sorted((hit.score for hit in found.hits), reverse=True)
    assert len({hit.uri for hit in found.hits}) == len(found.hits)


def test_a_default_search_imports_nothing_heavy(acme):
    code = """import sys
from stdlore.api import Library
assert Library().search_docs("post a heavy letter", source="acme").hits
print(*{"numpy", "onnxruntime"} & set(sys.modules))"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.strip() == ""
