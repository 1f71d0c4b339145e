"""A backend in a process of its own, spoken to over its stdin and stdout."""

import os
import selectors
import subprocess
import sys
import time
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from tracemark.backends.base import BackendFault
from tracemark.backends.wire import WireBackend
from tracemark.errors import SetupError

MAX_LINE_BYTES = 32 * 2**20
_MAX_LOG_BYTES = 8000
_GRACE_SECONDS = 2.0
# Leads the backend's process group and ends it once our end of its stdin closes. So nothing
# outlives the harness, even when the harness is killed.
_WATCHDOG = ("/bin/sh", "-c", "read _; kill -9 0")


def process_backend(command: Sequence[str | Path], *, timeout: float | None = None) -> WireBackend:
    """The backend that `command` starts, not yet started. `timeout` is for one case."""
    return WireBackend(lambda: ProcessChannel(command), timeout=timeout)


class ProcessChannel:
    """A `Channel` to a new process. Raises `SetupError` if it cannot start, as on Windows."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> None:
        if sys.platform == "win32":
            raise SetupError(
                "a backend in a process of its own is unsupported on Windows",
                hint="run Tracemark under WSL; the reference needs no process",
            )
        pipe, null = subprocess.PIPE, subprocess.DEVNULL
        self._watchdog = subprocess.Popen(
            _WATCHDOG, stdin=pipe, stdout=null, stderr=null, process_group=0
        )
        try:
            self._process = subprocess.Popen(
                command,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                bufsize=0,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                process_group=self._watchdog.pid,
            )
        except OSError as error:
            self._watchdog.communicate()
            raise SetupError(f"cannot start the backend {command[0]}: {error.strerror}") from None
        self._stdin, self._stdout, self._stderr = (
            cast(IO[bytes], stream)
            for stream in (self._process.stdin, self._process.stdout, self._process.stderr)
        )
        os.set_blocking(self._stdin.fileno(), False)
        self._selector = selectors.DefaultSelector()
        self._selector.register(self._stdout, selectors.EVENT_READ)
        self._selector.register(self._stderr, selectors.EVENT_READ)
        self._unsent = bytearray()
        self._lines: deque[bytes] = deque()
        self._partial = bytearray()
        self._log = b""
        self._ended = False

    def send(self, line: bytes, deadline: float) -> None:
        """What the pipe cannot take now goes out while the next line is awaited."""
        waiting = bool(self._unsent)
        self._unsent += line
        if not waiting:
            self._write()
            if self._unsent:
                self._selector.register(self._stdin, selectors.EVENT_WRITE)

    def receive(self, deadline: float) -> bytes:
        while not self._lines:
            if self._ended:
                raise BackendFault("crash", self._describe_exit())
            if (left := deadline - time.monotonic()) <= 0:
                raise BackendFault("timeout", "it did not finish in time; --timeout sets the limit")
            # A child that inherited the pipes keeps them open after a crash.
            if not self._pump(min(left, 0.2)) and self._process.poll() is not None:
                self._ended = not self._pump(0)
        return self._lines.popleft()

    def log(self) -> str:
        log, self._log = self._log, b""
        return log.decode(errors="replace")

    def close(self, *, gently: bool) -> bytes:
        try:
            with suppress(KeyError):
                self._selector.unregister(self._stdin)
            self._stdin.close()
            deadline = time.monotonic() + _GRACE_SECONDS
            with suppress(BackendFault):
                while gently and not (self._ended or self._lines) and time.monotonic() < deadline:
                    self._pump(0.05)
                    self._ended |= self._process.poll() is not None and not self._pump(0)
                self._pump(0)
        finally:
            self._watchdog.communicate()
            self._process.kill()
            self._process.wait()
            for stream in (self._selector, self._stdout, self._stderr):
                stream.close()
        return self._lines[0] if self._lines else bytes(self._partial)

    def _pump(self, timeout: float) -> bool:
        ready = self._selector.select(timeout)
        for key, _ in ready:
            if key.fileobj is self._stdin:
                self._write()
                if not self._unsent:
                    self._selector.unregister(self._stdin)
            elif not (data := os.read(key.fd, 2**16)):
                self._selector.unregister(key.fileobj)
                self._ended |= key.fileobj is self._stdout
            elif key.fileobj is self._stderr:
                self._log = (self._log + data)[-_MAX_LOG_BYTES:]
            else:
                self._take(data)
        return bool(ready)

    def _write(self) -> None:
        try:
            del self._unsent[: os.write(self._stdin.fileno(), self._unsent)]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            # The crash shows on the reading side, with its exit status.
            self._unsent.clear()

    def _take(self, data: bytes) -> None:
        self._partial += data
        if len(self._partial) > MAX_LINE_BYTES:
            self._partial.clear()
            raise BackendFault("protocol-error", f"it sent a line over {MAX_LINE_BYTES >> 20} MiB")
        if b"\n" in data:
            *lines, self._partial = self._partial.split(b"\n")
            self._lines.extend(bytes(line) for line in lines if line.strip())

    def _describe_exit(self) -> str:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "it closed its stdout"
        return (
            f"it was ended by signal {-status}" if status < 0 else f"it exited with status {status}"
        )
