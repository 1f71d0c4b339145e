# Integers that a double would round. 9007199254740992 is 2^53.
definitions:
  - &id 1234567890123456789
  - &wide 123456789012345678901234567890123
  - &holds {path: [A, Holds]}
  - &fails {path: [A, Fails]}
model: {A: [{output: {}}], Holds: [{output: {}, optional: true}], Fails: [{output: {}, optional: true}]}

cases:
  - name: an id goes from an input through a tool to the output
    covers: [value.exact-integers]
    workflow: |
      workflow W {
        input { id: number }
        stage A { exec: browser.storage.write(key: "k", value: id) output: { stored: number } }
      }
    inputs: {id: *id}
    model: {}
    tools: {put: {capability: browser.storage.write, always: {stored: *wide}}}
    expect:
      calls: [{tool: put, args: {key: k, value: *id}}]
      output: {stored: *wide}
      events: [{kind: tool_call_completed, preview_contains: "123456789012345678901234567890123"}]

  - name: a model reads and writes ids of any width
    covers: [value.exact-integers]
    workflow: |
      workflow W {
        input { id: number }
        stage A { prompt: "a" requires: browser.storage.write output: { id: number } }
      }
    inputs: {id: *id}
    tools: {put: {capability: browser.storage.write, always: {town: Tromsø, id: 18446744073709551617}}}
    model: {A: [{calls: [{tool: put, args: {key: k, value: *wide}}]}, {output: {id: *id}}]}
    expect:
      calls: [{tool: put, args: {key: k, value: *wide}}]
      output: {id: *id}
      requests: [{mentions: ["1234567890123456789"]}, {mentions: ["18446744073709551617"]}]

  - name: an id is greater than the one before it
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a > b => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1234567890123456789, b: 1234567890123456788}
    expect: *holds

  - name: a negative id is less than the one after it
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a < b => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: -1234567890123456789, b: -1234567890123456788}
    expect: *holds

  - name: the difference of two neighbours is one
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a - b >= 1 and a - b <= 1 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1234567890123456789, b: 1234567890123456788}
    expect: *holds

  - name: one more than 2^53 is greater than 2^53
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a + b > a => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 9007199254740992, b: 1}
    expect: *holds

  - name: one less than minus 2^53 is less than it
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a - b < a => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: -9007199254740992, b: 1}
    expect: *holds

  - name: a product of small integers is not rounded
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a * a - b > 0 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 94906267, b: 9007199515875288}
    expect: *holds

  - name: a small number plus an id is not rounded
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if 1 + b > b and a + b > b => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 0.5, b: 1234567890123456789}
    expect: *holds

  - name: a quotient past 2^53 keeps its fraction
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a / 2 > b and a / 2 < b + 1 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1234567890123456789, b: 617283945061728394}
    expect: *holds

  - name: a small quotient of ids is a double
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a / b >= 0.1 and a / b + 0.2 > 0.3 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 100000000000000000000, b: 1000000000000000000000}
    expect: *holds

  - name: a double stands for its shortest spelling
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a >= b and a <= b and b >= a and b <= a => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1.0e+23, b: 100000000000000000000000}
    expect: *holds

  - name: an id times a fraction uses the fraction as written
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a * 0.1 >= b and a * 0.1 <= b => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 12345678901234567890, b: 1234567890123456789}
    expect: *holds

  - name: large doubles are still rounded
    covers: [expr.doubles]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a + b > a => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1.0e+23, b: 1}
    expect: *fails

  - name: an infinity is greater than any integer, and stays so
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a * a > b * b and a * a - b * b > b and (0 - b) * (a * a) < 0 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1.0e+200, b: 100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000}
    expect: *holds

  - name: a policy tells two neighbouring ids apart
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { id: number last: number }
        policy { deny browser.storage.read(key) if id > last }
        stage A { exec: browser.storage.read(key: "k") }
      }
    inputs: {id: *id, last: 1234567890123456788}
    model: {}
    tools: {get: {capability: browser.storage.read, always: {}}}
    expect: {error: PolicyDeniedError}

  - name: an infinity keeps or turns its sign with a fraction
    covers: [expr.doubles]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if a * a * b > a and a * a * (0 - b) < 0 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1.0e+200, b: 0.5}
    expect: *holds

  - name: minus infinity stays so beside an integer that no double holds
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { a: number b: number }
        stage A { prompt: "a" transition if (0 - a) * a + b * b < 0 => Holds transition else => Fails }
        stage @exit Holds { prompt: "h" }
        stage @exit Fails { prompt: "f" }
      }
    inputs: {a: 1.0e+200, b: 100000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000}
    expect: *holds

  - name: a literal past 2^53 is the integer that is written
    covers: [expr.exact-integers]
    workflow: |
      workflow W {
        input { id: number }
        policy { deny browser.storage.read(key) if id > 1234567890123456768 }
        stage A { exec: browser.storage.read(key: "k") }
      }
    inputs: {id: 1234567890123456769}
    model: {}
    tools: {get: {capability: browser.storage.read, always: {}}}
    expect: {error: PolicyDeniedError}
