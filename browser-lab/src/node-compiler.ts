// The published compiler for the Python backend. It says its version, and then answers each line,
// a source or a visual document as JSON, with the generated package or with how the job ends.

import { installedCompiler, stdioTransport } from "./node-host.ts";

const { send, lines } = stdioTransport();
const compiler = installedCompiler();
send(JSON.stringify(await compiler.version()));
for await (const line of lines) {
  send(JSON.stringify(await compiler.generate(JSON.parse(line), "python")));
}
process.exit();
