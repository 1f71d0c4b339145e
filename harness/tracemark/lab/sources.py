"""Model-source profiles: mirrors that whoever runs the lab has chosen. There is none by default."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl

from tracemark._support.documents import load_document
from tracemark._support.values import JsonObject
from tracemark.errors import InputError
from tracemark.lab.records import ModelRecord

SOURCES_VARIABLE = "TRACEMARK_MODEL_SOURCES"
Url = Annotated[str, AfterValidator(lambda url: str(HttpUrl(url)))]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, defer_build=True)


class MirroredModel(_Strict):
    """A WebLLM model record, with its id before the source's suffix."""

    model_id: str = Field(min_length=1)
    model: Url
    model_lib: Url
    vram_required_MB: float | None = None
    low_resource_required: bool | None = None
    buffer_size_required_bytes: int | None = None
    required_features: list[str] | None = None
    overrides: JsonObject | None = None
    integrity: JsonObject | None = None

    def record(self) -> ModelRecord:
        """The keys that are set, as WebLLM takes them."""
        return cast(ModelRecord, self.model_dump(exclude_none=True))


class ModelSource(_Strict):
    """A mirror, and the models that it serves."""

    id: str = Field(pattern=r"^[\w.-]+$")
    models: list[MirroredModel]


class _SourcesFile(_Strict):
    sources: list[ModelSource]


def load_sources(file: Path) -> list[ModelSource]:
    """The mirrors in a YAML file. Raises `InputError`, with the line, if it is invalid."""
    document = load_document(file)
    return document.validate(_SourcesFile, document.value).sources


def configured_sources() -> list[ModelSource]:
    """The mirrors in the file that TRACEMARK_MODEL_SOURCES names, if it names one."""
    file = os.environ.get(SOURCES_VARIABLE)
    return load_sources(Path(file)) if file else []


def mirrored_records(sources: Iterable[ModelSource]) -> dict[str, ModelRecord]:
    """Records by `MODEL@SOURCE`, so that a mirror never stands in for another source unasked."""
    records: dict[str, ModelRecord] = {}
    for source in sources:
        for model in source.models:
            name = f"{model.model_id}@{source.id}"
            if name in records:
                raise InputError(f"the model sources list {name} twice")
            records[name] = model.record() | {"model_id": name}
    return records
