"""The MCP Inspector and the conformance suite. STDLORE_TEST_NODE_TOOLS names the folder where npm put them."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TOOLS = os.environ.get("STDLORE_TEST_NODE_TOOLS")

pytestmark = [pytest.mark.outside, pytest.mark.skipif(not TOOLS, reason="STDLORE_TEST_NODE_TOOLS is not set")]


@pytest.fixture(scope="module")
def served(start_server, manual_docsets, tmp_path_factory):
    home = tmp_path_factory.mktemp("served")
    shutil.copytree(manual_docsets, home / "docsets")
    with start_server(home, "--allow-indexing") as url:
        yield home, url


def node(package, *arguments):
    folder = Path(TOOLS, "node_modules", package)
    programs = json.loads((folder / "package.json").read_bytes())["bin"]
    command = ["node", folder / next(iter(programs.values())), *arguments]
    environment = os.environ | {"HOME": str(Path.cwd())}  # The Inspector writes there.
    done = subprocess.run(command, env=environment, capture_output=True, encoding="utf-8", timeout=180)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("era", ["legacy", "modern"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_inspector_finds_no_fault(served, transport, era):
    home, url = served
    stdio = [sys.executable, "-m", "stdlore", "serve", "--allow-indexing", "--", "-e", f"STDLORE_HOME={home}"]
    inspector = ["@modelcontextprotocol/inspector", "--cli", *([url] if transport == "http" else stdio)]
    inspector += ["--connect-timeout", "90000"]
    listed = json.loads(node(*inspector, "--protocol-era", era, "--method", "tools/list", "--strict"))
    assert {"search_docs", "add_source"} <= {tool["name"] for tool in listed["tools"]}
    call = ["--method", "tools/call", "--tool-name", "get_docs", "--tool-arg", "slug=asyncio"]
    assert json.loads(node(*inspector, "--protocol-era", era, *call))["structuredContent"]["slug"].startswith(
        "library/"
    )


@pytest.mark.parametrize(
    "scenario",
    [
        "server-initialize",
        "ping",
        "tools-list",
        "resources-list",
        "prompts-list",
        "dns-rebinding-protection",
        "server-sse-multiple-streams",
    ],
)
def test_conformance_with_a_handshake(served, scenario):
    assert " 0 failed" in node("conformance-legacy", "server", "--url", served[1], "--scenario", scenario)


@pytest.mark.parametrize("scenario", ["tools-list", "caching", "http-header-validation", "dns-rebinding-protection"])
def test_conformance_without_one(served, scenario):
    arguments = ["--url", served[1], "--scenario", scenario, "--spec-version", "2026-07-28"]
    assert " 0 failed" in node("conformance-modern", "server", *arguments)
