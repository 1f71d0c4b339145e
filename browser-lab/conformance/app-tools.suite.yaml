# The sandbox's options, and the download of a run's archive.
definitions:
  - &refused {ok: false}
  - &waits "return new Promise(() => {})"
  # The first and last characters of 1, 2, 3 and 4 bytes, on both sides of the surrogates.
  - &widths "return {} // \x7f\x80\u07ff\u0800\ud7ff\ue000\uffff\U00010000\U0010ffff."

cases:
  - name: the sandbox keeps the limits that it is given
    covers: [browser.sandbox.options]
    session:
      - configure: {sandbox: &limits {milliseconds: 60000, code_bytes: 80, input_bytes: 1, result_bytes: 7}}
      - &within {sandbox: {code: "return {n: input}", input: 1, code_bytes: 80}, expect: {result: {n: 1}}}
      - &code {sandbox: {code: "return {}", input: 1, code_bytes: 81}, expect: *refused}
      - &input {sandbox: {code: "return {}", input: 10}, expect: *refused}
      - &result {sandbox: {code: "return {n: 10}", input: 1}, expect: *refused}
      - &time {sandbox: {code: *waits, input: 1, outlast: true}, expect: {ok: false, stopped_after: 60}}

  - name: the tool's limits come before the sandbox's own
    covers: [browser.sandbox.options]
    session:
      - configure: {tools: *limits, sandbox: {milliseconds: 2000, code_bytes: 10}}
      - *within
      - *code
      - *input
      - *result
      - *time

  - name: a limit that is no positive whole number is refused
    covers: [browser.sandbox.options]
    session:
      - {configure: {sandbox: {milliseconds: 0}}, expect: *refused}
      - {configure: {sandbox: {code_bytes: -1}}, expect: *refused}
      - {configure: {sandbox: {input_bytes: 1.5}}, expect: *refused}
      - {configure: {sandbox: {result_bytes: 1.0e+30}}, expect: *refused}

  - name: code that is too long is refused before its approval, counted in UTF-8
    covers: [browser.sandbox.preflight]
    needs: [in-app]
    session:
      - {sandbox: {code: *widths, code_bytes: 65536}, expect: {result: {}}}
      - {sandbox: {code: *widths, code_bytes: 65537}, expect: {ok: false, before_approval: true}}

  - name: an input that JSON would change is refused
    covers: [browser.sandbox.result]
    session:
      - {sandbox: {code: "return {}", input_source: "{when: new Date(0)}"}, expect: *refused}
      - {sandbox: {code: "return {}", input_source: "[NaN]"}, expect: *refused}
      - {sandbox: {code: "return {input}", input_source: "[1]"}, expect: {result: {input: [1]}}}

  - name: an archive is saved byte for byte, with its extension once
    covers: [session.download.file]
    session:
      - download: run
        expect: {offered: true, file: run.nemotrace, intact: true, server_saw: false}
      - download: run.nemotrace
        expect: {file: run.nemotrace}
      - download: run.nemotrace.old
        expect: {file: run.nemotrace.old.nemotrace}

  - name: a download leaves nothing in the page or in its storage
    covers: [session.download.leftovers]
    session:
      - download: run
      - idle: true
        expect: {left: [], stores: []}

  - name: a download is offered only where it can work
    covers: [session.download.offered]
    session:
      - pretend: {lacks: [object-urls]}
      - {download: run, expect: {ok: false, offered: false}}
      - pretend: {lacks: [revoking]}
      - {download: run, expect: {offered: true, intact: true}}
