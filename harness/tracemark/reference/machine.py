"""The state machine: one run of a program, as a generator of requests."""

from collections.abc import Mapping

from tracemark._support.values import JsonObject, NotJsonError, to_json
from tracemark.errors import DataUnavailableError, MaxStepsExceededError, NoTransitionMatchedError
from tracemark.reference.expressions import INPUTS, OPTIONS, Scope
from tracemark.reference.model_stage import run_model_stage
from tracemark.reference.options import RunOptions
from tracemark.reference.program import Program, Stage
from tracemark.reference.requests import Emit, Steps
from tracemark.reference.tool_stage import run_tool_stage

_NO_ARGS: JsonObject = {}


def run_workflow(
    program: Program, inputs: Mapping[str, object], options: RunOptions, emit: Emit
) -> Steps[JsonObject]:
    """Run to an exit stage and return its output. An error is emitted and then raised."""
    emit({"kind": "run_started", "workflow_id": program.id, "entry": program.entry})
    try:
        scope = program.empty_scope.copy()
        scope[INPUTS] = _checked_inputs(program, inputs)
        scope[OPTIONS] = {"base_dir": options.base_dir}
        stages, policies = program.stages, program.policies
        stage = stages[program.entry]
        for _ in range(options.max_steps):
            context = _resolve_reads(stage, scope) if stage.reads else _NO_ARGS
            emit({"kind": "stage_started", "stage": stage.id})
            if stage.exec:
                result = yield from run_tool_stage(stage, stage.exec, policies, scope, emit)
                output = stage.outputs.as_output(result)
            else:
                result = output = yield from run_model_stage(
                    stage, context, options, policies, scope, emit
                )
            scope[stage.id] = output
            emit({"kind": "stage_completed", "stage": stage.id, "output": output})
            if stage.is_exit:
                emit({"kind": "run_completed", "output": result})
                return result
            stage = stages[_select_transition(stage, scope, emit)]
        raise MaxStepsExceededError(f"the run needs more than {options.max_steps} steps")
    except Exception as error:
        emit({"kind": "run_failed", "error": type(error).__name__, "message": str(error)})
        raise


def _checked_inputs(program: Program, inputs: Mapping[str, object]) -> JsonObject:
    try:
        declared = {name: to_json(inputs[name]) for name in program.inputs.types if name in inputs}
    except NotJsonError as error:
        raise DataUnavailableError(f"the inputs are not JSON: {error}") from None
    if type_error := program.inputs.type_error(declared):
        raise DataUnavailableError(f"the input {type_error}")
    return declared


def _resolve_reads(stage: Stage, scope: Scope) -> JsonObject:
    context = {}
    for label, owner, name, optional in stage.reads:
        context[label] = value = scope[owner][name]
        if value is None and not optional:
            raise DataUnavailableError(f"stage {stage.id} needs {label}, which has no value")
    return context


def _select_transition(stage: Stage, scope: Scope, emit: Emit) -> str:
    for guard, to, reason, priority in stage.edges:
        if guard is None or guard(scope, _NO_ARGS) is True:
            emit(
                {
                    "kind": "transition_selected",
                    "stage": stage.id,
                    "to": to,
                    "reason": reason,
                    "priority": priority,
                }
            )
            return to
    raise NoTransitionMatchedError(f"no transition of stage {stage.id} matches")
