/** The Vercel AI SDK's `generateText` and `streamText`, with default settings. */

import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, isStepCount, type ModelMessage, Output, streamText, tool } from "ai";
import { z } from "zod";
import { type App, type Fields, serve } from "./host.ts";

const MODES = ["chat", "responses", "messages"].flatMap((api) => [api, `${api}-streamed`]);
// The default of the SDK's own agent class.
const MAX_STEPS = 20;

function model({ mode, url }: App) {
  const client = { baseURL: url, apiKey: "tracemark" };
  if (mode.startsWith("messages")) return createAnthropic(client)("claude-sonnet-4-6");
  const openai = createOpenAI(client);
  return mode.startsWith("chat") ? openai.chat("gpt-4.1") : openai.responses("gpt-4.1");
}

/** OpenAI's structured outputs take no optional field, so the SDK's docs advise `nullable`. */
type Optional = "nullish" | "nullable";

function zodType(type: string, optional: Optional): z.ZodType {
  if (type.endsWith("?")) return zodType(type.slice(0, -1), optional)[optional]();
  if (type.endsWith("[]")) return z.array(zodType(type.slice(0, -2), optional));
  const types: Record<string, z.ZodType> = {
    bool: z.boolean(),
    number: z.number(),
    json: z.unknown(),
  };
  return types[type] ?? z.string();
}

function zodObject(fields: Fields, optional: Optional = "nullish") {
  const members = Object.entries(fields).map(([name, type]) => [name, zodType(type, optional)]);
  return z.object(Object.fromEntries(members));
}

async function runUntilPaused(app: App, messages: ModelMessage[]) {
  const { tools, output_fields, max_steps } = app.job;
  const settings = {
    model: model(app),
    messages,
    tools: Object.fromEntries(
      tools.map(({ name, description, params }) => [
        name,
        tool({
          description,
          inputSchema: zodObject(params),
          execute: (args) => app.call(name, args),
        }),
      ]),
    ),
    toolApproval: Object.fromEntries(
      tools.filter((t) => t.needs_approval).map((t) => [t.name, "user-approval" as const]),
    ),
    output: output_fields
      ? Output.object({ schema: zodObject(output_fields, "nullable") })
      : undefined,
    stopWhen: isStepCount(max_steps ?? MAX_STEPS),
    abortSignal: app.signal,
  };
  if (!app.mode.endsWith("streamed")) return generateText(settings);
  const result = streamText({ ...settings, onError: () => {} });
  // A stream reports its errors as parts.
  for await (const part of result.stream) {
    if (part.type === "error") throw part.error;
    if (part.type === "abort") throw app.signal.reason;
  }
  return result;
}

serve(MODES, async (app) => {
  const messages: ModelMessage[] = [{ role: "user", content: app.job.prompt }];
  while (true) {
    const result = await runUntilPaused(app, messages);
    const asked = (await result.content).filter((part) => part.type === "tool-approval-request");
    if (asked.length === 0) return app.job.output_fields ? result.output : result.text;
    const answers = asked.map(async ({ approvalId, toolCall }) => ({
      type: "tool-approval-response" as const,
      approvalId,
      approved: await app.approve(toolCall.toolName, toolCall.input),
    }));
    messages.push(...(await result.responseMessages));
    messages.push({ role: "tool", content: await Promise.all(answers) });
  }
});
