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
    models: [{id: silent}]
    session:
      - fit: {model: silent}
        expect: {category: unknown}

  - name: a model that claims a terabyte still loads
    covers: [session.fit.never-blocks]
    models: [{id: huge, vram_mb: 1000000}]
    session:
      - fit: {model: huge, device: {software: true}}
        expect: {category: oversized_vram}
      - load: huge
      - look: true
        expect: {loaded: huge}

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
