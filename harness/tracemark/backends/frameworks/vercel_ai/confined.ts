/**
 * Loaded with `node --import`. The process may then connect only to the provider, which
 * `OPENAI_BASE_URL` names. That stops mistakes, and is no sandbox for a hostile package.
 */

import { Socket } from "node:net";

// The SDK's shortest pause before a retry.
const BACKOFF_MS = 2000;
const SPEEDUP = 200;
const provider = new URL(process.env.OPENAI_BASE_URL ?? "");

// Any other variable might choose a key or a gateway.
for (const name of Object.keys(process.env)) {
  if (!["PATH", "HOME", "TMPDIR", "LANG"].includes(name)) delete process.env[name];
}

Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
  apply(connect, socket, args) {
    // `net.connect` passes its arguments on as one array.
    const { host, port, path } = args.flat()[0];
    if (path || host !== provider.hostname || String(port) !== provider.port) {
      throw new Error("a framework may reach only the scripted provider");
    }
    return Reflect.apply(connect, socket, args);
  },
});

// The SDK retries as often as it would, and waits less.
globalThis.setTimeout = new Proxy(setTimeout, {
  apply: (set, _, [callback, ms, ...rest]) =>
    set(callback, ms >= BACKOFF_MS ? ms / SPEEDUP : ms, ...rest),
});
