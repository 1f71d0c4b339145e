"""The OpenAI Agents SDK's `Runner`, with default settings."""

from typing import Any

from agents import Agent, OpenAIChatCompletionsModel, OpenAIResponsesModel, Runner, function_tool
from openai import AsyncOpenAI

from tracemark_app import App, declare

MODES = ["chat", "chat-streamed", "responses", "responses-streamed"]


async def _run_until_paused(app: App, agent: Agent, start: object) -> Any:
    options = {"max_turns": app.max_steps} if app.max_steps else {}
    if not app.mode.endswith("streamed"):
        return await Runner.run(agent, start, **options)
    result = Runner.run_streamed(agent, start, **options)
    async for _ in result.stream_events():
        pass
    return result


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    model = OpenAIChatCompletionsModel if app.mode.startswith("chat") else OpenAIResponsesModel
    agent = Agent(
        name="Assistant",
        model=model("gpt-4.1", AsyncOpenAI(base_url=app.url, api_key=app.api_key)),
        tools=app.tools_as(function_tool, needs_approval=True),
        output_type=app.output_model,
    )
    result = await _run_until_paused(app, agent, app.prompt)
    while result.interruptions:
        state = result.to_state()
        for call in result.interruptions:
            (state.approve if app.approve(call.name, call.arguments) else state.reject)(call)
        result = await _run_until_paused(app, agent, state)
    return result.final_output
