# Loads, their failures and the cache. The lab's own server spoils the files.
models: [{id: a}, {id: b}]

definitions:
  - &all [config, index, library, tokenizer, weights]

cases:
  - name: a first load fetches every file and reports its progress
    covers: [session.load.progress]
    session:
      - load: a
        expect: {progress: [0, 1], fetched: *all, fetched_from: [a]}

  - name: nothing is fetched twice, in this page or the next
    covers: [session.load.once]
    session:
      - load: a
      - load: a
        expect: {progress: [], fetched: [], new_worker: false}
      - reopen: true
      - look: true
        expect: {loaded: null, cached: [a]}
      - load: a
        expect: {fetched: []}

  - name: tools and the probe work without WebLLM
    covers: [session.load.lazy-import]
    session:
      - sandbox: {code: "return {}"}
      - probe: true
      - imports: true
        expect: {webllm: false}
      - catalog: true
      - imports: true
        expect: {webllm: true}

  - name: a failed switch leaves no model loaded
    covers: [session.load.switch]
    session:
      - load: a
      - spoil: {model: b, file: config, by: not-found}
      - load: b
        expect: {ok: false}
      - look: true
        expect: {loaded: null}
      - load: a
      - ask: {say: back}
        expect: {text: back}

  - name: a missing configuration or tokenizer fails that phase
    covers: [session.failure.phase, session.failure.corrupt-cache]
    session:
      - spoil: {model: a, file: config, by: not-found}
      - load: a
        expect: {ok: false, phase: config_or_tokenizer, corrupt_cache: false}
      - spoil: {model: b, file: tokenizer, by: not-found}
      - load: b
        expect: {ok: false, phase: config_or_tokenizer, corrupt_cache: false}

  - name: a missing library fails the library's phase
    covers: [session.failure.phase]
    session:
      - spoil: {model: a, file: library, by: not-found}
      - load: a
        expect: {ok: false, phase: wasm_library}

  - name: a missing shard fails the weights' phase
    covers: [session.failure.phase, session.failure.corrupt-cache]
    session:
      - spoil: {model: a, file: weights, by: not-found}
      - load: a
        expect: {ok: false, phase: weight_shard, corrupt_cache: false}

  - name: a 404 is reported with the file's exact URL
    covers: [session.failure.phase]
    session:
      - spoil: {model: a, file: config, by: not-found}
      - load: a
        expect: {ok: false, file: config}

  - name: a dropped connection is the network's fault, and a plain retry mends it
    covers: [session.failure.phase, session.retry.plain]
    session:
      - spoil: {model: a, file: weights, by: drop}
      - load: a
        expect: {ok: false, phase: network, corrupt_cache: false}
      - heal: true
      - retry: {model: a}
        expect: {phase: null, fetched: [weights], new_worker: false}

  - name: a feature that the device lacks fails WebGPU's start
    covers: [session.failure.phase]
    models: [{id: a, features: [no-such-feature]}]
    session:
      - load: a
        expect: {ok: false, phase: webgpu_init, corrupt_cache: false}

  - name: a web page in place of the configuration is a corrupt cache
    covers: [session.failure.corrupt-cache]
    session:
      - spoil: {model: a, file: config, by: html}
      - load: a
        expect: {ok: false, corrupt_cache: true}

  - name: a web page in place of the library is a corrupt cache
    covers: [session.failure.every-corruption]
    session:
      - spoil: {model: a, file: library, by: html}
      - load: a
        expect: {ok: false, corrupt_cache: true}

  - name: a cut tokenizer is a corrupt cache
    covers: [session.failure.every-corruption]
    session:
      - spoil: {model: a, file: tokenizer, by: cut}
      - load: a
        expect: {ok: false, corrupt_cache: true}

  - name: a cut shard is a corrupt cache
    covers: [session.failure.every-corruption]
    session:
      - spoil: {model: a, file: weights, by: cut}
      - load: a
        expect: {ok: false, corrupt_cache: true}

  - name: only a clean cache gets past a cut shard
    covers: [session.retry.clean-cache, session.retry.plain]
    session:
      - spoil: {model: a, file: weights, by: cut}
      - load: a
        expect: {ok: false}
      - heal: true
      - retry: {model: a}
        expect: {ok: false, fetched: []}
      - retry: {model: a, clean_cache: true}
        expect: {phase: null}
      - ask: {say: mended}
        expect: {text: mended}

  - name: a clean cache gets past a corrupt weight index
    covers: [session.retry.clean-cache]
    session:
      - spoil: {model: a, file: index, by: html}
      - load: a
        expect: {ok: false}
      - heal: true
      - retry: {model: a, clean_cache: true}
        expect: {fetched: *all}

  - name: a model with a corrupt weight index does not count as cached
    covers: [session.cache.listing]
    session:
      - spoil: {model: a, file: index, by: html}
      - load: a
        expect: {ok: false}
      - look: true
        expect: {cached: []}
      - delete_all: true
        expect: {failed: []}

  - name: a failed retry names its model, and the next load clears the failure
    covers: [session.retry.plain, session.failure.last]
    session:
      - spoil: {model: a, file: config, by: not-found}
      - retry: {model: a}
        expect: {ok: false, phase: config_or_tokenizer}
      - look: true
        expect: {loaded: null, failed: a}
      - heal: true
      - load: a
        expect: {phase: null, new_worker: false}

  - name: a fresh worker takes over a failed load and its cache
    covers: [session.retry.fresh-worker]
    session:
      - spoil: {model: a, file: weights, by: not-found}
      - load: a
        expect: {ok: false}
      - heal: true
      - retry: {model: a, fresh_worker: true}
        expect: {new_worker: true, workers: 1, fetched: [weights]}

  - name: a fresh worker replaces one that holds a model
    covers: [session.retry.fresh-worker]
    session:
      - load: a
      - retry: {model: a, fresh_worker: true}
        expect: {new_worker: true, fetched: []}

  - name: deleting one model spares the other
    covers: [session.delete.one, session.cache.listing]
    session:
      - load: a
      - look: true
        expect: {cached: [a]}
      - load: b
      - look: true
        expect: {cached: [a, b]}
      - delete: a
      - look: true
        expect: {loaded: b, cached: [b]}

  - name: a deleted model leaves no file behind
    covers: [session.delete.one]
    session:
      - load: a
      - reopen: true
      - delete: a
      - load: a
        expect: {fetched: *all}

  - name: deleting all unloads, and clears each cached model
    covers: [session.delete.all]
    models: [{id: a}, {id: b, source: campus}, {id: never-loaded}]
    session:
      - load: a
      - load: b@campus
      - look: true
        expect: {cached: [a, b@campus]}
      - delete_all: true
        expect: {deleted: [a, b@campus], failed: []}
      - look: true
        expect: {loaded: null, current: null, workers: 0, cached: []}

  - name: after deleting all, the next load downloads the model again
    covers: [session.delete.all]
    session:
      - load: a
      - delete_all: true
      - load: a
        expect: {fetched_from: [a]}

  - name: deleting all clears a download that broke off
    covers: [session.delete.all]
    session:
      - spoil: {model: a, file: weights, by: drop}
      - load: a
        expect: {ok: false}
      - delete_all: true
        expect: {deleted: [a], failed: []}

  - name: a model that cannot be deleted does not stop the sweep
    covers: [session.delete.failures]
    session:
      - load: a
      - load: b
      - lock: a
      - delete_all: true
        expect: {deleted: [b], failed: [a]}
