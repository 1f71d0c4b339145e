version: 2
backend: webllm
extends: browser.yaml
failures: []
declined:
  - suite: tracemark:conformance/agents.suite.yaml
    case: a provider's failure is not retried
  - suite: tracemark:conformance/cancellation.suite.yaml
    case: a provider that fails once cancelled is no failure of the run
  - suite: tracemark:conformance/events.suite.yaml
    case: a provider's failure completes no reply, and keeps the provider's words
  - suite: tracemark:conformance/requests.suite.yaml
    case: a failing adapter is not replaced by the default
  - suite: tracemark:conformance/requests.suite.yaml
    case: the model is told why its adapter gave up
  - suite: tracemark:conformance/retries.suite.yaml
    case: a provider's failure after a call is no tool failure
  - suite: tracemark:conformance/retries.suite.yaml
    case: a provider's failure leaves the retries unused
  - suite: tracemark:conformance/retries.suite.yaml
    case: a provider's failure on the last attempt keeps its own class
  - suite: tracemark:conformance/retries.suite.yaml
    case: an adapter that cannot read a reply gets another
  - suite: tracemark:conformance/retries.suite.yaml
    case: an unreadable reply and a bad one share the budget
  - suite: tracemark:conformance/streaming.suite.yaml
    case: a stream of reasoning alone is an empty reply
  - suite: tracemark:conformance/streaming.suite.yaml
    case: a whole answer is not accepted from a stream that then fails
  - suite: tracemark:conformance/streaming.suite.yaml
    case: an answer in the reasoning is shown and not taken
  - suite: tracemark:conformance/streaming.suite.yaml
    case: reasoning in the middle of a value does not enter it
  - suite: tracemark:conformance/tool-interface.suite.yaml
    case: a retry does not repeat a long made-up name whole
without:
  failures:
    - suite: tracemark:conformance/cancellation.suite.yaml
      case: the second call of a reply is not made
    - suite: tracemark:conformance/cancellation.suite.yaml
      case: when the consumer leaves, the call being streamed is not made
    - suite: tracemark:conformance/conversation.suite.yaml
      case: a blank result is not sent as a blank message
    - suite: tracemark:conformance/conversation.suite.yaml
      case: an id that comes again in a later reply is replaced too
    - suite: tracemark:conformance/conversation.suite.yaml
      case: an invented tool is repeated under a name that providers take
    - suite: tracemark:conformance/conversation.suite.yaml
      case: feedback names every wrong argument of a call
    - suite: tracemark:conformance/conversation.suite.yaml
      case: two calls with one id get their own
    - suite: tracemark:conformance/tool-interface.suite.yaml
      case: a native call in a reply that ended at the token limit is not made
    - suite: tracemark:conformance/tool-interface.suite.yaml
      case: a prompt that comes with native tools does not deny them
    - suite: tracemark:conformance/tool-interface.suite.yaml
      case: a retry does not repeat a long made-up name whole
  features:
    - native
