// A model adapter that asks the harness from beneath the runtime's own WebLLM adapter. That one
// holds the generation defaults, constrained decoding and the repetition guard.

import {
  createWebllmAdapter,
  type ModelAdapter,
  ModelOutputValidationError,
  ModelProviderError,
  type ModelRequest,
  type ModelResponse,
  type ModelStreamChunk,
} from "@nemoir/web-runtime";
import { type Answer, nextTask } from "../protocol.ts";
import type { AnswerPiece, OfferedTool } from "../protocol-types.ts";
import type { Chunk, CompletionParams, Engine } from "./engine.ts";
import { Unsupported } from "./job.ts";
import type { Run, Runs } from "./runs.ts";

/** Unlike the ids that the runtime makes up for calls that have none. */
let callIds = 0;

/** The adapter `name`. One named `unstreamed` cannot stream. */
export function harnessAdapter(name: string, engine: Engine, runs: Runs): ModelAdapter {
  const start = (request: ModelRequest) => new Completion(name, request, engine, runs.current);
  const complete = (request: ModelRequest) => start(request).whole();
  if (name === "unstreamed") return { complete };
  return { complete, stream: (request) => start(request).chunks() };
}

/** One request for a reply. */
class Completion {
  private answer: Answer = {};
  /** Pieces that the runtime has not had yet, last first. */
  private unsent: AnswerPiece[] = [];
  private sent = 0;

  constructor(
    private readonly adapter: string,
    private readonly request: ModelRequest,
    private readonly engine: Engine,
    private readonly run: Run,
  ) {}

  async whole(): Promise<ModelResponse> {
    const response = await this.webllm(false).complete(this.withDecodingOption());
    // An adapter may leave out what it does not have. A streamed reply gives it as empty.
    const { toolCalls, reasoning, ...rest } = this.finish(response);
    // And where WebLLM's adapter gives null for no text, another may give the empty string.
    if (!toolCalls?.length) rest.content ??= "";
    return { ...rest, ...(toolCalls?.length && { toolCalls }), ...(reasoning && { reasoning }) };
  }

  /** WebLLM's adapter knows neither reasoning nor native calls, so those go around it. */
  async *chunks(): AsyncGenerator<ModelStreamChunk> {
    if (!this.run.isWatched) throw new Error("the runtime asked for a stream that nobody reads");
    for await (const chunk of this.webllm(true).stream(this.withDecodingOption())) {
      yield* this.reasoning();
      if (chunk.kind === "completed") {
        yield { ...chunk, response: chunk.response && this.finish(chunk.response) };
      } else if (this.answer.stream?.length) {
        this.unsent.pop();
        yield* this.deliver(chunk);
      }
    }
  }

  private webllm(streamed: boolean): Required<ModelAdapter> {
    const create = (params: CompletionParams) => this.create(params, streamed);
    return createWebllmAdapter(
      () => ({ chat: { completions: { create } } }) as never,
      () => {
        this.run.interrupted = true;
        return this.engine.interrupt();
      },
    ) as Required<ModelAdapter>;
  }

  /** The opt-out is an option of the request, for which a run has no setting. */
  private withDecodingOption(): ModelRequest {
    const { request, run } = this;
    const setting = run.job.options.constrained_decoding;
    const wanted = typeof setting === "object" ? setting[request.stageId] : setting;
    if (wanted !== false) return request;
    return { ...request, options: { ...request.options, constrainedDecoding: false } };
  }

  private async create(params: CompletionParams, streamed: boolean): Promise<AsyncIterable<Chunk>> {
    const { engine, run } = this;
    const offered = this.request.tools.map(
      (tool) => tool.function as OfferedTool & { name: string },
    );
    run.stage = this.request.stageId;
    const schema = params.response_format?.schema;
    this.answer = await run.harness.ask("model", {
      stage: this.request.stageId,
      adapter: this.adapter,
      messages: params.messages,
      tools: offered.map(({ name }) => name),
      tool_schemas: Object.fromEntries(
        offered.map(({ name, description = "", parameters = {} }) => [
          name,
          { description, parameters },
        ]),
      ),
      output_schema: schema && JSON.parse(schema),
      generation: this.generation(params, streamed),
    });
    const { text = "", stream = [], finish = "stop" } = this.answer;
    this.unsent = stream.filter((piece) => piece.text).reverse();
    if (!streamed || !this.unsent.length) run.abortIfAsked(this.answer);
    const said = stream.filter((piece) => piece.channel === "assistant").map(({ text }) => text);
    return engine.generate(params, stream.length ? said : [text], finish);
  }

  /** WebLLM's adapter has defaults of its own, so only a stream may rely on them. */
  private generation(params: CompletionParams, streamed: boolean) {
    const reaches = (option: string) => streamed || this.request.options[option] !== undefined;
    return {
      temperature: reaches("temperature") ? params.temperature : undefined,
      max_tokens: reaches("maxTokens") ? params.max_tokens : undefined,
      frequency_penalty: reaches("frequencyPenalty") ? params.frequency_penalty : undefined,
      presence_penalty: reaches("presencePenalty") ? params.presence_penalty : undefined,
    };
  }

  private async *reasoning(): AsyncGenerator<ModelStreamChunk> {
    while (this.unsent.at(-1)?.channel === "reasoning") {
      yield* this.deliver({ kind: "delta", ...this.unsent.pop(), channel: "reasoning" });
    }
  }

  private async *deliver(delta: ModelStreamChunk): AsyncGenerator<ModelStreamChunk> {
    const cancelling = this.sent++ === 0 && this.answer.cancel;
    if (cancelling === "close") this.run.closing = true;
    yield delta;
    if (cancelling) {
      await nextTask();
      this.run.abortIfAsked(this.answer);
    }
  }

  private finish(response: ModelResponse): ModelResponse {
    const { error, malformed, calls = [], stream = [] } = this.answer;
    if (typeof error === "string") {
      throw new (malformed ? ModelOutputValidationError : ModelProviderError)(error);
    }
    if (calls.some(({ args }) => typeof args !== "object" || !args || Array.isArray(args))) {
      throw new Unsupported("the arguments of a native call can only be an object");
    }
    const toolCalls = calls.map(({ id, tool, args }) => ({
      id: id || `id_${callIds++}`,
      name: tool,
      arguments: args as Record<string, unknown>,
    }));
    const thoughts = stream.filter((piece) => piece.channel === "reasoning");
    return { ...response, toolCalls, reasoning: thoughts.map(({ text }) => text).join("") || null };
  }
}
