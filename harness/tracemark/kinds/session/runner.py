"""The steps of one session case. What can be seen from outside the runtime is taken from there."""

from hashlib import sha256
from typing import cast

from tracemark._support.values import JsonObject
from tracemark.kinds.session.app_runner import AppSteps, advice_fields
from tracemark.kinds.session.attempt import attempt
from tracemark.kinds.session.driver import AppDriver, SessionDriver
from tracemark.kinds.session.model_files import ServedModels
from tracemark.kinds.session.probe_functions import (
    IMPORTED_WEBLLM,
    READ_ADAPTER,
    REPLY_AS_SEEN,
    TAKE_ENGINES,
    USED_STORES,
)
from tracemark.kinds.session.steps import (
    SESSION_EVENTS,
    Ask,
    FitQuestion,
    Loading,
    Retry,
    Spoil,
    Step,
)
from tracemark.kinds.session.tool_runner import PROBE_CHANNEL, ToolSteps
from tracemark.lab.builder import STOP_TOKEN, steering_tokens
from tracemark.lab.engine_functions import PUBLISHED_MODELS
from tracemark.lab.page import LabPage
from tracemark.protocol.events import Event

_NO_WARNING = ("recommended", "likely_ok", "unknown")


class SessionRun:
    """Each kind of step has a method of its name, which gives the fields of its event."""

    def __init__(self, page: LabPage, driver: SessionDriver, models: ServedModels) -> None:
        self._page, self._driver, self._models = page, driver, models
        self._server = page.server
        self._probe_page = LabPage(page.server, page.browser, "session/probe")
        self._others: list[object] = [ToolSteps(self._probe_page, driver)]
        if isinstance(driver, AppDriver):
            self._others.append(AppSteps(self._probe_page, driver))

    async def take(self, step: Step) -> Event:
        """Carry out one step, and give its event."""
        self._server.requests.clear()
        others = (getattr(other, step.kind) for other in self._others if hasattr(other, step.kind))
        act = next(others, None) or getattr(self, f"_{step.kind}")
        action = getattr(step, step.kind)
        fields = await attempt(act() if action is True else act(action))
        return cast(Event, {"kind": step.kind} | fields)

    async def start(self) -> None:
        """Prepare a newly loaded page, and open a session in it."""
        await self._page.start()
        await self._probe_page.start()
        await self._probe_page.call("watch", PROBE_CHANNEL, f"/lab/{self._driver.worker}.js")
        await self._driver.open(self._models.records, self._models.sources)

    async def _reopen(self) -> None:
        await self._page.browser.page.reload()
        await self.start()

    async def _close(self) -> None:
        await self._driver.close()

    async def _load(self, asked: str | Loading) -> JsonObject:
        loading = Loading(model=asked) if isinstance(asked, str) else asked
        load = await self._driver.load(loading)
        engines = await self._probe_page.get(TAKE_ENGINES)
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
            "new_worker": engines["workers"] > 0,
            "workers": engines["alive"],
            "engine_loads": engines["loads"],
            "message": f"{load.error} (the failure's URL: {load.url})" if load.error else "",
        }

    async def _retry(self, retry: Retry) -> JsonObject:
        return await self._load(Loading(by="retry", **retry.model_dump()))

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
        look = await self._driver.look()
        return look._asdict() | {
            "cached": sorted(look.cached),
            "workers": (await self._probe_page.get(TAKE_ENGINES))["alive"],
            "stores": await self._probe_page.get(USED_STORES),
        }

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
        fields = advice_fields(await self._driver.fit(question))
        return fields | {"warns": fields["category"] not in _NO_WARNING}

    async def _ask(self, ask: Ask) -> JsonObject:
        script = [*steering_tokens(ask.say * ask.times), STOP_TOKEN]
        await self._probe_page.call("scriptReply", script)

        async def reply() -> JsonObject:
            text, pieces, marked_cut = await self._driver.ask(ask)
            streamed = len(pieces) > 1 and "".join(pieces) == text
            return {"text": text, "streamed": streamed, "marked_cut": marked_cut}

        fields = await attempt(reply())
        seen = await self._probe_page.get(REPLY_AS_SEEN)
        sent = seen["request"] or {}
        return {
            **fields,
            **{key: sent[key] for key in SESSION_EVENTS["ask"] if key in sent},
            "masked": seen["maskedAt"] is not None,
            "interrupted": seen["interrupted"],
            "finished": seen["sampled"] >= len(script),
        }

    async def _imports(self) -> JsonObject:
        return {"webllm": await self._probe_page.get(IMPORTED_WEBLLM)}
