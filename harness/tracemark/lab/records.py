"""WebLLM's model records, which say where a model's files are and what it needs."""

import re
from typing import Required
from urllib.parse import urlsplit

from typing_extensions import TypedDict

from tracemark._support.values import Json, JsonObject


class ModelRecord(TypedDict, total=False):
    """An entry of WebLLM's `model_list`."""

    model_id: Required[str]
    model: Required[str]
    model_lib: Required[str]
    model_manifest: Json
    vram_required_MB: float
    low_resource_required: bool
    buffer_size_required_bytes: int
    required_features: list[str]
    overrides: JsonObject
    integrity: JsonObject


def files_url(record: ModelRecord) -> str:
    """Where WebLLM looks for a record's configuration, tokenizer and weights."""
    url = record["model"].removesuffix("/") + "/"
    return url if re.search(r"./resolve/.+/", url) else url + "resolve/main/"


def is_remote(record: ModelRecord) -> bool:
    """Whether loading the model reaches another machine."""
    hosts = {urlsplit(url).hostname for url in (record["model"], record["model_lib"])}
    return not hosts <= {"127.0.0.1", "localhost"}
