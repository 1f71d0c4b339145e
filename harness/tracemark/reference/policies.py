"""The one way to a tool: `deny` policies, then `before` policies, then the call."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from tracemark._support.values import Json, JsonObject
from tracemark.errors import PolicyDeniedError, PolicyEvaluationError
from tracemark.ir import models as ir
from tracemark.ir.catalog import CATALOG, CONFIRM
from tracemark.ir.web import SANDBOX
from tracemark.reference.expressions import INPUTS, Compiler, Evaluate, Scope
from tracemark.reference.paths import TEXT_PATHS, Paths, UnresolvedPathError
from tracemark.reference.requests import Listener, Steps
from tracemark.reference.tool_call import call_tool
from tracemark.reference.tools import BoundTool, Toolbox


@dataclass(frozen=True, slots=True)
class _Deny:
    id: str
    condition: Evaluate


@dataclass(frozen=True, slots=True, eq=False)
class _Before:
    id: str
    requires: list[tuple[BoundTool, dict[str, Evaluate]]]


class Policies:
    """Policies prepared once, by the capability that triggers them, in source order.

    `paths` says which file a path means: pass `runtime.local_paths.LOCAL_PATHS` for real tools.
    Raises `MissingCapabilityError` if a required call has no tool.
    """

    def __init__(
        self,
        policies: Iterable[ir.Policy],
        input_types: Mapping[str, str],
        tools: Toolbox,
        paths: Paths = TEXT_PATHS,
    ) -> None:
        self._deny: dict[str, list[_Deny]] = {}
        self._before: dict[str, list[_Before]] = {}
        self._paths, self._base = paths, Compiler({INPUTS: input_types}).base
        for policy in policies:
            # policy.scope, policy.deny.sees
            capability, bind = policy.trigger.capability, policy.trigger.bind
            bound = {name: (arg.name, CATALOG[capability][arg.name]) for name, arg in bind.items()}
            compiler = Compiler({INPUTS: input_types}, bound, paths)
            if policy.condition is not None:
                deny = _Deny(policy.id, compiler.expr(policy.condition))
                self._deny.setdefault(capability, []).append(deny)
            else:
                requires = [
                    (
                        tools.first(call.capability),  # policy.before.tool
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
        emit: Listener,
        running: tuple[_Before, ...] = (),
    ) -> Steps[Json]:
        """Call `tool` if the policies let it, and return its result. Raises as `permit` does."""
        given = args
        if tool.path_params or tool.capability in self._deny or tool.capability in self._before:
            given = yield from self.permit(stage, tool, args, scope, emit, running)
        return (yield from call_tool(stage, tool, args, emit, given))

    def permit(
        self,
        stage: str,
        tool: BoundTool,
        args: JsonObject,
        scope: Scope,
        emit: Listener,
        running: tuple[_Before, ...] = (),
    ) -> Steps[JsonObject]:
        """Apply the policies to a call, whose `args` must already fit the tool's parameters.

        Returns the arguments that the tool must get: their paths mean the files that were judged.
        Raises `PolicyDeniedError`, `PolicyEvaluationError`, or `ToolInvocationError` if a required
        call fails.
        """
        capability = tool.capability
        for deny in self._deny.get(capability, ()):  # policy.deny.order
            try:
                denied, why = deny.condition(scope, args) is True, "its condition holds"
            except UnresolvedPathError as error:
                # path.no-base: this ends the whole condition, so that no `not` can turn it round.
                denied, why = True, str(error)
            if emit:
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
            if denied:  # policy.deny.before-handler
                raise _denial(stage, capability, deny.id, why, emit)
        given = args
        if tool.path_params:
            given = self._paths.arguments(self._base(scope), tool, args, capability in self._deny)

        for before in self._before.get(capability, ()):  # policy.before.order
            if before in running:  # policy.before.no-reentry
                continue
            if emit:
                emit(
                    {
                        "kind": "policy_checked",
                        "stage": stage,
                        "capability": capability,
                        "policy_id": before.id,
                        "policy_kind": "before",
                        "required_capabilities": [
                            needed.capability for needed, _ in before.requires
                        ],
                    }
                )
            for needed, forwarded in before.requires:
                # policy.before.forwards
                passed = {name: value(scope, args) for name, value in forwarded.items()}
                if needed.capability == CONFIRM and not passed:
                    passed["message"] = approval_message(capability, args)
                if wrong := needed.params.type_error(passed):  # policy.evaluation-error
                    raise PolicyEvaluationError(f"`{before.id}` cannot call {needed.name}: {wrong}")
                # policy.before.nested, policy.before.failure
                inside = (*running, before)
                answer = yield from self.call(stage, needed, passed, scope, emit, inside)
                if needed.capability == CONFIRM and answer is not True:  # policy.confirm.only-true
                    raise _denial(stage, capability, before.id, "it was not approved", emit)
        return given


def _denial(
    stage: str, capability: str, policy: str, why: str, emit: Listener
) -> PolicyDeniedError:
    message = f"{capability} is denied by `{policy}`: {why}"
    if emit:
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


def approval_message(capability: str, args: JsonObject) -> str:
    """What a confirmation with no argument asks the user about a call."""
    if capability == SANDBOX:  # policy.sandbox.approval
        return f"Allow {capability} to run this code?\n\n{args['code']}"
    return f"Allow {capability}?"  # policy.confirm.message
