"""Why a model did not load."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from tracemark.errors import SetupError
from tracemark.lab.model_cache import WEIGHT_INDEX
from tracemark.lab.records import ModelRecord

LoadPhase: TypeAlias = Literal[
    "config_or_tokenizer",
    "wasm_library",
    "weight_shard",
    "webgpu_init",
    "cache_corruption",
    "network",
    "self_check",
    "unknown",
]

MAX_MESSAGE = 1000
# The wording of browser-lab/src/session/worker.ts, and then WebLLM's.
_DOWNLOAD = re.compile(r"cannot download <(?P<url>\S+)>: (?P<refused>status \d+)?")
_INTEGRITY = re.compile(r"Integrity verification failed for (\S+)")
_DEVICE = re.compile(
    r"WebGPUNotAvailableError|FeatureSupportError|ShaderF16SupportError|DeviceLostError"
    r"|Unable to find a compatible GPU|Cannot initialize runtime because"
    # Most half-precision records do not ask for `shader-f16`, and fail only as shaders compile.
    r"|GPUPipelineError"
)
_HINTS: dict[LoadPhase, str] = {
    "webgpu_init": "`tracemark lab doctor` shows which models fit this device",
    "cache_corruption": "`tracemark lab doctor --delete ID` clears a downloaded model; "
    "if the fault comes back, the file is bad at its source",
    "network": "check that this machine reaches that host and that it allows CORS, "
    "or choose a local model",
    "self_check": "name no model, or name a checkpoint that `tracemark lab build-model` converts",
}


@dataclass(frozen=True)
class LoadFailure:
    """The phase in which a load failed, and the file at fault if one is known."""

    model: str
    phase: LoadPhase
    url: str | None
    message: str

    @property
    def corrupt_cache(self) -> bool:
        """Whether only a retry with a clean cache can help."""
        return self.phase == "cache_corruption"


class ModelLoadError(SetupError):
    """A model did not load. `failure` says why."""

    def __init__(self, failure: LoadFailure) -> None:
        cause = failure.message
        if failure.url and failure.url not in cause:
            cause = f"{failure.url}: {cause}"
        super().__init__(
            f"{failure.model} did not load ({failure.phase}): {cause}",
            hint=_HINTS.get(failure.phase, ""),
        )
        self.failure = failure


def classify(record: ModelRecord, message: str, corrupt_url: str | None) -> LoadFailure:
    """The failure that WebLLM's `message` stands for.

    `corrupt_url` is a bad file found in the cache, which WebLLM's errors do not name.
    """
    phase: LoadPhase = "unknown"
    url = None
    if corrupt_url:
        phase, url = "cache_corruption", corrupt_url
    elif mismatch := _INTEGRITY.search(message):
        phase, url = "cache_corruption", mismatch[1]
    elif download := _DOWNLOAD.search(message):
        url = download["url"]
        if download["refused"]:
            phase = _phase_of(url, record)
        elif "QuotaExceededError" not in message:
            phase = "network"
    elif _DEVICE.search(message):
        phase = "webgpu_init"
    elif "CompileError" in message:
        # WebLLM neither caches a library from `localhost` nor looks at its status.
        phase, url = "wasm_library", record["model_lib"]
    return LoadFailure(record["model_id"], phase, url, message[:MAX_MESSAGE])


def _phase_of(url: str, record: ModelRecord) -> LoadPhase:
    if url == record["model_lib"]:
        return "wasm_library"
    is_setting = url.endswith((".json", "/tokenizer.model")) and not url.endswith(WEIGHT_INDEX)
    return "config_or_tokenizer" if is_setting else "weight_shard"
