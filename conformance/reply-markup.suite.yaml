# What surrounds a model's answer: reasoning, markup and prose. Then rarer spellings.
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

definitions:
  - &again {output: {v: again}}
  - &retried {output: {v: again}, model_calls: 2}
  - &answered {output: {v: 2}, model_calls: 1}

cases:
  # Reasoning

  - name: a draft in square think tags gives way to the answer
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '[THINK]{"v": 1}[/THINK]{"v": 2}</s>'}]
    expect: *answered

  - name: a draft in the analysis channel gives way to the final one
    covers: [repair.think]
    needs: [repair]
    model:
      A:
        - text: '<|channel|>analysis<|message|>{"v": 1}<|end|><|start|>assistant<|channel|>final<|message|>{"v": 2}<|return|>'
    expect: *answered

  - name: an analysis channel that the prompt opened ends at the final one
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '{"v": 1}<|end|><|start|>assistant<|channel|>final<|message|>{"v": 2}'}]
    expect: *answered

  - name: a draft in a thought channel gives way to the answer
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: "<|channel>thought\n{\"v\": 1}<channel|>{\"v\": 2}"}]
    expect: *answered

  - name: a draft in an announced thought process gives way to the response
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: 'Here is my thought process: {"v": 1} Here is my response: {"v": 2}'}]
    expect: *answered

  - name: answer tags after the reasoning enclose the answer
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '<think>{"v": 1}</think><answer>{"v": 2}</answer>'}]
    expect: *answered

  - name: an unreadable draft before a lone closing tag is passed over
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: 'It wants <a> {"v": ...}.</think>{"v": 2}'}]
    expect: *answered

  - name: a closing tag in a cut answer starts no other
    covers: [repair.cut]
    model:
      A: [{text: "{\"v\": \"see </think>{'v': 1}"}, *again]
    expect: *retried

  - name: another model's closing tag does not end the reasoning
    covers: [repair.think]
    model:
      A: [{text: '[THINK]Hm.</think>{"v": 1}'}, *again]
    expect: *retried

  - name: two final channels are two answers
    covers: [repair.one-answer]
    model:
      A:
        - text: '<|channel|>final<|message|>{"v": 1}<|end|><|channel|>final<|message|>{"v": 2}'
        - *again
    expect: *retried

  # Other markup

  - name: the argument of a call in tags is not the answer
    covers: [repair.markup]
    model:
      A: [{text: "<tool_call>\n<function=put>\n{\"v\": 1}\n</function>\n</tool_call>"}, *again]
    expect: *retried

  - name: an answer after a call that was never made is retried
    covers: [repair.markup]
    model:
      A:
        - text: '<|channel|>commentary to=functions.put<|message|>{"v": 1}<|end|><|channel|>final<|message|>{"v": 1}'
        - *again
    expect: *retried

  - name: an object in unknown tags is not the answer
    covers: [repair.markup]
    model:
      A: [{text: "<ponder>\n{\"v\": 1}\n</ponder>"}, *again]
    expect: *retried

  - name: an object after the end of the turn is not the answer
    covers: [repair.markup]
    model:
      A: [{text: "No.<|im_end|>\n{\"v\": 1}"}, *again]
    expect: *retried

  - name: a tag that prose quotes is no markup
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: 'I counted each `<div>`: {"v": 2}'}]
    expect: *answered

  # Prose

  - name: an object at the end of a sentence is not the answer
    covers: [repair.mention]
    model:
      A: [{text: 'I will not answer {"v": 1}.'}, *again]
    expect: *retried

  - name: an object at the start of a sentence is not the answer
    covers: [repair.mention]
    model:
      A: [{text: '{"v": 1} would be wrong.'}, *again]
    expect: *retried

  - name: an object in a sentence of several lines is not the answer
    covers: [repair.mention]
    model:
      A: [{text: "I will not answer\n{\"v\": 1}\nwhile it rains."}, *again]
    expect: *retried

  - name: an object on its own line under a heading is the answer
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: "## Answer\n{\"v\": 2}\nThat is all."}]
    expect: *answered

  - name: a list after the object is not dropped
    covers: [repair.no-guessing]
    model:
      A: [{text: "{\"v\": [1]}\n[2]"}, *again]
    expect: *retried

  # Keys and closing braces

  - name: a key with two values is retried
    covers: [repair.one-value]
    model:
      A: [{text: '{"v": 1, "v": 2}'}, *again]
    expect: *retried

  - name: an inner key with two values is retried
    covers: [repair.one-value]
    model:
      A: [{text: '{"v": [{"k": 1, "k": true}]}'}, *again]
    expect: *retried

  - name: an open object without an optional field is retried
    covers: [repair.cut]
    workflow: |
      workflow Maybe { stage A { prompt: "a" output: { v: string note: string? } } }
    model:
      A: [{text: '{"v": "x"'}, {output: {v: again, note: late}}]
    expect: {output: {v: again, note: late}}

  - name: a brace that could close an inner object earlier is not supplied
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": {"a": {"b": 1, "c": 2}}'}, *again]
    expect: *retried

  # Spellings

  - name: single curly quotes may hold an apostrophe
    covers: [repair.spellings]
    needs: [repair]
    model:
      A: [{text: "{‘v’: ‘it’s’}"}]
    expect: {output: {v: it’s}}

  - name: constants are read in any case
    covers: [repair.spellings]
    needs: [repair]
    model:
      A: [{text: '{"v": [TRUE, FALSE, Null]}'}]
    expect: {output: {v: [true, false, null]}}

  - name: a number may have a bare point or a plus sign
    covers: [repair.spellings]
    needs: [repair]
    model:
      A: [{text: '{"v": [.5, -.5, 4., +3]}'}]
    expect: {output: {v: [0.5, -0.5, 4, 3]}}

  - name: a comma before the first key or after the object is dropped
    covers: [repair.spellings]
    needs: [repair]
    model:
      A: [{text: '{, "v": 2},'}]
    expect: *answered

  - name: a zero-width space is a blank outside strings and text inside
    covers: [repair.spellings]
    needs: [repair]
    model:
      A: [{text: "\u200b{\"v\":\u200b\"a\u200b\"}"}]
    expect: {output: {v: "a\u200b"}}

  - name: a zero-width space does not split a number
    covers: [repair.no-guessing]
    model:
      A: [{text: "{\"v\": [1\u200b2]}"}, *again]
    expect: *retried
