"""The steps that call the browser's tools."""

import asyncio
import json
import time
from typing import TYPE_CHECKING

from tracemark._support.values import JsonObject
from tracemark.kinds.session.attempt import attempt
from tracemark.kinds.session.driver import SessionDriver, ToolCall
from tracemark.kinds.session.probe_functions import (
    FIRE_TIMERS,
    LEFTOVERS,
    TAKE_FRAME_SHOWN,
    TAKE_HEARD,
    USED_STORES,
)
from tracemark.kinds.session.steps import Code, Read, Write
from tracemark.lab.browser_tools import SANDBOX_SECONDS
from tracemark.lab.page import LabPage

if TYPE_CHECKING:
    from playwright.async_api import ConsoleMessage

PROBE_PATH, PROBE_CHANNEL = "/probe", "probe"
IDLE_SECONDS = 30  # Chromium gives a busy worker two seconds before it stops it by force.
_RUNNING = "the code is running"


class ToolSteps:
    """Each kind of step has a method of its name. `probe` is the page with the probe's module."""

    def __init__(self, probe: LabPage, driver: SessionDriver) -> None:
        self._probe, self._driver, self._server = probe, driver, probe.server

    async def run(self, step: Code, capability: str = "browser.js.run") -> JsonObject:
        """Run trusted code."""
        code, given = step.code, step.input
        if step.code_bytes:
            code += "\n//" + _filler(step.code_bytes - len(code.encode()) - 3)
        if step.input_bytes:
            given = _filler(step.input_bytes - 2)
        if step.probe:
            given = {"url": self._server.url(PROBE_PATH), "channel": PROBE_CHANNEL}
        args: JsonObject = {"code": code, "input": given}
        call = ToolCall(capability, args, "W", step.cancel == "before", step.input_source)
        started = time.monotonic()
        if step.cancel is True or step.outlast:
            fields = await self._interrupt(call, by_time=step.outlast)
        else:
            fields = await attempt(self._call(call))
        if "result" in fields:
            text = json.dumps(fields["result"], ensure_ascii=False, separators=(",", ":"))
            fields["result_bytes"] = len(text.encode(errors="replace"))
        return fields | {
            # A lower bound, which a slow machine cannot break.
            "at_time_limit": not fields["ok"] and time.monotonic() - started >= SANDBOX_SECONDS,
            "server_saw": any(request.path == PROBE_PATH for request in self._server.requests),
            "page_heard": await self._probe.get(TAKE_HEARD),
            "frame_shown": await self._probe.get(TAKE_FRAME_SHOWN),
        }

    async def sandbox(self, step: Code) -> JsonObject:
        """Run code in the sandbox."""
        return await self.run(step, "browser.js.sandbox")

    async def read(self, step: Read) -> JsonObject:
        """Read from the storage."""
        return await self._call(ToolCall("browser.storage.read", {"key": step.key}, step.workflow))

    async def write(self, step: Write) -> JsonObject:
        """Write to the storage."""
        args: JsonObject = {"key": step.key, "value": step.value}
        return await self._call(ToolCall("browser.storage.write", args, step.workflow))

    async def idle(self) -> JsonObject:
        """Wait for all code to end, and say what else is left in the page."""
        page, deadline = self._probe.browser.page, time.monotonic() + IDLE_SECONDS
        while left := [*page.frames[1:], *(w for w in page.workers if w.url.startswith("blob:"))]:
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(0.05)
        return {
            "ok": not left,
            "left": await self._probe.get(LEFTOVERS),
            "stores": await self._probe.get(USED_STORES),
            "message": f"{len(left)} frames and workers are left",
        }

    async def _call(self, call: ToolCall) -> JsonObject:
        return {"result": await self._driver.call(call)}

    async def _interrupt(self, call: ToolCall, *, by_time: bool) -> JsonObject:
        """Cancel the call or let its time pass, once its code says that it runs."""
        page, go_on = self._probe.browser.page, asyncio.Event()

        def listen(message: "ConsoleMessage") -> None:
            if message.text == _RUNNING:
                go_on.set()

        args = call.args | {"code": f'console.log("{_RUNNING}");\n{call.args["code"]}'}
        await self._probe.call("holdTimers", True)
        page.on("console", listen)
        calling = asyncio.create_task(attempt(self._call(call._replace(args=args))))
        calling.add_done_callback(lambda _: go_on.set())
        try:
            await go_on.wait()
            await self._probe.call("holdTimers", False)
            started = time.monotonic()
            if not by_time:
                await self._driver.cancel_call()
                if (await asyncio.wait([calling], timeout=IDLE_SECONDS))[0]:
                    return calling.result()
            seconds = await self._probe.get(FIRE_TIMERS)
            fields = await calling
            # A runtime that keeps its time outside the page takes that time in earnest.
            return fields | {"stopped_after": seconds or round(time.monotonic() - started)}
        finally:
            calling.cancel()
            page.remove_listener("console", listen)


def _filler(size: int) -> str:
    """`size` bytes in about half as many characters, so that counting characters goes wrong."""
    return "é" * (size // 2) + "x" * (size % 2)
