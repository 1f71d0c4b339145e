"""Build the cell VM with the pinned toolchain, or check the crate and the committed wasm."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from tracemark._support.cache import run_step
from tracemark._support.conda import ensure_conda
from tracemark._support.files import write_atomic
from tracemark.cells.compiled import PACKAGED_WASM
from tracemark.errors import InputError

CRATE = Path(__file__).resolve().parent
TARGET = "wasm32-unknown-unknown"
TOOLCHAIN = ["rust=1.96.0", f"rust-std-{TARGET}=1.96.0"]


def cargo(title: str, *args: str | Path) -> str:
    tools = ensure_conda("rust", TOOLCHAIN) / "bin"
    env = {
        "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}",
        # The caller's own flags would change the bytes.
        "CARGO_ENCODED_RUSTFLAGS": "",
    }
    return run_step(title, [tools / "cargo", *args], cwd=CRATE, env=env)


def compile_wasm() -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--release", "--locked", "--target", TARGET, "--target-dir", folder]
        cargo("building the cell VM", "build", *options)
        return Path(folder, TARGET, "release", "cell_vm.wasm").read_bytes()


def build() -> None:
    write_atomic(PACKAGED_WASM, compile_wasm())


def check() -> None:
    cargo("rustfmt", "fmt", "--check")
    cargo("clippy", "clippy", "--locked", "--all-targets", "--", "-D", "warnings")
    cargo("clippy for wasm", "clippy", "--locked", "--target", TARGET, "--", "-D", "warnings")
    tested = cargo("native tests", "test", "--locked")
    print(*(line for line in tested.splitlines() if line.startswith("test result")), sep="\n")
    if compile_wasm() != PACKAGED_WASM.read_bytes():
        raise InputError(
            "the wasm is stale", file=PACKAGED_WASM, hint="run `python crate/build.py build`"
        )


def main() -> None:
    commands = {"build": build, "check": check}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("command", choices=commands)
    try:
        commands[parser.parse_args().command]()
    except InputError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
