clauses:
  web.no-host-capabilities:
    text: The web target refuses `fs.read`, `fs.write` and `os.shell`.
    basis: spec
    source: web target guide, Web compatibility checks
  web.no-paths:
    text: The web target refuses inputs and outputs of type `path`.
    basis: spec
    source: web target guide, Web compatibility checks
  web.js-deterministic-only:
    text: >-
      On the web target, `browser.js.run` and `browser.js.sandbox` are not capabilities of a model
      stage.
    basis: spec
    source: web target guide, Web compatibility checks
  web.run-literal-code:
    text: On the web target, the code of `browser.js.run` is a string literal.
    basis: spec
    source: web target guide, Web compatibility checks
  web.sandbox-approval:
    text: >-
      On the web target, `browser.js.sandbox` needs `before browser.js.sandbox(code) requires
      user.confirm`.
    basis: spec
    source: web target guide, Web compatibility checks
  web.sandbox-dynamic-code:
    text: The code of `browser.js.sandbox` may come from a workflow input or an earlier stage.
    basis: spec
    source: DSL and IR 8
  web.sandbox-code-is-text:
    text: On the web target, the code of `browser.js.sandbox` is a string that is not optional.
    basis: agreed
  web.js-not-in-policies:
    text: >-
      On the web target, no policy requires a `browser.js` capability or is triggered by
      `browser.js.run`.
    basis: agreed
  web.package-name:
    text: The web target refuses a workflow whose name does not end with a letter or a digit.
    basis: agreed
  web.field-names:
    text: >-
      The web target refuses an input or an exit output whose name is no TypeScript field name.
    basis: spec
    source: web target guide, Compiler-side dependency and naming rules
  web.checks-are-extra:
    text: The web target's restrictions do not apply without that target.
    basis: spec
    source: web target guide, Web compatibility checks
  targets.output-loads:
    text: What a compiler generates for a workflow that it accepts can be loaded.
    basis: safety
