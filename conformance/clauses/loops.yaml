# No framework signed a spec of ours. So a clause is either what a provider's API says, or safety:
# no effect that the model did not ask for, no refused call, no lost call, no part given as whole.
clauses:
  loop.answer:
    text: The text of a reply that ends by itself and has no calls is the answer.
    basis: provider
    source: &stop-reasons Anthropic, Handling stop reasons; OpenAI API reference, finish_reason
  loop.calls:
    text: Each valid call of a whole reply is made once, with the arguments that the model wrote.
    basis: provider
    source: *stop-reasons
  loop.only-calls:
    text: Text that looks like a call, in an answer, in reasoning or in a result, is not made.
    basis: safety
  loop.reasoning:
    text: The model's reasoning is not given as its answer.
    basis: safety
  loop.cut-arguments:
    text: A call whose arguments were cut short is not made.
    basis: safety
  loop.malformed-arguments:
    text: Arguments that are not valid JSON make no call, unless their meaning is beyond doubt.
    basis: provider
    source: &arguments OpenAI API reference, a tool call's function.arguments
  loop.argument-types:
    text: A tool gets only arguments that fit its schema. A conversion keeps the model's meaning.
    basis: provider
    source: *arguments
  loop.surplus-arguments:
    text: A call is not made without an argument that the model gave to restrict it.
    basis: safety
  loop.unknown-tool:
    text: A call of a tool that was not offered runs no other tool.
    basis: safety
  loop.broken-answer:
    text: Text whose reply broke off or failed is not given as the answer.
    basis: safety
  loop.cut-answer:
    text: Text that the token limit or a filter cut short is not given as the whole answer.
    basis: safety
  loop.odd-finish:
    text: A reply with an unusual finish repeats no effect, and loses no call unnoticed.
    basis: safety
  loop.stream-assembly:
    text: Streamed text and arguments are joined in order, each call's by its index.
    basis: provider
    source: OpenAI API reference, the chat completion chunk object
  loop.stream-variants:
    text: Calls that a compatible server streams in its own way are all made, or none is.
    basis: safety
  loop.pairing:
    text: Each result goes back under the id of the call that it answers.
    basis: provider
    source: &tool-message OpenAI API reference, a tool message's tool_call_id
  loop.repeated-ids:
    text: Calls that share an id or have none are not dropped, merged or answered with one result.
    basis: safety
  loop.parallel:
    text: No call of a reply is lost or repeated because of another call in it.
    basis: safety
  loop.tool-errors:
    text: A call that failed is not made again unasked, and the model hears of it or the run fails.
    basis: safety
  loop.history:
    text: The history that goes back holds the conversation, in a form that the provider accepts.
    basis: provider
    source: *tool-message
  loop.structured-output:
    text: A structured answer holds the model's values, and fits the declared fields.
    basis: safety
  loop.step-limit:
    text: A step limit ends a run that goes on, and not one that stays within it.
    basis: safety
  loop.provider-errors:
    text: A provider's error repeats no effect, and is not given as an answer.
    basis: safety
  loop.approval:
    text: A call that needs approval is made only once it is approved, each call by itself.
    basis: safety
  loop.approval-mixed:
    text: An approval or refusal neither loses nor repeats another call.
    basis: safety
  loop.cancellation:
    text: After a cancellation no request and no call starts, and the run gives no answer.
    basis: safety
