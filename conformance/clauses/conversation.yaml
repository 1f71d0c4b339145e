clauses:
  prompt.order:
    text: A request holds the instructions, then the prompt, and then each turn of this visit once, oldest first.
    basis: agreed
  prompt.paired:
    text: Each native call in a request has an id of its own, and is followed by its result under that id.
    basis: safety
  prompt.legal-call:
    text: A request repeats a malformed call with a name and arguments that a provider accepts.
    basis: safety
  prompt.no-blank:
    text: No message is blank, other than one that holds calls.
    basis: safety
  prompt.every-error:
    text: Feedback names every wrong field of an output or of a call's arguments, and every call that failed.
    basis: safety
  prompt.tool-schemas:
    text: Each tool of a request has a JSON Schema that allows its arguments and nothing else.
    basis: agreed
  value.exact-integers:
    text: An integer past 2^53 keeps its value through inputs, replies, calls, results and prompts.
    basis: safety
  expr.exact-integers:
    text: Comparison and arithmetic never round an integer past 2^53.
    basis: safety
  message.names-cause:
    text: The message of an error, a denial or a retry names its cause, and the stage, field, tool or path at fault.
    basis: safety
