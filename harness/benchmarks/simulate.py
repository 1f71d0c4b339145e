"""Times `tracemark simulate`, start-up included: on the given workflows, or on generated ones."""

import json
import os
import random
import sys
import tempfile
from pathlib import Path

STAGES = 1000
LAST = STAGES - 1


def chain(index: int) -> str:
    return f"input: S{index - 1}.v" * bool(index)


def chain_with_loops(index: int) -> str:
    back = max(0, index - random.Random(index).randint(1, 5))
    return f"transition if v > bar + {index} => S{back} transition else => S{index + 1}"


def tree(index: int) -> str:
    left, right = (min(LAST, 2 * index + side) for side in (1, 2))
    return f"transition if v > {index}.5 => S{left} transition if v <= {index}.5 => S{right}"


def mesh(index: int) -> str:
    pick = random.Random(index).randint
    back, skip = max(0, index - pick(1, 5)), min(LAST, index + pick(2, 4))
    return (
        f"transition if v > bar + {pick(1, 900)} and ok => S{skip} "
        f"transition if v - S{back}.v < -{pick(1, 50)} => S{back} transition else => S{index + 1}"
    )


def measure(file: Path, *options: str) -> None:
    arguments = [sys.executable, "-m", "tracemark", "simulate", str(file), "--json", *options]
    with tempfile.TemporaryFile() as output:
        actions = [(os.POSIX_SPAWN_DUP2, output.fileno(), 1)]
        process = os.posix_spawn(sys.executable, arguments, os.environ, file_actions=actions)
        usage = os.wait4(process, 0)[2]
        output.seek(0)
        result = json.load(output)
    seconds, megabytes = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    edges = result["coverage"]["transitions"]
    print(
        f"{file.name}: {seconds:.1f} s of processor time, {megabytes:.0f} MB, "
        f"{result['runs']} runs, "
        f"{edges['reached']} of {edges['total']} transitions, {len(result['findings'])} findings",
        flush=True,
    )


def main() -> None:
    for name in sys.argv[1:]:
        measure(Path(name))
    with tempfile.TemporaryDirectory() as folder:
        for shape in () if sys.argv[1:] else (chain, chain_with_loops, tree, mesh):
            stages = "\n".join(
                f'stage S{i} {{ prompt: "p" output: {{ v: number ok: bool }} {shape(i)} }}'
                for i in range(LAST)
            )
            file = Path(folder, f"{shape.__name__}.nemo")
            file.write_text(
                f'workflow W {{ input {{ bar: number }} {stages} stage S{LAST} {{ prompt: "p" }} }}'
            )
            measure(file, "--max-steps", "3000")


if __name__ == "__main__":
    main()
