"""Pydantic AI's `Agent`, with default settings."""

from collections.abc import AsyncIterable

from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, Tool, UsageLimits
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.openai import OpenAIProvider

from tracemark_app import App, declare

MODES = ["chat", "chat-streamed", "responses", "responses-streamed"]


async def _read_events(context: object, events: AsyncIterable[object]) -> None:
    async for _ in events:
        pass


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    model = OpenAIChatModel if app.mode.startswith("chat") else OpenAIResponsesModel
    output = app.output_model or str
    agent = Agent(
        model("gpt-4.1", provider=OpenAIProvider(base_url=app.url, api_key=app.api_key)),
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
