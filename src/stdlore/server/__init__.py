"""The MCP front: arguments in, one library call, result out."""
