"""History on the real manuals."""

import json
from pathlib import Path

import pytest

from stdlore.history.compare import compare_versions
from stdlore.history.timeline import timeline
from stdlore.render import render

pytestmark = pytest.mark.corpus

CASES = Path(__file__).parents[2] / "benchmarks" / "cases" / "history.jsonl"
MEANING = {"added": "added", "removed": "removed", "changed": "present", "unchanged": "present"}
DEAD_BATTERIES = (
    "aifc audioop cgi cgitb chunk crypt imghdr mailcap msilib nis nntplib ossaudiodev pipes sndhdr spwd sunau"
    " telnetlib uu xdrlib"
)


@pytest.fixture
def real(corpus_library):
    return corpus_library.catalog.docsets("python")


@pytest.mark.parametrize(("built", "needed"), [(slice(None), 0.99), (slice(1, 2), 0.97), (slice(2, 3), 0.97)])
def test_verdicts_of_real_interpreters(real, built, needed):
    cases = [json.loads(line) for line in CASES.read_text(encoding="utf-8").splitlines()]
    known = [case for case in cases if timeline(real[built], case["symbol"])]
    changes = [compare_versions(real[built], case["symbol"], case["v1"], case["v2"]).change for case in known]
    assert sum(
        MEANING.get(change) == case["expect"] for change, case in zip(changes, known, strict=True)
    ) >= needed * len(cases)


@pytest.mark.parametrize(
    ("symbol", "v1", "v2", "words"),
    [
        ("inspect.getargspec", "3.10", "3.13", ["**removed** in 3.11", "inspect.signature()"]),
        ("imp", "3.12", "3.13", ["**absent** from both (removed in 3.12)", "importlib"]),
        ("unittest.TestCase.assertEquals", "3.11", "3.13", ["**removed** in 3.12", "`assertEqual()`"]),
        ("shutil.rmtree", "3.11", "3.12", ["**changed**", "*onexc*"]),
        ("itertools.batched", "3.11", "3.13", ["**added** in 3.12", "3.13: Changed. Added the *strict*"]),
        ("len", "3.12", "3.13", ["**unchanged**"]),
        ("json.loads", "3.12", "3.13", ["**unchanged**"]),
        ("set.update", "3.12", "3.13", ["**unchanged**"]),
        ("cgi", "3.12", "3.13", ["**removed** in 3.13", "legacy-cgi"]),
        ("distutils", "3.11", "3.12", ["**removed** in 3.12", "setuptools"]),
        ("ast.Num", "3.13", "3.14", ["**removed** in 3.14", "ast.Constant"]),
        ("unittest.makeSuite", "3.12", "3.13", ["loadTestsFromTestCase"]),
        ("sqlite3.version", "3.11", "3.14", ["**removed** in 3.14"]),
        ("tarfile.TarFile.extractall", "3.11", "3.12", ["3.10.12, 3.11.4"]),
        ("tarfile.data_filter", "3.11", "3.12", ["**changed**", "3.10.12, 3.11.4"]),
        ("locale.getdefaultlocale", "3.10", "3.14", ["no longer deprecate it"]),
        ("memoryview.index", "3.13", "3.14", ["**added** in 3.14"]),
        ("dataclasses.dataclass", "3.9", "3.10", ["**changed**", "*slots*"]),
        ("aifc.aifc.getparams", "3.12", "3.13", ["**removed** in 3.13"]),
        ("asyncio.AbstractEventLoop.create_task", "3.10", "3.11", ["*context*", "#asyncio.loop.create_task"]),
    ],
)
def test_known_histories(corpus_library, symbol, v1, v2, words):
    text = render(corpus_library.compare_versions(symbol, v1, v2))
    assert [phrase for phrase in words if phrase not in text] == []


@pytest.mark.parametrize(
    "name",
    ["hmac", "email.errors", "random.randrange", "ssl.SSLContext", "collections.abc.Sequence", "pathlib.Path.as_uri"],
)
def test_a_note_about_a_use_or_a_neighbour_deprecates_nothing(real, name):
    assert timeline(real, name).deprecated is None


def test_the_removals_of_3_13_name_every_dead_battery(corpus_library):
    text = render(corpus_library.whatsnew_for_version("3.13", "removal"))
    assert [module for module in DEAD_BATTERIES.split() if f"`{module}`" not in text] == []


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ("module 'inspect' has no attribute 'getargspec'", "removed in 3.11"),
        ("No module named 'cgi'", "removed in 3.13"),
        ("cannot import name 'UTC'", "Before 3.11, use `datetime.timezone.utc`."),
        ("unexpected keyword argument 'walk_up'", "added in 3.12"),
        ("dataclass() got an unexpected keyword argument 'slots'", "added in 3.10"),
        ("No module named 'fcntl'", "Availability: Unix"),
    ],
)
def test_pasted_errors_rank_first(corpus_library, error, words):
    assert words in corpus_library.search_docs(error).hits[0].snippet
