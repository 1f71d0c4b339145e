"""The one way to a tool: `deny` policies, then `before` policies, then the call."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import orjson

from tracemark._support.values import Json, JsonObject
from tracemark.errors import PolicyDeniedError, PolicyEvaluationError, ToolInvocationError
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM
from tracemark.ir.web import SANDBOX
from tracemark.protocol.events import Event
from tracemark.protocol.exchange import Failure
from tracemark.reference.expressions import INPUTS, Compiler, Evaluate, Scope
from tracemark.reference.requests import CallTool, Emit, Steps
from tracemark.reference.tools import BoundTool, Toolbox

_PREVIEW_LENGTH = 200


@dataclass(frozen=True, slots=True)
class _Deny:
    id: str
    condition: Evaluate


@dataclass(frozen=True, slots=True, eq=False)
class _Before:
    id: str
    requires: list[tuple[BoundTool, dict[str, Evaluate]]]


class Policies:
    """Policies prepared once, by the capability that triggers them, in source order."""

    def __init__(
        self, policies: Iterable[ir.Policy], input_types: Mapping[str, str], tools: Toolbox
    ) -> None:
        self._deny: dict[str, list[_Deny]] = {}
        self._before: dict[str, list[_Before]] = {}
        for policy in policies:
            capability, bind = policy.trigger.capability, policy.trigger.bind
            bound = {name: (arg.name, CATALOG[capability][arg.name]) for name, arg in bind.items()}
            compiler = Compiler({INPUTS: input_types}, bound)
            if policy.condition is not None:
                deny = _Deny(policy.id, compiler.expr(policy.condition))
                self._deny.setdefault(capability, []).append(deny)
            else:
                requires = [
                    (
                        tools.first(call.capability),
                        {n: compiler.expr(a) for n, a in call.args.items()},
                    )
                    for call in policy.requires or ()
                ]
                self._before.setdefault(capability, []).append(_Before(policy.id, requires))

    def call(
        self,
        stage: str,
        tool: BoundTool,
        args: JsonObject,
        scope: Scope,
        emit: Emit,
        running: tuple[_Before, ...] = (),
    ) -> Steps[Json]:
        """Call `tool` if the policies let it. `args` must already fit its parameters."""
        capability = tool.capability
        for deny in self._deny.get(capability, ()):
            denied = deny.condition(scope, args) is True
            emit(
                {
                    "kind": "policy_checked",
                    "stage": stage,
                    "capability": capability,
                    "policy_id": deny.id,
                    "policy_kind": "deny",
                    "denied": denied,
                }
            )
            if denied:
                raise _denial(stage, capability, deny.id, "its condition holds", emit)

        for before in self._before.get(capability, ()):
            if before in running:
                continue
            emit(
                {
                    "kind": "policy_checked",
                    "stage": stage,
                    "capability": capability,
                    "policy_id": before.id,
                    "policy_kind": "before",
                    "required_capabilities": [needed.capability for needed, _ in before.requires],
                }
            )
            for needed, forwarded in before.requires:
                given = {name: value(scope, args) for name, value in forwarded.items()}
                if needed.capability == CONFIRM and not given:
                    given["message"] = _approval_message(capability, args)
                if type_error := needed.params.type_error(given):
                    raise PolicyEvaluationError(
                        f"`{before.id}` cannot call {needed.name}: {type_error}"
                    )
                answer = yield from self.call(stage, needed, given, scope, emit, (*running, before))
                if needed.capability == CONFIRM and answer is not True:
                    raise _denial(stage, capability, before.id, "it was not approved", emit)

        emit(_call_event("tool_call_started", stage, tool, "args", args))
        result = yield CallTool(stage, tool.name, args)
        if type(result) is Failure:
            emit(_call_event("tool_call_failed", stage, tool, "message", result.message))
            raise ToolInvocationError(f"{tool.name} failed: {result.message}") from result.cause
        preview = result if type(result) is str else orjson.dumps(result).decode()
        emit(_call_event("tool_call_completed", stage, tool, "preview", preview[:_PREVIEW_LENGTH]))
        return result


def _call_event(kind: str, stage: str, tool: BoundTool, key: str, value: Json) -> Event:
    return {
        "kind": kind,
        "stage": stage,
        "capability": tool.capability,
        "tool": tool.name,
        key: value,
    }


def _denial(stage: str, capability: str, policy: str, why: str, emit: Emit) -> PolicyDeniedError:
    message = f"{capability} is denied by `{policy}`: {why}"
    emit(
        {
            "kind": "policy_denied",
            "stage": stage,
            "capability": capability,
            "policy_id": policy,
            "message": message,
        }
    )
    return PolicyDeniedError(message)


def _approval_message(capability: str, args: JsonObject) -> str:
    if capability == SANDBOX:
        return f"Allow {capability} to run this code?\n\n{args['code']}"
    return f"Allow {capability}?"
