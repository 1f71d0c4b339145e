"""Cases that run an agentic method."""

from tracemark.kinds.agent.case import AgentCase
from tracemark.protocol.events import AgentEvent, event_fields
from tracemark.suite.case import Kind

KIND = Kind(
    case=AgentCase,
    feature="agents",
    events=event_fields(AgentEvent),
    errors=(
        "AgentDefinitionError",
        "ArgumentContractError",
        "DriverError",
        "MaxCellsExceededError",
        "MaxDepthExceededError",
        "NotAgenticError",
        "ReturnContractError",
    ),
    runner="tracemark.kinds.agent.runner:agent_runner",
)
