// What Python's `WebLLMSession` calls in the page.

export * from "../tools/code.ts";
export * from "../tools/storage.ts";
export * from "./artifacts.ts";
export * from "./device.ts";
export * from "./engine.ts";
export * from "./policy.ts";
export * from "./self-check.ts";
