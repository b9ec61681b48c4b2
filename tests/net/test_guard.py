import ipaddress

import httpcore2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loopback import Reply, redirect

from stdlore.net import addresses
from stdlore.net.errors import RefusedError
from stdlore.net.guard import Guard
from stdlore.net.urls import Origin

KINDS = {
    "public": "1.2.3.4 172.32.0.1 2606:4700::1 ::ffff:1.2.3.4 64:ff9b::102:304",
    "loopback": "127.0.0.1 127.9.9.9 0.0.0.0 ::1 :: ::ffff:127.0.0.1 64:ff9b::7f00:1 2002:7f00:1::",
    "private": "10.0.0.1 172.16.0.1 192.168.1.1 100.64.0.1 fd12::1 ::ffff:10.0.0.1",
    "link-local": "169.254.0.1 fe80::1 fe80::1%eth0 ::ffff:169.254.0.1",
    "reserved": "0.1.2.3 192.0.0.9 198.18.0.1 203.0.113.1 224.0.0.1 255.255.255.255 ff0e::1 fec0::1 ::7f00:1",
}


@pytest.mark.parametrize(("address", "kind"), [(a, kind) for kind, text in KINDS.items() for a in text.split()])
def test_addresses_are_classified(address, kind):
    assert addresses.classify(address) == kind


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.ip_addresses(v=4))
def test_an_ipv4_address_keeps_its_kind_in_every_spelling(ip):
    spellings = [str(int(ip)), hex(int(ip)), f"::ffff:{ip}", f"64:ff9b::{ip}"]
    spellings.append(str(ipaddress.IPv6Address(0x2002 << 112 | int(ip) << 80)))
    found = {addresses.classify(address) for address in map(addresses.literal, spellings) if address}
    assert found == {addresses.classify(str(ip))}


def test_only_the_public_addresses_of_a_name_are_used():
    origin = Origin("http", "mixed.test", 80)
    assert Guard(None).admit(origin, ["10.0.0.1", "1.2.3.4"]) == ["1.2.3.4"]
    with pytest.raises(RefusedError):
        Guard(None).admit_by_proxy(origin, ["1.2.3.4", "10.0.0.1"])


def test_even_a_private_site_cannot_vouch_for_a_link_local_address():
    start, target = Origin("http", "intranet.test", 80), Origin("http", "target.test", 80)
    guard = Guard(start)
    guard.vouch(start, target)
    assert guard.admit(target, ["198.18.0.1", "169.254.0.1"]) == ["198.18.0.1"]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "LOCALHOST.", "a.localhost", "2130706433", "intranet.test"])
def test_an_agent_reaches_no_private_address(site, connect, host):
    with pytest.raises(RefusedError, match="STDLORE_ALLOWED_HOSTS"):
        connect().get(f"http://{host}:{site.port}/page", robots=True)
    assert site.paths == []


@pytest.mark.parametrize(
    "url",
    ["file:///notes.txt", "ftp://public.test/", "notes.txt", "", "http://", "http://a:b:c", "http://[", "http://a:0"],
)
def test_only_web_addresses_are_fetched(site, web, url):
    with pytest.raises(RefusedError):
        web.get(url)


@pytest.mark.parametrize("location", ["file:///notes.txt", "http://[", "http://public.test:99999/"])
def test_a_redirect_leads_only_to_a_web_address(site, web, location):
    site.routes["/a"] = redirect(location)
    with pytest.raises(RefusedError):
        web.get(site.url + "/a")


@pytest.mark.parametrize(
    ("setting", "allowed"),
    [
        ("Intranet.test", True),
        ("a.test, intranet.test:{port}", True),
        ("http://intranet.test:{port}/docs/", True),
        ("*.test", True),
        ("10.0.0.0/24", True),
        ("intranet.test:1", False),
        ("net.test", False),
        ("10.1.0.0/16,[::1]:80", False),
    ],
)
def test_the_operator_can_allow_a_host(site, connect, monkeypatch, setting, allowed):
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", setting.format(port=site.port))
    url = f"http://intranet.test:{site.port}/page"
    if allowed:
        assert connect().get(url).ok
    else:
        with pytest.raises(RefusedError):
            connect().get(url)


def test_an_allowed_host_cannot_pass_an_agent_on(site, elsewhere, connect, monkeypatch):
    monkeypatch.setenv("STDLORE_ALLOWED_HOSTS", site.host)
    site.routes["/a"] = redirect(elsewhere.url + "/page")
    with pytest.raises(RefusedError):
        connect().get(site.url + "/a")
    assert (site.paths, elsewhere.paths) == (["/a"], [])


@pytest.mark.parametrize("by_user", [True, False])
def test_a_public_site_cannot_redirect_inwards(site, elsewhere, connect, by_user):
    start = f"http://public.test:{site.port}"
    site.routes |= {"/in": redirect(elsewhere.url + "/page"), "/out": redirect(f"//other.test:{site.port}/page")}
    web = connect(trusted=start if by_user else "")
    assert web.get(start + "/out").ok
    with pytest.raises(RefusedError):
        web.get(start + "/in")
    assert elsewhere.paths == []


@pytest.mark.parametrize("by_user", [True, False])
def test_dns_rebinding_fails(site, connect, dns, by_user):
    start = f"http://public.test:{site.port}"
    site.routes["/first"] = Reply("text", headers={"Connection": "close"})
    web = connect(trusted=start if by_user else "")
    web.get(start + "/first")
    dns["public.test"] = ["127.0.0.1"]
    with pytest.raises(RefusedError):
        web.get(start + "/page")
    assert site.paths == ["/first"]


def test_the_address_checked_is_the_address_connected_to(site, connect, monkeypatch):
    answers, used = iter([["1.2.3.4"], ["127.0.0.1"]]), []
    monkeypatch.setattr(addresses, "_look_up", lambda host: next(answers))
    backend = httpcore2.SyncBackend
    to_loopback = backend.connect_tcp
    monkeypatch.setattr(backend, "connect_tcp", lambda *given: used.append(given[1]) or to_loopback(*given))
    connect().get(f"http://public.test:{site.port}/page")
    assert used == ["1.2.3.4"]


def test_a_users_intranet_site_may_move_within_the_intranet_but_not_by_way_of_a_public_one(site, elsewhere, connect):
    start = f"http://intranet.test:{site.port}"
    site.routes |= {"/moved": redirect(elsewhere.url + "/page"), "/out": redirect(f"//public.test:{site.port}/moved")}
    with pytest.raises(RefusedError):
        connect(trusted=start).get(start + "/out")
    assert connect(trusted=start).get(start + "/moved").text == "<h1>Elsewhere</h1>"


def test_a_configured_endpoint_opens_no_other_port(elsewhere, web):
    with pytest.raises(RefusedError):
        web.request("GET", elsewhere.url + "/page")


def test_neither_cache_nor_open_connection_carries_a_private_page_to_an_agent(site, web, connect):
    web.get(site.url + "/page", ttl=60)
    with pytest.raises(RefusedError):
        connect().get(site.url + "/page", ttl=60)
