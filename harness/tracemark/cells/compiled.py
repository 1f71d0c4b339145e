"""Wasm compiled to machine code once, and kept for this process and the next."""

import contextlib
import functools
import hashlib
import os
import threading
import time
from pathlib import Path

import wasmtime

from tracemark._support.cache import cache_root
from tracemark._support.files import read_bytes, write_atomic
from tracemark.errors import InputError

PACKAGED_WASM = Path(__file__).with_name("cell_vm.wasm")
TICK_SECONDS = 0.05

_MAX_WASM_BYTES = 64 * 2**20
_DIGEST_BYTES = hashlib.sha256().digest_size
_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    # A child must not inherit the lock from a thread that it does not have.
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def load_module(path: Path | None, timed: bool) -> tuple[wasmtime.Engine, wasmtime.Module]:
    """The module at `path`, or ours. In a `timed` one, a store's epoch deadline takes effect."""
    wasm = _packaged() if path is None else read_bytes(path, _MAX_WASM_BYTES)
    with _lock:
        try:
            return _engine(timed), _module(wasm, timed)
        except wasmtime.WasmtimeError as error:
            cause = str(error).strip().splitlines()[0]
            raise InputError(f"the file is not a wasm module: {cause}", file=path) from None


def keep_time() -> None:
    """Make sure that the timed engine's epoch advances, also in a forked process."""
    with _lock:
        _start_clock(os.getpid())


@functools.cache
def _packaged() -> bytes:
    return PACKAGED_WASM.read_bytes()


@functools.cache
def _engine(timed: bool) -> wasmtime.Engine:
    config = wasmtime.Config()
    config.epoch_interruption = timed
    config.memory_may_move = False
    # The deepest source that the VM accepts takes most of the default 512 KiB to parse.
    config.max_wasm_stack = 2**20
    # A forked child would wait for ever on the compiler's thread pool, whose threads it lacks.
    config.parallel_compilation = False
    return wasmtime.Engine(config)


@functools.cache
def _start_clock(_process: int) -> None:
    def tick(engine: wasmtime.Engine) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            engine.increment_epoch()

    threading.Thread(target=tick, args=[_engine(True)], name="tracemark clock", daemon=True).start()


@functools.lru_cache(maxsize=16)
def _module(wasm: bytes, timed: bool) -> wasmtime.Module:
    name = hashlib.sha256(wasm).hexdigest()[:32] + ("-timed" if timed else "")
    kept = cache_root() / "compiled-wasm" / name
    # wasmtime refuses code for another version or processor, but would run damaged code.
    with contextlib.suppress(OSError, wasmtime.WasmtimeError):
        content = kept.read_bytes()
        digest, code = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
        if hashlib.sha256(code).digest() == digest:
            return wasmtime.Module.deserialize(_engine(timed), code)
    module = wasmtime.Module(_engine(timed), wasm)
    code = bytes(module.serialize())
    with contextlib.suppress(InputError):  # Without a writable cache we only start more slowly.
        write_atomic(kept, hashlib.sha256(code).digest() + code)
    return module
