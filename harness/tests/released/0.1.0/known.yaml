version: 1
backend: cmd:python3 minimal.py
failures:
  - suite: greet.suite.yaml
    case: a mistyped reply is retried
    reason: It never checks a reply.
    seen: "1"
    fails:
      - 'events[0]: expected {"kind": "model_retry"}, got none'
      - 'output.greeting: expected "hi", got 1'
      - 'the script is not used up: 1 of the replies of Hello left'
      - 'model_calls: expected 2, got 1'
features:
  - native
  - workflows
declined:
  - suite: greet.suite.yaml
    case: two stages
