# Loads that overlap, are switched or are cancelled, and the session's end.
models: [{id: a}, {id: b}]

cases:
  - name: two requests for one model share its load
    covers: [session.load.once]
    session:
      - load: {model: a, during: a}
        expect: {engine_loads: 1, workers: 1}
      - load: {model: b, by: retry, during: b}
        expect: {engine_loads: 1, workers: 1}

  - name: a load waits for the one before it, and its model stays
    covers: [session.load.in-turn]
    session:
      - load: {model: b, during: a}
        expect: {fetched_from: [a, b], workers: 1}
      - look: true
        expect: {loaded: b, current: b}

  - name: a load does not fail with the one before it
    covers: [session.load.own-outcome]
    session:
      - spoil: {model: a, file: config, by: not-found}
      - load: {model: b, during: a}
        expect: {fetched_from: [a, b]}

  - name: a switch keeps the worker, and loads only another model
    covers: [session.load.switch, session.load.once]
    session:
      - load: {model: a, by: switch}
      - load: {model: a, by: switch}
        expect: {engine_loads: 0}
      - load: {model: b, by: switch}
        expect: {engine_loads: 1, new_worker: false}
      - look: true
        expect: {loaded: b, current: b}
      - spoil: {model: a, file: config, by: html}
      - delete: a
      - load: {model: a, by: switch}
        expect: {ok: false}
      - look: true
        expect: {loaded: null, current: null}

  - name: the current model is none after a load has replaced it and failed
    covers: [session.load.current]
    session:
      - load: a
      - spoil: {model: b, file: config, by: not-found}
      - load: b
        expect: {ok: false}
      - look: true
        expect: {current: null}

  - name: a load that is already cancelled fetches nothing
    covers: [session.load.cancel]
    session:
      - load: {model: a, cancel: before}
        expect: &untouched {ok: false, phase: null, fetched: [], engine_loads: 0}
      - {load: {model: a, by: switch, cancel: before}, expect: *untouched}
      - {load: {model: a, by: retry, cancel: before}, expect: *untouched}

  - name: a load that is cancelled midway leaves no model and no failure
    covers: [session.load.cancel]
    session:
      - load: {model: a, cancel: midway}
        expect: {ok: false, phase: null}
      - look: true
        expect: {loaded: null}
      - load: a
        expect: {workers: 1}

  - name: closing ends the worker and keeps the cache, and may be repeated
    covers: [session.close]
    session:
      - close: true
      - load: a
      - close: true
      - close: true
      - look: true
        expect: {loaded: null, current: null, workers: 0, cached: [a]}
      - ask: {say: late}
        expect: {ok: false}
      - load: a
        expect: {fetched: [], new_worker: true}

  - name: a session can be closed after all was deleted
    covers: [session.close]
    session:
      - load: a
      - delete_all: true
      - close: true
        expect: {ok: true}
