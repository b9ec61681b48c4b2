"""Who may call the HTTP server: the Host and Origin checks, and the bearer token."""

import hmac
import os
import re
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from stdlore.errors import UsageError

HEALTH_PATH = "/health"

_LOOPBACK = frozenset({"localhost", "127.0.0.1", "::1"})
_AUTHORITY = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_][a-z0-9_.-]*?)\.?)(?::\d{1,5})?")
_SCHEME = re.compile(r"^https?://", re.IGNORECASE)
_HOW_TO_ALLOW = "The operator can list it in STDLORE_HTTP_HOSTS."


@dataclass(frozen=True)
class Access:
    names: frozenset[str]
    """What a Host or Origin header may name, on any port, besides the address that the request came to."""
    token: str

    @classmethod
    def from_settings(cls, host: str) -> "Access":
        token = os.environ.get("STDLORE_HTTP_TOKEN", "").strip()
        if not re.fullmatch(r"[!-~]*", token):
            raise UsageError("STDLORE_HTTP_TOKEN must be printable ASCII without spaces.")
        entries = os.environ.get("STDLORE_HTTP_HOSTS", "").replace(",", " ").split()
        names = {_name(_SCHEME.sub("", entry).partition("/")[0]) for entry in entries}
        if "" in names:
            cure = "Write it like docs.example.com,10.0.0.5,[fd00::5], without wildcards."
            raise UsageError("STDLORE_HTTP_HOSTS has an entry that is not a host.", cure)
        # Browsers have let pages reach a machine's own ports through 0.0.0.0.
        return cls(frozenset(_LOOPBACK | names | {_name(host)}) - {"", "0.0.0.0"}, token)

    def refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        known = self.names | {scope["server"][0]}
        if len(hosts := headers.getlist("host")) != 1 or _name(hosts[0]) not in known:
            return PlainTextResponse(f"This server does not answer to that Host. {_HOW_TO_ALLOW}", 421)
        if any(
            not _SCHEME.match(origin) or _name(origin.partition("//")[2]) not in known
            for origin in headers.getlist("origin")
        ):
            return PlainTextResponse(f"This server does not answer that Origin. {_HOW_TO_ALLOW}", 403)
        if self.token and scope["path"] != HEALTH_PATH and not self._has_token(headers):
            return PlainTextResponse("Send `Authorization: Bearer TOKEN`.", 401, {"WWW-Authenticate": "Bearer"})
        return None

    def guard(self, app: ASGIApp) -> ASGIApp:
        async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
            refusal = None if scope["type"] == "lifespan" else self.refusal(scope)
            await (refusal or app)(scope, receive, send)

        return guarded

    def _has_token(self, headers: Headers) -> bool:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and hmac.compare_digest(token.strip().encode(), self.token.encode())


def _name(authority: str) -> str:
    match = _AUTHORITY.fullmatch(authority.lower())
    return match[1] or match[2] if match else ""
