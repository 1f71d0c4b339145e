"""Microsoft Agent Framework's `Agent`, with default settings."""

from typing import Any

from agent_framework import Agent, Message, tool
from agent_framework.anthropic import AnthropicClient
from agent_framework.openai import OpenAIChatClient, OpenAIChatCompletionClient

from tracemark_app import App, declare

MODES = [api + way for api in ("chat", "responses", "messages") for way in ("", "-streamed")]


def _client(app: App) -> Any:
    options = {
        "base_url": app.url,
        "api_key": app.api_key,
        "function_invocation_configuration": app.max_steps and {"max_iterations": app.max_steps},
    }
    if app.mode.startswith("messages"):
        return AnthropicClient(model="claude-sonnet-4-6", **options)
    client = OpenAIChatCompletionClient if app.mode.startswith("chat") else OpenAIChatClient
    return client(model="gpt-4.1", **options)


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    agent = Agent(
        client=_client(app),
        tools=app.tools_as(tool, approval_mode="always_require"),
        default_options={"response_format": app.output_model} if app.output_model else None,
    )
    session = agent.create_session() if app.needs_approval else None

    async def send(message: object) -> Any:
        if app.mode.endswith("streamed"):
            return await agent.run(message, session=session, stream=True).get_final_response()
        return await agent.run(message, session=session)

    response = await send(app.prompt)
    while response.user_input_requests:
        answers = [
            asked.to_function_approval_response(
                app.approve(asked.function_call.name, asked.function_call.parse_arguments() or {})
            )
            for asked in response.user_input_requests
        ]
        response = await send(Message("user", answers))
    return response.value if app.output_model else response.text
