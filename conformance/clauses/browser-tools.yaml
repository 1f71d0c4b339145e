# The cases are in browser-lab/conformance/, since they need a browser.
clauses:
  browser.storage.values:
    text: A read gives the JSON value last written under its key, and says whether there is one.
    basis: agreed
  browser.storage.scope:
    text: Stored values outlast the page, and each workflow has its own.
    basis: agreed
  browser.run.result:
    text: Trusted code gets `input`, and gives the plain JSON object that it returns or else fails.
    basis: agreed
  browser.run.fresh:
    text: Each call of trusted code has a new worker, which cancellation ends.
    basis: agreed
  browser.run.time:
    text: Trusted code is stopped after 30 seconds.
    basis: agreed
  browser.code.leftovers:
    text: A call of code shows no frame, and leaves no element, timer or listener in the page.
    basis: agreed
  browser.sandbox.result:
    text: Sandboxed code gets JSON input. Any plain JSON object that it returns is the result, and anything else fails.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  browser.sandbox.fresh:
    text: Each call has a new iframe with an opaque origin, and a worker inside it.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  browser.sandbox.no-page:
    text: Sandboxed code reaches neither the page nor its origin's storage.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  browser.sandbox.no-network:
    text: Sandboxed code sends no request, not even to the page's own server.
    basis: safety
  browser.sandbox.time:
    text: Sandboxed code is stopped after 5 seconds.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  browser.sandbox.sizes:
    text: The code may have 64 KiB, and its input and its result 256 KiB each.
    basis: spec
    source: web-runtime README, Dynamic JavaScript sandbox
  browser.sandbox.cancel:
    text: Cancellation ends sandboxed code before its time is up.
    basis: agreed
  browser.sandbox.strict:
    text: Sandboxed code runs in strict mode, and only what it returns is its result.
    basis: agreed
  browser.sandbox.options:
    text: An app may set other limits, on the sandbox or, before those, on its tool. Each is a positive whole number.
    basis: agreed
  browser.sandbox.preflight:
    text: Code that is over its limit is refused before it is shown for approval.
    basis: spec
    source: web-runtime API types, Tool.preflight
