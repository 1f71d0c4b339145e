version: 2
backend: nemoir-session
seen: 0.6.1
failures:
  - suite: tracemark:browser-lab/conformance/app-advice.suite.yaml
    case: of a model that a source lists twice, the last record holds
    reason: overlayModelRecords skips an id that it has seen, so the first record holds, although its
      documentation says that the last wins. Replace the earlier record.
    fails:
      - 'each.fit[0]: expected {"ok": true, "category": "likely_ok"}, got {"kind": "fit", "ok": true,
        "category": "needs_download"}'
  - suite: tracemark:browser-lab/conformance/app-browsers.suite.yaml
    case: WebGPU counts as available wherever the browser has its API
    reason: probeWebGpu reports `available` as false when there is no adapter, while its type says that
      the field tells whether navigator.gpu exists, as isWebGPUAvailable does. The code is the more useful
      of the two. Correct the type's comment.
    fails:
      - 'each.inspect[0]: expected {"ok": true, "available": true}, got {"kind": "inspect", "ok": true,
        "available": false}'
  - suite: tracemark:browser-lab/conformance/choosing.suite.yaml
    case: a buffer may be as large as the device's limit and no larger
    reason: 'assessModelFit never returns buffer_limit: toModelInfo drops the record''s buffer_size_required_bytes,
      and nothing reads maxStorageBufferBindingSize. Carry the field and compare the two.'
    fails:
      - 'each.fit[1]: expected {"ok": true, "category": "buffer_limit"}, got {"kind": "fit", "ok": true,
        "category": "likely_ok"}'
  - suite: tracemark:browser-lab/conformance/choosing.suite.yaml
    case: the probe gives the adapter's storage buffer limit
    reason: probeWebGpu reads the limit of a device requested with no requiredLimits, which is always WebGPU's
      default of 128 MiB. Read adapter.limits, since WebLLM asks for more.
    fails:
      - 'each.probe[0]: expected {"ok": true, "agrees_on_buffer": true}, got {"kind": "probe", "ok": true,
        "agrees_on_buffer": false}'
  - suite: tracemark:browser-lab/conformance/choosing.suite.yaml
    case: the probe names the adapter
    reason: probeWebGpu calls adapter.requestAdapterInfo(), which Chromium has removed, so adapterInfo is
      null and assessModelFit never recognises SwiftShader. Read adapter.info, with its vendor, architecture
      and isFallbackAdapter.
    fails:
      - 'each.probe[0]: expected {"ok": true, "agrees_on_adapter": true}, got {"kind": "probe", "ok": true,
        "agrees_on_adapter": false}'
  - suite: tracemark:browser-lab/conformance/lifecycle.suite.yaml
    case: a load does not fail with the one before it
    reason: ensureLoaded awaits the load that is under way, whichever model it is for, and lets its
      rejection through. The second model is never tried, and fails with the first one's error. Catch
      that rejection.
    fails:
      - 'each.load[0]: expected {"ok": true, "fetched_from": ["a", "b"]}, got {"kind": "load", "ok": false,
        "fetched_from": ["a"]}'
  - suite: tracemark:browser-lab/conformance/lifecycle.suite.yaml
    case: a session can be closed after all was deleted
    reason: With a model loaded, deleteAllModelArtifacts terminates the worker but keeps `this.engine`.
      dispose then awaits that engine's unload(), which the dead worker never answers, so it hangs for
      good. Clear `this.engine` wherever the worker is terminated.
    fails:
      - 'each.close[0]: expected {"ok": true}, got {"kind": "close", "ok": false}'
  - suite: tracemark:browser-lab/conformance/lifecycle.suite.yaml
    case: the current model is none after a load has replaced it and failed
    reason: WebLLM's reload unloads the old model first, but loadModel keeps `loadedModelId` when it
      fails, so currentModelId names a model that is gone. Clear it with the failure.
    fails:
      - 'each.look[0]: expected {"ok": true, "current": null}, got {"kind": "look", "ok": true, "current":
        "a"}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a 404 is reported with the file's exact URL
    reason: classifyLoadError takes the URL up to the next space, so it keeps the comma of WebLLM's "Unable
      to fetch URL, received status 404". Trim trailing punctuation from failedUrl.
    fails:
      - 'each.load[0]: expected {"ok": false, "file": "config"}, got {"kind": "load", "ok": false, "file":
        "another URL"}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a clean cache gets past a corrupt weight index
    reason: WebLLM's deleteModelAllInfoInCache first parses the cached tensor-cache.json, and throws when
      that is the corrupt file. retryLoad swallows the error and loads from the same cache, so no retry
      ever succeeds. Delete the cache's entries by URL instead.
    fails:
      - 'each.retry[0]: expected {"ok": true, "fetched": ["config", "index", "library", "tokenizer", "weights"]},
        got {"kind": "retry", "ok": false, "fetched": []}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a cut shard is a corrupt cache
    reason: classifyLoadError sets the flag only for JSON errors and Cache.add. "Tensor-cache record range
      ... exceeds shard size" is classed as unknown, although the bad file stays cached and only cleanCache
      helps. Match that message, or compare each cached shard's size with the index.
    fails:
      - 'each.load[0]: expected {"ok": false, "corrupt_cache": true}, got {"kind": "load", "ok": false,
        "corrupt_cache": false}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a cut tokenizer is a corrupt cache
    reason: 'classifyLoadError sets the flag only for JSON errors and Cache.add. The tokenizer''s "RuntimeError:
      Aborted()" is classed as unknown, although the bad file stays cached and only cleanCache helps. After
      a failed load, check that the cached tokenizer.json parses.'
    fails:
      - 'each.load[0]: expected {"ok": false, "corrupt_cache": true}, got {"kind": "load", "ok": false,
        "corrupt_cache": false}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a deleted model leaves no file behind
    reason: deleteModelArtifacts relies on WebLLM's deleteModelAllInfoInCache, which leaves tensor-cache.json
      cached. If the source is updated, new shards are then read by the old index. Delete that entry too.
    fails:
      - 'each.load[1]: expected {"ok": true, "fetched": ["config", "index", "library", "tokenizer", "weights"]},
        got {"kind": "load", "ok": true, "fetched": ["config", "library", "tokenizer", "weights"]}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a feature that the device lacks fails WebGPU's start
    reason: 'classifyLoadError looks for "feature support" in the message, and WebLLM writes "FeatureSupportError:
      This model requires feature X". Only a missing shader-f16 is recognised. Match the error''s name.'
    fails:
      - 'each.load[0]: expected {"ok": false, "phase": "webgpu_init", "corrupt_cache": false}, got {"kind":
        "load", "ok": false, "phase": "unknown", "corrupt_cache": false}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a fresh worker replaces one that holds a model
    reason: With a model loaded, retryLoad with freshWorker or cleanCache terminates the worker but keeps
      `this.engine`. loadModel then awaits that engine's unload(), which the dead worker never answers,
      so the load hangs for good. Clear `this.engine` wherever the worker is terminated.
    fails:
      - 'each.retry[0]: expected {"ok": true, "new_worker": true, "fetched": []}, got {"kind": "retry",
        "ok": false, "fetched": [], "new_worker": false}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a missing library fails the library's phase
    reason: classifyLoadError takes the URL up to the next space, so it keeps the comma of WebLLM's "Unable
      to fetch URL, received status 404". The URL then does not end in .wasm, and the phase is network unless
      the name holds -webgpu.wasm. Trim the comma.
    fails:
      - 'each.load[0]: expected {"ok": false, "phase": "wasm_library"}, got {"kind": "load", "ok": false,
        "phase": "network"}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: a web page in place of the library is a corrupt cache
    reason: classifyLoadError sets the flag only for JSON errors and Cache.add. WebAssembly's CompileError
      is classed as unknown, although the bad file stays cached and only cleanCache helps. Treat a CompileError
      as corruption.
    fails:
      - 'each.load[0]: expected {"ok": false, "corrupt_cache": true}, got {"kind": "load", "ok": false,
        "corrupt_cache": false}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: after deleting all, the next load downloads the model again
    reason: With a model loaded, deleteAllModelArtifacts terminates the worker but keeps `this.engine`.
      loadModel then awaits that engine's unload(), which the dead worker never answers, so the load hangs
      for good. Clear `this.engine` wherever the worker is terminated.
    fails:
      - 'each.load[1]: expected {"ok": true, "fetched_from": ["a"]}, got {"kind": "load", "ok": false, "fetched_from":
        []}'
  - suite: tracemark:browser-lab/conformance/loading.suite.yaml
    case: deleting all clears a download that broke off
    reason: deleteAllModelArtifacts sweeps only models for which hasModelInCache is true, which needs every
      shard. The files of a download that broke off stay, unreported. Sweep each model that has any entry.
    fails:
      - 'each.delete_all[0]: expected {"ok": true, "deleted": ["a"], "failed": []}, got {"kind": "delete_all",
        "ok": true, "deleted": [], "failed": []}'
  - suite: tracemark:browser-lab/conformance/replies.suite.yaml
    case: a reply that hit the token limit is marked
    reason: The adapter drops WebLLM's finish_reason, so a reply cut at max_tokens looks like a whole one
      to the caller. Pass the reason on, or fail such a reply.
    fails:
      - 'each.ask[1]: expected {"ok": true, "finished": false, "marked_cut": true}, got {"kind": "ask",
        "ok": true, "marked_cut": false, "finished": false}'
  - suite: tracemark:browser-lab/conformance/replies.suite.yaml
    case: a request that is already cancelled is not answered
    reason: For a signal that is already aborted, runStream aborts a local AbortController that nothing
      reads, and generates the whole answer. Throw before calling the engine.
    fails:
      - 'each.ask[0]: expected {"ok": true, "finished": false}, got {"kind": "ask", "ok": true, "finished":
        true}'
  - suite: tracemark:browser-lab/conformance/replies.suite.yaml
    case: cancelling as the request starts is not lost
    reason: The abort listener calls interruptGenerate once. WebLLM clears that flag when the first chunk
      is asked for, so an abort before then is lost and the whole answer is generated. Check signal.aborted
      after each chunk too.
    fails:
      - 'each.ask[0]: expected {"ok": true, "finished": false}, got {"kind": "ask", "ok": true, "finished":
        true}'
  - suite: tracemark:browser-lab/conformance/replies.suite.yaml
    case: twenty zeros are no loop
    reason: hasRepeatingTail takes three repeats of any two characters for a loop, so it cuts this list
      after six zeros and returns the broken JSON as a normal reply. Require a much longer run, above all
      for list items.
    fails:
      - 'each.ask[0]: expected {"ok": true, "text": "{\"n\":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}",
        "interrupted": false}, got {"kind": "ask", "ok": true, "text": "{\"n\":[0,0,0,0,0,0,", "interrupted":
        true}'
  - suite: tracemark:browser-lab/conformance/sandbox.suite.yaml
    case: one array may stand twice in a result
    reason: isJsonSafeValue never takes a value out of its `seen` set, so a second reference to one array
      or object counts as a cycle. Track only the current path.
    fails:
      - 'each.sandbox[0]: expected {"ok": true, "result": {"errors": [], "warnings": []}}, got {"kind":
        "sandbox", "ok": false}'
