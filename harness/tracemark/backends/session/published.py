"""Session cases on the session and the tools of @nemoir/web-runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tracemark._support import cache, npm
from tracemark._support.files import read_text
from tracemark._support.values import Json, JsonObject
from tracemark.backends.session import published_functions as functions
from tracemark.kinds.session.app_steps import Configuration, SandboxLimits
from tracemark.kinds.session.driver import (
    MESSAGES,
    Advice,
    Cancelled,
    Completion,
    Load,
    Look,
    Probe,
    RefusedBeforeApproval,
    ToolCall,
)
from tracemark.kinds.session.steps import Ask, FitQuestion, Loading
from tracemark.lab.devices import MB
from tracemark.lab.model_cache import Deletions
from tracemark.lab.page import LabPage, PageError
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
_LIMITS = {
    "milliseconds": "timeoutMs",
    "code_bytes": "maxCodeBytes",
    "input_bytes": "maxInputBytes",
    "result_bytes": "maxOutputBytes",
}
_EMBEDDING = 1  # WebLLM's `ModelType.embedding`.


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
    """The `AppDriver` of the published runtime. `js_worker` is the source of its worker."""

    worker = "session/published-worker"

    def __init__(self, page: LabPage, js_worker: str) -> None:
        self._page, self._js_worker = page, js_worker

    async def open(self, records: Sequence[ModelRecord], sources: Sequence[ModelSource]) -> None:
        self._records, self._profiles = records, list(map(_profile, sources))
        await self.configure(Configuration())

    async def configure(self, configuration: Configuration) -> None:
        records = [
            {**record, "model_type": _EMBEDDING}
            if record["model_id"] in configuration.embeddings
            else record
            for record in self._records
        ]
        sizes = {model: size * MB for model, size in configuration.download_mb.items()}
        session = {"cacheBackend": configuration.cache, "modelDownloadSizeOverrides": sizes}
        tools = _limits(configuration.tools).items()
        settings = {
            "session": {key: value for key, value in session.items() if value},
            "sandbox": _limits(configuration.sandbox),
            "tools": {f"jsSandbox{key[0].upper()}{key[1:]}": value for key, value in tools},
        }
        await self._page.call("open", records, self._profiles, self._js_worker, settings)

    async def close(self) -> None:
        await self._page.call("close")

    async def load(self, loading: Loading) -> Load:
        flags = {"cleanCache": loading.clean_cache, "freshWorker": loading.fresh_worker}
        retry = {flag: True for flag, is_set in flags.items() if is_set} or None
        answer = await self._page.get(functions.LOAD, loading.model_dump() | {"retry": retry})
        failure = answer["failure"] or {}
        told = failure.get("phase"), failure.get("failedUrl"), failure.get("suggestsCorruptCache")
        return Load(answer["error"], answer["progress"], *told)

    async def delete(self, model: str) -> None:
        await self._page.call("deleteModel", model)

    async def delete_all(self) -> Deletions:
        answer = await self._page.get(functions.DELETE_ALL)
        failures = {failure["modelId"]: failure["message"] for failure in answer["failures"]}
        return Deletions(answer["deletedIds"], failures)

    async def look(self) -> Look:
        return Look(**await self._page.get(functions.LOOK))

    async def catalog(self) -> list[str]:
        return [model["modelId"] for model in await self._page.get(functions.MODELS)]

    async def probe(self) -> Probe:
        gpu = (await self._page.get(functions.PROBE))["webgpu"]
        return Probe(
            gpu["adapterInfo"], gpu["shaderF16Supported"], gpu["maxStorageBufferBindingSize"]
        )

    async def inspect(self) -> JsonObject:
        told = await self._page.get(functions.PROBE)
        gpu, storage = told["webgpu"], told["storage"]
        return {
            "has_api": told["hasWebGpu"],
            "available": gpu["available"],
            "failed": gpu["probeError"],
            "adapter": gpu["adapterInfo"],
            "f16": gpu["shaderF16Supported"],
            "buffer_mb": _in_mb(gpu["maxStorageBufferBindingSize"]),
            "isolated": told["isolated"],
            **_storage_fields(storage),
        }

    async def advise(self, model: str) -> Advice:
        told = await self._page.get(functions.ASSESS_STORAGE, model)
        size, margin = told["estimatedModelBytes"], told["marginBytes"]
        fields = _storage_fields(told) | {
            "cached": told["isCached"],
            "enough": told["likelySufficient"],
            "model_mb": _in_mb(size),
            "margin_mb": _in_mb(margin),
        }
        figures = (size, margin, size + margin, told["quota"], told["usage"], told["available"])
        return Advice(fields, told["message"], [one for one in figures if one is not None])

    async def diagnose(self, error: str) -> JsonObject:
        told = await self._page.get(functions.CLASSIFY, "model", error)
        return {
            "phase": told.get("phase"),
            "url": told.get("failedUrl"),
            "corrupt_cache": told.get("suggestsCorruptCache"),
            "message": told.get("message"),
        }

    async def can_download(self) -> bool:
        return await self._page.get(functions.CAN_DOWNLOAD)

    async def download(self, archive: bytes, name: str) -> None:
        await self._page.call("download", list(archive), name)

    async def fit(self, question: FitQuestion) -> Advice:
        given, has_storage = question.device, "storage" not in question.device.unknown
        free = given.storage_mb * MB if has_storage else None
        name = "SwiftShader" if given.software else "described"
        device = {
            "webgpu": {
                "available": True,
                "adapterInfo": None if "name" in given.unknown else name,
                "shaderF16Supported": None if "f16" in given.unknown else given.f16,
                "maxStorageBufferBindingSize": given.buffer_mb * MB,
                "probeError": False,
            },
            "storage": {"supported": has_storage, "quota": free, "usage": 0, "available": free},
        }
        offered = {model["modelId"]: model for model in await self._page.get(functions.MODELS)}
        if (model := offered.get(question.model)) is None:
            raise PageError(f"the session does not offer {question.model}")
        size = model.get("estimatedDownloadBytes")
        known = {"isCached": question.cached, "estimatedDownloadBytes": size}
        fit = await self._page.get(functions.ASSESS_FIT, model, device, known)
        sizes = [
            size or 0,
            (model.get("vramRequiredMb") or 0) * MB,
            free or 0,
            given.buffer_mb * MB,
        ]
        return Advice({"category": fit["category"]}, fit["message"], sizes)

    async def ask(self, ask: Ask) -> Completion:
        request = {
            "stageId": "S",
            "messages": MESSAGES,
            "tools": [],
            "outputSchema": ask.output_schema or {},
            "options": ask.generation,
        }
        answer = await self._page.get(functions.ASK, request, ask.whole, ask.cancel)
        text = str(answer["response"].pop("content") or "")
        # Its contract names no field for this, so any that carries WebLLM's reason counts.
        marked_cut = any(value in ("length", "abort") for value in answer["response"].values())
        return Completion(text, answer["pieces"], marked_cut)

    async def call(self, call: ToolCall) -> Json:
        answer = await self._page.get(functions.CALL_TOOL, *call)
        if answer.get("cancelled"):
            raise Cancelled("it was cancelled")
        if "refusal" in answer:
            raise RefusedBeforeApproval(answer["refusal"])
        return answer.get("result")

    async def cancel_call(self) -> None:
        await self._page.call("cancelCall")


def _limits(limits: SandboxLimits) -> JsonObject:
    return {_LIMITS[key]: value for key, value in limits.model_dump(exclude_none=True).items()}


def _in_mb(size: float | None) -> float | None:
    return size and size / MB


def _storage_fields(told: functions.Storage) -> JsonObject:
    sizes = {"quota_mb": told["quota"], "usage_mb": told["usage"], "free_mb": told["available"]}
    return {"has_estimate": told["supported"], **{key: _in_mb(size) for key, size in sizes.items()}}


def _profile(source: ModelSource) -> JsonObject:
    mirrors = (model.model_dump(exclude_none=True) for model in source.models)
    models = [{_MIRROR_KEYS.get(key, key): value for key, value in m.items()} for m in mirrors]
    return {"name": source.id, "sourceId": source.id, "models": models}
