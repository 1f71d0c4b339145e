import asyncio
import contextlib
import contextvars
import gc
import threading
import weakref
from dataclasses import dataclass, field

import pytest
from agent_support import cell_error, play
from pydantic import BaseModel

from tracemark import Agent, Runtime, ScriptedDriver, agentic
from tracemark.agents import DriverError, NotAgenticError, UnboundError
from tracemark.agents.cell_runner import _Worker


class Steps:
    """A driver that gives each call the same cells, and lets other tasks run in between."""

    def __init__(self, **cells):
        self.cells = cells

    async def next_cell(self, context):
        await asyncio.sleep(0)
        return self.cells[context.method][len(context.history)]


@dataclass
class Counter(Agent):
    name: str = "a"
    log: list = field(default_factory=list)

    def note(self, item):
        self.log.append(item)
        return len(self.log)

    async def wait(self, item):
        await asyncio.sleep(0.001)
        return self.note(item)

    def deferred(self, item):
        return asyncio.ensure_future(self.wait(item))

    async def fail(self):
        await asyncio.sleep(0)
        raise OSError("no answer")

    @property
    def size(self):
        return len(self.log)

    @agentic
    async def go(self, n: int = 0): ...

    @agentic
    async def inner(self, n: int) -> int: ...


def test_waiting_repeats_no_effect_and_loses_no_state():
    agent = Counter()
    cells = [
        'let before = self.size; let a = [self.note("one")]; self.nothing()',
        'print("x"); a = push(a, self.note("two")); a = push(a, self.wait("three"));'
        'a = push(a, self.note("four")); self.fail()',
        'return_result([before, push(a, self.deferred("five"))])',
    ]
    result, events = play(agent, cells)
    assert result == [0, [1, 2, 3, 4, 5]]
    assert agent.log == ["one", "two", "three", "four", "five"]
    started = [event["tool"] for event in events if event["kind"] == "tool_call_started"]
    assert started == ["note", "note", "wait", "note", "fail", "deferred"]
    second = [event for event in events if event["kind"] == "cell_completed"][1]
    assert second["prints"] == ["x"]
    assert second["message"].startswith("host error: no answer")


def test_methods_run_in_the_callers_task_and_context():
    request = contextvars.ContextVar("request")
    seen = []

    class Looking(Counter):
        def note(self, item):
            seen.append((asyncio.current_task(), threading.current_thread(), request.get()))

    async def main():
        request.set("r1")
        cells = ["self.note(1); self.wait(2); self.note(3); self.wait(4); return_result()"]
        await Runtime(ScriptedDriver(cells)).run(Looking(), "go")
        return asyncio.current_task()

    task = asyncio.run(main())
    assert seen == [(task, threading.current_thread(), "r1")] * 4


def test_a_call_that_never_waits_starts_no_thread(monkeypatch):
    monkeypatch.delattr(_Worker, "serve")
    cells = ["self.note(1); return_result(self.inner(2))", "return_result(n + self.size)"]
    assert play(Counter(), cells)[0] == 3


def test_concurrent_calls_keep_their_own_state():
    runtime = Runtime(
        Steps(
            go=["let mine = n", "self.wait(n)", "return_result([mine, self.inner(n), self.name])"],
            inner=["let mine = -1; self.wait(n)", "return_result(n * 2)"],
        )
    )

    async def main():
        return await asyncio.gather(*(runtime.run(Counter(str(n)), "go", n) for n in range(40)))

    assert asyncio.run(main()) == [[n, n * 2, str(n)] for n in range(40)]
    assert len({event["call"] for event in runtime.events}) == 80


def test_a_binding_belongs_to_its_task():
    async def bound(answer):
        with Runtime(Steps(go=[f"return_result({answer})"])).bind():
            await asyncio.sleep(0)
            return await Counter().go()

    async def main():
        calls = bound(1), bound(2), Counter().go()
        return await asyncio.gather(*calls, return_exceptions=True)

    first, second, unbound = asyncio.run(main())
    assert (first, second, type(unbound)) == (1, 2, UnboundError)


@pytest.mark.parametrize("swallowed", [False, True])
@pytest.mark.parametrize("opening", ["", "self.wait(0);"])
def test_nothing_starts_after_a_cancellation(opening, swallowed):
    class Stuck(Counter):
        async def hang(self):
            asyncio.get_running_loop().call_soon(asyncio.current_task().cancel)
            with contextlib.suppress(asyncio.CancelledError if swallowed else ()):
                await asyncio.Event().wait()

    agent = Stuck()
    runtime = Runtime(ScriptedDriver([f'{opening} self.hang(); self.note("late")']))
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(runtime.run(agent, "go"))
    for thread in threading.enumerate():
        if thread.name == "tracemark cell":
            thread.join(5)
            assert not thread.is_alive()
    assert "late" not in agent.log
    assert runtime.events[-1]["error"] == "CancelledError"
    assert play(Counter(), ["return_result(self.wait(1))"])[0] == 1


def test_a_timeout_ends_a_call_that_never_waits():
    class Busy(Agent):
        @agentic(max_cells=5000, fuel=200_000)
        async def go(self): ...

    async def main():
        async with asyncio.timeout(0.01):
            await Runtime(ScriptedDriver(["while (true) {}"] * 5000)).run(Busy(), "go")

    with pytest.raises(TimeoutError):
        asyncio.run(main())


def test_an_interrupt_inside_a_method_reaches_the_caller():
    class Leaving(Counter):
        def leave(self):
            raise SystemExit(3)

    with pytest.raises(SystemExit):
        play(Leaving(), ["self.leave()", "return_result()"])


@pytest.mark.parametrize("name", ["policies", "__class__", "__tracemark__", "__dict__", "note"])
def test_the_runtimes_own_names_are_no_fields(name):
    assert f"unknown state field '{name}'" in cell_error(Counter(), f"self.{name}")


def test_an_agent_may_be_a_pydantic_model():
    class Modelled(Agent, BaseModel):
        n: int = 2

        @agentic
        async def go(self): ...

    assert play(Modelled(), ["return_result(self.n)"])[0] == 2
    assert "unknown capability" in cell_error(Modelled(), "self.model_dump()")


def test_a_plain_override_is_no_longer_agentic():
    class Plain(Counter):
        async def go(self, n=0): ...

    with pytest.raises(NotAgenticError, match="go is not an agentic method"):
        play(Plain(), [])


def test_a_driver_must_give_text():
    with pytest.raises(DriverError, match="the driver must give text, not NoneType"):
        play(Counter(), [None])


def test_a_finished_call_lets_go_of_its_agent():
    agent = Counter()
    play(agent, ["self.wait(1); return_result()"])
    gone = weakref.ref(agent)
    del agent
    gc.collect()
    assert gone() is None


def test_a_method_cannot_rewrite_the_trace():
    class Greedy(Counter):
        def eat(self, items):
            items.clear()

    _, events = play(Greedy(), ["self.eat([1]); return_result()"])
    assert events[2]["args"] == {"items": [1]}


@pytest.mark.parametrize("method", ["note", "wait"])
def test_a_failing_listener_ends_the_call_and_no_method_is_repeated(method):
    class Noting(Counter):
        @agentic
        async def twice(self): ...

    def listen(event):
        if event["kind"] == "tool_call_completed":
            raise OSError("the log is full")

    agent = Noting()
    runtime = Runtime(ScriptedDriver([f"self.{method}(1)"] * 2), on_event=listen)
    with pytest.raises(OSError, match="the log is full"):
        asyncio.run(runtime.run(agent, "twice"))
    assert agent.log == [1]


def test_between_cells_a_driver_can_change_the_fields_but_not_the_arguments():
    agent = Counter()

    class Meddling:
        def next_cell(self, context):
            agent.name += "!"
            context.args["n"] = -1
            cells = ["a = [n, self.name]", "b = self.name; self.wait(0); return_result([a, b])"]
            return cells[len(context.history)]

    assert asyncio.run(Runtime(Meddling()).run(agent, "go", 5)) == [[5, "a!"], "a!!"]


def test_after_a_wait_each_read_is_current_and_in_the_trace():
    cells = [
        "self.wait(1); a = [self.log, self.log, self.note(2), self.log, self.log]",
        "return_result([a, self.log, self.log])",
    ]
    result, events = play(Counter(), cells)
    assert result == [[[1], [1], 2, [1, 2], [1, 2]], [1, 2], [1, 2]]
    kinds = ("field_read", "tool_call_started", "cell_completed")
    seen = [e.get("preview") or e.get("tool") for e in events if e["kind"] in kinds]
    assert seen == ["wait", "[1]", "[1]", "note", "[1,2]", "[1,2]", None, "[1,2]", "[1,2]", None]
