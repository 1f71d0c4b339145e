"""`WebLLMSession`: a model adapter on real WebLLM, in a browser's worker."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Callable, Iterable
from contextlib import AsyncExitStack, aclosing, suppress
from pathlib import Path
from typing import NamedTuple, Self

from tracemark._support.cache import cache_root
from tracemark.errors import InputError, ModelProviderError, did_you_mean
from tracemark.lab import self_check
from tracemark.lab.browser_tools import BrowserTools
from tracemark.lab.builder import STEERING_MODEL_ID, STOP_TOKEN, steering_tokens
from tracemark.lab.builder.models import CHAT_CONFIG
from tracemark.lab.chat_requests import FINISHES, chat_request, templated_roles
from tracemark.lab.devices import SOFTWARE_DEFAULT, Device, Fit, assess_fit, default_model
from tracemark.lab.engine_functions import (
    NEXT_CHUNK,
    NEXT_PROGRESS,
    PROBE_DEVICE,
    PUBLISHED_MODELS,
    WHOLE_REPLY,
)
from tracemark.lab.load_failures import LoadFailure, ModelLoadError, classify
from tracemark.lab.local_models import is_local, serve_local
from tracemark.lab.model_cache import Deletions, ModelCache
from tracemark.lab.page import BrowserGoneError, LabPage, PageError, open_page
from tracemark.lab.progress import Progress, ProgressPrinter
from tracemark.lab.records import ModelRecord, is_remote
from tracemark.lab.sources import ModelSource, configured_sources, mirrored_records
from tracemark.protocol.exchange import Delta, ModelRequest, Reply
from tracemark.reference.repetition import RepetitionGuard
from tracemark.runtime.adapters import Tool


class Usage(NamedTuple):
    """The tokens that the engine counted for one reply."""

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
    open page to use. Requests take turns, and none sees another's messages. On a software adapter,
    a model that we did not build loads only if it passes a self-check.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        load: bool = True,
        sources: Iterable[ModelSource] | None = None,
        records: Iterable[ModelRecord] = (),
        steered: bool = False,
        on_progress: Callable[[Progress], object] | None = None,
        offline: bool | None = None,
        profile: Path | None = None,
        chromium: str | Path | None = None,
        headless: bool = True,
        page: LabPage | None = None,
    ) -> None:
        self.model: str | None = None
        """The model that is loaded."""
        self.last_failure: LoadFailure | None = None
        self.last_usage: Usage | None = None
        """Of the last reply, if it ran to its end."""
        self._wanted, self._loads = str(model or ""), load
        self._records = mirrored_records(configured_sources() if sources is None else sources)
        self._records |= {record["model_id"]: record for record in records}
        self._local: dict[str, ModelRecord] = {}
        self._built: set[str] = set()
        self._passed_check: set[str] = set()
        self._on_progress = on_progress or ProgressPrinter()
        self._offline = self._given_offline = offline
        self._profile = profile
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
                await self._open_browser(stack, remote=self._names_remote_model())
                # The default is known only with the adapter, and on hardware it is a download.
                if self._loads and not self._wanted and not self._on_software:
                    await stack.aclose()
                    self._page = None
                    await self._open_browser(stack, remote=True)
            stack.push_async_callback(self._leave)
            if self._loads:
                await self.load()
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._stack.aclose()

    @property
    def page(self) -> LabPage:
        """The browser's page. Raises `ModelProviderError` unless the session is open."""
        if self._page is None:
            raise ModelProviderError("the session is not open; enter it with `async with`")
        return self._page

    def tools(self, workflow: str = "") -> list[Tool]:
        """`browser.js.*` and `browser.storage.*`. Each `workflow` has a storage of its own."""
        return BrowserTools(self.page, workflow).all()

    async def catalog(self) -> dict[str, ModelRecord]:
        """WebLLM's published chat models, the mirrors' and the local ones seen so far, by id."""
        published = await self.page.get(PUBLISHED_MODELS)
        return {record["model_id"]: record for record in published} | self._records | self._local

    async def device(self) -> Device:
        """What the browser's adapter and storage offer."""
        return Device(**await self.page.get(PROBE_DEVICE))

    async def fits(self) -> list[Fit]:
        """How well each model of the catalog fits, and on a software adapter its default."""
        device, cached, catalog = await self.device(), await self.cached(), await self.catalog()
        checked = self._built | self._passed_check
        fits = {
            name: assess_fit(record, device, cached=name in cached, checked=name in checked)
            for name, record in catalog.items()
        }
        if device.software:
            name, reason = SOFTWARE_DEFAULT, "Tracemark builds it for software adapters"
            fits[name] = Fit(name, "recommended", reason, name in cached, None)
        return list(fits.values())

    async def cached(self) -> list[str]:
        """The models whose weights are all in the browser's cache."""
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
            if clean_cache:  # A shared library goes too: it may be at fault, and comes anew.
                await ModelCache(self.page).delete(record)
            if self.model != name:
                self.model, self._steered = None, steered
                await self._load(record)

    async def delete(self, model: str | Path) -> None:
        """Unload a model and delete its cached files, but no library that another one uses."""
        async with self._turn:
            record = await self._record(str(model))
            if self.model in (record["model_id"], None):
                await self._end_worker()
            await ModelCache(self.page).delete(record, (await self.catalog()).values())

    async def delete_all(self) -> Deletions:
        """Unload, and delete the files of every model of the catalog. A failure stops no other."""
        async with self._turn:
            await self._end_worker()
            return await ModelCache(self.page).delete_all((await self.catalog()).values())

    def steer(self, *replies: str) -> None:
        """Script the next replies. Raises `InputError` unless the model is the steering model."""
        if not self._steered:
            raise InputError(f"only the model {STEERING_MODEL_ID} can be steered")
        self._scripts.extend([*steering_tokens(text), STOP_TOKEN] for text in replies)

    async def complete(self, request: ModelRequest) -> Reply:
        """The whole reply. Raises `ModelProviderError` if the engine refuses the request."""
        async with aclosing(self.stream(request)) as pieces:
            return [piece async for piece in pieces if isinstance(piece, Reply)][0]  # noqa: RUF015

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply, None]:
        """The pieces and then the reply. A cancellation or a loop interrupts the engine."""
        page = self.page
        async with self._turn:
            if self.model is None:
                raise ModelProviderError("no model is loaded")
            chat = chat_request(request, self._templated)
            script = self._scripts.popleft() if self._scripts and self._steered else []
            guard, said, reply = RepetitionGuard(), "", None
            finish, self.last_usage = "abort", None
            try:
                await page.call("startReply", chat, script)
                while chunk := await page.get(NEXT_CHUNK):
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
                    reply = Reply(await page.get(WHOLE_REPLY), finish=FINISHES[finish])
            except PageError as error:
                raise ModelProviderError(str(error)) from None
            finally:
                if reply is None:
                    with suppress(BrowserGoneError):
                        await page.call("interruptReply")
        yield reply or Reply(said, finish="interrupt")

    @property
    def _on_software(self) -> bool:
        adapter = self.page.browser.adapter
        return adapter is not None and adapter.software

    def _names_remote_model(self) -> bool:
        if record := self._records.get(self._wanted):
            return is_remote(record)
        return bool(self._wanted) and not is_local(self._wanted)

    async def _open_browser(self, stack: AsyncExitStack, *, remote: bool) -> None:
        self._offline = not remote if self._given_offline is None else self._given_offline
        opening = open_page(
            chromium=self._chromium,
            offline=self._offline,
            headless=self._headless,
            profile=self._profile or (kept_profile() if remote else None),
            need_webgpu=self._loads,
        )
        self._page = await stack.enter_async_context(opening)

    async def _record(self, name: str) -> ModelRecord:
        name = name or default_model(await self.catalog(), await self.device())
        if name in self._records:
            return self._records[name]
        if is_local(name):
            local = await asyncio.to_thread(serve_local, self.page.server, name)
            self._local[name] = local.record
            (self._built.add if local.is_ours else self._built.discard)(name)
            return local.record
        if name not in (catalog := await self.catalog()):
            hint = f"{did_you_mean(name, catalog)} (`tracemark lab doctor --all` lists the models)"
            raise InputError(f"unknown model {name!r}", hint=hint)
        return catalog[name]

    async def _load(self, record: ModelRecord) -> None:
        name, cache = record["model_id"], ModelCache(self.page)
        try:
            # The self-check reads the logits where steering sets them.
            await self.page.call("startLoad", record, self._steered or self._on_software)
            while report := await self.page.get(NEXT_PROGRESS):
                self._on_progress(Progress(name, report["progress"] or 0, report["text"]))
            if self._on_software and not (self._steers_all or name in self._built):
                await self._check(name)
        except PageError as error:
            self.last_failure = classify(record, str(error), await cache.corrupt_file(record))
            raise ModelLoadError(self.last_failure) from None
        except BaseException:
            await self._end_worker()  # Nothing else stops the downloads.
            raise
        config = await cache.document(record, CHAT_CONFIG) or {}
        self._templated = templated_roles(record, config)
        self.model, self.last_failure = name, None

    async def _check(self, name: str) -> None:
        step = "Checking the model"
        self._passed_check.discard(name)
        self._on_progress(Progress(name, 0, step))
        if fault := await self_check.find_fault(self.page, await self.device()):
            self.last_failure = LoadFailure(name, "self_check", None, fault)
            raise ModelLoadError(self.last_failure)
        self._on_progress(Progress(name, 1, step))
        self._passed_check.add(name)

    async def _end_worker(self) -> None:
        self.model = None
        with suppress(BrowserGoneError):
            await self.page.call("endWorker")

    async def _leave(self) -> None:
        await self._end_worker()
        self._page = self._given_page
