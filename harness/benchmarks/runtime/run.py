"""Time the reference beside the two published runtimes, and print Markdown tables."""

import argparse
import json
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any, cast

from own_sides import Side, agent_side, suite_side

from tracemark import load_suite, run_case
from tracemark._support import npm
from tracemark._support.values import equal
from tracemark.backends.nemoir_python.install import PINNED_VERSION, locate_runtime
from tracemark.protocol.exchange import Reply
from tracemark.protocol.job_bodies import WorkflowJob
from tracemark.suite.case import Case, Plan

HERE = Path(__file__).parent
SAMPLE_SECONDS = 0.03
WARM_UP_ROUNDS = 10
RUN, STREAM = "`WorkflowAgent.run`", "`WorkflowAgent.stream`"
SUITE = "`run_case`, with prompts rendered on demand"
WEB, PYTHON = "Web runtime", "Python runtime"
# A side is timed against the peers that keep events if it does.
WITH_EVENTS = " with events"

# Sends one line of JSON to a process, and reads one.
Ask = Callable[[object], Any]


@contextmanager
def process(command: Sequence[str | Path], cwd: Path = HERE, greets: bool = False) -> Iterator[Ask]:
    """Start a process that answers lines of JSON. With `greets`, its first line is dropped."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, cwd=cwd) as peer:

        def ask(question: object) -> Any:
            assert peer.stdout
            print(json.dumps(question), file=peer.stdin, flush=True)
            return json.loads(peer.stdout.readline())

        if greets and peer.stdout:
            peer.stdout.readline()
        yield ask


def sides_of(case: Case, compile_source: Ask, peers: dict[str, Ask]) -> dict[str, Side]:
    """Every way to run `case`. A peer gets the published compiler's output."""
    plan = case.plan("native")
    assert isinstance(plan, Plan)
    job, always = cast(WorkflowJob, plan.job.body), dict(plan.script.always)
    answers = [seen.answer.reply for seen in run_case(case).script.requests]
    replies = [reply for reply in answers if isinstance(reply, Reply)]
    generated = compile_source(job["source"])
    order = {
        **job,
        "name": case.name,
        "ir": generated["ir"],
        "manifest": next(v for k, v in generated["files"].items() if k.endswith("_manifest.py")),
        "always": always,
        "replies": [
            {"text": reply.text, "calls": [{"tool": c.tool, "args": c.args} for c in reply.calls]}
            for reply in replies
        ],
    }
    return {
        RUN: agent_side(case, job, replies, always, streamed=False),
        **{name: peer_side(ask, case, order, False) for name, ask in peers.items()},
        STREAM: agent_side(case, job, replies, always, streamed=True),
        SUITE: suite_side(case),
        **{name + WITH_EVENTS: peer_side(ask, case, order, True) for name, ask in peers.items()},
    }


def peer_side(ask: Ask, case: Case, order: dict[str, object], with_events: bool) -> Side:
    """A published runtime, whose output and kinds of events must be the reference's."""
    events = run_case(case).events
    kinds = [event["kind"] for event in events if with_events]

    def time(runs: int) -> float:
        answer = ask(order | {"runs": runs, "with_events": with_events})
        if answer["kinds"] != kinds or not equal(answer["output"], events[-1].get("output")):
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


def print_tables(times: dict[str, dict[str, float]]) -> None:
    """`times` holds each side's seconds, by workload."""

    def means(ours: str, suffix: str) -> list[str]:
        ratios = ([t[peer + suffix] / t[ours] for t in times.values()] for peer in (WEB, PYTHON))
        return [f"{geometric_mean(found):.2f}×" for found in ratios]

    print(f"| Workload | {RUN} | {WEB} | {PYTHON} | Against web | Against Python |")
    print("| --- |" + " ---: |" * 5)
    for name, took in times.items():
        cells = [f"{took[side] * 1e6:,.1f} µs" for side in (RUN, WEB, PYTHON)]
        cells += [f"{took[peer] / took[RUN]:.2f}×" for peer in (WEB, PYTHON)]
        print(f"| {name} | {' | '.join(cells)} |")
    print("| Geometric mean | | | | **{}** | **{}** |".format(*means(RUN, "")))
    print("\n| With events, as a geometric mean | Against web | Against Python |")
    print("| --- | ---: | ---: |")
    for ours in (STREAM, SUITE):
        print(f"| {ours} | {' | '.join(means(ours, WITH_EVENTS))} |")


def main() -> None:
    """Time each workload of a suite."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", nargs="?", default=HERE / "workloads.suite.yaml")
    parser.add_argument("--rounds", type=int, default=21)
    arguments = parser.parse_args()
    node, compiler = npm.node_program(), npm.bundle(["node-compiler"], "node") / "node-compiler.js"
    web_runtime = npm.ensure_packages() / "node_modules/@nemoir/web-runtime/dist/index.js"
    python_runtime = locate_runtime(PINNED_VERSION).folder
    # Run through `-c`, which puts the working folder, and so the runtime, on the path.
    python_peer = (HERE / "python_peer.py").read_text()

    with ExitStack() as stack:
        compile_source = stack.enter_context(process([node, compiler], greets=True))
        peers = {
            WEB: stack.enter_context(process([node, "web_peer.mjs", web_runtime])),
            PYTHON: stack.enter_context(
                process([sys.executable, "-c", python_peer], python_runtime)
            ),
        }
        print_tables(
            {
                case.name: measure(sides_of(case, compile_source, peers), arguments.rounds)
                for case in load_suite(arguments.suite)
            }
        )


if __name__ == "__main__":
    main()
