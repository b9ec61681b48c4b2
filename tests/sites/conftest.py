import contextlib

import httpcore2
import pytest
from loopback import serve

from stdlore.api import Library
from stdlore.net import addresses, client, pacing, session
from stdlore.net.robots import RobotsCache
from stdlore.sources.plan import Choices


@pytest.fixture(autouse=True)
def quick(home, monkeypatch):
    monkeypatch.setenv("STDLORE_PACING", "0")
    monkeypatch.setattr(session, "FIRST_BACKOFF", 0.002)
    monkeypatch.setattr(pacing, "_hosts", {})
    monkeypatch.setattr(client, "_robots_of_tool_calls", RobotsCache())


@pytest.fixture
def host():
    """`host(routes)` serves a site until the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda routes=None, **options: stack.enter_context(serve(routes, **options))


@pytest.fixture
def add():
    def run(target, name="acme", **choices):
        return Library().add(str(target), name, Choices(**choices))

    return run


@pytest.fixture
def public(monkeypatch):
    """public.test has a public address, and yet the connection goes to this machine's servers."""
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setattr(addresses, "_look_up", lambda name: ["1.2.3.4"] if name == "public.test" else [])
    connect = httpcore2.SyncBackend.connect_tcp
    monkeypatch.setattr(httpcore2.SyncBackend, "connect_tcp", lambda self, _, *rest: connect(self, "127.0.0.1", *rest))
    return lambda site: f"http://public.test:{site.port}"
