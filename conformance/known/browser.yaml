version: 2
backend: browser
extends: nemoir-web.yaml
failures: []
features:
  - agents
  - cell-extensions
  - cell-limits
  - cells
without:
  failures:
    - suite: tracemark:conformance/archives-changed.suite.yaml
      case: an entry that is a symbolic link is refused
    - suite: tracemark:conformance/archives-changed.suite.yaml
      case: an index that is no object gets a report
    - suite: tracemark:conformance/archives.suite.yaml
      case: a run in the envelope protocol replays
    - suite: tracemark:conformance/archives.suite.yaml
      case: a run that fails in a model stage replays
    - suite: tracemark:conformance/archives.suite.yaml
      case: a run whose tool only fails replays
    - suite: tracemark:conformance/archives.suite.yaml
      case: a vault holds no secret as a key
    - suite: tracemark:conformance/archives.suite.yaml
      case: the reply after an unreadable one has its own call id
    - suite: tracemark:conformance/host-code.suite.yaml
      case: a list that stands twice in a result is no cycle
    - suite: tracemark:conformance/host-code.suite.yaml
      case: a result that holds itself is refused
  features:
    - archives
    - call-ids
    - code-tools
    - event-ids
    - host-code
    - http-tool
    - interruptions
    - public-api
    - reuse
    - run-state
    - storage-tools
    - tool-context
    - tool-schemas
    - ui-host
