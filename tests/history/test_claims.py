"""What the docs seem to say, and what they mean."""

import pytest
from history.manuals import api, bullets, changed, deprecated, inline, note, page, section

from stdlore import settings
from stdlore.history import mining, prose
from stdlore.history.check import check_code
from stdlore.history.compare import compare_versions
from stdlore.history.timeline import timeline
from stdlore.history.whatsnew import whatsnew_for_version
from stdlore.render import render
from stdlore.store.catalog import Catalog


@pytest.fixture
def built(make_docset):
    """`built(old, new)` gives docsets of 3.12 and 3.13 with these entries, the newer with these sections of news."""

    def build(old, new, *news, older="3.12"):
        make_docset({"library/all": page(old)}, version=older)
        make_docset({"library/all": page(new), "whatsnew/3.13": page(*news)}, version="3.13")
        return Catalog().docsets("python")

    return build


def improved(module, *items):
    return section(2, "Improved Modules", section(3, module, bullets(*items)))


def test_a_deprecation_that_is_taken_back_is_a_change_and_no_warning(built):
    name = "optparse.OptionParser"
    docsets = built(api(name, deprecated("3.2"), kind="class"), api(name, kind="class"))
    result = compare_versions(docsets, name, "3.12", "3.13")
    assert (result.change, result.deprecated_in) == ("changed", None)
    assert "3.13: No longer deprecated." in render(result)
    assert check_code(docsets, "from optparse import OptionParser", "3.10-3.14", None).findings == []


def test_a_recent_deprecation_warns_only_until_it_is_taken_back(built):
    docsets = built(api("json.dumps", deprecated("3.11")), api("json.dumps"))
    [finding] = check_code(docsets, "from json import dumps", "3.10-3.14", None).findings
    assert finding.versions == ["3.11", "3.12"]
    assert "the 3.13 docs take that back" in finding.message


def test_a_gap_between_docsets_leaves_the_withdrawal_undated(built):
    docsets = built(api("json.dumps", deprecated("3.2")), api("json.dumps"), older="3.11")
    assert compare_versions(docsets, "json.dumps", "3.12", "3.13").change == "unchanged"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("fileinput.FileInput", "The `'U'` mode."),
        ("importlib.machinery.SourcelessFileLoader", "Use `importlib.abc.Loader.exec_module()` instead."),
    ],
)
def test_a_note_on_a_part_does_not_deprecate_the_class(built, name, text):
    entry = api(name, deprecated("3.6", text), kind="class")
    assert timeline(built(entry, entry), name).deprecated is None


@pytest.mark.parametrize(
    ("bullet", "change"),
    [
        ("`dumps()` now sorts its keys.", "changed"),
        ("On Windows, `load()` and `dumps()` no longer guess.", "changed"),
        ("Add the *width* parameter to the `dumps()` function.", "changed"),
        ("Add `pretty()`, which wraps `dumps()`.", "unchanged"),
        ("`dumps()` is now twice as fast, and faster still for lists.", "unchanged"),
        ("`load()` now behaves like `dumps()`.", "unchanged"),
    ],
)
def test_a_change_that_only_the_news_tells(built, bullet, change):
    docsets = built(api("json.dumps"), api("json.dumps"), improved("json", bullet))
    result = compare_versions(docsets, "json.dumps", "3.12", "3.13")
    assert result.change == change
    assert (f"{bullet} [What's New in 3.13" in render(result)) == (change == "changed")
    assert check_code(docsets, "import json\njson.dumps(1)", "3.10-3.14", None).findings == []


def test_unchanged_quotes_a_note_of_the_section_that_names_it(built):
    entry = api("json.dumps")
    docsets = built(entry, entry + section(2, "Output", changed("3.13", "Before, `dumps` gave bytes.")))
    assert "Before, `dumps` gave bytes." in compare_versions(docsets, "json.dumps", "3.12", "3.13").note


def test_members_include_those_that_only_the_news_removes(built):
    news = section(2, "Removed", bullets("Remove the `json.relic()` function."))
    assert compare_versions(built(api("len"), api("len"), news), "json", "3.12", "3.13").members.removed == ["relic"]


def test_a_reworded_backport_is_the_same_event(built):
    text = "Very long text %s is now refused with an error, so that nobody can keep a server busy by sending it."
    docsets = built(api("json.loads", changed("3.12.5", text % "*s*")), api("json.loads", changed("3.13", text % "")))
    assert [(event.version, event.backports) for event in timeline(docsets, "json.loads").events] == [
        ("3.13", ("3.12.5",))
    ]


def test_a_long_signature_shows_its_difference(built):
    common = ", ".join(f"option_{number}=None" for number in range(40))
    new = api("json.dumps", changed("3.13", "Added *width*."), parameters=f"{common}, width=1")
    result = compare_versions(built(api("json.dumps", parameters=common), new), "json.dumps", "3.12", "3.13")
    assert result.signature_delta == "3.12: json.dumps(…)\n3.13: json.dumps(…, width=1)"


@pytest.mark.parametrize(("parameters", "is_shown"), [("value, /, indent=1", False), ("obj, indent=2", True)])
def test_a_signature_is_shown_only_if_it_bears_out_the_change(built, parameters, is_shown):
    new = api("json.dumps", changed("3.13", "*indent* is read differently."), parameters=parameters)
    docsets = built(api("json.dumps", parameters="obj, indent=1"), new)
    assert bool(compare_versions(docsets, "json.dumps", "3.12", "3.13").signature_delta) == is_shown


def test_the_platforms_of_parameters_are_not_those_of_the_name(built):
    limit = f'<div class="availability"><p>{inline("Availability: POSIX")}</p></div>'
    entry = api("subprocess.Popen", limit, note("versionadded", "Added in version 3.9", "*user*"), limit, kind="class")
    docsets = built(entry, entry + api("json.dumps", limit))
    assert timeline(docsets, "json.dumps").availability == "POSIX"
    assert timeline(docsets, "subprocess.Popen").availability == ""


def test_the_news_of_a_class_includes_its_short_name(built):
    docsets = built(api("len"), api("len"), improved("pathlib", "Add `Path.from_uri()`.", "Add `PurePath.parser`."))
    [found] = whatsnew_for_version(docsets, "3.13", module="pathlib.Path").sections
    assert found.body == "- Add `Path.from_uri()`."


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("They were the last that had not been deprecated in favour of `run()`.", "Use `run()` instead."),
        ("`old`: The `new` library should be used.", "The `new` library should be used."),
        ("It goes. Consider third-party alternatives such as X.", "Consider third-party alternatives such as X."),
    ],
)
def test_advice_stands_alone(text, advice):
    assert prose.advice(text) == advice


def test_a_lost_keyword_comes_with_its_cure(built):
    name = "urllib.request.urlopen"
    docsets = built(api(name, deprecated("3.6", "*cafile* is deprecated in favor of *context*.")), api(name))
    report = check_code(docsets, f"import urllib.request\n{name}(url, cafile=path)", "3.13", None)
    assert [finding.replacement for finding in report.findings if finding.severity == "error"] == [
        "Use *context* instead."
    ]


@pytest.mark.parametrize(
    "bullet", ["`dumps()` and `loads()`: passing a tuple is deprecated.", ("`json.dumps`:", bullets("Its old form."))]
)
def test_a_name_that_heads_news_of_its_parts_is_not_deprecated(built, bullet):
    news = section(2, "Pending Removal in Python 3.18", section(3, "json", bullets(bullet, "`json.load()`.")))
    docsets = built(api("json.dumps"), api("json.dumps"), news)
    assert timeline(docsets, "json.load").deprecated.removal == "3.18"
    assert timeline(docsets, "json.dumps").deprecated is None


def test_without_a_cache_only_the_news_of_the_name_is_read(docsets, monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr(settings, "cache_dir", lambda: tmp_path / "file" / "cache")
    words, mine = [], mining.mine_notices
    monkeypatch.setattr(mining, "mine_notices", lambda docset, word="": words.append(word) or mine(docset, word))
    history = timeline(docsets, "time.clock")
    assert (history.removed.version, history.replacement) == ("3.8", "Use `time.monotonic()`.")
    assert sorted(words) == ["clock", "time"]


def test_a_note_in_a_shared_entry_is_not_about_the_names_that_it_recommends(built):
    names = ["collections.abc.Sequence", "collections.abc.ByteString"]
    terms = "".join(f'<dt class="sig" id="{name}">class {name}</dt>' for name in names)
    warning = deprecated("3.12", "The `ByteString` ABC has been deprecated. Prefer `Sequence`.")
    entry = f'<dl class="py class">{terms}<dd><p>Rows of things.</p>{warning}</dd></dl>'
    docsets = built(entry, entry)
    assert timeline(docsets, names[0]).events == ()
    assert timeline(docsets, names[1]).deprecated.version == "3.12"


def test_a_factory_has_the_history_of_its_class(built):
    name = "multiprocessing.pool.Pool"
    docsets = built(api(name, kind="class"), api(name, changed("3.13", "It counts cores anew."), kind="class"))
    assert compare_versions(docsets, "multiprocessing.Pool", "3.12", "3.13").changed_in == "3.13"
