"""What the browser's device offers, and how well a model fits it. A fit never blocks a load."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from tracemark.lab.records import ModelRecord

FitClass: TypeAlias = Literal[
    "recommended",
    "likely_ok",
    "unknown",
    "needs_download",
    "oversized_vram",
    "buffer_limit",
    "missing_feature",
]
FIT_CLASSES: tuple[FitClass, ...] = get_args(FitClass)
"""From best to worst."""

MB = 2**20
SMALL_MB = 2048
LARGE_DOWNLOAD_MB = 4096
HARDWARE_DEFAULTS = ("Qwen2.5-0.5B-Instruct-q4f16_1-MLC", "Qwen2.5-0.5B-Instruct-q4f32_1-MLC")
SOFTWARE_DEFAULT = "HuggingFaceTB/SmolLM2-135M-Instruct"
"""A checkpoint that the builder converts, with kernels that are right on a software adapter."""

_Finding: TypeAlias = tuple[FitClass, str]


@dataclass(frozen=True)
class Device:
    """The WebGPU adapter that WebLLM gets, and the browser's storage."""

    adapter: str | None
    """None without WebGPU."""
    software: bool
    features: Collection[str]
    max_buffer_bytes: int
    free_storage_bytes: int


class Fit(NamedTuple):
    """How well a model fits a device, and why."""

    model: str
    category: FitClass
    reason: str
    cached: bool
    vram_mb: float | None


def assess_fit(record: ModelRecord, device: Device, *, cached: bool, checked: bool = False) -> Fit:
    """The worst finding about a model on `device`.

    `checked` says that we built the model, or that it has passed the self-check there.
    """
    findings = [
        *_unmet_needs(record, device),
        *(() if cached else _download_findings(record, device)),
        *_software_findings(record, device, checked),
        _memory_finding(record, cached),
    ]
    category, reason = max(findings, key=lambda finding: FIT_CLASSES.index(finding[0]))
    return Fit(record["model_id"], category, reason, cached, record.get("vram_required_MB"))


def default_model(catalog: Mapping[str, ModelRecord], device: Device) -> str:
    """The model to load when none is named. On hardware it is half-precision if that works."""
    if device.software:
        return SOFTWARE_DEFAULT
    half, full = HARDWARE_DEFAULTS
    return full if any(_unmet_needs(catalog[half], device)) else half


def _unmet_needs(record: ModelRecord, device: Device) -> Iterator[_Finding]:
    features = set(record.get("required_features", ()))
    # Many published half-precision models say so only in their id.
    if re.search(r"-q\df16", record["model_id"]):
        features.add("shader-f16")
    absent = sorted(features.difference(device.features)) if device.adapter else ["WebGPU"]
    if absent:
        yield "missing_feature", f"the device has no {' and no '.join(absent)}"
    wanted, limit = record.get("buffer_size_required_bytes", 0), device.max_buffer_bytes
    if wanted > limit:
        yield "buffer_limit", f"its buffer has {wanted // MB} MB, and the limit is {limit // MB} MB"


def _download_findings(record: ModelRecord, device: Device) -> Iterator[_Finding]:
    # A record gives no download size. The memory that it needs is an upper bound.
    most = record.get("vram_required_MB", 0)
    if most > min(device.free_storage_bytes / MB, LARGE_DOWNLOAD_MB):
        free = device.free_storage_bytes // MB
        yield "needs_download", f"up to {most:.0f} MB to fetch, with {free} MB free"


def _software_findings(record: ModelRecord, device: Device, checked: bool) -> Iterator[_Finding]:
    if device.software and record.get("vram_required_MB", 0) > SMALL_MB:
        yield "oversized_vram", f"over {SMALL_MB} MB, with no GPU"
    if device.software and not checked:
        yield "unknown", "on a software adapter it must first pass the self-check"


def _memory_finding(record: ModelRecord, cached: bool) -> _Finding:
    size = record.get("vram_required_MB")
    if size and size <= SMALL_MB:
        if record.get("low_resource_required"):
            return "recommended", f"within {SMALL_MB} MB, and marked as low-resource"
        return "likely_ok", f"within {SMALL_MB} MB"
    if cached:
        return "likely_ok", "it has been downloaded here"
    return "unknown", "WebGPU does not say how much memory there is" if size else "no size is given"
