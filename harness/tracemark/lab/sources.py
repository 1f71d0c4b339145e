"""Model-source profiles: mirrors that whoever runs the lab has chosen. There is none by default."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, HttpUrl

from tracemark._support.documents import load_document
from tracemark._support.values import JsonObject
from tracemark.errors import InputError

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
    overrides: dict[str, Any] | None = None
    integrity: dict[str, Any] | None = None


class ModelSource(_Strict):
    id: str = Field(pattern=r"^[\w.-]+$")
    models: list[MirroredModel]


class _SourcesFile(_Strict):
    sources: list[ModelSource]


def load_sources(file: Path) -> list[ModelSource]:
    document = load_document(file)
    return document.validate(_SourcesFile, document.value).sources


def configured_sources() -> list[ModelSource]:
    file = os.environ.get(SOURCES_VARIABLE)
    return load_sources(Path(file)) if file else []


def mirrored_records(sources: Iterable[ModelSource]) -> dict[str, JsonObject]:
    """Records by `MODEL@SOURCE`, so that a mirror never stands in for another source unasked."""
    records: dict[str, JsonObject] = {}
    for source in sources:
        for model in source.models:
            name = f"{model.model_id}@{source.id}"
            if name in records:
                raise InputError(f"the model sources list {name} twice")
            records[name] = model.model_dump(exclude_none=True) | {"model_id": name}
    return records


def files_url(record: JsonObject) -> str:
    """Where WebLLM looks for a record's configuration, tokenizer and weights."""
    url: str = record["model"].removesuffix("/") + "/"
    return url if re.search(r"./resolve/.+/", url) else url + "resolve/main/"


def is_remote(record: JsonObject) -> bool:
    hosts = {urlsplit(record[key]).hostname for key in ("model", "model_lib")}
    return not hosts <= {"127.0.0.1", "localhost"}
