# The device, how models fit it, and where they come from.
cases:
  - name: the probe knows whether there is shader-f16
    covers: [session.device.probe]
    session:
      - probe: true
        expect: {agrees_on_f16: true}

  - name: the probe gives the adapter's storage buffer limit
    covers: [session.device.probe]
    session:
      - probe: true
        expect: {agrees_on_buffer: true}

  - name: the probe names the adapter
    covers: [session.device.adapter]
    session:
      - probe: true
        expect: {agrees_on_adapter: true}

  - name: a small model is recommended if it is made for modest devices
    covers: [session.fit.classes]
    models: [{id: modest, vram_mb: 500, low_resource: true}, {id: small, vram_mb: 500}]
    session:
      - fit: {model: modest}
        expect: {category: recommended}
      - fit: {model: small}
        expect: {category: likely_ok}

  - name: a large model needs a download until it is cached
    covers: [session.fit.classes]
    models: [{id: large, vram_mb: 6000}]
    session:
      - fit: {model: large}
        expect: {category: needs_download}
      - fit: {model: large, cached: true}
        expect: {category: likely_ok}

  - name: a large model is oversized for a software adapter, even when cached
    covers: [session.fit.classes]
    models: [{id: large, vram_mb: 6000}]
    session:
      - fit: {model: large, cached: true, device: {software: true}}
        expect: {category: oversized_vram}

  - name: a missing feature outweighs a small size
    covers: [session.fit.classes]
    models: [{id: half, vram_mb: 500, low_resource: true, features: [shader-f16]}]
    session:
      - fit: {model: half, device: {f16: false}}
        expect: {category: missing_feature}
      - fit: {model: half, device: {f16: true}}
        expect: {category: recommended}

  - name: a buffer may be as large as the device's limit and no larger
    covers: [session.device.probe]
    models: [{id: wide, vram_mb: 500, buffer_mb: 256}]
    session:
      - fit: {model: wide, device: {buffer_mb: 256}}
        expect: {category: likely_ok}
      - fit: {model: wide, device: {buffer_mb: 128}}
        expect: {category: buffer_limit}

  - name: a model that states nothing is unknown
    covers: [session.fit.classes]
    models: [{id: silent}, {id: modest, low_resource: true}]
    session:
      - fit: {model: silent}
        expect: {category: unknown}
      - fit: {model: modest}
        expect: {category: unknown}
      - fit: {model: silent, device: {software: true, storage_mb: 0}}
        expect: {category: unknown}

  - name: a model is small up to 2 GiB, and its download large past 4 GiB
    covers: [session.fit.sizes]
    models:
      - {id: least, vram_mb: 1}
      - {id: least-modest, vram_mb: 1, low_resource: true}
      - {id: small, vram_mb: 2048}
      - {id: small-modest, vram_mb: 2048, low_resource: true}
      - {id: over, vram_mb: 2049, low_resource: true}
      - {id: middling, vram_mb: 4096}
      - {id: large, vram_mb: 4097}
    session:
      - {fit: {model: least}, expect: {category: likely_ok}}
      - {fit: {model: least-modest}, expect: {category: recommended}}
      - {fit: {model: small}, expect: {category: likely_ok}}
      - {fit: {model: small-modest}, expect: {category: recommended}}
      - {fit: {model: over}, expect: {category: unknown}}
      - {fit: {model: middling}, expect: {category: unknown}}
      - {fit: {model: large}, expect: {category: needs_download}}
      - {fit: {model: small, device: {software: true}}, expect: {warns: false}}
      - {fit: {model: over, device: {software: true}}, expect: {category: oversized_vram}}

  - name: a download that the storage cannot hold gets a warning, and a cached model none
    covers: [session.fit.storage]
    models: [{id: modest, vram_mb: 500, low_resource: true}]
    session:
      - fit: {model: modest, device: {storage_mb: 499}}
        expect: {warns: true}
      - fit: {model: modest, cached: true, device: {storage_mb: 0}}
        expect: {category: recommended}

  - name: the sizes that a fit states are the model's
    covers: [session.advice.sizes]
    models: [{id: small, vram_mb: 1023}, {id: one, vram_mb: 1024}, {id: huge, vram_mb: 1000000}]
    session:
      - {fit: {model: small, device: {storage_mb: 10}}, expect: &sound {warns: true, true_sizes: true}}
      - {fit: {model: one, device: {storage_mb: 10}}, expect: *sound}
      - {fit: {model: huge, device: {storage_mb: 10}}, expect: *sound}
      - {fit: {model: huge, device: {storage_mb: 9000000}}, expect: *sound}
      - {fit: {model: huge, cached: true, device: {software: true}}, expect: *sound}

  - name: a mirror's model keeps what it asks of the device
    covers: [session.sources.ids, session.fit.classes]
    models: [{id: m, source: campus, vram_mb: 500, low_resource: true, features: [shader-f16]}]
    session:
      - {fit: {model: m@campus}, expect: {category: recommended}}
      - {fit: {model: m@campus, device: {f16: false}}, expect: {category: missing_feature}}

  - name: a model that claims a terabyte still loads
    covers: [session.fit.never-blocks]
    models: [{id: huge, vram_mb: 1000000}]
    session:
      - fit: {model: huge, device: {software: true}}
        expect: {category: oversized_vram}
      - load: huge
      - look: true
        expect: {loaded: huge}
      - catalog: true
        expect: {added: [huge]}

  - name: there is no mirror by default
    covers: [session.sources.no-default]
    session:
      - catalog: true
        expect: {added: [], has_published: true}

  - name: a mirror of a published model stands beside it
    covers: [session.sources.ids]
    models: [{id: Qwen2.5-0.5B-Instruct-q4f16_1-MLC, source: campus}]
    session:
      - catalog: true
        expect: {added: [Qwen2.5-0.5B-Instruct-q4f16_1-MLC@campus], has_published: true}

  - name: two sources of one model share nothing
    covers: [session.sources.ids]
    models: [{id: m, source: east}, {id: m, source: west}]
    session:
      - spoil: {model: m@east, file: weights, by: cut}
      - load: m@east
        expect: {ok: false, fetched_from: [m@east]}
      - load: m@west
        expect: {fetched_from: [m@west], fetched: [config, index, library, tokenizer, weights]}

  - name: a mirror's library must have its stated hash
    covers: [session.sources.integrity]
    models: [{id: m, source: altered, integrity: wrong}, {id: m, source: sound, integrity: right}]
    session:
      - load: m@altered
        expect: {ok: false, file: library}
      - load: m@sound
