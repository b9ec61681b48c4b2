import pytest
from history.manuals import added, api, bullets, deprecated, page

from stdlore.history.status import status_line
from stdlore.history.timeline import timeline

VERSIONS = ("3.10", "3.11", "3.12", "3.13", "3.14")


def pattern(history):
    return "".join({True: "x", False: ".", None: "?"}[history.exists(version)] for version in VERSIONS)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("list.append", "xxxxx"),  # Newly documented is not new.
        ("inspect.getargspec", "x...."),
        ("imp.reload", "xx..."),
        ("array.array.clear", "...xx"),  # The stubs have it inherited in every version.
        ("time.clock", "....."),
        ("collections.Mapping", "....."),
        ("os.only_in_new_docs", "..xx?"),
        ("os.only_in_old_docs", "xx???"),
    ],
)
def test_presence(docsets, name, expected):
    assert pattern(timeline(docsets, name)) == expected


@pytest.mark.parametrize("name", ["os.nope", "collections.Nope", "", "a." * 90 + "a", "x" * 5000])
def test_names_without_evidence(docsets, name):
    assert timeline(docsets, name) is None


def test_typeshed_alone_gives_lifetimes_and_parameters():
    history = timeline([], "itertools.batched")
    assert [(event.kind, event.version, event.gained) for event in history.events] == [
        ("added", "3.12", ()),
        ("changed", "3.13", ("strict",)),
    ]
    assert {event.evidence.source for event in history.events} == {"typeshed"}


@pytest.mark.parametrize(
    ("name", "version", "replacement", "anchor"),
    [
        ("inspect.getargspec", "3.11", "Use `inspect.signature()`.", "removed"),
        ("unittest.TestCase.assertEquals", "3.12", "Use `assertEqual()`.", "unittest"),
        ("unittest.IsolatedAsyncioTestCase.assertEquals", "3.12", "Use `assertEqual`.", ""),
        ("imp.PY_SOURCE", "3.12", "Use `importlib` instead.", "others"),
        ("time.clock", "3.8", "Use `time.monotonic()`.", "feature-removals"),
        ("collections.Mapping", "3.10", "Use `collections.abc.Mapping`.", "removed"),
    ],
)
def test_removals(docsets, name, version, replacement, anchor):
    history = timeline(docsets, name)
    assert (history.removed.version, history.replacement) == (version, replacement)
    assert history.removed.evidence.anchor == anchor


def test_the_c_api_news_says_nothing_of_python_names(docsets):
    assert timeline(docsets, "len").events == ()


def test_a_note_reworded_by_newer_docs_is_one_event(docsets):
    texts = [event.text for event in timeline(docsets, "shutil.rmtree").events if event.version == "3.3"]
    assert texts == ["It resists links, reworded."]


@pytest.mark.parametrize(
    ("name", "release"), [("tarfile.TarFile.extractall", "3.11.4"), ("email.utils.parseaddr", "3.11.10")]
)
def test_backports_keep_their_patch_release(docsets, name, release):
    (event,) = [event for event in timeline(docsets, name).events if event.gained]
    assert (event.first_release("3.11"), event.first_release("3.13")) == (release, None)
    assert event.applies_to("3.11")
    assert not event.applies_to("3.10")


def test_inherited_members_have_the_notes_of_their_base(docsets):
    history = timeline(docsets, "pathlib.PosixPath.is_reserved")
    assert (history.deprecated.version, history.place.anchor) == ("3.13", "pathlib.PurePath.is_reserved")


def test_a_deprecated_use_does_not_deprecate_the_name(docsets):
    history = timeline(docsets, "re.sub")
    assert history.deprecated is None
    assert [event.kind for event in history.events] == ["use-deprecated"]


def test_typeshed_calls_off_a_removal_that_old_docs_planned(docsets):
    history = timeline(docsets[:1], "locale.getdefaultlocale")
    assert (pattern(history), history.deprecated.removal) == ("xxxxx", "")


def test_a_note_in_a_list_of_parameters_dates_the_parameter(make_docset):
    listed = bullets("*slots*: " + "Long words. " * 200) + f"<blockquote>{added('3.10')}</blockquote>"
    docset = make_docset({"library/all": page(api("dataclasses.dataclass", listed, parameters="*, slots=False"))})
    history = timeline([docset], "dataclasses.dataclass")
    assert history.added is None
    assert (history.events[0].version, history.events[0].gained) == ("3.10", ("slots",))


def test_a_rebuilt_docset_is_not_answered_from_memory(make_docset):
    before = make_docset({"library/all": page(api("json.loads"))})
    assert timeline([before], "json.loads").deprecated is None
    after = make_docset({"library/all": page(api("json.loads", deprecated("3.13")))})
    assert timeline([after], "json.loads").deprecated.version == "3.13"


@pytest.mark.parametrize(
    ("name", "version", "line"),
    [
        ("asyncio.TaskGroup", "3.10", "`asyncio.TaskGroup` is not in 3.10: it was added in 3.11."),
        ("asyncio.TaskGroup", "3.13", None),
        ("list.append", "3.11", None),
        ("os.only_in_old_docs", "3.13", None),
        ("re.sub", "3.13", None),
        ("imp", "3.13", "`imp` is not in 3.13: it was removed in 3.12. Use `importlib` instead."),
        ("imp", "3.11", "`imp` is removed in 3.12. Use `importlib` instead."),
        (
            "datetime.datetime.utcnow",
            "3.11",
            "`datetime.datetime.utcnow` is deprecated from 3.12. Use `datetime.now()` instead.",
        ),
        (
            "locale.getdefaultlocale",
            "3.11",
            "`locale.getdefaultlocale` was deprecated in 3.11, but the 3.13 docs no longer deprecate it or plan its"
            " removal.",
        ),
        ("locale.getdefaultlocale", "3.13", None),
    ],
)
def test_status_lines(docsets, name, version, line):
    assert status_line(docsets, name, version) == line
