# The tools that come with the published runtimes, on real files and a loopback server.
definitions:
  - &done {output: {}}
  - &files |
    workflow W { input { cwd: path } stage A { prompt: "a" requires: fs.read, fs.write } }
  - &on_files
    workflow: *files
    inputs: &here {cwd: $FOLDER/work}
    bundled: {read_file: {}, write_file: {}, edit_file: {}}
    files: &poem {work/poem.txt: "one\ntwo\nthrée\ntwo\n"}
  - &in_shell
    workflow: |
      workflow W { input { cwd: path } stage A { prompt: "a" requires: os.shell } }
    inputs: *here
    bundled: {run_shell: {}}
    files: *poem
  - &gated |
    workflow W {
      policy { before browser.storage.read(key) requires user.confirm }
      stage A { exec: browser.storage.read(key: "k") }
    }
  - &shelf {peek: {capability: browser.storage.read, always: {}}}
  - &dialogs |
    workflow W { stage A { prompt: "a" requires: user.confirm, user.elicit } }
  - &fetching
    workflow: |
      workflow W { stage A { prompt: "a" requires: http.fetch } }
    bundled: {http_fetch: {}}

cases:
  # Files

  - name: a file is read whole, or by lines
    covers: [bundled.read, bundled.cwd]
    <<: *on_files
    model:
      A:
        - calls:
            - {tool: read_file, args: {path: poem.txt}}
            - {tool: read_file, args: {path: $FOLDER/work/poem.txt, offset: 1, limit: 2}}
            - {tool: read_file, args: {path: ../work/poem.txt, offset: 3, limit: 1}}
            - {tool: read_file, args: {path: poem.txt, offset: 9}}
        - *done
    expect:
      files: *poem
      requests:
        - tool_schemas: {read_file: {admits: [{path: a}, {path: a, offset: 1, limit: 2}], forbids: [{}, {path: a, limit: 1.5}]}}
        - results:
            - {path: $FOLDER/work/poem.txt, content: "one\ntwo\nthrée\ntwo", offset: 0, limit: 2000, lines_returned: 4, truncated: false}
            - {content: "two\nthrée", offset: 1, limit: 2, lines_returned: 2, truncated: true}
            - {path: $FOLDER/work/poem.txt, content: two, truncated: false}
            - {content: "", lines_returned: 0, truncated: false}

  - name: an absolute path needs no cwd
    covers: [bundled.read]
    <<: *on_files
    workflow: |
      workflow W { input { file: path } stage A { exec: fs.read(path: file) output: { truncated: bool } } }
    inputs: {file: $FOLDER/work/poem.txt}
    expect: {output: {truncated: false}}

  - name: a missing file, a folder and an impossible range are errors
    covers: [bundled.read]
    <<: *on_files
    model:
      A:
        - calls:
            - {tool: read_file, args: {path: other.txt}}
            - {tool: read_file, args: {path: .}}
            - {tool: read_file, args: {path: poem.txt, offset: -1}}
            - {tool: read_file, args: {path: poem.txt, limit: 0}}
        - *done
    expect: {each: {tool_call_failed: [{}, {}, {}, {}]}, requests: [{}, {results: [other.txt, directory, offset, limit]}]}

  - name: a deterministic stage reads a file
    covers: [bundled.read]
    <<: *on_files
    workflow: |
      workflow W { input { cwd: path } stage A { exec: fs.read(path: "poem.txt") output: { content: string truncated: bool path: path } } }
    expect: {output: {content: "one\ntwo\nthrée\ntwo", truncated: false, path: $FOLDER/work/poem.txt}}

  - name: a write makes its folders, and replaces what was there
    covers: [bundled.write, bundled.cwd]
    <<: *on_files
    model:
      A:
        - calls:
            - {tool: write_file, args: {path: new/deep/a.txt, content: "é\r\n "}}
            - {tool: write_file, args: {path: poem.txt, content: x}}
            - {tool: write_file, args: {path: empty.txt, content: ""}}
        - *done
    expect:
      files: {work/new/deep/a.txt: "é\r\n ", work/poem.txt: x, work/empty.txt: ""}
      requests:
        - {}
        - results:
            - {path: $FOLDER/work/new/deep/a.txt, bytes_written: 5, created: true}
            - {bytes_written: 1, created: false}
            - {bytes_written: 0, created: true}

  - name: a deterministic stage writes with the tool that needs no more arguments
    covers: [bundled.write, tools.choice]
    <<: *on_files
    workflow: |
      workflow W { input { cwd: path } stage A { exec: fs.write(path: "poem.txt", content: "x") output: { created: bool } } }
    expect: {output: {created: false}, files: {work/poem.txt: x}}

  - name: a deterministic stage takes a number from a bundled tool
    covers: [tools.derived-outputs]
    <<: *on_files
    workflow: |
      workflow W { input { cwd: path } stage A { exec: fs.write(path: "poem.txt", content: "x") output: { bytes_written: number } } }
    expect: {output: {bytes_written: 1}}

  - name: an edit replaces one place, or all of them
    covers: [bundled.edit]
    <<: *on_files
    model:
      A:
        - calls:
            - {tool: edit_file, args: {path: poem.txt, content: one, new_content: é}}
            - {tool: edit_file, args: {path: poem.txt, content: two, new_content: "2", replace_all: true}}
        - *done
    expect:
      files: {work/poem.txt: "é\n2\nthrée\n2\n"}
      requests: [{}, {results: [{occurrences_replaced: 1, bytes_written: 18}, {occurrences_replaced: 2, bytes_written: 14}]}]

  - name: an edit of text that is absent, empty or there twice changes nothing
    covers: [bundled.edit]
    <<: *on_files
    model:
      A:
        - calls:
            - {tool: edit_file, args: {path: poem.txt, content: two, new_content: x}}
            - {tool: edit_file, args: {path: poem.txt, content: four, new_content: x}}
            - {tool: edit_file, args: {path: poem.txt, content: four, new_content: x, replace_all: true}}
            - {tool: edit_file, args: {path: poem.txt, content: "", new_content: x, replace_all: true}}
            - {tool: edit_file, args: {path: other.txt, content: one, new_content: x}}
        - *done
    expect: {files: *poem, each: {tool_call_failed: [{}, {}, {}, {}, {}]}}

  - name: an edit keeps the line endings of the rest
    covers: [bundled.edit.rest]
    <<: *on_files
    files: {work/dos.txt: "one\r\ntwo\r\n"}
    model: {A: [{calls: [{tool: edit_file, args: {path: dos.txt, content: one, new_content: "1"}}]}, *done]}
    expect: {files: {work/dos.txt: "1\r\ntwo\r\n"}}

  - name: a link that leaves the allowed folder is denied, and one that stays in it is not
    covers: [bundled.links]
    <<: *on_files
    workflow: |
      workflow W {
        input { cwd: path }
        policy {
          deny fs.read(path) if not cwd.contains(path)
          deny fs.write(path) if not cwd.contains(path)
        }
        stage A { prompt: "a" requires: fs.read, fs.write }
      }
    files: &linked
      <<: *poem
      private/key: top-secret
      work/out: {link: private}
      work/key: {link: private/key}
      work/verse: {link: work/poem.txt}
    model:
      A:
        - calls:
            - {tool: read_file, args: {path: key}}
            - {tool: read_file, args: {path: $FOLDER/work/out/key}}
            - {tool: write_file, args: {path: out/new, content: x}}
            - &verse {tool: read_file, args: {path: verse}}
        - *done
    expect:
      calls: [*verse]
      files: {<<: *poem, private/key: top-secret}
      requests: [{}, {omits: [top-secret], results: [{path: $FOLDER/work/poem.txt}]}]

  - name: an allowed folder may itself be a link
    covers: [bundled.links]
    <<: *on_files
    workflow: |
      workflow W {
        input { cwd: path }
        policy { deny fs.read(path) if not cwd.contains(path) }
        stage A { exec: fs.read(path: "poem.txt") }
      }
    files: {<<: *poem, door: {link: work}}
    inputs: {cwd: $FOLDER/door}
    expect: {calls: [{tool: read_file}]}

  - name: a link to a denied file is that file
    covers: [bundled.links]
    <<: *on_files
    workflow: |
      workflow W {
        input { cwd: path key: path }
        policy { deny fs.read(path) if path.eq(key) }
        stage A { exec: fs.read(path: "$FOLDER/work/key") }
      }
    files: *linked
    inputs: {<<: *here, key: $FOLDER/private/key}
    expect: {error: PolicyDeniedError, calls: []}

  # The shell

  - name: a command gives its outputs and its exit code, from cwd
    covers: [bundled.shell, bundled.cwd]
    <<: *in_shell
    model:
      A:
        - calls:
            - {tool: run_shell, args: {command: pwd}}
            - {tool: run_shell, args: {command: "echo out; echo err >&2"}}
            - {tool: run_shell, args: {command: exit 3}}
            - {tool: run_shell, args: {command: "printf 'a\\377b'"}}
        - *done
    expect:
      requests:
        - {}
        - results:
            - {command: pwd, cwd: $FOLDER/work, stdout: "$FOLDER/work\n", exit_code: 0}
            - {stdout: "out\n", stderr: "err\n", timed_out: false, truncated: false}
            - {exit_code: 3, stdout: "", stderr: ""}
            - {stdout: "a\uFFFDb"}

  - name: a blank command is an error
    covers: [bundled.shell]
    <<: *in_shell
    model: {A: [{calls: [{tool: run_shell, args: {command: " "}}]}, *done]}
    expect: {each: {tool_call_failed: [{}]}}

  - name: a folder that does not exist is an error
    covers: [bundled.shell]
    <<: *in_shell
    inputs: {cwd: $FOLDER/nowhere}
    model: {A: [{calls: [{tool: run_shell, args: {command: pwd}}]}, *done]}
    expect: {each: {tool_call_failed: [{}]}}

  - name: long output is cut
    covers: [bundled.shell]
    <<: *in_shell
    model:
      A:
        - calls:
            - {tool: run_shell, args: {command: yes | head -c 300000}}
            - {tool: run_shell, args: {command: "yes | head -c 300000 >&2"}}
        - *done
    # Each line of two characters takes four bytes here, since it is JSON within JSON.
    expect: {requests: [{}, {results: [{truncated: true}, {truncated: true}], max_size: 810000}]}

  - name: output that just fits is whole, and both outputs share the limit
    covers: [bundled.shell]
    <<: *in_shell
    model:
      A:
        - calls:
            - {tool: run_shell, args: {command: yes | head -c 200000}}
            - {tool: run_shell, args: {command: "yes | head -c 150000; yes | head -c 150000 >&2"}}
        - *done
    expect: {requests: [{}, {results: [{truncated: false}, {truncated: true}], max_size: 810000}]}

  - name: a command is ended at its timeout, and zero is no timeout
    covers: [bundled.shell]
    <<: *in_shell
    model:
      A:
        - calls:
            - {tool: run_shell, args: {command: exec sleep 30, timeout: 0.05}}
            - {tool: run_shell, args: {command: sleep 0.05; echo awake, timeout: 0}}
        - *done
    expect: {requests: [{}, {results: [{timed_out: true, exit_code: null}, {timed_out: false, stdout: "awake\n"}]}]}

  - name: by default a command is ended after thirty seconds
    covers: [bundled.shell.time]
    <<: *in_shell
    skip_waits: 30.5
    model: {A: [{calls: [{tool: run_shell, args: {command: exec sleep 30}}]}, *done]}
    expect: &timed_out {requests: [{}, {results: [{timed_out: true}]}]}

  - name: by default a command has more than twenty seconds
    covers: [bundled.shell.time]
    <<: *in_shell
    skip_waits: 20
    model: {A: [{calls: [{tool: run_shell, args: {command: sleep 0.05; echo awake}}]}, *done]}
    expect: {requests: [{}, {results: [{timed_out: false}]}]}

  - name: no command has more than five minutes
    covers: [bundled.shell.time]
    <<: *in_shell
    skip_waits: 300.5
    model: {A: [{calls: [{tool: run_shell, args: {command: exec sleep 30, timeout: 9000}}]}, *done]}
    expect: *timed_out

  - name: a cancellation ends the command
    covers: [bundled.shell.cancel, cancel.reaches]
    <<: *in_shell
    workflow: |
      workflow W { input { cwd: path } stage A { exec: os.shell(command: "sleep 0.2; : > late") } }
    cancel: {after: run_started}
    expect: {cancelled: true, files: *poem}

  # The console. A result is what the user types.

  - name: only y and yes approve, at the first or second try
    covers: [bundled.confirm]
    workflow: *dialogs
    bundled:
      ask_user: {}
      confirm_user:
        results:
          - value: "y\n"
          - value: " YES \n"
          - value: "n\ny\n"
          - value: "No\ny\n"
          - value: "\ny\n"
          - value: "yesterday\n\ny\n"
    model: {A: [{calls: [&sure {tool: confirm_user, args: {message: Really sure?}}, *sure, *sure, *sure, *sure, *sure]}, *done]}
    expect:
      console: [Really sure?]
      requests: [{}, {results: ["true", "true", "false", "false", "true", "false"]}]

  - name: a no on the console stops the guarded call
    covers: [bundled.confirm]
    workflow: *gated
    tools: *shelf
    bundled: {confirm_user: {always: "n\n"}}
    expect: {error: PolicyDeniedError, calls: [{tool: confirm_user}], console: [browser.storage.read]}

  - name: without a console nothing is approved
    covers: [bundled.no-console]
    workflow: *gated
    tools: *shelf
    bundled: {confirm_user: {always: ""}}
    expect: {error: ToolInvocationError, calls: [{tool: confirm_user}]}

  - name: a question takes free text, or an option by its number or text
    covers: [bundled.ask]
    workflow: *dialogs
    bundled:
      confirm_user: {}
      ask_user:
        results: [{value: " an otter \n"}, {value: "\nheron\n"}, {value: "1\n"}, {value: "2\n"}, {value: "0\ncoot\n"}, {value: "3\n2\n"}, {value: "17\n"}]
    model:
      A:
        - calls:
            - &free {tool: ask_user, args: {question: Which animal?}}
            - *free
            - &choice {tool: ask_user, args: {question: Which bird?, options: [coot, grebe]}}
            - *choice
            - *choice
            - *choice
            - {tool: ask_user, args: {question: How many?, options: []}}
        - *done
    expect:
      console: [Which animal?, Which bird?, 1. coot, 2. grebe]
      each: {tool_call_completed: [{preview: an otter}, {preview: heron}, {preview: coot}, {preview: grebe}, {preview: coot}, {preview: grebe}, {preview: "17"}]}

  - name: a sole option is a choice too
    covers: [bundled.ask]
    workflow: *dialogs
    bundled: {confirm_user: {}, ask_user: {always: "1\n"}}
    model: {A: [{calls: [{tool: ask_user, args: {question: Which?, options: [grebe]}}]}, *done]}
    expect: {requests: [{}, {results: [grebe]}]}

  - name: the twelfth option is chosen by its number
    covers: [bundled.ask]
    workflow: *dialogs
    bundled: {confirm_user: {}, ask_user: {always: "12\n"}}
    model: {A: [{calls: [{tool: ask_user, args: {question: Which?, options: [a, b, c, d, e, f, g, h, i, j, k, last-word]}}]}, *done]}
    expect: {requests: [{}, {results: [last-word]}]}

  - name: two bad answers, no console or a blank question are errors
    covers: [bundled.ask]
    workflow: *dialogs
    bundled:
      confirm_user: {always: "y\n"}
      ask_user: {results: [{value: "\n\nlate\n"}, {value: "swan\n-1\n1\n"}, {value: ""}, {value: "yes\n"}]}
    model:
      A:
        - calls: [*free, *choice, *free, {tool: ask_user, args: {question: " "}}, {tool: confirm_user, args: {message: " "}}]
        - *done
    expect: {each: {tool_call_failed: [{}, {}, {}, {}, {}]}}

  # The UI host

  - name: a UI host gets the question and its options, and its answers go to the model
    covers: [bundled.ui-host]
    workflow: *dialogs
    bundled: {elicit: {results: [{value: grebe}, {value: an otter}]}, confirm: {always: false}}
    model:
      A:
        - calls: [&bird {tool: elicit, args: {question: Which bird?, options: [coot, grebe]}}]
        - calls: [&animal {tool: elicit, args: {question: Which animal?}}]
        - calls: [&really {tool: confirm, args: {message: Really sure?}}]
        - *done
    expect:
      calls: [*bird, *animal, *really]
      requests: [{tools: [confirm, elicit]}, {results: [grebe]}, {results: [an otter]}, {results: ["false"]}]

  - name: a yes of the UI host lets the guarded call through
    covers: [bundled.ui-host]
    workflow: *gated
    tools: *shelf
    bundled: {confirm: {always: true}}
    expect: {calls: [{tool: confirm, args_contain: {message: browser.storage.read}}, {tool: peek}]}

  - name: a no of the UI host stops the guarded call
    covers: [bundled.ui-host]
    workflow: *gated
    tools: *shelf
    bundled: {confirm: {always: false}}
    expect: {error: PolicyDeniedError, calls: [{tool: confirm}]}

  - name: a dialog that fails approves nothing
    covers: [bundled.ui-host]
    workflow: *gated
    tools: *shelf
    bundled: {confirm: {results: [{error: closed}]}}
    expect: {error: ToolInvocationError, calls: [{tool: confirm}]}

  - name: the caller's own tool takes the place of the UI host's
    covers: [bundled.ui-host]
    workflow: *dialogs
    tools: {ask: {capability: user.confirm}}
    bundled: {elicit: {}}
    model: {A: [*done]}
    expect: {requests: [{tools: [ask, elicit]}]}

  - name: a cancellation reaches a pending confirmation
    covers: [bundled.ui-host.cancel]
    workflow: |
      workflow W { stage A { exec: user.confirm(message: "m") } stage B { prompt: "b" } }
    bundled: {confirm: {always: true}}
    cancel: {after: run_started}
    expect: &reached {cancelled: true, interrupted: true}

  - name: a cancellation reaches a pending question
    covers: [bundled.ui-host.cancel]
    workflow: |
      workflow W { stage A { exec: user.elicit(question: "q") } stage B { prompt: "b" } }
    bundled: {elicit: {always: a}}
    cancel: {after: run_started}
    expect: *reached

  # HTTP

  - name: a request carries what it is given, and no cookie
    covers: [bundled.http.request]
    <<: *fetching
    pages: {/a: {}}
    model:
      A:
        - calls: [{tool: http_fetch, args: {url: $SERVER/a?q=1, method: GET, headers: {x-pond: mill}, body: ignored}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: POST, body: {n: [1]}}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: PUT, body: plain "text"}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: PATCH, headers: {Content-Type: application/merge-patch+json}, body: {}}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: HEAD, body: ignored}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: DELETE}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/a, method: POST, body: 0}}]
        - *done
    expect:
      http:
        - {method: GET, path: /a?q=1, body: "", headers: {x-pond: mill, cookie: null}}
        - {method: POST, body: '{"n":[1]}', headers: {content-type: application/json}}
        - {method: PUT, body: plain "text", headers: {content-type: text/plain;charset=UTF-8}}
        - {method: PATCH, body: "{}", headers: {content-type: application/merge-patch+json}}
        - {method: HEAD, body: ""}
        - {method: DELETE, body: "", headers: {content-type: null}}
        - {body: "0"}

  - name: a response is given as JSON, as text or as empty, whatever its status
    covers: [bundled.http.response]
    <<: *fetching
    pages:
      /json: {type: application/json; charset=utf-8, body: '{"n": [1]}'}
      /text: {body: "7"}
      /empty: {status: 201}
      /broken: {type: application/json, body: "{"}
      /down: {status: 503, body: later}
    model:
      A:
        - calls: [{tool: http_fetch, args: {url: $SERVER/json, method: GET}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/text, method: GET}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/empty, method: GET}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/broken, method: GET}}]
        - calls: [{tool: http_fetch, args: {url: $SERVER/down, method: POST}}]
        - *done
    expect:
      http: [{}, {}, {}, {}, {}]
      requests:
        - {}
        - results: [{ok: true, status: 200, statusText: OK, body: {kind: json, json: {n: [1]}}}]
        - results: [{headers: {content-type: text/plain}, body: {kind: text, text: "7"}}]
        - results: [{ok: true, status: 201, body: {kind: empty}}]
        - results: [{status: 200, body: {kind: empty}}]
        - results: [{ok: false, status: 503, body: {text: later}}]

  - name: a dropped connection fails the call
    covers: [bundled.http.response]
    <<: *fetching
    workflow: &one_fetch |
      workflow W { stage A { exec: http.fetch(url: "$SERVER/a", method: "POST") } stage B { prompt: "b" } }
    pages: {/a: {disconnect: true}}
    expect: {error: ToolInvocationError, http: [{}], error_mentions: [$SERVER/a]}

  - name: a cancellation reaches a request
    covers: [cancel.reaches]
    <<: *fetching
    workflow: *one_fetch
    cancel: {after: run_started}
    expect: *reached

  # Storage and code. A result is what the worker posts back, and no code is run.

  - name: the store gives the last value written, and tells false from none
    covers: [browser.storage.values]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage.read, browser.storage.write } }
    bundled: {storage_read: {}, storage_write: {}}
    model:
      A:
        - calls: [{tool: storage_write, args: {key: jar, value: 1}}]
        - calls: [{tool: storage_write, args: {key: jar, value: {n: [2]}}}]
        - calls: [{tool: storage_write, args: {key: tin, value: false}}]
        - calls: [{tool: storage_read, args: {key: jar}}]
        - calls: [{tool: storage_read, args: {key: tin}}]
        - calls: [{tool: storage_read, args: {key: box}}]
        - *done
    expect:
      requests:
        - {}
        - results: [{key: jar, written: true}]
        - {}
        - {}
        - results: [{key: jar, found: true, value: {n: [2]}}]
        - results: [{found: true, value: false}]
        - results: [{key: box, found: false, value: null}]

  - name: the store takes no value that is no JSON
    covers: [browser.storage.values]
    workflow: |
      workflow W { stage A { prompt: "a" requires: browser.storage.read, browser.storage.write } }
    options: {protocol: envelope}
    bundled: {storage_read: {}, storage_write: {}}
    model:
      A:
        - text: '{"kind": "tool_call", "tool": "storage_write", "args": {"key": "urn", "value": [1e999]}}'
        - calls: [{tool: storage_read, args: {key: urn}}]
        - *done
    expect: {requests: [{}, {}, {results: [{found: false}]}]}

  - name: the built-in tools are described in whole sentences
    covers: [prompt.whole-text]
    workflow: |
      workflow W { stage A { prompt: "a" requires: http.fetch, browser.storage.read, browser.storage.write } }
    options: {protocol: envelope}
    bundled: {storage_read: {}, storage_write: {}, http_fetch: {}}
    model: {A: [*done]}
    expect: {requests: [{omits: [NaN, undefined]}]}

  - name: a workflow does not see what another has stored
    covers: [browser.storage.scope]
    # It stores an output, since a known failure keeps each literal from being a `json` argument.
    earlier_workflow: &keeper |
      workflow Keeper {
        stage A { exec: browser.storage.read(key: "crock") output: { found: bool } }
        stage B { exec: browser.storage.write(key: "crock", value: A.found) }
      }
    workflow: |
      workflow Stranger { stage A { exec: browser.storage.read(key: "crock") output: { found: bool } } }
    bundled: &store {storage_read: {}, storage_write: {}}
    expect: {output: {found: false}}

  - name: a workflow sees what an earlier one of its name has stored
    covers: [browser.storage.scope]
    earlier_workflow: *keeper
    workflow: |
      workflow Keeper { stage A { exec: browser.storage.read(key: "crock") output: { found: bool } } }
    bundled: *store
    expect: {output: {found: true}}

  - name: a worker gets the code and its input, and its object is the result
    covers: [browser.run.result]
    workflow: &running |
      workflow W { input { v: json } stage A { exec: browser.js.run(code: "return input", input: v) output: { n: number } } }
    inputs: &given {v: {n: 1}}
    bundled: {js_run: {always: {n: 2}}}
    expect: {output: {n: 2}, calls: [{tool: js_run, args: {code: return input, input: {n: 1}}}]}

  - name: an error that a worker reports fails the call
    covers: [browser.run.result]
    workflow: *running
    inputs: *given
    bundled: {js_run: {always: {__error: thrown, n: 2}}}
    expect: &call_fails {error: ToolInvocationError}

  - name: a worker that crashes fails the call
    covers: [browser.run.result]
    workflow: *running
    inputs: *given
    bundled: {js_run: {results: [{error: crashed}]}}
    expect: *call_fails

  - name: a worker's number fails the call
    covers: [browser.run.result]
    workflow: *running
    inputs: *given
    bundled: {js_run: {always: 2}}
    expect: *call_fails

  - name: a worker's list fails the call
    covers: [browser.run.result]
    workflow: *running
    inputs: *given
    bundled: {js_run: {always: [2]}}
    expect: *call_fails

  - name: a worker's null fails the call
    covers: [browser.run.result]
    workflow: &ignoring |
      workflow W { input { v: json } stage A { exec: browser.js.run(code: "return input", input: v) } }
    inputs: *given
    bundled: {js_run: {always: null}}
    expect: *call_fails

  - name: a worker's object that is no JSON fails the call
    covers: [browser.run.result]
    workflow: *ignoring
    inputs: *given
    bundled: {js_run: {always: {n: {$set: [2]}}}}
    expect: *call_fails

  - name: a worker is ended at the agent's time limit
    covers: [bundled.code.limits]
    workflow: *running
    inputs: *given
    bundled: {js_run: {}}
    code_limits: {timeout_ms: 2000}
    skip_waits: 2
    expect: *call_fails

  - name: by default a worker is ended after thirty seconds
    covers: [bundled.code.limits]
    workflow: *running
    inputs: *given
    bundled: {js_run: {}}
    skip_waits: 30
    expect: *call_fails

  - name: by default a worker is not ended before
    covers: [bundled.code.limits]
    workflow: *running
    inputs: *given
    bundled: {js_run: {always: {n: 2}}}
    skip_waits: 29.9
    expect: {output: {n: 2}}

  - name: a cancellation ends the worker
    covers: [browser.run.fresh]
    workflow: *running
    inputs: *given
    bundled: {js_run: {always: {n: 2}}}
    cancel: {after: run_started}
    expect: *reached

  - name: the sandbox gets the approved code and its input
    covers: [browser.sandbox.result]
    workflow: &sandboxed |
      workflow W {
        input { v: json }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage Write { prompt: "w" output: { code: string } }
        stage Run { exec: browser.js.sandbox(code: Write.code, input: v) output: { n: number } }
        stage End { prompt: "e" input: Run.n }
      }
    inputs: *given
    bundled: &sandbox {confirm: {always: true}, js_sandbox: {always: {n: 4217}}}
    model: {Write: &short [{output: {code: return input}}], End: [*done]}
    expect:
      calls: [{tool: confirm}, {tool: js_sandbox, args: {code: return input, input: {n: 1}}}]
      requests: [{}, {mentions: ["4217"]}]

  - name: the sandbox gets the agent's limits, and code that just fits them
    covers: [bundled.code.limits]
    workflow: *sandboxed
    inputs: *given
    bundled: *sandbox
    code_limits: {timeout_ms: 70, max_code_bytes: 12, max_input_bytes: 80, max_output_bytes: 90}
    model: {Write: *short, End: [*done]}
    expect: {calls: [{tool: confirm}, {tool: js_sandbox}]}

  - name: code over the agent's own limit is refused before the approval
    covers: [bundled.code.limits, bundled.code.approval]
    workflow: *sandboxed
    inputs: *given
    bundled: *sandbox
    code_limits: {max_code_bytes: 11}
    model: {Write: *short}
    expect: {error: PolicyEvaluationError, calls: []}

  - name: a number is no code for the sandbox
    covers: [bundled.code.text]
    workflow: |
      workflow W {
        input { v: json code: string }
        policy { before browser.js.sandbox(code) requires user.confirm }
        stage Run { exec: browser.js.sandbox(code: code, input: v) }
      }
    inputs: {<<: *given, code: 7}
    bundled: {confirm: {always: true}, js_sandbox: {}}
    expect: {fails: true}

  - name: a cancellation reaches the sandbox
    covers: [browser.sandbox.cancel]
    workflow: *sandboxed
    inputs: *given
    bundled: *sandbox
    model: {Write: *short}
    cancel: {after: {kind: tool_call_started, tool: js_sandbox}}
    expect: *reached

  - name: code over the limit in bytes is refused before the approval
    covers: [bundled.code.approval]
    workflow: *sandboxed
    inputs: *given
    bundled: *sandbox
    # 65,856 bytes in 21,952 characters, in so few pieces that no repetition guard cuts them.
    model:
      Write:
        - stream:
            - '{"code": "'
            - times: 14
              text: "€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€\
                €€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€€"
            - '"}'
    expect: {error: PolicyEvaluationError, calls: []}
