"""The Python API. The MCP server and the CLI are both faces on `Library`."""

from stdlore.api.library import Library

__all__ = ["Library"]
