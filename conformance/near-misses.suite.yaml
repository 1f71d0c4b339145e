# For each rule that refuses source, a workflow that just keeps it. Without these, a compiler that
# refuses everything would hold the rule.
expect: {compiles: true}

cases:
  - name: a closed workflow of known keys compiles
    covers: [syntax.grammar]
    workflow: |
      workflow W { stage A { prompt: "a" output: {} } }

  - name: a second workflow may stand in a comment
    covers: [syntax.one-workflow]
    workflow: |
      workflow One { stage A { prompt: "a" } }
      // workflow Two { stage A { prompt: "a" } }

  - name: the optional marker may follow the array marker
    covers: [syntax.type-markers]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: string[]? } } }

  - name: a JSON string may escape a quote
    covers: [syntax.json-escapes]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: "a\"b") } }

  - name: two orderings stand in for equality
    covers: [syntax.no-equality]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n >= 1 and n <= 1 => B }
        stage B { prompt: "b" }
      }

  - name: and joins two comparisons
    covers: [syntax.one-comparison]
    workflow: |
      workflow W {
        input { n: number }
        policy { deny http.fetch(url) if 1 < n and n < 3 }
        stage A { prompt: "a" }
      }

  - name: parentheses may hold a whole call or a whole in
    covers: [syntax.bare-receiver]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if (url.eq("mock:a")) or (url in ["mock:b", "mock:c"]) }
        stage A { prompt: "a" }
      }

  - name: one item is enough after in
    covers: [syntax.in-not-empty]
    workflow: |
      workflow W {
        policy { deny http.fetch(method) if method in ["GET"] }
        stage A { prompt: "a" }
      }

  - name: one parameter is enough for a trigger
    covers: [syntax.trigger-parameters]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.confirm }
        stage A { prompt: "a" }
      }

  - name: the true branch comes first
    covers: [syntax.branch-order]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => A } } }
        stage B { prompt: "b" }
      }

  - name: one stage is enough
    covers: [stages.at-least-one]
    workflow: |
      workflow W { input { n: number } stage A { prompt: "a" } }

  - name: one of two stages may be the entry
    covers: [stages.one-entry]
    workflow: |
      workflow W { stage @entry A { prompt: "a" } stage B { prompt: "b" } }

  - name: both annotations are known
    covers: [stages.known-annotations]
    workflow: |
      workflow W { stage @entry A { prompt: "a" } stage @exit B { prompt: "b" } }

  - name: a stage may have each key once
    covers: [stages.keys-once]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string y: string } }
        stage B {
          prompt: "b" input: A.x, A.y output: {}
          requires: http.fetch, user.elicit exec: user.elicit(question: "q")
        }
      }

  - name: a stage with exec needs no prompt
    covers: [stages.prompt-required]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q") output: { x: string } } }

  - name: each of two stages may have an else
    covers: [stages.one-else]
    workflow: |
      workflow W {
        stage A { prompt: "a" transition else => B }
        stage B { prompt: "b" transition else => C }
        stage C { prompt: "c" }
      }

  - name: the last stage may have a transition if another is the exit
    covers: [stages.exit-says-nothing-more]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage @exit B { prompt: "b" }
        stage C { prompt: "c" transition else => A }
      }

  - name: input may name an output that is named like a workflow input
    covers: [stages.input-names-outputs]
    workflow: |
      workflow W {
        input { x: string }
        stage A { prompt: "a" output: { x: string } }
        stage B { prompt: "b" input: A.x }
      }

  - name: two inputs may share a type
    covers: [names.unique-inputs]
    workflow: |
      workflow W { input { x: string y: string } stage A { prompt: "a" } }

  - name: two stages may share a prompt
    covers: [names.unique-stages]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { prompt: "a" } }

  - name: each base type is known
    covers: [types.known]
    workflow: |
      workflow W { stage A { prompt: "a" output: { s: string b: bool n: number j: json } } }

  - name: an input may be an array, and an output an optional one
    covers: [types.inputs-required]
    workflow: |
      workflow W {
        input { xs: string[] }
        stage A { prompt: "a" output: { xs: string[]? } }
      }

  - name: a read and a condition may name an earlier stage
    covers: [refs.known-stage]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool } }
        stage B { prompt: "b" input: A.ok? transition if A.ok => C }
        stage C { prompt: "c" }
      }

  - name: a read and an exec argument may name a declared output
    covers: [refs.known-output]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string y: string } }
        stage B { input: A.x exec: user.elicit(question: A.y) }
      }

  - name: a bare name may be an input in a condition, a policy and an exec argument
    covers: [refs.known-input]
    workflow: |
      workflow W {
        input { ok: bool url: string }
        policy { deny http.fetch(method) if ok }
        stage A { prompt: "a" transition if ok => B }
        stage B { exec: http.fetch(url: url, method: "GET") }
      }

  - name: a capability of the catalog may be named in each place
    covers: [capabilities.known]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.confirm }
        stage A { prompt: "a" requires: browser.storage.read }
        stage B { exec: http.fetch(url: "mock:a", method: "GET") }
      }

  - name: an exec argument may be a bare reference or a literal
    covers: [exec.plain-arguments]
    workflow: |
      workflow W {
        input { n: number }
        stage A { exec: browser.storage.write(key: "k", value: n) }
      }

  - name: an optional parameter is a known argument
    covers: [exec.known-arguments]
    workflow: |
      workflow W {
        input { h: json }
        stage A { exec: http.fetch(url: "mock:a", method: "GET", headers: h) }
      }

  - name: the required arguments are enough
    covers: [exec.required-arguments]
    workflow: |
      workflow W { stage A { exec: http.fetch(method: "GET", url: "mock:a") } }

  - name: digits in quotes are a literal for a string parameter
    covers: [exec.json-literal-for-json]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "1") } }

  - name: two arguments may share a value
    covers: [exec.arguments-once]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "one", value: "one") } }

  - name: two JSON objects may share a key
    covers: [exec.json-keys-once]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: [{"a": 1}, {"a": 2}]) } }

  - name: one of two bools may branch
    covers: [branches.one-field]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool y: bool { true => B false => A } } }
        stage B { prompt: "b" }
      }

  - name: a plain bool may branch beside an optional one
    covers: [branches.plain-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool? y: bool { true => B false => A } } }
        stage B { prompt: "b" }
      }

  - name: one stage may branch, and the next have an else
    covers: [branches.not-mixed]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool { true => B false => A } } }
        stage B { prompt: "b" transition else => C }
        stage C { prompt: "c" }
      }

  - name: a comparison is a condition
    covers: [guards.condition-is-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n - 1 > 0 => B }
        stage B { prompt: "b" }
      }

  - name: a method may stand in a policy beside a transition
    covers: [guards.no-methods]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if not url.eq("x") }
        stage A { prompt: "a" output: { ok: bool } transition if not ok => B }
        stage B { prompt: "b" }
      }

  - name: one prior reader makes a loop
    covers: [inference.loop-unambiguous]
    workflow: |
      workflow W {
        stage A { prompt: "a" }
        stage B { prompt: "b" input: C.x? output: { ok: bool { true => D false => C } } }
        stage C { prompt: "c" output: { x: string } }
        stage D { prompt: "d" }
      }

  - name: one skip guards one required read, beside an optional one
    covers: [inference.skip-one-guard]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? y: string? } }
        stage B { prompt: "b" input: A.x, A.y? }
        stage C { prompt: "c" }
      }

  - name: the stage before the last can be skipped
    covers: [inference.skip-needs-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage B { prompt: "b" input: A.x }
        stage C { prompt: "c" }
      }

  - name: a last stage that is no exit may say where it goes
    covers: [inference.needs-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage @exit B { prompt: "b" }
        stage C { prompt: "c" transition else => B }
      }

  - name: a transition may lead to its own stage
    covers: [flow.known-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool } transition if ok => B transition else => A }
        stage B { prompt: "b" }
      }

  - name: a stage above the entry may be reached by a transition
    covers: [flow.reachable]
    workflow: |
      workflow W { stage @exit A { prompt: "a" } stage @entry B { prompt: "b" transition else => A } }

  - name: a loop may have one way out
    covers: [flow.reaches-exit]
    workflow: |
      workflow W {
        stage A { prompt: "a" }
        stage B { prompt: "b" output: { ok: bool { true => C false => B } } }
        stage C { prompt: "c" }
      }

  - name: another stage may pass a value back to its producer
    covers: [flow.no-self-read]
    workflow: |
      workflow W {
        stage A { prompt: "a" input: B.last? output: { ok: bool { true => C false => B } } }
        stage B { prompt: "b" input: A.ok output: { last: bool } }
        stage C { prompt: "c" }
      }

  - name: an optional read of an optional output needs no guard
    covers: [flow.optional-output-guarded]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number? } transition if n > 0 => B transition else => C }
        stage B { prompt: "b" input: A.n? }
        stage C { prompt: "c" }
      }

  - name: a trigger may bind every required parameter
    covers: [policies.required-parameters-only]
    workflow: |
      workflow W {
        policy { before http.fetch(url, method) requires user.confirm }
        stage A { prompt: "a" }
      }

  - name: a required call may forward what the trigger binds
    covers: [policies.bound-by-trigger]
    workflow: |
      workflow W {
        policy { before browser.storage.write(key) requires browser.storage.read(key) }
        stage A { prompt: "a" }
      }

  - name: a policy may see an input that is named like an output
    covers: [policies.no-stage-outputs]
    workflow: |
      workflow W {
        input { stop: bool }
        policy { deny http.fetch(url) if stop }
        stage A { prompt: "a" output: { stop: bool } }
      }

  - name: a bool input is a deny condition
    covers: [policies.condition-is-bool]
    workflow: |
      workflow W {
        input { flag: bool }
        policy { deny http.fetch(url) if flag }
        stage A { prompt: "a" }
      }

  - name: there is a starts_with
    covers: [typing.method-name]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.starts_with("a") }
        stage A { prompt: "a" }
      }

  - name: each of two calls has one argument
    covers: [typing.method-arity]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.eq("a") or url.eq("b") }
        stage A { prompt: "a" }
      }

  - name: a string input has contains and in
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        input { blocked: string }
        policy { deny http.fetch(url) if blocked.contains(url) or blocked in ["1", "2"] }
        stage A { prompt: "a" }
      }

  - name: a string's method may take a string input
    covers: [typing.method-argument]
    workflow: |
      workflow W {
        input { root: string }
        policy { deny http.fetch(url) if url.contains(root) or url in ["a", root] }
        stage A { prompt: "a" }
      }

  - name: numbers have a sum and a sign
    covers: [typing.arithmetic]
    workflow: |
      workflow W {
        input { n: number }
        policy { deny http.fetch(url) if -n + n > 1 }
        stage A { prompt: "a" }
      }

  - name: a number input has an order
    covers: [typing.comparison]
    workflow: |
      workflow W {
        input { limit: number }
        policy { deny http.fetch(url) if 1 < limit }
        stage A { prompt: "a" }
      }

  - name: each operand of or may be a bool of another kind
    covers: [typing.and-or]
    workflow: |
      workflow W {
        input { a: bool }
        policy { deny http.fetch(url) if a or 1 < 2 or url.eq("a") }
        stage A { prompt: "a" }
      }

  - name: a bool may be negated twice
    covers: [typing.not]
    workflow: |
      workflow W {
        input { a: bool }
        policy { deny http.fetch(url) if not not a }
        stage A { prompt: "a" }
      }
