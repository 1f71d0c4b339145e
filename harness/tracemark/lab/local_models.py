"""Models on this machine: built if need be, and served to the browser."""

from hashlib import sha256
from pathlib import Path
from typing import NamedTuple, cast

from tracemark.errors import InputError
from tracemark.lab.builder import (
    STEERING_MODEL_ID,
    ensure_model,
    ensure_steering_model,
    serve_model,
)
from tracemark.lab.builder.models import CHAT_CONFIG
from tracemark.lab.model_cache import WEIGHT_INDEX
from tracemark.lab.records import ModelRecord
from tracemark.lab.server import LabServer


class LocalModel(NamedTuple):
    """A served model, and whether our builder made it."""

    record: ModelRecord
    is_ours: bool


def is_local(name: str) -> bool:
    """Whether `name` is served by the lab. No published id has a slash."""
    return name == STEERING_MODEL_ID or "/" in name or Path(name).expanduser().is_dir()


def serve_local(server: LabServer, name: str) -> LocalModel:
    """Serve the steering model, a checkpoint or a folder of artifacts. A first build takes long."""
    folder = Path(name).expanduser()
    if name != STEERING_MODEL_ID and (folder / CHAT_CONFIG).is_file():
        return LocalModel(_serve_artifacts(server, folder.resolve(), name), is_ours=False)
    built = ensure_steering_model() if name == STEERING_MODEL_ID else ensure_model(name)
    return LocalModel(cast(ModelRecord, serve_model(server, built, name)), is_ours=True)


def _serve_artifacts(server: LabServer, folder: Path, name: str) -> ModelRecord:
    """Anyone may have built these, and may change them, so only their place is known."""
    libraries = sorted(folder.glob("*.wasm"))
    if len(libraries) != 1:
        cause = f"a model's folder needs one .wasm library, and this has {len(libraries)}"
        raise InputError(cause, file=folder)
    if not (folder / WEIGHT_INDEX).is_file():
        raise InputError(f"the model has no {WEIGHT_INDEX}", file=folder)
    # WebLLM never asks again for a URL that it has cached, so changed files need a new one.
    stats = [(file.name, file.stat()) for file in sorted(folder.iterdir()) if file.is_file()]
    stamps = [folder, *((file, stat.st_size, stat.st_mtime_ns) for file, stat in stats)]
    prefix = f"/models/{sha256(repr(stamps).encode()).hexdigest()[:16]}/resolve/main/"
    url = server.mount(prefix, folder)
    return {"model_id": name, "model": url, "model_lib": server.url(prefix + libraries[0].name)}
