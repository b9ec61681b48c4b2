"""The server, through the SDK's own client."""

import json
import os
import subprocess
import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters, types

from stdlore.server.app import Options, create_server

eras = pytest.mark.parametrize("mode", ["auto", "legacy"])


def session(use, server=None, **options):
    async def run():
        async with Client(server or create_server(), **options) as client:
            return await use(client)

    return anyio.run(run)


def call(tool, **arguments):
    return session(lambda client: client.call_tool(tool, arguments))


def tools(options=None):
    listed = session(lambda client: client.list_tools(), create_server(options)).tools
    return [tool.model_dump(by_alias=True, exclude_none=True) for tool in listed]


@eras
def test_a_real_process_answers_in_both_forms(library, mode):
    server = StdioServerParameters(command=sys.executable, args=["-m", "stdlore", "serve"], env=dict(os.environ))
    arguments = {"slug": "asyncio.TaskGroup", "version": "3.13"}
    result = session(lambda client: client.call_tool("get_docs", arguments), server, mode=mode)
    assert result.structured_content == library.get_docs(**arguments).to_dict()
    assert result.structured_content["content"] in result.content[0].text


def test_the_tools_keep_their_names_and_arguments():
    assert {tool["name"]: " ".join(tool["inputSchema"]["properties"]) for tool in tools()} == {
        "search_docs": "query version kind max_results source mode max_per_page project",
        "get_docs": "slug version anchor max_chars start_index source outline category project",
        "compare_versions": "symbol v1 v2 source project",
        "whatsnew_for_version": "version kind start_index max_sections module project",
        "check_code": "code python project",
        "lookup_package_docs": "package version readme project",
        "list_versions": "project",
        "detect_python_version": "project",
        "status": "",
    }
    assert all(tool["annotations"]["readOnlyHint"] for tool in tools())


def test_the_tool_list_is_small_and_flat():
    listing = json.dumps(tools(Options(allow_indexing=True)))
    assert len(listing) <= 7000
    assert not [word for word in ("anyOf", "$ref", '"null"', "outputSchema") if word in listing]


def test_arguments_as_models_send_them(library):
    result = call("search_docs", query="loads", version=3.1, max_results="1", kind="Symbol", source=None, project="")
    assert [(hit["anchor"], hit["version"]) for hit in result.structured_content["hits"]] == [("json.loads", "3.10")]


def test_limits_are_clamped(library):
    assert len(call("search_docs", query="loads", max_results=-4).structured_content["hits"]) == 1
    assert call("get_docs", slug="json", max_chars=1e12, start_index=-1).structured_content["truncated"] is False


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"q": "json"}, "search_docs has no argument 'q'. Its arguments are: query, version,"),
        ({}, "search_docs needs 'query'."),
        ({"query": ["a"]}, "'query' must be a string"),
        ({"query": "a", "max_results": "many"}, "'max_results' must be a whole number"),
        ({"query": "a", "kind": "class"}, "Use one of: auto, page, symbol, section, example."),
        ({"query": "a", "version": "three"}, "is not a Python version"),
        ({"query": "a", "source": "nope"}, "python"),
    ],
)
def test_a_wrong_argument_gets_the_way_out(library, arguments, message):
    result = call("search_docs", **arguments)
    assert result.is_error
    assert message in result.content[0].text


def test_an_unknown_tool_gets_the_known_ones():
    async def use(client):
        with pytest.raises(MCPError, match="search_docs"):
            await client.call_tool("add_source", {})

    session(use)


@eras
def test_the_clients_root_is_the_project(library, tmp_path, mode):
    (tmp_path / "my project").mkdir()
    (tmp_path / "my project/.python-version").write_text("3.10", encoding="utf-8")

    async def roots(context):
        return types.ListRootsResult(roots=[types.Root(uri=(tmp_path / "my project").as_uri())])

    result = session(lambda client: client.call_tool("detect_python_version"), mode=mode, list_roots_callback=roots)
    assert result.structured_content["source"] == ".python-version"


def test_claude_codes_project_folder_is_the_project(library, tmp_path, monkeypatch):
    (tmp_path / ".python-version").write_text("3.10", encoding="utf-8")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(tmp_path))
    assert call("detect_python_version").structured_content["source"] == ".python-version"


def test_it_starts_where_nothing_can_be_stored_and_says_what_to_run(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STDLORE_HOME", str(tmp_path / "file/home"))
    status = call("status").structured_content
    assert status["overall"] == "empty"
    assert "stdlore build-index" in status["note"]


def test_answering_opens_no_socket_and_loads_no_heavy_library(library):
    program = """if True:
        import sys
        sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
        from stdlore.api import Library
        library = Library()
        library.get_docs("json.loads", "3.13"), library.search_docs("parse text", "3.13"), library.status()
        print(*{"sphinx", "selectolax", "griffe", "numpy", "httpx2", "rich", "typeshed_client"} & set(sys.modules))
    """
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8")
    assert (done.stdout.strip(), done.stderr, done.returncode) == ("", "", 0)
