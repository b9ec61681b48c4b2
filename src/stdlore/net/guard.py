"""Which addresses one client may reach."""

import ipaddress
import os
import re
from collections.abc import Sequence

from stdlore import settings
from stdlore.errors import UsageError
from stdlore.net import addresses, counters
from stdlore.net.errors import RefusedError
from stdlore.net.urls import Origin

_HOST_AND_PORT = re.compile(r"(?:https?://)?(?:\[([0-9a-f:.]+)\]|((?:\*?\.)?\w[\w.-]*))(?::(\d{1,5}))?(?:/\D.*|/)?")
_HOW_TO_ALLOW = "To allow it, add it to STDLORE_ALLOWED_HOSTS."

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


class AllowedHosts:
    """STDLORE_ALLOWED_HOSTS: `name`, `name:port`, `*.domain`, an address or a network, separated by commas."""

    def __init__(self, setting: str) -> None:
        self._networks: list[Network] = []
        self._names: list[tuple[str, int | None]] = []
        for entry in setting.lower().replace(",", " ").split():
            try:
                self._networks.append(ipaddress.ip_network(entry, strict=False))
            except ValueError:
                self._names.append(_name_and_port(entry))

    def has_name(self, origin: Origin) -> bool:
        host = origin.host.removesuffix(".")
        return any(
            port in (None, origin.port) and (host.endswith(name) if name.startswith(".") else host == name)
            for name, port in self._names
        )

    def has_address(self, address: str) -> bool:
        return any(ipaddress.ip_address(address) in network for network in self._networks)


def _name_and_port(entry: str) -> tuple[str, int | None]:
    match = _HOST_AND_PORT.fullmatch(entry)
    if not match:
        raise UsageError(
            "STDLORE_ALLOWED_HOSTS has an entry that is not a host.",
            "Write it like docs.example.com,localhost:8000,*.example.com,10.1.0.0/16.",
        )
    return (match[1] or match[2]).removeprefix("*").removesuffix("."), int(match[3]) if match[3] else None


class Guard:
    """Admits public addresses, the operator's allowed hosts, and the one origin that the user named."""

    def __init__(self, trusted: Origin | None) -> None:
        setting = os.environ.get("STDLORE_ALLOWED_HOSTS", "")
        self.identity = f"{trusted!r} {setting}"
        """Equal for guards that admit the same places, so that caches do not carry a page past a stricter one."""
        self._allowed = AllowedHosts(setting)
        self._named = trusted
        self._vouched: set[Origin] = set()
        self._inside: dict[Origin, bool] = {}

    def admit(self, origin: Origin, resolved: Sequence[str]) -> list[str]:
        """Those of an origin's addresses that may be connected to."""
        kinds = {address: addresses.classify(address) for address in resolved}
        # The first answer is final: a public site cannot turn itself into a private one by changing its DNS.
        inside = self._is_trusted(origin) and self._inside.setdefault(origin, "public" not in kinds.values())
        admitted = [
            address
            for address, kind in kinds.items()
            if kind == "public"
            or (inside and (origin == self._named or kind != "link-local"))
            or self._allowed.has_name(origin)
            or self._allowed.has_address(address)
        ]
        if not admitted:
            raise _refusal(f"{origin} is a {kinds[resolved[0]]} address, which this fetch may not reach.")
        return admitted

    def admit_by_proxy(self, origin: Origin, resolved: Sequence[str]) -> None:
        """A proxy chooses the address itself, so each one must pass."""
        if resolved:
            self.admit(origin, resolved)
            for address in resolved:
                self.admit(origin, [address])
        elif self._is_trusted(origin):
            self._inside.setdefault(origin, False)
        elif not (self._allowed.has_name(origin) or self._leaves_to_proxy(origin)):
            raise _refusal(f"{origin} has no address here, so it cannot be checked before the proxy is asked for it.")

    def vouch(self, source: Origin, target: Origin) -> None:
        """Let a private site that the user named send the client on to another, as a mirror does to its storage."""
        # When what the site said came from the cache, no connection has yet shown where the site is.
        unplaced = self._is_trusted(source) and source not in self._inside and not settings.offline()
        if unplaced and (resolved := addresses.resolve(source.host)):
            self.admit(source, resolved)
        if self._inside.get(source):
            self._vouched.add(target)

    def _is_trusted(self, origin: Origin) -> bool:
        return origin == self._named or origin in self._vouched

    def _leaves_to_proxy(self, origin: Origin) -> bool:
        """Behind some proxies no public name resolves. The user's own job may go on, where TLS proves the name."""
        local = re.search(r"^[^.]*$|\.(?:local|internal|lan|corp|home|arpa)$", origin.host.removesuffix("."))
        return self._named is not None and origin.scheme == "https" and not local


def _refusal(message: str) -> RefusedError:
    counters.count("refused")
    return RefusedError(message, _HOW_TO_ALLOW)
