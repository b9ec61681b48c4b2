"""The one HTTP client. docs/network.md states its rules."""

import functools
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import httpx2

from stdlore.errors import UsageError
from stdlore.net import cache, pacing, robots, urls
from stdlore.net.errors import FetchError, OutOfScopeError, RobotsError, TooLargeError, UnreachableError
from stdlore.net.interstitials import reject_interstitial
from stdlore.net.response import Response
from stdlore.net.robots import Robots, RobotsCache
from stdlore.net.session import Budget, Request, Session, read_start

MB = 1024 * 1024
TOOL_CALL = Budget(requests=20, seconds=40)
"""Desktop clients end a tool call after about a minute."""

Scope = Callable[[str], bool]
Progress = Callable[[int, int | None], None]

_robots_of_tool_calls = RobotsCache()


class Client:
    """The fetches of one job. Threads may share it.

    It reaches public addresses and STDLORE_ALLOWED_HOSTS. `trusted` is an address that the user typed or configured,
    never one that an agent or a page gave: it may be private, and its credentials are sent to its origin.
    """

    def __init__(self, *, trusted: str = "", budget: Budget | None = None) -> None:
        self._session = Session(urls.parse(trusted) if trusted else None, budget)
        self._robots = _robots_of_tool_calls if budget else RobotsCache()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Drop the connections, and wake any thread that is waiting for its turn."""
        self._session.close()

    def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        robots: bool = False,
        scope: Scope | None = None,
        ttl: float | None = None,
        max_bytes: int = 20 * MB,
        timeout: float = 30,
    ) -> Response:
        """Fetch an address, whatever its status. `scope` judges each redirect, and `ttl` turns the cache on."""
        check = functools.partial(self._check_hop, robots, scope)
        request = replace(self._request("GET", url, headers, None, max_bytes, timeout), check=check)
        if ttl is None:
            return self._fetch(request)
        return cache.cached(
            str(request.url),
            f"{request.headers.get('accept')} {robots} {self._session.guard.identity}",
            ttl,
            lambda validators: self._fetch(replace(request, headers={**request.headers, **_lowered(validators)})),
            self._session.secrets(),
        )

    def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        max_bytes: int = 20 * MB,
        timeout: float = 30,
    ) -> Response:
        """Make any request, as a browser does for the parts of a page. What comes back is not judged."""
        return self._session.fetch(self._request(method, url, headers, body, max_bytes, timeout))

    def post_json(self, url: str, payload: Any, *, key: str = "", timeout: float = 60) -> Response:
        """Call an API. `key` is sent as a bearer token, and no redirect takes it to another origin."""
        key = key.strip()
        if not (key.isascii() and key.isprintable()):
            raise UsageError("The API key has a character that no key has.", "Copy it again.")
        headers = {"content-type": "application/json", "accept": "application/json"}
        headers |= {"authorization": f"Bearer {key}"} if key else {}
        return self._fetch(self._request("POST", url, headers, json.dumps(payload).encode(), 100 * MB, timeout))

    def download(
        self, url: str, path: Path, *, max_bytes: int, progress: Progress | None = None, timeout: float = 1800
    ) -> Response:
        """Stream a file to `path`, which appears only once it is whole. `progress` gets the bytes so far and in all."""
        partial = path.with_name(path.name + ".part")
        read = functools.partial(_save, url, partial, max_bytes, progress)
        request = replace(self._request("GET", url, {"accept-encoding": "identity"}, None, 0, timeout), read=read)
        try:
            response = self._fetch(request).require_ok()
            partial.replace(path)
        except OSError as error:
            raise FetchError(f"Could not write {path}: {error.strerror}.") from None
        finally:
            if partial.is_file():
                partial.unlink()
        return replace(response, body=b"")

    def robots(self, url: str) -> Robots:
        """The robots.txt of the site that holds `url`. Its Crawl-delay paces the site from now on."""
        return self._robots_for(self._session.keep_login(urls.parse(url)))

    def vouch(self, source: str, target: str) -> None:
        """Trust a link that `source` gave as far as a redirect from it would be trusted."""
        self._session.guard.vouch(urls.origin(urls.parse(source)), urls.origin(urls.parse(target)))

    def _request(
        self, method: str, url: str, headers: Mapping[str, str] | None, body: bytes | None, cap: int, timeout: float
    ) -> Request:
        target = self._session.keep_login(urls.parse(url))
        return Request(
            target, lambda answer: b"".join(_chunks(url, answer, cap)), timeout, _lowered(headers), method, body
        )

    def _fetch(self, request: Request) -> Response:
        response = self._session.fetch(request)
        reject_interstitial(response)
        return response

    def _robots_for(self, url: httpx2.URL) -> Robots:
        origin = urls.origin(url)
        address = f"{origin.scheme}://{origin}/robots.txt"
        found = self._robots.get(
            f"{address} {self._session.guard.identity}",
            lambda: self._session.fetch(Request(httpx2.URL(address), _read_robots, timeout=15)),
        )
        pacing.host(origin).crawl_delay = found.crawl_delay
        return found

    def _check_hop(self, obey_robots: bool, scope: Scope | None, url: httpx2.URL, redirected: bool) -> None:
        if redirected and scope and not scope(str(url)):
            raise OutOfScopeError(f"It redirects to {urls.shown(url)}, which is out of scope.", str(url))
        if not obey_robots:
            return
        rules = self._robots_for(url)
        if rules.failure:
            raise UnreachableError(f"No page is fetched while the site's robots.txt cannot be read. {rules.failure}")
        if not rules.allows(str(url)):
            raise RobotsError(f"The site's robots.txt does not allow fetching {urls.shown(url)}.")


def _lowered(headers: Mapping[str, str] | None) -> dict[str, str]:
    return {name.lower(): value for name, value in (headers or {}).items()}


def _read_robots(answer: httpx2.Response) -> bytes:
    return read_start(answer, robots.MAX_BYTES)


def _declared_size(answer: httpx2.Response) -> int | None:
    length = answer.headers.get("content-length", "")
    return int(length) if length.isdecimal() else None


def _chunks(url: str, answer: httpx2.Response, cap: int) -> Iterator[bytes]:
    """The decoded body. The cap holds after decompression, and a declared size past it ends the fetch at once."""
    size = 0
    if (_declared_size(answer) or 0) <= cap:
        for chunk in answer.iter_bytes():
            size += len(chunk)
            if size > cap:
                break
            yield chunk
        else:
            return
    raise TooLargeError(f"{urls.shown(url.strip())} is larger than the limit of {cap:,} bytes.")


def _save(url: str, path: Path, cap: int, progress: Progress | None, answer: httpx2.Response) -> bytes:
    """Write the body to a file, and return enough of its start to tell a challenge from a download."""
    total = None if "content-encoding" in answer.headers else _declared_size(answer)
    with path.open("w+b") as file:
        for chunk in _chunks(url, answer, cap):
            file.write(chunk)
            if progress:
                progress(file.tell(), total)
        file.seek(0)
        return file.read(MB)
