"""Time the reference beside the two published runtimes, and print a Markdown table."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

from tracemark import load_suite, run_case
from tracemark._support import npm
from tracemark._support.values import Json, JsonObject, equal
from tracemark.backends.nemoir_python.install import PINNED_VERSION, locate_runtime
from tracemark.protocol.exchange import Reply
from tracemark.suite.case import Case, Plan

HERE = Path(__file__).parent
SAMPLE_SECONDS = 0.05
WARM_UP_ROUNDS = 10
OURS, WEB, PYTHON = "Reference", "Web runtime", "Python runtime"

Ask = Callable[[Json], Json]
# Takes a number of runs, and gives the seconds that they took.
Side = Callable[[int], float]


@contextmanager
def process(command: Sequence[str | Path], cwd: Path = HERE, greets: bool = False) -> Iterator[Ask]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=cwd) as peer:

        def ask(question: Json) -> Json:
            assert peer.stdout
            print(json.dumps(question), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        if greets and peer.stdout:
            peer.stdout.readline()
        yield ask


def workload(case: Case, compile_source: Ask) -> JsonObject:
    """What a peer needs: the published compiler's output, and the replies in their order."""
    plan = case.plan("native")
    assert isinstance(plan, Plan)
    generated = compile_source(plan.job.body["source"])
    replies = [answer.reply for _, _, answer, _ in run_case(case).script.requests]
    return {
        **plan.job.body,
        "name": case.name,
        "ir": generated["ir"],
        "manifest": next(v for k, v in generated["files"].items() if k.endswith("_manifest.py")),
        "always": plan.script.always,
        "replies": [
            {"text": reply.text, "calls": [{"tool": c.tool, "args": c.args} for c in reply.calls]}
            for reply in replies
            if isinstance(reply, Reply)
        ],
    }


def our_side(case: Case) -> Side:
    def time(runs: int) -> float:
        start = perf_counter()
        for _ in range(runs):
            result = run_case(case)
        seconds = perf_counter() - start
        if result.verdict != "pass":
            sys.exit(result.explain())
        return seconds

    return time


def peer_side(ask: Ask, case: Case, order: JsonObject) -> Side:
    events = run_case(case).events

    def time(runs: int) -> float:
        answer = ask(order | {"runs": runs})
        same_events = answer["kinds"] == [event["kind"] for event in events]
        if not same_events or not equal(answer["output"], events[-1]["output"]):
            sys.exit(f"{case.name}: a peer gave another output or other events")
        return float(answer["seconds"])

    return time


def measure(sides: dict[str, Side], rounds: int) -> dict[str, float]:
    """The median seconds of one run. Sides take turns, so that they share any noise."""
    runs = dict.fromkeys(sides, 1)
    samples: dict[str, list[float]] = {name: [] for name in sides}
    for _ in range(WARM_UP_ROUNDS + rounds):
        for name, side in sides.items():
            samples[name].append(each := side(runs[name]) / runs[name])
            runs[name] = max(1, round(SAMPLE_SECONDS / each))
    return {name: median(times[WARM_UP_ROUNDS:]) for name, times in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", default=HERE / "workloads.suite.yaml")
    parser.add_argument("--rounds", type=int, default=21)
    arguments = parser.parse_args()
    node, compiler = npm.node_program(), npm.bundle(["node-compiler"], "node") / "node-compiler.js"
    web_runtime = npm.ensure_packages() / "node_modules/@nemoir/web-runtime/dist/index.js"
    python_runtime = locate_runtime(PINNED_VERSION).folder
    # Run through `-c`, which puts the working folder, and so the runtime, on the path.
    python_peer = (HERE / "python_peer.py").read_text()

    print(f"| Workload | {OURS} | {WEB} | {PYTHON} | Against web | Against Python |")
    print("| --- |" + " ---: |" * 5)
    ratios: dict[str, list[float]] = {WEB: [], PYTHON: []}
    with ExitStack() as stack:
        compile_source = stack.enter_context(process([node, compiler], greets=True))
        peers = {
            WEB: stack.enter_context(process([node, "web_peer.mjs", web_runtime])),
            PYTHON: stack.enter_context(
                process([sys.executable, "-c", python_peer], python_runtime)
            ),
        }
        for case in load_suite(arguments.suite):
            order = workload(case, compile_source)
            sides = {name: peer_side(ask, case, order) for name, ask in peers.items()}
            times = measure({OURS: our_side(case), **sides}, arguments.rounds)
            for name in ratios:
                ratios[name].append(times[name] / times[OURS])
            cells = [f"{seconds * 1e6:,.1f} µs" for seconds in times.values()]
            cells += [f"{found[-1]:.2f}×" for found in ratios.values()]
            print(f"| {case.name} | {' | '.join(cells)} |", flush=True)
    means = " | ".join(f"**{geometric_mean(found):.2f}×**" for found in ratios.values())
    print(f"| Geometric mean | | | | {means} |")


if __name__ == "__main__":
    main()
