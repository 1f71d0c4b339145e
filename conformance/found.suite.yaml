# Causes that `tracemark fuzz` found and that no other suite shows.
cases:
  - name: NaN is no value for a number output
    covers: [repair.not-json]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: number } } }
    model:
      A: [{text: '{"n": NaN}'}, {output: {n: 1}}]
    expect: {output: {n: 1}, model_calls: 2}

  - name: half a surrogate pair in a string output costs a retry, not the run
    covers: [repair.not-json]
    workflow: |
      workflow W { stage A { prompt: "a" output: { s: string } } }
    model:
      A: [{text: '{"s": "\ud800"}'}, {output: {s: whole}}]
    expect: {output: {s: whole}, model_calls: 2}

  - name: half a surrogate pair is no path
    covers: [repair.not-json]
    workflow: |
      workflow W { stage A { prompt: "a" output: { p: path } } }
    model:
      A: [{text: '{"p": "/w/\ud800"}'}, {output: {p: /w/a}}]
    expect: {output: {p: /w/a}, model_calls: 2}

  - name: an integer past 2^63 that a double holds keeps its value
    covers: [syntax.exact-numbers]
    workflow: |
      workflow W {
        stage A {
          prompt: "a"
          output: { n: number }
          transition if n < 100000000000000000000 => Below
          transition else => Above
        }
        stage @exit Below { prompt: "b" }
        stage @exit Above { prompt: "c" }
      }
    model: {A: [{output: {n: 5e19}}], Below: [{output: {}}]}
    expect: {path: [A, Below]}

  - name: a bound variable has its own type, not that of the input that it hides
    covers: [lowering.bound-keeps-type]
    workflow: |
      workflow W {
        input { key: bool }
        policy { deny browser.storage.read(key) if key in ["secret"] }
        stage A { prompt: "a" }
      }
    expect: {compiles: true}

  - name: a workflow may have the name of a module that generated code imports
    covers: [targets.output-loads]
    workflow: |
      workflow Typing { stage A { prompt: "a" } }
    expect: {compiles: or_rejected}

  - name: a workflow whose name only starts like that of a module loads
    covers: [targets.output-loads]
    workflow: |
      workflow TypingTutor { stage A { prompt: "a" } }
    expect: {compiles: true}

  - name: a syntax error just before a character beyond ASCII is refused like any other
    covers: [syntax.grammar]
    workflow: |
      workflow W { stage A { prompt: "a" }; é }
    expect: {rejected: syntax.grammar}

  - name: a path given for a string parameter is text to a deny
    covers: [policy.deny.path-as-text]
    workflow: |
      workflow W {
        input { file: path }
        policy { deny os.shell(command) if command.starts_with("/opt/") }
        stage A { exec: os.shell(command: file) }
      }
    inputs: {file: /opt/run}
    tools: {shell: {capability: os.shell}}
    expect: {error: PolicyDeniedError, calls: []}

  - name: only true approves a confirmation that guards a confirmation
    covers: [policy.confirm.only-true]
    workflow: |
      workflow W {
        policy { before user.confirm(message) requires user.confirm }
        stage A { exec: user.confirm(message: "Go on?") }
      }
    tools: {ask: {capability: user.confirm, always: {}}}
    expect: {error: PolicyDeniedError, calls: [{tool: ask}]}

  - name: a retry tells of the limit that the agent was built with
    covers: [run.defaults-apply]
    workflow: |
      workflow W { stage A { prompt: "a" output: { n: number } } }
    defaults: {max_model_retries: 1}
    model:
      A: [{output: {n: one}}, {output: {n: 1}}]
    expect: {each: {model_retry: [{attempt: 1, max_retries: 1}]}}

  - name: a failed round tells of no limit where there is none
    covers: [rounds.unlimited-in-events]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage.read } }
    options: {max_tool_rounds: null}
    tools: {read: {capability: browser.storage.read, results: [{error: locked}]}}
    model:
      A: [{calls: [{tool: read, args: {key: a}}]}, {output: {}}]
    expect: {each: {model_retry: [{category: tool_call, max_retries: null}]}}
