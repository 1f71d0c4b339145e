"""Other builds of the interface, sound and broken, and the cache of compiled code."""

import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest
import wasmtime

from tracemark.cells import CellVM, CellVMError, CellVMTimeoutError
from tracemark.cells.compiled import PACKAGED_WASM
from tracemark.errors import InputError

# The first letter of a cell picks the fault. After one, the instance gives nothing but garbage.
MINIATURE = r"""(module
  (import "env" "ooa_host_call" (func $host (param i32 i32) (result i32)))
  (memory (export "memory") 1)
  (global $outcome (mut i32) (i32.const 0))
  (data (i32.const 0) "\27\00\00\00{\"kind\":\"result\",\"value\":1,\"prints\":[]}")
  (data (i32.const 100) "\02\00\00\00[]")
  (data (i32.const 200) "{\"field\":\"x\"}")
  (func $recurse (call $recurse))
  (func $is (param i32) (result i32) (i32.eq (i32.load8_u (i32.const 1000)) (local.get 0)))
  (func (export "ooa_alloc") (param i32) (result i32) (i32.const 1000))
  (func (export "ooa_reset"))
  (func (export "ooa_run_cell") (param i32 i32 i64) (result i32)
    (if (call $is (i32.const 49)) (then (return (global.get $outcome))))
    (global.set $outcome (i32.const 100))
    (if (call $is (i32.const 116)) (then unreachable))
    (if (call $is (i32.const 114)) (then (call $recurse)))
    (if (call $is (i32.const 108)) (then (loop (br 0))))
    (if (call $is (i32.const 104))
      (then (loop (drop (call $host (i32.const 200) (i32.const 13))) (br 0))))
    (if (call $is (i32.const 112)) (then (return (i32.const -8))))
    (global.get $outcome)))"""


@pytest.fixture(autouse=True, scope="module")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TRACEMARK_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def saved(folder, wasm):
    path = folder / "vm.wasm"
    path.write_bytes(wasm)
    return path


@pytest.mark.parametrize(
    ("cell", "error", "cause"),
    [
        ("trap", CellVMError, "trapped.*unreachable"),
        ("recurse", CellVMError, "trapped.*stack"),
        ("loop", CellVMTimeoutError, "stopped after 0.5 s"),
        ("host calls", CellVMTimeoutError, "stopped after 0.5 s"),
        ("pointer", CellVMError, "outside its memory"),
        ("garbage", CellVMError, "gave no outcome"),
    ],
)
def test_a_fault_raises_and_the_next_cell_gets_a_fresh_instance(tmp_path, cell, error, cause):
    # The limit is in wall-clock time, so on a busy machine a short one can come before the fault.
    timeout = 0.5 if error is CellVMTimeoutError else 60
    vm = CellVM(saved(tmp_path, wasmtime.wat2wasm(MINIATURE)), timeout=timeout)
    with pytest.raises(error, match=cause):
        vm.run(cell)
    outcome = vm.run("1")
    assert (outcome.value, outcome.fuel) == (1, None)


@pytest.fixture
def plain_wasm(tmp_path):
    """Our VM with only the required exports."""
    wasm = PACKAGED_WASM.read_bytes()
    for name in (b"ooa_reset_with", b"ooa_mailbox"):
        assert wasm.count(name) == 1
        wasm = wasm.replace(name, name.upper())
    return saved(tmp_path, wasm)


def test_without_the_optional_exports_variables_are_still_data(plain_wasm):
    vm = CellVM(plain_wasm, timeout=0.3)
    variables = {"text": '"\r\x1b😀', "in": 1, "x = 1; y": 2}
    vm.reset(SimpleNamespace(text="the host's"), variables)
    assert vm.run("[text, self.text]").value == [variables["text"], "the host's"]
    assert vm.run("x").kind == "error"
    with pytest.raises(CellVMTimeoutError):
        vm.run("text = 0; while (true) {}", fuel=10**15)
    assert vm.run("text").value == variables["text"]


def test_a_host_with_only_the_required_exports_leaks_nothing(plain_wasm):
    vm = CellVM(plain_wasm)
    sizes = []
    for _ in range(2000):
        vm.reset(SimpleNamespace(text="x" * 2000))
        assert len(vm.run("self.text + self.text # " + "x" * 2000).value) == 4000
        sizes.append(vm.memory_bytes)
    assert sizes[-1] == sizes[10]


def test_time_in_the_host_does_not_count():
    vm = CellVM(timeout=0.2)
    vm.reset(SimpleNamespace(wait=lambda: time.sleep(0.4)))
    assert vm.run("self.wait(); for (i in range(9)) {} i").value == 8


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a wasm module"),
        (PACKAGED_WASM.read_bytes()[:999], "not a wasm module"),
        (wasmtime.wat2wasm("(module)"), "does not export `memory`"),
        (wasmtime.wat2wasm(MINIATURE.replace("i32 i32 i64", "i32")), "`ooa_run_cell` as"),
        (wasmtime.wat2wasm('(module (import "wasi" "clock" (func)))'), "wasi::clock"),
        (wasmtime.wat2wasm("(module (func $f (loop (br 0))) (start $f))"), "cannot start"),
    ],
    ids=["empty", "cut", "no memory", "signature", "other import", "endless start"],
)
def test_a_file_that_is_no_cell_vm_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"vm.wasm: .*{cause}"):
        CellVM(saved(tmp_path, content), timeout=0.1)


def test_compiled_code_is_kept_and_a_damaged_copy_is_replaced(tmp_path):
    wasm = saved(tmp_path, wasmtime.wat2wasm(MINIATURE))

    def start(cache):
        script = f"from tracemark.cells import CellVM; print(CellVM({str(wasm)!r}).run('1').value)"
        env = {**os.environ, "TRACEMARK_CACHE": str(cache)}
        assert json.loads(subprocess.check_output([sys.executable, "-c", script], env=env)) == 1

    start(tmp_path)
    (kept,) = (tmp_path / "compiled-wasm").iterdir()
    sound, first_copy = kept.read_bytes(), kept.stat().st_ino
    start(tmp_path)
    assert kept.stat().st_ino == first_copy
    kept.write_bytes(sound[:4200] + b"\xcc" * 64 + sound[4264:])
    start(tmp_path)
    assert kept.read_bytes() == sound
    start(wasm / "not a folder")


FORKING = """
import os, signal, sys
from tracemark.cells import CellVM

CellVM(sys.argv[1])
if os.fork() == 0:
    signal.alarm(30)
    os._exit(CellVM(sys.argv[1]).run("1").value + CellVM(sys.argv[1], timeout=None).run("1").value)
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


def test_a_forked_child_runs_cells_after_its_parent_compiled(tmp_path):
    program = [sys.executable, "-c", FORKING, saved(tmp_path, wasmtime.wat2wasm(MINIATURE))]
    env = {**os.environ, "TRACEMARK_CACHE": str(tmp_path)}
    assert subprocess.check_output(program, env=env) == b"2\n"
