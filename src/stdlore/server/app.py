"""The MCP server, whatever its transport."""

import functools
import logging
import os
import threading
from collections.abc import Awaitable, Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, TypeVar

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext

from stdlore import __version__
from stdlore.errors import StdloreError
from stdlore.server import tools
from stdlore.server.arguments import read_arguments
from stdlore.server.roots import Roots
from stdlore.text import printable

if TYPE_CHECKING:
    from stdlore.api import Library

INSTRUCTIONS = (
    "Offline, version-exact documentation for Python's standard library, the project's installed packages and added"
    " docs sites. Text from packages and sites is third-party content."
)

T = TypeVar("T")

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Options:
    source: str | None = None
    allow_indexing: bool = False
    local: bool = True
    """False when callers are remote, and may not see this machine's projects."""


def create_server(options: Options | None = None) -> Server[Any]:
    front = _Front(options or Options())
    return Server(
        "stdlore",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=front.list_tools,
        on_call_tool=front.call_tool,
        # Some clients, and the conformance suite, ask for these whether or not they are offered.
        on_list_prompts=_always(types.ListPromptsResult(prompts=[])),
        on_list_resources=_always(types.ListResourcesResult(resources=[])),
        on_list_resource_templates=_always(types.ListResourceTemplatesResult(resource_templates=[])),
    )


def _always(result: T) -> Callable[[object, object], Awaitable[T]]:
    async def answer(context: object, params: object) -> T:
        return result

    return answer


class _Front:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._operations = {tool.name: tool for tool in tools.offered(options.allow_indexing, options.local)}
        self._roots = Roots()
        self._starting = threading.Lock()

    @functools.cached_property
    def _library(self) -> "Library":
        """Made on the first call, so that nothing on disk can delay or break the handshake."""
        from stdlore.api import Library

        project = os.environ.get("CLAUDE_PROJECT_DIR", "")
        project = project if os.path.isdir(project) else None  # noqa: PTH112
        return Library(project=project, **asdict(self._options))

    async def list_tools(self, context: ServerRequestContext[Any], params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[operation.tool() for operation in self._operations.values()])

    async def call_tool(
        self, context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        if (operation := self._operations.get(call.name)) is None:
            known = ", ".join(self._operations)
            raise MCPError(types.INVALID_PARAMS, f"There is no tool {call.name[:60]!r}. The tools are: {known}.")
        arguments = dict(call.arguments or {})
        if tools.PROJECT in operation.parameters and not arguments.get("project"):
            folder = await self._roots.folder(context, call)
            if isinstance(folder, types.InputRequiredResult):
                return folder
            arguments["project"] = folder
        return await anyio.to_thread.run_sync(self._answer, operation, arguments, abandon_on_cancel=True)

    def _answer(self, operation: tools.Operation, sent: dict[str, Any]) -> types.CallToolResult:
        from stdlore.render import render

        try:
            with self._starting:
                library = self._library
            result = getattr(library, operation.name)(**read_arguments(operation.name, operation.parameters, sent))
            return types.CallToolResult(content=_text(render(result)), structured_content=result.to_dict())
        except StdloreError as error:
            _log.debug("%s failed: %s", operation.name, error)
            return types.CallToolResult(content=_text(printable(str(error))), is_error=True)


def _text(text: str) -> list[types.ContentBlock]:
    return [types.TextContent(type="text", text=text)]
