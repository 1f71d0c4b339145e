"""Which file a path means. This is the rule for mocked tools: POSIX text, and no file system.

Clauses: `path.*`. `runtime.local_paths` overrides it for real tools.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass

from tracemark._support.values import JsonObject, show
from tracemark.reference.tools import BoundTool


class UnresolvedPathError(ValueError):
    """Nothing says which file a path means."""


@dataclass(frozen=True, slots=True)
class Base:
    """The folder at which relative paths start, and the name of the input that gave it."""

    folder: str
    input: str | None = None


def find_base(option: object, types: Mapping[str, str], inputs: JsonObject) -> Base | None:
    """The option `base_dir`, else the input `cwd`, else the only path input (path.base)."""
    if isinstance(option, str):
        return Base(option)
    if types.get("cwd") in ("path", "string"):
        return Base(str(inputs["cwd"]), "cwd")
    match [name for name, kind in types.items() if kind == "path"]:
        case [only]:
            return Base(str(inputs[only]), only)
    return None


class Paths:
    """Compares paths for policies and guards, and says what path a tool gets.

    Each method raises `UnresolvedPathError` rather than guess.
    """

    def same(self, base: Base | None, left: str, right: str) -> bool:
        """Whether two paths mean one file (path.eq)."""
        first, second = self._names(base, left, right)
        return first == second

    def contains(self, base: Base | None, folder: str, path: str) -> bool:
        """Whether `path` means `folder` or a file below it (path.contains)."""
        outer, inner = self._names(base, folder, path)
        return inner[: len(outer)] == outer

    def leads_through(self, base: Base | None, folder: str, path: str) -> bool:
        """Whether `folder` contains `path`, or a symbolic link that `path` passes."""
        return self.contains(base, folder, path)

    def arguments(
        self, base: Base | None, tool: BoundTool, args: JsonObject, guarded: bool
    ) -> JsonObject:
        """`args` with each path as `for_tool` gives it, or `ToolInvocationError`."""
        return args

    def for_tool(self, base: Base | None, path: str, guarded: bool) -> str:
        """The argument that a tool gets. `guarded` says that a policy has judged it.

        A mock gets the path as it was written (path.values).
        """
        return path

    def is_absolute(self, path: str) -> bool:
        """Whether `path` needs no base."""
        return path.startswith("/")

    def join(self, base: Base | None, path: str) -> str:
        """`path` from the base, if it is relative (path.relative, path.no-base)."""
        if self.is_absolute(path):
            joined = path
        elif base is None:
            raise UnresolvedPathError(
                f"the path {show(path)} is relative, and there is no base for it; "
                "use an absolute path, or set `base_dir` or an input `cwd`"
            )
        else:
            # The base is often passed on as an argument, and does not lie under itself.
            joined = path if path == base.folder else posixpath.join(base.folder, path)
        if "\0" in joined:  # path.ambiguous
            raise UnresolvedPathError(f"the path {show(joined)} holds a NUL character")
        return joined

    def check_input(self, base: Base | None, name: str, path: str) -> None:
        """Refuse a relative input beside a relative base: it may be meant from either place."""
        if base is None or base.input in (None, name) or self.is_absolute(path):
            return
        if not self.is_absolute(base.folder) and posixpath.normpath(base.folder) != ".":
            raise UnresolvedPathError(
                f"the inputs {base.input} and {name} are both relative, so {name} may or may not "
                f"start at {base.input}; make one of them absolute"
            )

    def _names(self, base: Base | None, left: str, right: str) -> tuple[list[str], list[str]]:
        (start, first), (other_start, second) = self._split(base, left), self._split(base, right)
        if start != other_start:
            # path.no-process-directory
            raise UnresolvedPathError(
                f"how {show(left)} and {show(right)} relate depends on the working directory; "
                "give an absolute base"
            )
        return first, second

    def _split(self, base: Base | None, path: str) -> tuple[int | None, list[str]]:
        """Where the path starts, and its parts (path.resolved).

        It starts at the root (None), or some levels above the working directory.
        """
        joined = self.join(base, path)
        if path.startswith("~") or joined.startswith("~"):
            raise UnresolvedPathError(f"{show(path)} may start at a home folder; spell it out")
        parts = posixpath.normpath(joined).split("/")
        names = [part for part in parts if part not in ("", ".")]
        return None if joined.startswith("/") else parts.count(".."), names


TEXT_PATHS = Paths()
