"""`serve --http`, as a real process on loopback."""

import http.client
import json
import shutil
import socket
from urllib.parse import urlsplit

import anyio
import pytest
from mcp import Client

from stdlore.errors import UsageError
from stdlore.server.access import Access
from stdlore.server.app import Options
from stdlore.server.http import MAX_BODY_BYTES, serve_http

TOKEN = "a-long-random-secret"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def shared(manual_docsets, tmp_path_factory):
    """A home that is also the servers' working folder, and looks like a project on 3.10."""
    home = tmp_path_factory.mktemp("shared")
    shutil.copytree(manual_docsets, home / "docsets")
    (home / ".python-version").write_bytes(b"3.10\n")
    (home / "cache").write_bytes(b"")  # Nothing can be written below a file, even by root.
    return home


@pytest.fixture(scope="module")
def url(start_server, shared):
    with start_server(shared) as address:
        yield address


@pytest.fixture(scope="module")
def guarded(start_server, shared):
    with start_server(shared, STDLORE_HTTP_TOKEN=TOKEN, STDLORE_HTTP_HOSTS="https://Docs.Example.com:8443/mcp") as url:
        yield url


def request(url, headers=None, body=None, path="/mcp"):
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    try:
        connection.request("POST" if path == "/mcp" else "GET", path, body, usual | (headers or {}))
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def post(url, headers=None, tool="list_versions", **arguments):
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return request(url, headers, json.dumps(message))


def result(url, tool, **arguments):
    return json.loads(post(url, None, tool, **arguments)[1])["result"]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_real_client_gets_the_library_s_answer(url, library, mode):
    arguments = {"slug": "asyncio.TaskGroup", "version": "3.13"}

    async def ask():
        async with Client(url, mode=mode) as client:
            return await client.call_tool("get_docs", arguments)

    assert anyio.run(ask).structured_content == library.get_docs(**arguments).to_dict()


def test_it_listens_on_loopback_by_default(url):
    assert urlsplit(url).hostname == "127.0.0.1"


def test_replicas_need_no_session_and_agree(url, guarded):
    answers = [post(replica, BEARER, "search_docs", query="task group") for replica in (url, guarded)]
    assert answers[0] == answers[1]
    assert "asyncio.TaskGroup" in answers[0][1]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost"}, 200),
        ({"Host": "[::1]:9"}, 200),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Host": "other.example"}, 421),
        ({"Host": "localhost.other.example"}, 421),
        ({"Host": "localhost@other.example"}, 421),
        ({"Host": "0.0.0.0"}, 421),
        ({"Host": ""}, 421),
        ({"Host": "docs.example.com"}, 421),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:80.other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked_on_every_path(url, headers, status):
    assert post(url, headers)[0] == request(url, headers, path="/health")[0] == status


def test_listed_names_are_allowed_and_a_token_is_no_way_round_the_checks(guarded):
    assert post(guarded, BEARER | {"Host": "docs.example.com", "Origin": "https://docs.example.com"})[0] == 200
    assert post(guarded, BEARER | {"Host": "example.com"})[0] == 421
    assert post(guarded, BEARER | {"Origin": "https://example.com"})[0] == 403


def test_beyond_loopback_only_the_address_that_was_reached_is_known():
    access = Access.from_settings("0.0.0.0")
    scopes = [{"server": ("192.0.2.1", 80), "path": "/", "headers": [(b"host", host)]} for host in (b"192.0.2.1", b"a")]
    assert [getattr(access.refusal(scope), "status_code", 200) for scope in scopes] == [200, 421]


@pytest.mark.parametrize(
    "value", ["", "Bearer", "Bearer wrong", f"Bearer {TOKEN}x", TOKEN, f"Basic {TOKEN}", "Bearer é"]
)
def test_a_call_needs_the_token(guarded, value):
    assert post(guarded, {"Authorization": value})[0] == 401


def test_health_needs_no_token_and_tells_whether_there_are_docs(guarded, shared):
    assert request(guarded, path="/health") == (200, '{"status":"ok"}')
    (shared / "docsets").rename(shared / "away")
    try:
        assert request(guarded, path="/health") == (503, '{"status":"empty"}')
    finally:
        (shared / "away").rename(shared / "docsets")


def test_a_body_past_the_limit_is_refused_before_it_is_sent(url):
    assert request(url, {"Content-Length": str(MAX_BODY_BYTES + 1)})[0] == 413


@pytest.mark.parametrize("body", [b"", b"{", b"[]", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_malformed_body_is_the_caller_s_fault(url, body):
    assert request(url, None, body)[0] == 400


def test_callers_see_nothing_of_the_server_s_files_or_environment(url, shared):
    assert result(url, "get_docs", slug="asyncio")["structuredContent"]["version"] == "3.13"
    assert "3.10" not in json.dumps(result(url, "detect_python_version"))
    refused = [
        result(url, "detect_python_version", project=str(shared)),
        result(url, "check_code", code="import os", project="."),
        result(url, "get_docs", slug=str(shared / ".python-version")),
        result(url, "get_docs", slug=(shared / ".python-version").as_uri()),
        result(url, "get_docs", slug="pytest.fixture"),
        result(url, "get_docs", slug="pytest", source="pytest"),
        result(url, "search_docs", query="fixture", source="installed:pytest"),
    ]
    assert [answer.get("isError") for answer in refused] == [True] * len(refused)
    assert shared.name not in json.dumps(result(url, "status"))


@pytest.mark.parametrize("token", ["", "  "])
@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1"])
def test_it_will_not_listen_beyond_loopback_without_a_token(monkeypatch, host, token):
    monkeypatch.setenv("STDLORE_HTTP_TOKEN", token)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it listened"))
    with pytest.raises(UsageError, match="STDLORE_HTTP_TOKEN"):
        serve_http(Options(), host, 0)


def test_a_port_in_use_is_named(url):
    with pytest.raises(UsageError, match=f"port {urlsplit(url).port}.*--port"):
        serve_http(Options(), "127.0.0.1", urlsplit(url).port)


@pytest.mark.parametrize(("name", "value"), [("STDLORE_HTTP_HOSTS", "*"), ("STDLORE_HTTP_TOKEN", "two words")])
def test_a_wrong_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(UsageError, match=name):
        Access.from_settings("127.0.0.1")
