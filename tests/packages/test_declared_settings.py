"""Which index is asked. Nothing here opens a connection."""

import os
import sys

import pytest

from stdlore.errors import UsageError
from stdlore.packages.index_settings import configured_indexes
from stdlore.project.files import read_settings

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The files are put where Linux keeps them.")


@pytest.fixture(autouse=True)
def write(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.startswith(("PIP_", "UV_", "NETRC")):
            monkeypatch.delenv(name)
    folders = {"HOME": "home", "XDG_CONFIG_HOME": "user", "XDG_CONFIG_DIRS": "system", "VIRTUAL_ENV": "venv"}
    for name, folder in folders.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    (tmp_path / "project/deep").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project/deep")
    monkeypatch.setattr("stdlore.packages.index_settings.read_settings", within(tmp_path))

    def write(path, text):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(text, encoding="utf-8")
        return tmp_path / path

    return write


def within(folder):
    """Hide this machine's own files in /etc."""
    return lambda path: read_settings(path) if path.is_relative_to(folder) else ""


def addresses():
    return [index.url for index in configured_indexes().members]


def test_the_default_is_a_simple_api_over_tls():
    (url,) = addresses()
    assert url.startswith("https://") and url.endswith("/simple/")


def test_each_setting_overrides_those_before_it(write, monkeypatch):
    pip, uv = "[global]\nindex-url = {}", 'index-url = "{}"'
    steps = [
        ("system/pip/pip.conf", pip),
        ("home/.pip/pip.conf", "\ufeff[global]\r\nindex_url: {}\r\n"),
        ("user/pip/pip.conf", pip),
        ("venv/pip.conf", pip),
        ("system/pip/pip.conf", "[install]\nindex-url = {}"),
        ("system/uv/uv.toml", '[pip]\nindex-url = "{}"'),
        ("user/uv/uv.toml", uv),
        ("project/pyproject.toml", '[[tool.uv.index]]\nurl = "{}"\ndefault = true'),
        ("project/uv.toml", uv),
        ("PIP_INDEX_URL", "{}"),
        ("UV_INDEX_URL", "{}"),
        ("UV_DEFAULT_INDEX", "named={}"),
    ]
    for n, (place, template) in enumerate(steps):
        (monkeypatch.setenv if place.isupper() else write)(place, template.format(f"https://{n}.test/simple"))
        assert addresses() == [f"https://{n}.test/simple/"]


def test_a_deleted_working_folder_names_no_index(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "https://a.test/")
    (tmp_path / "project/deep").rmdir()
    assert addresses() == ["https://a.test/"]


def test_a_chosen_file_replaces_the_users(write, monkeypatch):
    write("user/pip/pip.conf", "[global]\nextra-index-url = https://user.test/")
    write("user/uv/uv.toml", 'extra-index-url = ["https://user.test/"]')
    monkeypatch.setenv("PIP_CONFIG_FILE", str(write("a.conf", "[global]\nindex-url = https://pip.test/")))
    monkeypatch.setenv("UV_CONFIG_FILE", str(write("a.toml", 'extra-index-url = ["https://uv.test/"]')))
    assert addresses() == ["https://uv.test/", "https://pip.test/"]


def test_local_explicit_and_flat_indexes_are_left_out(write):
    write("user/pip/pip.conf", "[global]\nindex-url = https://a.test/\nextra-index-url =\n file:///w\n https://b.test/")
    write("user/uv/uv.toml", 'index = [{url="https://c.test", explicit=true}, {url="https://d.test", format="flat"}]')
    assert addresses() == ["https://b.test/", "https://a.test/"]


def test_credentials_come_from_uvs_variables_and_from_netrc(write, monkeypatch):
    monkeypatch.setenv("UV_INDEX", "my-team=https://a.test/")
    monkeypatch.setenv("UV_INDEX_MY_TEAM_USERNAME", "ann")
    monkeypatch.setenv("UV_INDEX_MY_TEAM_PASSWORD", "p@ss")
    monkeypatch.setenv("PIP_INDEX_URL", "https://b.test/")
    monkeypatch.setenv("NETRC", str(write("netrc", "machine b.test login bob password word")))
    assert addresses() == ["https://ann:p%40ss@a.test/", "https://bob:word@b.test/"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("user/pip/pip.conf", "index-url = https://ann:hunter2@a.test/"),
        ("user/pip/pip.conf", "[global]\nindex-url = https://hunter2/x@a.test/"),
        ("user/pip/pip.conf", "[global]\nindex-url = https://ann:hunter2"),
        ("user/pip/pip.conf", "[global]\nindex-url = file:///hunter2"),
        ("user/uv/uv.toml", "index-url = https://ann:hunter2@a.test/"),
    ],
)
def test_a_broken_setting_is_an_error_that_quotes_no_password(write, path, text):
    write(path, text)
    with pytest.raises(UsageError) as caught:
        addresses()
    assert "hunter2" not in str(caught.value)
