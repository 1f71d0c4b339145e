# Prose that makes an object something else than the answer, and prose that only looks so.
needs: [repair, reply-limits]
covers: [repair.disowned]
workflow: |
  workflow Read { stage A { prompt: "a" output: { v: json } } }

definitions:
  - &again {output: {v: again}}
  - &retried {output: {v: again}}
  - &answered {output: {v: 2}}

cases:
  - name: an object that the next sentence denies is not the answer
    model: {A: [{text: "{\"v\": 2} I think not."}, *again]}
    expect: *retried

  - name: a later sentence may take the object back
    model: {A: [{text: "{\"v\": 2}\nThe label looks fine. No, wait."}, *again]}
    expect: *retried

  - name: an object that is called wrong is not the answer
    model: {A: [{text: "{\"v\": 2}\nThat’s wrong.\n"}, *again]}
    expect: *retried

  - name: an object that is given twice and then taken back is not the answer
    model: {A: [{text: "{\"v\": 2} Yes: {\"v\": 2} No."}, *again]}
    expect: *retried

  - name: an object that is taken back and then only mentioned is not the answer
    model: {A: [{text: "{\"v\": 2}\nThat is wrong. Here is why:\nI will not say {\"v\": 2} now."}, *again]}
    expect: *retried

  - name: an example of the format is not the answer
    model: {A: [{text: "The expected format is: {\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object that is labelled as reasoning is not the answer
    model: {A: [{text: "Thinking: {\"v\": 2}\nSo I hold it."}, *again]}
    expect: *retried

  - name: the input is not the answer
    model: {A: [{text: "You sent:\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: what the model would say in another case is not the answer
    model: {A: [{text: "If it were dry, I’d answer:\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: the arguments of an announced call are not the answer
    model: {A: [{text: "Tool call: {\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object under a tool's name is not the answer
    model: {A: [{text: "put\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object after a tool's name and a colon is not the answer
    model: {A: [{text: "put: {\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object in a fence that bears a tool's name is not the answer
    model: {A: [{text: "```put\n{\"v\": 2}\n```"}, *again]}
    expect: *retried

  - name: a tool's result is not the answer
    model: {A: [{text: "The tool returned: {\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object that is taken back and given again is the answer
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2} Wait, I will check. Yes: {\"v\": 2}"}]}
    expect: *answered

  - name: a word that names the answer is no tool
    covers: [repair.surroundings]
    model: {A: [{text: "answer\n{\"v\": 2}"}]}
    expect: *answered

  - name: a label that names the answer is no tool
    covers: [repair.surroundings]
    model: {A: [{text: "result: {\"v\": 2}"}]}
    expect: *answered

  - name: a negation in the explanation takes nothing back
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2}\nIt is not torn. No change is needed. Tell me if this is wrong."}]}
    expect: *answered

  - name: a lead-in may speak of the input and the format
    covers: [repair.surroundings]
    model: {A: [{text: "Based on the input, here is the JSON in the requested format:\n{\"v\": 2}"}]}
    expect: *answered

  - name: a warning against what follows takes nothing back
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2}\nDo not use this:"}]}
    expect: *answered

  - name: an object that the model will not send is not the answer
    model: {A: [{text: "I will not send this:\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: an object under a tool's name below a sentence is not the answer
    model: {A: [{text: "One moment.\nput\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: a last sentence with no full stop may take the object back
    model: {A: [{text: "{\"v\": 2}\nThat is wrong"}, *again]}
    expect: *retried

  - name: a warning against what follows may end in a line break
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2}\nDo not use this:\n"}]}
    expect: *answered

  - name: a fence may be labelled with another language
    covers: [repair.surroundings]
    model: {A: [{text: "```javascript\n{\"v\": 2}\n```"}]}
    expect: *answered

  - name: an object under a marker line is not the answer
    covers: [repair.markup]
    model: {A: [{text: "One moment.\n=== MY PLAN ===\n{\"v\": 2}"}, *again]}
    expect: *retried

  - name: a marker line may name the answer
    covers: [repair.surroundings]
    model: {A: [{text: "=== RESULT ===\n{\"v\": 2}"}]}
    expect: *answered

  - name: an object between a heading of reasoning and one of the answer is a draft
    covers: [repair.think]
    model: {A: [{text: "## Thinking\n{\"v\": 2}\n## Answer\nHold it."}, *again]}
    expect: *retried

  - name: an object after a paragraph of reasoning is the answer
    covers: [repair.surroundings]
    model: {A: [{text: "Reasoning: it fits.\n{\"v\": 2}"}]}
    expect: *answered

  - name: an object before a heading of the answer, with no reasoning above, is the answer
    covers: [repair.surroundings]
    model: {A: [{text: "{\"v\": 2}\n## Answer\nIt is two."}]}
    expect: *answered

  - name: an argument on a line of its own is not the answer
    covers: [repair.mention]
    model: {A: [{text: "put(\n{\"v\": 2}\n)"}, *again]}
    expect: *retried

  - name: an object in the middle of three lines is not the answer
    covers: [repair.mention]
    model: {A: [{text: "They asked for\n{\"v\": 2}\nand I declined"}, *again]}
    expect: *retried

  - name: a sentence may go on with a word in mixed case
    covers: [repair.mention]
    model: {A: [{text: "They asked for\n{\"v\": 2}\neBay wrote back"}, *again]}
    expect: *retried

  - name: an envelope may be announced as a call
    covers: [repair.surroundings]
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit output: { v: json } } }
    options: {protocol: envelope}
    tools: {ask: {capability: user.elicit, always: tea}}
    model:
      A:
        - text: 'Tool call: {"kind": "tool_call", "tool": "ask", "args": {"question": "Which?"}}'
        - output: {v: 2}
    expect: {calls: [{tool: ask}]}
