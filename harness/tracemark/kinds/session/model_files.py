"""The models of a session case on the lab's server."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from tracemark._support.files import read_bytes
from tracemark._support.values import JsonObject
from tracemark.kinds.session.steps import Artifact, CaseModel
from tracemark.lab.builder.models import CHAT_CONFIG
from tracemark.lab.builder.toolchain import LIBRARY
from tracemark.lab.model_cache import WEIGHT_INDEX
from tracemark.lab.records import ModelRecord
from tracemark.lab.server import LabServer
from tracemark.lab.sources import MirroredModel, ModelSource

FILES: dict[Artifact, str] = {
    "config": CHAT_CONFIG,
    "library": LIBRARY,
    "tokenizer": "tokenizer.json",
    "index": WEIGHT_INDEX,
    "weights": "params_shard_0.bin",
}


class ServedModels:
    """Mounts `folder` once for each model. `by_path` gives the model and file of a URL's path."""

    def __init__(self, server: LabServer, folder: Path, models: Sequence[CaseModel]) -> None:
        self._server, self._folder = server, folder
        self._prefixes = {m.name: f"/models/{n}/resolve/main/" for n, m in enumerate(models)}
        self.records: list[ModelRecord] = []
        mirrors: dict[str, list[MirroredModel]] = {}
        for model in models:
            server.mount(self._prefixes[model.name], folder)
            record = self._record(model)
            if model.source:
                mirrors.setdefault(model.source, []).append(record)
            else:
                self.records.append(record.record())
        self.sources = [ModelSource(id=name, models=own) for name, own in mirrors.items()]
        self.by_path = {
            self.path(model.name, file): (model.name, file) for model in models for file in FILES
        }

    def path(self, model: str, file: Artifact) -> str:
        """The path of a model's file on the server."""
        return self._prefixes[model] + FILES[file]

    def _record(self, model: CaseModel) -> MirroredModel:
        integrity: JsonObject | None = None
        if model.integrity:
            hashed = read_bytes(self._folder / FILES["library"]) * (model.integrity == "right")
            integrity = {"model_lib": f"sha256-{b64encode(sha256(hashed).digest()).decode()}"}
        return MirroredModel(
            model_id=model.id,
            model=self._server.url(self._prefixes[model.name]),
            model_lib=self._server.url(self.path(model.name, "library")),
            vram_required_MB=model.vram_mb,
            low_resource_required=model.low_resource,
            buffer_size_required_bytes=model.buffer_mb and model.buffer_mb * 2**20,
            required_features=model.features,
            integrity=integrity,
        )
