"""A model's files in the browser's cache: whether they are there and sound, and deleting them."""

import json
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import urljoin

from tracemark._support.values import JsonObject
from tracemark.lab.session_page import PageError, SessionPage
from tracemark.lab.sources import files_url

CHAT_CONFIG = "mlc-chat-config.json"
WEIGHT_INDEX = "tensor-cache.json"


class Sweep(NamedTuple):
    deleted: list[str]
    failures: dict[str, str]
    """The cause, by model."""


class ModelCache:
    def __init__(self, page: SessionPage) -> None:
        self._call = page.call

    async def complete(self, records: Iterable[JsonObject]) -> list[str]:
        """The models whose weights are all there."""
        urls = set(await self._call("cachedUrls"))
        return [
            record["model_id"]
            for record in records
            if files_url(record) + WEIGHT_INDEX in urls
            and (shards := await self._shards(record))
            and shards.keys() <= urls
        ]

    async def corrupt_file(self, record: JsonObject) -> str | None:
        """The URL of the first cached file that cannot be what it should."""
        if await self._call("cachedIsWasm", record["model_lib"]) is False:
            return str(record["model_lib"])
        for name in (CHAT_CONFIG, "tokenizer.json", WEIGHT_INDEX):
            if await self.document(record, name) == {}:
                return files_url(record) + name
        for url, size in (await self._shards(record)).items():
            if await self._call("cachedSize", url) not in (size, None):
                return url
        return None

    async def document(self, record: JsonObject, name: str) -> JsonObject | None:
        """A cached JSON object: None if it is absent, and empty if it cannot be read."""
        text = await self._call("cachedText", files_url(record) + name)
        try:
            value = None if text is None else json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return value if text is None or isinstance(value, dict) else {}

    async def delete(self, record: JsonObject) -> None:
        """By URL. WebLLM's own deletion reads the weight index, which may be the corrupt file."""
        urls = await self._call("cachedUrls")
        own = [url for url in urls if url.startswith(files_url(record))]
        await self._call("deleteCached", [record["model_lib"], *own])

    async def delete_all(self, records: Iterable[JsonObject]) -> Sweep:
        """Every model that has a file there, also from a download that broke off."""
        urls, sweep = await self._call("cachedUrls"), Sweep([], {})
        for record in records:
            folder = files_url(record)
            if any(url.startswith(folder) for url in urls):
                try:
                    await self.delete(record)
                    sweep.deleted.append(record["model_id"])
                except PageError as error:
                    sweep.failures[record["model_id"]] = str(error)
        return sweep

    async def _shards(self, record: JsonObject) -> dict[str, int]:
        index = await self.document(record, WEIGHT_INDEX) or {}
        try:
            return {
                urljoin(files_url(record), shard["dataPath"]): shard["nbytes"]
                for shard in index["records"]
            }
        except (KeyError, TypeError):
            return {}
