clauses:
  protocol.offered:
    text: A model stage is offered every tool of the capabilities that it requires, and can call no other.
    basis: agreed
  protocol.call:
    text: A model's call reaches the tool that it names, with its arguments as given.
    basis: agreed
  protocol.json-parameters:
    text: A model may call a tool that has json or optional parameters.
    basis: spec
    source: DSL and IR 4.4 and 8
  protocol.bad-call:
    text: A call with an unknown tool, an unknown argument or a missing one is feedback, and reaches no tool.
    basis: agreed
  protocol.native.in-order:
    text: The calls of one reply run in order, and a failure does not stop the later ones.
    basis: agreed
  protocol.native.text-ignored:
    text: Text beside native tool calls is ignored.
    basis: agreed
  protocol.native.no-envelope:
    text: In the native protocol, text is never a tool call.
    basis: agreed
  protocol.envelope.call:
    text: In the envelope protocol, an object of kind tool_call calls its tool with its args.
    basis: spec
    source: &action web-runtime README, Action protocol
  protocol.envelope.final:
    text: In the envelope protocol, a stage with tools ends with an object of kind final that holds its output.
    basis: spec
    source: *action
  protocol.envelope.kind-decides:
    text: The kind of an envelope decides what it does, whatever other keys it has.
    basis: agreed
  protocol.envelope.malformed:
    text: In the envelope protocol, any other reply of a stage with tools is retried.
    basis: agreed
  protocol.envelope.tool-less:
    text: A stage without tools answers with its plain output in either protocol.
    basis: spec
    source: web-runtime README, Grammar-constrained decoding
