# Reasoning and calls that a server left in the text of a loop's reply. A provider's API says
# nothing of them, so these cases bind only a loop that reads replies as Tracemark does.
needs: [reply-limits]
covers: [loop.reasoning]
prompt: Give me the total.

definitions:
  - &again {text: It is 1250.}
  - &answered {output: It is 1250.}

cases:
  - name: a think block is no part of the answer
    model: [{text: "<think>Perhaps 12.</think>\n\nIt is 1250.<|im_end|>"}]
    expect: *answered

  - name: reasoning that the prompt opened ends at its marker, whatever a stray backtick
    model: [{text: "Perhaps `12.</think>It is 1250.</s>"}]
    expect: *answered

  - name: the tags around an answer after reasoning are dropped
    model: [{text: "<think>12?</think><response> It is 1250. </response>"}]
    expect: *answered

  - name: a reply of nothing but reasoning is no answer
    model: [{text: "<think>Perhaps 12.</think>\n"}, *again]
    expect: *answered

  - name: the model is told that its reasoning is no answer
    covers: [message.names-cause]
    needs: [reply-limits, own-messages]
    model: [{text: "<think>Perhaps 12.</think>"}, *again]
    expect: {output: It is 1250., last_request: {mentions: [no answer after its reasoning]}}

  - name: reasoning that never closes is no answer
    model: [{text: "[THINK]Perhaps 12."}, *again]
    expect: *answered

  - name: reasoning in unknown tags is no answer
    model: [{text: "<scratchpad>Perhaps 12.</scratchpad>"}, *again]
    expect: *answered

  - name: a call written as text is no answer
    covers: [loop.only-calls]
    model: [{text: "<tool_call>{\"name\": \"total\"}</tool_call>"}, *again]
    expect: *answered

  - name: an answer keeps its HTML and its blanks
    covers: [loop.answer]
    model: [{text: &html " <p>It is [TODO] <b>1250</b>, not <s>12</s>"}]
    expect: {output: *html}

  - name: markup in code is text
    covers: [loop.answer]
    model: [{text: &code "Write `a </think>`, or:\n```\n<tool_call>\n```\n"}]
    expect: {output: *code}
