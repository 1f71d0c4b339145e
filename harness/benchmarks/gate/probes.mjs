// Loaded before the backend. It logs the probes that each job reaches, and makes keys cheap.

import { appendFileSync } from "node:fs";

const reached = new Set();
globalThis.reached = (probe) => reached.add(probe);

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (lines) => {
  if (reached.size && /^\{"type":"(hello|done)"/m.test(lines)) {
    appendFileSync(process.env.PROBES, `${[...reached].join(" ")}\n`);
    reached.clear();
  }
  return write(lines);
};

const deriveKey = crypto.subtle.deriveKey.bind(crypto.subtle);
crypto.subtle.deriveKey = (algorithm, ...rest) =>
  deriveKey({ ...algorithm, iterations: (algorithm.iterations % 1000) + 1 }, ...rest);
