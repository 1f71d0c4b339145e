# A session in an app meets browsers that lack or refuse what Chromium has.
models: [{id: b}]

definitions:
  - &no-estimate {has_estimate: false, quota_mb: null, usage_mb: null, free_mb: null}

cases:
  - name: the probe reports an adapter as it describes itself, and keeps no device
    covers: [session.device.probe, session.device.releases]
    session:
      - pretend: {adapter: {name: acme, f16: true, buffer_mb: 256}}
      - inspect: true
        expect:
          has_api: true
          available: true
          failed: false
          adapter_contains: acme
          f16: true
          buffer_mb: 256
          open_devices: 0
      - pretend: {adapter: {f16: false}}
      - inspect: true
        expect: {f16: false}

  - name: the probe says what it can of a browser with no usable WebGPU
    covers: [session.device.degrades]
    session:
      - pretend: {lacks: [webgpu], quota_mb: 10}
      - inspect: true
        expect: {has_api: false, available: false, failed: false, f16: null, free_mb: 10}
      - pretend: {lacks: [adapter]}
      - inspect: true
        expect: {has_api: true, failed: false, adapter: null, f16: null, buffer_mb: null}
      - pretend: {refuses: [adapter]}
      - inspect: true
        expect: {available: true, failed: true, f16: null}
      - pretend: {adapter: {f16: true}, refuses: [device]}
      - inspect: true
        expect: {available: true, f16: true}

  - name: WebGPU counts as available wherever the browser has its API
    covers: [session.device.available]
    session:
      - pretend: {lacks: [adapter]}
      - inspect: true
        expect: {available: true}

  - name: there is no session without WebGPU
    covers: [session.device.needs-webgpu]
    session:
      - pretend: {lacks: [webgpu]}
      - catalog: true
        expect: {ok: false}
      - imports: true
        expect: {webllm: false}

  - name: the probe gives the free storage, or says that it is unknown
    covers: [session.device.degrades]
    session:
      - pretend: {quota_mb: 1000, usage_mb: 300}
      - {inspect: true, expect: {has_estimate: true, quota_mb: 1000, usage_mb: 300, free_mb: 700}}
      - pretend: {quota_mb: 1000, usage_mb: 1200}
      - {inspect: true, expect: {has_estimate: true, free_mb: 0}}
      - pretend: {lacks: [storage]}
      - {inspect: true, expect: *no-estimate}
      - pretend: {lacks: [estimate]}
      - {inspect: true, expect: *no-estimate}
      - pretend: {lacks: [usage]}
      - {inspect: true, expect: *no-estimate}
      - pretend: {refuses: [estimate]}
      - {inspect: true, expect: *no-estimate}

  - name: the page is isolated only if the browser says so
    covers: [session.device.isolation]
    session:
      - {inspect: true, expect: {isolated: false}}
      - pretend: {isolated: true}
      - {inspect: true, expect: {isolated: true}}
      - pretend: {lacks: [isolation]}
      - {inspect: true, expect: {isolated: false}}

  - name: what the probe could not find out counts against no model
    covers: [session.fit.unknowns]
    models: [{id: half, vram_mb: 500, features: [shader-f16]}, {id: large, vram_mb: 6000}]
    session:
      - {fit: {model: half, device: {unknown: [f16]}}, expect: {category: likely_ok}}
      - {fit: {model: half, device: {unknown: [storage]}}, expect: {category: likely_ok}}
      - {fit: {model: large, cached: true, device: {unknown: [name]}}, expect: {category: likely_ok}}

  - name: models are kept in OPFS where there is one
    covers: [session.cache.store]
    needs: [in-app]
    session:
      - spoil: {model: b, file: library, by: not-found}
      - {load: b, expect: {ok: false}}
      - look: true
        expect: {stores: [opfs]}

  - name: without OPFS, models are kept in IndexedDB
    covers: [session.cache.store]
    session:
      - pretend: {lacks: [opfs]}
      - load: b
      - look: true
        expect: {cached: [b], stores: [indexeddb]}
      - pretend: {refuses: [storage]}
      - delete_all: true
        expect: {deleted: [b]}

  - name: an app may choose where models are kept
    covers: [session.cache.store]
    session:
      - configure: {cache: cache}
      - load: b
      - look: true
        expect: {cached: [b], stores: [cache]}
      - delete: b
      - look: true
        expect: {cached: []}
