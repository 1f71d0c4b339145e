"""Cells at a terminal: showing outcomes, and a REPL."""

import contextlib
import io
import json
import re
import sys

from tracemark._support.values import printable
from tracemark.cells.errors import CellVMError
from tracemark.cells.vm import CellVM

_PIECES = re.compile(
    r""" "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | (?:\#|//)[^\n]* | /\*.*?\*/
       | (?P<unclosed>["']|/\*) | (?P<opening>[(\[{]) | (?P<closing>[)\]}]) """,
    re.S | re.X,
)
_UNSAFE_IN_JSON = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def run_and_show(vm: CellVM, source: str, fuel: int | None, origin: object = None) -> bool:
    """Run a cell and show how it went. False if it ended in an error."""
    try:
        outcome = vm.run(source, fuel)
    except CellVMError as error:
        return _complain(str(error), origin)
    for line in outcome.prints:
        _show("\t".join(map(printable, line.split("\t"))))
    if outcome.kind == "error":
        return _complain(outcome.message or "", origin)
    if outcome.value is not None or outcome.kind == "signal":
        text = json.dumps(outcome.value, ensure_ascii=False)
        _show(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
    return True


def repl(vm: CellVM, fuel: int | None) -> bool:
    """Run cells from standard input until it ends. False if a piped cell ended in an error."""
    interactive = sys.stdin.isatty()
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape", newline=None)
    if not interactive:
        results = [run_and_show(vm, source, fuel) for source in iter(_read_cell, None)]
        return all(results)
    with contextlib.suppress(ImportError):  # Windows has none.
        import readline  # noqa: F401  (importing it gives `input` editing and history)
    while True:
        with contextlib.suppress(KeyboardInterrupt):
            while (source := _read_cell(">>> ", "... ")) is not None:
                run_and_show(vm, source, fuel)
            print()
            return True
        print()


def _read_cell(prompt: str = "", more_prompt: str = "") -> str | None:
    """Lines up to one that leaves no bracket, string or comment open."""
    lines: list[str] = []
    depth, unclosed = 0, ""
    with contextlib.suppress(EOFError):
        while not lines or depth > 0 or unclosed:
            lines.append(input(more_prompt if lines else prompt))
            text, unclosed = f"{unclosed}{lines[-1]}\n", ""
            for piece in _PIECES.finditer(text):
                if piece.lastgroup == "unclosed":
                    unclosed = piece[0]
                    break
                depth += (piece.lastgroup == "opening") - (piece.lastgroup == "closing")
    return "\n".join(lines) if lines else None


def _show(text: str) -> None:
    # As bytes, so that the text is UTF-8 whatever the locale.
    sys.stdout.buffer.write(text.encode() + b"\n")
    sys.stdout.buffer.flush()


def _complain(message: str, origin: object) -> bool:
    print(
        printable(f"error: {origin}: {message}" if origin else f"error: {message}"), file=sys.stderr
    )
    return False
