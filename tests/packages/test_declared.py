import contextlib
import io
import json
import logging
import os
import zipfile
import zlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import Reply, serve

from stdlore.errors import NotFoundError, SourceError, UsageError
from stdlore.net import pacing, session
from stdlore.packages import index
from stdlore.packages.declared import describe_package, documentation_link, package_name
from stdlore.packages.metadata import Metadata, read_fields
from stdlore.packages.readme import readme_markdown
from stdlore.render import render

INFO = {
    "name": "Demo_Kit",
    "version": "2.0",
    "summary": "Does things.",
    "requires_python": ">=3.9",
    "license_expression": "MIT",
    "home_page": "",
    "project_urls": {
        "What's New?": "https://example.com/news",
        "Source Code": "https://bob:pw@example.com/code",
        "DOCS": "https://example.com/docs/#start",
        "Home-page": "javascript:alert(1)",
        "Funding": "https://example.com/pay",
    },
    "description": "# Demo\n\nUse **it**.",
    "description_content_type": "text/markdown; charset=UTF-8",
    "yanked": False,
}


def core_metadata(version):
    return (
        f"Metadata-Version: 2.1\nName: demo-kit\nVersion: {version}\nSummary: Version {version}.\nLicense: UNKNOWN\n"
        "Classifier: License :: OSI Approved :: BSD License\nHome-page: https://demo.readthedocs.io\n\nUse *it*.\n"
    ).encode()


def wheel(version):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("demo/_vendor/x-1.dist-info/METADATA", "Name: x\nVersion: 1")
        archive.writestr(f"demo_kit-{version}.dist-info/METADATA", core_metadata(version))
    return buffer.getvalue()


def listing(*versions, base="../../files", form="html", yanked=()):
    """A Simple API page, with a wheel that has a metadata file for each version."""
    files = [(f"demo_kit-{version}-py3-none-any.whl", "Broken" if version in yanked else False) for version in versions]
    if form == "json":
        entries = [{"filename": f, "url": f"{base}/{f}", "core-metadata": {}, "yanked": why} for f, why in files]
        return Reply({"files": entries}, headers={"Content-Type": "application/vnd.pypi.simple.v1+json"})
    marks = {False: "", "Broken": 'data-yanked="Broken"'}
    return "".join(f'<a href="{base}/{f}#sha256=0" data-core-metadata="true" {marks[why]}>{f}</a>' for f, why in files)


def files(*versions):
    return {f"/files/demo_kit-{v}-py3-none-any.whl.metadata": core_metadata(v) for v in versions}


@pytest.fixture
def start(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "STDLORE_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("STDLORE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setattr(session, "FIRST_BACKOFF", 0.001)
    monkeypatch.setattr(pacing, "_hosts", {})
    with contextlib.ExitStack() as stack:
        yield lambda routes=None: stack.enter_context(serve(routes))


@pytest.fixture
def mirror(start, monkeypatch):
    site = start()
    monkeypatch.setenv("PIP_INDEX_URL", site.url + "/simple")
    return site


@pytest.fixture
def installed(tmp_path):
    (folder := tmp_path / "demo_kit-1.0.dist-info").mkdir()
    (folder / "METADATA").write_bytes(core_metadata("1.0"))
    return folder


def test_the_json_api_gives_what_the_package_declares(mirror, installed):
    mirror.routes["/pypi/demo-kit/json"] = {"info": INFO}
    info = describe_package(" Demo.Kit ", installed=installed)
    links = [
        ("DOCS", "https://example.com/docs/#start", "documentation"),
        ("Source Code", "https://example.com/code", "source"),
        ("What's New?", "https://example.com/news", "changelog"),
    ]
    assert info.to_dict() == {
        "package": "Demo_Kit",
        "version": "2.0",
        "summary": "Does things.",
        "requires_python": ">=3.9",
        "license": "MIT",
        "yanked": False,
        "installed_version": "1.0",
        "metadata_source": f"the JSON API of {mirror.host}",
        "trust_boundary": "pypi-declared-metadata",
        "sources": [{"label": a, "url": b, "kind": c, "declared_by": "Project-URL"} for a, b, c in links],
    }
    for fact in ("Demo_Kit 2.0", "Does things.", ">=3.9", "MIT", "Installed: 1.0", *(link[1] for link in links)):
        assert fact in render(info)
    assert "## README (third-party text)\n\n> # Demo\n>\n> Use **it**." in render(
        describe_package("demo-kit", readme=True)
    )
    assert len(mirror.paths) == 1


@pytest.mark.parametrize("asked", [("demo-kit", "2.0"), ("demo-kit", "v2.0"), ("demo-kit[extra]==2.0", None)])
def test_a_given_version_shows_that_it_is_yanked(mirror, asked):
    mirror.routes["/pypi/demo-kit/2.0/json"] = {"info": INFO | {"yanked": True, "yanked_reason": "Eats data"}}
    assert "- Yanked: Eats data" in render(describe_package(*asked))
    assert package_name(asked[0]) == "demo-kit"


@pytest.mark.parametrize("form", ["html", "json"])
@pytest.mark.parametrize("json_api", [Reply(status=404), Reply(status=501), "<h1>Sign in</h1>", {"info": None}])
def test_a_mirror_without_the_json_api_is_read_through_the_simple_api(mirror, form, json_api):
    page = listing("1.9", "1.10", "2.0rc1", "2.1", form=form, yanked=["2.1"])
    mirror.routes |= {"/pypi/demo-kit/json": json_api, "/simple/demo-kit/": page, **files("1.10", "2.1")}
    latest, yanked = describe_package("demo-kit", "latest", readme=True), describe_package("demo-kit", "2.1.0")
    assert (latest.summary, latest.license, latest.readme) == ("Version 1.10.", "BSD License", "Use *it*.")
    assert (latest.yanked, yanked.version, yanked.yanked_reason) == (False, "2.1", "Broken")


def test_an_answer_about_another_version_is_not_believed(mirror):
    mirror.routes |= {"/pypi/demo-kit/1.0/json": {"info": INFO}, "/simple/demo-kit/": listing("1.0"), **files("1.0")}
    assert describe_package("demo-kit", "1.0").summary == "Version 1.0."


def test_metadata_is_read_from_a_wheel_on_the_mirrors_own_storage(mirror, start):
    storage = start({f"/demo_kit-{version}-py3-none-any.whl": wheel(version) for version in ("1.0", "2.0")})
    mirror.routes["/simple/demo-kit/"] = listing("1.0", "2.0", base=storage.url)
    assert [describe_package("demo-kit", v).summary for v in ("1.0", "2.0")] == ["Version 1.0.", "Version 2.0."]


def test_a_release_without_metadata_claims_nothing_about_it(mirror, installed):
    mirror.routes["/simple/demo-kit/"] = (
        '<a href="demo-kit-1.0.tar.gz" data-requires-python="&gt;=3.8" data-yanked>x</a>'
    )
    info = describe_package("demo-kit", readme=True)
    assert (info.version, info.requires_python, info.yanked) == ("1.0", ">=3.8", True)
    assert info.note.endswith("are unknown.")
    own = describe_package("demo-kit", installed=installed)
    assert (own.summary, own.yanked) == ("Version 1.0.", True)


def test_unknown_name_unknown_version_and_unreachable_index_are_told_apart(mirror):
    mirror.routes["/simple/demo-kit/"] = listing("1.0", "1.2")
    with pytest.raises(NotFoundError, match="no package named other"):
        describe_package("other")
    with pytest.raises(NotFoundError, match=r"no version 1\.1 .* nearest are 1\.0, 1\.2; the latest is 1\.2"):
        describe_package("demo-kit", "1.1")
    mirror.stop()
    with pytest.raises(SourceError, match=r"could not be read\. Could not connect"):
        describe_package("other")


@pytest.mark.parametrize("reply", [Reply(status=401), Reply(status=500), "<h1>Sign in</h1>", "<h1>Just a moment</h1>"])
def test_a_failing_index_does_not_mean_that_the_package_is_unknown(mirror, reply):
    mirror.routes["/simple/demo-kit/"] = reply
    with pytest.raises(SourceError):
        describe_package("demo-kit")


@pytest.mark.parametrize(
    "asked", [("../admin",), ("",), ("a b",), ("a" * 999,), ("a>=1",), ("a", "../1"), ("a==1", "2"), ("a @ file:///x",)]
)
def test_a_malformed_request_is_not_sent(mirror, asked):
    with pytest.raises(UsageError):
        describe_package(*asked)
    assert mirror.paths == []


@pytest.mark.parametrize("reason", ["offline", "unreachable", "unknown", "editable"])
def test_an_installed_package_answers_from_its_own_metadata(mirror, installed, monkeypatch, reason):
    if reason != "unknown":
        mirror.routes["/pypi/demo-kit/json"] = {"info": INFO}
    if reason == "offline":
        monkeypatch.setenv("STDLORE_OFFLINE", "1")
    elif reason == "unreachable":
        mirror.stop()
    elif reason == "editable":
        (installed / "direct_url.json").write_text("{}", encoding="utf-8")
    info = describe_package("demo-kit", installed=installed)
    assert (info.summary, info.yanked) == ("Version 1.0.", None)
    assert "installed" in info.metadata_source
    with pytest.raises((SourceError, NotFoundError)):
        describe_package("demo-kit", "2.0", installed=installed)


def test_a_stale_answer_says_so(mirror, monkeypatch):
    monkeypatch.setattr(index, "TTL", 0)
    mirror.routes |= {"/simple/demo-kit/": listing("1.0"), **files("1.0")}
    assert "stale" not in render(describe_package("demo-kit"))
    mirror.stop()
    info = describe_package("demo-kit")
    assert info.summary == "Version 1.0." and "stale copy from 2" in info.note


def test_credentials_appear_in_no_result_log_or_cache(mirror, monkeypatch, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("PIP_INDEX_URL", f"http://ann:hunter2@{mirror.host}/hunter3/simple/")
    mirror.routes |= {
        "/hunter3/simple/demo-kit/": listing("1.0", base=f"http://ann:hunter2@{mirror.host}/files"),
        "/hunter3/simple/broken/": Reply(status=500),
        **files("1.0"),
    }
    info = describe_package("demo-kit")
    with pytest.raises(SourceError) as caught:
        describe_package("broken")
    assert info.summary and all(request.headers["Authorization"] for request in mirror.requests)
    stored = (tmp_path / "home/cache/responses.sqlite").read_bytes()
    records = zlib.decompressobj().decompress(stored[stored.index(b"\x78\x01") :])
    assert b"Version 1.0." in records
    assert "hunter" not in f"{info.to_dict()} {caught.value} {caplog.text} {stored} {records}"


@pytest.mark.parametrize(("variable", "version"), [("PIP_EXTRA_INDEX_URL", "2.0"), ("UV_INDEX", "1.0")])
def test_pip_takes_the_highest_version_and_uv_the_first_index(mirror, start, monkeypatch, variable, version):
    mirror.routes["/pypi/demo-kit/json"] = {"info": INFO}
    monkeypatch.setenv(variable, start({"/team/demo-kit/": listing("1.0"), **files("1.0")}).url + "/team")
    assert describe_package("demo-kit").version == version


def test_a_projects_file_cannot_aim_a_fetch_at_a_private_host(mirror, start, monkeypatch, tmp_path):
    private = start({"/pypi/demo-kit/json": {"info": INFO}})
    (tmp_path / "uv.toml").write_text(f'[[index]]\nurl = "{private.url}/simple"', encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("UV_NO_CONFIG")
    with pytest.raises(SourceError, match="STDLORE_ALLOWED_HOSTS"):
        describe_package("demo-kit")
    assert private.paths == []
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", private.host)
    assert describe_package("demo-kit").version == "2.0"


def test_the_documentation_link(mirror, installed):
    bare = INFO | {"name": "bare", "project_urls": None, "home_page": "https://example.com/bare"}
    mirror.routes |= {"/pypi/demo-kit/json": {"info": INFO}, "/pypi/bare/json": {"info": bare}}
    assert documentation_link("demo-kit") == "https://example.com/docs/#start"
    assert documentation_link("demo-kit", installed) == "https://demo.readthedocs.io"
    with pytest.raises(NotFoundError, match=r"no documentation link.*example\.com/bare"):
        documentation_link("bare")


@pytest.mark.parametrize("description", ["日本語の説明 " * 9000, "- a\n" * 9000, "```\n" + '"\\\n' * 9000])
def test_a_huge_package_gives_a_small_answer(mirror, description):
    links = {f"Docs: {n}": f"https://example.com/{n}/{'x' * 250}" for n in range(99)}
    huge = {"summary": "\x1b[2J" + "長" * 9999, "license_expression": None, "license": "text " * 9999}
    mirror.routes["/pypi/demo-kit/json"] = {"info": INFO | huge | {"project_urls": links, "description": description}}
    info = describe_package("demo-kit", readme=True)
    assert "cut short" in info.note and len(info.readme) > 200 and "\x1b" not in render(info)
    assert len(render(info).encode()) < 10_000
    assert len(json.dumps(info.to_dict(), ensure_ascii=False).encode()) < 10_000


def test_a_rest_readme_becomes_markdown_and_reads_no_file(tmp_path, monkeypatch):
    (tmp_path / "secret.txt").write_text("classified", encoding="utf-8")
    (tmp_path / "docutils.conf").write_text(
        "[general]\nfile_insertion_enabled: yes\nraw_enabled: yes", encoding="utf-8"
    )
    monkeypatch.chdir(tmp_path)
    source = (
        "Demo\n====\n\nCall ``go()``.\n\n.. include:: secret.txt\n\n.. csv-table::\n   :file: secret.txt\n\n"
        ".. raw:: html\n\n   <b>classified</b>\n\n.. image:: secret.txt\n   :loading: embed\n\n"
        ".. code-block:: python\n\n   go()\n"
    )
    text, whole = readme_markdown(Metadata("a", "1", description=source), 5000)
    assert whole and "classified" not in text
    assert text.startswith("# Demo\n\nCall `go()`.") and text.endswith("```python\ngo()\n```")


def test_substitutions_are_made_one_level_deep():
    nested = "".join(f".. |a{n}| replace:: {f'|a{n + 1}| ' * 2}\n" for n in range(12))
    source = (
        f"|badge|_ |Name| |a0|\n\n{nested}.. |name| replace:: Demo\n.. |badge| image:: a.png\n.. _badge: https://a.test"
    )
    assert readme_markdown(Metadata("a", "1", description=source), 5000) == ("Demo a1 a1", True)


@pytest.mark.parametrize("source", ["word " * 3000, "*a\n" * 2000])
def test_rest_that_docutils_cannot_take_is_shown_as_it_is(source):
    assert readme_markdown(Metadata("a", "1", description=source), 1000)[0].startswith("```\n" + source[:500])


@pytest.mark.parametrize(
    ("media_type", "link", "definition"),
    [("text/x-rst", "guide_", ".. _guide: https://a.test/"), ("text/markdown", "[guide]", "[guide]: https://a.test/")],
)
def test_a_link_defined_at_the_end_of_a_long_readme_resolves(media_type, link, definition):
    source = "\n\n".join([link, *["Some words. " * 50] * 100, definition])
    text, whole = readme_markdown(Metadata("a", "1", description=source, description_type=media_type), 1000)
    assert not whole and "https://a.test/" in text.splitlines()[0]


def test_a_cut_readme_closes_its_code_block():
    metadata = Metadata("a", "1", description="```py\n" + "x = 1\n" * 999, description_type="text/markdown")
    text, whole = readme_markdown(metadata, 1000)
    assert not whole and text.endswith("\n```")


WORDS = st.text("docs:/htp. \n\r\x1b\x85\u2028é")
JSON = st.recursive(st.none() | st.integers() | WORDS, lambda c: st.lists(c) | st.dictionaries(WORDS, c), max_leaves=4)


@settings(derandomize=True, max_examples=30, deadline=None, database=None)
@given(st.dictionaries(st.sampled_from([*INFO, "license", "classifiers", "docs_url"]), JSON))
def test_fields_of_any_shape_become_single_lines(fields):
    metadata = read_fields(fields)
    assert len(f"<{metadata.name}{metadata.summary}{metadata.license}{metadata.requires_python}>".splitlines()) == 1


@pytest.mark.outside
@pytest.mark.parametrize(("name", "version", "summary"), [("attrs", None, "Boilerplate"), ("six", "1.16.0", "2 and 3")])
def test_the_real_index(name, version, summary, monkeypatch, tmp_path):
    monkeypatch.setenv("STDLORE_HOME", str(tmp_path))
    info = describe_package(name, version, readme=True)
    assert summary in info.summary and info.license == "MIT" and info.sources and info.readme
    assert version in (None, info.version)
