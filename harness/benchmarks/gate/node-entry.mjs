// The Node backend, bundled beside a copy of browser-lab/src. It logs the probes that each job
// reaches, makes keys cheap, and compiles each workflow once for all mutants.

import { hash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Compiler } from "./src/workflow/compiler.ts";

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (lines) => {
  if (/^\{"type":"(hello|done)"/m.test(lines)) {
    const probes = globalThis.takeProbes();
    if (probes.trim()) appendFileSync(process.env.PROBES, probes);
  }
  return write(lines);
};

const deriveKey = crypto.subtle.deriveKey.bind(crypto.subtle);
crypto.subtle.deriveKey = (algorithm, ...rest) =>
  deriveKey({ ...algorithm, iterations: (algorithm.iterations % 1000) + 1 }, ...rest);

function memoised(compute) {
  return async function (...args) {
    const file = `${import.meta.dirname}/compiled/${hash("sha256", JSON.stringify(args))}`;
    if (!existsSync(file)) {
      // The process may be killed at any time.
      writeFileSync(`${file}.part`, JSON.stringify(await compute.apply(this, args)));
      renameSync(`${file}.part`, file);
    }
    return JSON.parse(readFileSync(file, "utf8"));
  };
}

Compiler.prototype.version = memoised(Compiler.prototype.version);
Compiler.prototype.generate = memoised(Compiler.prototype.generate);

const load = createRequire(import.meta.url);
const file = load.resolve("esbuild");
const transform = memoised((...args) => {
  if (load.cache[file] === standIn) delete load.cache[file];
  return load(file).transform(...args);
});
const standIn = { loaded: true, exports: { transform } };
load.cache[file] = standIn;

await import("./src/node-backend.ts");
