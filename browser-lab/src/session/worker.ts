// The worker of `WebLLMSession`.

import { WebWorkerMLCEngineHandler } from "@mlc-ai/web-llm";
import { steeredListener } from "../steering.ts";

// WebLLM downloads through `Cache.add`, whose errors name neither the URL nor the status.
Cache.prototype.add = async function (this: Cache, target) {
  const request = new Request(target);
  try {
    const response = await fetch(request);
    if (!response.ok) throw `status ${response.status}`;
    await this.put(request, response);
  } catch (cause) {
    throw `cannot download <${request.url}>: ${cause}`;
  }
};

const handler = new WebWorkerMLCEngineHandler();
self.onmessage = self.name === "steerable" ? steeredListener(handler) : (e) => handler.onmessage(e);
