# The runtime builds its own adapter, which asks the scripted provider over HTTP. A request is of
# the stage whose prompt it holds.
provider: {}
workflow: |
  workflow W { stage A { prompt: "Count the otters." output: { n: number } } }

definitions:
  - &good {output: {n: 1}}
  - &one {A: [*good]}
  - &with_tool |
    workflow W { stage A { prompt: "Count the otters." requires: browser.storage.read output: { n: number } } }
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &left {tool: peek, args: {key: left-shelf}}
  - &right {tool: peek, args: {key: right-shelf}}
  - &answers {peek: {capability: browser.storage.read, results: [{value: first-answer}, {value: last-answer}]}}
  - &thinking {A: [{stream: [{text: '{"n": 7}', channel: reasoning}, '{"n": ', "1}"]}]}
  - &shown {output: {n: 1}, each: {model_delta: [{channel: reasoning, text: '{"n": 7}'}, {channel: assistant}, {channel: assistant}]}}
  - &failed {error: ModelProviderError, model_calls: 1}
  - &schema {type: object, properties: {n: {type: number}}, required: [n], additionalProperties: false}
  - &responses {settings: {api: responses}}

cases:
  - name: a plain request asks for JSON and sets nothing else
    covers: [config.request, config.format]
    model: *one
    expect:
      output: {n: 1}
      bodies:
        - includes: {model: scripted, response_format: {type: json_object}}
          lacks: [temperature, max_tokens, max_completion_tokens, tools, tool_choice]
          if_streamed: {stream_options: {include_usage: true}}
          headers: &key {authorization: Bearer scripted-key}

  - name: the settings reach the provider with every request
    covers: [config.request]
    provider: {settings: &sampling {temperature: 0.7, max_tokens: 77, top_p: 0.5}}
    model: {A: [{output: {n: many}}, *good]}
    expect:
      bodies: [&sampled {includes: *sampling}, *sampled]
      requests: [{omits: [many]}, {mentions: [many]}]

  - name: a temperature of zero is sent
    covers: [config.request]
    provider: {settings: {temperature: 0}}
    model: *one
    expect: {bodies: [{includes: {temperature: 0}}]}

  - name: a model may be given as a spec
    covers: [config.request]
    provider: {given_as: spec, settings: *sampling}
    model: *one
    expect: {bodies: [{includes: {<<: *sampling, response_format: {type: json_object}}}]}

  - name: a model may be given by its name alone
    covers: [config.request]
    provider: &by_name {given_as: name, url_as: OPENAI_API_BASE, key_as: OPENAI_API_KEY}
    model: *one
    expect: {output: {n: 1}, bodies: [{includes: {model: scripted}}]}

  - name: a router's configurations each serve their own stages
    covers: [config.request, adapter.per-stage]
    workflow: |
      workflow W {
        stage A { prompt: "Count the otters." requires: browser.storage.read }
        stage B { prompt: "Name the herons." }
      }
    tools: *shelf
    adapters: {default: small, stages: {A: large}}
    model: {A: [{output: {}}], B: [{output: {}}]}
    expect: {bodies: [{includes: {model: large}}, {includes: {model: small}, lacks: [tools]}]}

  - name: headers of the user's own are sent
    covers: [config.client]
    provider: {settings: {extra_headers: &pond {x-pond: mill}}}
    model: *one
    expect: {bodies: [{headers: *pond, lacks: [extra_headers]}]}

  - name: a model without a name is refused
    covers: [config.refused]
    provider: {settings: {name: ""}}
    expect: &unbuilt {fails: true, trace: []}

  - name: a model whose name is a number is refused
    covers: [config.refused]
    provider: {settings: {name: 4}}
    expect: *unbuilt

  - name: an unknown API is refused
    covers: [config.refused]
    provider: {settings: {api: telegraph}}
    expect: {<<: *unbuilt, error_mentions: [telegraph]}

  - name: an unknown effort is refused
    covers: [config.refused]
    provider: {settings: {api: responses, reasoning_effort: utmost}}
    expect: {<<: *unbuilt, error_mentions: [utmost]}

  - name: a long stage name is cut to what providers take
    covers: [config.format]
    provider: {settings: {structured_outputs: true}}
    workflow: &long_name |
      workflow W { stage A123456789b123456789c123456789d123456789e123456789f123456789g123456789 { prompt: "Count the otters." } }
    model: &long_reply {A123456789b123456789c123456789d123456789e123456789f123456789g123456789: [{output: {}}]}
    expect: {requests: [{constrained: true}]}

  - name: one stage's tools and format do not outlast it
    covers: [config.format]
    workflow: |
      workflow W {
        stage A { prompt: "Count the otters." }
        stage B { prompt: "Name the herons." requires: browser.storage.read }
        stage C { prompt: "Feed the coots." }
      }
    tools: *shelf
    model: {A: [{output: {}}], B: [{output: {}}], C: [{output: {}}]}
    expect:
      requests: [{tools: []}, {tools: [peek], omits: [otters]}, {tools: []}]
      bodies: [{}, {includes: {tool_choice: auto}, lacks: [response_format]}, {lacks: [tool_choice]}]

  - name: structured outputs send the stage's schema
    covers: [config.format]
    provider: {settings: {structured_outputs: true}}
    workflow: |
      workflow W { stage A_1 { prompt: "Count the otters." output: { n: number s: string? b: bool? p: path? l: string[]? j: json? } } }
    model: {A_1: [*good]}
    expect:
      bodies: [{includes: {response_format: {type: json_schema, json_schema: {name: A_1, schema: *schema, strict: false}}}}]
      requests:
        - admits: [{n: 1.5}, {n: 1, s: x, b: true, p: a.txt, l: [a], j: [{}]}]
          forbids: [{n: 1, s: 1}, {n: 1, b: 1}, {n: 1, p: 1}, {n: 1, l: a}, {n: 1, l: [1]}]

  - name: structured outputs leave a stage with tools free
    covers: [config.format]
    provider: {settings: {structured_outputs: true}}
    workflow: *with_tool
    tools: *shelf
    model: *one
    expect: {bodies: [{lacks: [response_format]}]}

  - name: a format of the user's own is sent in place of the runtime's
    covers: [config.format]
    provider: {settings: {structured_outputs: true, response_format: {type: text}}}
    model: *one
    expect: {bodies: [{includes: {response_format: {type: text}}}]}

  - name: a format of the user's own is sent beside tools too
    covers: [config.request]
    provider: {settings: {response_format: {type: text}}}
    workflow: *with_tool
    tools: *shelf
    model: *one
    expect: {bodies: [{includes: {response_format: {type: text}, tool_choice: auto}}]}

  - name: pieces arrive one by one, among comments and empty chunks
    covers: [stream.deltas]
    workflow: |
      workflow W { stage A { prompt: "Count the otters." output: { r: string } } }
    model: {A: [{stream: ['{"r": "', " ", ha, ho, "\u00e9\U0001F600", '"}'], padding: true}]}
    expect:
      output: {r: " haho\u00e9\U0001F600"}
      each: {model_delta: [{text: '{"r": "'}, {text: " "}, {text: ha}, {text: ho}, {}, {text: '"}'}]}

  - name: an empty reply is retried
    covers: [retry.budget]
    model: {A: [{text: ""}, *good]}
    expect: {output: {n: 1}}

  # Calls

  - name: two calls in small fragments are made in order, and answered under their ids
    covers: [config.calls]
    workflow: *with_tool
    tools: *answers
    model: {A: [{calls: &both [{<<: *left, id: z}, {<<: *right, id: y}], fragments: {size: 3}}, *good]}
    expect: &answered {calls: [*left, *right], requests: [{}, {results: [first-answer, last-answer]}]}

  - name: two calls whose fragments take turns stay apart
    covers: [config.calls]
    workflow: *with_tool
    tools: *answers
    model: {A: [{calls: *both, fragments: {size: 4, interleaved: true}}, *good]}
    expect: *answered

  - name: an id and a name that come with every fragment count once
    covers: [config.calls]
    workflow: *with_tool
    tools: *answers
    model: {A: [{calls: *both, fragments: {size: 6, ids: every, repeat_name: true}}, *good]}
    expect: *answered

  - name: twelve streamed calls keep their order
    covers: [config.calls]
    workflow: *with_tool
    tools: *shelf
    model:
      A:
        - fragments: {whole: true}
          calls: &twelve
            - {tool: peek, args: {key: k0}}
            - {tool: peek, args: {key: k1}}
            - {tool: peek, args: {key: k2}}
            - {tool: peek, args: {key: k3}}
            - {tool: peek, args: {key: k4}}
            - {tool: peek, args: {key: k5}}
            - {tool: peek, args: {key: k6}}
            - {tool: peek, args: {key: k7}}
            - {tool: peek, args: {key: k8}}
            - {tool: peek, args: {key: k9}}
            - {tool: peek, args: {key: k10}}
            - {tool: peek, args: {key: k11}}
        - *good
    expect: {calls: *twelve}

  - name: calls beside text are made, and do not come back in the next reply
    covers: [config.calls]
    workflow: *with_tool
    tools: *answers
    model: {A: [{stream: [Let me, " look."], calls: [*left], fragments: {whole: true}}, {calls: [*right]}, *good]}
    expect: {output: {n: 1}, calls: [*left, *right]}

  - name: arguments that are cut short cost a retry
    covers: [config.bad-arguments]
    workflow: *with_tool
    tools: *shelf
    model: {A: [&cut {calls: [{tool: peek, raw_args: '{"key": "le'}]}, *good]}
    expect: &retried {calls: [], output: {n: 1}, each: {model_retry: [{category: tool_call_parse, message_contains: arguments}]}}

  - name: arguments that are a list cost a retry
    covers: [config.bad-arguments]
    workflow: *with_tool
    tools: *shelf
    model: {A: [&listed {calls: [{tool: peek, raw_args: '[["key", "k"]]'}]}, *good]}
    expect: *retried

  - name: unreadable arguments use up the retries
    covers: [config.bad-arguments, retry.adapter-asks]
    workflow: *with_tool
    tools: *shelf
    options: {max_model_retries: 0}
    model: {A: [*cut]}
    expect: {error: ModelOutputValidationError}

  - name: an argument of 400 digits reaches no tool, and does not end the run
    covers: [repair.not-json]
    workflow: *with_tool
    tools: {peek: {capability: browser.storage.read, params: {amount: number}}}
    model:
      A:
        - calls:
            - tool: peek
              raw_args: "{\"key\": \"k\", \"amount\": 1\
                00000000000000000000000000000000000000000000000000000000000000000000000000000000\
                00000000000000000000000000000000000000000000000000000000000000000000000000000000\
                00000000000000000000000000000000000000000000000000000000000000000000000000000000\
                00000000000000000000000000000000000000000000000000000000000000000000000000000000\
                00000000000000000000000000000000000000000000000000000000000000000000000000000000}"
        - *good
    expect: {calls: [], output: {n: 1}}

  - name: streamed calls that have no ids are each given one
    covers: [config.calls]
    workflow: *with_tool
    tools: *answers
    model: {A: [{calls: [*left, *right], fragments: {ids: none, first_index: 1}}, *good]}
    expect: *answered

  # Failures

  - name: a provider that says nothing ends the run at the model's timeout
    covers: [config.failure, config.client]
    provider: {settings: {timeout: 0.05, max_retries: 0}}
    model: {A: [&silence {hang: true, optional: true}]}
    expect: {error: ModelProviderError}

  - name: a run that is cancelled while the provider answers makes no call
    covers: [cancel.no-tool, cancel.no-terminal-event]
    workflow: *with_tool
    tools: *shelf
    model: &late {A: [{stream: [Let me, " look."], calls: [*left]}]}
    cancel: {after: run_started}
    expect: &cancelled {cancelled: true, calls: [], model_calls: 1, absent: [model_completed, run_failed]}

  - name: a provider's refusal of the request ends the run, and says why
    covers: [config.failure]
    model: {A: [&refusal {status: 400, error: no-such-model}]}
    expect: {<<: *failed, events: [{kind: run_failed, message_contains: no-such-model}]}

  - name: a whole answer is not taken from a stream that ends in an error
    covers: [config.failure, stream.failure]
    model: {A: [{stream: ['{"n": 1}'], error: overloaded}, {status: 400, optional: true, times: 3}]}
    expect: {error: ModelProviderError}

  - name: an error in the middle of a stream costs no retry of the stage
    covers: [config.failure, retry.provider-failure]
    provider: &once {settings: {max_retries: 0}}
    model: {A: [{stream: ['{"n"'], error: overloaded}]}
    expect: {<<: *failed, absent: [model_retry]}

  - name: a rate limit ends the run like any other error
    covers: [config.failure]
    provider: *once
    model: {A: [{status: 429}]}
    expect: *failed

  - name: a dropped connection ends the run like any other error
    covers: [config.failure]
    provider: *once
    model: {A: [{disconnect: true}]}
    expect: *failed

  # Reasoning

  - name: reasoning is not shown by default
    covers: [config.reasoning]
    model: *thinking
    expect: &hidden {output: {n: 1}, each: {model_delta: [{channel: assistant}, {channel: assistant}]}}

  - name: reasoning is not shown if the model's setting is false
    covers: [config.reasoning.bool]
    provider: {settings: {reasoning: false}}
    model: *thinking
    expect: *hidden

  - name: reasoning is shown if the model opts in
    covers: [config.reasoning]
    provider: {settings: {reasoning: raw}}
    model: *thinking
    expect: {<<: *shown, bodies: [{lacks: [reasoning]}]}

  - name: reasoning is shown if the run opts in
    covers: [config.reasoning]
    provider: {run_reasoning: raw}
    model: *thinking
    expect: *shown

  - name: reasoning is shown if the model's setting is true
    covers: [config.reasoning.bool]
    provider: {settings: {reasoning: true, api: chat_completions}}
    model: *thinking
    expect: *shown

  - name: a whole reply keeps its reasoning if the model opts in
    covers: [config.reasoning]
    provider: {given_as: adapter, settings: {reasoning: raw}}
    model: *thinking
    expect: {output: {n: 1}, each: {model_delta: [{channel: reasoning, text: '{"n": 7}'}]}}

  - name: a whole reply has no reasoning by default
    covers: [config.reasoning]
    provider: {given_as: adapter}
    model: *thinking
    expect: {output: {n: 1}, absent: [model_delta]}

  # The Responses API

  - name: a medium effort reaches Responses
    covers: [config.request]
    provider: {settings: {api: responses, reasoning_effort: medium, temperature: 0}}
    model: *one
    expect: {bodies: [{includes: {reasoning: {effort: medium}, temperature: 0}}]}

  - name: a plain Responses request asks for JSON and is not stored
    covers: [config.request, config.format]
    provider: *responses
    model: *thinking
    expect:
      output: {n: 1}
      bodies:
        - includes: {model: scripted, store: false, text: {format: {type: json_object}}}
          lacks: [temperature, max_output_tokens, reasoning, tools, api_key, api_base]
          headers: *key

  - name: the settings reach Responses under its names
    covers: [config.request, config.format]
    provider: {settings: {api: responses, <<: *sampling, structured_outputs: true, reasoning_effort: low}}
    model: *one
    expect:
      bodies:
        - includes:
            temperature: 0.7
            max_output_tokens: 77
            top_p: 0.5
            reasoning: {effort: low}
            text: {format: {type: json_schema, name: A, schema: *schema, strict: false}}

  - name: calls in Responses are made in order, and answered under their ids
    covers: [config.calls, config.format]
    provider: *responses
    workflow: *with_tool
    tools: *answers
    model: {A: [{calls: *both}, *good]}
    expect:
      <<: *answered
      bodies: [{includes: {tool_choice: auto}, lacks: [text]}, {}]
      requests: [{tools: [peek], history: [{role: system}, {role: user}]}, {results: [first-answer, last-answer]}]

  - name: every kind of message reaches Responses
    covers: [config.request]
    provider:
      given_as: adapter
      settings: {api: responses}
      more_messages:
        - {role: assistant, content: said-alone}
        - {role: developer, content: house-rule}
        - {role: assistant, content: said-beside, tool_calls: [{id: z, type: function, function: {name: peek, arguments: "{}"}}]}
        - {role: tool, tool_call_id: z, content: first-answer}
    model: *one
    expect: {requests: [{mentions: [said-alone, house-rule, said-beside, first-answer]}]}

  - name: unreadable arguments in Responses cost a retry
    covers: [config.bad-arguments]
    provider: *responses
    workflow: *with_tool
    tools: *shelf
    model: {A: [*cut, *listed, *good]}
    expect: {calls: [], output: {n: 1}, each: {model_retry: [{category: tool_call_parse}, {category: tool_call_parse}]}}

  - name: a refused Responses request ends the run
    covers: [config.failure]
    provider: *responses
    model: {A: [*refusal]}
    expect: *failed

  - name: a Responses request that is refused with an effort is sent again without it
    covers: [config.request]
    provider: {settings: {api: responses, reasoning_effort: high}}
    model: {A: [*refusal, *good]}
    expect: {output: {n: 1}, bodies: [{includes: {reasoning: {effort: high}}}, {lacks: [reasoning]}]}

  - name: a Responses request that fails otherwise is tried as often as the model says, with its effort
    covers: [config.client, config.failure]
    provider: {settings: {api: responses, reasoning_effort: true, max_retries: 1}}
    model: {A: [&busy {status: 503, retry_after: 0.001, times: 2}]}
    expect: {error: ModelProviderError, bodies: [{}, {includes: {reasoning: {effort: high}}, lacks: [max_retries]}]}

  - name: by default a Responses request is tried three times
    covers: [config.client, config.failure]
    provider: *responses
    model: {A: [{<<: *busy, times: 3}]}
    expect: {error: ModelProviderError}

  - name: a Responses request ends at the model's timeout
    covers: [config.client, config.failure]
    provider: {settings: {api: responses, timeout: 0.05, max_retries: 0}}
    model: {A: [*silence]}
    expect: {error: ModelProviderError}

  - name: a dropped Responses connection ends the run
    covers: [config.failure]
    provider: {settings: {api: responses, max_retries: 0}}
    model: {A: [{disconnect: true}]}
    expect: *failed

  - name: a Responses body that is no JSON ends the run
    covers: [config.failure]
    provider: *responses
    model: {A: [{malformed: cut}]}
    expect: *failed

  - name: a cancellation reaches a Responses request
    covers: [cancel.no-tool, cancel.no-terminal-event]
    provider: *responses
    workflow: *with_tool
    tools: *shelf
    model: *late
    cancel: {after: run_started}
    expect: *cancelled

  - name: the user's own headers, format and store reach Responses
    covers: [config.client, config.format]
    provider:
      url_as: base_url
      settings: {api: responses, extra_headers: *pond, text: {format: {type: text}}, store: true, reasoning_effort: none}
    adapters: {default: mill/otter-1}
    model: *one
    expect:
      bodies: [{includes: {model: mill/otter-1, text: {format: {type: text}}, store: true}, lacks: [reasoning], headers: *pond}]

  - name: headers that are given for the Responses client are sent
    covers: [config.client-headers]
    provider: {settings: {api: responses, default_headers: *pond}}
    model: *one
    expect: {bodies: [{headers: *pond}]}

  - name: the environment chooses the API and the effort of a model that has only a name
    covers: [config.environment]
    provider: {<<: *by_name, environment: &chosen {NEMOIR_MODEL_API: responses, NEMOIR_REASONING_EFFORT: low}}
    model: *one
    expect: {bodies: [{includes: {reasoning: {effort: low}}, lacks: [messages], headers: *key}]}

  - name: the environment fills in what a mapping leaves out
    covers: [config.environment]
    provider: {url_as: NEMOIR_API_BASE, key_as: NEMOIR_API_KEY, environment: *chosen, settings: {text_format: {type: text}}}
    model: *one
    expect: {bodies: [{includes: {reasoning: {effort: low}, text: {format: {type: text}}}, headers: *key}]}

  - name: a mapping's API counts for more than the environment's
    covers: [config.environment]
    provider: {environment: {NEMOIR_MODEL_API: responses, NEMOIR_REASONING_EFFORT: ""}, settings: {api: chat_completions}}
    model: *one
    expect: {bodies: [{lacks: [input]}]}

  - name: a long stage name is cut for Responses too
    covers: [config.format]
    provider: {given_as: spec, settings: {api: responses, structured_outputs: true}}
    workflow: *long_name
    model: *long_reply
    expect: {requests: [{constrained: true}]}
