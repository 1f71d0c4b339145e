"""`WebLLMSession`: a model adapter on real WebLLM, in a browser's worker."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from typing import NamedTuple, Self

from tracemark._support.cache import cache_root
from tracemark._support.values import JsonObject
from tracemark.errors import InputError, ModelProviderError, did_you_mean
from tracemark.lab.browser_tools import BrowserTools
from tracemark.lab.builder import STEERING_MODEL_ID, STOP_TOKEN, steering_tokens
from tracemark.lab.devices import Device, Fit, assess_fit, default_model
from tracemark.lab.load_failures import LoadFailure, ModelLoadError, classify
from tracemark.lab.model_cache import CHAT_CONFIG, ModelCache, Sweep
from tracemark.lab.session_chat import FINISHES, chat_request, templated_roles
from tracemark.lab.session_models import is_local, local_folder, serve_folder
from tracemark.lab.session_page import BrowserGoneError, PageError, SessionPage, open_page
from tracemark.lab.session_progress import Progress, ProgressPrinter
from tracemark.lab.sources import ModelSource, configured_sources, is_remote, mirrored_records
from tracemark.protocol.exchange import Delta, ModelRequest, Reply
from tracemark.reference.repetition import RepetitionGuard
from tracemark.runtime.adapters import Tool


class Usage(NamedTuple):
    prompt_tokens: int
    completion_tokens: int


def kept_profile() -> Path:
    """The browser profile that keeps remote models between runs."""
    return cache_root() / "browser"


class WebLLMSession:
    """Entering it opens a browser and loads `model`; docs/sessions.md lists what that can be.

    With `load=False` nothing is loaded until `load` is called. Unless `offline` says otherwise,
    the browser reaches other hosts only if `model` is remote. `records` are more entries for
    WebLLM's model list, and `steered` says that they are copies of the steering model. `page` is an
    open page to use. Requests take turns, and none sees another's messages.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        load: bool = True,
        sources: Iterable[ModelSource] | None = None,
        records: Iterable[JsonObject] = (),
        steered: bool = False,
        on_progress: Callable[[Progress], object] | None = None,
        offline: bool | None = None,
        profile: Path | None = None,
        chromium: str | Path | None = None,
        headless: bool = True,
        page: SessionPage | None = None,
    ) -> None:
        self.model: str | None = None
        """The model that is loaded."""
        self.last_failure: LoadFailure | None = None
        self.last_usage: Usage | None = None
        """Of the last reply, if it ran to its end."""
        self._wanted, self._loads = str(model or ""), load
        self._records = mirrored_records(configured_sources() if sources is None else sources)
        self._records |= {record["model_id"]: record for record in records}
        self._local: dict[str, JsonObject] = {}
        self._on_progress = on_progress or ProgressPrinter()
        self._offline, self._profile = offline, profile
        self._chromium, self._headless = chromium, headless
        self._page = self._given_page = page
        self._stack = AsyncExitStack()
        self._turn = asyncio.Lock()
        self._steered = self._steers_all = steered
        self._scripts: deque[list[int]] = deque()
        self._templated: set[str] = set()

    async def __aenter__(self) -> Self:
        async with AsyncExitStack() as stack:
            if self._page is None:
                remote = self._wants_remote()
                if self._offline is None:
                    self._offline = not remote
                self._page = await stack.enter_async_context(
                    open_page(
                        chromium=self._chromium,
                        offline=self._offline,
                        headless=self._headless,
                        profile=self._profile or (kept_profile() if remote else None),
                        need_webgpu=self._loads,
                    )
                )
            stack.push_async_callback(self._leave)
            if self._loads:
                await self.load()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def page(self) -> SessionPage:
        if self._page is None:
            raise ModelProviderError("the session is not open; enter it with `async with`")
        return self._page

    def tools(self, workflow: str = "") -> list[Tool]:
        """`browser.js.*` and `browser.storage.*`. Each `workflow` has a storage of its own."""
        return BrowserTools(self.page, workflow).all()

    async def catalog(self) -> dict[str, JsonObject]:
        """WebLLM's published chat models, the mirrors' and the local ones seen so far, by id."""
        published = await self.page.call("publishedModels")
        return {record["model_id"]: record for record in published} | self._records | self._local

    async def device(self) -> Device:
        return Device(**await self.page.call("probeDevice"))

    async def fits(self) -> list[Fit]:
        device, cached = await self.device(), await self.cached()
        catalog = (await self.catalog()).items()
        return [assess_fit(record, device, cached=name in cached) for name, record in catalog]

    async def cached(self) -> list[str]:
        return await ModelCache(self.page).complete((await self.catalog()).values())

    async def load(
        self,
        model: str | Path | None = None,
        *,
        clean_cache: bool = False,
        fresh_worker: bool = False,
    ) -> None:
        """Load `model`, by default the one last asked for. Raises `ModelLoadError`."""
        async with self._turn:
            record = await self._record(str(model or self._wanted))
            name = record["model_id"]
            if self._offline and is_remote(record) and name not in await self.cached():
                hint = "open the session with this model, or with offline=False"
                raise InputError(f"{name} needs a download, and the browser is offline", hint=hint)
            self._wanted = name
            steered = self._steers_all or name == STEERING_MODEL_ID
            if clean_cache or fresh_worker or steered != self._steered:
                await self._end_worker()
            if clean_cache:
                await ModelCache(self.page).delete(record)
            if self.model != name:
                self.model, self._steered = None, steered
                await self._load(record)

    async def delete(self, model: str | Path) -> None:
        """Delete a model's files from the browser's cache. It is unloaded first."""
        async with self._turn:
            record = await self._record(str(model))
            if self.model in (record["model_id"], None):
                await self._end_worker()
            await ModelCache(self.page).delete(record)

    async def delete_all(self) -> Sweep:
        """Unload, and delete the files of every model of the catalog. A failure stops no other."""
        async with self._turn:
            await self._end_worker()
            return await ModelCache(self.page).delete_all((await self.catalog()).values())

    def steer(self, *replies: str) -> None:
        """ScriptPlayer the next replies of the steering model."""
        if not self._steered:
            raise InputError(f"only the model {STEERING_MODEL_ID} can be steered")
        self._scripts.extend([*steering_tokens(text), STOP_TOKEN] for text in replies)

    async def complete(self, request: ModelRequest) -> Reply:
        async with aclosing(self.stream(request)) as pieces:
            return [piece async for piece in pieces if isinstance(piece, Reply)][0]  # noqa: RUF015

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply, None]:
        """Cancelling or closing it interrupts the engine, and so does a reply that loops."""
        call = self.page.call
        async with self._turn:
            if self.model is None:
                raise ModelProviderError("no model is loaded")
            chat = chat_request(request, self._templated)
            script = self._scripts.popleft() if self._scripts else []
            guard, said, reply = RepetitionGuard(), "", None
            finish, self.last_usage = "abort", None
            try:
                await call("startReply", chat, script if self._steered else None)
                while chunk := await call("nextChunk"):
                    if usage := chunk.get("usage"):
                        self.last_usage = Usage(usage["prompt_tokens"], usage["completion_tokens"])
                        continue
                    finish = chunk["choices"][0]["finish_reason"] or finish
                    if text := chunk["choices"][0]["delta"].get("content"):
                        said += text
                        yield Delta(text)
                        if guard.feed(text):
                            break
                else:
                    # The deltas hold back an end that may be half a character.
                    reply = Reply(await call("wholeReply"), finish=FINISHES[finish])
            except PageError as error:
                raise ModelProviderError(str(error)) from None
            finally:
                if reply is None:
                    with suppress(BrowserGoneError):
                        await call("interruptReply")
        yield reply or Reply(said, finish="interrupt")

    def _wants_remote(self) -> bool:
        if record := self._records.get(self._wanted):
            return is_remote(record)
        return not is_local(self._wanted) if self._wanted else self._loads

    async def _record(self, name: str) -> JsonObject:
        if name in self._records:
            return self._records[name]
        if name and is_local(name):
            folder = await asyncio.to_thread(local_folder, name)
            self._local[name] = serve_folder(self.page.server, folder, name)
            return self._local[name]
        catalog = await self.catalog()
        name = name or default_model(catalog.values(), await self.device())
        if name not in catalog:
            hint = f"{did_you_mean(name, catalog)} (`tracemark lab doctor --all` lists the models)"
            raise InputError(f"unknown model {name!r}", hint=hint)
        return catalog[name]

    async def _load(self, record: JsonObject) -> None:
        name, cache = record["model_id"], ModelCache(self.page)
        try:
            await self.page.call("startLoad", record, self._steered)
            while report := await self.page.call("nextProgress"):
                self._on_progress(Progress(name, report["progress"] or 0, report["text"]))
        except PageError as error:
            self.last_failure = classify(record, str(error), await cache.corrupt_file(record))
            raise ModelLoadError(self.last_failure) from None
        except BaseException:
            await self._end_worker()  # Nothing else stops the downloads.
            raise
        config = await cache.document(record, CHAT_CONFIG) or {}
        self._templated = templated_roles(record, config)
        self.model, self.last_failure = name, None

    async def _end_worker(self) -> None:
        self.model = None
        with suppress(BrowserGoneError):
            await self.page.call("endWorker")

    async def _leave(self) -> None:
        await self._end_worker()
        self._page = self._given_page
