import contextlib
import os

import httpcore2
import pytest
from loopback import serve

from stdlore.net import addresses, client, pacing, session
from stdlore.net.robots import RobotsCache


@pytest.fixture(autouse=True)
def dns(monkeypatch, tmp_path):
    """A table of names in place of DNS. Whatever address a name has, the connection goes to this machine's servers."""
    for name in list(os.environ):
        if name.upper().startswith("STDLORE_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("STDLORE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STDLORE_PACING", "0")
    monkeypatch.setenv("no_proxy", "unused.test")  # Any proxy variable hides the system's settings.
    monkeypatch.setattr(session, "FIRST_BACKOFF", 0.002)
    monkeypatch.setattr(pacing, "_hosts", {})
    monkeypatch.setattr(client, "_robots_of_tool_calls", RobotsCache())
    table = {"public.test": ["1.2.3.4"], "other.test": ["1.2.3.5"], "intranet.test": ["10.0.0.7"]}
    monkeypatch.setattr(addresses, "_look_up", lambda host: table.get(host, []))
    connect = httpcore2.SyncBackend.connect_tcp
    monkeypatch.setattr(httpcore2.SyncBackend, "connect_tcp", lambda self, _, *rest: connect(self, "127.0.0.1", *rest))
    return table


@pytest.fixture
def stack():
    with contextlib.ExitStack() as stack:
        yield stack


@pytest.fixture
def site(stack):
    return stack.enter_context(serve({"/page": "<h1>Page</h1>"}))


@pytest.fixture
def elsewhere(stack):
    return stack.enter_context(serve({"/page": "<h1>Elsewhere</h1>"}))


@pytest.fixture
def connect(stack):
    return lambda **options: stack.enter_context(client.Client(**options))


@pytest.fixture
def web(connect, site):
    return connect(trusted=site.url)
