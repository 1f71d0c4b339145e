"""Models built into the cache, as folders that WebLLM loads."""

import json
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tracemark._support import cache
from tracemark._support.files import read_bytes
from tracemark.errors import InputError, SetupError
from tracemark.lab.builder import steering, toolchain
from tracemark.lab.builder.checkpoint import (
    SETTINGS_FILES,
    WEIGHT_FILES,
    Settings,
    read_settings,
    read_shape,
)
from tracemark.lab.server import LabServer

CHAT_CONFIG = "mlc-chat-config.json"
CONTEXT_WINDOW = 4096
PREFILL_CHUNK = 128
STEERING_CONTEXT_WINDOW = 32768
STEERING_PREFILL_CHUNK = 2048


def ensure_steering_model() -> Path:
    """The folder of the steering model, which is built into the cache on first use."""

    def build(folder: Path) -> None:
        with TemporaryDirectory() as name:
            steering.write_random_checkpoint(source := Path(name))
            settings = read_settings(source)
            _convert(source, settings, folder, STEERING_CONTEXT_WINDOW, STEERING_PREFILL_CHUNK)

    return _ensure("steering", None, build)


def ensure_model(checkpoint: str | Path) -> Path:
    """Convert a local folder, or a Hugging Face model named `owner/name` or `owner/name@revision`.

    A folder is converted again when its files change. A name is looked up only once.
    """
    local = Path(checkpoint).expanduser()
    if checkpoint and local.is_dir():
        source = local.resolve()
        files = [file for name in (*SETTINGS_FILES, WEIGHT_FILES) for file in source.glob(name)]
        stamps = sorted((str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files)
        return _ensure(
            source.name, stamps, lambda out: _convert(source, read_settings(source), out)
        )
    name = str(checkpoint)
    if isinstance(checkpoint, Path) or not re.fullmatch(r"\w[\w.-]*/[\w.-]+(@\S+)?", name):
        raise InputError(f"{name!r} is neither a folder nor a Hugging Face id such as owner/name")

    def build(folder: Path) -> None:
        settings = read_settings(source := _download(name, SETTINGS_FILES))
        # A snapshot's folder is named for its commit.
        _download(f"{name.partition('@')[0]}@{source.name}", [WEIGHT_FILES])
        _convert(source, settings, folder)

    return _ensure(name, name, build)


def model_record(folder: Path, model_id: str, url: str) -> dict[str, Any]:
    """WebLLM's record for a built model that is served at `url`, which ends in `/resolve/main/`."""
    config = json.loads(read_bytes(folder / CHAT_CONFIG))
    return {
        "model_id": model_id,
        "model": url,
        "model_lib": url + toolchain.LIBRARY,
        "vram_required_MB": config["vram_required_MB"],
        "overrides": {"context_window_size": config["context_window_size"]},
    }


def serve_model(server: LabServer, folder: Path, model_id: str) -> dict[str, Any]:
    """Mount a built model and return its record. Each build has its own URL, for caches."""
    url = server.mount(f"/models/{folder.name}/resolve/main/", folder)
    return model_record(folder, model_id, url)


def _ensure(name: str, source: object, build: Callable[[Path], None]) -> Path:
    builder = [*toolchain.HERE.glob("**/*.py"), *toolchain.HERE.glob("**/*.h")]
    label = re.sub(r"[^A-Za-z0-9.-]+", "-", name)[-60:]
    return cache.ensure(f"models/{label}-{toolchain.digest(source, builder)}", build)


def _download(name: str, patterns: Sequence[str]) -> Path:
    try:
        from huggingface_hub import snapshot_download
    except ImportError:
        raise SetupError(
            "downloading a model needs huggingface_hub", hint="pip install 'tracemark[lab]'"
        ) from None
    repository, _, revision = name.partition("@")
    print(f"tracemark: fetching {', '.join(patterns)} of {repository} …", file=sys.stderr)
    try:
        return Path(
            snapshot_download(repository, revision=revision or None, allow_patterns=list(patterns))
        )
    except Exception as error:  # The hub's errors and its HTTP client's share no base class.
        raise SetupError(f"{name} is no folder, and cannot be downloaded: {error}") from None


def _convert(
    source: Path,
    settings: Settings,
    folder: Path,
    context_window: int = CONTEXT_WINDOW,
    prefill_chunk: int = PREFILL_CHUNK,
) -> None:
    shape = read_shape(settings.config, source, prefill_chunk)
    toolchain.compile_model(shape, sorted(source.glob(WEIGHT_FILES)), folder)
    shutil.copyfile(source / "tokenizer.json", folder / "tokenizer.json")
    window = min(context_window, settings.config.max_position_embeddings)
    kv_bytes = window * shape.layers * 2 * shape.kv_heads * shape.head_size * 4
    weight_bytes = sum(shard.stat().st_size for shard in folder.glob("*.bin"))
    config = {
        "model_type": "llama",
        "vocab_size": shape.vocabulary,
        "context_window_size": window,
        "prefill_chunk_size": prefill_chunk,
        "sliding_window_size": -1,
        "attention_sink_size": -1,
        "vram_required_MB": round((kv_bytes + weight_bytes) / 2**20, 1),
        "temperature": 1.0,
        "top_p": 1.0,
        "repetition_penalty": 1.0,
        "frequency_penalty": 0.0,
        "presence_penalty": 0.0,
        "tokenizer_files": ["tokenizer.json"],
        "tokenizer_info": {
            "token_postproc_method": "byte_level",
            "prepend_space_in_encode": False,
            "strip_space_in_decode": False,
        },
        "conv_template": settings.conversation,
    }
    (folder / CHAT_CONFIG).write_text(json.dumps(config, indent=2))
