# What the Python target refuses on top.
target: python

cases:
  - name: a workflow whose package would be a keyword is refused
    covers: [python.package-name]
    workflow: |
      workflow Class { stage A { prompt: "a" } }
    expect: {rejected: python.package-name}

  - name: a name in capitals gives a keyword too
    covers: [python.package-name]
    workflow: |
      workflow ASYNC { stage A { prompt: "a" } }
    expect: {rejected: python.package-name}

  - name: a keyword may be one word of a workflow's name
    covers: [python.package-name]
    workflow: |
      workflow ClassRoom { stage A { prompt: "a" } }
    expect: {compiles: true}

  - name: an input cannot be named as a keyword
    covers: [python.field-names]
    workflow: |
      workflow W { input { from: string } stage A { prompt: "a" } }
    expect: {rejected: python.field-names}

  - name: an optional output of the second exit cannot be named None
    covers: [python.field-names]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { ok: bool { true => B false => C } } }
        stage @exit B { prompt: "b" }
        stage @exit C { prompt: "c" output: { None: string? } }
      }
    expect: {rejected: python.field-names}

  - name: a soft keyword, or a keyword in another case, names a field
    covers: [python.field-names]
    workflow: |
      workflow W {
        input { match: string From: string }
        stage A { prompt: "a" output: { type: string none: string } }
      }
    expect: {compiles: true}

  - name: a keyword may name an exit stage, and the output of an inner one
    covers: [python.field-names]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { class: string } }
        stage return { prompt: "b" input: A.class }
      }
    expect: {compiles: true}

  - name: files and the shell are no concern of this target
    covers: [python.host-capabilities]
    workflow: |
      workflow W { input { root: path } stage A { prompt: "a" requires: fs.read, fs.write, os.shell } }
    expect: {compiles: true}
