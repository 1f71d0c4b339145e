// The worker of `WebLLMSession` in session cases.

import "./lazy-kernels.ts";
import "./worker.ts";
