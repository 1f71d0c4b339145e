# What an app tells its user before a download, and after a load has failed.
models: [{id: small, vram_mb: 1000}, {id: large, vram_mb: 1000000}, {id: silent}]

definitions:
  - &unknown {has_estimate: false, free_mb: null, enough: true, cached: false, true_sizes: true}

cases:
  - name: a download needs its size and a margin of 512 MiB or a fifth
    covers: [session.storage.margin, session.advice.sizes]
    session:
      - pretend: {quota_mb: 2000, usage_mb: 488}
      - advise: small
        expect:
          has_estimate: true
          quota_mb: 2000
          usage_mb: 488
          free_mb: 1512
          model_mb: 1000
          margin_mb: 512
          cached: false
          enough: true
      - pretend: {quota_mb: 2000, usage_mb: 489}
      - {advise: small, expect: {enough: false}}
      - pretend: {quota_mb: 1200000}
      - {advise: large, expect: {margin_mb: 200000, enough: true, true_sizes: true}}
      - pretend: {quota_mb: 700000}
      - {advise: large, expect: {enough: false, true_sizes: true}}
      - pretend: {quota_mb: 10, usage_mb: 20}
      - {advise: silent, expect: {free_mb: 0, model_mb: 0, enough: false}}

  - name: a fit keeps the same margin
    covers: [session.storage.margin]
    needs: [in-app]
    models: [{id: small, vram_mb: 1000}, {id: middling, vram_mb: 4000}]
    session:
      - {fit: {model: small, device: {storage_mb: 1512}}, expect: {warns: false}}
      - {fit: {model: small, device: {storage_mb: 1511}}, expect: {warns: true}}
      - {fit: {model: middling, device: {storage_mb: 4800}}, expect: {warns: false}}
      - {fit: {model: middling, device: {storage_mb: 4799}}, expect: {warns: true}}

  - name: a browser that gives no estimate is taken to have room
    covers: [session.storage.no-estimate, session.advice.sizes]
    session:
      - pretend: {lacks: [estimate]}
      - {advise: large, expect: *unknown}
      - pretend: {lacks: [usage]}
      - {advise: large, expect: *unknown}
      - pretend: {refuses: [estimate]}
      - {advise: silent, expect: *unknown}
      - pretend: {lacks: [storage]}
      - {advise: small, expect: *unknown}

  - name: a cached model needs no room
    covers: [session.storage.cached, session.advice.sizes]
    session:
      - pretend: {quota_mb: 10}
      - {advise: large, expect: {cached: false, enough: false}}
      - load: large
      - advise: large
        expect: {cached: true, enough: true, has_estimate: true, free_mb: 10, true_sizes: true}
      - {advise: small, expect: {cached: false, enough: false}}
      - pretend: {lacks: [estimate]}
      - {advise: large, expect: {cached: true, enough: true, has_estimate: false}}

  - name: a stated download size stands in for the memory that a model needs
    covers: [session.storage.stated-size, session.fit.sizes]
    models: [{id: packed, vram_mb: 8192}, {id: vast, vram_mb: 8193}]
    session:
      - configure: {download_mb: {packed: 100, vast: 100}}
      - pretend: {quota_mb: 1000}
      - {advise: packed, expect: {model_mb: 100, enough: true}}
      - {fit: {model: packed}, expect: {warns: false}}
      - {fit: {model: vast}, expect: {warns: true, true_sizes: true}}

  - name: a model that embeds is not offered
    covers: [session.catalog.chat-only]
    models: [{id: chat}, {id: vectors}, {id: Arctic-Embed-s}]
    session:
      - configure: {embeddings: [vectors]}
      - catalog: true
        expect: {added: [chat], has_published: true}

  - name: a model that a source lists twice is offered once
    covers: [session.sources.repeated]
    models: &twice [{id: m, source: campus, vram_mb: 6000}, {id: m, source: campus, vram_mb: 500}]
    session:
      - catalog: true
        expect: {added: [m@campus]}

  - name: of a model that a source lists twice, the last record holds
    covers: [session.sources.repeated]
    models: *twice
    session:
      - fit: {model: m@campus}
        expect: {category: likely_ok}

  # These are only read. Nothing is fetched from the hosts that they name.
  - name: an error that names a file gives that file's phase and URL
    covers: [session.failure.phase]
    session:
      - diagnose: {error: "Cannot fetch https://cdn.example/m/params_shard_12.bin?v=2"}
        expect:
          {phase: weight_shard, url: "https://cdn.example/m/params_shard_12.bin?v=2", corrupt_cache: false}
      - {diagnose: {error: "Cannot fetch https://cdn.example/m/weights.bin"}, expect: {phase: weight_shard}}
      - {diagnose: {error: "Cannot fetch https://cdn.example/lib.wasm"}, expect: {phase: wasm_library}}
      - {diagnose: {error: "Cannot fetch https://cdn.example/m-webgpu.wasm?v=2"}, expect: {phase: wasm_library}}
      - diagnose: {error: "Cannot fetch https://cdn.example/m/tokenizer.model"}
        expect: {phase: config_or_tokenizer, corrupt_cache: false}
      - diagnose: {error: "Cannot fetch https://huggingface.co/o/m/resolve/main/tensor-cache.json"}
        expect: {phase: weight_shard}
      - diagnose: {error: "Cannot fetch https://raw.githubusercontent.com/o/libs/main/m.wasm?raw=1"}
        expect: {phase: wasm_library}
      - {diagnose: {error: "Cannot fetch https://cdn.example/"}, expect: {phase: network}}

  - name: an error that names no file is classed by what it says
    covers: [session.failure.phase, session.failure.corrupt-cache]
    session:
      - diagnose: {error: "TypeError: Failed to fetch"}
        expect: {phase: network, url: null, corrupt_cache: false}
      - diagnose: {error: "SyntaxError: Unexpected end of JSON input"}
        expect: {phase: cache_corruption, corrupt_cache: true}
      - diagnose: {error: "DeviceLostError: The WebGPU device was lost while loading the model."}
        expect: {phase: webgpu_init, corrupt_cache: false}
      - diagnose: {error: "ShaderF16SupportError: This model requires WebGPU extension shader-f16"}
        expect: {phase: webgpu_init}
      - diagnose: {error: "the moon is in the way"}
        expect: {phase: unknown, corrupt_cache: false}

  - name: a write to the cache that broke off may have left it corrupt
    covers: [session.failure.broken-write]
    session:
      - diagnose: {error: "NetworkError: Cache.add() encountered a network error"}
        expect: {phase: network, corrupt_cache: true}
      - diagnose: {error: "https://cdn.example/m/tokenizer.json : Cache.add() encountered a network error"}
        expect: {phase: config_or_tokenizer, corrupt_cache: true}

  - name: a failure's message is the error's, cut short if it is very long
    covers: [session.failure.message]
    session:
      - diagnose: {error: "out of luck"}
        expect: {message_contains: out of luck, shortened: false}
      - diagnose: {error: "Q: a stack frame that is repeated over and over and over again. ", times: 1000}
        expect: {message_contains: "Q: a stack frame", shortened: true}
