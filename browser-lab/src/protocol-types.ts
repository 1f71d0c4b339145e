// Generated from docs/protocol.schema.json by: make generated. Do not edit.

export type ALineOfTheTracemarkBackendProtocol =
  | Hello
  | EventMessage
  | ModelMessage
  | ToolMessage
  | ValidateMessage
  | ApproveMessage
  | RealCall
  | RealResult
  | Done
  | Run
  | CancelMessage
  | AnswerMessage;
export type ActionProtocol = "native" | "envelope";
export type Modes = DeclaredMode[];
export type Event =
  | RunStarted
  | StageStarted
  | ModelDelta
  | ModelCompleted
  | ModelRetry
  | PolicyChecked
  | PolicyDenied
  | ToolCallStarted
  | ToolCallCompleted
  | ToolCallFailed
  | StageCompleted
  | TransitionSelected
  | RunCompleted
  | RunFailed
  | FieldRead
  | HostRefused
  | CellCompleted
  | AgentStarted
  | CellStarted
  | ContractViolated
  | AgentCompleted
  | AgentFailed
  | PlainStep
  | IdleStep
  | LoadStep
  | DeleteAllStep
  | LookStep
  | CatalogStep
  | ProbeStep
  | FitStep
  | AskStep
  | CodeStep
  | StorageStep
  | ImportsStep
  | InspectStep
  | AdviseStep
  | DiagnoseStep
  | DownloadStep;
export type Json = unknown;
export type PlainStepKind = "spoil" | "heal" | "lock" | "delete" | "reopen" | "close" | "configure" | "pretend";
export type LoadStepKind = "load" | "retry";
export type CodeStepKind = "run" | "sandbox";
export type StorageStepKind = "read" | "write";
export type Messages = {
  [k: string]: Json;
}[];
/**
 * Only if decoding is constrained.
 */
export type OutputSchema = {
  [k: string]: Json;
} | null;
export type Status = "completed" | "failed" | "cancelled" | "rejected" | "accepted" | "unsupported";
export type Phase = "compile" | "import" | "construct" | "run";
/**
 * What the backend's compiler lowered to.
 */
export type Ir = {
  [k: string]: Json;
} | null;
export type Job =
  | (LoopJob & {
      agent?: never;
      execute?: never;
      file?: never;
      models?: never;
      question?: never;
      variables?: never;
      workflow?: never;
    })
  | (WorkflowJob & {
      agent?: never;
      file?: never;
      models?: never;
      prompt?: never;
      question?: never;
      variables?: never;
      workflow?: never;
    })
  | (ArchiveJob & {
      agent?: never;
      execute?: never;
      models?: never;
      prompt?: never;
      question?: never;
      variables?: never;
      workflow?: never;
    })
  | (ArchiveCallsJob & {
      agent?: never;
      execute?: never;
      file?: never;
      models?: never;
      prompt?: never;
      question?: never;
      variables?: never;
    })
  | (CellsJob & {
      agent?: never;
      execute?: never;
      file?: never;
      models?: never;
      prompt?: never;
      question?: never;
      workflow?: never;
    })
  | (AgentJob & {
      execute?: never;
      file?: never;
      models?: never;
      prompt?: never;
      question?: never;
      variables?: never;
      workflow?: never;
    })
  | (SessionJob & {
      agent?: never;
      execute?: never;
      file?: never;
      prompt?: never;
      question?: never;
      variables?: never;
      workflow?: never;
    })
  | (PublicApiJob & {
      agent?: never;
      execute?: never;
      file?: never;
      models?: never;
      prompt?: never;
      variables?: never;
      workflow?: never;
    });
export type LoopJobTools = LoopTool[];
export type OutputFields = {
  [k: string]: string;
} | null;
export type Target = "python" | "web";
export type Protocol = "native" | "envelope";
export type ConstrainedDecoding =
  | boolean
  | {
      [k: string]: boolean;
    };
export type Flaw = "not-async" | "no-context" | "untyped" | null;
export type JobToolFunctionReturns = {
  [k: string]: string;
} | null;
export type ReturnsAs = "argument" | "typed-dict" | "dataclass" | null;
export type WorkflowJobTools = JobTool[];
export type GivenAs = "mapping" | "spec" | "name" | "adapter";
export type MoreMessages = {
  [k: string]: Json;
}[];
export type RunReasoning = "none" | "raw" | null;
export type JobHostCodeModel = "missing" | "unfinished" | "discreet" | "thinking" | null;
export type GivenTo = "run" | "agent";
export type Workflow =
  | string
  | {
      [k: string]: Json;
    };
export type ArchiveCallsJobCalls = Json[][];
export type Cells = JobCell[];
export type JobMethodParams = JobParam[];
export type Methods = JobMethod[];
export type JobAgenticMethodParams = JobParam[];
export type Agentic = JobAgenticMethod[];
export type Args = Json[];
export type Driver = "cells" | "completion";
export type Models = {
  [k: string]: Json;
}[];
export type Steps = {
  [k: string]: Json;
}[];
export type Question = "capability" | "is_runtime_error" | "is_read_only";
export type AnswerMessageCalls = AnswerCall[];
export type Finish = "stop" | "length" | "interrupt" | "content_filter" | "none";
export type Stream = AnswerPiece[];
export type Cancel = "signal" | "close" | null;

/**
 * The backend's first line.
 */
export interface Hello {
  type: "hello";
  protocol_version: 1;
  name: string;
  version: string;
  features: string[];
  /**
   * @default "native"
   */
  action_protocol?: ActionProtocol;
  /**
   * @default []
   */
  modes?: Modes;
}
/**
 * One way to drive the backend. Each case runs in every mode that has its features.
 */
export interface DeclaredMode {
  name: string;
  /**
   * Those of the backend's features that it lacks.
   *
   * @default []
   */
  lacks?: string[];
  /**
   * False if the mode reports no events.
   *
   * @default true
   */
  events?: boolean;
  /**
   * True to run each case thrice on one agent.
   *
   * @default false
   */
  reuses_agent?: boolean;
}
/**
 * An event of the run.
 */
export interface EventMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "event";
  event: Event;
  /**
   * With the feature `event-ids`.
   *
   * @default null
   */
  id?: EventId | null;
}
/**
 * The first event of a workflow's run.
 */
export interface RunStarted {
  kind: "run_started";
  workflow_id?: string;
  entry?: string;
}
/**
 * A stage's reads are resolved.
 */
export interface StageStarted {
  kind: "stage_started";
  stage?: string;
}
/**
 * A piece of a streamed reply came.
 */
export interface ModelDelta {
  kind: "model_delta";
  stage?: string;
  channel?: string;
  text?: string;
}
/**
 * A reply came, valid or not.
 */
export interface ModelCompleted {
  kind: "model_completed";
  stage?: string;
}
/**
 * The model is told of an error and asked again.
 */
export interface ModelRetry {
  kind: "model_retry";
  stage?: string;
  category?: string;
  attempt?: number;
  max_retries?: number | null;
  message?: string;
}
/**
 * A policy is applied. A `deny` has `denied`, a `before` has `required_capabilities`.
 */
export interface PolicyChecked {
  stage?: string;
  call?: number;
  kind: "policy_checked";
  capability?: string;
  policy_id?: string;
  policy_kind?: string;
  denied?: boolean;
  required_capabilities?: string[];
}
/**
 * A `deny` held, or a confirmation was refused.
 */
export interface PolicyDenied {
  stage?: string;
  call?: number;
  kind: "policy_denied";
  capability?: string;
  policy_id?: string;
  message?: string;
}
/**
 * The policies have let a call through.
 */
export interface ToolCallStarted {
  stage?: string;
  call?: number;
  capability?: string | null;
  tool?: string;
  kind: "tool_call_started";
  args?: Json;
}
/**
 * The tool answered.
 */
export interface ToolCallCompleted {
  stage?: string;
  call?: number;
  capability?: string | null;
  tool?: string;
  kind: "tool_call_completed";
  preview?: string | null;
}
/**
 * The tool raised.
 */
export interface ToolCallFailed {
  stage?: string;
  call?: number;
  capability?: string | null;
  tool?: string;
  kind: "tool_call_failed";
  message?: string;
}
/**
 * A stage's output is valid.
 */
export interface StageCompleted {
  kind: "stage_completed";
  stage?: string;
  output?: Json;
}
/**
 * A guard held.
 */
export interface TransitionSelected {
  kind: "transition_selected";
  stage?: string;
  to?: string;
  reason?: string;
  priority?: number;
}
/**
 * The last event of a run that gave an output.
 */
export interface RunCompleted {
  kind: "run_completed";
  output?: Json;
}
/**
 * The last event of a run that raised. `error` is the class.
 */
export interface RunFailed {
  kind: "run_failed";
  error?: string;
  message?: string;
}
/**
 * A cell read a field of its host.
 */
export interface FieldRead {
  stage?: string;
  call?: number;
  kind: "field_read";
  field?: string;
  preview?: string;
}
/**
 * The host refused a cell's read or call.
 */
export interface HostRefused {
  stage?: string;
  call?: number;
  kind: "host_refused";
  name?: string;
  message?: string;
}
/**
 * A cell ended. An `error` has a `message`, and any other outcome a `value`.
 */
export interface CellCompleted {
  stage?: string;
  call?: number;
  kind: "cell_completed";
  cell?: number;
  outcome?: string;
  value?: Json;
  prints?: string[];
  message?: string;
  line?: number;
  column?: number;
  fuel?: number | null;
}
/**
 * An agentic method was called, from within the call `parent` if there is one.
 */
export interface AgentStarted {
  stage?: string;
  call?: number;
  kind: "agent_started";
  parent?: number | null;
  args?: Json;
}
/**
 * An agent's cell is about to run.
 */
export interface CellStarted {
  stage?: string;
  call?: number;
  kind: "cell_started";
  cell?: number;
  code?: string;
}
/**
 * A cell returned a value that does not fit the method's return type.
 */
export interface ContractViolated {
  stage?: string;
  call?: number;
  kind: "contract_violated";
  attempt?: number;
  max_retries?: number;
  message?: string;
}
/**
 * An agentic method returned.
 */
export interface AgentCompleted {
  stage?: string;
  call?: number;
  kind: "agent_completed";
  output?: Json;
}
/**
 * An agentic method raised. `error` is the class.
 */
export interface AgentFailed {
  stage?: string;
  call?: number;
  kind: "agent_failed";
  error?: string;
  message?: string;
}
/**
 * A step that only succeeds or fails.
 */
export interface PlainStep {
  ok?: boolean;
  message?: string;
  kind: PlainStepKind;
}
/**
 * All code has ended, and what else is left in the page.
 */
export interface IdleStep {
  ok?: boolean;
  message?: string;
  kind: "idle";
  left?: string[];
  stores?: string[];
}
/**
 * A model was loaded, or where its loading failed.
 */
export interface LoadStep {
  ok?: boolean;
  message?: string;
  kind: LoadStepKind;
  phase?: string | null;
  file?: string | null;
  corrupt_cache?: boolean | null;
  progress?: number[];
  fetched?: string[];
  fetched_from?: string[];
  new_worker?: boolean;
  workers?: number;
  engine_loads?: number;
}
/**
 * Every cached model was to be deleted.
 */
export interface DeleteAllStep {
  ok?: boolean;
  message?: string;
  kind: "delete_all";
  deleted?: string[];
  failed?: string[];
}
/**
 * The model that is loaded, and those in the cache.
 */
export interface LookStep {
  ok?: boolean;
  message?: string;
  kind: "look";
  loaded?: string | null;
  current?: string | null;
  failed?: string | null;
  cached?: string[];
  workers?: number;
  stores?: string[];
}
/**
 * The models that the session offers.
 */
export interface CatalogStep {
  ok?: boolean;
  message?: string;
  kind: "catalog";
  added?: string[];
  has_published?: boolean;
}
/**
 * Whether the session describes the device as the browser does.
 */
export interface ProbeStep {
  ok?: boolean;
  message?: string;
  kind: "probe";
  agrees_on_adapter?: boolean;
  agrees_on_f16?: boolean;
  agrees_on_buffer?: boolean;
}
/**
 * How well a model fits a device.
 */
export interface FitStep {
  ok?: boolean;
  message?: string;
  kind: "fit";
  category?: string;
  warns?: boolean;
  true_sizes?: boolean;
}
/**
 * A reply, and the request that reached the engine.
 */
export interface AskStep {
  ok?: boolean;
  message?: string;
  kind: "ask";
  text?: string;
  streamed?: boolean;
  masked?: boolean;
  interrupted?: boolean;
  finished?: boolean;
  marked_cut?: boolean;
  cancelled?: boolean;
  temperature?: number | null;
  max_tokens?: number | null;
  frequency_penalty?: number | null;
  presence_penalty?: number | null;
}
/**
 * JavaScript ran, and what it could reach.
 */
export interface CodeStep {
  ok?: boolean;
  message?: string;
  kind: CodeStepKind;
  result?: Json;
  result_bytes?: number;
  cancelled?: boolean;
  at_time_limit?: boolean;
  server_saw?: boolean;
  page_heard?: Json;
  frame_shown?: boolean;
  before_approval?: boolean;
  stopped_after?: number;
}
/**
 * The browser's storage was read or written.
 */
export interface StorageStep {
  ok?: boolean;
  message?: string;
  kind: StorageStepKind;
  result?: Json;
}
/**
 * Whether the page has imported WebLLM.
 */
export interface ImportsStep {
  ok?: boolean;
  message?: string;
  kind: "imports";
  webllm?: boolean;
}
/**
 * How the session describes the browser.
 */
export interface InspectStep {
  ok?: boolean;
  message?: string;
  has_estimate?: boolean;
  quota_mb?: number | null;
  usage_mb?: number | null;
  free_mb?: number | null;
  kind: "inspect";
  has_api?: boolean;
  available?: boolean;
  failed?: boolean;
  adapter?: string | null;
  f16?: boolean | null;
  buffer_mb?: number | null;
  isolated?: boolean;
  open_devices?: number;
}
/**
 * Whether there is room for a model.
 */
export interface AdviseStep {
  ok?: boolean;
  message?: string;
  has_estimate?: boolean;
  quota_mb?: number | null;
  usage_mb?: number | null;
  free_mb?: number | null;
  kind: "advise";
  cached?: boolean;
  enough?: boolean;
  model_mb?: number;
  margin_mb?: number;
  true_sizes?: boolean;
}
/**
 * What the session makes of a load's error.
 */
export interface DiagnoseStep {
  ok?: boolean;
  message?: string;
  kind: "diagnose";
  phase?: string | null;
  url?: string | null;
  corrupt_cache?: boolean | null;
  shortened?: boolean;
}
/**
 * An archive was handed to the user.
 */
export interface DownloadStep {
  ok?: boolean;
  message?: string;
  kind: "download";
  offered?: boolean;
  file?: string;
  intact?: boolean;
  server_saw?: boolean;
}
/**
 * What the runtime stamps on an event. `timestamp` is in ISO 8601.
 */
export interface EventId {
  run_id: Json;
  sequence: Json;
  timestamp: Json;
}
/**
 * Asks for the model's next reply.
 */
export interface ModelMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "model";
  stage: string;
  /**
   * @default ""
   */
  adapter?: string;
  /**
   * @default []
   */
  messages?: Messages;
  /**
   * @default []
   */
  tools?: string[];
  /**
   * @default {}
   */
  tool_schemas?: ToolSchemas;
  /**
   * @default null
   */
  output_schema?: OutputSchema;
  /**
   * @default {"temperature":null,"max_tokens":null,"frequency_penalty":null,"presence_penalty":null}
   */
  generation?: SeenGeneration;
}
/**
 * With the feature `tool-schemas`.
 */
export interface ToolSchemas {
  [k: string]: OfferedTool;
}
/**
 * A tool as the model is shown it. `parameters` is a JSON Schema.
 */
export interface OfferedTool {
  description: string;
  parameters: Parameters;
}
export interface Parameters {
  [k: string]: Json;
}
/**
 * The sampling parameters that reached the model adapter.
 */
export interface SeenGeneration {
  /**
   * @default null
   */
  temperature?: number | null;
  /**
   * @default null
   */
  max_tokens?: number | null;
  /**
   * @default null
   */
  frequency_penalty?: number | null;
  /**
   * @default null
   */
  presence_penalty?: number | null;
}
/**
 * Asks for a mock's result.
 */
export interface ToolMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "tool";
  tool: string;
  args: Json;
  /**
   * With the feature `tool-context`.
   *
   * @default null
   */
  context?: ToolContext | null;
}
/**
 * What the runtime tells a tool of the run that calls it.
 */
export interface ToolContext {
  workflow_id: Json;
  stage: Json;
  inputs: Json;
  metadata: Json;
}
/**
 * Asks whether a stage's validator accepts an output.
 */
export interface ValidateMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "validate";
  stage: string;
  output: Json;
}
/**
 * Asks the person whether a loop may make this one call.
 */
export interface ApproveMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "approve";
  tool: string;
  args: Json;
}
/**
 * The backend is calling a tool of its own. It gets no answer.
 */
export interface RealCall {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "real_call";
  /**
   * Tells the run's real calls apart.
   */
  id: number;
  tool: string;
  args: Json;
}
/**
 * What the real call `id` returned or raised. It gets no answer.
 */
export interface RealResult {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "real_result";
  id: number;
  /**
   * @default null
   */
  value?: Json;
  /**
   * @default null
   */
  error?: string | null;
}
/**
 * The run's last message.
 */
export interface Done {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "done";
  status: Status;
  /**
   * @default "run"
   */
  phase?: Phase;
  /**
   * @default null
   */
  output?: Json;
  /**
   * The error's class.
   *
   * @default ""
   */
  error?: string;
  /**
   * @default ""
   */
  message?: string;
  /**
   * @default null
   */
  ir?: Ir;
  /**
   * With the feature `run-state`.
   *
   * @default null
   */
  state?: RunState | null;
  /**
   * With the feature `interruptions`.
   *
   * @default null
   */
  interrupted?: boolean | null;
  /**
   * What the console tools printed.
   *
   * @default ""
   */
  console?: string;
}
/**
 * The state in a run's result. `outputs` holds the latest output of each stage.
 */
export interface RunState {
  stage: Json;
  steps: Json;
  outputs: Outputs;
}
export interface Outputs {
  [k: string]: Json;
}
/**
 * Starts a job. With the feature `reuse`, it may come while another job awaits an answer.
 */
export interface Run {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "run";
  kind: string;
  job: Job;
  /**
   * Only for a backend that declares modes.
   *
   * @default ""
   */
  mode?: string;
  /**
   * For a loop, or with the feature `provider`.
   *
   * @default ""
   */
  provider_url?: string;
}
/**
 * Answer `prompt` with text, or an object of `output_fields`, in `max_steps` replies.
 */
export interface LoopJob {
  prompt: string;
  tools: LoopJobTools;
  output_fields: OutputFields;
  max_steps: number | null;
}
/**
 * A mock. `params` maps names to types such as `string` or `bool?`.
 */
export interface LoopTool {
  name: string;
  description: string;
  params: LoopToolParams;
  needs_approval: boolean;
}
export interface LoopToolParams {
  [k: string]: string;
}
/**
 * Compile and load a workflow, and run it if `execute` is true.
 */
export interface WorkflowJob {
  source?: string;
  visual?: Json;
  ir?: Json;
  target?: Target;
  execute: boolean;
  inputs: Inputs;
  defaults: JobOptions;
  options: JobOptions;
  tools: WorkflowJobTools;
  validators: string[];
  adapters: JobAdapters | null;
  cancel_beforehand?: boolean;
  never_cancelled?: boolean;
  same_agent?: boolean;
  metadata?: Metadata;
  bundled?: string[];
  folder?: string;
  server?: string;
  code_limits?: JobCodeLimits;
  skip_waits?: number;
  provider?: JobProvider;
  host_code?: JobHostCode;
  archive?: JobRecording;
}
export interface Inputs {
  [k: string]: Json;
}
/**
 * Only the options that the case sets, so that the runtime's own defaults are judged.
 */
export interface JobOptions {
  max_steps?: number;
  max_model_retries?: number;
  max_tool_rounds?: number | null;
  protocol?: Protocol;
  constrained_decoding?: ConstrainedDecoding;
  base_dir?: string;
  temperature?: number;
  max_tokens?: number;
  frequency_penalty?: number;
  presence_penalty?: number;
}
/**
 * A mock. `params` maps names to types such as `string` or `json?`.
 */
export interface JobTool {
  name: string;
  capability: string;
  params: JobToolParams;
  description: string;
  signature?: JobToolFunction;
}
export interface JobToolParams {
  [k: string]: string;
}
/**
 * With the feature `typed-tools`: how a mock's function is wrong, and what it declares.
 */
export interface JobToolFunction {
  flaw: Flaw;
  returns: JobToolFunctionReturns;
  returns_as: ReturnsAs;
}
/**
 * The name of the model adapter for each stage.
 */
export interface JobAdapters {
  default: string;
  stages: Stages;
}
export interface Stages {
  [k: string]: string;
}
export interface Metadata {
  [k: string]: Json;
}
/**
 * The limits of the tools that run code.
 */
export interface JobCodeLimits {
  timeout_ms?: number;
  max_code_bytes?: number;
  max_input_bytes?: number;
  max_output_bytes?: number;
}
/**
 * Build the runtime's own adapter for `provider_url`, with these `settings` of the model.
 */
export interface JobProvider {
  settings: Settings;
  given_as: GivenAs;
  url_as: string;
  key_as: string;
  environment: Environment;
  more_messages: MoreMessages;
  run_reasoning: RunReasoning;
}
export interface Settings {
  [k: string]: Json;
}
export interface Environment {
  [k: string]: string;
}
/**
 * What a user's own code does around the runtime. docs/runtimes.md describes each choice.
 */
export interface JobHostCode {
  model: JobHostCodeModel;
  run_reasoning: RunReasoning;
  own_executor: boolean;
  slow_sink: boolean;
}
/**
 * Record the run in `file`. `annotations` holds each stage's answer to the completion hook.
 */
export interface JobRecording {
  file: string;
  given_to: GivenTo;
  model: JobRecordingModel;
  profile: string;
  vault_passphrase: string | null;
  vault_capture: VaultCapture;
  secrets: string[];
  approved_metrics: string[];
  path_aliases: PathAliases;
  safe_path_aliases: string[];
  annotations: Annotations;
}
export interface JobRecordingModel {
  [k: string]: Json;
}
export interface VaultCapture {
  [k: string]: boolean | number;
}
export interface PathAliases {
  [k: string]: string;
}
export interface Annotations {
  [k: string]: Json;
}
/**
 * Verify the archive in `file`. With a passphrase, also unlock and replay it.
 */
export interface ArchiveJob {
  file: string;
  passphrase: string | null;
}
/**
 * Make `calls` of the NemoTrace library, each a name and arguments. Archives go in `folder`.
 */
export interface ArchiveCallsJob {
  workflow: Workflow;
  folder: string;
  calls: ArchiveCallsJobCalls;
}
/**
 * Run cells in order on one VM, whose host has these `fields` and methods (`tools`).
 */
export interface CellsJob {
  variables: Variables;
  fields: Fields;
  tools: string[];
  cells: Cells;
}
export interface Variables {
  [k: string]: Json;
}
export interface Fields {
  [k: string]: Json;
}
/**
 * A cell, its budget if it has one, and whether the VM is reset before it.
 */
export interface JobCell {
  code: string;
  fuel: number | null;
  reset: boolean;
}
/**
 * Call the method `run` of an agent. With `completion`, a reply is text that holds a cell.
 */
export interface AgentJob {
  agent: JobAgent;
  run: string;
  args: Args;
  driver: Driver;
  agent_class?: JobAgentClass;
}
/**
 * An agent, declared as data. `paths` names the fields that policies take as paths.
 */
export interface JobAgent {
  doc: string;
  fields: Fields;
  paths: string[];
  methods: Methods;
  agentic: Agentic;
  policies: string;
}
/**
 * A plain method, whose results the harness gives.
 */
export interface JobMethod {
  name: string;
  doc: string;
  params: JobMethodParams;
  returns: JobMethodReturns;
  async: boolean;
  capability: string | null;
  inherited: boolean;
}
/**
 * A method's parameter, with its JSON Schema.
 */
export interface JobParam {
  name: string;
  schema: Schema;
}
export interface Schema {
  [k: string]: Json;
}
export interface JobMethodReturns {
  [k: string]: Json;
}
/**
 * A method that the model implements. A null limit is the runtime's default.
 */
export interface JobAgenticMethod {
  name: string;
  doc: string;
  params: JobAgenticMethodParams;
  returns: JobAgenticMethodReturns;
  max_cells: number | null;
  max_retries: number | null;
  fuel: number | null;
}
export interface JobAgenticMethodReturns {
  [k: string]: Json;
}
/**
 * A user's class, `MODULE:CLASS` in the project at `folder`, and the methods to mock.
 */
export interface JobAgentClass {
  target: string;
  folder: string;
  init: Init;
  fields: Fields;
  mocks: string[];
}
export interface Init {
  [k: string]: Json;
}
/**
 * Steps on a browser's model session, as the suite writes them, without their `expect`.
 */
export interface SessionJob {
  models: Models;
  steps: Steps;
}
/**
 * Answer `question` for each of `names`.
 */
export interface PublicApiJob {
  question: Question;
  names: string[];
}
/**
 * Cancel the run, which waits for the provider. One for a run that has ended means nothing.
 */
export interface CancelMessage {
  /**
   * The number that the `run` message gave.
   */
  run: number;
  type: "cancel";
}
/**
 * Answers go out in the order of the requests. With `error`, the model or tool must raise.
 */
export interface AnswerMessage {
  type: "answer";
  /**
   * @default ""
   */
  text?: string;
  /**
   * @default []
   */
  calls?: AnswerMessageCalls;
  /**
   * @default "stop"
   */
  finish?: Finish;
  /**
   * @default []
   */
  stream?: Stream;
  /**
   * A tool's result.
   *
   * @default null
   */
  value?: Json;
  /**
   * A validator's objection.
   *
   * @default null
   */
  reject?: string | null;
  /**
   * The person's answer to `approve`.
   *
   * @default false
   */
  approved?: boolean;
  /**
   * @default null
   */
  error?: string | null;
  /**
   * Raise `error` as an unreadable reply.
   *
   * @default false
   */
  malformed?: boolean;
  /**
   * @default null
   */
  cancel?: Cancel;
}
/**
 * A tool call in a reply.
 */
export interface AnswerCall {
  tool: string;
  args: Json;
  /**
   * Only if the case gives one.
   *
   * @default ""
   */
  id?: string;
  /**
   * The arguments as text, in place of `args`.
   *
   * @default null
   */
  raw_args?: string | null;
}
/**
 * A piece of a streamed reply.
 */
export interface AnswerPiece {
  text: string;
  channel: string;
}
