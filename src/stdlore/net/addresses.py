"""What kind of place an IP address or a host name is. Only `resolve` touches the network."""

import contextlib
import ipaddress
import queue
import socket
import threading
from typing import Literal

Kind = Literal["public", "private", "loopback", "link-local", "reserved"]

_EMBEDS_IPV4 = ipaddress.ip_network("64:ff9b::/96")  # NAT64: the last 32 bits are the real destination.
_PRIVATE = tuple(
    map(ipaddress.ip_network, ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7"))
)
# Older Pythons call parts of these global. The last is Azure's address for its host's own services.
_RESERVED = tuple(map(ipaddress.ip_network, ("192.0.0.0/24", "fec0::/10", "2001::/32", "168.63.129.16/32")))


def classify(address: str) -> Kind:
    ip = _destination(ipaddress.ip_address(address))
    if ip.is_loopback or ip.is_unspecified:  # Connecting to 0.0.0.0 reaches this machine.
        return "loopback"
    if ip.is_link_local:
        return "link-local"
    if any(ip in network for network in _PRIVATE):
        return "private"
    special = ip.is_multicast or ip.is_reserved or any(ip in network for network in _RESERVED)
    return "public" if ip.is_global and not special else "reserved"


def _destination(ip: ipaddress.IPv4Address | ipaddress.IPv6Address) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    if isinstance(ip, ipaddress.IPv4Address):
        return ip
    if ip in _EMBEDS_IPV4:
        return ipaddress.IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip


def literal(host: str) -> str | None:
    """The address that a host spells out, also in the old forms such as 127.1 and 0x7f000001."""
    with contextlib.suppress(ValueError):
        return str(ipaddress.ip_address(host))
    with contextlib.suppress(OSError, ValueError):
        return socket.inet_ntoa(socket.inet_aton(host.removesuffix(".")))
    return None


def names_loopback(host: str) -> bool:
    address = literal(host)
    return classify(address) == "loopback" if address else f".{host}".removesuffix(".").endswith(".localhost")


def resolve(host: str, timeout: float = 5) -> list[str]:
    """The addresses of a host, or none if the system does not know them in time."""
    if address := literal(host):
        return [address]
    if names_loopback(host):  # RFC 6761: these names are never asked of DNS.
        return ["127.0.0.1", "::1"]
    answers: queue.SimpleQueue[list[str]] = queue.SimpleQueue()
    # The system's resolver takes no timeout.
    threading.Thread(target=lambda: answers.put(_look_up(host)), daemon=True).start()
    try:
        return answers.get(timeout=timeout)
    except queue.Empty:
        return []


def _look_up(host: str) -> list[str]:
    try:
        records = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    return list(dict.fromkeys(str(record[4][0]) for record in records))
