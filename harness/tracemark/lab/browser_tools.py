"""`browser.js.*` and `browser.storage.*`, carried out in a lab page."""

import asyncio
import json
from collections.abc import Mapping
from uuid import uuid4

from tracemark._support.values import Json, JsonObject, compact, to_json, type_name
from tracemark.errors import ToolInvocationError
from tracemark.lab.page import LabPage, PageError, PageFunction, Returned
from tracemark.runtime.adapters import Tool

RUN_SECONDS = 30
SANDBOX_SECONDS = 5
MAX_CODE_BYTES = 64 * 1024
MAX_VALUE_BYTES = 256 * 1024

_READ_STORED = PageFunction[str | None]("readStored")
_WRITE_STORED = PageFunction[None]("writeStored")
_RUN_CODE = PageFunction[str]("runCode")


class BrowserTools:
    """The tools of one workflow. Each raises `ToolInvocationError` if the page refuses the call."""

    def __init__(self, page: LabPage, workflow: str) -> None:
        self._page, self._workflow = page, workflow

    def all(self) -> list[Tool]:
        """Every tool, for a `WorkflowAgent`."""
        return [
            Tool(handler.__name__, capability, handler, description=description)
            for capability, handler, description in (
                ("browser.storage.read", self.storage_read, "Read the value stored under a key."),
                ("browser.storage.write", self.storage_write, "Store a JSON value under a key."),
                ("browser.js.run", self.js_run, "Run the workflow's own JavaScript."),
                ("browser.js.sandbox", self.js_sandbox, "Run untrusted JavaScript in a sandbox."),
            )
        ]

    async def storage_read(self, key: str) -> JsonObject:
        """The value under `key`, and whether there is one."""
        text = await self._call(_READ_STORED, [self._workflow, key])
        return {"key": key, "found": text is not None, "value": json.loads(text or "null")}

    async def storage_write(self, key: str, value: Json) -> JsonObject:
        """Store `value` under `key`."""
        await self._call(_WRITE_STORED, [self._workflow, key], _compact(value))
        return {"key": key, "written": True}

    async def js_run(self, code: str, input: Json) -> JsonObject:
        """Run trusted code in a worker of the page's origin."""
        limits = {"sandboxed": False, "seconds": RUN_SECONDS, "maxOutputBytes": None}
        return await self._run(code, _compact(input), limits)

    async def js_sandbox(self, code: str, input: Json) -> JsonObject:
        """Run untrusted code in the sandbox, within its limits."""
        given = _compact(input)
        for name, text, most in (("code", code, MAX_CODE_BYTES), ("input", given, MAX_VALUE_BYTES)):
            if len(text.encode()) > most:
                raise ToolInvocationError(f"the {name} is over the limit of {most} bytes")
        limits = {"sandboxed": True, "seconds": SANDBOX_SECONDS, "maxOutputBytes": MAX_VALUE_BYTES}
        return await self._run(code, given, limits)

    async def _run(self, code: str, given: str, limits: Mapping[str, Json]) -> JsonObject:
        call = {"id": uuid4().hex, "code": code, "input": given, **limits}
        try:
            text = await self._call(_RUN_CODE, call)
        except asyncio.CancelledError:
            await self._page.call("cancelCode", call["id"])
            raise
        try:
            result = to_json(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise ToolInvocationError(f"the result is not JSON: {error}") from None
        if not isinstance(result, dict):
            raise ToolInvocationError(f"the code must return an object, got {type_name(result)}")
        return result

    async def _call(self, function: PageFunction[Returned], *args: Json) -> Returned:
        try:
            return await self._page.get(function, *args)
        except PageError as error:
            raise ToolInvocationError(str(error)) from None


def _compact(value: Json) -> str:
    return compact(to_json(value))
