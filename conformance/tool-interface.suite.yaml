# How tools are defined, shown to the model and answered, and the edges of a stage's conversation.
workflow: |
  workflow W { stage A { prompt: "a" requires: browser.storage.read } }

definitions:
  - &done {output: {}}
  - &look {tool: peek, args: {key: k}}
  - &call {calls: [*look]}
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &native {protocol: native}
  - &reading {capability: browser.storage.read}
  - &refused {error: ToolValidationError, trace: []}
  - &all_types
    peek:
      <<: *reading
      params: {text: string, flag: bool, amount: number, tags: "string[]", more: "string[]?", note: string?}
      always: {}
  - &typed {key: k, text: t, flag: false, amount: 2.5, tags: [a]}
  - &counting |
    workflow W { stage A { prompt: "a" output: { n: number } } }
  - &good {output: {n: 1}}
  - &exec |
    workflow W { stage A { exec: browser.storage.read(key: "k") output: { v: string } } }

cases:
  # What the model is shown

  - name: a tool's schema holds each parameter to its type
    covers: [tools.described]
    tools: *all_types
    model: {A: [{calls: [{tool: peek, args: {<<: *typed, more: [b], note: n}}]}, *done]}
    expect:
      calls: [{tool: peek, args: {<<: *typed, more: [b], note: n}}]
      requests:
        - tool_schemas:
            peek:
              admits: [*typed, {<<: *typed, more: [b], note: n}]
              forbids: [{text: t}, {<<: *typed, flag: 1}, {<<: *typed, tags: [1]}, {<<: *typed, other: 1}]
        - {}

  - name: an optional list may be null
    covers: [protocol.call]
    tools: *all_types
    model: {A: [{calls: [{tool: peek, args: {<<: *typed, more: null}}]}, *done]}
    expect: {calls: [{tool: peek, args_include: *typed}]}

  - name: an envelope's prompt holds each tool's description
    covers: [tools.described]
    options: {protocol: envelope}
    tools: {peek: *reading, browse: *reading}
    model: {A: [*done]}
    expect: {requests: [{mentions: [The peek tool, The browse tool, key]}]}

  - name: a prompt that comes with native tools does not deny them
    covers: [tools.described]
    options: *native
    tools: *shelf
    model: {A: [*done]}
    expect: {requests: [{tools: [peek], omits: &denials [No callable tools, No tools, no tools]}]}

  - name: a prompt that explains the envelope does not deny its tools
    covers: [tools.described]
    options: {protocol: envelope}
    tools: *shelf
    model: {A: [*done]}
    expect: {requests: [{omits: *denials}]}

  - name: null, false and zero are shown as results
    covers: [call.results]
    tools: {peek: {<<: *reading, results: &falsy [{value: null}, {value: false}, {value: 0}, {value: []}, {value: true}]}}
    model: {A: [{<<: *call, times: 5}, *done]}
    expect:
      requests: [{}, {results: ["null"]}, {results: ["false"]}, {results: ["0"]}, {results: ["[]"]}, {results: ["true"]}]

  - name: null, false and zero have previews
    covers: [event.preview]
    tools: {peek: {<<: *reading, results: *falsy}}
    model: {A: [{<<: *call, times: 5}, *done]}
    expect:
      each: {tool_call_completed: [{preview: "null"}, {preview: "false"}, {preview: "0"}, {preview: "[]"}, {preview: "true"}]}

  - name: an object is shown as JSON
    covers: [call.results]
    tools: {peek: {<<: *reading, always: &object {jar: [null, true, 1.5, 'a "b"']}}}
    model: {A: [*call, *done]}
    expect: {requests: [{}, {results: [*object]}]}

  - name: the results and failures of one reply stand under their own ids
    covers: [call.results]
    options: *native
    tools: {peek: {<<: *reading, results: [{value: first-answer}, {error: shelf-locked}, {value: last-answer}]}}
    model:
      A:
        - calls: [{<<: *look, id: z}, {tool: made_up, id: y}, {<<: *look, id: x}, {<<: *look, id: w}]
        - *done
    expect: {requests: [{}, {results: [first-answer, made_up, shelf-locked, last-answer]}]}

  - name: the same call twice is made twice
    covers: [call.results]
    tools: {peek: {<<: *reading, results: [{value: first-answer}, {value: last-answer}]}}
    model: {A: [*call, *call, *done]}
    expect: {requests: [{}, {results: [first-answer]}, {results: [last-answer]}]}

  # Calls that must not be made

  - name: a native call in a reply that ended at the token limit is not made
    covers: [call.token-limit]
    options: *native
    tools: *shelf
    model: {A: [{<<: *call, finish: length}, *done]}
    expect: {calls: []}

  - name: an envelope in a reply that ended at the token limit is not called
    covers: [call.token-limit]
    options: {protocol: envelope}
    tools: *shelf
    model: {A: [{<<: *call, finish: length}, *done]}
    expect: {calls: []}

  - name: an envelope's arguments that are a list, text or null reach no tool
    covers: [call.arguments]
    options: {protocol: envelope}
    tools: *shelf
    model: {A: [{calls: [{tool: peek, args: [k]}]}, {calls: [{tool: peek, args: k}]}, {calls: [{tool: peek, args: null}]}, *done]}
    expect: {calls: [], output: {}}

  - name: native arguments that are a list, text or null reach no tool
    covers: [call.arguments]
    options: *native
    tools: *shelf
    model: {A: [{calls: [{tool: peek, raw_args: '["k"]'}]}, {calls: [{tool: peek, raw_args: '"k"'}]}, {calls: [{tool: peek, raw_args: "null"}]}, *done]}
    expect: {calls: [], output: {}}

  - name: an argument of the wrong type reaches no tool, whatever the type
    covers: [call.arguments]
    tools: *all_types
    model:
      A:
        - calls: [{tool: peek, args: {<<: *typed, text: 1}}]
        - calls: [{tool: peek, args: {<<: *typed, flag: 0}}]
        - calls: [{tool: peek, args: {<<: *typed, amount: "2"}}]
        - calls: [{tool: peek, args: {<<: *typed, amount: true}}]
        - calls: [{tool: peek, args: {<<: *typed, tags: a}}]
        - calls: [{tool: peek, args: {<<: *typed, tags: [a, 1]}}]
        - calls: [{tool: peek, args: {<<: *typed, more: a}}]
        - calls: [{tool: peek, args: {<<: *typed, more: [1]}}]
        - *done
    expect: {calls: [], output: {}}

  - name: null for a required argument reaches no tool
    covers: [protocol.bad-call]
    tools: *shelf
    model: {A: [{calls: [{tool: peek, args: {key: null}}]}, *done]}
    expect: {calls: [], output: {}}

  - name: a number for a path reaches no tool
    covers: [call.arguments]
    workflow: |
      workflow W { stage A { prompt: "a" requires: fs.read } }
    tools: {read: {capability: fs.read}}
    model: {A: [{calls: [{tool: read, args: {path: 7}}]}, *done]}
    expect: {calls: [], output: {}}

  # Definitions

  - name: two tools of one name are refused
    covers: [tools.registry]
    tools: *shelf
    tool_definitions: [{name: peek, capability: user.elicit, params: {question: string}}]
    expect: *refused

  - name: a tool of an unknown capability is refused
    covers: [tools.registry]
    tools: *shelf
    tool_definitions: [{name: launch, capability: rocket.launch}]
    expect: *refused

  - name: a tool that lacks a parameter of its capability is refused
    covers: [tools.registry]
    tool_definitions: [{name: peek, <<: *reading, params: {shelf: string}}]
    expect: *refused

  - name: a parameter of an unknown type is refused
    covers: [tools.registry]
    tool_definitions: [{name: peek, <<: *reading, params: {key: string, since: date}}]
    expect: *refused

  - name: a tool that is not async is refused
    covers: [tools.signature]
    tool_definitions: [&peek {name: peek, <<: *reading, params: {key: string}, signature: {flaw: not-async}}]
    expect: *refused

  - name: a tool that takes no context is refused
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, signature: {flaw: no-context}}]
    expect: *refused

  - name: a parameter of the capability without a type is refused
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, signature: {flaw: untyped}}]
    expect: *refused

  - name: a tool's own parameter without a type is refused
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, shelf: string}, signature: {flaw: untyped}}]
    expect: *refused

  - name: a parameter without a default is required, and an integer is whole
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, shelf: integer}, signature: {}}]
    model:
      A:
        - *call
        - calls: [{tool: peek, args: {key: k, shelf: 1.5}}]
        - calls: [{tool: peek, args: {key: k, shelf: true}}]
        - calls: [&whole {tool: peek, args: {key: k, shelf: 2}}]
        - *done
    expect:
      calls: [*whole]
      each: {tool_call_failed: []}
      requests: [{tool_schemas: {peek: {admits: [{key: k, shelf: 2}], forbids: [{key: k}, {key: k, shelf: 1.5}]}}}, {}, {}, {}, {}]

  - name: the tool that declares the stage's outputs is chosen
    covers: [tools.choice-by-outputs]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { s: string b: bool n: number l: string[] j: json } } }
    tools: {fitting: {<<: *reading, always: &found {s: x, b: true, n: 1, l: [], j: 1}}}
    tool_definitions:
      - {<<: *peek, name: silent, signature: {returns: {}}}
      - {<<: *peek, name: partial, signature: {returns: {s: string}}}
      - {<<: *peek, name: no_text, signature: {returns: &fitting {s: bool, b: bool, n: number, l: "string[]", j: json}}}
      - {<<: *peek, name: no_bool, signature: {returns: {<<: *fitting, s: string, b: string}}}
      - {<<: *peek, name: no_number, signature: {returns: {<<: *fitting, s: string, n: bool}}}
      - {<<: *peek, name: no_list, signature: {returns: {<<: *fitting, s: string, l: string}}}
      - {<<: *peek, name: no_json, signature: {returns: {<<: *fitting, s: string, j: date}}}
    expect: {output: *found, calls: [{tool: fitting}]}

  - name: outputs are derived from a dataclass
    covers: [tools.derived-outputs]
    workflow: &derivable |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { s: string b: bool p: path l: string[] n: number? } } }
    tool_definitions:
      - {<<: *peek, name: other_lists, signature: {returns_as: dataclass, returns: {s: string, b: bool, p: path, l: "bool[]"}}}
      - <<: *peek
        signature: {returns_as: dataclass, returns: &derived {s: string, b: bool, p: path, l: "string[]", since: date}}
        always: &result {s: x, b: true, p: /a, l: [a], n: 1}
    expect: {output: *result, calls: [{tool: peek}]}

  - name: outputs are derived from a typed mapping
    covers: [tools.derived-outputs]
    workflow: *derivable
    tool_definitions: [{<<: *peek, signature: {returns_as: typed-dict, returns: *derived}, always: *result}]
    expect: {output: *result}

  - name: a declared output may be an integer or any list
    covers: [tools.choice-by-outputs]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { n: number l: string[] j: json } } }
    tool_definitions: [{<<: *peek, signature: {returns: {n: integer, l: list, j: list}}, always: &loose {n: 1, l: [a], j: []}}]
    expect: {output: *loose}

  - name: an optional list may be written with null first, and a json parameter with any type
    covers: [tools.signature]
    workflow: |
      workflow W { stage A { exec: http.fetch(url: "mock:a", method: "GET") } }
    tool_definitions:
      - {name: fetch, capability: http.fetch, params: {url: string, method: string, body: "date?"}, signature: {}}
      - {<<: *peek, params: {key: string, tags: "null|string[]"}, signature: {}}
    expect: {calls: [{tool: fetch}]}

  - name: a parameter may not be a list of numbers
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, tags: "number[]"}, signature: {}}]
    expect: *refused

  - name: a parameter may not be a list or a string
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, tags: "string[]|string"}, signature: {}}]
    expect: *refused

  - name: a parameter may not be a list, a string or null
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, tags: "string[]|string|null"}, signature: {}}]
    expect: *refused

  - name: a parameter may not be a list of numbers or null
    covers: [tools.signature]
    tool_definitions: [{<<: *peek, params: {key: string, tags: "number[]|null"}, signature: {}}]
    expect: *refused

  - name: a sole tool that declares other outputs fails the run before it starts
    covers: [tools.choice-error]
    workflow: *exec
    tool_definitions: [{<<: *peek, signature: {returns: {w: string}}}]
    expect: {error: WorkflowValidationError, trace: []}

  - name: when several tools fit, the error is the runtime's own
    covers: [tools.choice-error]
    workflow: *exec
    tools: {peek: *reading, browse: *reading}
    expect: &no_choice {error: WorkflowValidationError, trace: []}

  - name: when none of several tools fits, the error is the runtime's own
    covers: [tools.choice-error]
    workflow: *exec
    tools: {peek: &needy {<<: *reading, params: {shelf: string}}, browse: *needy}
    expect: *no_choice

  # A tool's result of the wrong type

  - name: a number is no string
    covers: [deterministic.bad-result]
    workflow: *exec
    tools: {peek: {<<: *reading, always: {v: 7}}}
    expect: &bad_result {error: StageOutputValidationError}

  - name: a one is no bool
    covers: [deterministic.bad-result]
    workflow: &optional_outputs |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { b: bool? n: number? l: string[]? } } }
    tools: {peek: {<<: *reading, always: {b: 1}}}
    expect: *bad_result

  - name: true is no number
    covers: [deterministic.bad-result]
    workflow: *optional_outputs
    tools: {peek: {<<: *reading, always: {n: true}}}
    expect: *bad_result

  - name: a string is no list
    covers: [deterministic.bad-result]
    workflow: *optional_outputs
    tools: {peek: {<<: *reading, always: {l: abc}}}
    expect: *bad_result

  - name: a list with one number is no list of strings
    covers: [deterministic.bad-result]
    workflow: *optional_outputs
    tools: {peek: {<<: *reading, always: {l: [a, 1]}}}
    expect: *bad_result

  - name: a number is no path
    covers: [deterministic.bad-result]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") output: { p: path } } }
    tools: {peek: {<<: *reading, always: {p: 7}}}
    expect: *bad_result

  # Each kind of bad reply spends the same budget

  - name: replies that are no JSON use up the retries
    covers: [retry.budget]
    workflow: *counting
    options: {max_model_retries: 1}
    model: {A: [{text: no idea, times: 2}]}
    expect: &spent {error: ModelOutputValidationError, model_calls: 2}

  - name: replies that are no envelope use up the retries
    covers: [retry.budget]
    options: {max_model_retries: 1, protocol: envelope}
    tools: *shelf
    model: {A: [{text: no idea}, {text: "[]"}]}
    expect: *spent

  - name: a final envelope around a list is no output of a stage without tools
    covers: [retry.budget]
    workflow: |
      workflow W { stage A { prompt: "a" } }
    options: {max_model_retries: 1}
    model: {A: [{text: '{"kind": "final", "output": []}'}, {text: '{"kind": "final", "output": null}'}]}
    expect: *spent

  # The size of a retry

  - name: a retry does not grow with each wrong item
    covers: [prompt.bounded]
    workflow: |
      workflow W { stage A { prompt: "a" output: { v: string[] } } }
    model: {A: [{stream: ['{"v": [', {text: "1, 2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, ", times: 12}, "4]}"]}, {output: {v: []}}]}
    expect: {requests: [{}, {max_size: 6000}]}

  - name: a retry does not repeat a long made-up name whole
    covers: [prompt.bounded]
    workflow: *counting
    model: {A: [{stream: ['{"n": 1, "', &long {text: "n0-n1-n2-n3-n4-n5-n6-n7-n8-n9-n10-n11-n12-n13-n14-n15-n16-n17-n18-n19-n20-n21-n22-n23-n24-n25-n26-n27-n28-n29-n30-n31-n32-n33-n34-n35-n36-n37-n38-n39-n40-n41-n42-n43-n44-n45-n46-n47-n48-n49-n50-n51-n52-n53-n54-n55-n56-n57-n58-n59-n60-n61-n62-n63-n64-n65-n66-n67-n68-n69-n70-n71-n72-n73-n74-n75-n76-n77-n78-n79-n80-n81-n82-n83-n84-n85-n86-n87-n88-n89-n90-n91-n92-n93-n94-n95-n96-n97-n98-n99-n100-n101-n102-n103-n104-n105-n106-n107-n108-n109-n110-n111-n112-n113-n114-n115-n116-n117-n118-n119-n120-n121-n122-n123-n124-n125-n126-n127-n128-n129-n130-n131-n132-n133-n134-n135-n136-n137-n138-n139-n140-n141-n142-n143-n144-n145-n146-n147-n148-n149-n150-n151-n152-n153-n154-n155-n156-n157-n158-n159-n160-n161-n162-n163-n164-n165-n166-n167-n168-n169-n170-n171-n172-n173-n174-n175-n176-n177-n178-n179-n180-n181-", times: 12}, '": 2}']}, *good]}
    expect: {requests: [{}, {max_size: 6000}]}

  - name: a long refused reply is shown from its first word
    covers: [prompt.echo]
    workflow: *counting
    model:
      A:
        - text: >-
            First-word: the otters came down to the pond at dawn, five of them by my count, though
            the smallest kept diving and may have been counted twice. A heron stood in the shallows
            by the mill and paid them no attention at all. Later two more came over the weir from
            the meadow side, where the willows lean into the water, and the whole party went off
            upstream toward the bridge. I followed along the bank as far as the stile, lost them in
            the reeds, found their tracks again in the mud below the farm, and gave up when the rain
            set in at about nine.
        - *good
    expect: {requests: [{}, {mentions: [First-word]}]}

  - name: each retry adds one refusal, and not all that came before it
    covers: [prompt.bounded]
    workflow: *counting
    options: {max_model_retries: 12}
    model: {A: [{output: {n: many}, times: 12}, *good]}
    expect: {requests: [{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {max_size: 14000}]}

  # An integer that no double holds

  - name: a number of 400 digits is retried
    covers: [repair.not-json]
    workflow: *counting
    model: {A: [{stream: ['{"n": 1', &zeros {text: "0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000", times: 3}, "}"]}, *good]}
    expect: {output: {n: 1}}

  - name: a json value with 400 digits is retried
    covers: [repair.not-json]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: json } } }
    model: {A: [{stream: ['{"n": [1', *zeros, "]}"]}, *good]}
    expect: {output: {n: 1}}

  # Adapters and cancellation

  - name: an adapter that cannot stream gives whole replies
    covers: [adapter.unstreamed]
    adapters: {default: unstreamed, stages: {A: unstreamed}}
    tools: *shelf
    model: {A: [*call, *done]}
    expect: {calls: [*look], each: {model_completed: [{}, {}]}}

  - name: a cancellation reaches the first tool, also where no events are read
    covers: [cancel.reaches, cancel.no-next-stage]
    workflow: |
      workflow W { stage A { exec: browser.storage.read(key: "k") } stage B { prompt: "b" } }
    tools: *shelf
    cancel: {after: run_started}
    expect: {cancelled: true, model_calls: 0}

  - name: a run that is cancelled beforehand calls nothing
    covers: [cancel.reaches]
    tools: *shelf
    cancel_beforehand: true
    expect: {cancelled: true, model_calls: 0}

  - name: a run that is not cancelled interrupts nothing
    covers: [cancel.reaches]
    tools: *shelf
    model: {A: [*call, *done]}
    expect: {interrupted: false}

  # Loops in a stream. These hold for a guard whatever it makes of the text that it has cut.

  - name: a loop of two characters is stopped
    covers: [repetition.in-time]
    needs: &guard [repetition-guard]
    workflow: *counting
    model: {A: [{stream: [{text: ha, times: 400}, last-word]}, *good]}
    expect: &stopped {output: {n: 1}, absent: [{kind: model_delta, text: last-word}]}

  - name: a loop of a hundred characters in changing pieces is stopped
    covers: [repetition.in-time]
    needs: *guard
    workflow: *counting
    model:
      A:
        - stream:
            - &one "I should count the otters once more, "
            - &two "since the herons may have hidden some of them "
            - &three "behind the reeds. "
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - *one
            - *two
            - *three
            - last-word
        - *good
    expect: *stopped

  - name: the engine is told to stop a loop
    covers: [repetition.in-time]
    needs: *guard
    workflow: *counting
    model: {A: [{stream: [{text: "again ", times: 200}]}, *good]}
    expect: {interrupted: true}

  - name: a reply whose every other piece repeats the one before is whole
    covers: [repetition.in-time]
    needs: *guard
    workflow: |
      workflow W { stage A { prompt: "a" output: { s: string } } }
    model:
      A:
        - stream: ['{"s": ', '"', Bo, Bo, Cu, Cu, Di, Di, Fa, Fa, Ge, Ge, Hi, Hi, Jo, Jo, Ku, Ku, La, La, Me, Me, Ni, Ni, Po, Po, Ru, Ru, Sa, Sa, Te, Te, Vi, Vi, '"}']
    expect: {output: {s: BoBoCuCuDiDiFaFaGeGeHiHiJoJoKuKuLaLaMeMeNiNiPoPoRuRuSaSaTeTeViVi}}
