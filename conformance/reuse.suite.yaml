# `other_run` takes place on the same agent: once before the case's own run, and again each time
# that this waits for an answer. Every one of these runs must be as it would be alone.
definitions:
  - &done [{output: {}}]
  - &good {output: {n: 1}}
  - &bad {output: {n: many}}
  - &call {calls: [{tool: peek, args: {key: k}}]}
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &counting |
    workflow W { stage A { prompt: "a" requires: browser.storage.read output: { n: number } } }
  - &two_stages |
    workflow W { stage A { prompt: "a" } stage B { prompt: "b" } }

cases:
  - name: each run has its own inputs and outputs
    covers: [reuse.values]
    workflow: |
      workflow W {
        input { pond: string }
        stage A { prompt: "a" output: { bird: string } }
        stage B { prompt: "b" }
        stage C { prompt: "c" input: A.bird output: { said: string } }
      }
    inputs: {pond: millpond}
    model: {A: [{output: {bird: heron}}], B: *done, C: [{output: {said: mine}}]}
    other_run:
      inputs: {pond: fishpond}
      model: {A: [{output: {bird: coot}}], B: *done, C: [{output: {said: theirs}}]}
      expect:
        output: {said: theirs}
        requests: [{mentions: [fishpond], omits: [millpond]}, {}, {mentions: [coot], omits: [heron]}]
    expect:
      output: {said: mine}
      requests: [{mentions: [millpond], omits: [fishpond]}, {}, {mentions: [heron], omits: [coot]}]

  - name: a stage that only another run visited has no output here
    covers: [reuse.values]
    workflow: |
      workflow W {
        stage Check { prompt: "c" input: Fix.note? output: { ok: bool { true => End false => Fix } } }
        stage Fix { prompt: "f" output: { note: string } }
        stage End { prompt: "e" }
      }
    model: {Check: [{output: {ok: true}}], End: *done}
    other_run:
      model: {Check: [{output: {ok: false}}, {output: {ok: true}}], Fix: [{output: {note: their-fix}}], End: *done}
      expect: {requests: [{omits: [their-fix]}, {}, {mentions: [their-fix]}, {}]}
    expect: {requests: [{omits: [their-fix]}, {}]}

  - name: an input that only another run gave is missing here
    covers: [reuse.values]
    workflow: |
      workflow W { input { pond: string } stage A { prompt: "a" } }
    other_run: {inputs: {pond: fishpond}, model: {A: *done}, expect: {output: {}}}
    expect: {error: DataUnavailableError}

  - name: an optional output of another run does not fill this one's result
    covers: [reuse.values]
    workflow: |
      workflow W { stage A { prompt: "a" output: { note: string? } } }
    model: {A: *done}
    other_run: {model: {A: [{output: {note: theirs}}]}, expect: {output: {note: theirs}}}
    expect: {output: {note: null}}

  - name: a conversation holds no call or mistake of another run
    covers: [reuse.values]
    workflow: *counting
    tools: *shelf
    model: {A: [{calls: [{tool: peek, args: {key: my-key}}]}, {output: {my_field: 1}}, *good]}
    other_run:
      model: {A: [{calls: [{tool: peek, args: {key: their-key}}]}, {output: {their_field: 1}}, *good]}
      expect: {requests: [&not_mine {omits: [my-key, my_field]}, *not_mine, *not_mine]}
    expect: {requests: [&not_theirs {omits: [their-key, their_field]}, *not_theirs, *not_theirs]}

  - name: a deterministic stage takes its arguments from its own run
    covers: [reuse.values]
    workflow: |
      workflow W {
        input { shelf: string }
        stage A { exec: browser.storage.read(key: shelf) }
        stage B { exec: browser.storage.read(key: shelf) }
      }
    tools: *shelf
    inputs: {shelf: mine}
    other_run:
      inputs: {shelf: theirs}
      expect: {calls: [&theirs {tool: peek, args: {key: theirs}}, *theirs]}
    expect: {calls: [&mine {tool: peek, args: {key: mine}}, *mine]}

  - name: the pieces of two streams stay apart
    covers: [reuse.values]
    workflow: &one_stage |
      workflow W { stage A { prompt: "a" output: { n: number } } }
    model: {A: [{stream: ['{"n": ', "1}"]}]}
    other_run:
      model: {A: [{stream: ['{"n":', "2}"]}]}
      expect: {output: {n: 2}, each: {model_delta: [{text: '{"n":'}, {text: "2}"}]}}
    expect: {output: {n: 1}, each: {model_delta: [{text: '{"n": '}, {text: "1}"}]}}

  - name: another run's limit of steps does not bind this one
    covers: [reuse.limits, reuse.endings]
    workflow: *two_stages
    model: {A: *done, B: *done}
    other_run: {options: {max_steps: 1}, model: {A: *done}, expect: {error: MaxStepsExceededError}}
    expect: {output: {}}

  - name: this run's limit of steps does not bind another
    covers: [reuse.limits]
    workflow: *two_stages
    options: {max_steps: 1}
    model: {A: *done}
    other_run: {model: {A: *done, B: *done}, expect: {output: {}}}
    expect: {error: MaxStepsExceededError}

  - name: another run's limit of retries does not bind this one
    covers: [reuse.limits]
    workflow: *one_stage
    model: {A: [*bad, *good]}
    other_run: {options: {max_model_retries: 0}, model: {A: [*bad]}, expect: {error: ModelOutputValidationError}}
    expect: {output: {n: 1}}

  - name: another run's limit of rounds does not bind this one
    covers: [reuse.limits]
    workflow: *counting
    tools: *shelf
    model: {A: [*call, *call, *good]}
    other_run: {options: {max_tool_rounds: 0}, model: {A: [*call]}, expect: {error: ModelOutputValidationError}}
    expect: {output: {n: 1}}

  - name: each run may spend all its steps, retries and rounds
    covers: [reuse.limits]
    workflow: *counting
    tools: *shelf
    options: &tight {max_steps: 1, max_model_retries: 1, max_tool_rounds: 1}
    model: &spending {A: [*call, *bad, *good]}
    other_run: {options: *tight, model: *spending, expect: {output: {n: 1}}}
    expect: {output: {n: 1}}

  - name: another run does not refill this one's retries
    covers: [reuse.limits]
    workflow: *one_stage
    options: {max_model_retries: 1}
    model: {A: [*bad, *bad]}
    other_run: {model: {A: [*good]}, expect: {output: {n: 1}}}
    expect: {error: ModelOutputValidationError}

  - name: another run's sampling, protocol and validator are its own
    covers: [reuse.limits]
    needs: [generation-defaults]
    workflow: *counting
    tools: *shelf
    options: {protocol: envelope}
    model: {A: [*call, *good]}
    other_run:
      options: {temperature: 0.9, protocol: native}
      model: {A: [*call, *good]}
      expect: {requests: [&hot {generation: {temperature: 0.9}}, *hot]}
    expect: {requests: [&cool {generation: {temperature: 0.2}}, *cool]}

  - name: another run's cancellation does not reach this one
    covers: [reuse.endings]
    workflow: *two_stages
    model: {A: *done, B: *done}
    other_run: {model: {A: *done}, cancel: {after: run_started}, expect: {cancelled: true}}
    expect: {output: {}}

  - name: a run can still be cancelled after another has come and gone
    covers: [reuse.endings]
    workflow: *two_stages
    model: {A: *done}
    cancel: {after: run_started}
    other_run: {model: {A: *done, B: *done}, expect: {output: {}}}
    expect: {cancelled: true}

  - name: a consumer that leaves another run does not end this one
    covers: [reuse.endings]
    workflow: *two_stages
    model: {A: *done, B: *done}
    other_run: {model: {A: [{stream: ["{", "}"]}]}, cancel: {after: stage_started, by: close}, expect: {cancelled: true}}
    expect: {output: {}}

  - name: another run's failed provider does not fail this one
    covers: [reuse.endings]
    workflow: *two_stages
    model: {A: *done, B: *done}
    other_run: {model: {A: [{error: overloaded}]}, expect: {error: ModelProviderError}}
    expect: {output: {}}

  - name: each run asks for its own approval
    covers: [reuse.policies]
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.confirm }
        stage A { exec: browser.storage.read(key: "k") }
      }
    tools: {<<: *shelf, ask: {capability: user.confirm, always: true}}
    other_run: {expect: &approved {calls: [{tool: ask}, {tool: peek}]}}
    expect: *approved

  - name: a deny is judged on each run's own inputs
    covers: [reuse.policies]
    workflow: |
      workflow W {
        input { locked: string }
        policy { deny browser.storage.read(key) if key.eq(locked) }
        stage A { prompt: "a" }
        stage B { exec: browser.storage.read(key: "k") }
      }
    tools: *shelf
    inputs: {locked: k}
    model: {A: *done}
    other_run: {inputs: {locked: other}, model: {A: *done}, expect: {calls: [{tool: peek}]}}
    expect: {error: PolicyDeniedError, calls: []}
