"""Agents: classes whose agentic methods a model carries out by writing cells."""

from tracemark.agents.context import AgentContext, CellRecord
from tracemark.agents.declaration import Agent, agentic, capability
from tracemark.agents.drivers import CompletionDriver, ModelDriver, ScriptedDriver
from tracemark.agents.errors import (
    AgentDefinitionError,
    AgentError,
    ArgumentContractError,
    DriverError,
    MaxCellsExceededError,
    MaxDepthExceededError,
    NotAgenticError,
    ReturnContractError,
    UnboundError,
)
from tracemark.agents.prompt import render_context
from tracemark.agents.runtime import Runtime

__all__ = [
    "Agent",
    "AgentContext",
    "AgentDefinitionError",
    "AgentError",
    "ArgumentContractError",
    "CellRecord",
    "CompletionDriver",
    "DriverError",
    "MaxCellsExceededError",
    "MaxDepthExceededError",
    "ModelDriver",
    "NotAgenticError",
    "ReturnContractError",
    "Runtime",
    "ScriptedDriver",
    "UnboundError",
    "agentic",
    "capability",
    "render_context",
]
