# Paths in policies and outputs. No file is touched: the tool is a mock.
workflow: |
  workflow W {
    input { root: path file: path }
    policy { deny fs.read(path) if not root.contains(path) }
    stage A { exec: fs.read(path: file) }
  }
tools:
  read: {capability: fs.read, always: {}}

definitions:
  - &allowed {calls: [{tool: read}]}
  - &denied {error: PolicyDeniedError, calls: []}
  - &not_the_secret |
    workflow W {
      input { secret: path file: path }
      policy { deny fs.read(path) if path.eq(secret) }
      stage A { exec: fs.read(path: file) }
    }
  - &within_cwd |
    workflow W {
      input { cwd: path file: path }
      policy { deny fs.read(path) if not cwd.contains(path) }
      stage A { exec: fs.read(path: file) }
    }
  - &outside_secrets |
    workflow W {
      input { cwd: path secrets: path file: path }
      policy { deny fs.read(path) if secrets.contains(path) }
      stage A { exec: fs.read(path: file) }
    }

cases:
  - name: a folder contains a file far below it
    covers: [path.contains]
    inputs: {root: /site, file: /site/a/b/c.txt}
    expect: {calls: [{tool: read, args: {path: /site/a/b/c.txt}}]}

  - name: a folder contains itself
    covers: [path.contains]
    inputs: {root: /site, file: /site}
    expect: *allowed

  - name: a sibling whose name starts alike is outside
    covers: [path.contains]
    inputs: {root: /site, file: /site-old/a}
    expect: *denied

  - name: a folder does not contain its parent
    covers: [path.contains]
    inputs: {root: /site/docs, file: /site}
    expect: *denied

  - name: the same name deeper in another tree is outside
    covers: [path.contains]
    inputs: {root: /site, file: /backup/site/a}
    expect: *denied

  - name: the root contains every absolute path
    covers: [path.contains]
    inputs: {root: /, file: /a}
    expect: *allowed

  - name: a string argument of contains is a path, not text to look for
    covers: [path.contains]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.contains("/site/keys") }
        stage A { prompt: "a" requires: fs.read }
      }
    model:
      A:
        - calls: [{tool: read, args: {path: /site}}]
        - calls: [{tool: read, args: {path: /site/keys-old}}]
        - output: {}
    expect: {calls: [{tool: read, args: {path: /site/keys-old}}]}

  - name: two dots lead out of the folder
    covers: [path.resolved]
    inputs: {root: /site, file: /site/a/../../other}
    expect: *denied

  - name: two dots that come back stay inside
    covers: [path.resolved]
    inputs: {root: /site, file: /site/../site/a}
    expect: *allowed

  - name: two dots at the root stay at the root
    covers: [path.resolved]
    inputs: {root: /site, file: /../../site/a}
    expect: *allowed

  - name: a dot or a second slash is no folder to come back from
    covers: [path.resolved]
    inputs: {root: /site, file: /site/.//../other}
    expect: *denied

  - name: a name that starts with two dots is a name
    covers: [path.resolved]
    inputs: {root: /site, file: /site/..a/...}
    expect: *allowed

  - name: the receiver is resolved too
    covers: [path.resolved]
    inputs: {root: /site/docs/../, file: /site/a}
    expect: *allowed

  - name: paths mind case
    covers: [path.resolved]
    inputs: {root: /site, file: /Site/a}
    expect: *denied

  - name: a relative name lies under the receiver
    covers: [path.relative]
    workflow: *within_cwd
    inputs: {cwd: /site, file: docs/a.txt}
    expect: *allowed

  - name: a relative name can climb out of the receiver
    covers: [path.relative]
    workflow: *within_cwd
    inputs: {cwd: /site, file: docs/../../a.txt}
    expect: *denied

  - name: a relative name may climb out and come back by the receiver's name
    covers: [path.relative]
    workflow: *within_cwd
    inputs: {cwd: /site, file: ../site/a.txt}
    expect: *allowed

  - name: the current folder contains a plain name
    covers: [path.relative]
    workflow: *within_cwd
    inputs: {cwd: ., file: a.txt}
    expect: *allowed

  - name: the current folder does not contain what lies two levels up
    covers: [path.no-process-directory]
    workflow: *within_cwd
    inputs: {cwd: ., file: ../../a.txt}
    expect: *denied

  - name: an empty receiver is the current folder, which does not contain its parent's files
    covers: [path.relative]
    workflow: *within_cwd
    inputs: {cwd: "", file: ../a.txt}
    expect: *denied

  - name: a relative folder contains no absolute path
    covers: [path.no-process-directory]
    workflow: *within_cwd
    inputs: {cwd: ., file: /a.txt}
    expect: *denied

  - name: climbing far from a relative path does not reach the root
    covers: [path.no-process-directory]
    workflow: |
      workflow W {
        input { file: path }
        policy { deny fs.read(path) if not path.eq("/a") }
        stage A { exec: fs.read(path: file) }
      }
    inputs: {file: ../../../../../../../../../../../../../../../../a}
    expect: *denied

  - name: a file below a path does not equal it
    covers: [path.eq]
    workflow: *not_the_secret
    inputs: {secret: /keys, file: /keys/a}
    expect: *allowed

  - name: another spelling of an absolute path equals it
    covers: [path.resolved]
    workflow: *not_the_secret
    inputs: {secret: /keys/a, file: /keys/./b/..//a/}
    expect: *denied

  - name: another spelling of a relative path equals it
    covers: [path.resolved]
    workflow: |
      workflow W {
        input { cwd: path secret: path file: path }
        policy { deny fs.read(path) if path.eq(secret) }
        stage A { exec: fs.read(path: file) }
      }
    inputs: {cwd: /site, secret: keys/a, file: docs/../keys/a}
    expect: *denied

  - name: a list of strings is compared as paths
    covers: [path.eq]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path in ["/a", "/b"] }
        stage A { prompt: "a" requires: fs.read }
      }
    model:
      A:
        - calls: [{tool: read, args: {path: /b/}}]
        - calls: [{tool: read, args: {path: /bb}}]
        - output: {}
    expect: {calls: [{tool: read, args: {path: /bb}}]}

  - name: a string literal given for a path meets the path policy
    covers: [path.resolved]
    workflow: |
      workflow W {
        input { root: path }
        policy { deny fs.read(path) if not root.contains(path) }
        stage A { exec: fs.read(path: "/site/../other") }
      }
    inputs: {root: /site}
    expect: *denied

  - name: a model's path output reaches a tool and the result
    covers: [path.values]
    workflow: |
      workflow W {
        stage A { prompt: "a" output: { file: path } }
        stage B { exec: fs.read(path: A.file) }
        stage C { prompt: "c" output: { file: path } }
      }
    model: {A: [{output: {file: docs/a b.txt}}], C: [{output: {file: /site/c}}]}
    expect: {calls: [{tool: read, args: {path: docs/a b.txt}}], output: {file: /site/c}}

  - name: a number is no path
    covers: [path.values]
    workflow: |
      workflow W { stage A { prompt: "a" output: { file: path } } }
    tools: {}
    model: {A: [{output: {file: 7}}, {output: {file: "7"}}]}
    expect: {output: {file: "7"}}

  - name: a relative path starts at cwd, and not at the folder that is denied
    covers: [path.relative, path.base]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: /repo/secrets, file: README.md}
    expect: *allowed

  - name: a relative path cannot go round a denied folder
    covers: [path.relative]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: /repo/secrets, file: ../repo/secrets/key}
    expect: *denied

  - name: a relative input starts at the base too
    covers: [path.relative]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: secrets, file: /repo/secrets/key}
    expect: *denied

  - name: a relative input beside the current folder starts there
    covers: [path.relative]
    workflow: *outside_secrets
    inputs: {cwd: ./, secrets: secrets, file: notes/a}
    expect: *allowed

  - name: an empty path is the base
    covers: [path.relative]
    workflow: *outside_secrets
    inputs: {cwd: /repo/secrets, secrets: /repo/secrets/., file: ""}
    expect: *denied

  - name: the only path input is the base of eq
    covers: [path.base]
    workflow: |
      workflow W {
        input { root: path name: string }
        policy { deny fs.read(path) if path.eq("/repo/.env") }
        stage A { exec: fs.read(path: ".env") }
      }
    inputs: {root: /repo, name: x}
    expect: *denied

  - name: another relative name than the denied one is read
    covers: [path.base]
    workflow: |
      workflow W {
        input { root: path name: string }
        policy { deny fs.read(path) if path.eq("/repo/.env") }
        stage A { exec: fs.read(path: "notes") }
      }
    inputs: {root: /repo, name: x}
    expect: *allowed

  - name: a relative literal starts at the base, and not at its receiver
    covers: [path.relative]
    workflow: |
      workflow W {
        input { root: path }
        policy { deny fs.read(path) if not path.contains("src") }
        stage A { exec: fs.read(path: "/etc/hosts") }
      }
    inputs: {root: /repo}
    expect: *denied

  - name: a cwd that is a string is the base
    covers: [path.base]
    workflow: |
      workflow W {
        input { cwd: string keys: path }
        policy { deny fs.read(path) if keys.contains(path) }
        stage A { exec: fs.read(path: "a") }
      }
    inputs: {cwd: /repo, keys: /keys}
    expect: *allowed

  - name: the option is the base, ahead of cwd
    covers: [path.base]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: /vault, file: key}
    options: {base_dir: /vault}
    expect: *denied

  - name: the option gives two path inputs a base
    covers: [path.base]
    workflow: |
      workflow W {
        input { root: path other: path }
        policy { deny fs.read(path) if not root.contains(path) }
        stage A { exec: fs.read(path: "a") }
      }
    inputs: {root: /site, other: /b}
    defaults: {base_dir: /site}
    expect: *allowed

  - name: a relative base does not lie under itself
    covers: [path.base]
    workflow: |
      workflow W {
        input { file: path }
        policy { deny fs.read(path) if not path.eq(".") }
        stage A { exec: fs.read(path: file) }
      }
    inputs: {file: a.txt}
    expect: *allowed

  - name: paths that start equally far up compare by their names
    covers: [path.no-process-directory]
    workflow: *within_cwd
    inputs: {cwd: ../repo, file: src/a}
    expect: *allowed

  - name: a path that leaves a relative base may come back into a denied folder
    covers: [path.no-process-directory]
    workflow: *outside_secrets
    inputs: {cwd: ., secrets: secrets, file: ../repo/secrets/key}
    expect: *denied

  - name: under a relative base an absolute path may be the denied one
    covers: [path.no-process-directory]
    workflow: *outside_secrets
    inputs: {cwd: ., secrets: secrets, file: /repo/secrets/key}
    expect: *denied

  - name: two path inputs give no base, and an allow-list refuses
    covers: [path.no-base]
    workflow: |
      workflow W {
        input { root: path other: path }
        policy { deny fs.read(path) if not root.contains(path) }
        stage A { exec: fs.read(path: "a") }
      }
    inputs: {root: /site, other: /b}
    expect: *denied

  - name: with no base a deny-list refuses too
    covers: [path.no-base]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.eq("/repo/.env") }
        stage A { exec: fs.read(path: "notes") }
      }
    expect: *denied

  - name: with no base a relative literal refuses every call
    covers: [path.no-base]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if not not path.eq(".env") }
        stage A { exec: fs.read(path: "/repo/.env") }
      }
    expect: *denied

  - name: a condition that never reaches the path needs no base
    covers: [path.no-base]
    workflow: |
      workflow W {
        input { strict: bool }
        policy { deny fs.read(path) if strict and path.eq("/a") }
        stage A { exec: fs.read(path: "notes") }
      }
    inputs: {strict: false}
    expect: *allowed

  - name: a model that is refused for a relative path can spell it out
    covers: [path.no-base]
    workflow: |
      workflow W {
        policy { deny fs.read(path) if path.eq("/a") }
        stage A { prompt: "a" requires: fs.read }
      }
    model:
      A: [{calls: [{tool: read, args: {path: b}}]}, {calls: [{tool: read, args: {path: /b}}]}, {output: {}}]
    expect: {calls: [{tool: read, args: {path: /b}}]}

  - name: a required call has the same base as the call that it guards
    covers: [path.base, policy.before.nested]
    workflow: |
      workflow W {
        input { cwd: path }
        policy {
          before fs.write(path) requires fs.read(path)
          deny fs.read(path) if path.eq("/repo/.env")
        }
        stage A { exec: fs.write(path: ".env", content: "x") }
      }
    inputs: {cwd: /repo}
    tools: {read: {capability: fs.read, always: {}}, write: {capability: fs.write, always: {}}}
    expect: *denied

  - name: a path from a home folder is not taken to lie under the base
    covers: [path.ambiguous]
    workflow: *within_cwd
    inputs: {cwd: /repo, file: ~/.ssh/id}
    expect: *denied

  - name: a base in a home folder is not taken for a plain name
    covers: [path.ambiguous]
    workflow: |
      workflow W {
        input { cwd: path }
        policy { deny fs.read(path) if path.eq("../../ann/repo/key") }
        stage A { exec: fs.read(path: "key") }
      }
    inputs: {cwd: ~/repo}
    expect: *denied

  - name: a NUL, at which a tool may cut the path, is refused
    covers: [path.ambiguous]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: /repo/key, file: "/repo/key\0.txt"}
    expect: *denied

  - name: a relative input beside a relative base may start at either place
    covers: [path.ambiguous]
    workflow: *outside_secrets
    inputs: {cwd: repo, secrets: repo/secrets, file: secrets/key}
    expect: *denied

  - name: two slashes at the start are the root
    covers: [path.resolved]
    workflow: *outside_secrets
    inputs: {cwd: /repo, secrets: /keys, file: //keys/a}
    expect: *denied

  - name: a folder does not equal a file below it
    covers: [path.eq]
    workflow: *not_the_secret
    inputs: {secret: /keys/a, file: /keys}
    expect: *allowed

  - name: an absolute input beside a relative base is not ambiguous
    covers: [path.ambiguous]
    workflow: |
      workflow W {
        input { cwd: path vault: path }
        policy { deny fs.read(path) if vault.contains(path) }
        stage A { exec: fs.read(path: "/a") }
      }
    inputs: {cwd: repo, vault: /vault}
    expect: *allowed
