"""Calls of the runtime's NemoTrace library, under the names and in the forms of the protocol."""

import inspect
import json
from collections.abc import Callable
from dataclasses import asdict, make_dataclass
from datetime import UTC, datetime
from enum import Enum
from itertools import count
from pathlib import Path
from types import MappingProxyType, SimpleNamespace
from typing import Any, cast
from uuid import UUID

import nemoir_runtime as runtime

from .link import Fields
from .packages import import_package, installed

# How many of its arguments a method takes by position. A mapping after them holds the others.
_POSITIONAL = {"record_model_response": 1, "record_annotation": 4}
_HOOKS = ("begin_", "record_", "consume_")
_PROPERTIES = ("trace_id", "vault_enabled", "annotations_dropped", "annotation_warnings")
_VALUES: dict[str, Callable[[Any], object]] = {
    "$bytes": lambda text: text.encode("latin-1"),
    "$number": float,
    "$units": lambda units: "".join(map(chr, units)),
    "$date": datetime.fromisoformat,
    "$set": frozenset,
    "$map": lambda pairs: MappingProxyType(dict(pairs)),
    "$tuple": tuple,
    "$path": Path,
    "$uuid": UUID,
    "$enum": lambda value: cast(Any, Enum("Choice", {"ONLY": value})).ONLY,
    "$object": lambda fields: make_dataclass("Record", fields)(**fields),
    "$error": lambda given: type(given[0], (Exception,), {})(given[1]),
    "$function": lambda result: lambda *_: _returned(result),
}


def _returned(result: object) -> object:
    if isinstance(result, Exception):
        raise result
    return result


class Library:
    """One job's calls. Those of methods go to the latest recorder, taped model or taped tools."""

    def __init__(self, manifest: Any, folder: Path) -> None:
        self._manifest, self._folder = manifest, folder
        # In folders that the recorder has to make.
        self._files = (folder / "by" / "hand" / f"{n}.nemotrace" for n in count())
        self._now = datetime(2026, 1, 1, tzinfo=UTC)
        self._held: Any = None
        self._values = _VALUES | {"$config": self._config, "$recorder": self._new_recorder}

    async def result_of(self, name: str, *given: object) -> Fields:
        """The call's `value`, or the class of the error that it `raised`."""
        try:
            args = [self._value(arg) for arg in given]
            is_hook = name.startswith(_HOOKS) and name != "begin_run"
            value = self._hook(name, args) if is_hook else getattr(self, name)(*args)
            value = await value if inspect.isawaitable(value) else value
        except Exception as error:
            return {"raised": type(error).__name__}
        # A copy, since the runtime may change what it returned.
        return {"value": json.loads(json.dumps(value, default=lambda odd: type(odd).__name__))}

    def _value(self, given: Any) -> Any:
        if isinstance(given, list):
            return [self._value(item) for item in given]
        if not isinstance(given, dict):
            return given
        fields = {key: self._value(item) for key, item in given.items()}
        tag = next(iter(fields), "")
        return self._values[tag](fields[tag]) if tag in self._values else fields

    def _hook(self, name: str, args: list[Any]) -> object:
        positional = _POSITIONAL.get(name, len(args))
        return getattr(self._held, name)(*args[:positional], **dict(*args[positional:]))

    def _settings(self, given: Fields) -> Fields:
        classes = {
            "provenance": runtime.HostProvenance,
            "model": runtime.ModelDescriptor,
            "vault_capture": runtime.VaultCapture,
        }
        return given | {key: classes[key](**given[key]) for key in classes.keys() & given}

    def _config(self, given: Fields) -> Any:
        return runtime.TraceConfig(next(self._files), **self._settings(given))

    def _new_recorder(self, given: Fields) -> Any:
        settings = self._settings(given)
        return runtime.TraceRecorder.create(next(self._files), clock=lambda: self._now, **settings)

    # What a call may name, apart from the hooks.

    def to_canonical_bytes(self, value: object) -> object:
        return runtime.to_canonical_bytes(value).decode()

    def parse_json_strict(self, text: str) -> object:
        return runtime.parse_json_strict(text)

    def safe_model_descriptor(self, model: object) -> object:
        described = runtime.safe_model_descriptor(model)
        return described and {k: v for k, v in asdict(described).items() if v is not None}

    def load_generated_provenance(self, workflow: object, claim: object) -> object:
        files = {"workflow.json": workflow, "trace-provenance.json": claim, "__init__.py": 0}
        package = import_package({f"made/{name}": json.dumps(v) for name, v in files.items()})
        with installed(package):
            return asdict(runtime.load_generated_provenance("made"))

    def scan_cleartext_entries(self, entries: dict[str, str]) -> object:
        return runtime.trace.scan_cleartext_entries({n: t.encode() for n, t in entries.items()})

    def encrypt_vault_records(self, text: bytes, phrase: bytes, aad: bytes, more: Fields) -> None:
        runtime.encrypt_vault_records(text, phrase, aad, **more)

    def decrypt_vault_records(self, text: bytes, phrase: bytes, aad: bytes, more: Fields) -> None:
        runtime.decrypt_vault_records(text, phrase, aad, **more)

    def recorder(self, settings: Fields) -> None:
        self._held = self._new_recorder(settings)

    def no_op_recorder(self) -> None:
        self._held = runtime.NoOpTraceRecorder()

    def resolve_trace_recorder(self, value: object, defaults: Fields) -> bool:
        named = {f"default_{key}": given for key, given in self._settings(defaults).items()}
        self._held = runtime.resolve_trace_recorder(value, **named)
        return self._held is not None

    def set_clock(self, now: datetime) -> None:
        self._now = now

    def set_policy_tape(self, tape: object) -> None:
        self._held.policy_tape = tape

    def properties(self) -> Fields:
        return {name: getattr(self._held, name, None) for name in _PROPERTIES}

    def begin_run(self) -> None:
        self._held.begin_run(self._manifest)

    def finish_run(self, status: str) -> object:
        file = self._held.finish_run(status)
        return file and str(file.relative_to(self._folder))

    def observe_workflow_event(self, event: Fields) -> object:
        whole = {"run_id": "live", "timestamp": self._now} | event
        return self._held.observe_workflow_event(runtime.WorkflowEvent(**whole))

    def taped_model(self, replies: object) -> None:
        self._held = runtime.TapedModelAdapter(replies)

    async def complete(self, stage: str) -> Fields:
        reply = await self._held.complete(SimpleNamespace(stage_id=stage))
        return asdict(reply) | {"calls": self._held.calls}

    def taped_tools(self, fixtures: object, schemas: object = None) -> None:
        self._held = runtime.TapedToolRegistry(fixtures, stub_schemas=schemas)

    def get_by_name(self, name: str) -> object:
        tool = self._held.get_by_name(name)
        return tool and {
            "capability": tool.capability,
            "inputs": list(tool.input_schema),
            "outputs": tool.output_schema and list(tool.output_schema),
        }

    async def call(self, capability: str, args: Fields) -> Fields:
        result = await self._held.call(capability, args, SimpleNamespace(stage_id="A"))
        return {"result": result, "calls": self._held.calls}
