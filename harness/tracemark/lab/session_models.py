"""From the name of a model on this machine to the folder that WebLLM can load."""

from hashlib import sha256
from pathlib import Path

from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.lab.builder import STEERING_MODEL_ID, ensure_model, ensure_steering_model
from tracemark.lab.model_cache import CHAT_CONFIG, WEIGHT_INDEX
from tracemark.lab.server import LabServer


def is_local(name: str) -> bool:
    """Whether `name` is served by the lab. No published id has a slash."""
    return name == STEERING_MODEL_ID or "/" in name or Path(name).expanduser().is_dir()


def local_folder(name: str) -> Path:
    """The folder of built artifacts, which the builder makes if `name` is a checkpoint."""
    if name == STEERING_MODEL_ID:
        return ensure_steering_model()
    folder = Path(name).expanduser()
    return folder.resolve() if (folder / CHAT_CONFIG).is_file() else ensure_model(name)


def serve_folder(server: LabServer, folder: Path, name: str) -> JsonObject:
    """The record of a folder of artifacts, ours or MLC's, with its one library beside them."""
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
