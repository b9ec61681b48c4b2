"""The project folder according to the client."""

from typing import Any
from urllib.parse import urlsplit

import anyio
from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp_types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import ValidationError

_KEY = "roots"
_PATIENCE_SECONDS = 3
_REMEMBER_SECONDS = 10


class Roots:
    """Asks the one client of a stdio server for its roots, and again once the answer may be out of date."""

    def __init__(self) -> None:
        self._folder: str | None = None
        self._good_until = float("-inf")

    async def folder(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> str | types.InputRequiredResult | None:
        """From 2026-07-28 a server cannot send requests: it answers with a question, and the client calls again."""
        capabilities = context.session.client_capabilities
        if capabilities is None or capabilities.roots is None:
            return None
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            if call.input_responses is None:
                return types.InputRequiredResult(input_requests={_KEY: types.ListRootsRequest()})
            return _first_folder(call.input_responses.get(_KEY))
        if anyio.current_time() > self._good_until:
            answer = await _ask(context)
            self._folder = _first_folder(answer)
            self._good_until = anyio.current_time() + _REMEMBER_SECONDS if answer else float("inf")
        return self._folder


async def _ask(context: ServerRequestContext[Any]) -> types.ListRootsResult | None:
    with anyio.move_on_after(_PATIENCE_SECONDS):
        try:
            return await context.session.send_request(types.ListRootsRequest(), types.ListRootsResult)
        except (MCPError, ValidationError):
            return None
    return None


def _first_folder(answer: object) -> str | None:
    from os.path import isdir
    from urllib.request import url2pathname

    roots = answer.roots if isinstance(answer, types.ListRootsResult) else []
    return next(filter(isdir, (url2pathname(urlsplit(str(root.uri)).path) for root in roots)), None)
