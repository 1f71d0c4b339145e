# The cases need a runtime that a user's own code can be written against.
clauses:
  api.catalog:
    text: The exported catalog has the spec's capabilities, with their parameters.
    basis: agreed
  api.errors:
    text: Each error class is exported, and derives from NemoIRRuntimeError.
    basis: agreed
  api.read-only:
    text: The fields of a manifest, of options, of a context, of a request and of an event are read-only.
    basis: agreed
  host.json-only:
    text: An output that is no JSON, or holds half a surrogate pair, fails the run with StageOutputValidationError.
    basis: agreed
  host.shared-value:
    text: An output that holds one value twice is JSON like any other.
    basis: safety
  host.records:
    text: A tool's result may be a record or a path, and is taken and shown as its fields or its text.
    basis: agreed
  host.any-result:
    text: A result that cannot be written as JSON does not end the run with an error of the language.
    basis: safety
  host.any-error:
    text: Whatever else a tool raises becomes a ToolInvocationError that keeps its message.
    basis: agreed
  host.own-errors:
    text: An error of the runtime's own classes that a tool raises keeps its class.
    basis: agreed
  host.failure-shape:
    text: The result of a native call that failed is an object with `ok` false and `retryable` true.
    basis: agreed
  host.executor:
    text: A user's stage executor gets its stage's context. Its calls pass the policies, and its outputs are checked.
    basis: agreed
  host.sink:
    text: A run waits for its event sink before it goes on.
    basis: agreed
  host.model:
    text: A workflow with a model stage does not start without a model.
    basis: agreed
  host.unfinished-stream:
    text: A stream that ends with no whole reply costs a retry.
    basis: agreed
  host.reasoning:
    text: A request asks an adapter for its reasoning only if the adapter or the run opts in.
    basis: agreed
