"""searchrisk serve"""

import socket
import sys
import threading
import webbrowser

import click

from searchrisk._plumbing.extras import require
from searchrisk.errors import InputError


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    show_default=True,
    help="0 takes any free port.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. Anyone who can reach it can use the page.",
)
@click.option(
    "--open/--no-open",
    "open_browser",
    default=lambda: sys.stdout.isatty(),
    help="Open the page in your browser.  [default: when run from a terminal]",
)
def command(port: int, host: str, open_browser: bool) -> None:
    """Analyse, play and review on a board in your browser."""
    uvicorn = require("uvicorn", "web")
    require("starlette", "web")
    from searchrisk.web.app import create_app
    from searchrisk.web.serving.guard import url_host

    config = uvicorn.Config(create_app(host), log_level="warning", proxy_headers=False, ws="none")
    with _listen(host, port) as listener:
        url = f"http://{url_host(host)}:{listener.getsockname()[1]}/"
        click.echo(f"The board is at {url} (Ctrl-C stops it)")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            click.echo("Stopped.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        raise InputError(f"cannot listen on {host!r}, port {port}: {error}") from None
    # Connections inherit this. Without it each answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
