"""What a backend may report of a workflow's run beside its events. A feature declares each part."""

from dataclasses import dataclass, field

from typing_extensions import TypedDict

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.job_bodies import JobBody


class EventId(TypedDict):
    """What the runtime stamps on an event. `timestamp` is in ISO 8601."""

    run_id: Json
    sequence: Json
    timestamp: Json


class ToolContext(TypedDict):
    """What the runtime tells a tool of the run that calls it."""

    workflow_id: Json
    stage: Json
    inputs: Json
    metadata: Json


class RunState(TypedDict):
    """The state in a run's result. `outputs` holds the latest output of each stage."""

    stage: Json
    steps: Json
    outputs: JsonObject


class OfferedTool(TypedDict):
    """A tool as the model is shown it. `parameters` is a JSON Schema."""

    description: str
    parameters: JsonObject


@dataclass(slots=True)
class Details:
    """The reports of one run. None stands for one that did not come."""

    job: JobBody
    # The features of the mode that ran. A report that one of them promises must come.
    declared: frozenset[str]
    # One for each event, and one for each call of a tool.
    event_ids: list[EventId | None] = field(default_factory=list)
    contexts: list[ToolContext | None] = field(default_factory=list)
    # An earlier run of this backend had the same run id.
    repeats_run_id: bool = False
    state: RunState | None = None
    interrupted: bool | None = None
    console: str = ""
