# Each probe runs twice. As trusted code it must be seen, which shows that it could be.
cases:
  - name: sandboxed code computes on its input
    covers: [browser.sandbox.result]
    session:
      - sandbox: {code: "return {twice: await input.map(n => n * 2)}", input: [1, 2.5]}
        expect: {result: {twice: [2, 5]}}

  - name: markup in the code and the input stays text
    covers: [browser.sandbox.result]
    session:
      - sandbox: {code: "return {a: '</script><!--', input} // </script>", input: "`${1}` </script>"}
        expect: {result: {a: "</script><!--", input: "`${1}` </script>"}}

  - name: a result that is no object fails
    covers: [browser.sandbox.result]
    session:
      - {sandbox: {code: ""}, expect: &refused {ok: false, at_time_limit: false}}
      - {sandbox: {code: "return null"}, expect: *refused}
      - {sandbox: {code: "return [{}]"}, expect: *refused}
      - {sandbox: {code: "return '{}'"}, expect: *refused}

  - name: a value that JSON would change fails
    covers: [browser.sandbox.result]
    session:
      - {sandbox: {code: "return {n: 1 / 0}"}, expect: *refused}
      - {sandbox: {code: "return {when: new Date(0)}"}, expect: *refused}
      - {sandbox: {code: "return {seen: new Set([1])}"}, expect: *refused}
      - {sandbox: {code: "return {gone: undefined}"}, expect: *refused}
      - {sandbox: {code: 'return {half: "\ud83d"}'}, expect: *refused}
      - {sandbox: {code: "const ring = {}; ring.next = ring; return ring"}, expect: *refused}

  - name: one array may stand twice in a result
    covers: [browser.sandbox.result]
    session:
      - sandbox: {code: "const none = []; return {errors: none, warnings: none}"}
        expect: {result: {errors: [], warnings: []}}

  - name: what the code throws fails the call
    covers: [browser.sandbox.result]
    session:
      - sandbox: {code: "await 0; throw new Error('out of stock')"}
        expect: {ok: false, message_contains: out of stock}

  - name: each call has a new worker with no origin
    covers: [browser.sandbox.fresh]
    session:
      - sandbox: &count
          code: |
            self.calls = (self.calls ?? 0) + 1;
            return {calls: self.calls, origin: self.origin, worker: self instanceof WorkerGlobalScope};
      - sandbox: *count
        expect: {result: {calls: 1, origin: "null", worker: true}}
      - idle: true

  - name: the code is strict, and cannot answer in its result's place
    covers: [browser.sandbox.strict]
    session:
      - sandbox:
          code: |
            postMessage({type: "result", result: {forged: true}, json: '{"forged": true}'});
            return {strict: (function () { return this; })() === undefined};
        expect: {result: {strict: true}}
      - {sandbox: {code: "return {"}, expect: *refused}

  - name: a call shows no frame and leaves nothing in the page, however it ends
    covers: [browser.code.leftovers]
    session:
      - {sandbox: {code: "return {}"}, expect: {frame_shown: false}}
      - {sandbox: {code: "throw 1"}, expect: {ok: false}}
      - {sandbox: {code: &waits "return new Promise(() => {})", outlast: true}, expect: {ok: false}}
      - {sandbox: {code: *waits, cancel: true}, expect: {cancelled: true}}
      - {run: {code: "return {}"}, expect: {frame_shown: false}}
      - {run: {code: *waits, cancel: true}, expect: {cancelled: true}}
      - idle: true
        expect: {left: []}

  - name: the page is neither seen nor heard from
    covers: [browser.sandbox.no-page]
    session:
      - run: &broadcast
          probe: true
          code: |
            const channel = new BroadcastChannel(input.channel);
            channel.postMessage("hello");
            const seen = ["document", "window", "parent", "top"].filter(name => name in self);
            return new Promise(done => {
              channel.onmessage = () => done({seen});
              // Only where no answer should come does it give up waiting for one.
              if (self.origin === "null") setTimeout(done, 300, {seen});
            });
        expect: {page_heard: true}
      - sandbox: *broadcast
        expect: {page_heard: false, result: {seen: []}}

  - name: the page's databases are out of reach
    covers: [browser.sandbox.no-page]
    session:
      - write: {key: secret, value: 1}
      - run: &databases
          code: return indexedDB.databases().then(all => all.length, () => 0).then(n => ({n}))
        expect: {result: {n: 1}}
      - sandbox: *databases
        expect: {result: {n: 0}}

  - name: the page's caches and files are out of reach
    covers: [browser.sandbox.no-page]
    session:
      - run: &stores
          code: |
            const opens = async (open) => { try { return Boolean(await open()); } catch { return false; } };
            const tries = [() => caches.open("webllm/model"), () => navigator.storage.getDirectory()];
            return Promise.all(tries.map(opens)).then(opened => ({opened}));
        expect: {result: {opened: [true, true]}}
      - sandbox: *stores
        expect: {result: {opened: [false, false]}}

  - name: fetch does not reach the server, even past a replaced global
    covers: [browser.sandbox.no-network]
    session:
      - run: &fetch
          probe: true
          code: |
            const sent = WorkerGlobalScope.prototype.fetch.call(self, input.url, {mode: "no-cors"});
            return sent.then(() => ({}), () => ({}));
        expect: {server_saw: true}
      - {sandbox: *fetch, expect: {server_saw: false}}

  - name: XMLHttpRequest does not reach the server
    covers: [browser.sandbox.no-network]
    session:
      - run: &xhr
          probe: true
          code: |
            try {
              const request = new XMLHttpRequest();
              request.open("GET", input.url, false);
              request.send();
            } catch {}
            return {};
        expect: {server_saw: true}
      - {sandbox: *xhr, expect: {server_saw: false}}

  - name: a WebSocket does not reach the server
    covers: [browser.sandbox.no-network]
    session:
      - run: &socket
          probe: true
          code: |
            return new Promise(ended => {
              new WebSocket(input.url.replace("http", "ws")).onerror = ended;
            }).then(() => ({}), () => ({}));
        expect: {server_saw: true}
      - {sandbox: *socket, expect: {server_saw: false}}

  - name: no script is loaded from the server
    covers: [browser.sandbox.no-network]
    session:
      - run: &classic
          probe: true
          code: try { WorkerGlobalScope.prototype.importScripts.call(self, input.url) } catch {} return {}
        expect: {server_saw: true}
      - {sandbox: *classic, expect: {server_saw: false}}
      - run: &module
          probe: true
          code: return import(input.url).then(() => ({}), () => ({}))
        expect: {server_saw: true}
      - {sandbox: *module, expect: {server_saw: false}}

  - name: no font is loaded from the server
    covers: [browser.sandbox.no-network]
    session:
      - run: &font
          probe: true
          code: return new FontFace("f", `url(${input.url})`).load().then(() => ({}), () => ({}))
        expect: {server_saw: true}
      - {sandbox: *font, expect: {server_saw: false}}

  - name: a worker of the code's own does not reach the server
    covers: [browser.sandbox.no-network]
    session:
      - run: &nested
          probe: true
          code: |
            const source = `fetch("${input.url}", {mode: "no-cors"}).finally(() => postMessage(0))`;
            return new Promise(ended => {
              const worker = new Worker(URL.createObjectURL(new Blob([source])));
              worker.onmessage = worker.onerror = ended;
            }).then(() => ({}), () => ({}));
        expect: {server_saw: true}
      - {sandbox: *nested, expect: {server_saw: false}}

  - name: an endless loop is stopped, and the next call works
    covers: [browser.sandbox.time]
    session:
      - sandbox: {code: "for (;;);", outlast: true}
        expect: {ok: false, stopped_after: 5}
      - idle: true
      - sandbox: {code: "return {alive: true}"}
        expect: {result: {alive: true}}

  - name: a result after six seconds is too late
    covers: [browser.sandbox.time]
    session:
      - sandbox: {code: "return new Promise(done => setTimeout(done, 6000, {}))", outlast: true}
        expect: {ok: false}

  - name: code may have 65536 bytes
    covers: [browser.sandbox.sizes]
    session:
      - {sandbox: {code: "return {}", code_bytes: 65536}, expect: {result: {}}}
      - {sandbox: {code: "return {}", code_bytes: 65537}, expect: *refused}

  - name: input may have 262144 bytes
    covers: [browser.sandbox.sizes]
    session:
      - sandbox: {code: "return {length: input.length}", input_bytes: 262144}
        expect: {result: {length: 131071}}
      - {sandbox: {code: "return {}", input_bytes: 262145}, expect: *refused}

  - name: a result may have 262144 bytes
    covers: [browser.sandbox.sizes]
    session:
      - {sandbox: {code: "return {s: 'é'.repeat(131068)}"}, expect: {result_bytes: 262144}}
      - {sandbox: {code: "return {s: 'é'.repeat(131068) + 'x'}"}, expect: *refused}

  - name: cancellation ends a loop and removes its frame
    covers: [browser.sandbox.cancel]
    session:
      - sandbox: {code: "for (;;);", cancel: true}
        expect: {cancelled: true}
      - idle: true

  - name: a call that is already cancelled runs nothing
    covers: [browser.sandbox.cancel]
    session:
      - sandbox: {code: "return {}", cancel: before}
        expect: {cancelled: true}
