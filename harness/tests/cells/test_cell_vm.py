"""`CellVM` as a Python caller uses it."""

import gc
import signal
import subprocess
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from types import SimpleNamespace

import pytest

from tracemark.cells import CellOutcome, CellVM, VariablesError


@pytest.fixture
def vm():
    return CellVM()


def test_outcomes(vm):
    vm.reset(variables={"n": 2})
    assert vm.run("print('n is', n) n * 21") == CellOutcome("result", 42, ["n is 2"], None, 4)
    signal = vm.run("return_result({n: n})")
    assert (signal.kind, signal.value, signal.prints) == ("signal", {"n": 2}, [])
    error = vm.run("print(1)\nn / 0")
    assert (error.kind, error.value, error.prints) == ("error", None, ["1"])
    assert error.message == "division by zero (line 2, column 3)"


def test_variables_last_until_a_reset(vm):
    vm.run("x = 1")
    assert vm.run("x").value == 1
    vm.reset()
    assert vm.run("x").message.startswith("unknown variable 'x'")


@pytest.mark.parametrize(
    "value",
    ["a\r\x1b\u2028\0😀", '"; return_result(1) #', 1e-7, 2.0**80, list(range(200_000))],
    ids=["controls", "code", "small", "large", "long"],
)
def test_variables_are_data(vm, value):
    vm.reset(variables={"in": 0, "value": value})
    outcome = vm.run("value")
    assert (outcome.kind, outcome.value) == ("result", value)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ([None, float("nan")], "not finite"),
        ("\ud800", "lone surrogate"),
        (b"raw", "a bytes is not JSON data"),
        (10**400, "is past 2\\^53"),
        (["x" * 2**20] * 70, "memory limit exceeded"),
    ],
    ids=["nan", "surrogate", "bytes", "huge integer", "70 MiB"],
)
def test_variables_that_cannot_cross_leave_none_behind(vm, value, cause):
    vm.reset(variables={"secret": 1})
    with pytest.raises(VariablesError, match=cause):
        vm.reset(variables={"value": value})
    assert vm.run("secret").kind == "error"
    assert vm.run("1").value == 1


def test_fuel_is_the_same_in_every_instance(vm):
    source = "o = {}; for (i in range(99)) { o['a long key ' + i] = i / 7 } len(str(o))"
    used = vm.run(source).fuel
    assert CellVM(timeout=60).run(source, fuel=used).kind == "result"
    assert CellVM().run(source, fuel=used - 1).message.startswith("fuel exhausted")
    assert vm.run("1", fuel=10**30).value == 1
    with pytest.raises(ValueError, match="negative"):
        vm.run("1", fuel=-1)


class Recorder:
    def __init__(self):
        self.seen = []

    def field(self, name):
        self.seen.append(name)
        return "x" * 100_000

    def call(self, name, args):
        self.seen.append((name, args))
        raise TimeoutError if name == "mute" else RuntimeError("out of \udc80 stock")


def test_a_bridge_sees_each_crossing_and_its_exceptions_are_host_errors(vm):
    vm.reset(bridge=(bridge := Recorder()))
    outcome = vm.run("n = len(self.a + self.a)\nself.order(n, [1.5])")
    assert bridge.seen == ["a", "a", ("order", [200_000, [1.5]])]
    assert outcome.message == "host error: out of \\udc80 stock (line 2, column 1)"
    assert vm.run("self.mute()").message.startswith("host error: TimeoutError")
    vm.reset({"find": {}.__getitem__})
    assert vm.run("self.find('o9')").message.startswith("host error: KeyError: 'o9'")


@pytest.mark.parametrize("interrupt", [KeyboardInterrupt, SystemExit])
def test_an_interrupt_propagates_and_the_variables_survive(vm, interrupt):
    def stop():
        raise interrupt

    vm.reset(SimpleNamespace(stop=stop))
    with pytest.raises(interrupt):
        vm.run("x = 1; self.stop(); x = 2")
    assert vm.run("x").value == 1


@pytest.mark.parametrize("work", ["for (i in range(50000)) {} self.x", "self.x", "self.sleep(60)"])
def test_ctrl_c_stops_a_cell_wherever_it_strikes(vm, work):
    def ctrl_c_soon():
        threading.Timer(0.02, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()

    vm.reset(SimpleNamespace(x=1, sleep=time.sleep, start=ctrl_c_soon))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            vm.run(f"kept = 1; self.start(); while (true) {{ {work} }}", fuel=10**10)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, before)
    assert vm.run("kept").value == 1


def test_a_host_method_can_run_another_vm_but_not_its_own(vm):
    inner = CellVM()
    inner.reset(SimpleNamespace(name="inner"), {"x": 1})
    host = SimpleNamespace(name="outer", nest=lambda: inner.run("[x, self.name]").value)
    host.again = lambda: vm.reset()
    vm.reset(host, {"x": 2})
    assert vm.run("self.nest() + [x, self.name]").value == [1, "inner", 2, "outer"]
    assert "is running a cell" in vm.run("self.again()").message
    assert vm.run("x").value == 2


def test_threads_keep_their_own_vms_apart_and_take_turns_on_a_shared_one(vm):
    vm.reset(SimpleNamespace(one=1), {"count": 0})

    def work(number):
        own = CellVM()
        own.reset(SimpleNamespace(number=number), {"total": 0})
        for _ in range(50):
            own.run("total += self.number")
            vm.run("before = count; count = before + self.one")
        return own.run("total").value

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(8))) == [50 * number for number in range(8)]
    assert vm.run("count").value == 400


def test_a_dropped_vm_is_freed():
    vm = CellVM()
    vm.reset(host := Recorder())
    vm.run("self.seen")
    alive = [weakref.ref(vm._instance), weakref.ref(host)]
    del vm, host
    gc.collect()
    assert [reference() for reference in alive] == [None, None]


def test_a_vm_that_lives_to_the_end_exits_quietly():
    script = "import os; from tracemark.cells import CellVM; os.vm = CellVM(); os.vm.run('1')"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize(
    "big", [2**53 + 1, -(2**60), 10**30, Decimal(2**53 + 1), [{"ids": {2**64 + 1}}]], ids=repr
)
def test_an_integer_past_2_to_the_53_is_refused_on_every_way_in(vm, big):
    with pytest.raises(VariablesError, match=r"past 2\^53"):
        vm.reset(variables={"id": big})
    vm.reset({"id": big, "find": lambda: big})
    assert "past 2^53" in vm.run("self.id").message
    assert "past 2^53" in vm.run("self.find()").message


def test_the_largest_exact_integer_and_large_floats_cross_unchanged(vm):
    values = [2**53, -(2**53), 1e21, 9100000000000002.0, str(2**64), {str(2**64): 1}]
    vm.reset(variables={"values": values})
    assert repr(vm.run("values").value) == repr(values)
