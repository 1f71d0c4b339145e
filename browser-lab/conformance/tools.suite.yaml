# browser.storage.* and browser.js.run.
cases:
  - name: a read gives the last value written
    covers: [browser.storage.values]
    session:
      - write: {key: k, value: first}
        expect: {result: {key: k, written: true}}
      - write: {key: k, value: &value {list: [1.5, false, 漢], __proto__: {n: 1}}}
      - read: {key: k}
        expect: {result: {key: k, found: true, value: *value}}

  - name: a stored null differs from no value
    covers: [browser.storage.values]
    session:
      - read: {key: k}
        expect: {result: {key: k, found: false, value: null}}
      - write: {key: k, value: null}
      - read: {key: k}
        expect: {result: {key: k, found: true, value: null}}

  - name: a value outlasts the page, for its own workflow only
    covers: [browser.storage.scope]
    session:
      - write: {workflow: A, key: Bk, value: 1}
      - reopen: true
      - read: {workflow: A, key: Bk}
        expect: {result: {key: Bk, found: true, value: 1}}
      - read: {workflow: B, key: Bk}
        expect: {result: {key: Bk, found: false, value: null}}
      - read: {workflow: AB, key: k}
        expect: {result: {key: k, found: false, value: null}}

  - name: trusted code computes on its input, at once or by a promise
    covers: [browser.run.result]
    session:
      - run: {code: "return {sum: input.a + input.b}", input: {a: 2, b: 40}}
        expect: {result: {sum: 42}}
      - run: {code: "return Promise.resolve({input})", input: [null]}
        expect: {result: {input: [null]}}

  - name: trusted code fails by throwing, by bad syntax, or by returning no object
    covers: [browser.run.result]
    session:
      - run: {code: "throw new Error('out of stock')"}
        expect: {ok: false, message_contains: out of stock}
      - run: {code: "return {"}
        expect: {ok: false, at_time_limit: false}
      - run: {code: "return [1]"}
        expect: {ok: false}
      - run: {code: "return {n: NaN}"}
        expect: {ok: false}

  - name: trusted code leaves nothing for the next call
    covers: [browser.run.fresh]
    session:
      - run: &count {code: "self.calls = (self.calls ?? 0) + 1; return {calls: self.calls}"}
      - run: *count
        expect: {result: {calls: 1}}

  - name: cancellation ends trusted code that loops
    covers: [browser.run.fresh]
    session:
      - run: {code: "for (;;);", cancel: true}
        expect: {cancelled: true}
      - idle: true

  - name: trusted code is stopped after 30 seconds
    covers: [browser.run.time]
    session:
      - run: {code: "return new Promise(() => {})", outlast: true}
        expect: {ok: false, stopped_after: 30}
