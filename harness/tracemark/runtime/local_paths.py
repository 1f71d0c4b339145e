"""Which file a path means to a real tool: the local file system decides."""

# `os.path` keeps a path's text as it is, and its tests never raise.
# ruff: noqa: PTH109, PTH111, PTH113, PTH114, PTH117, PTH118, PTH120, PTH121

import os
from functools import lru_cache
from pathlib import PurePath

from tracemark._support.values import Json, JsonObject, show
from tracemark.errors import ToolInvocationError
from tracemark.reference.paths import Base, Paths, UnresolvedPathError
from tracemark.reference.tools import BoundTool

# Linux's PATH_MAX. No file has a longer name, and each part of one costs a system call.
_MAX_LENGTH = 4096


class LocalPaths(Paths):
    """Follows symbolic links, expands `~`, and starts a relative base at the working directory."""

    def same(self, base: Base | None, left: str, right: str) -> bool:
        """Whether two paths mean one file, which need not exist."""
        return _same_file(self._resolve(base, left)[-1], self._resolve(base, right)[-1])

    def contains(self, base: Base | None, folder: str, path: str) -> bool:
        """Whether `path` ends in `folder`."""
        return _holds(self._resolve(base, folder)[-1], self._resolve(base, path)[-1])

    def leads_through(self, base: Base | None, folder: str, path: str) -> bool:
        """Whether `path` ends in `folder`, or passes a link that lies there."""
        outer = self._resolve(base, folder)[-1]
        *links, end = self._resolve(base, path)
        return _holds(outer, end) or any(_holds(outer, os.path.dirname(link)) for link in links)

    def arguments(
        self, base: Base | None, tool: BoundTool, args: JsonObject, guarded: bool
    ) -> JsonObject:
        """`args` with each path as `for_tool` gives it, or `ToolInvocationError`."""

        def place(value: Json) -> Json:
            if isinstance(value, list):
                return [place(item) for item in value]
            return self.for_tool(base, value, guarded) if isinstance(value, str) else value

        try:
            return args | {name: place(args[name]) for name in tool.path_params if name in args}
        except UnresolvedPathError as error:
            raise ToolInvocationError(f"the arguments of {tool.name}: {error}") from None

    def for_tool(self, base: Base | None, path: str, guarded: bool) -> str:
        """`path` from the base. A guarded one is absolute, and holds no link and no `..`."""
        try:
            joined = self.join(base, path)
        except UnresolvedPathError:
            # A policy that compared this path has refused the call already.
            return path
        return self._resolve(base, path)[-1] if guarded else joined

    def is_absolute(self, path: str) -> bool:
        """Whether `path` needs no base."""
        return os.path.isabs(_expand(path))

    def join(self, base: Base | None, path: str) -> str:
        """`path` from the base. An input that names a file is no base."""
        is_guessed = base and base.input not in (None, "cwd") and path != base.folder
        if base and is_guessed and os.path.isfile(_expand(base.folder)):
            base = None
        return _expand(super().join(base, path))

    def _resolve(self, base: Base | None, path: str) -> list[str]:
        """Each link that `path` names on its way, and then where it ends."""
        joined = self.join(base, path)
        if len(joined) > _MAX_LENGTH:
            raise UnresolvedPathError(f"no file can have the path {show(joined)}")
        absolute = joined if os.path.isabs(joined) else os.path.join(os.getcwd(), joined)
        place, *names = _parts(absolute)
        place = os.sep if place == "//" else place
        links = []
        for name in names:
            place = os.path.dirname(place) if name == ".." else place.rstrip(os.sep) + os.sep + name
            if os.path.islink(place):
                links.append(place)
                place = os.path.realpath(place)
        if not links and os.name == "posix":  # Windows also has junctions and short names.
            return [place]
        # At a loop of links `realpath` gives up, and returns the rest unresolved.
        real = os.path.realpath(place)
        if os.path.realpath(real) != real or (links and real != place):
            raise UnresolvedPathError(f"the path {show(path)} leads into a loop of links")
        return [*links, real]


def _expand(path: str) -> str:
    return path if "\0" in path else os.path.expanduser(path)


@lru_cache(maxsize=256)
def _parts(path: str) -> tuple[str, ...]:
    return PurePath(path).parts


def _holds(folder: str, path: str) -> bool:
    outer = _parts(folder)
    start = _parts(path)[: len(outer)]
    return start == outer or _same_file(folder, os.path.join(*start))


def _same_file(left: str, right: str) -> bool:
    """Also under another name: a hard link, or other letter case where the system ignores it."""
    try:
        return os.path.normcase(left) == os.path.normcase(right) or os.path.samefile(left, right)
    except OSError:
        return False


LOCAL_PATHS = LocalPaths()
