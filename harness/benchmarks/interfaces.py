"""Time each interface on a small input and on larger ones, and print a Markdown table."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import NamedTuple, cast
from urllib.request import urlopen

import tracemark
from tracemark._support.documents import dump_yaml
from tracemark._support.settings import Settings
from tracemark._support.values import JsonObject
from tracemark.kinds.archive.case import ArchiveCase
from tracemark.protocol.events import Event
from tracemark.protocol.job_bodies import ArchiveJob
from tracemark.protocol.trace import dump_trace

ROOT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
MIN_SECONDS = 1.0
PASSPHRASE = "open sesame"


class Cost(NamedTuple):
    seconds: float
    megabytes: int | None = None


def chain(stages: int, name: str = "Chain") -> str:
    body = "".join(
        f'  stage S{i} {{ prompt: "Step {i}." output: {{ n: number }}\n'
        f"    transition if n > {i} => S{i + 1} transition else => Stop }}\n"
        for i in range(stages - 2)
    )
    ends = "".join(
        f'  stage @exit {end} {{ prompt: "End." }}\n' for end in (f"S{stages - 2}", "Stop")
    )
    return f"workflow {name} {{\n{body}{ends}}}\n"


def case(number: int, refused: JsonObject | None = None) -> JsonObject:
    """Each case has a workflow of its own, so that no cache helps."""
    return {
        "name": f"case {number}",
        "workflow": chain(4, f"Chain{number}"),
        "model": {
            "S0": [refused or {"output": {"n": "high"}}, {"output": {"n": number + 1}}],
            "S1": [{"output": {"n": 0}}],
            "Stop": [{"output": {}}],
        },
        "expect": {"path": ["S0", "S1", "Stop"], "events": [{"kind": "model_retry"}]},
    }


def write(name: str, text: str) -> str:
    Path(name).write_text(text)
    return name


def loop_case(number: int) -> JsonObject:
    call: JsonObject = {"tool": "remove", "args": {"path": f"/drafts/{number}"}}
    return {
        "name": f"case {number}",
        "prompt": "Tidy the drafts.",
        "tools": {"remove": {"params": {"path": "string"}, "always": "removed"}},
        "model": [{"calls": [call]}, {"text": "Done."}],
        "expect": {"output": "Done.", "calls": [call]},
    }


def snapshot_case(number: int) -> JsonObject:
    return case(number) | {"expect": {"snapshot": True}}


def suite(count: int, make: Callable[[int], JsonObject] = case) -> str:
    name = f"{make.__name__}-{count}.suite.yaml"
    if not Path(name).exists():
        # Case by case: a child's peak memory counts from its parent's.
        write(name, "cases:\n" + "".join(dump_yaml([make(number)]) for number in range(count)))
    return name


def command(program: str, *arguments: str | Path, status: int = 0, cwd: Path | None = None) -> Cost:
    """The best of at least two runs, so that a first use's installing does not count."""
    costs: list[Cost] = []
    while len(costs) < 2 or sum(cost.seconds for cost in costs) < MIN_SECONDS:
        start = perf_counter()
        child = subprocess.Popen([BIN / program, *arguments], stdout=subprocess.DEVNULL, cwd=cwd)
        _, ended, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(ended)
        costs.append(Cost(perf_counter() - start, usage.ru_maxrss // 1024))
        if child.returncode != status:
            sys.exit(f"{program} {arguments} exited with {child.returncode}")
    return min(costs)


def awaited(run: Callable[[], Awaitable[object]], expected: object) -> Cost:
    async def best() -> Cost:
        times: list[float] = []
        until = perf_counter() + MIN_SECONDS
        while len(times) < 2 or perf_counter() < until:
            start = perf_counter()
            result = await run()
            times.append(perf_counter() - start)
            if result != expected:
                sys.exit(f"expected {expected}, got {result}")
        return Cost(min(times))

    return asyncio.run(best())


class Eager:
    """Goes on at every stage. It reads each prompt, as a real adapter does."""

    async def complete(self, request: tracemark.ModelRequest) -> str:
        return '{"n": 1e6}' if str(request.messages[1]["content"]).startswith("Step") else "{}"


def live(streamed: bool, stages: int) -> Cost:
    workflow = tracemark.compile_source(chain(stages + 1))
    agent = tracemark.WorkflowAgent(workflow, model=Eager(), max_steps=stages)

    async def stream() -> object:
        return [event async for event in agent.stream()][-1].get("output")

    return awaited(stream if streamed else agent.run, {})


class Shop(tracemark.Agent):
    """You price orders."""

    def price(self, item: int) -> int:
        return item

    @tracemark.agentic
    async def total(self, items: list[int]) -> int:
        """Add up the prices."""
        raise NotImplementedError


def agentic(calls: int) -> Cost:
    cell = "let sum = 0 for (item in items) { sum += self.price(item) } return_result(sum)"
    items = list(range(calls))
    runtime = tracemark.Runtime(tracemark.ScriptedDriver([cell] * 100_000))
    return awaited(lambda: runtime.run(Shop(), "total", items), sum(items))


def malformed(kilobytes: int) -> Cost:
    text = (
        "{items: [" + "{'name': 'tea', price: 4.5,}, " * (kilobytes * 1000 // 30) + "{'name': 'te"
    )
    parsed = tracemark.parse_case(case(0, {"text": text}))

    async def run() -> object:
        return tracemark.run_case(parsed).verdict

    return awaited(run, "pass")


def diff(count: int) -> Cost:
    events: list[Event] = [
        {"kind": "stage_completed", "stage": "A", "output": {"n": n}} for n in range(count)
    ]
    traces = write("a.jsonl", dump_trace(events)), write("b.jsonl", dump_trace(events[:-1]))
    return command("tracemark", "diff", *traces, status=1)


def on_workflow(name: str, stages: int) -> Cost:
    return command("tracemark", name, write("chain.nemo", chain(stages)))


def on_suite(*options: str, make: Callable[[int], JsonObject] = case) -> Callable[[int], Cost]:
    return lambda count: command("tracemark", "test", suite(count, make), *options)


def generate(stages: int) -> Cost:
    workflow = write("chain.nemo", chain(stages))
    return command("tracemark", "simulate", workflow, "--out", "chain.suite.yaml")


def mutate(stages: int) -> Cost:
    generate(stages)
    return command("tracemark", "test", "chain.suite.yaml", "--mutate")


def diff_workflows(stages: int) -> Cost:
    edited = chain(stages).replace(f"n > {stages - 3} ", f"n >= {stages - 3} ")
    files = write("old.nemo", chain(stages)), write("new.nemo", edited)
    return command("tracemark", "diff", *files, status=1)


def served(recorded: bool, requests: int) -> Cost:
    """From the start of `serve`, and of `record` before it, until both have ended."""
    script: JsonObject = {
        "name": "x",
        "prompt": "Hi.",
        "model": [{"text": "Hello.", "times": requests}],
    }
    file = write(
        "served.suite.yaml", dump_yaml({"cases": [script | {"expect": {"model_calls": requests}}]})
    )
    start = perf_counter()
    with ExitStack() as stack:
        url = stack.enter_context(listening("serve", file))
        if recorded:
            record = listening("record", "--upstream", url, "--out", "recorded.suite.yaml")
            url = stack.enter_context(record)
        for number in range(requests):
            body = {"model": "any", "messages": [{"role": "user", "content": f"Hi {number}."}]}
            urlopen(f"{url}/chat/completions", json.dumps(body).encode()).close()
    return Cost(perf_counter() - start)


@contextmanager
def listening(*arguments: str) -> Iterator[str]:
    child = subprocess.Popen(
        [BIN / "tracemark", *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    assert child.stdout is not None
    try:
        yield child.stdout.readline().strip()
    finally:
        child.terminate()
        child.communicate()
    if child.returncode:
        sys.exit(f"{arguments} exited with {child.returncode}")


def through_pytest(count: int) -> Cost:
    return command("pytest", "-q", suite(count))


EMPTY_ITEMS = """
import pytest

class Empty(pytest.Item):
    def runtest(self):
        pass

class Count(pytest.File):
    def collect(self):
        return [Empty.from_parent(self, name=f"case {n}") for n in range(int(self.path.stem))]

def pytest_collect_file(file_path, parent):
    return Count.from_parent(parent, path=file_path) if file_path.suffix == ".items" else None
"""


def pytest_alone(count: int) -> Cost:
    """What pytest and the other installed plugins take for items that do nothing."""
    Path("empty").mkdir(exist_ok=True)
    write("empty/conftest.py", EMPTY_ITEMS)
    return command("pytest", "-q", "-p", "no:tracemark", write(f"empty/{count}.items", ""))


def fuzz(examples: int) -> Cost:
    return command("tracemark", "fuzz", "--seed", "1", "--examples", str(examples))


ROUNDS = """workflow Rounds {
  stage Work { prompt: "Work." requires: http.fetch output: { done: bool }
    transition if done => End transition else => Work }
  stage End { prompt: "End." }
}
"""


def record_archive(rounds: int) -> Path:
    """The published Python runtime's archive of a run with a tool call in each round."""
    file, replies = Path(f"{rounds}.nemotrace").absolute(), list[JsonObject]()
    for number in range(1, rounds + 1):
        call: JsonObject = {
            "tool": "get",
            "args": {"url": f"mock://pages/{number}", "method": "GET"},
        }
        replies += [{"calls": [call]}, {"output": {"done": number == rounds}}]
    archive = {"profile": "replay", "vault_passphrase": PASSPHRASE}
    case = tracemark.parse_case(
        {
            "name": "rounds",
            "workflow": ROUNDS,
            "options": {"max_steps": rounds + 1},
            "archive": archive,
            "tools": {"get": {"capability": "http.fetch", "always": {"text": "A page. " * 20}}},
            "model": {"Work": replies, "End": [{"output": {}}]},
            "expect": {"output": {}},
        }
    )
    with closing(tracemark.open_backend("nemoir-python", Settings(timeout=120))) as backend:
        plan = case.plan_for(backend.start())
        assert isinstance(case, ArchiveCase)
        assert not isinstance(plan, str)
        # A case's own run deletes its archive.
        kept = {
            "archive": case.archive.model_dump() | {"file": str(file)},
            "folder": str(file.parent),
        }
        body = cast(ArchiveJob, {**plan.job.body, **kept})
        job = replace(plan.job, body=body, mode=plan.modes[0].name)
        backend.run(job, plan.script.player())
    return file


def import_archive(rounds: int) -> Cost:
    os.environ["PASSPHRASE"] = PASSPHRASE
    options = ["--workflow", write("rounds.nemo", ROUNDS), "--out", "imported.suite.yaml"]
    archive = record_archive(rounds)
    return command("tracemark", "import", archive, *options, "--passphrase-env", "PASSPHRASE")


def interfaces() -> Iterator[tuple[str, str, tuple[int, ...], Callable[[int], Cost]]]:
    yield "`tracemark --help`", "", (1,), lambda _: command("tracemark", "--help")
    yield "`pytest conformance/`", "", (1,), lambda _: command("pytest", "conformance", cwd=ROOT)
    yield "`pytest`", "cases", (10, 1000, 10_000), through_pytest
    yield "`pytest` without us", "empty items", (10, 1000, 10_000), pytest_alone
    yield "`tracemark test`", "cases", (10, 1000, 10_000), on_suite()
    yield "`test --report`", "cases", (10, 1000, 10_000), on_suite("--report", "report")
    updating = on_suite("--snapshot-update", make=snapshot_case)
    yield "`test --snapshot-update`", "cases", (10, 1000), updating
    yield "`tracemark test`, loops", "cases", (10, 1000), on_suite(make=loop_case)
    app = f"app:{ROOT}/fixtures/apps/openai_loop/openai_loop.py:run"
    yield "`--backend app:`", "cases", (10, 100), on_suite("--backend", app, make=loop_case)
    yield "`tracemark serve`", "requests", (10, 1000), partial(served, False)
    yield "`tracemark record`", "requests", (10, 1000), partial(served, True)
    for backend in ("nemoir-python", "nemoir-web", "browser"):
        yield f"`--backend {backend}`", "cases", (10, 100, 1000), on_suite("--backend", backend)
    yield "`--backend webllm`", "cases", (1, 10), on_suite("--backend", "webllm")
    yield "`WorkflowAgent.run`", "stages", (10, 100, 1000), partial(live, False)
    yield "`WorkflowAgent.stream`", "stages", (10, 100, 1000), partial(live, True)
    yield "An agentic call", "host calls", (1, 10, 100), agentic
    yield "`tracemark compile`", "stages", (10, 1000, 10_000), partial(on_workflow, "compile")
    yield "`tracemark simulate`", "stages", (5, 50), partial(on_workflow, "simulate")
    yield "`simulate --out`", "stages", (5, 50), generate
    yield "`test --mutate`", "stages", (5, 50), mutate
    yield "`tracemark fuzz`", "examples", (100, 1000), fuzz
    yield "`tracemark import`", "rounds", (10, 100), import_archive
    yield "`tracemark diff`, workflows", "stages", (5, 50), diff_workflows
    yield "`tracemark diff`, traces", "events", (100, 10_000, 100_000), diff
    yield "A malformed reply", "kB", (10, 100, 1000), malformed


def shown(cost: Cost) -> str:
    seconds = cost.seconds
    time = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"
    return time + (f", {cost.megabytes} MB" if seconds >= 1 and cost.megabytes else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="*", default=[""], help="Text in the names of the rows to run."
    )
    only = parser.parse_args().only
    print("| Interface | Input | Time, and peak memory past a second |\n| --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, unit, sizes, measure in interfaces():
            if any(text in name for text in only):
                inputs = " / ".join(f"{size:,}" for size in sizes) + f" {unit}" if unit else ""
                costs = " / ".join(shown(measure(size)) for size in sizes)
                print(f"| {name} | {inputs} | {costs} |", flush=True)


if __name__ == "__main__":
    main()
