// Times @nemoir/compiler-wasm from source to checked IR, with no code generation.
// Each line of stdin is a source and a number of runs. argv[2] is the package's folder.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const compiler = await import(`${process.argv[2]}/nemoir_wasm.js`);
compiler.initSync({ module: readFileSync(`${process.argv[2]}/nemoir_wasm_bg.wasm`) });

for await (const line of createInterface({ input: process.stdin })) {
  const { source, runs } = JSON.parse(line);
  let last;
  const start = performance.now();
  for (let i = 0; i < runs; i++) last = compiler.analyze({ source, includeIr: true });
  console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, ir: last.ir }));
}
