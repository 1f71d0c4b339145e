// The worker that the published session is given in session cases.

import "./lazy-kernels.ts";
import "../steered-worker.ts";
