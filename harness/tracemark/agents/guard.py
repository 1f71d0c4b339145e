"""An agent's policies, run by the workflow runtime's own engine."""

import re
from collections.abc import Awaitable, Callable
from functools import lru_cache
from pathlib import PurePath
from typing import Any, ClassVar, Final, get_args, get_origin

import orjson

from tracemark._support.values import Json, JsonObject
from tracemark.agents.errors import AgentDefinitionError
from tracemark.agents.members import Members
from tracemark.cells.data import encode
from tracemark.dsl import compile_policies
from tracemark.errors import MissingCapabilityError, PolicyEvaluationError
from tracemark.ir.catalog import CATALOG, required_params
from tracemark.ir.diagnostics import WorkflowRejected
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure, ToolSpec
from tracemark.reference.expressions import INPUTS
from tracemark.reference.policies import Policies
from tracemark.reference.requests import CallTool, Emit
from tracemark.reference.shapes import Shape
from tracemark.reference.tools import BoundTool, Toolbox

_WORD = re.compile(r"[A-Za-z_]\w*")
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|//.*')
_TYPES = ((bool, "bool"), (int | float, "number"), (PurePath, "path"), (str, "string"))


class Guard:
    """A policy may name the agent's fields. They are read anew for each call."""

    def __init__(self, members: Members, texts: list[Any]) -> None:
        self._agent = members.agent
        label = f"{type(self._agent).__name__}.policies"
        if not all(isinstance(text, str) for text in texts):
            raise AgentDefinitionError(f"{label} must be text; a field needs another name")
        texts = list(dict.fromkeys(texts))
        types = {name: kind for name in _words(*texts) if (kind := _field_type(members, name))}
        providers = tuple(members.providers().items())
        self._policies, self._inputs = _compile(
            label, tuple(texts), tuple(types.items()), providers
        )

    async def permit(
        self,
        stage: str,
        tool: str,
        capability: str,
        args: JsonObject,
        emit: Emit,
        answer: Callable[[CallTool], Awaitable[Json | Failure]],
    ) -> None:
        """Return only if the call may go ahead. `answer` makes the calls that policies require."""

        def emit_all_but_the_call(event: Event) -> None:
            if event.get("args") is not args:
                emit(event)

        scope = {INPUTS: self._read_inputs()}
        bound = _tool(tool, capability)
        steps = self._policies.call(stage, bound, args, scope, emit_all_but_the_call)
        request = next(steps)
        while isinstance(request, CallTool) and request.args is not args:
            request = steps.send(await answer(request))

    def _read_inputs(self) -> JsonObject:
        inputs: JsonObject = orjson.loads(
            encode({name: getattr(self._agent, name) for name in self._inputs.types})
        )
        if type_error := self._inputs.type_error(inputs):
            raise PolicyEvaluationError(f"a field that a policy reads does not fit: {type_error}")
        return inputs


@lru_cache(maxsize=256)
def _words(*texts: str) -> list[str]:
    return sorted(set(_WORD.findall(_STRING_OR_COMMENT.sub(" ", "\n".join(texts)))))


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
) -> tuple[Policies, Shape]:
    inputs = dict(types)
    try:
        policies = [policy for text in texts for policy in compile_policies(text, inputs, label)]
        tools = Toolbox(_tool(*provider).spec for provider in providers)
        for policy in policies:
            # Most likely a forgotten decorator, which would leave the method unguarded.
            tools.first(policy.trigger.capability)
        return Policies(policies, inputs, tools), Shape(inputs)
    except WorkflowRejected as refusal:
        raise AgentDefinitionError(str(refusal)) from None
    except MissingCapabilityError as error:
        raise AgentDefinitionError(f"{label}: {error}; mark a method with @capability") from None


@lru_cache(maxsize=256)
def _tool(name: str, capability: str) -> BoundTool:
    return BoundTool(ToolSpec(name, capability, required_params(CATALOG[capability])))
