"""The events of a run, each a flat JSON object with a `kind`.

A backend may leave a field out, and then fails the cases that expect it. `message` and `preview`
are wording, which no comparison looks at.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal, Required, TypeAlias, get_args

from typing_extensions import TypedDict

from tracemark._support.values import Json
from tracemark.protocol.session_events import SessionEvent


class _Placed(TypedDict, total=False):
    # The workflow's stage, or the agentic method.
    stage: str
    # The number of the agentic call.
    call: int


class RunStarted(TypedDict, total=False):
    """The first event of a workflow's run."""

    kind: Required[Literal["run_started"]]
    workflow_id: str
    entry: str


class StageStarted(TypedDict, total=False):
    """A stage's reads are resolved."""

    kind: Required[Literal["stage_started"]]
    stage: str


class ModelDelta(TypedDict, total=False):
    """A piece of a streamed reply came."""

    kind: Required[Literal["model_delta"]]
    stage: str
    channel: str
    text: str


class ModelCompleted(TypedDict, total=False):
    """A reply came, valid or not."""

    kind: Required[Literal["model_completed"]]
    stage: str


class ModelRetry(TypedDict, total=False):
    """The model is told of an error and asked again."""

    kind: Required[Literal["model_retry"]]
    stage: str
    category: str
    attempt: int
    max_retries: int | None
    message: str


class PolicyChecked(_Placed, total=False):
    """A policy is applied. A `deny` has `denied`, a `before` has `required_capabilities`."""

    kind: Required[Literal["policy_checked"]]
    capability: str
    policy_id: str
    policy_kind: str
    denied: bool
    required_capabilities: list[str]


class PolicyDenied(_Placed, total=False):
    """A `deny` held, or a confirmation was refused."""

    kind: Required[Literal["policy_denied"]]
    capability: str
    policy_id: str
    message: str


class _OfCall(_Placed, total=False):
    capability: str | None
    tool: str


class ToolCallStarted(_OfCall, total=False):
    """The policies have let a call through."""

    kind: Required[Literal["tool_call_started"]]
    args: Json


class ToolCallCompleted(_OfCall, total=False):
    """The tool answered."""

    kind: Required[Literal["tool_call_completed"]]
    preview: str | None


class ToolCallFailed(_OfCall, total=False):
    """The tool raised."""

    kind: Required[Literal["tool_call_failed"]]
    message: str


class StageCompleted(TypedDict, total=False):
    """A stage's output is valid."""

    kind: Required[Literal["stage_completed"]]
    stage: str
    output: Json


class TransitionSelected(TypedDict, total=False):
    """A guard held."""

    kind: Required[Literal["transition_selected"]]
    stage: str
    to: str
    reason: str
    priority: int


class RunCompleted(TypedDict, total=False):
    """The last event of a run that gave an output."""

    kind: Required[Literal["run_completed"]]
    output: Json


class RunFailed(TypedDict, total=False):
    """The last event of a run that raised. `error` is the class."""

    kind: Required[Literal["run_failed"]]
    error: str
    message: str


class FieldRead(_Placed, total=False):
    """A cell read a field of its host."""

    kind: Required[Literal["field_read"]]
    field: str
    preview: str


class HostRefused(_Placed, total=False):
    """The host refused a cell's read or call."""

    kind: Required[Literal["host_refused"]]
    name: str
    message: str


class CellStarted(_Placed, total=False):
    """An agent's cell is about to run."""

    kind: Required[Literal["cell_started"]]
    cell: int
    code: str


class CellCompleted(_Placed, total=False):
    """A cell ended. An `error` has a `message`, and any other outcome a `value`."""

    kind: Required[Literal["cell_completed"]]
    cell: int
    outcome: str
    value: Json
    prints: Sequence[str]
    message: str
    line: int
    column: int
    fuel: int | None


class AgentStarted(_Placed, total=False):
    """An agentic method was called, from within the call `parent` if there is one."""

    kind: Required[Literal["agent_started"]]
    parent: int | None
    args: Json


class ContractViolated(_Placed, total=False):
    """A cell returned a value that does not fit the method's return type."""

    kind: Required[Literal["contract_violated"]]
    attempt: int
    max_retries: int
    message: str


class AgentCompleted(_Placed, total=False):
    """An agentic method returned."""

    kind: Required[Literal["agent_completed"]]
    output: Json


class AgentFailed(_Placed, total=False):
    """An agentic method raised. `error` is the class."""

    kind: Required[Literal["agent_failed"]]
    error: str
    message: str


CallEvent: TypeAlias = ToolCallStarted | ToolCallCompleted | ToolCallFailed
PolicyEvent: TypeAlias = PolicyChecked | PolicyDenied
ModelEvent: TypeAlias = ModelDelta | ModelCompleted | ModelRetry
WorkflowEvent: TypeAlias = (
    RunStarted
    | StageStarted
    | ModelEvent
    | PolicyEvent
    | CallEvent
    | StageCompleted
    | TransitionSelected
    | RunCompleted
    | RunFailed
)
CellEvent: TypeAlias = FieldRead | HostRefused | CallEvent | CellCompleted
AgentEvent: TypeAlias = (
    CellEvent
    | PolicyEvent
    | AgentStarted
    | CellStarted
    | ContractViolated
    | AgentCompleted
    | AgentFailed
)
Event: TypeAlias = WorkflowEvent | AgentEvent | SessionEvent
# The names of each kind's fields, apart from `kind`.
EventFields: TypeAlias = Mapping[str, Sequence[str]]


def event_fields(events: object, *, without: Collection[str] = ()) -> EventFields:
    """The fields of each kind in the union `events`, less those named in `without`."""
    return {
        kind: [name for name in event.__annotations__ if name != "kind" and name not in without]
        for event in get_args(events)
        for kind in get_args(get_args(event.__annotations__["kind"])[0])
    }
