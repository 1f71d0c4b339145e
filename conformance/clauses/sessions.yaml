# The cases are in browser-lab/conformance/, since they need a browser.
clauses:
  session.load.progress:
    text: A load reports its progress, from 0 to 1.
    basis: agreed
  session.load.once:
    text: A model that is loaded is not loaded again, and a cached one is not downloaded again.
    basis: agreed
  session.load.lazy-import:
    text: WebLLM is imported only when a model is wanted.
    basis: spec
    source: web-runtime README, WebLLM adapter
  session.load.switch:
    text: After a load of another model has failed, no model counts as loaded.
    basis: agreed
  session.failure.phase:
    text: A failed load says in which phase it failed and, if the server refused a file, at which URL.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.failure.corrupt-cache:
    text: A failed load says whether the cache is corrupt, and a missing file is no corruption.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.failure.every-corruption:
    text: A cached file that is cut short, or is no library, is flagged as a corrupt cache too.
    basis: safety
  session.retry.plain:
    text: A plain retry keeps the cache and the worker, and success clears the failure.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.retry.clean-cache:
    text: A retry with a clean cache deletes the model's files first, so that a corrupt one is fetched anew.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.retry.fresh-worker:
    text: A retry with a fresh worker starts a new worker and keeps the cache.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.delete.one:
    text: Deleting a model clears its cached files and no other model's.
    basis: spec
    source: web-runtime README, WebLLM load-failure diagnostics + recovery
  session.delete.all:
    text: Deleting all unloads the current model and clears the cached files of every model of the catalog; a later load downloads them again.
    basis: spec
    source: web target guide, Generated app controls
  session.delete.failures:
    text: A model that cannot be deleted is reported by name, and the others are still deleted.
    basis: spec
    source: web target guide, Generated app controls
  session.device.probe:
    text: The probe reports whether the device has shader-f16, and its storage buffer limit.
    basis: spec
    source: web-runtime README, Device capabilities + model fit
  session.device.adapter:
    text: The probe names the adapter, without which a software one passes for hardware.
    basis: safety
  session.fit.classes:
    text: >-
      A model is classed as recommended, likely_ok, needs_download, oversized_vram, missing_feature,
      buffer_limit or unknown, by what its record asks of the device.
    basis: agreed
  session.fit.never-blocks:
    text: A poor fit does not block a load.
    basis: spec
    source: web-runtime README, Device capabilities + model fit
  session.sources.ids:
    text: A mirrored model has an id of its source's, and shares no cached file with another source.
    basis: spec
    source: web-runtime README, Deployer-controlled model sources
  session.sources.no-default:
    text: Without a profile, the catalog holds WebLLM's published models and no mirror.
    basis: spec
    source: web-runtime README, Deployer-controlled model sources
  session.sources.integrity:
    text: A mirrored file that does not have its stated hash fails the load.
    basis: agreed
  session.reply.text:
    text: The adapter streams what the model says, and gives the same text as its reply.
    basis: agreed
  session.reply.needs-model:
    text: A request fails while no model is loaded.
    basis: agreed
  session.reply.grammar:
    text: The output schema reaches the engine's grammar, for its own request only.
    basis: spec
    source: web-runtime README, Grammar-constrained decoding
  session.reply.generation:
    text: Generation parameters reach the engine, by default temperature 0.2, 1024 tokens and penalties of 0.5.
    basis: spec
    source: web-runtime README, Model-generation parameters
  session.reply.marks-cut:
    text: A reply that the token limit cut off is not handed on as a whole one.
    basis: safety
  session.cancel.interrupts:
    text: Cancellation stops the engine's generation, and the next request works.
    basis: spec
    source: web-runtime README, Cancellation
  session.guard.interrupts:
    text: A reply that loops is stopped through interruptGenerate, and the next request works.
    basis: spec
    source: web-runtime README, Degenerate-repetition guard
  session.guard.spares-data:
    text: A short list of equal values is no loop, and arrives whole.
    basis: safety
