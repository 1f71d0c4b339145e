"""LangChain's `create_agent`, with default settings."""

from typing import Any

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware, ModelCallLimitMiddleware
from langchain.tools import tool
from langchain_anthropic import ChatAnthropic
from langchain_openai import ChatOpenAI
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from tracemark_app import App, declare

MODES = ["chat", "chat-streamed", "messages", "messages-streamed"]


def _model(app: App) -> Any:
    api, _, streamed = app.mode.partition("-")
    client = {"base_url": app.url, "api_key": app.api_key, "streaming": bool(streamed)}
    if api == "messages":
        return ChatAnthropic(model="claude-sonnet-4-6", **client)
    return ChatOpenAI(model="gpt-4.1", **client)


@declare("loops", "approvals", "structured-output", "step-limit", "cancellation", modes=MODES)
async def run(app: App) -> object:
    """Run one case."""
    middleware = []
    if app.max_steps:
        middleware.append(ModelCallLimitMiddleware(run_limit=app.max_steps))
    if app.needs_approval:
        middleware.append(HumanInTheLoopMiddleware(dict.fromkeys(app.needs_approval, True)))
    agent = create_agent(
        _model(app),
        tools=app.tools_as(tool),
        response_format=app.output_model,
        middleware=middleware,
        checkpointer=InMemorySaver() if app.needs_approval else None,
    )
    config = {"configurable": {"thread_id": "1"}}
    state = await agent.ainvoke({"messages": [{"role": "user", "content": app.prompt}]}, config)
    while "__interrupt__" in state:
        decisions = [
            {"type": "approve" if app.approve(call["name"], call["args"]) else "reject"}
            for call in state["__interrupt__"][0].value["action_requests"]
        ]
        state = await agent.ainvoke(Command(resume={"decisions": decisions}), config)
    return state.get("structured_response") if app.output_model else state["messages"][-1].text
