"""A user's own `Agent` class, which a suite can only pick by a name that pyproject.toml gives."""

import inspect
import sys
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.machinery import PathFinder
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from tracemark._support.exiting import finalize_users_objects
from tracemark._support.settings import find_project, load_settings
from tracemark.agents import Agent
from tracemark.agents.declaration import AGENTIC
from tracemark.errors import InputError, did_you_mean
from tracemark.protocol.job_bodies import JobAgent, JobSignature
from tracemark.suite.origin import Origin

_TABLE = "[tool.tracemark.agents]"


@dataclass(frozen=True)
class UserClass:
    """The class `kind`, which `target` (`MODULE:CLASS`) names in the project at `folder`."""

    kind: type[Agent]
    target: str
    folder: Path

    def outline(self) -> JobAgent:
        """The class's methods as a job lists them: names and limits, without schemas."""
        agent = JobAgent(doc="", fields={}, paths=[], methods=[], agentic=[], policies="")
        for name, _, function in methods_of(self.kind):
            parameters = list(inspect.signature(function).parameters)
            common: JobSignature = {
                "name": name,
                "doc": "",
                "params": [{"name": each, "schema": {}} for each in parameters if each != "self"],
                "returns": {},
            }
            if spec := getattr(function, AGENTIC, None):
                cells, retries = spec.max_cells, spec.max_retries
                agent["agentic"].append(
                    {**common, "max_cells": cells, "max_retries": retries, "fuel": spec.fuel}
                )
            else:
                agent["methods"].append(
                    {
                        **common,
                        "capability": self.kind.__tracemark__.capabilities.get(name),
                        "async": inspect.iscoroutinefunction(function),
                        "inherited": name not in vars(self.kind),
                    }
                )
        return agent

    @cached_property
    def attribute_names(self) -> list[str]:
        """Each name that the class declares or its methods mention, so every likely field."""
        names = set(dir(self.kind))
        for base in self.kind.__mro__:
            names.update(inspect.get_annotations(base))
            for member in filter(inspect.isfunction, vars(base).values()):
                names.update(inspect.unwrap(member).__code__.co_names)
        return sorted(name for name in names if not name.startswith("_"))


def find_class(name: str, origin: Origin) -> UserClass:
    """The class that `name` stands for in the suite's project, or else in the working folder's.

    Imports it. Raises `InputError` at the case's `agent` if there is none.
    """
    known: dict[str, tuple[str, Path]] = {}
    for start in (Path.cwd(), origin.file.absolute().parent):
        if file := find_project(start):
            known |= {key: (to, file.parent) for key, to in load_settings(start).agents.items()}
    if name not in known:
        hint = f'write it there as NAME = "MODULE:CLASS"{"; " * bool(known)}'
        hint += did_you_mean(name, known) if known else ""
        raise origin.error(f"{_TABLE} of pyproject.toml has no {name!r}", "agent", hint=hint)
    target, folder = known[name]
    try:
        return UserClass(import_class(target, folder), target, folder)
    except InputError as error:
        raise origin.error(f"cannot use the agent {name!r}: {error}", "agent") from None


def import_class(target: str, folder: Path) -> type[Agent]:
    """Import `MODULE:CLASS`, from `folder` or its `src` if it is there. Raises `InputError`."""
    places = [str(place) for place in (folder, folder / "src") if place.is_dir()]
    sys.path[:0] = [place for place in places if place not in sys.path]
    finalize_users_objects()
    try:
        found = resolve_name(target)
    except (Exception, SystemExit) as error:  # Importing runs the user's code.
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        raise InputError(
            f"importing {target} raised {type(error).__name__}: {error}{where}"
        ) from None
    package = target.partition(":")[0].partition(".")[0]
    meant = getattr(PathFinder.find_spec(package, places), "origin", None)
    loaded = getattr(sys.modules[package], "__file__", None)
    if meant and not (loaded and Path(meant).samefile(loaded)):
        raise InputError(f"another module named {package} is imported already; rename yours")
    if not (isinstance(found, type) and issubclass(found, Agent)):
        raise InputError(f"{target} is not a subclass of tracemark.Agent")
    if not any(hasattr(function, AGENTIC) for _, _, function in methods_of(found)):
        raise InputError(f"{target} has no @agentic method")
    return found


def methods_of(kind: type[Agent]) -> Iterator[tuple[str, Any, Any]]:
    """The name, declaration and function of each method that the user wrote, own ones first."""
    bases = [base for base in kind.__mro__ if not base.__module__.startswith("pydantic.")]
    for name in dict.fromkeys(name for base in bases for name in vars(base)):
        member = inspect.getattr_static(kind, name)
        function = member.__func__ if isinstance(member, staticmethod | classmethod) else member
        is_method = callable(function) and inspect.isfunction(inspect.unwrap(function))
        if is_method and not name.startswith("__") and not hasattr(_pydantic_base(kind), name):
            yield name, member, function


def _pydantic_base(kind: type) -> type | None:
    """A model's hooks stay machinery when a subclass overrides them."""
    return next((base for base in kind.__mro__ if base.__module__ == "pydantic.main"), None)
