"""Web addresses: reading them, and keeping their credentials out of sight."""

import base64
import re
from typing import NamedTuple

import httpx2

from stdlore.net.errors import RefusedError

_DEFAULT_PORTS = {"http": 80, "https": 443}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    def __str__(self) -> str:
        """The host, with its port unless that is the usual one."""
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _DEFAULT_PORTS[self.scheme] else f"{host}:{self.port}"


def parse(text: str, base: httpx2.URL | None = None) -> httpx2.URL:
    """Read an http or https address. An error never quotes it, since a malformed one may hide a password."""
    try:
        url = base.join(text.strip()) if base else httpx2.URL(text.strip())
        valid = _is_web_address(url)
    except (httpx2.InvalidURL, ValueError):
        valid = url = None
    if url is None or not valid:
        subject = f"The address that {shown(base)} points to" if base else "That address"
        raise RefusedError(f"{subject} is not a valid http or https address.")
    return url.copy_with(fragment=None) if "#" in text else url


def _is_web_address(url: httpx2.URL) -> bool:
    # A host with percent escapes could be read one way here and another way by a proxy.
    plain_host = re.fullmatch(rb"[\w.:-]+", url.raw_host) and url.host
    return url.scheme in _DEFAULT_PORTS and bool(plain_host) and (url.port is None or 0 < url.port < 65536)


def origin(url: httpx2.URL) -> Origin:
    return Origin(url.scheme, url.raw_host.decode("ascii").lower(), url.port or _DEFAULT_PORTS[url.scheme])


def without_credentials(url: httpx2.URL) -> httpx2.URL:
    return url.copy_with(userinfo=b"") if url.userinfo else url


def shown(url: httpx2.URL | str) -> str:
    """An address for a message: without credentials, and without a query, which may hold a signature."""
    return str(without_credentials(httpx2.URL(url))).partition("?")[0][:200]


def basic_authorization(url: httpx2.URL) -> str:
    return "Basic " + base64.b64encode(f"{url.username}:{url.password}".encode()).decode("ascii")
