"""A call that the policies have let through, and its events."""

from pydantic_core import to_json

from tracemark._support.values import Json, JsonObject
from tracemark.errors import ToolInvocationError
from tracemark.protocol.exchange import Failure
from tracemark.reference.requests import CallTool, Emit, Steps
from tracemark.reference.tools import BoundTool

_PREVIEW_LENGTH = 200


def call_tool(
    stage: str, tool: BoundTool, args: JsonObject, emit: Emit, given: JsonObject | None = None
) -> Steps[Json]:
    """Call `tool` and return its result, or raise `ToolInvocationError`.

    The event shows `args` as they were written. The tool gets `given`, if that differs.
    """
    name, capability = tool.name, tool.capability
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
    preview = result if isinstance(result, str) else to_json(result).decode()
    emit(
        {
            "kind": "tool_call_completed",
            "stage": stage,
            "capability": capability,
            "tool": name,
            "preview": preview[:_PREVIEW_LENGTH],
        }
    )
    return result
