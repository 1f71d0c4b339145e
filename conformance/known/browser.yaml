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
