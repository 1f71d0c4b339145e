"""A model's files in the browser's cache: whether they are there and sound, and deleting them."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple
from urllib.parse import urljoin

from tracemark._support.values import JsonObject
from tracemark.lab.builder.models import CHAT_CONFIG
from tracemark.lab.page import LabPage, PageError, PageFunction
from tracemark.lab.records import ModelRecord, files_url

WEIGHT_INDEX = "tensor-cache.json"

# browser-lab/src/session/artifacts.ts. Each gives None for a file that is not cached.
_URLS = PageFunction[list[str]]("cachedUrls")
_TEXT = PageFunction[str | None]("cachedText")
_SIZE = PageFunction[int | None]("cachedSize")
_IS_WASM = PageFunction[bool | None]("cachedIsWasm")


class Deletions(NamedTuple):
    """The models whose files were deleted, and those whose files could not be."""

    deleted: list[str]
    failures: dict[str, str]
    """The cause, by model."""


class ModelCache:
    """The files that WebLLM has stored for the page's origin."""

    def __init__(self, page: LabPage) -> None:
        self._page = page

    async def complete(self, records: Iterable[ModelRecord]) -> list[str]:
        """The models whose weights are all there."""
        urls = set(await self._page.get(_URLS))
        return [
            record["model_id"]
            for record in records
            if files_url(record) + WEIGHT_INDEX in urls
            and (shards := await self._shards(record))
            and shards.keys() <= urls
        ]

    async def corrupt_file(self, record: ModelRecord) -> str | None:
        """The URL of the first cached file that cannot be what it should."""
        if await self._page.get(_IS_WASM, record["model_lib"]) is False:
            return record["model_lib"]
        for name in (CHAT_CONFIG, "tokenizer.json", WEIGHT_INDEX):
            if await self.document(record, name) == {}:
                return files_url(record) + name
        for url, size in (await self._shards(record)).items():
            if await self._page.get(_SIZE, url) not in (size, None):
                return url
        return None

    async def document(self, record: ModelRecord, name: str) -> JsonObject | None:
        """A cached JSON object: None if it is absent, and empty if it cannot be read."""
        if (text := await self._page.get(_TEXT, files_url(record) + name)) is None:
            return None
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            return {}
        return value if isinstance(value, dict) else {}

    async def delete(self, record: ModelRecord, catalog: Iterable[ModelRecord] = ()) -> None:
        """Delete a model's files, but no sound library that a cached model of `catalog` uses.

        It goes by URL: WebLLM's own deletion reads the weight index, which may be the corrupt file.
        """
        urls, folder = await self._page.get(_URLS), files_url(record)
        own = {record["model_lib"], *(url for url in urls if url.startswith(folder))}
        # Records with one folder are one download under several ids, and go together.
        others = (other for other in catalog if files_url(other) != folder)
        for library in own & {o["model_lib"] for o in others if _has_files(o, urls)}:
            if await self._page.get(_IS_WASM, library):
                own.remove(library)
        await self._page.call("deleteCached", sorted(own))

    async def delete_all(self, catalog: Collection[ModelRecord]) -> Deletions:
        """Delete every model that has a file there, also from a download that broke off."""
        urls, deletions = await self._page.get(_URLS), Deletions([], {})
        for record in catalog:
            if _has_files(record, urls):
                try:
                    await self.delete(record, catalog)
                    deletions.deleted.append(record["model_id"])
                except PageError as error:
                    deletions.failures[record["model_id"]] = str(error)
        return deletions

    async def _shards(self, record: ModelRecord) -> dict[str, int]:
        """The size of each weight file by URL, or nothing if the index is not whole."""
        listed = (await self.document(record, WEIGHT_INDEX) or {}).get("records")
        sizes = {}
        for shard in listed if isinstance(listed, list) else ():
            match shard:
                case {"dataPath": str(path), "nbytes": int(size)}:
                    sizes[urljoin(files_url(record), path)] = size
                case _:
                    return {}
        return sizes


def _has_files(record: ModelRecord, urls: Iterable[str]) -> bool:
    """Its library does not count, which may have been kept for another model."""
    folder = files_url(record)
    return any(url.startswith(folder) and url != record["model_lib"] for url in urls)
