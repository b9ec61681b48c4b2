"""A change that the docs record is quoted only to the code that it concerns."""

import pytest

from stdlore.model import Listing
from stdlore.render import render


@pytest.fixture
def documenting(make_docset, check):
    """`documenting(name, note)(code)` checks code against docs that hold that one note."""

    def document(name, note, kind="versionchanged", lead="Changed in version 3.12"):
        page = f"""<section id="top"><h1>Page</h1><dl class="py function">
            <dt class="sig sig-object py" id="{name}">{name}()</dt><dd><p>It works.</p>
            <div class="{kind}"><p><span class="versionmodified">{lead}: </span>{note}</p></div></dd></dl></section>"""
        docset = make_docset({"library/page": page}, listings=[Listing(name, "py:function", "library/page", name)])
        prelude = f"import pathlib, {name.partition('.')[0]}\n"
        return lambda code, python=None: check(prelude + code, python, [docset]).findings

    return document


def severities(findings):
    return [finding.severity for finding in findings]


def test_a_change_is_quoted_and_cited_when_the_range_crosses_it(documenting):
    run = documenting("shlex.split", "Tabs now end a word.")
    (note,) = run("shlex.split(a)\nshlex.split(b)")
    assert note.message == '`shlex.split` changed in 3.12: "Tabs now end a word."'
    assert (note.versions, note.slug, note.anchor) == (["3.12", "3.13", "3.14"], "library/page", "shlex.split")
    assert (note.line, note.more_lines) == (2, [3])
    assert run("shlex.split(a)", "3.12-3.14") == run("shlex.split(a)", "3.10-3.11") == []
    assert severities(run("shlex.split(a)", "3.12")) == ["note"]


@pytest.mark.parametrize(
    ("note", "concerned", "spared", "severity"),
    [
        ("<em>comments</em> now drops the line end.", "a, True", "a, posix=True", "note"),
        ("<em>posix</em> now defaults to false.", "a", "a, posix=True", "note"),
        ("<em>s</em> accepts a path-like object.", "pathlib.Path()", "a", "note"),
        ("The <code>'raw'</code> mode has been removed.", "'raw'", "'cooked'", "error"),
        ("Conversion of sets is no longer supported.", "{1}", "[1]", "error"),
        ("<em>s</em> must be one of these: <code>str</code>, <code>bytes</code>.", "(1,)", "b''", "error"),
        (
            "Raises <code>TypeError</code> instead of <code>KeyError</code>.",
            "a)\ntry: f()\nexcept KeyError: (",
            "a",
            "note",
        ),
    ],
)
def test_the_wording_decides_whom_it_concerns(documenting, note, concerned, spared, severity):
    run = documenting("shlex.split", note)
    assert severities(run(f"shlex.split({concerned})")) == [severity]
    assert run(f"shlex.split({spared})") == []


def test_a_change_on_one_platform_concerns_code_for_that_platform(documenting):
    run = documenting("shlex.split", "On Windows, carets now quote.")
    assert run("shlex.split(a)") == []
    assert severities(run("import sys\nif sys.platform == 'win32': shlex.split(a)")) == ["note"]


def test_a_deprecated_parameter_is_a_warning_only_where_it_is_passed(documenting):
    run = documenting("shlex.split", "The <em>comments</em> parameter.", "deprecated", "Deprecated since version 3.12")
    assert severities(run("shlex.split(a, comments=True)")) == ["warning"]
    assert run("shlex.split(a)") == []


ORDINARY = """
import argparse, asyncio, dataclasses, enum, json, logging, os, random, re, shutil, subprocess, sys, time
from datetime import datetime, timezone
from pathlib import Path
from typing import List, Optional, TypedDict, Union

class Kind(enum.Enum):
    A = enum.auto()

@dataclasses.dataclass
class Job:
    path: Path
    tags: List[str] = dataclasses.field(default_factory=list)

async def work(jobs: list[Job]) -> Optional[Union[int, str]]:
    loop = asyncio.get_event_loop()
    await asyncio.gather(*(asyncio.sleep(random.randint(0, len(job.tags))) for job in jobs))

def main():
    parser = argparse.ArgumentParser(description="Run")
    parser.add_argument_group("input").add_argument("path")
    root = Path(parser.parse_args().path).resolve()
    for path in sorted(root.glob("*.json")):
        with open(path, "r", encoding="utf-8") as file:
            count = int(json.load(file)["count"]) + sum(map(len, sys.argv))
        logging.info(re.sub(r"\\s+", " ", f"{path.relative_to(root).stem} {count}"))
    datetime.fromisoformat("2024-01-02T03:04:05+00:00"), datetime.now(timezone.utc), time.sleep(1)
    subprocess.run(["ls"], check=True), shutil.rmtree(root), random.shuffle(sys.argv), os.cpu_count()
"""


@pytest.mark.corpus
def test_ordinary_code_gets_no_findings(check, real_docsets):
    assert check(ORDINARY, docsets=real_docsets).findings == []


@pytest.mark.corpus
def test_patch_releases_are_kept(check, real_docsets):
    code = "import sys, tarfile\nif flag: tarfile.open(name).extractall(filter='data')"
    report = check(code, docsets=real_docsets)
    assert "needs 3.10.12, 3.11.4 or 3.12" in report.findings[0].message
    assert report.lowest_version == "3.10.12"
    assert check(code, "3.11.2", real_docsets).errors == 1
    assert check(code, ">=3.11.4", real_docsets).errors == 0
    for guard in ("hasattr(tarfile, 'data_filter')", "sys.version_info >= (3, 11, 4)"):
        assert check(code.replace("flag", guard), docsets=real_docsets).errors == 0


@pytest.mark.corpus
def test_a_script_is_ported_in_one_small_reply(check, real_docsets):
    code = """
        import asyncio, cgi, datetime, imp, locale, unittest
        from distutils.version import LooseVersion
        datetime.datetime.utcnow(), asyncio.get_event_loop(), locale.getdefaultlocale()
        class Test(unittest.TestCase):
            def test(self): self.assertEquals(1, 1)
    """
    report = check(code, "3.13", real_docsets)
    cures = {finding.symbol.rpartition(".")[2]: finding.replacement for finding in report.findings}
    expected = {
        "imp": "importlib",
        "distutils": "setuptools",
        "cgi": "urllib.parse",
        "utcnow": "now(",
        "get_event_loop": "asyncio.run",
        "assertEquals": "assertEqual",
        "getdefaultlocale": "getlocale",
    }
    assert [name for name, cure in expected.items() if cure not in (cures.get(name) or "")] == []
    assert max(len(render(report).encode()), len(report.model_dump_json(exclude_none=True))) < 5000


@pytest.mark.corpus
def test_ten_names_are_answered_in_one_small_reply(check, real_docsets):
    names = "tomllib.loads itertools.batched typing.Self typing.override asyncio.TaskGroup datetime.UTC enum.StrEnum"
    names += " pathlib.Path.walk copy.replace inspect.getargspec"
    report = check(
        "\n".join(f"import {name.partition('.')[0]}; {name}" for name in names.split()), docsets=real_docsets
    )
    assert report.errors == 10
    assert max(len(render(report).encode()), len(report.model_dump_json(exclude_none=True))) < 4000
