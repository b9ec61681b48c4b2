"""Rendering pages in Chromium. The browser has no network: our own client makes each request for it."""

import asyncio
import contextlib
import functools
import os
import threading
from collections.abc import Callable, Coroutine, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from stdlore.errors import SourceError, UsageError
from stdlore.net.client import Client
from stdlore.net.errors import FetchError, OutOfScopeError, TooLargeError, UnreachableError
from stdlore.net.response import Response
from stdlore.project.programs import find_program
from stdlore.sources.pages import MAX_PAGE_BYTES
from stdlore.sources.web.area import tidy
from stdlore.sources.web.plain import PlainFetcher
from stdlore.store.fetches import Copy

if TYPE_CHECKING:
    from playwright.async_api import Page, Route

T = TypeVar("T")

PAGE_SECONDS = 60
MAX_REQUESTS = 300

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Whatever routing does not see, such as a preconnect or a worker's socket, finds no host and no proxy.
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_UNSEEN = frozenset({"image", "media", "font", "stylesheet", "ping", "manifest", "eventsource"})
_PASSED_ON = frozenset({"accept", "content-type"})
_HAS_TEXT = "() => (document.querySelector('main, article') || document.body)?.innerText.trim().length > 20"


class Browser:
    """Playwright's objects belong to one thread, so the crawl's threads hand their pages to its loop."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._plain = PlainFetcher(client)
        self._script: Callable[[str], Response] = functools.lru_cache(maxsize=64)(
            functools.partial(client.request, "GET")
        )
        program = _find_program()
        self._cleanup = contextlib.AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        try:
            self._run(self._launch(program))
        except (SourceError, UsageError):
            self.close()
            raise

    def fetch(self, url: str, validators: Mapping[str, str]) -> Copy | None:
        """An unchanged shell says nothing of its content, so no request is conditional."""
        shell = self._plain.fetch(url, {})
        if shell is None or shell.media != "html":
            return shell
        html = self._run(self._render(url, shell.body)).encode(errors="replace")
        if len(html) > MAX_PAGE_BYTES:
            raise TooLargeError(f"It renders to over {MAX_PAGE_BYTES >> 20} MB.")
        return Copy("html", html)

    def close(self) -> None:
        self._run(self._shut_down())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def _run(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _launch(self, program: str) -> None:
        try:
            from playwright.async_api import Error, async_playwright
        except ImportError:
            raise UsageError("--render needs Playwright.", "Install stdlore with its `render` extra.") from None
        playwright = await self._cleanup.enter_async_context(async_playwright())
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium's sandbox does not start as root.
        try:
            self._browser = await playwright.chromium.launch(
                executable_path=program, args=_FLAGS, chromium_sandbox=not is_root
            )
        except Error as error:
            raise SourceError(f"{program} did not start: {error.message[:300]}") from None
        self._cleanup.push_async_callback(self._browser.close)

    async def _shut_down(self) -> None:
        await self._cleanup.aclose()
        unfinished = asyncio.all_tasks() - {asyncio.current_task()}
        for task in unfinished:
            task.cancel()
        await asyncio.gather(*unfinished, return_exceptions=True)

    async def _render(self, url: str, shell: bytes) -> str:
        from playwright.async_api import Error

        try:
            async with await self._browser.new_context(service_workers="block", accept_downloads=False) as context:
                load = _Load(url.partition("#")[0], shell)
                await context.route("**/*", functools.partial(self._answer, load))
                return await asyncio.wait_for(_settled(await context.new_page(), url, load), PAGE_SECONDS)
        except TimeoutError:
            raise UnreachableError(f"It was not rendered within {PAGE_SECONDS} s.") from None
        except Error as error:
            raise UnreachableError(f"The browser failed: {error.message.splitlines()[0][:200]}") from None

    async def _answer(self, load: "_Load", route: "Route") -> None:
        from playwright.async_api import Error

        with contextlib.suppress(Error):  # The page may have closed meanwhile.
            await route.fulfill(**await self._reply(load, route))

    async def _reply(self, load: "_Load", route: "Route") -> dict[str, Any]:
        request = route.request
        load.requests += 1
        if request.is_navigation_request():
            if load.requests == 1:
                return {"body": load.shell, "content_type": "text/html; charset=utf-8"}
            if request.frame.parent_frame is None and tidy(request.url) != load.url:
                load.moved_to = request.url
            return {"status": 204}
        if request.resource_type in _UNSEEN or load.requests > MAX_REQUESTS:
            return {"body": "", "content_type": "text/css"}  # Bundlers give up on a page whose styles fail.
        headers = {name: value for name, value in request.headers.items() if name in _PASSED_ON}
        ask = functools.partial(self._client.request, request.method, headers=headers, body=request.post_data_buffer)
        try:
            response = await asyncio.to_thread(self._script if request.resource_type == "script" else ask, request.url)
        except FetchError:
            return {"status": 502}
        return _relayed(response)


class _Load:
    def __init__(self, url: str, shell: bytes) -> None:
        self.url = url
        self.shell = shell
        self.requests = 0
        self.moved_to = ""


async def _settled(page: "Page", url: str, load: _Load) -> str:
    from playwright.async_api import TimeoutError as Late

    await page.goto(url, wait_until="commit")
    with contextlib.suppress(Late):  # A page that polls is never idle.
        await page.wait_for_load_state("networkidle", timeout=20_000)
    with contextlib.suppress(Late):
        await page.wait_for_function(_HAS_TEXT, timeout=1 if load.moved_to else 3_000)
    if tidy(final := load.moved_to or page.url, routes=True) != url:
        raise OutOfScopeError("It redirects.", final)
    return await page.content()


def _relayed(response: Response) -> dict[str, Any]:
    """A redirect is never passed on, since the browser would follow it by itself. Nor does it waive a CORS rule."""
    allowed = response.headers.get("access-control-allow-origin", "none")
    headers = {"content-type": response.headers.get("content-type", ""), "access-control-allow-origin": allowed}
    return {"status": response.status, "headers": headers, "body": response.body}


def _find_program() -> str:
    if program := next(filter(None, map(find_program, _PROGRAMS)), None):
        return str(program)
    raise UsageError("--render needs Chromium or Chrome on PATH.", "Install it, or add its folder to PATH.")
