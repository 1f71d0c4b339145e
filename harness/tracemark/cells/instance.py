"""One instance of a wasm with the `ooa_*` interface: bytes in, bytes out."""

import math
import struct
import weakref
from collections.abc import Callable
from time import monotonic
from typing import Any

import wasmtime

from tracemark.cells.compiled import TICK_SECONDS, keep_time
from tracemark.cells.errors import CellVMError, CellVMTimeoutError

_MAX_MEMORY_BYTES = 2**30
_MAILBOX_BYTES = 65536
_LENGTH = struct.Struct("<I")
_FUEL = struct.Struct("<Q")
_SIGNATURES = {
    "ooa_alloc": "(i32) -> (i32)",
    "ooa_reset": "() -> ()",
    "ooa_run_cell": "(i32, i32, i64) -> (i32)",
    "ooa_reset_with": "(i32, i32) -> (i32)",
    "ooa_mailbox": "() -> (i32)",
}
_OPTIONAL = ("ooa_reset_with", "ooa_mailbox")


class Instance:
    """After any exception from one of its methods, an instance must not be used again."""

    def __init__(
        self, engine: wasmtime.Engine, module: wasmtime.Module, timeout: float | None
    ) -> None:
        self._timeout = timeout
        self._deadline = 0.0
        self._answer: Callable[[bytes], bytes] | None = None
        self._store = store = wasmtime.Store(engine)
        store.set_limits(memory_size=_MAX_MEMORY_BYTES)
        if timeout is not None:
            keep_time()
            self._set_deadline(monotonic() + timeout)
        try:
            exports = self._link(engine).instantiate(store, module).exports(store)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            raise CellVMError(f"the wasm cannot start: {_cause(error)}") from None
        if not isinstance(memory := exports.get("memory"), wasmtime.Memory):
            raise CellVMError("the wasm does not export `memory`")
        self._memory = memory
        self._view = memoryview(b"")
        self._functions: dict[str, wasmtime.Func] = {}
        for name, signature in _SIGNATURES.items():
            function = exports.get(name)
            if isinstance(function, wasmtime.Func) and _signature(store, function) == signature:
                self._functions[name] = function
            elif function is not None or name not in _OPTIONAL:
                raise CellVMError(f"the wasm does not export `{name}` as {signature}")
        self.binds_data = "ooa_reset_with" in self._functions
        self._mailbox = self._call("ooa_mailbox") if "ooa_mailbox" in self._functions else None

    @property
    def memory_bytes(self) -> int:
        """The size of the linear memory."""
        return self._memory.data_len(self._store)

    def reset(self) -> None:
        """Drop all variables."""
        self._start_clock()
        self._call("ooa_reset")

    def reset_with(self, variables: bytes) -> bytes:
        """Replace the variables by a JSON object's entries, and give the outcome."""
        self._start_clock()
        return self._unpack(self._call("ooa_reset_with", self._put(variables), len(variables)))

    def run(
        self, source: bytes, fuel: int, answer: Callable[[bytes], bytes]
    ) -> tuple[bytes, int | None]:
        """The outcome of a cell whose requests `answer` answers, and its fuel if the wasm says."""
        self._start_clock()
        self._answer = answer
        try:
            outcome = self._unpack(self._call("ooa_run_cell", self._put(source), len(source), fuel))
        finally:
            self._answer = None
        if self._mailbox is None:
            return outcome, None
        return outcome, _FUEL.unpack(self._span(self._mailbox, _FUEL.size))[0]

    def _link(self, engine: wasmtime.Engine) -> wasmtime.Linker:
        # wasmtime holds a callback until its store is freed, so a strong one would pin both.
        this: Instance = weakref.proxy(self)
        i32 = wasmtime.ValType.i32()
        linker = wasmtime.Linker(engine)
        signature = wasmtime.FuncType([i32, i32], [i32])
        linker.define_func("env", "ooa_host_call", signature, lambda *at: this._host_call(*at))
        return linker

    def _host_call(self, address: int, length: int) -> int:
        if self._answer is None:
            raise CellVMError("the wasm called the host outside a cell")
        request = bytes(self._span(address, length))
        if self._timeout is None:
            reply = self._answer(request)
        else:
            left = self._deadline - monotonic()
            if left < 0:
                raise self._timed_out()
            reply = self._answer(request)
            self._set_deadline(monotonic() + left)  # The host's own time is not the VM's.
        return self._put(_LENGTH.pack(len(reply)) + reply)

    def _call(self, name: str, *args: int) -> Any:
        try:
            return self._functions[name](self._store, *args)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            if isinstance(error, wasmtime.Trap) and error.trap_code == wasmtime.TrapCode.INTERRUPT:
                raise self._timed_out() from None
            raise CellVMError(f"the wasm trapped: {_cause(error)}") from None

    def _put(self, data: bytes) -> int:
        if self._mailbox is not None and len(data) <= _MAILBOX_BYTES:
            address: int = self._mailbox + _FUEL.size
        else:
            address = self._call("ooa_alloc", len(data))
        self._span(address, len(data))[:] = data
        return address

    def _unpack(self, address: int) -> bytes:
        (length,) = _LENGTH.unpack(self._span(address, _LENGTH.size))
        return bytes(self._span(address + _LENGTH.size, length))

    def _span(self, address: int, length: int) -> memoryview:
        # The engine never moves a memory, so a view stays valid and only falls short as it grows.
        end = address + length
        if end > len(self._view):
            self._view = memoryview(self._memory.get_buffer_ptr(self._store)).cast("B")
        if not 0 <= address <= end <= len(self._view):
            raise CellVMError("the wasm pointed outside its memory")
        return self._view[address:end]

    def _start_clock(self) -> None:
        if self._timeout is not None:
            self._set_deadline(monotonic() + self._timeout)

    def _set_deadline(self, deadline: float) -> None:
        self._deadline = deadline
        self._store.set_epoch_deadline(
            max(0, math.ceil((deadline - monotonic()) / TICK_SECONDS)) + 1
        )

    def _timed_out(self) -> CellVMTimeoutError:
        return CellVMTimeoutError(f"the wasm was stopped after {self._timeout:g} s")


def _signature(store: wasmtime.Store, function: wasmtime.Func) -> str:
    kind = function.type(store)
    return " -> ".join(f"({', '.join(map(str, side))})" for side in (kind.params, kind.results))


def _cause(error: Exception) -> str:
    """The last line of wasmtime's message, which follows the backtrace."""
    return str(error).strip().splitlines()[-1].strip()
