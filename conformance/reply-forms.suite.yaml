# Rarer forms of reasoning, prose and spelling. Each is read as `{"v": 2}` or retried.
needs: [repair, reply-limits]
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

definitions:
  - &again {output: {v: again}}
  - &retried {output: {v: again}}
  - &answered {output: {v: 2}}

cases:
  - name: "a broken draft between <think> and </thinking> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<think>{\"v\": @</thinking>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <thinking> and </think> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<thinking>{\"v\": @</think>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <thinking> and </thinking> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<thinking>{\"v\": @</thinking>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <thought> and </thought> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<thought>{\"v\": @</thought>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <reasoning> and </reasoning> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<reasoning>{\"v\": @</reasoning>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <seed:think> and </seed:think> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<seed:think>{\"v\": @</seed:think>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <mm:think> and </mm:think> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<mm:think>{\"v\": @</mm:think>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <longcat_think> and </longcat_think> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<longcat_think>{\"v\": @</longcat_think>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between ◁think▷ and ◁/think▷ is skipped"
    covers: [repair.think]
    model: {A: [{text: "◁think▷{\"v\": @◁/think▷{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|think|> and <|/think|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|think|>{\"v\": @<|/think|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|think|> and <|content|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|think|>{\"v\": @<|content|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <unused94> and <unused95> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<unused94>{\"v\": @<unused95>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|START_THINKING|> and <|END_THINKING|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|START_THINKING|>{\"v\": @<|END_THINKING|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|begin_of_thought|> and <|end_of_thought|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|begin_of_thought|>{\"v\": @<|end_of_thought|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|inner_prefix|> and <|inner_suffix|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|inner_prefix|>{\"v\": @<|inner_suffix|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|channel> and <channel|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|channel>{\"v\": @<channel|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <think> and </think> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<think>{\"v\": @</think>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between analysis and assistantfinal is skipped"
    covers: [repair.think]
    model: {A: [{text: "analysis{\"v\": @assistantfinal{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|channel|>commentary<|message|> and <|end|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|channel|>commentary<|message|>{\"v\": @<|end|>{\"v\": 2}"}]}
    expect: *answered

  - name: "a broken draft between <|channel|>analysis<|message|> and <|end|> is skipped"
    covers: [repair.think]
    model: {A: [{text: "<|channel|>analysis<|message|>{\"v\": @<|end|>{\"v\": 2}"}]}
    expect: *answered

  - name: a second final channel goes on with the answer
    covers: [repair.think]
    model: {A: [{text: "<|channel|>final<|message|>So<|end|><|channel|>final<|message|>{\"v\": 2}"}]}
    expect: *answered

  - name: a broken draft before the final channel is skipped
    covers: [repair.think]
    model: {A: [{text: "Try {\"v\": @<|channel|>final<|message|>{\"v\": 2}"}]}
    expect: *answered

  - name: a whole draft before a broken one ends at the final channel too
    covers: [repair.think]
    model: {A: [{text: "{\"v\": 1}\nOr {\"v\": @<|channel|>final<|message|>It is unclear."}, *again]}
    expect: *retried

  - name: a second final channel after a broken draft does not replace the first
    covers: [repair.one-answer]
    model:
      A:
        - text: "Try {\"v\": @<|channel|>final<|message|>{\"v\": 1}\n<|channel|>final<|message|>{\"v\": 2}"
        - *again
    expect: *retried

  - name: a broken draft that opens the reply is skipped if its marker starts a line
    covers: [repair.think]
    model: {A: [{text: "{\"v\": @\n</think>{\"v\": 2}"}]}
    expect: *answered

  - name: only one broken draft is skipped
    covers: [repair.think]
    model: {A: [{text: "Try {\"v\": @</think>Then {\"v\": @</think>{\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object after a final channel does not replace the one before
    covers: [repair.one-answer]
    model: {A: [{text: "<|channel|>final<|message|>{\"v\": 1}\n<|channel|>final<|message|>{\"v\": 2}"}, *again]}
    expect: *retried

  - name: an emoji may follow the answer
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2} ☀️"}]}
    expect: *answered

  - name: three symbols after the object go on with a sentence
    covers: [repair.mention]
    model: {A: [{text: "{\"v\": 2} ☀☀☀"}, *again]}
    expect: *retried

  - name: a short word in another script after the object goes on with a sentence
    covers: [repair.mention]
    model: {A: [{text: "{\"v\": 2} です"}, *again]}
    expect: *retried

  - name: a sign after the object goes on with a sentence
    covers: [repair.mention]
    model: {A: [{text: "{\"v\": 2} +"}, *again]}
    expect: *retried

  - name: an example is not the answer
    covers: [repair.mention]
    model: {A: [{text: "Write e.g. {\"v\": 2}"}, *again]}
    expect: *retried

  - name: an ellipsis ends no sentence
    covers: [repair.mention]
    model: {A: [{text: "Perhaps... {\"v\": 2}"}, *again]}
    expect: *retried

  - name: a sentence that goes on in the next line holds no answer
    covers: [repair.mention]
    model: {A: [{text: "I will not send\n{\"v\": 2}\nbY post"}, *again]}
    expect: *retried

  - name: a line of prose may follow the answer
    covers: [repair.surroundings]
    model: {A: [{text: "So: {\"v\": 2}\nand that is all"}]}
    expect: *answered

  - name: two commas between fields are one
    covers: [repair.spellings]
    model: {A: [{text: "{'v': 2,, 'v': 2}"}]}
    expect: *answered

  - name: a minus sign is a hyphen
    covers: [repair.spellings]
    model: {A: [{text: "{\"v\": −.5}"}]}
    expect: {output: {v: -0.5}}

  - name: a plus between two numbers is no missing comma
    covers: [repair.no-guessing]
    model: {A: [{text: "{\"v\": [1 +2]}"}, *again]}
    expect: *retried

  - name: a constant in capitals that JSON lacks is no text
    covers: [repair.no-guessing]
    model: {A: [{text: "{\"v\": Undefined}"}, *again]}
    expect: *retried

  - name: a hash comment at the end may have swallowed the rest
    covers: [repair.cut]
    model: {A: [{text: "{\"v\": true # and"}, *again]}
    expect: *retried

  - name: a final envelope that lacks only its last brace is closed
    covers: [repair.brackets]
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit output: { v: json } } }
    options: {protocol: envelope}
    tools: {ask: {capability: user.elicit}}
    model: {A: [{text: "{\"kind\": \"final\", \"output\": {\"v\": 2}"}]}
    expect: {output: {v: 2}}

  - name: an escaped colon does not hide a second value
    covers: [repair.one-value]
    model: {A: [{text: '{"v": 1, "v": "\u003a"}'}, *again]}
    expect: *retried

  - name: nineteen digits below the least 64-bit integer are exact
    covers: [value.exact-integers]
    model: {A: [{text: "{\"v\": -9999999999999999999}"}]}
    expect: {output: {v: -9999999999999999999}}

  - name: a missing brace that may have stood before an inner field is not supplied
    covers: [repair.cut]
    workflow: 'workflow W { stage A { prompt: "a" output: { v: json note: string? } } }'
    model: {A: [{text: "```json\n{\"v\": {\"a\": 1, \"note\": \"x\"}\n```"}, *again]}
    expect: {output: {v: again, note: null}}

  - name: a missing brace that can only stand last is supplied in a closed fence
    covers: [repair.brackets]
    workflow: 'workflow W { stage A { prompt: "a" output: { v: json note: string? } } }'
    model: {A: [{text: "```json\n{\"v\": {\"a\": 1}\n```"}]}
    expect: {output: {v: {a: 1}, note: null}}

  - name: a broken draft after closed reasoning ends at its own marker
    covers: [repair.think]
    model: {A: [{text: "<think>Hm.</think>Try {\"v\": @</think>{\"v\": 2}"}]}
    expect: *answered

  - name: an object inside the outer of two brackets is an item
    covers: [repair.no-guessing]
    model: {A: [{text: "So [[x]:\n{\"v\": 2}"}, *again]}
    expect: *retried
