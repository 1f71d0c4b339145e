"""Cell VMs whose wasm runs in the page. `browser-lab/src/backend/cell-vm.ts` is their host."""

import weakref
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import cast

from tracemark.backends.browser.link import Link, Payload, Procedure
from tracemark.cells import CellVM, CellVMError
from tracemark.cells.compiled import PACKAGED_WASM
from tracemark.cells.instance import Instance


class PageVMs:
    """Makes the VMs of one page."""

    def __init__(self, link: Link, wasm: Path | None) -> None:
        self.link, self._wasm = link, wasm
        self._compiled = False
        self._fresh_slots = count()
        self._free_slots: list[int] = []

    def __call__(self) -> CellVM:
        return _PageVM(self._wasm, self._open)

    def _open(self, binds_data: bool) -> "_PageInstance":
        if not self._compiled:
            self.link.call("compileVm", Payload(data=(self._wasm or PACKAGED_WASM).read_bytes()))
            self._compiled = True
        slot = self._free_slots.pop() if self._free_slots else next(self._fresh_slots)
        instance = _PageInstance(self.link, slot, binds_data)
        # The page drops an instance when another takes its slot.
        weakref.finalize(instance, self._free_slots.append, slot)
        return instance


class _PageVM(CellVM):
    def __init__(self, wasm: Path | None, open_instance: Callable[[bool], "_PageInstance"]) -> None:
        self._open_instance = open_instance
        super().__init__(wasm)

    def _instantiate(self) -> Instance:
        # wasmtime checks the exports' signatures, which JavaScript cannot see. It runs no cell.
        binds_data = super()._instantiate().binds_data
        return cast(Instance, self._open_instance(binds_data))


class _PageInstance:
    """What `CellVM` asks of an `Instance` to reset and to run."""

    def __init__(self, link: Link, slot: int, binds_data: bool) -> None:
        self._link, self._slot, self.binds_data = link, slot, binds_data
        self._call("openVm")

    def reset(self) -> None:
        self._call("reset")

    def reset_with(self, variables: bytes) -> bytes:
        return self._call("resetWith", variables).data

    def run(
        self, source: bytes, fuel: int, answer: Callable[[bytes], bytes]
    ) -> tuple[bytes, int | None]:
        result = self._call(
            "runCell", source, fuel, host=lambda ask: Payload(data=answer(ask.data))
        )
        used = result.value.get("fuel")
        return result.data, None if used is None else int(used)

    def _call(self, name: str, data: bytes = b"", fuel: int = 0, **host: Procedure) -> Payload:
        result = self._link.call(
            name, Payload({"slot": self._slot, "fuel": str(fuel)}, data), **host
        )
        if result.value and "trap" in result.value:
            raise CellVMError(f"the wasm trapped: {result.value['trap']}")
        return result
