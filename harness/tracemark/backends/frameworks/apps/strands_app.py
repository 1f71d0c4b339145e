"""The Strands Agents SDK's `Agent`, with default settings."""

from typing import Any

from strands import Agent, tool
from strands.models.anthropic import AnthropicModel
from strands.models.openai import OpenAIModel
from strands.models.openai_responses import OpenAIResponsesModel
from strands.vended_interventions.hitl import HumanInTheLoop

from tracemark_app import App, declare

# It always streams Responses and Messages.
MODES = ["chat", "chat-streamed", "responses-streamed", "messages-streamed"]


def _model(app: App) -> Any:
    client = {"base_url": app.url, "api_key": app.api_key}
    if app.mode.startswith("messages"):
        return AnthropicModel(client_args=client, model_id="claude-sonnet-4-6", max_tokens=1024)
    if app.mode.startswith("responses"):
        return OpenAIResponsesModel(client_args=client, model_id="gpt-4.1")
    return OpenAIModel(client_args=client, model_id="gpt-4.1", stream=app.mode != "chat")


def _answer(app: App, question: str) -> bool:
    """The person reads `Approve "TOOL"?`, and then `Input: ARGUMENTS`."""
    return app.approve(question.split('"')[1], question.partition("Input: ")[2])


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    free = ["*", *(f"!{name}" for name in app.needs_approval)]
    agent = Agent(
        model=_model(app),
        tools=app.tools_as(tool),
        structured_output_model=app.output_model,
        interventions=[HumanInTheLoop(allowed_tools=free)] if app.needs_approval else None,
        callback_handler=None,
    )
    limits = {"turns": app.max_steps} if app.max_steps else None
    result = await agent.invoke_async(app.prompt, limits=limits)
    while result.stop_reason == "interrupt":
        answers = [
            {"interruptResponse": {"interruptId": asked.id, "response": _answer(app, asked.reason)}}
            for asked in result.interrupts
        ]
        result = await agent.invoke_async(answers, limits=limits)
    return result.structured_output if app.output_model else str(result).removesuffix("\n")
