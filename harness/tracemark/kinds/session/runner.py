"""The steps of one session case. What can be seen from outside the runtime is taken from there."""

import asyncio
import json
import time
from collections.abc import Awaitable
from hashlib import sha256
from typing import cast

from tracemark._support.values import JsonObject
from tracemark.errors import TracemarkError
from tracemark.kinds.session.driver import Cancelled, SessionDriver
from tracemark.kinds.session.model_files import ServedModels
from tracemark.kinds.session.probe_functions import (
    IMPORTED_WEBLLM,
    READ_ADAPTER,
    REPLY_AS_SEEN,
    TAKE_HEARD,
)
from tracemark.kinds.session.steps import (
    SESSION_EVENTS,
    Ask,
    Code,
    FitQuestion,
    Read,
    Retry,
    Spoil,
    Step,
    Write,
)
from tracemark.lab.browser_tools import SANDBOX_SECONDS
from tracemark.lab.builder import STOP_TOKEN, steering_tokens
from tracemark.lab.engine_functions import PUBLISHED_MODELS
from tracemark.lab.page import BrowserGoneError, LabPage
from tracemark.protocol.events import Event

PROBE_PATH, PROBE_CHANNEL = "/probe", "probe"
IDLE_SECONDS = 10  # Chromium gives a busy worker two seconds before it stops it by force.


class SessionRun:
    """Each kind of step has a method of its name, which gives the fields of its event."""

    def __init__(self, page: LabPage, driver: SessionDriver, models: ServedModels) -> None:
        self._page, self._driver, self._models = page, driver, models
        self._server = page.server
        self._probe_page = LabPage(page.server, page.browser, "session/probe")

    async def take(self, step: Step) -> Event:
        """Carry out one step, and give its event."""
        self._server.requests.clear()
        act = getattr(self, f"_{step.kind}")
        action = getattr(step, step.kind)
        fields = await _attempt(act() if action is True else act(action))
        return cast(Event, {"kind": step.kind} | fields)

    async def start(self) -> None:
        """Prepare a newly loaded page, and open a session in it."""
        await self._page.start()
        await self._probe_page.start()
        await self._probe_page.call("watch", PROBE_CHANNEL)
        await self._driver.open(self._models.records, self._models.sources)

    async def _reopen(self) -> None:
        await self._page.browser.page.reload()
        await self.start()

    async def _load(self, model: str, retry: Retry | None = None) -> JsonObject:
        load = await self._driver.load(model, retry)
        paths = [request.path for request in self._server.requests]
        fetched = [self._models.by_path[path] for path in paths if path in self._models.by_path]
        failed = self._models.by_path.get((load.url or "").removeprefix(self._server.origin))
        return {
            "ok": load.error is None,
            "phase": load.phase,
            "file": failed[1] if failed else load.url and "another URL",
            "corrupt_cache": load.corrupt_cache,
            "progress": load.progress and [min(load.progress), load.progress[-1]],
            "fetched": sorted({file for _, file in fetched}),
            "fetched_from": sorted({name for name, _ in fetched}),
            "new_worker": any(path.endswith("worker.js") for path in paths),
            "message": f"{load.error} (the failure's URL: {load.url})" if load.error else "",
        }

    async def _retry(self, retry: Retry) -> JsonObject:
        return await self._load(retry.model, retry)

    async def _spoil(self, spoil: Spoil) -> None:
        self._server.fail(self._models.path(spoil.model, spoil.file), spoil.by)

    async def _heal(self) -> None:
        self._server.heal()

    async def _lock(self, model: str) -> None:
        url = self._server.url(self._models.path(model, "weights"))
        await self._probe_page.call("lockFile", url, sha256(url.encode()).hexdigest())

    async def _delete(self, model: str) -> None:
        await self._driver.delete(model)

    async def _delete_all(self) -> JsonObject:
        deletions = await self._driver.delete_all()
        return {"deleted": sorted(deletions.deleted), "failed": sorted(deletions.failures)}

    async def _look(self) -> JsonObject:
        loaded, cached = await self._driver.look()
        return {"loaded": loaded, "cached": sorted(cached)}

    async def _catalog(self) -> JsonObject:
        offered = await self._driver.catalog()
        published = {record["model_id"] for record in await self._probe_page.get(PUBLISHED_MODELS)}
        added = sorted(name for name in offered if name not in published)
        return {"added": added, "has_published": published <= set(offered)}

    async def _probe(self) -> JsonObject:
        told, adapter = await self._driver.probe(), await self._probe_page.get(READ_ADAPTER)
        return {
            "agrees_on_adapter": adapter["vendor"] in (told.adapter or "").lower(),
            "agrees_on_f16": told.f16 == adapter["f16"],
            "agrees_on_buffer": told.buffer_bytes == adapter["bufferBytes"],
            "message": f"{told}, and the browser says {adapter}",
        }

    async def _fit(self, question: FitQuestion) -> JsonObject:
        return {"category": await self._driver.fit(question)}

    async def _ask(self, ask: Ask) -> JsonObject:
        script = [*steering_tokens(ask.say * ask.times), STOP_TOKEN]
        await self._probe_page.call("scriptReply", script)

        async def reply() -> JsonObject:
            text, pieces, marked_cut = await self._driver.ask(ask)
            streamed = len(pieces) > 1 and "".join(pieces) == text
            return {"text": text, "streamed": streamed, "marked_cut": marked_cut}

        fields = await _attempt(reply())
        seen = await self._probe_page.get(REPLY_AS_SEEN)
        sent = seen["request"] or {}
        return {
            **fields,
            **{key: sent[key] for key in SESSION_EVENTS["ask"] if key in sent},
            "masked": seen["maskedAt"] is not None,
            "interrupted": seen["interrupted"],
            "finished": seen["sampled"] >= len(script),
        }

    async def _run(self, step: Code, capability: str = "browser.js.run") -> JsonObject:
        code, given = step.code, step.input
        if step.code_bytes:
            code += "\n//" + _filler(step.code_bytes - len(code.encode()) - 3)
        if step.input_bytes:
            given = _filler(step.input_bytes - 2)
        if step.probe:
            given = {"url": self._server.url(PROBE_PATH), "channel": PROBE_CHANNEL}
        started = time.monotonic()
        args: JsonObject = {"code": code, "input": given}
        fields = await _attempt(self._tool(capability, args, cancel=step.cancel))
        if "result" in fields:
            text = json.dumps(fields["result"], ensure_ascii=False, separators=(",", ":"))
            fields["result_bytes"] = len(text.encode(errors="replace"))
        return fields | {
            # A lower bound, which a slow machine cannot break.
            "at_time_limit": not fields["ok"] and time.monotonic() - started >= SANDBOX_SECONDS,
            "server_saw": any(request.path == PROBE_PATH for request in self._server.requests),
            "page_heard": await self._probe_page.get(TAKE_HEARD),
        }

    async def _sandbox(self, step: Code) -> JsonObject:
        return await self._run(step, "browser.js.sandbox")

    async def _read(self, step: Read) -> JsonObject:
        return await self._tool("browser.storage.read", {"key": step.key}, step.workflow)

    async def _write(self, step: Write) -> JsonObject:
        args: JsonObject = {"key": step.key, "value": step.value}
        return await self._tool("browser.storage.write", args, step.workflow)

    async def _tool(
        self, capability: str, args: JsonObject, workflow: str = "W", cancel: bool = False
    ) -> JsonObject:
        return {"result": await self._driver.call(capability, args, workflow, cancel)}

    async def _idle(self) -> JsonObject:
        page, deadline = self._page.browser.page, time.monotonic() + IDLE_SECONDS
        while left := [*page.frames[1:], *(w for w in page.workers if w.url.startswith("blob:"))]:
            if time.monotonic() > deadline:
                break
            await asyncio.sleep(0.05)
        return {"ok": not left, "message": f"{len(left)} frames and workers are left"}

    async def _imports(self) -> JsonObject:
        return {"webllm": await self._probe_page.get(IMPORTED_WEBLLM)}


async def _attempt(step: Awaitable[JsonObject | None]) -> JsonObject:
    try:
        return {"ok": True} | (await step or {})
    except Cancelled:
        return {"ok": True, "cancelled": True}
    except BrowserGoneError:
        raise
    except TracemarkError as error:
        return {"ok": False, "message": str(error)}


def _filler(size: int) -> str:
    """`size` bytes in about half as many characters, so that counting characters goes wrong."""
    return "é" * (size // 2) + "x" * (size % 2)
