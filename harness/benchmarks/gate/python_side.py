"""The backend `nemoir-python` on a changed copy, forked from a process that has LiteLLM loaded."""

import builtins
import hashlib
import multiprocessing
import os
import shutil
import sys
import threading
import time
from contextlib import suppress
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from pathlib import Path
from socket import socket, socketpair
from types import SimpleNamespace
from typing import Any

from limits import LimitedBackend, LimitedWire

from tracemark._support import npm
from tracemark.backends import nemoir_python
from tracemark.backends.base import BackendFault
from tracemark.backends.nemoir_python import install
from tracemark.backends.nemoir_python.adapter.compiler import Compiler

_FORKS = multiprocessing.get_context("forkserver")


class PythonSide:
    """A copy of the Python runtime in `folder`, whose modules lie in `sources`."""

    backends: tuple[str, ...] = ("nemoir-python",)
    pattern = "*.py"

    def __init__(self, folder: Path) -> None:
        release = install.locate_runtime(install.PINNED_VERSION).folder
        self.sources = shutil.copytree(release / "nemoir_runtime", folder / "nemoir_runtime")
        dependencies = install.DEPENDENCIES.install()
        os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MODE": "PRODUCTION"}
        os.environ |= {
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join([str(dependencies), *sys.path]),
        }
        _FORKS.set_forkserver_preload(["litellm", "openai.resources", "run"])
        script = npm.bundle(["node-compiler"], "node") / "node-compiler.js"
        compiler = Compiler([npm.node_program(), str(script)])
        compiler.version()
        self._generate = cache(compiler.generate)

    def close(self) -> None:
        """The compiler and the fork server end with this process."""

    def open(self, backend: str, probes: Path) -> LimitedBackend:
        """The backend on the copy as it is now. It appends the probes it reaches to `probes`."""
        return LimitedWire(lambda: _Fork(self.sources.parent, probes, self._generate))


class _Fork:
    """A `Channel` to a fork. One compiler serves all forks."""

    def __init__(self, folder: Path, probes: Path, generate: Any) -> None:
        (self._socket, theirs), (compiler, asking) = socketpair(), _FORKS.Pipe()
        self._process = _FORKS.Process(target=_serve, args=(theirs, asking, folder, probes))
        self._process.start()
        theirs.close()
        asking.close()
        self._lines = self._socket.makefile("rb")

        def compile_for_it() -> None:
            with compiler, suppress(EOFError, OSError):
                while True:
                    compiler.send(generate(*compiler.recv()))

        threading.Thread(target=compile_for_it, daemon=True).start()

    def send(self, line: bytes, deadline: float) -> None:
        with suppress(OSError):
            self._socket.sendall(line)

    def receive(self, deadline: float) -> bytes:
        self._socket.settimeout(max(deadline - time.monotonic(), 0.001))
        try:
            line = self._lines.readline()
        except OSError:
            raise BackendFault("timeout", "it did not finish in time") from None
        if not line:
            raise BackendFault("crash", "it exited")
        return line

    def log(self) -> str:
        return ""

    def close(self, *, gently: bool) -> bytes:
        self._process.kill()
        self._process.join()
        self._lines.close()
        self._socket.close()
        return b""


def _serve(link: socket, compiler: Connection, folder: Path, probes: Path) -> None:
    os.dup2(link.fileno(), 0)
    os.dup2(link.fileno(), 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.chdir(folder)
    sys.dont_write_bytecode = True
    sys.path[:0] = [str(Path(nemoir_python.__file__).parent), str(folder)]
    reached: set[str] = set()
    firsts: dict[str, object] = {}

    def operand(probe: str, is_second: int, value: object) -> object:
        first, firsts[probe] = firsts.get(probe), value
        if is_second and not (type(first) is int and type(value) is int and abs(first - value) > 1):
            reached.add(probe)
        return value

    vars(builtins).update(reached=reached.add, operand=operand)
    derive = hashlib.pbkdf2_hmac
    vars(hashlib)["pbkdf2_hmac"] = lambda name, secret, salt, rounds, dklen: derive(
        name, secret, salt, rounds % 1000 + 1, dklen
    )
    log = probes.open("a")

    def generate(*args: object) -> object:
        compiler.send(args)
        return compiler.recv()

    adapter: Any = import_module("adapter.__main__")
    adapter.Compiler = lambda _: SimpleNamespace(version=str, generate=generate)
    send = adapter.Link.send

    def send_and_log(self: object, **message: object) -> None:
        if message["type"] in ("hello", "done"):
            print(*reached, file=log, flush=True)
            reached.clear()
        send(self, **message)

    adapter.Link.send = send_and_log
    adapter.main(str(folder), "", "")
