version: 2
backend: browser
extends: nemoir-web.yaml
failures: []
features:
  - agents
  - cell-extensions
  - cell-limits
  - cells
