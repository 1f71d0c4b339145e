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
  session.load.current:
    text: The session names as current only a model that is loaded onto the engine.
    basis: spec
    source: web-runtime API types, WebLlmSession.currentModelId
  session.load.in-turn:
    text: Loads that overlap take turns on one worker, and the last one's model stays.
    basis: agreed
  session.load.own-outcome:
    text: A load is not reported as failed because that of another model has failed.
    basis: safety
  session.load.cancel:
    text: A cancelled load leaves no model loaded and counts as no failure. If it had not begun, it fetches nothing.
    basis: agreed
  session.close:
    text: Closing ends the worker and its model, and is safe at any time and more than once.
    basis: spec
    source: web-runtime API types, WebLlmSession.dispose
  session.catalog.chat-only:
    text: The catalog offers no embedding model.
    basis: spec
    source: web-runtime API types, WebLlmSession.models
  session.cache.listing:
    text: The cached models are those whose files are in the cache at that time.
    basis: spec
    source: web-runtime API types, WebLlmSession.cachedModelIds
  session.cache.store:
    text: Models are kept where the app says, or else in OPFS, or without it in IndexedDB.
    basis: spec
    source: web-runtime API types, WebLlmSessionOptions.cacheBackend
  session.failure.last:
    text: The last failure names its model, until a load succeeds.
    basis: spec
    source: web-runtime API types, WebLlmSession.lastLoadFailure
  session.failure.message:
    text: A failure has the error's message, capped for display.
    basis: spec
    source: web-runtime API types, WebLlmLoadFailure.message
  session.failure.broken-write:
    text: A write to the Cache API that the network broke off is flagged as a corrupt cache.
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
  session.device.degrades:
    text: The probe never throws. What it cannot find out is null, and it says whether WebGPU is absent or has failed.
    basis: spec
    source: web-runtime API types, probeDeviceCapabilities and WebGpuCapabilityReport
  session.device.available:
    text: The probe calls WebGPU available if navigator.gpu exists at all.
    basis: spec
    source: web-runtime API types, WebGpuCapabilityReport.available
  session.device.releases:
    text: The probe destroys the device that it asks for.
    basis: agreed
  session.device.needs-webgpu:
    text: Without WebGPU no session is created, and WebLLM is not imported.
    basis: agreed
  session.device.isolation:
    text: The page counts as cross-origin isolated only if that is active.
    basis: spec
    source: web-runtime API types, isCrossOriginIsolated
  session.fit.classes:
    text: >-
      A model is classed as recommended, likely_ok, needs_download, oversized_vram, missing_feature,
      buffer_limit or unknown, by what its record asks of the device.
    basis: agreed
  session.fit.sizes:
    text: A model of up to 2 GiB is small, and a larger one is too large for a software adapter. A download of over 4 GiB, or of a model of over 8 GiB, gets a warning.
    basis: agreed
  session.fit.storage:
    text: A download that the free storage cannot hold gets a warning, unless the model is cached.
    basis: agreed
  session.fit.unknowns:
    text: What the probe could not find out counts against no model.
    basis: agreed
  session.advice.sizes:
    text: A size that advice states in MB or GB is true to the digits shown.
    basis: safety
  session.storage.margin:
    text: There is room for a download if its size and a margin are free. The margin is a fifth of the size, and at least 512 MiB.
    basis: agreed
  session.storage.no-estimate:
    text: Without an estimate, the storage is reported as unknown and taken to be enough.
    basis: spec
    source: web-runtime API types, WebLlmSession.assessStorage
  session.storage.cached:
    text: There is always room for a model that is cached.
    basis: spec
    source: web-runtime API types, WebLlmSession.assessStorage
  session.storage.stated-size:
    text: A download's size is the one that the app states, or else the memory that the model needs.
    basis: spec
    source: web-runtime API types, WebLlmSessionOptions.modelDownloadSizeOverrides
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
  session.sources.repeated:
    text: A model that the profiles list twice is offered once, with its last record.
    basis: spec
    source: web-runtime API types, overlayModelRecords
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
  session.download.file:
    text: An archive is downloaded as it is, under its name with the extension .nemotrace, and is not uploaded.
    basis: spec
    source: web-runtime API types, downloadTraceArchive
  session.download.offered:
    text: A download is offered if it can run in this environment.
    basis: spec
    source: web-runtime API types, canDownloadTraceArchive
  session.download.leftovers:
    text: A download leaves no element, object URL or stored data behind.
    basis: agreed
