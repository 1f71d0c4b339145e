"""An agent's policies, run by the workflow runtime's own engine."""

import os
import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any, ClassVar, Final, get_args, get_origin

from tracemark._support.values import Json, JsonObject
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.members import Members
from tracemark.agents.values import exact_data
from tracemark.dsl import compile_policies
from tracemark.errors import MissingCapabilityError, PolicyEvaluationError
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.protocol.exchange import Failure, ToolSpec
from tracemark.reference.expressions import INPUTS, OPTIONS, Scope
from tracemark.reference.paths import TEXT_PATHS, Paths, find_base
from tracemark.reference.policies import Policies
from tracemark.reference.requests import CallTool, Emit
from tracemark.reference.shapes import Shape
from tracemark.reference.tools import BoundTool, Toolbox
from tracemark.runtime.local_paths import LOCAL_PATHS

_WORD = re.compile(r"[A-Za-z_]\w*")
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//.*')
_TYPES = ((bool, "bool"), (int | float, "number"), (PurePath, "path"), (str, "string"))


class Guard:
    """One agent's compiled policies. The fields that they name are read anew for each call."""

    def __init__(self, members: Members, texts: list[Any]) -> None:
        self._agent = members.agent
        label = f"{type(self._agent).__name__}.policies"
        if not all(isinstance(text, str) for text in texts):
            raise AgentDefinitionError(f"{label} must be text; a field needs another name")
        texts = list(dict.fromkeys(texts))
        types = {name: kind for name in _words(*texts) if (kind := _field_type(members, name))}
        types = _base_fields(members) | types
        providers = tuple(members.providers().items())
        self._paths = TEXT_PATHS if members.info.has_mocked_files else LOCAL_PATHS
        self._policies, self._inputs = _compile(
            label, tuple(texts), tuple(types.items()), providers, self._paths
        )

    async def permit(
        self,
        stage: str,
        tool: str,
        capability: str,
        args: JsonObject,
        emit: Emit,
        answer: Callable[[CallTool], Awaitable[Json | Failure]],
    ) -> JsonObject:
        """The arguments that the method must get. Raises unless the call may go ahead.

        `answer` makes the calls that policies require.
        """
        scope: Scope = {INPUTS: self._read_inputs(), OPTIONS: {"base_dir": self._base_dir()}}
        steps = self._policies.permit(stage, _tool(tool, capability), args, scope, emit)
        result: Json | Failure = None
        while True:
            try:
                request = steps.send(result)
            except StopIteration as finished:
                given: JsonObject = finished.value
                return given
            assert isinstance(request, CallTool), "policies ask for nothing but calls"
            result = await answer(request)

    def absolute(self, capability: str, args: JsonObject) -> JsonObject:
        """`args` with their relative paths put under this agent's base, if it has one."""
        base = find_base(self._base_dir(), self._inputs.types, self._read_inputs())
        paths = _tool("", capability).path_params
        return args | {name: self._paths.for_tool(base, str(args[name]), False) for name in paths}

    def _base_dir(self) -> str | None:
        folder = getattr(self._agent, "base_dir", None)
        return os.fspath(folder) if isinstance(folder, str | PurePath) else None

    def _read_inputs(self) -> JsonObject:
        inputs = {name: exact_data(getattr(self._agent, name)) for name in self._inputs.types}
        if type_error := self._inputs.type_error(inputs):
            raise PolicyEvaluationError(f"a field that a policy reads does not fit: {type_error}")
        return inputs


@lru_cache(maxsize=256)
def _words(*texts: str) -> list[str]:
    return sorted(set(_WORD.findall(_STRING_OR_COMMENT.sub(" ", "\n".join(texts)))))


def _base_fields(members: Members) -> dict[str, str]:
    """The fields at which relative paths might start, whether or not a policy names them."""
    stored = (name for name in members.public.field_names() if not members.is_computed(name))
    return {
        name: "path"
        for name in ("cwd", *stored)
        if isinstance(getattr(members.agent, name, None), str | PurePath)
        and (name == "cwd" or _field_type(members, name) == "path")
    }


def _field_type(members: Members, name: str) -> str | None:
    """By its annotation, or else by its value."""
    if name == "policies" or not hasattr(members.agent, name):
        return None
    hint = members.annotation(name)
    if get_origin(hint) in (ClassVar, Final):
        (hint,) = get_args(hint)
    kind = hint if isinstance(hint, type) else type(getattr(members.agent, name))
    return next((type_name for python, type_name in _TYPES if issubclass(kind, python)), None)


@lru_cache(maxsize=256)
def _compile(
    label: str,
    texts: tuple[str, ...],
    types: tuple[tuple[str, str], ...],
    providers: tuple[tuple[str, str], ...],
    paths: Paths,
) -> tuple[Policies, Shape]:
    inputs = dict(types)
    try:
        policies = [policy for text in texts for policy in compile_policies(text, inputs, label)]
        tools = Toolbox(_tool(*provider).spec for provider in providers)
        for policy in policies:
            # Most likely a forgotten decorator, which would leave the method unguarded.
            tools.first(policy.trigger.capability)
        return Policies(policies, inputs, tools, paths), Shape(inputs)
    except WorkflowRejected as refusal:
        raise AgentDefinitionError(str(refusal)) from None
    except MissingCapabilityError as error:
        raise AgentDefinitionError(f"{label}: {error}; mark a method with @capability") from None


@lru_cache(maxsize=256)
def _tool(name: str, capability: str) -> BoundTool:
    return BoundTool(ToolSpec(name, capability, required_params(CATALOG[capability])))
