# The two budgets of a model stage, and what spends them.
workflow: |
  workflow W { stage A { prompt: "a" output: { n: number } } }

definitions:
  - &good {output: {n: 1}}
  - &bad {output: {n: many}}
  - &call {calls: [&look {tool: peek, args: {key: k}}]}
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &with_tool |
    workflow W { stage A { prompt: "a" requires: browser.storage.read output: { n: number } } }
  - &loop |
    workflow W {
      stage A {
        prompt: "a" requires: browser.storage.read output: { n: number }
        transition if n > 0 => A
        transition else => End
      }
      stage End { prompt: "e" }
    }
  - &spent ModelOutputValidationError

cases:
  # Retries

  - name: by default the fourth reply may still be the good one
    covers: [retry.default]
    model: {A: [{<<: *bad, times: 3}, *good]}
    expect: {output: {n: 1}}

  - name: by default a fifth reply is never asked for
    covers: [retry.default]
    model: {A: [{<<: *bad, times: 4}]}
    expect: {error: *spent, model_calls: 4}

  - name: with no retries the first bad reply fails
    covers: [retry.budget]
    options: {max_model_retries: 0}
    model: {A: [*bad]}
    expect: {error: *spent, absent: [model_retry]}

  - name: a budget above the default is honoured
    covers: [retry.budget]
    options: {max_model_retries: 5}
    model: {A: [{<<: *bad, times: 5}, *good]}
    expect: {output: {n: 1}}

  - name: every kind of bad reply draws on one budget
    covers: [retry.budget]
    options: {max_model_retries: 4}
    model: {A: [{text: I cannot say.}, {text: "7"}, {output: {}}, {output: {n: 1, m: 2}}, *bad]}
    expect: {error: *spent, model_calls: 5}

  - name: refused replies are not merged into a good one
    covers: [retry.budget]
    workflow: |
      workflow W { stage A { prompt: "a" output: { a: number b: number } } }
    options: {max_model_retries: 1}
    model: {A: [{output: {a: 1}}, {output: {b: 2}}]}
    expect: {error: *spent}

  - name: the next stage starts with all its retries
    covers: [retry.per-visit]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: number } } stage B { prompt: "b" output: { n: number } } }
    options: {max_model_retries: 1}
    model: {A: [*bad, *good], B: [*bad, *good]}
    expect: {each: {model_retry: [{stage: A, attempt: 1}, {stage: B, attempt: 1}]}}

  - name: a second visit starts with all its retries and rounds
    covers: [retry.per-visit]
    workflow: *loop
    options: {max_model_retries: 1, max_tool_rounds: 1}
    tools: *shelf
    model: {A: [*call, *bad, *good, *call, *bad, {output: {n: 0}}], End: [{output: {}}]}
    expect: {path: [A, A, End]}

  - name: an adapter that cannot read a reply gets another
    covers: [retry.adapter-asks]
    model: {A: [{malformed: broken arguments}, *good]}
    expect: {output: {n: 1}, each: {model_retry: [{attempt: 1, category_contains: tool_call_parse}], model_completed: [{}]}}

  - name: an unreadable reply and a bad one share the budget
    covers: [retry.adapter-asks]
    options: {max_model_retries: 1}
    model: {A: [*bad, {malformed: broken arguments}]}
    expect: {error: *spent}

  - name: a provider's failure leaves the retries unused
    covers: [retry.provider-failure]
    model: {A: [{error: overloaded}]}
    expect: {error: ModelProviderError, absent: [model_retry]}

  - name: a provider's failure on the last attempt keeps its own class
    covers: [retry.provider-failure]
    options: {max_model_retries: 1}
    model: {A: [*bad, {error: overloaded}]}
    expect: {error: ModelProviderError}

  - name: a provider's failure after a call is no tool failure
    covers: [retry.provider-failure]
    workflow: *with_tool
    tools: *shelf
    model: {A: [*call, {error: overloaded}]}
    expect: {error: ModelProviderError, calls: [*look]}

  - name: an empty reply is not retried
    covers: [retry.empty-reply]
    needs: [empty-reply-fails]
    model: {A: [{text: ""}]}
    expect: {error: ModelProviderError, absent: [model_retry]}

  - name: an empty reply is no empty output
    covers: [retry.empty-reply]
    needs: [empty-reply-fails]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage.read } }
    tools: *shelf
    model: {A: [*call, {text: ""}]}
    expect: {error: ModelProviderError}

  - name: the agent's retry limit holds
    covers: [run.defaults-apply]
    defaults: {max_model_retries: 0}
    model: {A: [*bad]}
    expect: {error: *spent}

  # Tool rounds

  - name: the output may follow the last round allowed
    covers: [rounds.budget]
    workflow: *with_tool
    options: {max_tool_rounds: 2}
    tools: *shelf
    model: {A: [*call, *call, *good]}
    expect: {output: {n: 1}, calls: [*look, *look]}

  - name: the calls of a round too many are not made
    covers: [rounds.budget]
    workflow: *with_tool
    options: {max_tool_rounds: 1}
    tools: *shelf
    model: {A: [*call, *call]}
    expect: {error: *spent, calls: [*look], absent: [model_retry]}

  - name: with no rounds the first call is fatal
    covers: [rounds.budget]
    workflow: *with_tool
    options: {max_tool_rounds: 0}
    tools: *shelf
    model: {A: [*call]}
    expect: {error: *spent, calls: []}

  - name: three calls in one reply are one round
    covers: [rounds.budget]
    workflow: *with_tool
    options: {max_tool_rounds: 1, protocol: native}
    tools: *shelf
    model: {A: [{calls: [*look, *look, *look]}, *good]}
    expect: {calls: [*look, *look, *look]}

  - name: calls made for policies and by deterministic stages are no rounds
    covers: [rounds.budget]
    workflow: |
      workflow W {
        policy { before browser.storage.read(key) requires user.confirm }
        stage A { exec: browser.storage.read(key: "k") }
        stage B { prompt: "b" requires: browser.storage.read output: { n: number } }
      }
    options: {max_tool_rounds: 1}
    tools: {<<: *shelf, ask: {capability: user.confirm, always: true}}
    model: {B: [*call, *good]}
    expect: {calls: [{tool: ask}, *look, {tool: ask}, *look]}

  - name: by default thirty-two rounds are allowed
    covers: [rounds.default]
    workflow: *with_tool
    tools: *shelf
    model: {A: [{<<: *call, times: 32}, *good]}
    expect: {output: {n: 1}}

  - name: by default a thirty-third round is not
    covers: [rounds.default]
    workflow: *with_tool
    tools: *shelf
    model: {A: [{<<: *call, times: 33}]}
    expect: {error: *spent}

  - name: a null limit is not the default limit
    covers: [rounds.unlimited]
    workflow: *with_tool
    options: {max_tool_rounds: null}
    tools: *shelf
    model: {A: [{<<: *call, times: 33}, *good]}
    expect: {output: {n: 1}}

  - name: a run's null limit lifts the agent's
    covers: [rounds.unlimited]
    workflow: *with_tool
    defaults: {max_tool_rounds: 1}
    options: {max_tool_rounds: null}
    tools: *shelf
    model: {A: [*call, *call, *good]}
    expect: {output: {n: 1}}

  - name: the agent's round limit holds
    covers: [run.defaults-apply]
    workflow: *with_tool
    defaults: {max_tool_rounds: 0}
    tools: *shelf
    model: {A: [*call]}
    expect: {error: *spent, calls: []}

  # Which budget pays

  - name: an unknown tool, a bad argument, a denial and a failure cost no retry
    covers: [rounds.apart-from-retries]
    workflow: |
      workflow W {
        policy { deny browser.storage.read(key) if key.eq("secret") }
        stage A { prompt: "a" requires: browser.storage.read output: { n: number } }
      }
    options: {max_model_retries: 0}
    tools: {peek: {capability: browser.storage.read, results: [{error: locked}]}}
    model:
      A:
        - calls: [{tool: nothing}]
        - calls: [{tool: peek, args: {name: k}}]
        - calls: [{tool: peek, args: {key: secret}}]
        - *call
        - *good
    expect: {output: {n: 1}}

  - name: a call that reaches no tool still costs its round
    covers: [rounds.apart-from-retries]
    workflow: *with_tool
    options: {max_tool_rounds: 1}
    tools: *shelf
    model: {A: [{calls: [{tool: nothing}]}, *call]}
    expect: {error: *spent, calls: []}

  - name: a bad output costs no round
    covers: [rounds.apart-from-retries]
    workflow: *with_tool
    options: {max_tool_rounds: 1}
    tools: *shelf
    model: {A: [*bad, *bad, *call, *good]}
    expect: {output: {n: 1}}

  - name: a good call does not win back a retry
    covers: [rounds.apart-from-retries]
    workflow: *with_tool
    options: {max_model_retries: 1}
    tools: *shelf
    model: {A: [*bad, *call, *bad]}
    expect: {error: *spent}

  - name: a retry neither wins back a round nor repeats its call
    covers: [rounds.apart-from-retries]
    workflow: *with_tool
    options: {max_tool_rounds: 1}
    tools: *shelf
    model: {A: [*call, *bad, *call]}
    expect: {error: *spent, calls: [*look]}

  # Validators

  - name: a validator's reason goes to the model
    covers: [validator.retries]
    model: {A: [*good, {output: {n: 2}}]}
    validators: {A: [{reject: n must be even}, {accept: true}]}
    expect:
      output: {n: 2}
      requests: [{omits: [n must be even]}, {mentions: [n must be even]}]
      each:
        model_retry: [{category: semantic_output, attempt: 1, message_contains: n must be even}]
        stage_completed: [{output: {n: 2}}]

  - name: a rejection and a bad type share the budget
    covers: [validator.retries]
    options: {max_model_retries: 1}
    model: {A: [*bad, *good]}
    validators: {A: [{reject: too small}]}
    expect: {error: *spent, absent: [stage_completed]}

  - name: a validator sees neither calls nor mistyped outputs
    covers: [validator.after-types]
    workflow: *with_tool
    tools: *shelf
    model: {A: [*call, *bad, *good]}
    validators: {A: [{accept: true}]}
    expect: {output: {n: 1}}

  - name: a validator judges each visit of its stage, and no other stage
    covers: [validator.scope]
    workflow: *loop
    tools: *shelf
    model: {A: [*good, *good, {output: {n: 0}}], End: [{output: {}}]}
    validators: {A: [{accept: true}, {reject: said before}, {accept: true}]}
    expect: {path: [A, A, End]}
