// Times @nemoir/web-runtime in its quickest form: the runtime built once.
// Each line of stdin is a workload, a number of runs, and whether events go into a sink.
// argv[2] is the package's entry.

import { createInterface } from "node:readline";

const { WorkflowAgent } = await import(process.argv[2]);
const built = new Map();

function build({ ir, inputs, options, tools, always, replies }) {
  const limits = {
    maxSteps: options.max_steps ?? 64,
    maxModelRetries: options.max_model_retries ?? 3,
    maxToolRounds: options.max_tool_rounds ?? 32,
  };
  const responses = replies.map(({ text, calls }) => ({
    content: text,
    toolCalls: calls.map(({ tool, args }) => ({ id: "call", name: tool, arguments: args })),
  }));
  let next = 0;
  const agent = new WorkflowAgent(ir, {
    modelAdapter: { complete: async () => responses[next++] },
    tools: tools.map(({ name, capability, params }) => ({
      name,
      capability,
      description: name,
      inputSchema: params,
      handler: async () => always[name],
    })),
  });
  const runtime = agent.createRuntime(limits);
  return async (withEvents) => {
    const events = [];
    next = 0;
    const eventSink = withEvents ? (event) => void events.push(event) : undefined;
    return [(await runtime.run(inputs, { options: limits, eventSink })).output, events];
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const { name, runs, with_events, ...workload } = JSON.parse(line);
  if (!built.has(name)) built.set(name, build(workload));
  const run = built.get(name);
  let last;
  const start = performance.now();
  for (let i = 0; i < runs; i++) last = await run(with_events);
  const seconds = (performance.now() - start) / 1000;
  console.log(JSON.stringify({ seconds, output: last[0], kinds: last[1].map(({ kind }) => kind) }));
}
