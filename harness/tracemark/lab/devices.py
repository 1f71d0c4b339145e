"""What the browser's device offers, and how well a model fits it. A fit never blocks a load."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from tracemark._support.values import JsonObject

FitClass: TypeAlias = Literal[
    "recommended",
    "likely_ok",
    "needs_download",
    "unknown",
    "oversized_vram",
    "buffer_limit",
    "missing_feature",
]
"""From best to worst."""

SMALL_MB = 2048
LARGE_DOWNLOAD_MB = 4096
DEFAULT_MODELS = ("Qwen2.5-0.5B-Instruct-q4f16_1-MLC", "Qwen2.5-0.5B-Instruct-q4f32_1-MLC")


@dataclass(frozen=True)
class Device:
    adapter: str | None
    """None without WebGPU."""
    software: bool
    features: Collection[str]
    max_buffer_bytes: int
    free_storage_bytes: int


class Fit(NamedTuple):
    model: str
    category: FitClass
    reason: str
    cached: bool
    vram_mb: float | None


def assess_fit(record: JsonObject, device: Device, *, cached: bool) -> Fit:
    category, reason = _classify(record, device, cached)
    return Fit(record["model_id"], category, reason, cached, record.get("vram_required_MB"))


def default_model(records: Iterable[JsonObject], device: Device) -> str:
    """The first default that fits. If none does, the least demanding one is still tried."""
    by_id = {record["model_id"]: record for record in records}
    fits = (assess_fit(by_id[name], device, cached=False) for name in DEFAULT_MODELS)
    fitting = (fit.model for fit in fits if fit.category in ("recommended", "likely_ok"))
    return next(fitting, DEFAULT_MODELS[-1])


def _classify(record: JsonObject, device: Device, cached: bool) -> tuple[FitClass, str]:
    # A record gives no download size. The memory that it needs is an upper bound.
    size = record.get("vram_required_MB") or 0
    if device.adapter is None:
        return "missing_feature", "needs WebGPU"
    if lacking := sorted(_required_features(record).difference(device.features)):
        return "missing_feature", f"needs {', '.join(lacking)}"
    if (buffer := record.get("buffer_size_required_bytes") or 0) > device.max_buffer_bytes:
        return "buffer_limit", f"needs a buffer of {buffer / 2**20:.0f} MB"
    if device.software and size > SMALL_MB:
        return "oversized_vram", "too large for a software adapter"
    if not cached and size * 2**20 > device.free_storage_bytes:
        return "needs_download", "may not fit the browser's free storage"
    if not cached and size > LARGE_DOWNLOAD_MB:
        return "needs_download", "a large download"
    if 0 < size <= SMALL_MB:
        if record.get("low_resource_required"):
            return "recommended", "small, and made for modest devices"
        return "likely_ok", "small"
    if cached:
        return "likely_ok", "already downloaded"
    return "unknown", "WebGPU does not tell the memory's size" if size else "states no size"


def _required_features(record: JsonObject) -> set[str]:
    # Many published half-precision models say so only in their id.
    implied = ["shader-f16"] if re.search(r"-q\df16", record["model_id"]) else []
    return {*record.get("required_features", ()), *implied}
