"""A model stage: the model loop, with every call going through the workflow's policies."""

from typing import cast

from tracemark._support.values import Json, JsonObject
from tracemark.reference.expressions import Scope
from tracemark.reference.model_loop import run_model_loop
from tracemark.reference.options import RunOptions
from tracemark.reference.policies import Policies
from tracemark.reference.program import Stage
from tracemark.reference.requests import Emit, Steps
from tracemark.reference.tools import BoundTool


def run_model_stage(
    stage: Stage,
    context: JsonObject,
    options: RunOptions,
    policies: Policies,
    scope: Scope,
    emit: Emit,
) -> Steps[JsonObject]:
    """Run `stage` to a valid output. `context` holds what it reads."""

    def call_tool(tool: BoundTool, args: JsonObject) -> Steps[Json]:
        return policies.call(stage.id, tool, args, scope, emit)

    # A stage always declares outputs, so its answer is never plain text.
    return cast("Steps[JsonObject]", run_model_loop(stage, context, options, call_tool, emit))
