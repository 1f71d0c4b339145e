"""A call that the policies have let through, and its events."""

from tracemark._support.values import Json, JsonObject, compact
from tracemark.errors import ToolInvocationError
from tracemark.protocol.exchange import Failure
from tracemark.reference.requests import CallTool, Listener, Steps
from tracemark.reference.tools import BoundTool

_PREVIEW_LENGTH = 200


def call_tool(
    stage: str, tool: BoundTool, args: JsonObject, emit: Listener, given: JsonObject | None = None
) -> Steps[Json]:
    """Call `tool` and return its result, or raise `ToolInvocationError`.

    The event shows `args` as they were written. The tool gets `given`, if that differs.
    """
    # event.tool-call, event.preview
    name, capability = tool.name, tool.capability
    if emit:
        emit(
            {
                "kind": "tool_call_started",
                "stage": stage,
                "capability": capability,
                "tool": name,
                "args": args,
            }
        )
    result: Json | Failure = yield CallTool(stage, name, given or args)
    if isinstance(result, Failure):
        if emit:
            emit(
                {
                    "kind": "tool_call_failed",
                    "stage": stage,
                    "capability": capability,
                    "tool": name,
                    "message": result.message,
                }
            )
        raise ToolInvocationError(f"{name} failed: {result.message}") from result.cause
    if emit:
        emit(
            {
                "kind": "tool_call_completed",
                "stage": stage,
                "capability": capability,
                "tool": name,
                "preview": (result if isinstance(result, str) else compact(result))[
                    :_PREVIEW_LENGTH
                ],
            }
        )
    return result
