"""Bare MCP clients for soak.py. The SDK's own would take as much processor time as the servers under test."""

import http.client
import itertools
import json
import subprocess
import threading
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

HANG_SECONDS = 120
MODERN, LEGACY = "2026-07-28", "2025-11-25"

_ABOUT = {"name": "soak", "version": "0"}
_ENVELOPE = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientInfo": _ABOUT,
    "io.modelcontextprotocol/clientCapabilities": {},
}

Json = dict[str, Any]


def answer_of(reply: Json) -> Json:
    """The structured result, or a tool's error under `refusal`, or the protocol's under `crash`."""
    if "error" in reply:
        return {"crash": reply["error"]}
    result = reply["result"]
    return {"refusal": result["content"][0]["text"]} if result.get("isError") else result["structuredContent"]


class HttpClient:
    local = False

    def __init__(self, url: str, era: str) -> None:
        self._connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=HANG_SECONDS)
        self._era = era

    def call(self, tool: str, arguments: Json) -> Json:
        params = {"name": tool, "arguments": arguments} | ({"_meta": _ENVELOPE} if self._era == MODERN else {})
        headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
        headers |= {"MCP-Protocol-Version": self._era, "Mcp-Method": "tools/call", "Mcp-Name": tool}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()
        self._connection.request("POST", "/mcp", body, headers)
        return answer_of(json.load(self._connection.getresponse()))


class StdioClient:
    """Several threads may have calls under way at once."""

    local = True

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._ids, self._writing = itertools.count(), threading.Lock()
        self._waiting: dict[int, Future[Json]] = {}
        threading.Thread(target=self._listen, daemon=True).start()
        self.request("initialize", {"protocolVersion": LEGACY, "capabilities": {}, "clientInfo": _ABOUT})
        self._send({"method": "notifications/initialized"})

    def call(self, tool: str, arguments: Json) -> Json:
        return answer_of(self.request("tools/call", {"name": tool, "arguments": arguments}))

    def request(self, method: str, params: Json) -> Json:
        number = next(self._ids)
        reply = self._waiting[number] = Future()
        self._send({"id": number, "method": method, "params": params})
        return reply.result(HANG_SECONDS)

    def _send(self, message: Json) -> None:
        with self._writing:
            self._input.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
            self._input.flush()

    def _listen(self) -> None:
        for line in self._output:
            reply = json.loads(line)
            self._waiting.pop(reply["id"]).set_result(reply)
        for reply in self._waiting.copy().values():
            reply.set_exception(ConnectionError("the server ended"))
