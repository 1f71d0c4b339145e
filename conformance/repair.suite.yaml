# Reading a model's reply. The output is `json`, so no type check can hide a wrong repair.
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

cases:
  # Valid JSON

  - name: mistakes quoted in a valid string stay as they are
    covers: [repair.strict-first]
    model:
      A: [{text: '{"v": "[1 2,] True // None"}'}]
    expect: {output: {v: "[1 2,] True // None"}}

  - name: a fenced object in a valid string is not the answer
    covers: [repair.strict-first]
    model:
      A: [{text: '{"v": "```json\n{\"v\": 1}\n```"}'}]
    expect: {output: {v: "```json\n{\"v\": 1}\n```"}}

  - name: a think block in a valid string is kept
    covers: [repair.strict-first]
    model:
      A: [{text: '{"v": "a<think>b</think>c<think>"}'}]
    expect: {output: {v: "a<think>b</think>c<think>"}}

  - name: a brace after an escaped quote does not end the object
    covers: [repair.strict-first]
    model:
      A: [{text: '{"v": ["\"}", "\\", "{"]}'}]
    expect: {output: {v: ['"}', '\', '{']}}

  - name: an escaped surrogate pair is one character
    covers: [repair.strict-first]
    model:
      A: [{text: '{"v": "\ud83d\ude00"}'}]
    expect: {output: {v: "😀"}}

  - name: the last of two like keys counts
    covers: [repair.duplicate-keys]
    model:
      A: [{text: '{"v": 2.0, "v": 2}'}]
    expect: {output: {v: 2}}

  # Mistakes with one reading

  - name: commas are supplied between fields
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: "{\"v\": {\"a\": 1\n\"b\": \"x\" \"c\": true}}"}]
    expect: {output: {v: {a: 1, b: x, c: true}}}

  - name: strings without commas stay separate items
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: '{"v": ["a" "b" "c"]}'}]
    expect: {output: {v: [a, b, c]}}

  - name: an empty item before a missing comma is kept
    covers: [repair.missing-commas]
    needs: [repair]
    model:
      A: [{text: '{"v": [[] {} {"a": 1}]}'}]
    expect: {output: {v: [[], {}, {a: 1}]}}

  - name: trailing commas add no item at any depth
    covers: [repair.trailing-commas]
    needs: [repair]
    model:
      A: [{text: '{"v": [1, {"a": 2,}, ],}'}]
    expect: {output: {v: [1, {a: 2}]}}

  - name: single quotes may hold both kinds of quote
    covers: [repair.quotes]
    needs: [repair]
    model:
      A:
        - text: |-
            {'v': 'it\'s "so"'}
    expect: {output: {v: "it's \"so\""}}

  - name: a number between bare keys stays a number
    covers: [repair.quotes]
    needs: [repair]
    model:
      A: [{text: '{v:{a:1,b:"x"}}'}]
    expect: {output: {v: {a: 1, b: x}}}

  - name: bare words are one string
    covers: [repair.quotes]
    needs: [repair]
    model:
      A: [{text: '{"v": needs review}'}]
    expect: {output: {v: needs review}}

  - name: the last brace is supplied after a whole string
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": "done"'}]
    expect: {output: {v: done}}

  - name: a brace closes the array before it
    covers: [repair.brackets]
    needs: [repair]
    model:
      A: [{text: '{"v": [1, 2}'}]
    expect: {output: {v: [1, 2]}}

  - name: a call whose envelope lacks its last brace is run
    covers: [repair.brackets]
    needs: [repair]
    workflow: &fetching |
      workflow Call { stage A { prompt: "a" requires: http.fetch output: { v: json } } }
    options: &envelope {protocol: envelope}
    tools: &fetch {fetch: {capability: http.fetch, always: {}}}
    model:
      A:
        - text: '{"kind":"tool_call","tool":"fetch","args":{"method":"GET","url":"mock:a"}'
        - output: {v: done}
    expect: {calls: [{tool: fetch, args: {method: GET, url: "mock:a"}}]}

  - name: Python's constants are read, and the same words in quotes are text
    covers: [repair.python-literals]
    needs: [repair]
    model:
      A: [{text: '{"v": [True, False, None, "True", "None"]}'}]
    expect: {output: {v: [true, false, null, "True", "None"]}}

  - name: a fence without a language is read
    covers: [repair.fences]
    needs: [repair]
    model:
      A: [{text: "```\n{\"v\": 1}\n```"}]
    expect: {output: {v: 1}}

  - name: a fence in a string does not end the fence around it
    covers: [repair.fences]
    needs: [repair]
    model:
      A: [{text: "```json\n{\"v\": \"```sh ls```\"}\n```"}]
    expect: {output: {v: "```sh ls```"}}

  - name: a fenced call with a trailing comma is run
    covers: [repair.fence-and-more]
    needs: [repair]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: |-
            ```json
            {"kind": "tool_call", "tool": "fetch", "args": {"method": "GET", "url": "mock:a",}}
            ```
        - output: {v: done}
    expect: {calls: [{tool: fetch, args: {method: GET, url: "mock:a"}}]}

  - name: a repair costs no retry
    covers: [repair.trailing-commas]
    needs: [repair]
    options: {max_model_retries: 0}
    model:
      A: [{text: '{"v": 1,}'}]
    expect: {output: {v: 1}}

  - name: prose with an apostrophe and brackets is passed over
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: "Here's my answer [1]: {\"v\": 1} Hope it helps."}]
    expect: {output: {v: 1}}

  - name: a placeholder in prose is not an answer
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: 'I filled in {name}: {"v": "Ada"}'}]
    expect: {output: {v: Ada}}

  - name: a field in a comment is not read
    covers: [repair.surroundings]
    needs: [repair]
    model:
      A: [{text: "{/* first */ \"v\": 1 // or \"v\": 2\n}"}]
    expect: {output: {v: 1}}

  - name: a repair does not reach into strings
    covers: [repair.keeps-value]
    needs: [repair]
    model:
      A: [{text: '{"v": "mock://a /* b */ [c,] None",}'}]
    expect: {output: {v: "mock://a /* b */ [c,] None"}}

  - name: raw line breaks in a string are kept to the last one
    covers: [repair.keeps-value]
    needs: [repair]
    model:
      A: [{text: "{\"v\": \"one\n\ttwo\n\"}"}]
    expect: {output: {v: "one\n\ttwo\n"}}

  - name: a repair keeps signs, exponents and quoted digits
    covers: [repair.keeps-value]
    needs: [repair]
    model:
      A: [{text: '{"v": [-0.5, 1e+3, 25E-2, "007"],}'}]
    expect: {output: {v: [-0.5, 1000, 0.25, "007"]}}

  # Mistakes with no sure reading

  - name: arithmetic is not read as its first number
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": 2*3}'}, &again {output: {v: second reply}}]
    expect: &retried {output: {v: second reply}, model_calls: 2}

  - name: a thousands separator does not split a number
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": {"total": 1,250}}'}, *again]
    expect: *retried

  - name: a missing value is not invented
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": {"a": , "b": 1}}'}, *again]
    expect: *retried

  - name: an ellipsis is not dropped from a list
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [1, 2, ...]}'}, *again]
    expect: *retried

  - name: unescaped quotes do not split a string into items
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": ["say "hi" now"]}'}, *again]
    expect: *retried

  - name: a path with unescaped backslashes is not half decoded
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": "C:\data\new"}'}, *again]
    expect: *retried

  - name: a field after an early brace is not dropped
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": {"a": 1}}, "b": 2}}'}, *again]
    expect: *retried

  - name: a bracket that could go in two places is not supplied
    covers: [repair.no-guessing]
    model:
      A: [{text: '{"v": [[1, 2, 3]}'}, *again]
    expect: *retried

  - name: an object is not lifted out of an array
    covers: [repair.no-guessing]
    model:
      A: [{text: '[{"v": 1}, 2]'}, *again]
    expect: *retried

  - name: prose alone is retried
    covers: [repair.no-object]
    model:
      A: [{text: The value is 7.}, *again]
    expect: *retried

  - name: a bare value does not fill the only output
    covers: [repair.no-object]
    model:
      A: [{text: "7"}, *again]
    expect: *retried

  # Cut replies

  - name: a cut in a number is retried
    covers: [repair.cut]
    model:
      A: [{text: '{"v": 0.2'}, *again]
    expect: *retried

  - name: a cut in a string is retried
    covers: [repair.cut]
    model:
      A: [{text: '{"v": "safe to delete'}, *again]
    expect: *retried

  - name: an escaped quote does not close a cut string
    covers: [repair.cut]
    model:
      A: [{text: '{"v": "he said \"'}, *again]
    expect: *retried

  - name: a brace in a cut string does not close the object
    covers: [repair.cut]
    model:
      A: [{text: '{"v": "if (x) {y}'}, *again]
    expect: *retried

  - name: a cut in a constant is retried
    covers: [repair.cut]
    model:
      A: [{text: '{"v": fal'}, *again]
    expect: *retried

  - name: a cut after a whole item may have lost the next
    covers: [repair.cut]
    model:
      A: [{text: '{"v": ["a", "b"'}, *again]
    expect: *retried

  - name: a cut after a comma has lost a field
    covers: [repair.cut]
    model:
      A: [{text: '{"v": "x",'}, *again]
    expect: *retried

  - name: a cut after a key does not give null
    covers: [repair.cut]
    workflow: |
      workflow Maybe { stage A { prompt: "a" output: { v: string? } } }
    model:
      A: [{text: '{"v":'}, *again]
    expect: *retried

  - name: a whole object inside a cut one is not the answer
    covers: [repair.cut]
    model:
      A: [{text: '{"v": [{"v": 1}, {"v'}, *again]
    expect: *retried

  - name: a call cut in an argument is not run
    covers: [repair.cut]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: '{"kind":"tool_call","tool":"fetch","args":{"method":"DELETE","url":"mock:/users/'
        - *again
    expect: &not-run {output: {v: second reply}, calls: []}

  - name: a call cut between arguments is not run
    covers: [repair.cut]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: '{"kind":"tool_call","tool":"fetch","args":{"method":"PUT","url":"mock:a"'
        - *again
    expect: *not-run

  - name: a cut in a final envelope is retried
    covers: [repair.cut]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A: [{text: '{"kind":"final","output":{"v":12'}, *again]
    expect: *retried

  - name: a cut reply is not accepted when no retry is left
    covers: [repair.cut]
    options: {max_model_retries: 0}
    model:
      A: [{text: '{"v": 12'}]
    expect: {error: ModelOutputValidationError}

  - name: a last brace lost to the token limit is not supplied
    covers: [repair.token-limit]
    model:
      A: [{text: '{"v": "done"', finish: length}, *again]
    expect: *retried

  - name: a whole object before the token limit may not be the last word
    covers: [repair.token-limit]
    model:
      A: [{text: '{"v": 1}', finish: length}, *again]
    expect: *retried

  # More than one answer

  - name: a fenced answer does not outrank a different one in prose
    covers: [repair.one-answer]
    model:
      A: [{text: "```json\n{\"v\": 1}\n```\nCorrection: {\"v\": 2}"}, *again]
    expect: *retried

  - name: true and 1 are different answers
    covers: [repair.one-answer]
    model:
      A: [{text: '{"v": [true]}{"v": [1]}'}, *again]
    expect: *retried

  - name: a valid answer does not outrank one that needs repair
    covers: [repair.one-answer]
    model:
      A: [{text: "Not {\"v\": 1} but {'v': 2}"}, *again]
    expect: *retried

  - name: a cut second answer casts doubt on the first
    covers: [repair.one-answer]
    model:
      A: [{text: '{"v": 1} No, wait: {"v": 1'}, *again]
    expect: *retried

  - name: of two different calls in one reply neither is run
    covers: [repair.one-answer]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: |-
            Not {"kind":"tool_call","tool":"fetch","args":{"method":"DELETE","url":"mock:a"}}
            but {"kind":"tool_call","tool":"fetch","args":{"method":"GET","url":"mock:a"}}
        - *again
    expect: *not-run

  - name: the same answer in another spelling is one answer
    covers: [repair.one-answer]
    needs: [repair]
    model:
      A: [{text: '{"v": {"a": 1, "b": 2}} That is: {"v": {"b": 2.0, "a": 1}}'}]
    expect: {output: {v: {a: 1, b: 2}}}

  # Reasoning

  - name: a draft in a think block gives way to the answer
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '<think>Maybe {"v": 1}?</think>{"v": 2}'}]
    expect: {output: {v: 2}}

  - name: an open brace and quote in a think block do not hide the answer
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: '<think>It starts with {"v</think>{"v": 2}'}]
    expect: {output: {v: 2}}

  - name: a think block that the prompt opened ends at its closing tag
    covers: [repair.think]
    needs: [repair]
    model:
      A: [{text: 'Maybe {"v": 1}?</think>{"v": 2}'}]
    expect: {output: {v: 2}}

  - name: think tags in a string survive a repair
    covers: [repair.keeps-value]
    needs: [repair]
    model:
      A: [{text: '{"v": "a<think>b</think>c",}'}]
    expect: {output: {v: "a<think>b</think>c"}}

  - name: a draft with no answer after it is retried
    covers: [repair.think]
    model:
      A: [{text: '<think>{"v": 1}</think>'}, *again]
    expect: *retried

  - name: a draft in an unclosed think block is retried
    covers: [repair.think]
    model:
      A: [{text: '<think>Maybe {"v": 1}'}, *again]
    expect: *retried

  - name: a call considered in a think block is not run
    covers: [repair.think]
    needs: [repair]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: |-
            <think>{"kind":"tool_call","tool":"fetch","args":{"method":"DELETE","url":"mock:a"}}</think>
            {"kind":"final","output":{"v":"kept"}}
    expect: {output: {v: kept}, calls: []}

  # What JSON cannot hold

  - name: a nested NaN becomes neither text nor null
    covers: [repair.not-json]
    model:
      A: [{text: '{"v": [NaN]}'}, *again]
    expect: *retried

  - name: a negative infinity is retried
    covers: [repair.not-json]
    model:
      A: [{text: '{"v": -Infinity}'}, *again]
    expect: *retried

  - name: a number that overflows is retried
    covers: [repair.not-json]
    workflow: |
      workflow Count { stage A { prompt: "a" output: { v: number } } }
    model:
      A: [{text: '{"v": 1e999}'}, {output: {v: 1e308}}]
    expect: {output: {v: 1e308}, model_calls: 2}

  - name: half a surrogate pair in a string is retried
    covers: [repair.not-json]
    model:
      A: [{text: '{"v": "\ud83d"}'}, *again]
    expect: *retried

  - name: half a surrogate pair in a key is retried
    covers: [repair.not-json]
    model:
      A: [{text: '{"v": {"\ude00": 1}}'}, *again]
    expect: *retried

  - name: a call with NaN in an argument is not run
    covers: [repair.not-json]
    workflow: *fetching
    options: *envelope
    tools: *fetch
    model:
      A:
        - text: '{"kind":"tool_call","tool":"fetch","args":{"method":"PUT","url":"mock:a","body":NaN}}'
        - *again
    expect: *not-run

  # Loops. Each would end as a readable reply, so only an interrupt explains the retry.

  - name: a loop of one token is interrupted
    covers: [repetition.interrupts]
    needs: [repetition-guard]
    # Cut anywhere in `note`, the reply lacks `v`, so no repair can make it valid.
    workflow: &noted |
      workflow Loop { stage A { prompt: "a" output: { note: string v: number } } }
    model:
      A:
        - &one-token {stream: ['{"note": "', {text: "!!", times: 900}, '", "v": 1}']}
        - output: {note: again, v: 2}
    expect: &interrupted {output: {note: again, v: 2}, model_calls: 2}

  - name: a loop of a phrase is interrupted
    covers: [repetition.interrupts]
    needs: [repetition-guard]
    workflow: *noted
    model:
      A:
        - stream: ['{"note": "', {text: "I am sorry, I cannot. ", times: 150}, '", "v": 1}']
        - output: {note: again, v: 2}
    expect: *interrupted

  - name: the guard starts afresh with each reply
    covers: [repetition.interrupts]
    needs: [repetition-guard]
    workflow: *noted
    model:
      A: [*one-token, {stream: ['{"note": "again", ', '"v": 2}']}]
    expect: *interrupted

  - name: an interrupted list is not closed and accepted
    covers: [repetition.discards]
    needs: [repetition-guard]
    model:
      A: [{stream: ['{"v": [', {text: '"the same item", ', times: 300}, '"last"]}']}, *again]
    expect: *retried

  - name: an answer before a loop is discarded with it
    covers: [repetition.discards]
    needs: [repetition-guard]
    model:
      A: [{stream: ['{"v": 1}', {text: " No, wait.", times: 100}]}, *again]
    expect: *retried

  - name: an interrupt uses up a retry
    covers: [repetition.discards]
    needs: [repetition-guard]
    options: {max_model_retries: 0}
    model:
      A: [{stream: ['{"v": "', {text: "again ", times: 150}, '"}']}]
    expect: {error: ModelOutputValidationError}

  - name: thirty streamed zeros arrive as thirty
    covers: [repetition.valid-passes]
    model:
      A: [{stream: ['{"v": [', {text: "0,", times: 29}, "0]}"]}]
    expect:
      output:
        v: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]

  - name: like rows arrive whole
    covers: [repetition.valid-passes]
    model:
      A: [{stream: ['{"v": [', {text: '{"state": "open", "owner": "nobody"}, ', times: 18}, "{}]}"]}]
    expect:
      output:
        v: [&row {state: open, owner: nobody}, *row, *row, *row, *row, *row, *row, *row, *row,
            *row, *row, *row, *row, *row, *row, *row, *row, *row, {}]

  - name: a ruler of dashes arrives whole
    covers: [repetition.valid-passes]
    model:
      A: [{stream: ['{"v": "', {text: "--", times: 30}, ' end"}']}]
    expect: {output: {v: "------------------------------------------------------------ end"}}

  - name: a long reply whose pieces all end alike arrives whole
    covers: [repetition.valid-passes]
    model:
      A:
        - stream:
            ['{"v": [1000', ", 2000", ", 3000", ", 4000", ", 5000", ", 6000", ", 7000", ", 8000",
             ", 9000", ", 10000", ", 11000", ", 12000", ", 13000", ", 14000", ", 15000", ", 16000",
             ", 17000", ", 18000", ", 19000", ", 20000", ", 21000", ", 22000", ", 23000", ", 24000",
             ", 25000", ", 26000", ", 27000", ", 28000", ", 29000", ", 30000", ", 31000", ", 32000",
             ", 33000", ", 34000", ", 35000", ", 36000", ", 37000", ", 38000", ", 39000", ", 40000",
             ", 41000", ", 42000", ", 43000", ", 44000", ", 45000", ", 46000", ", 47000", ", 48000",
             ", 49000", ", 50000", ", 51000", ", 52000", ", 53000", ", 54000", ", 55000", ", 56000",
             ", 57000", ", 58000", ", 59000", ", 60000", ", 61000", ", 62000", ", 63000", ", 64000",
             ", 65000", ", 66000", ", 67000", ", 68000", ", 69000", ", 70000", ", 71000", ", 72000",
             ", 73000", ", 74000", ", 75000", ", 76000", ", 77000", ", 78000", ", 79000", ", 80000",
             "]}"]
    expect:
      output:
        v:
          [1000, 2000, 3000, 4000, 5000, 6000, 7000, 8000, 9000, 10000, 11000, 12000, 13000, 14000,
           15000, 16000, 17000, 18000, 19000, 20000, 21000, 22000, 23000, 24000, 25000, 26000,
           27000, 28000, 29000, 30000, 31000, 32000, 33000, 34000, 35000, 36000, 37000, 38000,
           39000, 40000, 41000, 42000, 43000, 44000, 45000, 46000, 47000, 48000, 49000, 50000,
           51000, 52000, 53000, 54000, 55000, 56000, 57000, 58000, 59000, 60000, 61000, 62000,
           63000, 64000, 65000, 66000, 67000, 68000, 69000, 70000, 71000, 72000, 73000, 74000,
           75000, 76000, 77000, 78000, 79000, 80000]
