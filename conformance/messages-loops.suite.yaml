# Outside a workflow, no message speaks of a stage.
covers: [message.names-cause]
needs: [own-messages]

cases:
  - name: a provider's failure is laid to the loop
    prompt: Hello.
    model: [{error: overloaded}]
    expect: {fails: true, error_mentions: [the loop, overloaded]}
