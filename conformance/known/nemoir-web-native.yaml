version: 2
backend: nemoir-web-native
extends: nemoir-web.yaml
seen: compiler 0.1.10, web-runtime 0.6.1
failures:
  - suite: tracemark:conformance/values.suite.yaml
    case: outputs that look like a call are no call
    cause: kind-output-taken-for-envelope
    fails:
      - 'ending: expected a completed run, got ModelProviderError'
      - 'the script ran out: stage A asked for another reply'
