# What the model is sent. Wording is free, so cases look only for text that they supplied.
workflow: |
  workflow W { stage A { prompt: "a" output: { n: number } } }

definitions:
  - &done [{output: {}}]
  - &good {output: {n: 1}}
  - &bad {output: {n: many}}
  - &look {tool: peek, args: {key: k}}
  - &call {calls: [*look]}
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &with_tool |
    workflow W { stage A { prompt: "a" requires: browser.storage.read output: { n: number } } }
  - &two_stages |
    workflow W {
      stage A { prompt: "Count the otters." output: { n: number } }
      stage B { prompt: "Name the herons." }
    }
  - &not_started {error: WorkflowValidationError, trace: []}

cases:
  # Prompts

  - name: each stage gets its own prompt
    covers: [prompt.text]
    workflow: *two_stages
    model: {A: [*good], B: *done}
    expect:
      requests:
        - {stage: A, mentions: [Count the otters.], omits: [herons]}
        - {stage: B, mentions: [Name the herons.], omits: [otters]}

  - name: a prompt is no template
    covers: [prompt.text]
    workflow: |
      workflow W { input { x: string } stage A { prompt: "Keep {x}, ${x}, $& and %s, café." } }
    inputs: {x: y}
    model: {A: *done}
    expect: {requests: [{mentions: ["Keep {x}, ${x}, $& and %s, café."]}]}

  - name: a retry still holds the prompt and the reads
    covers: [prompt.text, prompt.reads]
    workflow: |
      workflow W { input { pond: string } stage A { prompt: "Count the otters." output: { n: number } } }
    inputs: {pond: millpond}
    model: {A: [*bad, *good]}
    expect: {requests: [{}, {mentions: [Count the otters., millpond]}]}

  - name: the entry stage sees every input by name, and the next stage none
    covers: [prompt.reads, prompt.only-reads]
    workflow: |
      workflow W {
        input { customer: string order_no: number extras: json }
        stage A { prompt: "a" }
        stage B { prompt: "b" }
      }
    inputs: {customer: Acme-Kiln, order_no: 4217, extras: {gift: [red-ribbon]}}
    model: {A: *done, B: *done}
    expect:
      requests:
        - mentions: [customer, Acme-Kiln, order_no, "4217", red-ribbon]
        - omits: [Acme-Kiln, "4217", red-ribbon]

  - name: a stage sees the field that it reads, and not its neighbour
    covers: [prompt.reads, prompt.only-reads]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { summary: string notes: string } }
        stage B { prompt: "b" input: A.summary }
      }
    model: {A: [{output: {summary: all-clear, notes: off-record}}], B: *done}
    expect: {requests: [{}, {mentions: [summary, all-clear], omits: [off-record]}]}

  - name: two reads of one field name both arrive
    covers: [prompt.reads]
    workflow: |
      workflow W {
        stage Pro { prompt: "p" output: { view: string } }
        stage Con { prompt: "c" output: { view: string } }
        stage Judge { prompt: "j" input: Pro.view, Con.view }
      }
    model: {Pro: [{output: {view: ship-it}}], Con: [{output: {view: hold-it}}], Judge: *done}
    expect: {requests: [{}, {omits: [ship-it]}, {mentions: [ship-it, hold-it]}]}

  - name: an optional read brings the latest value only
    covers: [prompt.reads]
    workflow: |
      workflow W {
        stage Check { prompt: "c" input: Fix.note? output: { ok: bool { true => End false => Fix } } }
        stage Fix { prompt: "f" output: { note: string } }
        stage End { prompt: "e" }
      }
    model:
      Check: [{output: {ok: false}, times: 2}, {output: {ok: true}}]
      Fix: [{output: {note: first-mend}}, {output: {note: second-mend}}]
      End: *done
    expect:
      requests: [{}, {}, {mentions: [first-mend]}, {}, {mentions: [second-mend], omits: [first-mend]}, {}]

  - name: a key that a deterministic stage dropped is not shown
    covers: [prompt.only-reads]
    workflow: &stored_then_read |
      workflow W {
        stage A { exec: browser.storage.read(key: "k") output: { shown: string } }
        stage B { prompt: "b" input: A.shown }
      }
    tools: {peek: {capability: browser.storage.read, always: {shown: on-view, dropped: off-record}}}
    model: {B: *done}
    expect: {requests: [{mentions: [on-view], omits: [off-record]}]}

  - name: the model is told which fields to give
    covers: [prompt.fields]
    workflow: |
      workflow W { stage A { prompt: "a" output: { otter_count: number heron_name: string? } } }
    model: {A: [{output: {otter_count: 1}}]}
    expect: {requests: [{mentions: [otter_count, heron_name]}]}

  - name: the results of all earlier rounds stay in view
    covers: [prompt.results]
    workflow: *with_tool
    tools:
      peek:
        capability: browser.storage.read
        results: [{value: plain-answer}, {value: {deep: [nested-answer, 4217]}}]
    model: {A: [*call, *call, *good]}
    expect:
      requests:
        - omits: [plain-answer]
        - {mentions: [plain-answer], omits: [nested-answer]}
        - mentions: [plain-answer, nested-answer, "4217"]

  - name: a result and a failure of one reply both come back
    covers: [prompt.results]
    workflow: *with_tool
    options: {protocol: native}
    tools:
      peek: {capability: browser.storage.read, results: [{error: shelf-locked}, {value: second-answer}]}
    model: {A: [{calls: [*look, *look]}, *good]}
    expect: {requests: [{}, {mentions: [shelf-locked, second-answer]}]}

  - name: after an envelope the model sees its own call, and a text result unquoted
    covers: [prompt.results, prompt.envelope]
    workflow: *with_tool
    options: {protocol: envelope}
    tools: {peek: {capability: browser.storage.read, always: 'a "tall" jar'}}
    model: {A: [{calls: [{tool: peek, args: {key: top-shelf}}]}, *good]}
    expect: {requests: [{omits: [top-shelf]}, {mentions: [top-shelf, 'a "tall" jar']}]}

  - name: a long result is not cut to its preview
    covers: [prompt.results]
    workflow: *with_tool
    tools:
      peek:
        capability: browser.storage.read
        always: >-
          The first shelf holds jars, the second holds tins, the third holds boxes of string, the
          fourth holds candles and matches, the fifth holds nothing but dust, the sixth holds maps
          of the coast, and the seventh holds the last-word.
    model: {A: [*call, *good]}
    expect: {requests: [{}, {mentions: [last-word]}]}

  - name: the result of a policy's call is not shown to the model
    covers: [policy.before.result]
    workflow: |
      workflow W {
        policy { before fs.write(path) requires fs.read(path) }
        stage A { prompt: "a" requires: fs.write output: { n: number } }
      }
    tools:
      read: {capability: fs.read, always: old-content}
      write: {capability: fs.write, always: write-done}
    model: {A: [{calls: [{tool: write, args: {path: /a, content: new}}]}, *good]}
    expect: {requests: [{}, {mentions: [write-done], omits: [old-content]}]}

  - name: the model is told of the field that it made up
    covers: [prompt.feedback]
    model: {A: [{output: {n: 1, invented_field: 2}}, *good]}
    expect: {requests: [{omits: [invented_field]}, {mentions: [invented_field]}]}

  - name: the model is shown the reply that was refused
    covers: [prompt.echo]
    model: {A: [{text: I counted seven otters.}, *good]}
    expect: {requests: [{}, {mentions: [I counted seven otters.]}]}

  - name: the model is shown the output that a validator rejected
    covers: [prompt.echo, validator.retries]
    model: {A: [{output: {n: 4217}}, *good]}
    validators: {A: [{reject: too many}, {accept: true}]}
    expect: {requests: [{}, {mentions: ["4217"]}]}

  - name: a very long refused reply is not shown whole
    covers: [prompt.echo]
    model: {A: [{stream: [{text: "1, 2, 3, 4, 5, 6, 7, 8, 9, ", times: 100}, last-word]}, *good]}
    expect: {requests: [{}, {omits: [last-word]}]}

  - name: the model is told why its adapter gave up
    covers: [prompt.feedback]
    model: {A: [{malformed: arguments-cut-short}, *good]}
    expect: {requests: [{}, {mentions: [arguments-cut-short]}]}

  - name: the model is told which policy denied its call
    covers: [prompt.feedback]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if not key.starts_with("open-shelf") }
        stage A { prompt: "a" requires: browser.storage.read output: { n: number } }
      }
    tools: *shelf
    model: {A: [*call, *good]}
    expect: {requests: [{}, {mentions: [open-shelf]}]}

  - name: a second visit knows nothing of the first one's calls and mistakes
    covers: [prompt.fresh-visit]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: browser.storage.read output: { again: bool { true => A false => End } } }
        stage End { prompt: "e" }
      }
    tools: {peek: {capability: browser.storage.read, always: stale-answer}}
    model:
      A: [*call, {output: {stale_field: 1}}, {output: {again: true}}, {output: {again: false}}]
      End: *done
    expect:
      requests: [{}, {}, {}, &fresh {omits: [stale-answer, stale_field]}, *fresh]

  - name: the envelopes and the tools are explained where they apply
    covers: [prompt.envelope]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: browser.storage.read output: { otter_count: number } }
        stage B { prompt: "b" }
      }
    options: {protocol: envelope}
    tools: {peek_shelf: {capability: browser.storage.read, params: {freshness: bool}}}
    model: {A: [{output: {otter_count: 1}}], B: *done}
    expect:
      requests:
        - mentions: [tool_call, final, peek_shelf, freshness, otter_count]
        - omits: [tool_call, peek_shelf]

  # Constrained decoding

  - name: the schema holds each field to its type
    covers: [schema.tool-less]
    workflow: |
      workflow W { stage A { prompt: "a" output: { s: string n: number b: bool } } }
    model: {A: [{output: &typed {s: x, n: 1.5, b: true}}]}
    expect:
      requests:
        - admits: [*typed, {<<: *typed, n: -2}]
          forbids: [{<<: *typed, s: 1}, {<<: *typed, n: "1"}, {<<: *typed, b: 1}, {<<: *typed, s: null}]

  - name: the schema asks for the required fields and allows no others
    covers: [schema.exact]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: number note: string? } } }
    model: {A: [*good]}
    expect:
      requests:
        - admits: [{n: 1}, {n: 1, note: x}]
          forbids: [{note: x}, {n: 1, other: x}, {n: 1, note: 2}, [1], {kind: final, output: {n: 1}}]

  - name: the schema of an array speaks of its items
    covers: [schema.tool-less]
    workflow: |
      workflow W { stage A { prompt: "a" output: { v: string[] } } }
    model: {A: [{output: {v: []}}]}
    expect: {requests: [{admits: [{v: []}, {v: [a, b]}], forbids: [{v: a}, {v: [a, 1]}]}]}

  - name: the schema asks for text where a path belongs
    covers: [schema.exact]
    workflow: |
      workflow W { stage A { prompt: "a" output: { file: path } } }
    model: {A: [{output: {file: a.txt}}]}
    expect: {requests: [{admits: [{file: a.txt}], forbids: [{file: [a, txt]}]}]}

  - name: the schema leaves a json field free
    covers: [schema.exact]
    workflow: |
      workflow W { stage A { prompt: "a" output: { v: json w: json? } } }
    model: {A: [{output: {v: 1}}]}
    expect:
      requests: [{admits: [{v: {a: [1]}}, {v: [1], w: x}, {v: x, w: {}}, {v: null}], forbids: [{w: 1}]}]

  - name: the schema of a stage without outputs allows the empty object only
    covers: [schema.no-outputs]
    workflow: |
      workflow W { stage A { prompt: "a" } }
    model: {A: *done}
    expect: {requests: [{admits: [{}], forbids: [{a: 1}, null]}]}

  - name: a retry is constrained too
    covers: [schema.exact]
    model: {A: [*bad, *good]}
    expect: {requests: [{constrained: true}, {constrained: true}]}

  - name: tools lift the constraint for their own stage only
    covers: [schema.with-tools]
    workflow: |
      workflow W {
        stage A { prompt: "a" requires: browser.storage.read output: { n: number } }
        stage B { prompt: "b" output: { n: number } }
      }
    tools: *shelf
    model: {A: [*good], B: [*good]}
    expect: {requests: [{constrained: false}, {constrained: true}]}

  - name: without the constraint a bad output is still refused
    covers: [schema.opt-out]
    options: {constrained_decoding: false}
    model: {A: [*bad, *good]}
    expect: {output: {n: 1}, requests: [{constrained: false}, {constrained: false}]}

  - name: one stage opts out, and the other does not
    covers: [schema.opt-out]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: number } } stage B { prompt: "b" output: { n: number } } }
    options: {constrained_decoding: {A: false}}
    model: {A: [*good], B: [*good]}
    expect: {requests: [{constrained: false}, {constrained: true}]}

  # Generation parameters

  - name: a run that sets nothing gets the defaults
    covers: [generation.defaults]
    needs: [generation-defaults]
    model: {A: [*good]}
    expect:
      requests:
        - generation: {temperature: 0.2, max_tokens: 1024, frequency_penalty: 0.5, presence_penalty: 0.5}

  - name: setting one parameter keeps the defaults of the others
    covers: [generation.defaults]
    needs: [generation-defaults]
    options: {max_tokens: 300}
    model: {A: [*good]}
    expect: {requests: [{generation: {temperature: 0.2, max_tokens: 300, presence_penalty: 0.5}}]}

  - name: each parameter arrives under its own name, in retries and later stages
    covers: [generation.forwarded]
    workflow: *two_stages
    options: &sampling {temperature: 0.9, max_tokens: 77, frequency_penalty: 0.1, presence_penalty: -0.3}
    model: {A: [*bad, *good], B: *done}
    expect: {requests: [&sampled {generation: *sampling}, *sampled, *sampled]}

  - name: zero is a setting, not the lack of one
    covers: [generation.forwarded]
    options: &zeros {temperature: 0, frequency_penalty: 0, presence_penalty: 0}
    model: {A: [*good]}
    expect: {requests: [{generation: *zeros}]}

  # Adapters

  - name: a stage's adapter serves its retries too, and no later stage
    covers: [adapter.per-stage]
    workflow: *two_stages
    adapters: {default: small, stages: {A: large}}
    model: {A: [*bad, *good], B: *done}
    expect: {requests: [{adapter: large}, {adapter: large}, {adapter: small}]}

  - name: a failing adapter is not replaced by the default
    covers: [adapter.per-stage]
    adapters: {default: small, stages: {A: large}}
    model: {A: [{error: overloaded}]}
    expect: {error: ModelProviderError, requests: [{adapter: large}]}

  - name: a router with only a default serves every stage
    covers: [adapter.default-alone]
    adapters: {default: small}
    model: {A: [*good]}
    expect: {requests: [{adapter: small}]}

  - name: a validator under a misspelt stage is not dropped in silence
    covers: [settings.known-stage]
    validators: {a: []}
    expect: *not_started

  - name: a validator for a deterministic stage, which would never be asked, is refused
    covers: [settings.known-stage]
    workflow: *stored_then_read
    tools: *shelf
    validators: {A: []}
    expect: *not_started

  - name: an adapter under a misspelt stage does not leave the stage to the default
    covers: [settings.known-stage]
    adapters: {default: remote, stages: {a: local}}
    expect: *not_started

  - name: an opt-out for an unknown stage is refused
    covers: [settings.known-stage]
    options: {constrained_decoding: {B: false}}
    expect: *not_started
