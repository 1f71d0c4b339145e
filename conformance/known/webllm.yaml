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
without:
  failures:
    - suite: tracemark:conformance/cancellation.suite.yaml
      case: the second call of a reply is not made
    - suite: tracemark:conformance/cancellation.suite.yaml
      case: when the consumer leaves, the call being streamed is not made
  features:
    - native
