"""`python -S confined.py PACKAGES SCRIPT ARGUMENT...` runs a script on the packages of a folder.

The script may connect only to the provider, which `OPENAI_BASE_URL` names. That stops telemetry
and mistakes, and is no sandbox for a hostile package.
"""

import asyncio
import gc
import os
import runpy
import site
import sys
from collections.abc import Awaitable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

# Any other variable might choose a key, a proxy or an exporter.
_KEPT = ("PATH", "HOME", "TMPDIR", "LANG")
_TELEMETRY_OFF = {
    "AGENT_FRAMEWORK_USER_AGENT_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "ENABLE_INSTRUMENTATION": "false",
    "LANGSMITH_TRACING": "false",
    "OPENAI_AGENTS_DISABLE_TRACING": "1",
    "OTEL_SDK_DISABLED": "true",
    "PYDANTIC_AI_NO_BANNER": "1",
}
# Audit events, and which of their arguments is the address or the host.
_SOCKET_EVENTS = {
    "socket.connect": 1,
    "socket.sendto": 1,
    "socket.sendmsg": 1,
    "socket.getaddrinfo": 0,
    "socket.gethostbyname": 0,
    "socket.gethostbyaddr": 0,
}
# The SDKs' shortest pause before a retry is 0.375 s.
_BACKOFF_SECONDS, _SPEEDUP = 0.3, 200


def _refuse_sockets_but(port: int | None) -> None:
    # None is the address of a socket that is already connected.
    allowed = ("127.0.0.1", port), "127.0.0.1", b"127.0.0.1", None

    def refuse(event: str, args: tuple[Any, ...]) -> None:
        if event in _SOCKET_EVENTS and args[_SOCKET_EVENTS[event]] not in allowed:
            raise PermissionError(f"a framework may reach only the scripted provider ({event})")

    sys.addaudithook(refuse)


def _shorten_backoff() -> None:
    """A framework retries as often as it would, and waits less. Timeouts stay as they are."""
    sleep = asyncio.sleep

    def short_sleep(delay: float, result: Any = None) -> Awaitable[Any]:
        return sleep(delay / _SPEEDUP if delay >= _BACKOFF_SECONDS else delay, result)

    vars(asyncio)["sleep"] = short_sleep


def main() -> None:
    """Confine this process, and run the script."""
    _, packages, *sys.argv = sys.argv
    _refuse_sockets_but(urlsplit(os.environ["OPENAI_BASE_URL"]).port)
    kept = {name: os.environ[name] for name in _KEPT if name in os.environ}
    os.environ.clear()
    # Each new client would read all the system's certificates, and the provider needs none.
    os.environ.update(kept | _TELEMETRY_OFF, SSL_CERT_DIR=str(Path(__file__).parent))
    _shorten_backoff()
    # A full collection walks all that the framework has imported.
    gc.set_threshold(20_000, 10, 100)
    site.addsitedir(packages)
    runpy.run_path(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    main()
