"""The published compiler, which is wasm and runs in `browser-lab/src/node-compiler.ts`."""

import json
import subprocess
from collections.abc import Sequence
from typing import Any

from .link import Fields


class Compiler:
    """The compiler's process, which `command` starts."""

    def __init__(self, command: Sequence[str]) -> None:
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def version(self) -> str:
        """Its first line. Ask once, before anything is generated."""
        return str(self._receive())

    def generate(self, workflow: str) -> Fields:
        """For a source or a visual document as JSON: `ir` and `files`, or the fields of `done`."""
        assert self._process.stdin
        self._process.stdin.write(workflow.encode() + b"\n")
        self._process.stdin.flush()
        return dict(self._receive())

    def _receive(self) -> Any:
        assert self._process.stdout
        if not (line := self._process.stdout.readline()):
            raise SystemExit(f"the compiler exited with status {self._process.wait()}")
        return json.loads(line)
