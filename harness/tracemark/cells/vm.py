"""`CellVM`: cells run one after another against one set of variables and one host."""

import atexit
import contextlib
import os
import re
import threading
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from types import CoroutineType, EllipsisType
from typing import Literal, TypeVar

import orjson

from tracemark._support.values import Json, NotJsonError, show
from tracemark.cells.compiled import load_module
from tracemark.cells.data import Encoded, encode
from tracemark.cells.errors import CellVMError, VariablesError, describe_error
from tracemark.cells.instance import Instance
from tracemark.cells.interrupts import Interrupts
from tracemark.cells.reflection import Bridge, EncodingBridge
from tracemark.errors import InputError

FOREIGN_TIMEOUT_SECONDS = 5.0
MAX_FUEL = 2**63 - 1
MAX_SOURCE_BYTES = 4 * 2**20

_NAME = re.compile(r"(?!(let|if|else|while|for|in|return|true|false|null|self)$)[A-Za-z_]\w*", re.A)
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class CellOutcome:
    """How a cell ended: with a value, by `return_result` (a signal), or with an error."""

    kind: Literal["result", "signal", "error"]
    value: Json = None
    prints: list[str] = field(default_factory=list)
    message: str | None = None
    fuel: int | None = None
    """The fuel used, if the wasm reports it."""


class CellVM:
    """A sandbox for cellscript. Threads may share one, and then take turns.

    `wasm` names another build of the interface. Its fuel may not bound time, so it is stopped
    after `timeout` seconds of its own time in one cell (by default 5; `None` for never).
    """

    def __init__(
        self,
        wasm: str | os.PathLike[str] | None = None,
        *,
        timeout: float | EllipsisType | None = ...,
    ) -> None:
        path = None if wasm is None else Path(wasm)
        if isinstance(timeout, EllipsisType):
            timeout = None if path is None else FOREIGN_TIMEOUT_SECONDS
        self._timeout = timeout
        self._is_ours = path is None
        self._engine, self._module = load_module(path, timed=timeout is not None)
        try:
            self._instance: Instance | None = self._instantiate()
        except CellVMError as error:
            raise InputError(f"not a cell VM: {error}", file=path) from None
        self._bridge: Bridge = EncodingBridge(None)
        self._variables = b"{}"
        self._lock = threading.RLock()
        self._busy = False
        self._interrupts = Interrupts()
        _alive.add(self)

    @property
    def memory_bytes(self) -> int:
        """The size of the wasm's linear memory, which never shrinks."""
        return self._use(lambda instance: instance.memory_bytes)

    def reset(
        self,
        host: object = None,
        variables: Mapping[str, object] | Encoded | None = None,
        *,
        bridge: Bridge | None = None,
    ) -> None:
        """Drop all variables and bind `variables`. `self` is `host`, or what `bridge` answers."""
        if host is not None and bridge is not None:
            raise TypeError("give a host or a bridge, not both")

        def start_over(instance: Instance) -> None:
            self._bridge = EncodingBridge(host) if bridge is None else bridge
            self._variables = b"{}"
            try:
                data = bytes(encode(variables)) if variables else b"{}"
            except NotJsonError as error:
                instance.reset()
                raise VariablesError(f"cannot bind the variables: {error}") from None
            _bind(instance, data)
            self._variables = data

        self._use(start_over)

    def run(self, source: str, fuel: int | None = None) -> CellOutcome:
        """Run one cell. Without `fuel`, or with 0, the wasm's default applies."""
        if fuel is not None and fuel < 0:
            raise ValueError(f"fuel must not be negative, got {fuel}")
        if self._is_ours:
            source = source[: MAX_SOURCE_BYTES + 1]  # Enough for the VM to refuse it.
        code = source.encode(errors="surrogatepass")
        budget = min(int(fuel or 0), MAX_FUEL)

        def run_cell(instance: Instance) -> CellOutcome:
            if b"self" not in code:
                return _outcome(*instance.run(code, budget, self._answer))
            if isinstance(self._bridge, EncodingBridge):
                self._bridge.forget()
            with self._interrupts.holding():
                return _outcome(*instance.run(code, budget, self._answer))

        return self._use(run_cell)

    def _instantiate(self) -> Instance:
        """The browser backend overrides this, to run the wasm in its page."""
        return Instance(self._engine, self._module, self._timeout)

    def _use(self, action: Callable[[Instance], _T]) -> _T:
        with self._lock:
            if self._busy:
                raise RuntimeError("this CellVM is running a cell; a nested cell needs its own")
            self._busy = True
            try:
                if self._instance is None:
                    self._instance = self._instantiate()
                    _bind(self._instance, self._variables)
                return action(self._instance)
            except BaseException:
                self._instance = None
                raise
            finally:
                self._busy = False
                self._interrupts.raise_held()

    def _answer(self, request: bytes) -> bytes:
        if self._interrupts.held is not None:
            return _refusal("interrupted")
        try:
            self._interrupts.in_host = True
            asked = orjson.loads(request)
            if "field" in asked:
                value = self._bridge.field(asked["field"])
            else:
                value = self._bridge.call(asked["method"], asked["args"])
            if type(value) is CoroutineType:
                value.close()
                raise TypeError("an async method can only be called through an agent runtime")
            return b'{"ok":%b}' % encode(value)
        except Exception as error:
            return _refusal(describe_error(error))
        except BaseException as interrupt:
            # No cell can catch an error, so this ends it in good order. Raising would trap.
            self._interrupts.held = interrupt
            return _refusal("interrupted")
        finally:
            self._interrupts.in_host = False


_alive: weakref.WeakSet[CellVM] = weakref.WeakSet()


@atexit.register
def _free_instances() -> None:
    """Later in the interpreter's exit, wasmtime can no longer free a store, and says so."""
    for vm in list(_alive):
        vm._instance = None  # A cell that is still running holds its own reference.


def _refusal(text: str) -> bytes:
    return orjson.dumps({"error": text})


def _bind(instance: Instance, variables: bytes) -> None:
    if variables == b"{}":
        instance.reset()
        return
    if instance.binds_data:
        outcome = _outcome(instance.reset_with(variables))
    else:
        outcome = _bind_through_host_call(instance, variables)
    if outcome.kind == "error":
        raise VariablesError(f"cannot bind the variables: {outcome.message}")


def _bind_through_host_call(instance: Instance, variables: bytes) -> CellOutcome:
    """Only names become source. A name that no cell can spell is left out."""
    instance.reset()
    values = orjson.loads(variables)
    source = "".join(f"let {name} = self.{name};" for name in values if _NAME.fullmatch(name))

    def answer(request: bytes) -> bytes:
        return encode({"ok": values[orjson.loads(request)["field"]]})

    return _outcome(*instance.run(source.encode(), 0, answer))


def _outcome(data: bytes, fuel: int | None = None) -> CellOutcome:
    with contextlib.suppress(orjson.JSONDecodeError):
        match orjson.loads(data):
            case {"kind": "result" | "signal" as kind, "value": value, "prints": list(prints)}:
                return CellOutcome(kind, value, prints, None, fuel)
            case {"kind": "error", "message": str(message), "prints": list(prints)}:
                return CellOutcome("error", None, prints, message, fuel)
    raise CellVMError(f"the wasm gave no outcome: {show(data[:200].decode(errors='replace'))}")
