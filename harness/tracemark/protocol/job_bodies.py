"""The body of each kind of job: all that a backend learns of a case."""

from typing import Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

from tracemark._support.values import Json, JsonObject
from tracemark.protocol.exchange import ActionProtocol


class JobOptions(TypedDict, total=False):
    """Only the options that the case sets, so that the runtime's own defaults are judged."""

    max_steps: int
    max_model_retries: int
    max_tool_rounds: int | None
    protocol: ActionProtocol
    constrained_decoding: bool | dict[str, bool]
    base_dir: str
    temperature: float
    max_tokens: int
    frequency_penalty: float
    presence_penalty: float


class JobToolFunction(TypedDict):
    """With the feature `typed-tools`: how a mock's function is wrong, and what it declares."""

    flaw: Literal["not-async", "no-context", "untyped"] | None
    returns: dict[str, str] | None
    returns_as: Literal["argument", "typed-dict", "dataclass"] | None


class JobTool(TypedDict):
    """A mock. `params` maps names to types such as `string` or `json?`."""

    name: str
    capability: str
    params: dict[str, str]
    description: str
    signature: NotRequired[JobToolFunction]


class JobAdapters(TypedDict):
    """The name of the model adapter for each stage."""

    default: str
    stages: dict[str, str]


class WorkflowText(TypedDict):
    """A workflow as `source`, `visual` or `ir`, with the target whose checks apply."""

    source: NotRequired[str]
    visual: NotRequired[Json]
    ir: NotRequired[Json]
    target: NotRequired[Literal["python", "web"]]


class JobProvider(TypedDict):
    """Build the runtime's own adapter for `provider_url`, with these `settings` of the model."""

    settings: JsonObject
    given_as: Literal["mapping", "spec", "name", "adapter"]
    # The setting, or in capitals the variable, that holds the URL and the one that holds the key.
    url_as: str
    key_as: str
    environment: dict[str, str]
    more_messages: list[JsonObject]
    run_reasoning: Literal["none", "raw"] | None


class JobHostCode(TypedDict):
    """What a user's own code does around the runtime. docs/runtimes.md describes each choice."""

    model: Literal["missing", "unfinished", "discreet", "thinking"] | None
    run_reasoning: Literal["none", "raw"] | None
    own_executor: bool
    slow_sink: bool


class JobCodeLimits(TypedDict, total=False):
    """The limits of the tools that run code."""

    timeout_ms: int
    max_code_bytes: int
    max_input_bytes: int
    max_output_bytes: int


class JobRecording(TypedDict):
    """Record the run in `file`. `annotations` holds each stage's answer to the completion hook."""

    file: str
    given_to: Literal["run", "agent"]
    model: JsonObject
    profile: str
    vault_passphrase: str | None
    vault_capture: dict[str, bool | int]
    secrets: list[str]
    approved_metrics: list[str]
    path_aliases: dict[str, str]
    safe_path_aliases: list[str]
    annotations: JsonObject


class WorkflowJob(WorkflowText):
    """Compile and load a workflow, and run it if `execute` is true."""

    execute: bool
    inputs: JsonObject
    defaults: JobOptions
    options: JobOptions
    tools: list[JobTool]
    validators: list[str]
    adapters: JobAdapters | None
    # The rest comes only to a backend that has the feature for it.
    cancel_beforehand: NotRequired[bool]
    never_cancelled: NotRequired[bool]
    same_agent: NotRequired[bool]
    metadata: NotRequired[JsonObject]
    bundled: NotRequired[list[str]]
    folder: NotRequired[str]
    server: NotRequired[str]
    code_limits: NotRequired[JobCodeLimits]
    skip_waits: NotRequired[float]
    provider: NotRequired[JobProvider]
    host_code: NotRequired[JobHostCode]
    archive: NotRequired[JobRecording]


class ArchiveJob(TypedDict):
    """Verify the archive in `file`. With a passphrase, also unlock and replay it."""

    file: str
    passphrase: str | None


ArchiveFunction: TypeAlias = Literal[
    "to_canonical_bytes",
    "parse_json_strict",
    "safe_model_descriptor",
    "load_generated_provenance",
    "scan_cleartext_entries",
    "encrypt_vault_records",
    "decrypt_vault_records",
    "recorder",
    "resolve_trace_recorder",
    "no_op_recorder",
    "set_clock",
    "set_policy_tape",
    "properties",
    "begin_run",
    "finish_run",
    "begin_stage_visit",
    "begin_model_call",
    "begin_tool_call",
    "record_run_inputs",
    "record_run_error",
    "record_model_request",
    "record_model_response",
    "record_tool_result",
    "record_tool_error",
    "record_policy_evaluation",
    "record_transition_evaluation",
    "record_annotation",
    "observe_workflow_event",
    "consume_taped_policy",
    "taped_model",
    "complete",
    "taped_tools",
    "get_by_name",
    "call",
]


class ArchiveCallsJob(TypedDict):
    """Make `calls` of the NemoTrace library, each a name and arguments. Archives go in `folder`."""

    workflow: str | JsonObject
    folder: str
    calls: list[list[Json]]


class PublicApiJob(TypedDict):
    """Answer `question` for each of `names`."""

    question: Literal["capability", "is_runtime_error", "is_read_only"]
    names: list[str]


class JobCell(TypedDict):
    """A cell, its budget if it has one, and whether the VM is reset before it."""

    code: str
    fuel: int | None
    reset: bool


class CellsJob(TypedDict):
    """Run cells in order on one VM, whose host has these `fields` and methods (`tools`)."""

    variables: JsonObject
    fields: JsonObject
    tools: list[str]
    cells: list[JobCell]


class JobParam(TypedDict):
    """A method's parameter, with its JSON Schema."""

    name: str
    schema: JsonObject


class JobSignature(TypedDict):
    """What every method of an agent declares. `returns` is a JSON Schema."""

    name: str
    doc: str
    params: list[JobParam]
    returns: JsonObject


_Async = TypedDict("_Async", {"async": bool})


class JobMethod(JobSignature, _Async):
    """A plain method, whose results the harness gives."""

    capability: str | None
    inherited: bool


class JobAgenticMethod(JobSignature):
    """A method that the model implements. A null limit is the runtime's default."""

    max_cells: int | None
    max_retries: int | None
    fuel: int | None


class JobAgent(TypedDict):
    """An agent, declared as data. `paths` names the fields that policies take as paths."""

    doc: str
    fields: JsonObject
    paths: list[str]
    methods: list[JobMethod]
    agentic: list[JobAgenticMethod]
    policies: str


class JobAgentClass(TypedDict):
    """A user's class, `MODULE:CLASS` in the project at `folder`, and the methods to mock."""

    target: str
    folder: str
    init: JsonObject
    fields: JsonObject
    mocks: list[str]


class AgentJob(TypedDict):
    """Call the method `run` of an agent. With `completion`, a reply is text that holds a cell."""

    agent: JobAgent
    run: str
    args: list[Json]
    driver: Literal["cells", "completion"]
    # Only for a backend with `agent-classes`. `agent` then only lists the methods.
    agent_class: NotRequired[JobAgentClass]


class SessionJob(TypedDict):
    """Steps on a browser's model session, as the suite writes them, without their `expect`."""

    models: list[JsonObject]
    steps: list[JsonObject]


class LoopTool(TypedDict):
    """A mock. `params` maps names to types such as `string` or `bool?`."""

    name: str
    description: str
    params: dict[str, str]
    needs_approval: bool


class LoopJob(TypedDict):
    """Answer `prompt` with text, or an object of `output_fields`, in `max_steps` replies."""

    prompt: str
    tools: list[LoopTool]
    output_fields: dict[str, str] | None
    max_steps: int | None


JobBody: TypeAlias = (
    LoopJob
    | WorkflowJob
    | ArchiveJob
    | ArchiveCallsJob
    | CellsJob
    | AgentJob
    | SessionJob
    | PublicApiJob
)
