"""Pydantic AI's `Agent`, with default settings."""

from collections.abc import AsyncIterable
from typing import Any

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool, UsageLimits
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

from tracemark_app import App, declare

MODES = [api + way for api in ("chat", "responses", "messages") for way in ("", "-streamed")]


def _model(app: App) -> Any:
    client = {"base_url": app.url, "api_key": app.api_key}
    if app.mode.startswith("messages"):
        return AnthropicModel("claude-sonnet-4-6", provider=AnthropicProvider(**client))
    model = OpenAIChatModel if app.mode.startswith("chat") else OpenAIResponsesModel
    return model("gpt-4.1", provider=OpenAIProvider(**client))


async def _read_events(context: object, events: AsyncIterable[object]) -> None:
    async for _ in events:
        pass


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    output = app.output_model or str
    agent = Agent(
        _model(app),
        tools=app.tools_as(Tool, requires_approval=True),
        output_type=[output, DeferredToolRequests] if app.needs_approval else output,
    )
    options = {
        "event_stream_handler": _read_events if app.mode.endswith("streamed") else None,
        "usage_limits": UsageLimits(request_limit=app.max_steps) if app.max_steps else None,
    }
    result = await agent.run(app.prompt, **options)
    while isinstance(result.output, DeferredToolRequests):
        approvals = {
            call.tool_call_id: app.approve(call.tool_name, call.args_as_dict())
            for call in result.output.approvals
        }
        result = await agent.run(
            message_history=result.all_messages(),
            deferred_tool_results=DeferredToolResults(approvals=approvals),
            **options,
        )
    return result.output
