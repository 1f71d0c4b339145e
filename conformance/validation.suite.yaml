# Source that parses, and mostly breaks one rule.

cases:
  - name: a workflow needs a stage
    covers: [stages.at-least-one]
    workflow: |
      workflow W { input { n: number } }
    expect: {rejected: stages.at-least-one}

  - name: two stages cannot both be the entry
    covers: [stages.one-entry]
    workflow: |
      workflow W { stage @entry A { prompt: "a" } stage @entry B { prompt: "b" } }
    expect: {rejected: stages.one-entry}

  - name: a misspelt annotation is not ignored
    covers: [stages.known-annotations]
    workflow: |
      workflow W { stage A { prompt: "a" } stage @Exit B { prompt: "b" } }
    expect: {rejected: stages.known-annotations}

  - name: a second prompt is refused even if the first is empty
    covers: [stages.keys-once]
    workflow: |
      workflow W { stage A { prompt: "" prompt: "a" } }
    expect: {rejected: stages.keys-once}

  - name: two input lists are not merged
    covers: [stages.keys-once]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string y: string } }
        stage B { prompt: "b" input: A.x input: A.y }
      }
    expect: {rejected: stages.keys-once}

  - name: two output blocks are not merged
    covers: [stages.keys-once]
    workflow: |
      workflow W { stage A { prompt: "a" output: {} output: { x: string } } }
    expect: {rejected: stages.keys-once}

  - name: two requires lists are not merged
    covers: [stages.keys-once]
    workflow: |
      workflow W { stage A { prompt: "a" requires: http.fetch requires: user.elicit } }
    expect: {rejected: stages.keys-once}

  - name: a stage makes one exec call
    covers: [stages.keys-once]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q") exec: user.confirm(message: "m") } }
    expect: {rejected: stages.keys-once}

  - name: a model stage needs a prompt
    covers: [stages.prompt-required]
    workflow: |
      workflow W { stage A { output: { x: string } } }
    expect: {rejected: stages.prompt-required}

  - name: an empty prompt is still a prompt
    covers: [stages.empty-prompt]
    workflow: |
      workflow W { stage A { prompt: "" } }
    expect: {compiles: true}

  - name: a second else is refused even with the same target
    covers: [stages.one-else]
    workflow: |
      workflow W {
        stage A { prompt: "a" transition else => B transition else => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: stages.one-else}

  - name: a transition on a marked exit is not dropped
    covers: [stages.exit-says-nothing-more]
    workflow: |
      workflow W {
        stage A { prompt: "a" }
        stage @exit B { prompt: "b" transition else => A }
      }
    expect: {rejected: stages.exit-says-nothing-more}

  - name: branches on the implied exit are not dropped
    covers: [stages.exit-says-nothing-more]
    workflow: |
      workflow W { stage A { prompt: "a" output: { again: bool { true => A false => A } } } }
    expect: {rejected: stages.exit-says-nothing-more}

  - name: input cannot name a workflow input
    covers: [syntax.grammar, stages.input-names-outputs]
    workflow: |
      workflow W { input { x: string } stage A { prompt: "a" } stage B { prompt: "b" input: x } }
    expect: {rejected: syntax.grammar}

  - name: two inputs cannot share a name, even with one type
    covers: [names.unique-inputs]
    workflow: |
      workflow W { input { x: string x: string } stage A { prompt: "a" } }
    expect: {rejected: names.unique-inputs}

  - name: two stages cannot share a name
    covers: [names.unique-stages]
    workflow: |
      workflow W { stage A { prompt: "a" } stage A { prompt: "again" } }
    expect: {rejected: names.unique-stages}

  - name: two outputs of a stage cannot share a name
    covers: [names.unique-outputs]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: string x: number } } }
    expect: {rejected: names.unique-outputs}

  - name: an input, a stage and outputs of two stages may share a name
    covers: [names.unique-outputs]
    workflow: |
      workflow W {
        input { x: string }
        stage x { prompt: "a" output: { x: number } }
        stage B { prompt: "b" output: { x: bool } }
      }
    expect: {compiles: true}

  - name: boolean is not a type
    covers: [types.known]
    workflow: |
      workflow W { stage A { prompt: "a" output: { x: boolean } } }
    expect: {rejected: types.known}

  - name: an input cannot be an array of an unknown type
    covers: [types.known]
    workflow: |
      workflow W { input { xs: int[] } stage A { prompt: "a" } }
    expect: {rejected: types.known}

  - name: an input cannot be optional
    covers: [types.inputs-required]
    workflow: |
      workflow W { input { xs: string[]? } stage A { prompt: "a" } }
    expect: {rejected: types.inputs-required}

  - name: an optional read still needs its stage
    covers: [refs.known-stage]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { prompt: "b" input: Z.x? } }
    expect: {rejected: refs.known-stage}

  - name: a condition cannot name an unknown stage
    covers: [refs.known-stage]
    workflow: |
      workflow W {
        stage A { prompt: "a" transition if Z.ok => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: refs.known-stage}

  - name: a read cannot name another stage's output
    covers: [refs.known-output]
    workflow: |
      workflow W {
        stage A { prompt: "a" }
        stage B { prompt: "b" output: { x: string } }
        stage C { prompt: "c" input: A.x }
      }
    expect: {rejected: refs.known-output}

  - name: an exec argument cannot name an unknown output
    covers: [refs.known-output]
    workflow: |
      workflow W { stage A { prompt: "a" } stage B { exec: user.elicit(question: A.x) } }
    expect: {rejected: refs.known-output}

  - name: a bare name does not reach an earlier stage's output
    covers: [refs.known-input]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool } }
        stage B { prompt: "b" transition if ok => C }
        stage C { prompt: "c" }
      }
    expect: {rejected: refs.known-input}

  - name: a bound variable is not visible in an exec argument
    covers: [refs.known-input]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.confirm }
        stage A { exec: http.fetch(url: url, method: "GET") }
      }
    expect: {rejected: refs.known-input}

  - name: a parameter that only another policy binds is unknown
    covers: [refs.known-input]
    workflow: |
      workflow W {
        policy {
          deny http.fetch(method) if method.eq("PUT")
          deny http.fetch(url) if method.eq("POST")
        }
        stage A { prompt: "a" }
      }
    expect: {rejected: refs.known-input}

  - name: true is a name, not a literal, in a condition
    covers: [refs.known-input]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if true }
        stage A { prompt: "a" }
      }
    expect: {rejected: refs.known-input}

  - name: requires cannot name an unknown capability
    covers: [capabilities.known]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage } }
    expect: {rejected: capabilities.known}

  - name: exec cannot name an unknown capability
    covers: [capabilities.known]
    workflow: |
      workflow W { stage A { exec: http.get(url: "mock:a") } }
    expect: {rejected: capabilities.known}

  - name: a misspelt trigger is not a policy that never fires
    covers: [capabilities.known]
    workflow: |
      workflow W {
        policy { before http.fecth(url) requires user.confirm }
        stage A { prompt: "a" }
      }
    expect: {rejected: capabilities.known}

  - name: a policy cannot require an unknown capability
    covers: [capabilities.known]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.approve }
        stage A { prompt: "a" }
      }
    expect: {rejected: capabilities.known}

  - name: an exec argument cannot compute
    covers: [syntax.grammar, exec.plain-arguments]
    workflow: |
      workflow W {
        input { n: number }
        stage A { exec: browser.storage.write(key: "k", value: n + 1) }
      }
    expect: {rejected: syntax.grammar}

  - name: an exec call cannot pass an unknown argument
    covers: [exec.known-arguments]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q", default: "d") } }
    expect: {rejected: exec.known-arguments}

  - name: an optional argument does not stand in for a required one
    covers: [exec.required-arguments]
    workflow: |
      workflow W { stage A { exec: http.fetch(url: "mock:a", body: "b") } }
    expect: {rejected: exec.required-arguments}

  - name: a number is no literal for a string parameter
    covers: [exec.json-literal-for-json]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: 1) } }
    expect: {rejected: exec.json-literal-for-json}

  - name: an argument cannot be repeated
    covers: [exec.arguments-once]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "one", question: "two") } }
    expect: {rejected: exec.arguments-once}

  - name: a nested JSON key cannot be repeated
    covers: [exec.json-keys-once]
    workflow: |
      workflow W { stage A { exec: browser.storage.write(key: "k", value: [{"a": 1, "a": 2}]) } }
    expect: {rejected: exec.json-keys-once}

  - name: two outputs cannot both branch
    covers: [branches.one-field]
    workflow: |
      workflow W {
        stage A {
          prompt: "a"
          output: { x: bool { true => B false => A } y: bool { true => B false => A } }
        }
        stage B { prompt: "b" }
      }
    expect: {rejected: branches.one-field}

  - name: an optional bool cannot branch
    covers: [branches.plain-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool? { true => B false => A } } }
        stage B { prompt: "b" }
      }
    expect: {rejected: branches.plain-bool}

  - name: an array of bools cannot branch
    covers: [branches.plain-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool[] { true => B false => A } } }
        stage B { prompt: "b" }
      }
    expect: {rejected: branches.plain-bool}

  - name: branches cannot have an else beside them
    covers: [branches.not-mixed]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: bool { true => B false => A } } transition else => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: branches.not-mixed}

  - name: a number is no condition
    covers: [guards.condition-is-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number } transition if n - 1 => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: guards.condition-is-bool}

  - name: an optional string is no test of presence
    covers: [guards.condition-is-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { s: string? } transition if s => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: guards.condition-is-bool}

  - name: an optional bool is a condition
    covers: [guards.optional-bool]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool? } transition if ok => B }
        stage B { prompt: "b" }
      }
    expect: {compiles: true}

  - name: a method cannot hide deep in a transition
    covers: [guards.no-methods]
    workflow: |
      workflow W {
        stage A {
          prompt: "a"
          output: { s: string ok: bool }
          transition if ok and not s.eq("x") => B
        }
        stage B { prompt: "b" }
      }
    expect: {rejected: guards.no-methods}

  - name: a transition cannot use in
    covers: [guards.no-methods]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { s: string } transition if s in ["x", "y"] => B }
        stage B { prompt: "b" }
      }
    expect: {rejected: guards.no-methods}

  - name: two prior readers make a loop ambiguous
    covers: [inference.loop-unambiguous]
    workflow: |
      workflow W {
        stage A { prompt: "a" input: C.x? }
        stage B { prompt: "b" input: C.x? output: { ok: bool { true => D false => C } } }
        stage C { prompt: "c" output: { x: string } }
        stage D { prompt: "d" }
      }
    expect: {rejected: inference.loop-unambiguous}

  - name: one skip cannot guard two optional outputs
    covers: [inference.skip-one-guard]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? y: string? } }
        stage B { prompt: "b" input: A.x, A.y }
        stage C { prompt: "c" }
      }
    expect: {rejected: inference.skip-one-guard}

  - name: the last stage cannot be skipped
    covers: [inference.skip-needs-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage B { prompt: "b" input: A.x }
      }
    expect: {rejected: inference.skip-needs-target}

  - name: a last stage that is no exit needs somewhere to go
    covers: [inference.needs-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage @exit B { prompt: "b" }
        stage C { prompt: "c" }
      }
    expect: {rejected: inference.needs-target}

  - name: a transition's target is case-sensitive
    covers: [flow.known-target]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool } transition if ok => B transition else => b }
        stage B { prompt: "b" }
      }
    expect: {rejected: flow.known-target}

  - name: a stage that is jumped over is refused
    covers: [flow.reachable]
    workflow: |
      workflow W {
        stage A { prompt: "a" transition else => C }
        stage B { prompt: "b" }
        stage C { prompt: "c" }
      }
    expect: {rejected: flow.reachable}

  - name: a stage above the entry is not reached by falling through
    covers: [flow.reachable]
    workflow: |
      workflow W { stage A { prompt: "a" } stage @entry B { prompt: "b" } }
    expect: {rejected: flow.reachable}

  - name: a loop with no way out is refused though an exit is reachable
    covers: [flow.reaches-exit]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => C false => B } } }
        stage B { prompt: "b" transition else => B }
        stage C { prompt: "c" }
      }
    expect: {rejected: flow.reaches-exit}

  - name: a stage in a loop cannot read itself, even optionally
    covers: [flow.no-self-read]
    workflow: |
      workflow W {
        stage A { prompt: "a" input: A.ok? output: { ok: bool { true => B false => A } } }
        stage B { prompt: "b" }
      }
    expect: {rejected: flow.no-self-read}

  - name: a stage cannot read from a sibling branch, even optionally
    covers: [flow.producer-reaches-consumer]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage @exit B { prompt: "b" output: { x: string } }
        stage @exit C { prompt: "c" input: B.x? }
      }
    expect: {rejected: flow.producer-reaches-consumer}

  - name: one path from the producer is enough
    covers: [flow.producer-reaches-consumer]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage B { prompt: "b" output: { x: string } }
        stage C { prompt: "c" input: B.x }
      }
    expect: {compiles: true}

  - name: a written transition does not guard an optional output
    covers: [flow.optional-output-guarded]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { n: number? } transition if n > 0 => B transition else => C }
        stage B { prompt: "b" input: A.n }
        stage C { prompt: "c" }
      }
    expect: {rejected: flow.optional-output-guarded}

  - name: a second way into a guarded stage must be guarded too
    covers: [flow.optional-output-guarded]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage B { prompt: "b" input: A.x }
        stage C { prompt: "c" output: { ok: bool { true => D false => B } } }
        stage D { prompt: "d" }
      }
    expect: {rejected: flow.optional-output-guarded}

  - name: a skip cannot land on a second reader of the missing output
    covers: [flow.optional-output-guarded]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } }
        stage B { prompt: "b" input: A.x }
        stage C { prompt: "c" input: A.x }
        stage D { prompt: "d" }
      }
    expect: {rejected: flow.optional-output-guarded}

  - name: an exec argument is a required read
    covers: [flow.optional-output-guarded]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { x: string? } transition else => B }
        stage B { exec: user.elicit(question: A.x) }
      }
    expect: {rejected: flow.optional-output-guarded}

  - name: a trigger cannot bind an optional parameter
    covers: [policies.required-parameters-only]
    workflow: |
      workflow W {
        policy { before http.fetch(url, method, headers) requires user.confirm }
        stage A { prompt: "a" }
      }
    expect: {rejected: policies.required-parameters-only}

  - name: a required call cannot take a variable that is not its parameter
    covers: [policies.required-parameters-only]
    workflow: |
      workflow W {
        policy { before http.fetch(url) requires user.confirm(url) }
        stage A { prompt: "a" }
      }
    expect: {rejected: policies.required-parameters-only}

  - name: a required call cannot forward an input
    covers: [policies.bound-by-trigger]
    workflow: |
      workflow W {
        input { message: string }
        policy { before http.fetch(url) requires user.confirm(message) }
        stage A { prompt: "a" }
      }
    expect: {rejected: policies.bound-by-trigger}

  - name: a policy cannot see a stage's output
    covers: [policies.no-stage-outputs]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if A.stop }
        stage A { prompt: "a" output: { stop: bool } }
      }
    expect: {rejected: policies.no-stage-outputs}

  - name: json is no deny condition
    covers: [policies.condition-is-bool]
    workflow: |
      workflow W {
        input { flag: json }
        policy { deny http.fetch(url) if flag }
        stage A { prompt: "a" }
      }
    expect: {rejected: policies.condition-is-bool}

  - name: there is no ends_with
    covers: [typing.method-name]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.ends_with("a") }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-name}

  - name: a method needs its argument
    covers: [typing.method-arity]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.contains() }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-arity}

  - name: a second argument is not ignored
    covers: [typing.method-arity]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url.eq("a", "b") }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-arity}

  - name: a path has no starts_with
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.starts_with("a") }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: an array has no contains
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        input { blocked: string[] }
        policy { deny http.fetch(url) if blocked.contains(url) }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: a bound json value has no contains
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        policy { deny browser.storage.write(value) if value.contains("a") }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: bools have no eq
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        input { a: bool b: bool }
        policy { deny http.fetch(url) if a.eq(b) }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: numbers have no eq
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        input { n: number }
        policy { deny http.fetch(url) if n.eq(1) }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: numbers have no in
    covers: [typing.method-receiver]
    workflow: |
      workflow W {
        input { n: number }
        policy { deny http.fetch(url) if n in [1, 2] }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-receiver}

  - name: a string cannot contain a path
    covers: [typing.method-argument]
    workflow: |
      workflow W {
        input { root: path }
        policy { deny http.fetch(url) if url.contains(root) }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-argument}

  - name: a string cannot equal a path
    covers: [typing.method-argument]
    workflow: |
      workflow W {
        input { root: path }
        policy { deny http.fetch(url) if url.eq(root) }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-argument}

  - name: every item after in is checked
    covers: [typing.method-argument]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url in ["a", 1] }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.method-argument}

  - name: plus does not join strings
    covers: [typing.arithmetic]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if url + url > 1 }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.arithmetic}

  - name: a bool has no sign
    covers: [typing.arithmetic]
    workflow: |
      workflow W {
        input { a: bool }
        policy { deny http.fetch(url) if -a < 0 }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.arithmetic}

  - name: strings have no order
    covers: [typing.comparison]
    workflow: |
      workflow W {
        input { limit: string }
        policy { deny http.fetch(url) if url < limit }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.comparison}

  - name: an array of numbers is no number
    covers: [typing.comparison]
    workflow: |
      workflow W {
        input { ns: number[] }
        policy { deny http.fetch(url) if 1 < ns }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.comparison}

  - name: the last operand of or is checked too
    covers: [typing.and-or]
    workflow: |
      workflow W {
        input { a: bool }
        policy { deny http.fetch(url) if a or a or url }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.and-or}

  - name: a double negation does not make a bool
    covers: [typing.not]
    workflow: |
      workflow W {
        policy { deny http.fetch(url) if not not url }
        stage A { prompt: "a" }
      }
    expect: {rejected: typing.not}
