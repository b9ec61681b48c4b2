"""One fetch from start to end: its redirects, its retries, its waits and its share of the budget."""

import itertools
import math
import os
import random
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import httpcore2
import httpx2

from stdlore import __version__, settings
from stdlore.errors import UsageError
from stdlore.net import counters, pacing, transport, urls
from stdlore.net.errors import BudgetError, OfflineError, RedirectError, UnreachableError
from stdlore.net.guard import Guard
from stdlore.net.response import Response

MAX_REDIRECTS = 5
MAX_ATTEMPTS = 3
FIRST_BACKOFF = 0.5
LONGEST_WAIT = 120.0
SILENCE_SECONDS = 15.0

_RETRIED = frozenset({408, 429, 500, 502, 503, 504})
_REDIRECTS = frozenset({301, 302, 303, 307, 308})
_SAFE_ELSEWHERE = frozenset({"accept", "accept-language", "content-type", "if-none-match", "if-modified-since"})
_ERROR_BODY_BYTES = 256 * 1024
_NOT_CONNECTED = (httpcore2.ConnectError, httpcore2.ConnectTimeout)
_SLOW_FAILURE = 3.0


class Budget(NamedTuple):
    """What one client may spend in all. Redirects, retries and robots.txt count."""

    requests: float
    seconds: float


@dataclass(frozen=True, slots=True)
class Request:
    url: httpx2.URL
    read: Callable[[httpx2.Response], bytes]
    """Takes the body of a successful answer."""
    timeout: float
    headers: Mapping[str, str] = field(default_factory=dict)
    method: str = "GET"
    body: bytes | None = None
    check: Callable[[httpx2.URL, bool], None] | None = None
    """Called before each hop, with its address and whether a redirect led there."""
    attempts: int = MAX_ATTEMPTS


class Session:
    def __init__(self, trusted: httpx2.URL | None, budget: Budget | None) -> None:
        self.guard = Guard(urls.origin(trusted) if trusted else None)
        self._transport = transport.Transport(self.guard)
        self._headers = {"user-agent": _user_agent(), "accept": "*/*", "accept-encoding": "gzip"}
        self._interval = pacing.configured_interval()
        self._logins: dict[urls.Origin, httpx2.URL] = {}
        self._budget = budget or Budget(math.inf, math.inf)
        self._spent = itertools.count(1)
        self._until = time.monotonic() + self._budget.seconds
        self._closed = threading.Event()
        if trusted:
            self.keep_login(trusted)

    def fetch(self, request: Request) -> Response:
        for hop in range(MAX_REDIRECTS + 1):
            if request.check:
                request.check(request.url, hop > 0)
            response = self._try(request)
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            request = self._redirected(request, response)
        raise RedirectError(f"{urls.shown(request.url)} was not reached within {MAX_REDIRECTS} redirects.")

    def keep_login(self, url: httpx2.URL) -> httpx2.URL:
        """Take the credentials out of an address. They are sent to its origin, and to no other."""
        if url.userinfo:
            self._logins[urls.origin(url)] = url
        return urls.without_credentials(url)

    def secrets(self) -> list[bytes]:
        """The passwords and tokens of this session, as typed and as decoded."""
        logins = list(self._logins.values())
        typed = [url.userinfo.rstrip(b":").rpartition(b":")[2] for url in logins]
        return [secret for secret in typed + [(url.password or url.username).encode() for url in logins] if secret]

    def close(self) -> None:
        self._closed.set()
        self._transport.close()

    def _redirected(self, request: Request, response: Response) -> Request:
        url = urls.without_credentials(urls.parse(response.headers["location"], request.url))
        source, target = urls.origin(request.url), urls.origin(url)
        self.guard.vouch(source, target)
        if source._replace(scheme="https", port=443) == target and source.port == 80:
            if source in self._logins:
                self._logins.setdefault(target, self._logins[source])
        elif source != target:
            request = replace(request, headers={k: v for k, v in request.headers.items() if k in _SAFE_ELSEWHERE})
        if response.status in (301, 302, 303) and request.method != "HEAD":
            request = replace(request, method="GET", body=None)
        return replace(request, url=url)

    def _try(self, request: Request) -> Response:
        host = pacing.host(urls.origin(request.url))
        attempt = 0
        while True:
            attempt += 1
            pause = FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(0.5, 1.0)
            self._wait_for_turn(host, request.url)
            started = time.monotonic()
            try:
                response = self._send(request, host)
            except transport.FAILURES as error:
                if isinstance(error, httpcore2.TimeoutException) or time.monotonic() - started > _SLOW_FAILURE:
                    host.note_silence(connected=not isinstance(error, _NOT_CONNECTED))
                if attempt == request.attempts or not _may_pass(error, request, host):
                    raise _unreachable(error, request.url) from None
            else:
                if response.status not in _RETRIED:
                    return response
                asked = pacing.retry_after(response.headers.get("retry-after", ""))
                if asked is not None or response.status == 429:
                    host.hold(pause if asked is None else asked)
                if attempt == request.attempts or not self._can_wait(asked or pause):
                    return response
            counters.count("retries")
            self._closed.wait(pause)

    def _wait_for_turn(self, host: pacing.Host, url: httpx2.URL) -> None:
        if settings.offline():
            raise OfflineError(
                f"STDLORE_OFFLINE is set, so {urls.origin(url)} was not asked.", "Unset it to go online."
            )
        if next(self._spent) > self._budget.requests or time.monotonic() > self._until:
            raise BudgetError(f"This call has used its {self._budget.requests} requests or {self._budget.seconds} s.")
        if host.dead:
            raise UnreachableError(f"{urls.origin(url)} is not answering.", "Check the connection, or try again later.")
        while not self._closed.is_set():
            wait = host.take_turn(self._interval)
            if not wait:
                return
            if not self._can_wait(wait):
                raise UnreachableError(f"{urls.origin(url)} asks for a pause of {wait:.0f} s.", "Try again after it.")
            self._closed.wait(wait)
        raise UnreachableError("The fetch was stopped.")

    def _can_wait(self, seconds: float) -> bool:
        return seconds <= min(LONGEST_WAIT, self._until - time.monotonic())

    def _send(self, request: Request, host: pacing.Host) -> Response:
        login = self._logins.get(urls.origin(request.url))
        authorization = {"authorization": urls.basic_authorization(login)} if login else {}
        headers = {**self._headers, **authorization, **request.headers}
        # An API may think for long before it answers a POST.
        silence = SILENCE_SECONDS if request.body is None else request.timeout
        until = min(self._until, time.monotonic() + request.timeout)
        counters.count("requests")
        with self._transport.send(request.method, request.url, headers, request.body, silence, until) as answer:
            host.note_answer()
            body = request.read(answer) if answer.is_success else read_start(answer, _ERROR_BODY_BYTES)
        counters.count("bytes", answer.num_bytes_downloaded)
        counters.count("not_modified", answer.status_code == 304)
        return Response(str(request.url), answer.status_code, answer.headers, body, time.time())


def read_start(answer: httpx2.Response, size: int) -> bytes:
    """The decoded body, up to the first chunk that takes it past `size`."""
    body = bytearray()
    for chunk in answer.iter_bytes():
        body += chunk
        if len(body) > size:
            break
    return bytes(body)


def _user_agent() -> str:
    agent = os.environ.get("STDLORE_USER_AGENT", "").strip() or f"stdlore/{__version__} (documentation indexer)"
    if not (agent.isascii() and agent.isprintable()):
        raise UsageError("STDLORE_USER_AGENT must be one line of ASCII.")
    return agent


def _may_pass(error: Exception, request: Request, host: pacing.Host) -> bool:
    """Whether another attempt is worth its time. A host that has not been heard from gets only one wait."""
    if isinstance(error, _NOT_CONNECTED):
        return host.alive and not _is_about_certificate(error)
    dropped = isinstance(error, httpcore2.NetworkError | httpcore2.RemoteProtocolError)
    return dropped and (request.body is None or host.alive)


def _is_about_certificate(error: Exception) -> bool:
    return any(isinstance(cause, ssl.SSLCertVerificationError) for cause in (*error.args, error.__context__))


def _unreachable(error: Exception, url: httpx2.URL) -> UnreachableError:
    counters.count("failures")
    origin = urls.origin(url)
    if isinstance(error, httpcore2.TimeoutException):
        return UnreachableError(f"{origin} did not answer in time.", "Check the connection, or try again later.")
    if _is_about_certificate(error):
        return UnreachableError(
            f"The certificate of {origin} is not trusted: {error}.",
            "For a private authority, set SSL_CERT_FILE to its PEM file.",
        )
    if isinstance(error, httpcore2.LocalProtocolError):  # Its text quotes the header, which may be a key.
        return UnreachableError(f"The request to {origin} has a header that HTTP does not allow.")
    if isinstance(error, httpcore2.ProxyError):
        return UnreachableError(f"The proxy refused to connect to {origin}: {error}.", "Check HTTPS_PROXY.")
    if isinstance(error, httpcore2.ConnectError):
        return UnreachableError(f"Could not connect to {origin}: {error}.", "Check the address and the connection.")
    return UnreachableError(f"The answer from {origin} was cut short or malformed.", "Try again later.")
