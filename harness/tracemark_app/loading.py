"""Importing the function that `app:MODULE:FUNCTION` names."""

import sys
import traceback
from collections.abc import Callable
from difflib import get_close_matches
from importlib import import_module
from inspect import signature
from pathlib import Path
from typing import Any


class LoadError(Exception):
    """The app cannot be loaded. The message says where and why."""


def load_function(target: str) -> Callable[..., Any]:
    """The function of `MODULE:FUNCTION` or `FILE.py:FUNCTION`. Raises `LoadError`."""
    source, _, name = target.rpartition(":")
    folder, module_name = Path.cwd(), source
    if source.endswith(".py"):
        file = Path(source).resolve()
        if not file.is_file():
            raise LoadError(f"there is no file {file}")
        folder, module_name = file.parent, file.stem
    sys.path.insert(0, str(folder))
    try:
        module = import_module(module_name)
    except (Exception, SystemExit) as error:
        if isinstance(error, ModuleNotFoundError) and f"{source}.".startswith(f"{error.name}."):
            raise LoadError(f"no module {source} is in {folder} or installed") from None
        raise LoadError(f"{type(error).__name__}: {error}{place_of(error, folder)}") from None
    function: Callable[..., Any] | None = getattr(module, name, None)
    if not callable(function):
        close = get_close_matches(name, dir(module), n=1) if function is None else []
        hint = f"; did you mean {close[0]!r}?" if close else ""
        raise LoadError(f"{getattr(module, '__file__', source)} has no function {name!r}{hint}")
    try:
        signature(function).bind(None)
    except TypeError:
        raise LoadError(f"{name} must take one argument, the app object") from None
    return function


def place_of(error: BaseException, folder: Path) -> str:
    """` (at FILE:LINE)` for the innermost frame in the user's own `folder`, if there is one."""
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        file = Path(frame.filename)
        is_library = "site-packages" in file.parts or file.parent == Path(__file__).parent
        if file.is_relative_to(folder) and not is_library:
            return f" (at {file}:{frame.lineno})"
    return ""
