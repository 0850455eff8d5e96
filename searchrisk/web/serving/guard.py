"""Keeps other web sites away from the server, and the page away from them."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RESPONSE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or an upgrade could mix old modules with new ones
}


def url_host(address: str) -> str:
    return f"[{address}]" if ":" in address else address


class Guard:
    """Answers to `localhost`, to `name`, and to the address at which the request arrived."""

    def __init__(self, app: ASGIApp, name: str) -> None:
        self.app = app
        self.name = name

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(RESPONSE_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        answer = JSONResponse({"error": refusal}, 403) if refusal else self.app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        # Any port will do, since a tunnel or a container changes it.
        name, _, port = host.rpartition(":")
        ours = {url_host(each.lower()) for each in ("localhost", self.name, scope["server"][0])}
        if (name if port.isdecimal() else host) not in ours:
            return "Host: this server does not answer to that name"
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "Origin: only the server's own page may call it"
        return None
