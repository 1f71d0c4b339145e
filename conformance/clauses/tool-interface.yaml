clauses:
  tools.described:
    text: A model is shown each tool's name, description and parameters, and is not told that it has none.
    basis: safety
  tools.registry:
    text: Two tools of one name, an unknown capability or type, or a missing parameter of the capability fail the run before it starts.
    basis: agreed
  tools.signature:
    text: A tool's schema follows its signature. It must be async, take the context and give each parameter a type.
    basis: agreed
  tools.choice-by-outputs:
    text: Of several tools that take a deterministic stage's arguments, the one that declares its outputs is called.
    basis: spec
    source: nemoir-runtime README, Deterministic stages
  tools.derived-outputs:
    text: The outputs of a tool are derived from its return type, a dataclass or a typed mapping.
    basis: spec
    source: nemoir-runtime README, Quick start
  tools.choice-error:
    text: A deterministic stage for which no one tool can be chosen fails the run with WorkflowValidationError.
    basis: safety
  call.results:
    text: The model is shown each result as it is, in the order of the calls and under the id of its own call.
    basis: agreed
  call.arguments:
    text: Arguments that are no object, or that have another type than their parameter, reach no tool.
    basis: safety
  call.token-limit:
    text: No call is made from a reply that ended at the token limit.
    basis: safety
  prompt.bounded:
    text: A refused reply makes the next request longer by a few thousand bytes at most, however much is wrong with it.
    basis: safety
  prompt.whole-text:
    text: No prompt or message has NaN, undefined or [object Object] in place of its text.
    basis: safety
  adapter.unstreamed:
    text: An adapter that cannot stream serves a streamed run too.
    basis: agreed
  cancel.reaches:
    text: A cancellation reaches the engine, tool or dialog that is running, and a run that is cancelled beforehand calls nothing.
    basis: agreed
  repetition.in-time:
    text: A stream that loops is stopped long before it ends, and one that says a thing twice is not.
    basis: agreed
