"""A deterministic stage: one call through the policies, and no retry."""

from tracemark._support.values import JsonObject, type_name
from tracemark.errors import DataUnavailableError, StageOutputValidationError
from tracemark.reference.expressions import Scope
from tracemark.reference.policies import Policies
from tracemark.reference.program import Exec, Stage
from tracemark.reference.requests import Emit, Steps


def run_tool_stage(
    stage: Stage, call: Exec, policies: Policies, scope: Scope, emit: Emit
) -> Steps[JsonObject]:
    args = {name: value(scope, {}) for name, value in call.args.items()}
    if type_error := call.tool.params.type_error(args):
        raise DataUnavailableError(f"stage {stage.id} cannot call {call.tool.name}: {type_error}")

    result = yield from policies.call(stage.id, call.tool, args, scope, emit)

    declared = stage.outputs.types
    if type(result) is dict:
        output = {name: result[name] for name in declared if name in result}
    elif len(declared) <= 1:
        output = dict.fromkeys(declared, result)
    else:
        raise StageOutputValidationError(
            f"stage {stage.id} needs an object from {call.tool.name}, got {type_name(result)}"
        )
    if type_error := stage.outputs.type_error(output):
        raise StageOutputValidationError(f"the result of {call.tool.name}: {type_error}")
    return stage.outputs.with_nulls(output)
