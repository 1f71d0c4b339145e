clauses:
  agent.state:
    text: A cell reads the agent's fields and calls its methods.
    basis: spec
    source: oo-agents README, introduction
  agent.loop:
    text: The driver supplies cells, which share their variables, until one signals a valid result.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  agent.loop.endings:
    text: Only `return_result` ends a call, with null too, and a cell's error costs no retry.
    basis: agreed
  agent.contract.checked:
    text: The value of `return_result` must fit the method's schema.
    basis: spec
    source: oo-agents README, Typed contracts with auto-retry
  agent.contract.keywords:
    text: Choices, bounds, integers and further keys are judged as in JSON Schema.
    basis: agreed
  agent.contract.feedback:
    text: A violation goes back to the driver with its path, its cause and the whole contract.
    basis: spec
    source: oo-agents README, Typed contracts with auto-retry
  agent.context.docs:
    text: The agent's and the method's doc strings are the prompt.
    basis: spec
    source: oo-agents README, introduction
  agent.trace.crossings:
    text: Every state read and capability call can be seen in the trace.
    basis: spec
    source: oo-agents README, The Rust/WASM sandbox
  agent.limits.retries:
    text: After `max_retries` violations, 2 by default, the next one ends the call.
    basis: agreed
  agent.limits.cells:
    text: A call ends after `max_cells` cells, 16 by default, and each has the method's fuel.
    basis: agreed
  agent.arguments.checked:
    text: Arguments must fit their schemas before the driver is asked.
    basis: agreed
  agent.hidden:
    text: Names that start with an underscore do not exist for a cell, and only an agentic method can be run.
    basis: agreed
  agent.context.history:
    text: The context holds the arguments and each earlier cell with its prints and outcome.
    basis: agreed
  agent.driver.text:
    text: A text reply's cell is its fenced block, or the reply if it is code; otherwise the model is asked twice more.
    basis: agreed
  agent.driver.failure:
    text: A driver's failure ends the call.
    basis: agreed
  agent.safety.arguments:
    text: Arguments cross as data, and none is dropped.
    basis: safety
  agent.safety.members:
    text: Inherited, async and agentic methods can be called, with arguments that fit them.
    basis: safety
  agent.safety.isolation:
    text: A nested call has variables of its own, and nesting ends at 8 calls.
    basis: safety
  agent.safety.context:
    text: The context teaches the language, shows signatures and bounds, and cuts long values.
    basis: safety
  agent.safety.one-cell:
    text: Of several fenced blocks, only one that is labelled as the cell is run.
    basis: safety
  agent.safety.no-prose:
    text: Prose, reasoning and a block that was cut short are never run as a cell.
    basis: safety
  agent.safety.schemas:
    text: A schema is refused if it would check nothing, and a required key must be the value's own.
    basis: safety
  agent.safety.failure-event:
    text: A call that fails says so in its trace.
    basis: safety
  agent.policy.deny:
    text: A `deny` that holds keeps every method of its capability from running, and the model is told.
    basis: safety
  agent.policy.before:
    text: The calls that a `before` requires come first and obey the other policies; only `true` approves.
    basis: safety
  agent.policy.typed:
    text: A policy sees only arguments of its capability's types, and guards a method that exists.
    basis: safety
