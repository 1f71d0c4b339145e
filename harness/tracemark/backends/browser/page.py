"""The backend's page in Chromium, and its WebSocket, for callers that have no event loop.

Both live in a thread. Playwright's driver closes the browser when this process ends, however it
ends, and Chromium exits by itself when it loses the driver.
"""

import asyncio
import secrets
import threading
from collections import deque
from collections.abc import Coroutine, Mapping
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, TypeVar, cast

from tracemark._support.values import Json
from tracemark.backends.base import BackendFault
from tracemark.backends.process import MAX_LINE_BYTES
from tracemark.errors import SetupError
from tracemark.lab.browser import LabBrowser, open_browser
from tracemark.lab.server import LabServer

if TYPE_CHECKING:
    from playwright.async_api import ConsoleMessage
    from websockets.asyncio.server import ServerConnection

_T = TypeVar("_T")
_LOG_LINES = 20
_CLOSE_SECONDS = 10.0


class Page:
    """`frames` gets what the page sends to `socket_url`, and a fault once the page is gone."""

    def __init__(
        self, mounts: Mapping[str, Path], *, chromium: Path | None, need_webgpu: bool
    ) -> None:
        self.frames: SimpleQueue[str | bytes | BackendFault] = SimpleQueue()
        self.errors: deque[str] = deque(maxlen=_LOG_LINES)
        self.server = LabServer(mounts)
        self.socket_url = ""
        # Any site that the user has open may knock at a loopback port.
        self._secret = f"/{secrets.token_urlsafe()}"
        self._outbox: asyncio.Queue[str | bytes] = asyncio.Queue()
        self._resources = AsyncExitStack()
        self._loop = asyncio.new_event_loop()
        # Ctrl-C also reaches Playwright's driver, whose unanswered calls asyncio would print.
        self._loop.set_exception_handler(lambda _, what: self.errors.append(what["message"]))
        threading.Thread(target=self._work, name="browser", daemon=True).start()
        self._opening: asyncio.Task[Any] | None = None
        try:
            self.browser = self.wait(self._open(chromium, need_webgpu))
        except BaseException:
            self.close()
            raise

    def wait(self, step: Coroutine[Any, Any, _T], timeout: float | None = None) -> _T:
        """Run `step` on the page's thread, and return its result."""
        return asyncio.run_coroutine_threadsafe(step, self._loop).result(timeout)

    def evaluate(self, script: str, argument: Json = None) -> Json:
        """What `script` gives in the page. Raises `SetupError` if it throws."""
        from playwright.async_api import Error

        try:
            return cast(Json, self.wait(self.browser.page.evaluate(script, argument)))
        except Error as error:
            raise SetupError(f"the lab's page failed: {error.message}") from None

    def send(self, frame: str | bytes) -> None:
        """Never waits, so a page that reads nothing cannot hold up the harness."""
        self._loop.call_soon_threadsafe(self._outbox.put_nowait, frame)

    def close(self) -> None:
        """End the browser, and the thread that drives it."""
        # After Ctrl-C or a crash the browser is gone already, which Playwright takes as an error.
        with suppress(Exception):
            self.wait(self._close(), _CLOSE_SECONDS)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def _work(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.get_loop().run_forever()

    async def _open(self, chromium: Path | None, need_webgpu: bool) -> LabBrowser:
        try:
            from websockets.asyncio.server import serve
        except ImportError:
            raise SetupError(
                "the browser lab needs websockets", hint="pip install 'tracemark[lab]'"
            ) from None
        self._opening = asyncio.current_task()
        self._resources.enter_context(self.server)
        sockets = await self._resources.enter_async_context(
            serve(
                self._converse,
                "127.0.0.1",
                0,
                compression=None,
                max_size=MAX_LINE_BYTES,
                ping_interval=None,
                close_timeout=0,
            )
        )
        port = next(iter(sockets.sockets)).getsockname()[1]
        self.socket_url = f"ws://127.0.0.1:{port}{self._secret}"
        browser = await self._resources.enter_async_context(
            open_browser(self.server.url(), chromium=chromium, need_webgpu=need_webgpu)
        )
        browser.page.on("console", self._note)
        return browser

    async def _close(self) -> None:
        if self._opening and self._opening.cancel():
            await asyncio.wait([self._opening])
        await self._resources.aclose()

    async def _converse(self, socket: "ServerConnection") -> None:
        from websockets import CloseCode, ConnectionClosed

        if socket.request is None or socket.request.path != self._secret:
            return

        async def deliver() -> None:
            with suppress(ConnectionClosed):
                while True:
                    await socket.send(await self._outbox.get())

        delivery = asyncio.create_task(deliver())
        fault = BackendFault("crash", "the page crashed or was closed")
        try:
            async for frame in socket:
                self.frames.put(frame)
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                cause = f"it sent a line over {MAX_LINE_BYTES >> 20} MiB"
                fault = BackendFault("protocol-error", cause)
        finally:
            delivery.cancel()
            self.frames.put(fault)

    def _note(self, message: "ConsoleMessage") -> None:
        if message.type == "error":
            self.errors.append(message.text[:1000])
