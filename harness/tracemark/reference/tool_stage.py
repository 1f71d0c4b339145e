"""A deterministic stage: one call through the policies, and no retry."""

from tracemark._support.values import JsonObject, type_name
from tracemark.errors import DataUnavailableError, StageOutputValidationError
from tracemark.reference.expressions import Scope
from tracemark.reference.program import Exec, Stage
from tracemark.reference.requests import Steps
from tracemark.reference.tool_round import ToolCaller


def run_tool_stage(
    stage: Stage, call: Exec, scope: Scope, call_tool: ToolCaller
) -> Steps[JsonObject]:
    """Make the stage's call, and return its outputs. Any error ends the run."""
    args = {name: value(scope, {}) for name, value in call.args.items()}  # deterministic.arguments
    if type_error := call.tool.params.type_error(args):  # deterministic.arguments-checked
        raise DataUnavailableError(f"stage {stage.id} cannot call {call.tool.name}: {type_error}")

    result = yield from call_tool(call.tool, args)  # deterministic.tool-fails, policy.denial

    declared = stage.outputs.types
    if isinstance(result, dict):  # deterministic.outputs-by-name
        output = {name: result[name] for name in declared if name in result}
    elif len(declared) <= 1:  # deterministic.scalar-result, deterministic.no-outputs
        output = dict.fromkeys(declared, result)
    else:
        raise StageOutputValidationError(
            f"stage {stage.id} needs an object from {call.tool.name}, got {type_name(result)}"
        )
    if type_error := stage.outputs.type_error(output):  # deterministic.bad-result
        raise StageOutputValidationError(f"the result of {call.tool.name}: {type_error}")
    return stage.outputs.with_nulls(output)
