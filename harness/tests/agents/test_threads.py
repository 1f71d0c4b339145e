"""Policies hold wherever an agent's code hands its work."""

import asyncio
import gc
import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from agent_support import cell_error, play

from tracemark import Agent, Runtime, ScriptedDriver, agentic, capability
from tracemark.agents import waiting
from tracemark.errors import PolicyDeniedError


def in_pool(function, *args):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args).result()


class Files(Agent):
    policies = "deny fs.write(path) if not root.contains(path)"

    def __init__(self, root="/work"):
        self.root, self._written = Path(root), []

    @capability("fs.write")
    def write(self, path: str, content: str = ""):
        self._written.append(path)

    @capability("fs.write")
    async def _write_async(self, path: str, content: str = ""):
        self._written.append(path)

    async def executor(self, path):
        await asyncio.get_running_loop().run_in_executor(None, self.write, path)

    def pool(self, path):
        in_pool(lambda: self.write(path))

    def nested(self, path):
        in_pool(in_pool, self.write, path)

    def other_loop(self, path):
        in_pool(lambda: asyncio.run(self._write_async(path)))

    @agentic
    async def go(self): ...


@pytest.mark.parametrize("name", ["executor", "pool", "nested", "other_loop"])
def test_another_thread_is_guarded_and_traced(name):
    agent = Files()
    assert "is denied" in cell_error(agent, f'self.{name}("/etc/a")')
    _, events = play(agent, [f'self.{name}("/work/a"); return_result()'])
    assert agent._written == ["/work/a"]
    assert [e["denied"] for e in events if e["kind"] == "policy_checked"] == [False]


def test_a_worker_task_that_is_older_than_the_call_is_guarded():
    class Queued(Files):
        async def later(self, path):
            self._paths.put_nowait(path)
            await self._worker

    async def main():
        async def work():
            agent.write(await agent._paths.get())

        agent._paths, agent._worker = asyncio.Queue(), asyncio.create_task(work())
        await Runtime(ScriptedDriver(['self.later("/etc/a")', "return_result()"])).run(agent, "go")

    agent = Queued()
    asyncio.run(main())
    assert isinstance(agent._worker.exception(), PolicyDeniedError)


def test_work_that_outlives_the_call_is_guarded_and_the_application_is_not():
    ended = threading.Event()

    class Late(Files):
        def later(self, path):
            self._job = pool.submit(lambda: ended.wait(5) and self.write(path))

    agent = Late()
    with ThreadPoolExecutor(1) as pool:
        play(agent, ['self.later("/etc/a"); return_result()'])
        ended.set()
    assert isinstance(agent._job.exception(), PolicyDeniedError)
    agent.write("/etc/b")
    in_pool((unused := Files()).write, "/etc/c")
    assert agent._written + unused._written == ["/etc/b", "/etc/c"]


def test_a_worker_task_that_acts_after_the_call_is_guarded_and_the_caller_is_not():
    class Queued(Files):
        def later(self, path):
            self._paths.put_nowait(path)

    async def main():
        async def work():
            await ended.wait()
            agent.write(await agent._paths.get())

        agent._paths, ended = asyncio.Queue(), asyncio.Event()
        worker = asyncio.create_task(work())
        await Runtime(ScriptedDriver(['self.later("/etc/a"); return_result()'])).run(agent, "go")
        ended.set()
        with pytest.raises(PolicyDeniedError):
            await worker
        loop, errors = asyncio.get_running_loop(), []
        loop.set_exception_handler(lambda _, context: errors.append(type(context["exception"])))
        loop.call_soon(agent.write, "/etc/a")
        await asyncio.sleep(0)
        assert errors == [PolicyDeniedError]
        agent.write("/etc/b")

    async def next_program():
        agent.write("/etc/c")

    agent = Queued()
    asyncio.run(main())
    asyncio.run(next_program())
    assert agent._written == ["/etc/b", "/etc/c"]


def test_late_work_on_an_object_in_a_field_is_guarded():
    ended, written = threading.Event(), []

    class Store:
        @capability("fs.write")
        def write(self, path, content=""):
            written.append(path)

    class Late(Files):
        def later(self, path):
            self._job = pool.submit(lambda: ended.wait(5) and self._store.write(path))

    agent = Late()
    agent._store = Store()
    with ThreadPoolExecutor(1) as pool:
        play(agent, ['self.later("/etc/a"); return_result()'])
        ended.set()
    assert isinstance(agent._job.exception(), PolicyDeniedError)
    agent._store.write("/etc/b")
    assert written == ["/etc/b"]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_process_pool_is_guarded():
    class Forking(Agent):
        def __init__(self):
            self._files = Files()

        def save(self, path):
            pool.submit(self._files.write, path).result()

        @agentic
        async def go(self): ...

    # The pool finds the class by its module's name, so the module must be there when it forks.
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        pool.submit(int).result()
        assert "is denied" in cell_error(Forking(), 'self.save("/etc/a")')
        play(Forking(), ['self.save("/work/a"); return_result()'])


def test_a_helper_is_under_its_own_policies_and_its_callers():
    written = []

    @capability("fs.write")
    def free(path, content=""):
        written.append(path)

    class Boss(Files):
        def through(self, path):
            in_pool(narrow.write, path)

        def loose(self, path):
            in_pool(free, path)

    narrow = Files("/work/narrow")
    assert "is denied" in cell_error(Boss(), 'self.through("/work/a")')
    assert "is denied" in cell_error(Boss(), 'self.loose("/etc/a")')
    boss = Boss("/other")
    boss._narrow = narrow
    assert "is denied" in cell_error(boss, 'self.through("/work/narrow/a")')
    assert written == narrow._written == []


class Careful(Files):
    policies = "before fs.write(path) requires user.confirm"

    def __init__(self, *answers):
        super().__init__()
        self._answers, self._threads = list(answers), set()

    @capability("user.confirm")
    async def _confirm(self, message: str):
        await asyncio.sleep(0.001)
        self._threads.add(threading.current_thread())
        return self._answers.pop(0)


def test_a_thread_gets_its_approval_from_the_calls_event_loop():
    agent = Careful(True, False)
    assert "not approved" in cell_error(agent, 'self.executor("a"); self.executor("b")')
    assert (agent._written, agent._threads) == (["/work/a"], {threading.current_thread()})


def test_a_thread_that_the_event_loop_is_blocked_on_is_refused(monkeypatch):
    monkeypatch.setattr(waiting, "START_SECONDS", 0.01)
    agent = Careful(True)
    assert "event loop is blocked" in cell_error(agent, 'self.pool("a")')
    assert (agent._written, agent._answers) == ([], [True])


def test_concurrent_calls_are_each_approved_once_and_under_their_own_agent():
    async def main(calls):
        cells = 'self.executor("{}"); return_result()'.format
        await asyncio.gather(
            *(Runtime(ScriptedDriver([cells(path)])).run(agent, "go") for agent, path in calls)
        )

    shared, apart = Careful(*[True] * 6), [Files(f"/{n}") for n in range(4)]
    asyncio.run(main([(shared, "a")] * 6 + [(agent, f"{agent.root}/a") for agent in apart]))
    assert (shared._written, shared._answers) == (["/work/a"] * 6, [])
    assert [agent._written for agent in apart] == [[f"/{n}/a"] for n in range(4)]


WRITTEN = []


@capability("fs.write")
def save(path, content=""):
    WRITTEN.append(path)


class Shelf:
    @capability("fs.write")
    def write(self, path, content=""):
        WRITTEN.append(path)


class Lender(Files):
    """Hands a write to whoever runs `jobs`."""

    def __init__(self, jobs, route):
        super().__init__()
        self._jobs, self._route = jobs, route
        self._shelves, self._deep, self._helpers = [Shelf()], {"a": [Shelf()]}, [Helper()]

    def later(self, path):
        self._jobs(partial(ROUTES[self._route](self), path))


class Helper(Agent):
    write = Shelf.write


ROUTES = {
    "function": lambda agent: save,
    "in a list": lambda agent: agent._shelves[0].write,
    "deeper": lambda agent: agent._deep["a"][0].write,
    "agent in a list": lambda agent: agent._helpers[0].write,
}
CELL = 'self.later("/etc/a"); self.later("/work/a"); return_result()'


@pytest.fixture(params=ROUTES)
def route(request):
    gc.collect()  # The agents of earlier tests may have left threads too.
    WRITTEN.clear()
    yield request.param
    assert WRITTEN == ["/work/a"]


def run_all(jobs):
    for job in jobs:
        with suppress(PolicyDeniedError):
            job()


@pytest.mark.parametrize("is_older", [True, False])
@pytest.mark.parametrize("hops", [run_all, partial(in_pool, run_all)], ids=["itself", "a child"])
def test_a_thread_guards_what_no_field_holds_after_the_agent_is_dropped(route, is_older, hops):
    jobs, ended = [], threading.Event()
    thread = threading.Thread(target=lambda: ended.wait(120) and hops(jobs))

    def hand_over(job):
        jobs.append(job)
        if not thread.is_alive():
            thread.start()

    if is_older:
        thread.start()
    play(Lender(hand_over, route), [CELL])
    gc.collect()
    ended.set()
    thread.join()


def test_a_thread_is_guarded_while_the_call_waits_for_the_model(route):
    jobs, cells = [], iter([CELL.removesuffix("return_result()"), "return_result()"])

    class Driver:
        def next_cell(self, context):
            in_pool(run_all, jobs)
            return next(cells)

    asyncio.run(Runtime(Driver()).run(Lender(jobs.append, route), "go"))


def test_an_older_task_guards_what_no_field_holds_and_the_caller_is_free(route):
    async def main():
        async def work():
            await ended.wait()
            run_all(jobs)

        jobs, ended = [], asyncio.Event()
        worker = asyncio.create_task(work())
        await Runtime(ScriptedDriver([CELL])).run(Lender(jobs.append, route), "go")
        ended.set()
        await worker
        jobs[0]()
        assert WRITTEN.pop() == "/etc/a"

    asyncio.run(main())


def test_agents_that_share_an_executor_and_a_function_keep_their_own_policies():
    class Saver(Files):
        async def put(self, path):
            await asyncio.get_running_loop().run_in_executor(None, save, path)

    async def main():
        for root in ("/a", "/b"):
            cell = f'self.put("{root}/x"); return_result()'
            await Runtime(ScriptedDriver([cell])).run(Saver(root), "go")

    WRITTEN.clear()
    asyncio.run(main())
    assert WRITTEN == ["/a/x", "/b/x"]
