// What a page gives the web runtime, and Node does not: storage, cookies and a limit on `fetch`.

import "fake-indexeddb/auto";

let server: string | undefined;

/** From now on `fetch` reaches this base URL alone, or without one nothing. */
export function allowServer(url: string | undefined): void {
  server = url;
}

let skippableMs = 0;

/** From now on, timers of up to this many seconds expire at once. */
export function skipWaits(seconds = 0): void {
  skippableMs = seconds * 1000;
}

const realSetTimeout = globalThis.setTimeout;
globalThis.setTimeout = ((expire: () => void, ms = 0, ...args: []) =>
  ms > 0 && ms <= skippableMs
    ? queueMicrotask(expire)
    : realSetTimeout(expire, ms, ...args)) as typeof setTimeout;

const realFetch = globalThis.fetch;
globalThis.fetch = async (input, init) => {
  const request = new Request(input, init);
  if (!server || !request.url.startsWith(`${server}/`)) {
    throw new Error("a case may not reach the network");
  }
  // As in a page whose user is logged in to the server.
  if (request.credentials !== "omit") request.headers.set("cookie", "session=of-the-page");
  return realFetch(request, { redirect: "error" });
};

// A vault's key takes 600,000 rounds, and a case opens many copies of one vault.
const { subtle } = crypto;
const [importKey, deriveKey] = [subtle.importKey.bind(subtle), subtle.deriveKey.bind(subtle)];
const imported = new WeakMap<CryptoKey, unknown>();
let latest: { request: string; key: Promise<CryptoKey> } | undefined;

subtle.importKey = async (...args: unknown[]) => {
  const key = await importKey(...(args as Parameters<typeof importKey>));
  imported.set(key, args);
  return key;
};

subtle.deriveKey = (algorithm, base, ...rest: [never, never, never]) => {
  const request = JSON.stringify([algorithm, imported.get(base) ?? Math.random(), rest]);
  if (latest?.request !== request) latest = { request, key: deriveKey(algorithm, base, ...rest) };
  return latest.key;
};
