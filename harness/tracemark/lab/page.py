"""A lab page whose module Python calls. Nothing in the page can call Python."""

import asyncio
import json
import sys
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar, cast

from filelock import FileLock, Timeout

from tracemark._support import npm
from tracemark._support.files import read_text, write_atomic
from tracemark.errors import SetupError, TracemarkError
from tracemark.lab.browser import LabBrowser, open_browser
from tracemark.lab.server import LabServer

if TYPE_CHECKING:
    from playwright.async_api import JSHandle

Returned = TypeVar("Returned", covariant=True)

SESSION_ENTRIES = ("session/main", "session/worker")

# Values cross as JSON text, since Playwright's own encoding is slow and drops `__proto__`.
_CALL = """async (module, [name, args]) => {
  try {
    return JSON.stringify({value: await module[name](...JSON.parse(args))});
  } catch (error) {
    return JSON.stringify({error: String(error)});
  }
}"""


class PageError(TracemarkError):
    """A function of the page threw."""


class BrowserGoneError(SetupError):
    """The page did not start, crashed or was closed."""


@dataclass(frozen=True)
class PageFunction(Generic[Returned]):
    """The name of a function that a page's module exports, and the type of what it returns."""

    name: str


class LabPage:
    """A browser's page with one module of `browser-lab/src`, named by `entry`."""

    def __init__(self, server: LabServer, browser: LabBrowser, entry: str) -> None:
        self.server, self.browser = server, browser
        self.profile: Path | None = None
        """The folder that keeps the browser's storage, if any does."""
        self._entry = server.url(f"/lab/{entry}.js")
        self._module: JSHandle

    async def start(self) -> None:
        """Import the module. A page that was reloaded needs this again."""
        from playwright.async_api import Error

        page = self.browser.page
        try:
            self._module = await page.evaluate_handle("url => import(url)", self._entry)
        except Error as error:
            raise BrowserGoneError(f"the lab's page failed: {error.message}") from None
        await self.call("confinePage")

    async def call(self, name: str, *args: object) -> None:
        """Call a function of the module for its effect. See `get`."""
        await self.get(PageFunction[object](name), *args)

    async def get(self, function: PageFunction[Returned], *args: object) -> Returned:
        """What a function of the module returns for these JSON arguments.

        Raises `PageError` if it throws, and `BrowserGoneError` if the page has ended.
        """
        arguments = [function.name, json.dumps(args)]
        try:
            text = await self._module.evaluate(_CALL, arguments)
        except Exception as error:  # Playwright raises a bare one once its driver has ended.
            raise BrowserGoneError(f"the browser is gone: {error}") from None
        answer = json.loads(text)
        if "error" in answer:
            raise PageError(answer["error"])
        return cast(Returned, answer.get("value"))


@asynccontextmanager
async def open_page(
    entries: tuple[str, ...] = SESSION_ENTRIES,
    *,
    packages: Mapping[str, str] = {},
    chromium: str | Path | None = None,
    offline: bool = True,
    headless: bool = True,
    profile: Path | None = None,
    need_webgpu: bool = True,
) -> AsyncIterator[LabPage]:
    """A blank page that has imported the first of `entries`. They are served under `/lab/`."""
    bundle = await asyncio.to_thread(npm.bundle, entries, "browser", packages)
    async with AsyncExitStack() as stack:
        server = _lock_profile(stack, profile) if profile else None
        if server is None:
            server, profile = stack.enter_context(LabServer()), None
        server.mount("/lab", bundle)
        browser = await stack.enter_async_context(
            open_browser(
                server.url(),
                chromium=chromium,
                offline=offline,
                headless=headless,
                profile=profile and profile / "chromium",
                need_webgpu=need_webgpu,
            )
        )
        page = LabPage(server, browser, entries[0])
        page.profile = profile
        await page.start()
        yield page


def _lock_profile(stack: AsyncExitStack, profile: Path) -> LabServer | None:
    """A server on the port that the profile first had, since a browser keeps caches by origin."""
    port_file = profile / "port"
    try:
        profile.mkdir(parents=True, exist_ok=True)
        stack.enter_context(FileLock(profile / "lock", blocking=False))
        port = read_text(port_file) if port_file.exists() else ""
        server = stack.enter_context(LabServer(port=int(port) if port.isdecimal() else 0))
    except (Timeout, SetupError):
        print(f"tracemark: {profile} or its port is in use; nothing is kept", file=sys.stderr)
        return None
    except OSError as error:
        raise SetupError(f"cannot keep a profile here: {error.strerror}", file=profile) from None
    write_atomic(port_file, server.origin.rpartition(":")[2])
    return server
