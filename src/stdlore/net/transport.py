"""One request on the wire: guarded connections, proxies, certificates and a deadline for the whole exchange."""

import contextlib
import functools
import os
import ssl
import threading
import time
import urllib.request
from collections.abc import Generator, Iterable, Mapping
from pathlib import Path
from typing import Any

import httpcore2
import httpx2

from stdlore.errors import UsageError
from stdlore.net import addresses, urls
from stdlore.net.errors import RefusedError
from stdlore.net.guard import Guard
from stdlore.net.urls import Origin

CONNECT_SECONDS = 5.0
CA_VARIABLES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "PIP_CERT")

FAILURES = (
    httpcore2.TimeoutException,
    httpcore2.NetworkError,
    httpcore2.ProtocolError,
    httpcore2.ProxyError,
    httpx2.DecodingError,
)

_current = threading.local()


class Transport:
    """A pool of connections for each origin. None is shared between guards, since reuse skips the check."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._pools: dict[Origin, tuple[httpcore2.ConnectionPool, bool]] = {}
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def send(
        self, method: str, url: httpx2.URL, headers: Mapping[str, str], body: bytes | None, silence: float, until: float
    ) -> Generator[httpx2.Response]:
        """Raises one of `FAILURES` after `silence` seconds without a byte, or at the monotonic time `until`."""
        origin = urls.origin(url)
        pool, proxied = self._pool(origin)
        if proxied:
            self._guard.admit_by_proxy(origin, addresses.resolve(origin.host))
        _current.until = until
        target = httpcore2.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path)
        fields = httpx2.Headers({**headers, "host": str(origin)}, encoding="utf-8").raw
        timeouts = {"connect": CONNECT_SECONDS, "read": silence, "write": silence}
        with pool.stream(method, target, headers=fields, content=body, extensions={"timeout": timeouts}) as answer:
            yield httpx2.Response(answer.status, headers=answer.headers, stream=_Body(answer))

    def close(self) -> None:
        with self._lock:
            for pool, _ in self._pools.values():
                pool.close()

    def _pool(self, origin: Origin) -> tuple[httpcore2.ConnectionPool, bool]:
        with self._lock:
            if origin not in self._pools:
                proxy = _proxy_for(origin)
                pool = httpcore2.ConnectionPool(
                    ssl_context=_ssl_context() if origin.scheme == "https" else None,
                    proxy=proxy,
                    max_connections=None,
                    keepalive_expiry=5,
                    network_backend=_Backend(None if proxy else self._guard, origin),
                )
                self._pools[origin] = pool, proxy is not None
            return self._pools[origin]


class _Body(httpx2.SyncByteStream):
    def __init__(self, answer: httpcore2.Response) -> None:
        self._answer = answer

    def __iter__(self) -> Generator[bytes]:
        yield from self._answer.iter_stream()


class _Backend(httpcore2.SyncBackend):
    """Resolves a name once and connects to the very address that the guard admitted. A proxy needs no guard."""

    def __init__(self, guard: Guard | None, origin: Origin) -> None:
        self._guard = guard
        self._origin = origin

    def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[Any] | None = None,
    ) -> httpcore2.NetworkStream:
        found = addresses.resolve(host, _time_left(timeout))
        if not found:
            raise httpcore2.ConnectError(f"the name {host} was not found")
        admitted = self._guard.admit(self._origin, found) if self._guard else found
        # The first and the last are of different families where there are two, so a broken IPv6 route is survived.
        *others, last = dict.fromkeys((admitted[0], admitted[-1]))
        share = _time_left(timeout) / (len(others) + 1)
        for address in others:
            with contextlib.suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return _Stream(super().connect_tcp(address, port, share))
        return _Stream(super().connect_tcp(last, port, share))


class _Stream(httpcore2.NetworkStream):
    """Ends each wait at the deadline, which a server that drips its headers or its body would otherwise outlast."""

    def __init__(self, stream: httpcore2.NetworkStream) -> None:
        self._stream = stream

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left(timeout))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left(timeout))

    def close(self) -> None:
        self._stream.close()

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore2.NetworkStream:
        return _Stream(self._stream.start_tls(ssl_context, server_hostname, _time_left(timeout)))

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _time_left(timeout: float | None) -> float:
    left = _current.until - time.monotonic()
    if left <= 0:
        raise httpcore2.ReadTimeout
    return min(left, timeout or left)


def _proxy_for(origin: Origin) -> httpcore2.Proxy | None:
    proxies = urllib.request.getproxies()
    setting = proxies.get(origin.scheme) or proxies.get("all")
    if not setting or addresses.names_loopback(origin.host) or urllib.request.proxy_bypass(str(origin)):
        return None
    try:
        url = urls.parse(setting if "://" in setting else f"http://{setting}")
    except RefusedError:
        raise UsageError(
            "The proxy setting is not an http or https address.", "Set HTTPS_PROXY like http://proxy.example:3128."
        ) from None
    return httpcore2.Proxy(
        str(urls.without_credentials(url)),
        headers={"Proxy-Authorization": urls.basic_authorization(url)} if url.userinfo else None,
        ssl_context=_ssl_context() if url.scheme == "https" else None,
    )


def _ssl_context() -> ssl.SSLContext:
    return _trusting(tuple((name, os.environ[name]) for name in CA_VARIABLES if os.environ.get(name)))


@functools.cache
def _trusting(settings: tuple[tuple[str, str], ...]) -> ssl.SSLContext:
    """The system's authorities, and those that the settings name."""
    context = httpx2.create_ssl_context(trust_env=False)
    for place, name in {place: name for name, place in settings}.items():
        try:
            if name == "SSL_CERT_DIR" or Path(place).is_dir():
                context.load_verify_locations(capath=place)
            else:
                context.load_verify_locations(cafile=Path(place).expanduser())
        except OSError:
            raise UsageError(f"{name} does not name a file of PEM certificates.", "Correct it or unset it.") from None
    return context
