clauses:
  python.package-name:
    text: The Python target refuses a workflow whose name, in snake case, is no valid package name.
    basis: spec
    source: &names Python target guide, Compiler-side naming and dependency rules
  python.field-names:
    text: >-
      The Python target refuses an input or an exit output whose name is a keyword or no identifier.
    basis: spec
    source: *names
  python.host-capabilities:
    text: The Python target takes `path` values, `fs.read`, `fs.write` and `os.shell`.
    basis: spec
    source: Compatibility, Web target compatibility and Example-level guidance
