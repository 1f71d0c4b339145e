"""The state machine: one run of a program, as a generator of requests."""

from collections.abc import Mapping

from tracemark._support.values import Json, JsonObject, NotJsonError, to_json
from tracemark.errors import DataUnavailableError, MaxStepsExceededError, NoTransitionMatchedError
from tracemark.reference.expressions import INPUTS, OPTIONS, Scope
from tracemark.reference.model_loop import run_model_loop
from tracemark.reference.options import RunOptions
from tracemark.reference.program import Exec, Program, Stage
from tracemark.reference.requests import Listener, Steps
from tracemark.reference.tool_stage import run_tool_stage
from tracemark.reference.tools import BoundTool


def run_workflow(
    program: Program, inputs: Mapping[str, object], options: RunOptions, emit: Listener
) -> Steps[JsonObject]:
    """Run to an exit stage and return its output (event.run-order).

    An error is emitted and then raised (event.run-failed).
    """

    # The quotes spare each run the building of a generic type.
    def call_tool(tool: BoundTool, args: JsonObject) -> "Steps[Json]":
        return program.policies.call(stage.id, tool, args, scope, emit)  # policy.scope

    if emit:
        emit({"kind": "run_started", "workflow_id": program.id, "entry": program.entry})
    try:
        scope = program.empty_scope.copy()
        scope[INPUTS] = _checked_inputs(program, inputs)
        scope[OPTIONS] = {"base_dir": options.base_dir}
        stage = program.stages[program.entry]  # run.starts-at-entry
        for _ in range(options.max_steps):  # run.step-limit
            context = _resolve_reads(stage, scope) if stage.reads else {}
            if emit:
                emit({"kind": "stage_started", "stage": stage.id})
            if isinstance(stage.work, Exec):  # deterministic.no-model
                result = yield from run_tool_stage(stage, stage.work, scope, call_tool)
                output = stage.outputs.as_output(result)  # transition.empty-array-is-missing
            else:
                answer = yield from run_model_loop(stage.work, context, options, call_tool, emit)
                assert not isinstance(answer, str)
                result = output = answer
            scope[stage.id] = output  # transition.latest-output
            if emit:
                emit({"kind": "stage_completed", "stage": stage.id, "output": output})
            if stage.is_exit:  # run.ends-at-exit, run.result, deterministic.empty-array
                if emit:
                    emit({"kind": "run_completed", "output": result})
                return result
            stage = program.stages[_select_transition(stage, scope, emit)]
        raise MaxStepsExceededError(f"the run needs more than {options.max_steps} steps")
    except Exception as error:
        if emit:
            emit({"kind": "run_failed", "error": type(error).__name__, "message": str(error)})
        raise


def _checked_inputs(program: Program, inputs: Mapping[str, object]) -> JsonObject:
    """input.checked"""
    try:
        declared = {name: to_json(inputs[name]) for name in program.inputs.types if name in inputs}
    except NotJsonError as error:
        raise DataUnavailableError(f"the inputs are not JSON: {error}") from None
    if type_error := program.inputs.type_error(declared):
        raise DataUnavailableError(f"the input {type_error}")
    return declared


def _resolve_reads(stage: Stage, scope: Scope) -> JsonObject:
    """read.required, read.optional, prompt.only-reads"""
    context = {}
    for label, owner, name, optional in stage.reads:
        context[label] = value = scope[owner][name]
        if value is None and not optional:
            raise DataUnavailableError(f"stage {stage.id} needs {label}, which has no value")
    return context


def _select_transition(stage: Stage, scope: Scope, emit: Listener) -> str:
    """transition.first-match, transition.no-match, event.transition"""
    for edge in stage.edges:
        if edge.guard is None or edge.guard(scope, {}) is True:
            if emit:
                emit(
                    {
                        "kind": "transition_selected",
                        "stage": stage.id,
                        "to": edge.to,
                        "reason": edge.reason,
                        "priority": edge.priority,
                    }
                )
            return edge.to
    raise NoTransitionMatchedError(f"no transition of stage {stage.id} matches")
