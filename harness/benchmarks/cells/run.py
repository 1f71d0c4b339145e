"""Time the cell VM beside the published VM, pydantic-monty and quickjs-emscripten.

Prints Markdown tables, and exits 1 if a target is missed.
"""

import argparse
import dataclasses
import json
import math
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from pydantic_monty import Monty, MontySession
from workload import FUNCTIONS, ORDERS, Host, Program, load_programs

from tracemark._support import cache
from tracemark._support.npm import node_program
from tracemark._support.values import Json, equal, show
from tracemark.cells import CellVM
from tracemark.cells.compiled import PACKAGED_WASM
from tracemark.errors import InputError

NODE_PACKAGES = ["quickjs-emscripten@0.32.0", "esbuild@0.28.2"]
FUEL = 10**9
SAMPLE_SECONDS = 0.005
OURS, OURS_IN_NODE = "Ours (Python)", "Ours (Node)"
# For each peer: which of our times it stands beside, and the geometric mean to reach.
PEERS = {"Published VM": (OURS, 10), "Monty": (OURS, 3), "QuickJS": (OURS_IN_NODE, 2)}

Side = Callable[[Program], Json]
Times = dict[str, list[float]]


def cell_side(wasm: Path | None) -> Side:
    vm, host = CellVM(wasm, timeout=None), Host()
    vm.reset(host)

    def run(program: Program) -> Json:
        if program.inputs:
            vm.reset(host, program.inputs)
        outcome = vm.run(program.cell, FUEL)
        return outcome.message or outcome.value

    return run


def monty_side(session: MontySession) -> Side:
    return lambda program: session.feed_run(
        program.python, inputs=program.inputs, external_lookup=FUNCTIONS
    )


def sample(name: str, side: Side, program: Program) -> float:
    start, runs = perf_counter(), 1
    value = side(program)
    while (elapsed := perf_counter() - start) < SAMPLE_SECONDS:
        value = side(program)
        runs += 1
    if not equal(value, program.expected):
        sys.exit(f"{name} gave {show(value)} for {program.name}, not {show(program.expected)}")
    return elapsed / runs


def time_in_python(programs: list[Program], published: Path | None, rounds: int) -> Times:
    with Monty() as pool, pool.checkout(limits={"max_suspensions": 10**9}) as session:
        sides = {OURS: cell_side(None), "Monty": monty_side(session)}
        if published:
            sides["Published VM"] = cell_side(published)
        best = {name: [math.inf] * len(programs) for name in sides}
        for _ in range(rounds):
            for index, program in enumerate(programs):
                for name, side in sides.items():
                    best[name][index] = min(best[name][index], sample(name, side, program))
    return best


def time_in_node(programs: list[Program], rounds: int) -> Times:
    def install(folder: Path) -> None:
        flags = ["--prefix", str(folder), "--ignore-scripts", "--no-audit"]
        cache.run_step("installing QuickJS", [node_program("npm"), "i", *flags, *NODE_PACKAGES])

    packages = cache.ensure("-".join(NODE_PACKAGES), install)
    job = {
        "wasm": str(PACKAGED_WASM),
        "fuel": FUEL,
        "rounds": rounds,
        "sampleSeconds": SAMPLE_SECONDS,
        "orders": ORDERS,
        "programs": [dataclasses.asdict(program) for program in programs],
    }
    with tempfile.TemporaryDirectory(dir=packages) as folder:
        script, job_file = Path(folder, "side.mjs"), Path(folder, "job.json")
        job_file.write_text(json.dumps(job))
        esbuild: list[str | Path] = [node_program(), packages / "node_modules/esbuild/bin/esbuild"]
        source = Path(__file__).with_name("node_side.ts")
        cache.run_step("compiling the Node side", [*esbuild, source, f"--outfile={script}"])
        rows = json.loads(cache.run_step("timing under Node", [node_program(), script, job_file]))
    return {OURS_IN_NODE: [row[0] for row in rows], "QuickJS": [row[1] for row in rows]}


def report(group: str, programs: list[Program], times: Times) -> list[str]:
    """Print one table, and return the targets that it misses."""
    columns = [n for n in (OURS, "Published VM", "Monty", OURS_IN_NODE, "QuickJS") if n in times]
    ratios = {
        peer: [theirs / our for theirs, our in zip(times[peer], times[ours], strict=True)]
        for peer, (ours, _) in PEERS.items()
        if peer in times
    }
    rows = [[f"Programs: {group}", *columns], ["---", *["---:"] * len(columns)]]
    for index, program in enumerate(programs):
        cells = [
            f"{ratios[name][index]:.1f}×"
            if name in ratios
            else f"{times[name][index] * 1e3:.3g} ms"
            for name in columns
        ]
        rows.append([program.name, *cells])
    means = {peer: geometric_mean(each) for peer, each in ratios.items()}
    rows.append(
        ["**geometric mean**", *(f"**{means[n]:.1f}×**" if n in means else "" for n in columns)]
    )
    print(*(f"| {' | '.join(row)} |" for row in rows), sep="\n", end="\n\n")
    missed = [f"{PEERS[peer][1]}× {peer}" for peer, mean in means.items() if mean < PEERS[peer][1]]
    if min(ratios.get("Published VM", [1])) < 1:
        missed.append("nowhere slower than the published VM")
    return [f"{group}: {target}" for target in missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--published-vm", type=Path, metavar="PATH", help="the published wasm")
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 100), metavar="N")
    options = parser.parse_args()
    missed = []
    try:
        for group, programs in load_programs().items():
            times = time_in_python(programs, options.published_vm, options.rounds)
            missed += report(group, programs, times | time_in_node(programs, options.rounds))
    except InputError as error:
        sys.exit(str(error))
    if missed:
        sys.exit("missed: " + "; ".join(missed))


if __name__ == "__main__":
    main()
