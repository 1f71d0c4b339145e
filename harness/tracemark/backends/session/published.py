"""Session cases on the session and the tools of @nemoir/web-runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tracemark._support import cache, npm
from tracemark._support.files import read_text
from tracemark._support.values import Json, JsonObject
from tracemark.backends.session import published_functions as functions
from tracemark.kinds.session.driver import (
    CANCEL_AFTER_SECONDS,
    MESSAGES,
    Cancelled,
    Completion,
    Load,
    Probe,
)
from tracemark.kinds.session.steps import Ask, FitQuestion, Retry
from tracemark.lab.model_cache import Deletions
from tracemark.lab.page import LabPage
from tracemark.lab.records import ModelRecord
from tracemark.lab.sources import ModelSource

# A mirrored model's keys, ours and theirs.
_MIRROR_KEYS = {
    "model_id": "baseModelId",
    "model_lib": "modelLib",
    "vram_required_MB": "vramRequiredMb",
    "low_resource_required": "lowResourceRequired",
    "required_features": "requiredFeatures",
}


def generated_js_worker(packages: Mapping[str, str]) -> str:
    """The runtime has no worker for `browser.js.run`: its compiler writes one into each app."""
    bundle = npm.bundle(["session/emit-js-worker"], "node", packages)
    esbuild = npm.ensure_packages(packages) / "node_modules/esbuild/bin/esbuild"

    def build(folder: Path) -> None:
        title, node = "generating the published js.run worker", npm.node_program()
        source = cache.run_step(title, [node, bundle / "session/emit-js-worker.js"])
        (folder / "worker.ts").write_text(source, encoding="utf-8")
        command: list[str | Path] = [node, esbuild, "worker.ts", "--outfile=worker.js"]
        cache.run_step("removing its types", command, cwd=folder)

    inside_bundle = bundle.relative_to(cache.cache_root()) / "generated"
    return read_text(cache.ensure(str(inside_bundle), build) / "worker.js")


class PublishedDriver:
    """The `SessionDriver` of the published runtime. `js_worker` is the source of its worker."""

    def __init__(self, page: LabPage, js_worker: str) -> None:
        self._page, self._js_worker = page, js_worker

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        await self._page.call("open", records, list(map(_profile, sources)), self._js_worker)

    async def load(self, model: str, retry: Retry | None) -> Load:
        options = retry and {"cleanCache": retry.clean_cache, "freshWorker": retry.fresh_worker}
        answer = await self._page.get(functions.LOAD, model, options)
        failure = answer["failure"] or {}
        told = failure.get("phase"), failure.get("failedUrl"), failure.get("suggestsCorruptCache")
        return Load(answer["error"], answer["progress"], *told)

    async def delete(self, model: str) -> None:
        await self._page.call("deleteModel", model)

    async def delete_all(self) -> Deletions:
        answer = await self._page.get(functions.DELETE_ALL)
        failures = {failure["modelId"]: failure["message"] for failure in answer["failures"]}
        return Deletions(answer["deletedIds"], failures)

    async def look(self) -> tuple[str | None, list[str]]:
        answer = await self._page.get(functions.LOOK)
        return answer["loaded"], answer["cached"]

    async def catalog(self) -> list[str]:
        return [model["modelId"] for model in await self._page.get(functions.MODELS)]

    async def probe(self) -> Probe:
        gpu = (await self._page.get(functions.PROBE_DEVICE))["webgpu"]
        return Probe(
            gpu["adapterInfo"], gpu["shaderF16Supported"], gpu["maxStorageBufferBindingSize"]
        )

    async def fit(self, question: FitQuestion) -> str:
        given, free = question.device, question.device.storage_mb * 2**20
        device = {
            "webgpu": {
                "available": True,
                "adapterInfo": "SwiftShader" if given.software else "described",
                "shaderF16Supported": given.f16,
                "maxStorageBufferBindingSize": given.buffer_mb * 2**20,
                "probeError": False,
            },
            "storage": {"supported": True, "quota": free, "usage": 0, "available": free},
        }
        model = next(
            m for m in await self._page.get(functions.MODELS) if m["modelId"] == question.model
        )
        size = model.get("estimatedDownloadBytes")
        known = {"isCached": question.cached, "estimatedDownloadBytes": size}
        return (await self._page.get(functions.ASSESS_FIT, model, device, known))["category"]

    async def ask(self, ask: Ask) -> Completion:
        request = {
            "stageId": "S",
            "messages": MESSAGES,
            "tools": [],
            "outputSchema": ask.output_schema or {},
            "options": ask.generation,
        }
        answer = await self._page.get(functions.ASK, request, ask.cancel)
        text = str(answer["response"].pop("content") or "")
        # Its contract names no field for this, so any that carries WebLLM's reason counts.
        marked_cut = any(value in ("length", "abort") for value in answer["response"].values())
        return Completion(text, answer["pieces"], marked_cut)

    async def call(self, capability: str, args: JsonObject, workflow: str, cancel: bool) -> Json:
        delay = CANCEL_AFTER_SECONDS * 1000 if cancel else None
        answer = await self._page.get(functions.CALL_TOOL, capability, args, workflow, delay)
        if answer.get("cancelled"):
            raise Cancelled
        return answer.get("result")


def _profile(source: ModelSource) -> JsonObject:
    mirrors = (model.model_dump(exclude_none=True) for model in source.models)
    models = [{_MIRROR_KEYS.get(key, key): value for key, value in m.items()} for m in mirrors]
    return {"name": source.id, "sourceId": source.id, "models": models}
