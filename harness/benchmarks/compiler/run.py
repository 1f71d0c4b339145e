"""Time our frontend beside the published compiler, and print a Markdown table."""

import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter

from tracemark._support import npm
from tracemark._support.values import JsonObject, equal
from tracemark.dsl import compile_source

HERE = Path(__file__).parent
WORKFLOWS = HERE.parents[2] / "fixtures" / "workflows"
SAMPLE_SECONDS = 0.002
WARM_UP_ROUNDS, ROUNDS = 50, 101

# Compiles a source a number of times, and gives the seconds that they took and the IR.
Side = Callable[[str, int], tuple[float, JsonObject]]


def chain(stages: int) -> str:
    """A workflow in which each stage reads the one before it, and branches on its own output."""
    body = "".join(
        f'  stage S{i} {{ prompt: "Step {i}." input: S{i - 1}.n output: {{ n: number }}\n'
        f"    transition if n > {i} => S{i + 1} transition else => S{stages - 1} }}\n"
        for i in range(1, stages - 1)
    )
    first = 'stage S0 { prompt: "Start." output: { n: number } }'
    return f'workflow Chain {{\n  {first}\n{body}  stage S{stages - 1} {{ prompt: "End." }}\n}}\n'


def ours(source: str, runs: int) -> tuple[float, JsonObject]:
    """Our side: `compile_source`, which has no cache."""
    start = perf_counter()
    for _ in range(runs):
        workflow = compile_source(source)
    return perf_counter() - start, workflow.to_json()


def measure(source: str, theirs: Side) -> tuple[float, float]:
    """The median seconds of one compilation on each side. The sides take turns."""
    (_, our_ir), (_, their_ir) = ours(source, 1), theirs(source, 1)
    if not equal(our_ir | {"source": None}, their_ir | {"source": None}):
        sys.exit("the two compilers give different IR")
    runs = max(1, round(SAMPLE_SECONDS / ours(source, 1)[0]))
    rounds = [
        (ours(source, runs)[0] / runs, theirs(source, runs)[0] / runs)
        for _ in range(WARM_UP_ROUNDS + ROUNDS)
    ]
    our_times, their_times = zip(*rounds[WARM_UP_ROUNDS:], strict=True)
    return median(our_times), median(their_times)


def main() -> None:
    """Print the table."""
    sources = {f"`{file.name}`": file.read_text() for file in sorted(WORKFLOWS.glob("*.nemo"))}
    sources |= {f"a chain of {stages} stages": chain(stages) for stages in (4, 40, 400)}
    package = npm.ensure_packages() / "node_modules/@nemoir/compiler-wasm"
    command: list[str | Path] = [npm.node_program(), HERE / "peer.mjs", package]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as peer:

        def theirs(source: str, runs: int) -> tuple[float, JsonObject]:
            assert peer.stdout
            print(json.dumps({"source": source, "runs": runs}), file=peer.stdin, flush=True)
            answer = json.loads(peer.stdout.readline())
            return answer["seconds"], answer["ir"]

        times = {name: measure(source, theirs) for name, source in sources.items()}
    print(
        "| Workflow | Tracemark | Published compiler | Against it |\n| --- | ---: | ---: | ---: |"
    )
    for name, (mine, other) in times.items():
        print(f"| {name} | {mine * 1e6:,.0f} µs | {other * 1e6:,.0f} µs | {other / mine:.2f}× |")
    mean = geometric_mean(other / mine for mine, other in times.values())
    print(f"| Geometric mean | | | **{mean:.2f}×** |")


if __name__ == "__main__":
    main()
