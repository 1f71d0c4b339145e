# Every case here also checks the whole archive against the run that the harness saw: its digests,
# manifest, graph, summary and ledger, and that it holds no registered secret.
archive: {}
workflow: |
  workflow W {
    input { pond: string }
    policy {
      deny http.fetch(url) if url.contains("locked")
      before http.fetch(url) requires user.confirm
    }
    stage Find { prompt: "Count the otters." requires: user.elicit output: { shelf: string score: number again: bool } transition if again => Find transition else => Get }
    stage Get { exec: http.fetch(url: Find.shelf, method: "GET") output: { text: string } }
    stage Tell { prompt: "Tell the keeper." input: Get.text output: { said: string } }
  }
inputs: {pond: millpond}
tools: &tools
  ask: {capability: user.elicit, results: [{error: keeper-away}, {value: keeper-answer}]}
  approve: {capability: user.confirm, always: true}
  get: {capability: http.fetch, always: {text: fetched-text}}
options: {protocol: native}
model: &script
  Find:
    - calls: [&question {tool: ask, args: {question: own-question}}, *question]
    - text: not-json
    - output: {shelf: first-shelf, score: 1, again: true}
    - stream: [{text: own-reasoning, channel: reasoning}, '{"shelf": "open-shelf", ', '"score": 2.5, "again": false}']
  Tell: [{output: {said: last-word}}]

definitions:
  - &done [{output: {}}]
  - &private [millpond, otters, own-question, keeper-, not-json, first-shelf, open-shelf, own-reasoning, fetched-text, last-word, locked]
  - &vault {profile: replay, vault_passphrase: "cafe\u0301 au lait"}
  - &replays {ok: true, matched: true, semantic: passed, replayability: taped-replay, warns: false}
  - &one_stage
    workflow: |
      workflow W { stage A { prompt: "a" } }
    inputs: {}
    tools: {}
    model: {A: *done}
  - &bad {report: {ok: false}}
  - &warned {report: {ok: true, warns: true}}
  - &diverges {renew: vault, report: {matched: false}}
  - &locked {report: {ok: false, matched: false, semantic: failed}}
  - &marker {$redacted: {}}
  - &trial
    namespace: nemoir.autoresearch/v1
    kind: trial_finished
    payload: &payload
      trial_id: 1
      candidate_ref: candidate-2
      parent_ref: candidate-1
      verdict: accepted
      reason_code: accepted
      source_reason_code: faster
      mechanism_ref: mechanism-1
      selection_metrics: {speedup_pct: 2.5, delta_ns: 3, valid: true}
      confirmation_metrics: {noise_ok: true}
      artifact_refs: [artifact-1]

cases:
  - name: an audit archive holds the run and none of its text
    covers: [archive.holds-the-run, archive.redacted]
    expect:
      output: {said: last-word}
      hides: *private
      report: {ok: true, replayability: playback-only, warns: false}
      ledger:
        - {kind: run_started, sequence: 1}
        - {kind: model_completed, model_call_id: m-1, stage_visit_id: s-1, metadata: {response_bytes: 54}}
        - {kind: tool_call_started, tool_call_id: t-1, args: {question: {$redacted: {token: r-1, value_type: string, length: 12}}}, redacted_fields: [/args/question]}
        - {kind: tool_call_failed, tool_call_id: t-1, error: tool_failed, metadata: {error_type: ToolInvocationError}}
        - {kind: tool_call_started, args: {question: {$redacted: {token: r-2}}}}
        - {kind: tool_call_completed, tool_call_id: t-2, metadata: {result_status: ok, result_type: string}}
        - {kind: model_retry, model_call_id: m-1, metadata: {category: tool_call, max_retries: 32}}
        - {kind: model_completed, model_call_id: m-2, metadata: {response_bytes: 8}}
        - {kind: model_retry, model_call_id: m-2, metadata: {category: stage_output, max_retries: 3}}
        - kind: stage_completed
          output: {score: {$redacted: {value_type: number}}, again: {$redacted: {value_type: boolean}}}
          redacted_fields: [/output/again, /output/score, /output/shelf]
        - {kind: model_completed, model_call_id: m-4, stage_visit_id: s-2}
        - {kind: policy_checked, metadata: {policy_kind: deny, denied: false, policy_ref: p-1}}
        - {kind: policy_checked, metadata: {policy_ref: p-2, required_capabilities: [user.confirm]}}
        - {kind: tool_call_completed, tool_name: approve, metadata: {result_type: boolean}}
        - {kind: tool_call_started, tool_call_id: t-4, args: {method: GET}, redacted_fields: [/args/url]}
        - {kind: tool_call_completed, metadata: {result_type: object}}
        - {kind: run_completed, result: *marker, metadata: {step_count: 4}}

  - name: the agent's own setting records a run that a policy ends
    covers: [archive.holds-the-run, archive.redacted]
    archive:
      given_to: agent
      model: {name: otter-7b, api: responses, temperature: 0.5, max_tokens: 77, api_key: locked-key, api_base: locked-host}
    tools: {<<: *tools, ask: {capability: user.elicit}}
    model: &denied {Find: [{output: {shelf: locked-shelf, score: 1, again: false}}]}
    expect:
      error: PolicyDeniedError
      hides: *private
      documents: {manifest.json: {provenance: {model: {name: otter-7b, api_mode: responses, sampling: {temperature: 0.5, max_tokens: 77}}}}}
      ledger:
        - {kind: policy_checked, metadata: {denied: true}}
        - {kind: policy_denied, error: policy_denied, metadata: {policy_ref: p-1}}
        - {kind: run_failed, error: run_failed, metadata: {error_type: PolicyDeniedError}}

  - name: only approved numbers and bools are public
    covers: [archive.redacted]
    <<: *one_stage
    archive: {approved_metrics: [A.small, A.large, A.whole, A.zero, A.count, A.ok, A.note, B.other]}
    workflow: |
      workflow W { stage A { prompt: "a" output: { small: number large: number whole: number zero: number count: number ok: bool note: string other: number tags: string[] none: string? } } }
    model: {A: [{output: {small: -1.5e-7, large: 0.00125, whole: 120.0, zero: -0.0, count: 3, ok: false, note: own-note, other: 7, tags: [own-tag]}}]}
    expect:
      hides: [own-note, own-tag]
      ledger:
        - output:
            {small: -1.5e-7, large: 0.00125, whole: 120, zero: 0, count: 3, ok: false, other: *marker, tags: {$redacted: {value_type: array, length: 1}}, none: {$redacted: {value_type: "null"}}}

  - name: the arguments of storage, requests and dialogs are not public
    covers: [archive.redacted]
    <<: *one_stage
    workflow: |
      workflow W {
        input { v: json }
        stage A { exec: browser.storage.write(key: "own-key", value: v) }
        stage B { exec: http.fetch(url: "mock:own-url", method: "own-method", headers: v, body: v) }
        stage C { exec: user.confirm(message: "own-message") }
        stage D { exec: browser.js.run(code: "own-code", input: v) }
      }
    inputs: {v: {deep: [own-value]}}
    tools:
      store: {capability: browser.storage.write, always: null}
      get: {capability: http.fetch, params: {token: string?}, always: 7}
      approve: {capability: user.confirm, always: [own-result]}
      compute: {capability: browser.js.run, always: {}}
    model: {}
    expect:
      hides: [own-]
      ledger:
        - {args: {key: *marker, value: *marker}}
        - {metadata: {result_type: "null"}}
        - {args: {headers: *marker, body: *marker}, redacted_fields: [/args/body, /args/headers, /args/method, /args/url]}
        - {metadata: {result_type: number}}
        - {metadata: {result_type: array}}

  - name: a path is public only under a safe alias, and a command never
    covers: [archive.redacted]
    <<: *one_stage
    archive: &aliased {path_aliases: {$repo: /srv/repo, $keys: /srv/repo/keys}, safe_path_aliases: [$repo]}
    workflow: &with_paths |
      workflow W { stage A { prompt: "a" requires: fs.read, fs.write, os.shell output: { file: path } } }
    tools: &file_tools
      read: {capability: fs.read, params: {note: string?}, always: own-content}
      write: {capability: fs.write, always: {}}
      shell: {capability: os.shell, always: {stdout: own-output}}
    model: &on_paths
      A:
        - calls:
            - {tool: read, args: {path: /srv/repo/src/a.py, note: own-note}}
            - {tool: read, args: {path: /srv/repo/keys/own-key}}
            - {tool: write, args: {path: /srv/own-place, content: own-text}}
            - {tool: read, args: {path: /srv/own-place}}
            - {tool: read, args: {path: /srv/repo/../own-way-out}}
            - {tool: shell, args: {command: own-command}}
        - output: {file: own-file}
    expect:
      hides: [own-, /srv]
      ledger:
        - {args: {path: $repo/src/a.py, root_class: $repo}, redacted_fields: [/args/note]}
        - {args: {path_ref: path-1, root_class: $keys}}
        - {args: {path_ref: path-2, content: *marker}, redacted_fields: [/args/content]}
        - {args: {path_ref: path-2}}
        - {args: {path_ref: path-3}}
        - {capability: os.shell, redacted_fields: [/args/command]}

  - name: a secret in the workflow's own name stops the archive
    covers: [archive.secrets]
    <<: *one_stage
    archive: {secrets: [Hunter2Hunter2]}
    workflow: |
      workflow Hunter2Hunter2 { stage A { prompt: "a" } }
    expect: &refused {error: TraceError, unrecorded: true}

  - name: the calls of a tool that is named by a secret are left out
    covers: [archive.secrets]
    <<: *one_stage
    archive: {secrets: ["", Hunter2Hunter2, pin42]}
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    tools: {Hunter2Hunter2: &asking {capability: user.elicit, always: a}, pin42: *asking, sk-own-0123456789abcdef: *asking, plain: *asking}
    model:
      A:
        - calls: [{<<: *question, tool: Hunter2Hunter2}, {<<: *question, tool: pin42}, {<<: *question, tool: sk-own-0123456789abcdef}, {<<: *question, tool: plain}]
        - output: {}
    expect: {hides: [sk-own-0123456789abcdef], ledger: [{kind: tool_call_started, tool_name: plain}]}

  # The vault

  - name: a vault holds the run and replays, and no changed copy does
    covers: [archive.vault, archive.replays, archive.changed, archive.secrets]
    archive: *vault
    expect:
      hides: *private
      vault_hides: [own-reasoning]
      report: {<<: *replays, steps: 4, status: complete}
      documents: {private/vault.meta.json: {kdf: {iterations: 600000}}}
      vault:
        - {record_id: v-1, record_type: run_inputs, payload: {pond: millpond}}
        - {record_type: model_request, model_call_id: m-1, stage_visit_id: s-1, payload: {tools: [{function: {name: ask}}]}}
        - {record_type: model_response, model_call_id: m-1, payload: {tool_calls: [&asked {name: ask, arguments: {question: own-question}}, *asked]}}
        - {record_type: tool_result, tool_call_id: t-1, payload: {capability: user.elicit, args: {question: own-question}, error: {code: tool_invocation}}}
        - {record_type: tool_result, tool_call_id: t-2, payload: {tool_name: ask, args: {question: own-question}, result: keeper-answer}}
        - {record_type: model_response, payload: {content: not-json}}
        - {record_type: stage_snapshot, stage_visit_id: s-1, payload: {stage_id: Find, output: {shelf: first-shelf}}}
        - {record_type: transition_evaluation, stage_visit_id: s-2, payload: {candidates: [{to: Find, priority: 0, matched: false}, {to: Get, priority: 1, matched: true}]}}
        - {record_type: policy_evaluation, stage_visit_id: s-3, payload: {policy_ref: p-1, outcome: allowed, bound: {url: open-shelf}}}
        - {record_type: policy_evaluation, payload: {policy_ref: p-2, outcome: allowed}}
        - {record_type: full_workflow_ir}
      changed:
        - {entry: &sealed private/vault.enc, text: other bytes than were sealed, <<: *locked}
        - {entry: *sealed, drop: true, report: {ok: false, matched: false}}
        - {entry: &meta private/vault.meta.json, set: {kdf/iterations: 1}, <<: *locked}
        - {entry: *meta, set: {format: other}, <<: *locked}
        - {entry: *meta, set: {codec: other}, <<: *locked}
        - {entry: *meta, set: {passphrase/normalization: NFD}, <<: *locked}
        - {entry: *meta, set: {passphrase/encoding: UTF-16}, <<: *locked}
        - {entry: *meta, set: {kdf/name: other}, <<: *locked}
        - {entry: *meta, set: {kdf/derived_key_bits: 128}, <<: *locked}
        - {entry: *meta, set: {kdf/salt_base64url: AAAA}, <<: *locked}
        - {entry: *meta, set: {cipher/name: other}, <<: *locked}
        - {entry: *meta, set: {cipher/tag_length_bits: 32}, <<: *locked}
        - {entry: *meta, set: {cipher/tag_placement: other}, <<: *locked}
        - {entry: *meta, set: {cipher/nonce_base64url: AAAAAAAAAAAAAAAA}, <<: *locked}
        - {entry: *meta, set: {plaintext/compression: gzip}, <<: *locked}
        - {entry: *meta, set: {aad/format: other}, <<: *locked}
        - {entry: *meta, set: {aad/trace_id: other}, <<: *locked}
        - {entry: *meta, remove: [aad/ir_sha256], <<: *locked}
        - {entry: *meta, remove: [kdf], <<: *locked}
        - {entry: *meta, remove: [cipher], <<: *locked}
        - {entry: *meta, remove: [passphrase], <<: *locked}
        - {entry: *meta, remove: [plaintext], <<: *locked}
        - {entry: *meta, remove: [aad], <<: *locked}
        - {entry: *meta, set: {aad/events_sha256: other}, <<: *locked}
        - {entry: *meta, text: "[]", <<: *locked}
        - {entry: *meta, text: "{", <<: *locked}
        - {container: deflated, <<: *locked}
        # The vault is bound to the public entries.
        - {where: {kind: policy_checked}, set: {metadata/denied: true}, <<: *locked}
        - {entry: &manifest manifest.json, set: {status: failed}, <<: *locked}
        - {entry: &graph public/workflow.graph.json, set: {entry: Get}, <<: *locked}
        - {entry: *manifest, set: {capture/vault_present: false, capture/profile: audit}, report: {ok: false}}
        - {entry: *manifest, set: {capture/profile: publication}, renew: vault, <<: *locked}
        # One who has the passphrase changes the record, and the replay tells.
        - {renew: vault, report: *replays}
        - {where: {kind: policy_checked}, set: {metadata/denied: true}, <<: *diverges}
        - {where: {kind: transition_selected}, set: {transition_to: Get}, <<: *diverges}
        - {where: {kind: tool_call_started}, set: {capability: user.confirm}, <<: *diverges}
        - {where: {kind: stage_started}, set: {stage_id: Tell}, <<: *diverges}
        - {where: {kind: run_completed}, drop: true, <<: *diverges}
        - {entry: *manifest, set: {status: failed}, <<: *diverges}
        - {entry: *sealed, where: {payload: {content: '{"said":"last-word"}'}}, set: {payload/content: '{"said":"other"}'}, <<: *diverges}
        - {entry: *sealed, where: {payload: {result: {text: fetched-text}}}, set: {payload/result/text: other}, <<: *diverges}
        - {entry: *sealed, where: {payload: {result: true}}, set: {payload/result: false}, <<: *diverges}
        - {entry: *sealed, where: {payload: {result: true}}, set: {payload/result: *marker}, <<: *diverges}
        - {entry: *sealed, where: {record_type: policy_evaluation}, set: {payload/outcome: denied}, <<: *diverges}
        - {entry: *sealed, where: &snapshot {record_type: stage_snapshot}, set: {payload/output/score: 9}, <<: *diverges}
        - {entry: *sealed, where: *snapshot, set: {payload/output/more: 9}, <<: *diverges}
        - {entry: *sealed, where: *snapshot, set: {payload/output/score: *marker}, renew: vault, report: {matched: true}}
        - {entry: *sealed, where: {record_type: model_response}, drop: true, <<: *diverges}
        - {entry: *sealed, where: {record_type: run_inputs}, drop: true, <<: *diverges}
        - {entry: *sealed, where: &workflow {record_type: full_workflow_ir}, drop: true, <<: *diverges}
        - {entry: *sealed, where: *workflow, set: {payload/manifest: 7}, <<: *diverges}
        - {entry: *sealed, where: {record_type: tool_result}, drop: true, renew: vault, <<: *locked}
        - {entry: *sealed, where: {record_type: transition_evaluation}, drop: true, renew: vault, <<: *locked}
        - {where: {kind: model_completed}, set: {model_call_id: m-99}, renew: vault, <<: *locked}
        - {entry: *sealed, set: {record_type: other}, renew: vault, report: {semantic: failed, matched: false}}
        - {entry: *sealed, set: {record_id: x}, renew: vault, report: {semantic: failed, matched: false}}
        - {entry: *sealed, text: "{", renew: vault, <<: *locked}
        - {entry: *sealed, text: "1", renew: vault, report: {semantic: failed, matched: false}}
        - {entry: *sealed, where: {record_type: run_inputs}, set: {payload: 7}, <<: *diverges}
        - {entry: *sealed, where: *workflow, remove: [payload/manifest/stages], <<: *diverges}
        - {entry: *sealed, where: *workflow, set: {payload/manifest/stages/0/transitions/0/guard/kind: x}, <<: *diverges}
        - {entry: *sealed, where: {record_type: model_response, stage_visit_id: s-4}, drop: true, <<: *diverges}
        - {passphrase: "caf\u00e9 au lait", report: *replays}
        - {passphrase: another, <<: *locked}

  - name: a vault holds no secret or credential, and the run replays without them
    covers: [archive.secrets, archive.replays]
    archive: {<<: *vault, secrets: [correct-horse-battery, pin42], vault_capture: {include_reasoning: true}}
    workflow: |
      workflow W {
        input { key: string v: json }
        policy { deny browser.storage.read(key) if key.starts_with("Bearer") or not key.contains("horse") }
        stage A { exec: browser.storage.read(key: key) output: { text: string tags: string[] } }
        stage B { prompt: "b" input: A.text output: { n: number } transition if n > 9 or (n * 2 > 3 and not n < 1) => C transition else => B }
        stage C { exec: http.fetch(url: "mock:a", method: "POST", headers: v) }
      }
    inputs: {key: the correct-horse-battery key, v: {Cookie: own-crumb}}
    tools:
      peek:
        capability: browser.storage.read
        always: {text: "pin42.", tags: [plain, "Bearer own-bearer"], headers: {x: own-header}, Authorization: own-basic, api_key: own-key, cookie: own-cookie}
      post:
        capability: http.fetch
        always:
          provider: sk-own-0123456789abcdef
          forge: ghp_own0123456789
          cloud: AKIAOWN0123456789ABC
          link: "mock://user:own-password@pond"
          query: "mock:pond?token=own-token"
          pem: "-----BEGIN own- PRIVATE KEY"
          home: see /home/own-user
    model: {B: [{stream: [{text: kept-reasoning, channel: reasoning}, '{"n": 2}']}]}
    expect:
      vault_hides: [own-, own0, OWN0, "pin42."]
      report: *replays
      vault: [{record_type: model_response, payload: {reasoning: kept-reasoning}}]

  - name: a vault holds any text, no unknown path, and no secret however many there are
    covers: [archive.vault, archive.secrets]
    archive: {<<: [*vault, *aliased], secrets: [correct-horse-battery]}
    workflow: |
      workflow W {
        input { v: json }
        stage A { prompt: "a" output: { note: string? } }
        stage B { prompt: "b" input: A.note }
        stage C { exec: browser.storage.read(key: "k") }
        stage D { exec: browser.storage.read(key: "k") }
        stage E { exec: browser.storage.read(key: "k") }
      }
    inputs:
      v: &odd {text: "\b\t\n\f\r\x01\"\\é😀", "\uFF21": 1, "😀": 2, é: [1.0e-7, 0.5, null]}
    tools:
      peek:
        capability: browser.storage.read
        results:
          - value: {places: [/srv/repo/a, /srv/repo/keys/own-key, /srv/own-place, /srv/own-place, /srv/repository/own-file]}
          - value: {many: [&secret correct-horse-battery, *secret, *secret, *secret, *secret, *secret, *secret, *secret, *secret, *secret]}
          - value: {many: [&token Bearer own-token, *token, *token, *token, *token, *token, *token, *token, *token, *token]}
    model: {A: *done}
    expect:
      vault_hides: [own-]
      vault: [{payload: {v: *odd}}, {payload: {result: {places: [$repo/a, path-1, path-2, path-2, path-3]}}}]
      report: {ok: true, steps: 4}

  - name: a refused approval replays as a failed run
    covers: [archive.replays, archive.vault]
    archive: *vault
    workflow: |
      workflow W {
        policy { deny user.elicit(question) if question.eq("locked") before http.fetch(url) requires user.confirm }
        stage A { prompt: "a" requires: user.elicit output: { tags: string[] note: string? } }
        stage B { exec: http.fetch(url: "mock:a", method: "GET") }
      }
    inputs: {}
    tools:
      ask: {capability: user.elicit, params: {tries: number, loud: bool}, always: a}
      approve: {capability: user.confirm, always: false}
      get: {capability: http.fetch}
    model:
      A:
        - calls:
            - {tool: ask, args: &open {question: open, tries: 2, loud: true}}
            - {tool: ask, args: {<<: *open, question: locked}}
        - output: {tags: [a, b]}
    expect:
      error: PolicyDeniedError
      report: {<<: *replays, steps: 1, status: failed}
      vault: [{payload: {policy_ref: p-1, outcome: allowed}}, {payload: {policy_ref: p-1, outcome: denied}}, {payload: {policy_ref: p-2, outcome: denied}}]
      changed:
        - {entry: *manifest, set: {status: complete}, <<: *diverges}
        - {entry: *sealed, where: *snapshot, set: {payload/output/tags: [a]}, <<: *diverges}
        - {entry: *sealed, where: *snapshot, set: {payload/output/tags: [a, c]}, <<: *diverges}

  - name: a call with a list among its arguments replays
    covers: [archive.replays]
    archive: *vault
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    inputs: {}
    tools: {ask: {capability: user.elicit, params: {options: "string[]"}, always: a}}
    model: {A: [{calls: [{tool: ask, args: {question: q, options: [a]}}]}, {output: {}}]}
    expect: {report: {matched: true}}

  - name: a vault holds paths by alias or by number
    covers: [archive.secrets, archive.replays]
    archive: {<<: [*vault, *aliased]}
    workflow: *with_paths
    inputs: {}
    tools: *file_tools
    model: *on_paths
    expect:
      report: *replays
      vault:
        - {record_type: tool_result, payload: {args: {path: $repo/src/a.py}}}
        - {record_type: tool_result, payload: {args: {path: path-1}}}
        - {record_type: tool_result, payload: {args: {path: path-2, content: own-text}}}
        - {record_type: tool_result, payload: {result: {stdout: own-output}}}

  - name: a cancelled run is recorded as far as it is asked for, and does not replay
    covers: [archive.holds-the-run, archive.vault]
    archive:
      <<: *vault
      vault_capture: {include_model_messages: false, include_tool_results: false, include_stage_snapshots: false, include_transition_policy: false, include_ir: false}
    tools: {<<: *tools, ask: {capability: user.elicit, results: [{error: keeper-away}, {value: keeper-answer}]}}
    model: {<<: *script, Tell: [{error: aborted}]}
    cancel: {after: {kind: stage_started, stage: Tell}}
    expect:
      cancelled: true
      vault_hides: [otters, keeper-, -shelf, fetched-text, candidates]
      report: {matched: false}

  - name: a run that is cancelled at once does not replay
    covers: [archive.holds-the-run, archive.changed]
    <<: *one_stage
    archive: *vault
    model: {A: [{error: aborted}]}
    cancel: {after: run_started}
    expect: {cancelled: true, report: {ok: true, matched: false, steps: 0}}

  # Verification

  - name: an audit archive with any part changed or malformed fails verification
    covers: [archive.changed]
    expect:
      changed:
        - {report: {ok: true, warns: false}}
        - {where: {kind: policy_checked}, set: {metadata/policy_ref: p-2}, renew: nothing, report: &broken {ok: false, integrity: failed, replayability: none}}
        - {entry: *manifest, set: {status: failed}, renew: nothing, report: *broken}
        - {entry: *graph, set: {entry: Tell}, renew: nothing, report: *broken}
        - {entry: &summary public/summary.json, drop: true, renew: nothing, report: *broken}
        - {entry: &index integrity.json, set: {entries/0/sha256: &zero "sha256:0000000000000000000000000000000000000000000000000000000000000000"}, report: *broken}
        - {entry: *index, set: {content_identity: *zero}, report: *broken}
        - {entry: *index, set: {entries/0/uncompressed_bytes: 1}, report: *broken}
        - {entry: *index, set: {entries/0/uncompressed_bytes: -1}, report: *broken}
        - {entry: *index, set: {entries/0/sha256: x}, report: *broken}
        - {entry: *index, set: {entries/0/path: 1}, report: *broken}
        - {entry: *index, set: {entries/0/path: public/summary.json}, report: *broken}
        - {entry: *index, set: {entries/0: 1}, report: *broken}
        - {entry: *index, set: {entries: 1}, report: *broken}
        - {entry: *index, remove: [entries/0], report: *broken}
        - {entry: *index, text: "{", report: *broken}
        - {entry: *index, drop: true, report: *broken}
        - {entry: *graph, drop: true, <<: *bad}
        - {entry: notes.txt, text: more, <<: *bad}
        - {container: comment, <<: *bad}
        - {container: unsorted, <<: *bad}
        - {container: stored, <<: *bad}
        - {container: no-zip, <<: *bad}
        - {entry: *graph, padding: 10, report: {ok: true}}
        - {entry: *graph, padding: 2000000, <<: *bad}
        - {entry: *manifest, prefix: '"st\u0061tus" : "failed",', <<: *bad}
        - {entry: *graph, set: {more: [&unsafe 9007199254740992]}, <<: *bad}
        - {entry: *summary, set: {more: *unsafe}, <<: *bad}
        - {entry: *index, set: {more: *unsafe}, <<: *bad}
        - {entry: *graph, set: {more: [9007199254740991, -9007199254740991]}, report: {ok: true}}
        - {passphrase: for no vault, report: {ok: false, matched: false}}
        - {entry: ../notes.txt, text: more, <<: *bad}
        - {entry: *meta, text: "{}", <<: *bad}
        - {entry: *manifest, text: "{", <<: *bad}
        - {entry: *manifest, text: "[]", <<: *bad}
        - {entry: *manifest, set: {format: nemoir.trace/9}, report: &malformed {ok: false, integrity: passed, structural: failed}}
        - {entry: *manifest, set: {trace_id: x}, report: *malformed}
        - {entry: *manifest, set: {status: x}, report: *malformed}
        - {entry: *manifest, set: {capture: 1}, report: *malformed}
        - {entry: *manifest, set: {capture/profile: x}, report: *malformed}
        - {entry: *manifest, set: {capture/profile: replay}, <<: *bad}
        - {entry: *manifest, set: {capture/vault_present: true}, <<: *bad}
        - {entry: *manifest, set: {workflow: 1}, report: *malformed}
        - {entry: *manifest, set: {viewer/n: *unsafe}, <<: *bad}
        - {entry: *manifest, remove: [workflow/entry], report: *malformed}
        - {entry: *manifest, remove: [provenance], report: *malformed}
        - {entry: *manifest, set: {more: 1}, <<: *warned}
        - {entry: *graph, text: "{", <<: *bad}
        - {entry: *graph, text: "[]", <<: *bad}
        - {entry: *graph, set: {format: x}, report: *malformed}
        - {entry: *graph, set: {nodes: 1}, report: *malformed}
        - {entry: *graph, remove: [policies], report: *malformed}
        - {entry: *graph, remove: [nodes/0], report: &doubtful {ok: true, structural: passed-with-warnings}}
        - {entry: *graph, remove: [transitions/0], report: *doubtful}
        - {entry: *summary, set: {event_count: 1}, <<: *warned}
        - {entry: *summary, set: {stage_visit_count: 1}, <<: *warned}
        - {entry: *summary, set: {counts_by_kind/run_started: 2}, <<: *warned}
        - {entry: *summary, set: {events_sha256: *zero}, <<: *warned}
        - {text: "{", <<: *bad}
        - {text: "1", <<: *bad}
        - {set: {more: 1}, <<: *warned}
        - {set: {kind: x}, report: *malformed}
        - {set: {run_id: x}, report: *malformed}
        - {set: {run_id: "00000000000000000000000000000000"}, report: *malformed}
        - {set: {timestamp: x}, report: *malformed}
        - {set: {sequence: 0}, report: *malformed}
        - {remove: [sequence], report: *malformed}
        - {set: {redacted_fields: [/b, /a]}, report: *malformed}
        - {set: {metadata: 1}, report: *malformed}
        - {set: {metadata/n: *unsafe}, <<: *bad}
        - {set: {stage_id: ""}, report: *malformed}
        - {set: {stage_visit_id: x}, report: *malformed}
        - {set: {anchor_sequence: 0}, report: *malformed}
        - {set: {channel: x}, report: *malformed}
        - {set: {text: in the clear}, report: *malformed}
        - {set: {result: in the clear}, report: *malformed}
        - {set: {error: In the clear}, report: *malformed}
        - {set: {args: 1}, report: *malformed}
        - {set: {output: 1}, report: *malformed}
        - {set: {transition_to: ""}, report: *malformed}
        - {set: {capability: ""}, report: *malformed}
        - {set: {tool_name: a b}, report: *malformed}
        - {set: {kind: annotation}, report: *malformed}
        - {set: {annotation: {}}, report: *malformed}
        - {set: {annotation: {namespace: "", kind: k, payload: *marker}}, report: *malformed}
        - {set: {annotation: {namespace: n, kind: "", payload: *marker}}, report: *malformed}
        - {set: {annotation: {namespace: n, kind: k, payload: {in: the clear}}}, report: *malformed}
        - {set: {annotation: {<<: *trial, payload: {}}}, report: *malformed}
        - {where: {kind: stage_started}, remove: [stage_visit_id], report: *malformed}
        - {where: {kind: stage_started}, set: {stage_visit_id: x}, report: *malformed}
        - {where: {kind: stage_started}, set: {stage_id: ""}, report: *malformed}
        - {where: {kind: model_completed}, set: {model_call_id: x}, report: *malformed}
        - {where: {kind: tool_call_started}, set: {tool_call_id: x}, report: *malformed}

  # Settings

  - name: a vault without a passphrase is refused
    covers: [archive.settings]
    <<: *one_stage
    model: {}
    archive: {profile: replay}
    expect: *refused

  - name: a passphrase without a vault is refused
    covers: [archive.settings]
    <<: *one_stage
    model: {}
    archive: {vault_passphrase: unused}
    expect: *refused

  - name: an unknown profile is refused
    covers: [archive.settings]
    <<: *one_stage
    model: {}
    archive: {profile: full}
    expect: *refused

  - name: an alias without its dollar sign is refused
    covers: [archive.settings]
    <<: *one_stage
    model: {}
    archive: {path_aliases: {repo: /srv/repo}}
    expect: *refused

  - name: a vault over its limit is refused
    covers: [archive.settings]
    <<: *one_stage
    archive: {<<: *vault, vault_capture: {max_vault_bytes: 10}}
    expect: *refused

  # Annotations

  - name: annotations are kept, masked or dropped by their form
    covers: [archive.annotations]
    <<: *one_stage
    workflow: |
      workflow W {
        stage A { prompt: "p" } stage B { prompt: "p" } stage C { prompt: "p" } stage D { prompt: "p" }
        stage E { prompt: "p" } stage F { prompt: "p" } stage G { prompt: "p" } stage H { prompt: "p" }
        stage I { prompt: "p" } stage J { prompt: "p" } stage K { prompt: "p" } stage L { prompt: "p" }
        stage M { prompt: "p" } stage N { prompt: "p" } stage O { prompt: "p" } stage P { prompt: "p" }
        stage Q { prompt: "p" } stage R { prompt: "p" } stage S { prompt: "p" } stage T { prompt: "p" }
        stage U { prompt: "p" } stage V { prompt: "p" } stage X { prompt: "p" } stage Y { prompt: "p" }
      }
    model:
      {A: *done, B: *done, C: *done, D: *done, E: *done, F: *done, G: *done, H: *done,
       I: *done, J: *done, K: *done, L: *done, M: *done, N: *done, O: *done, P: *done,
       Q: *done, R: *done, S: *done, T: *done, U: *done, V: *done, X: *done, Y: *done}
    archive:
      annotations:
        A: *trial
        B: {namespace: own/v1, kind: note, payload: {text: own-note}}
        C: {namespace: own/v1, payload: {}}
        D: {<<: *trial, payload: 7}
        E: {<<: *trial, payload: {trial_id: 1}}
        F: {<<: *trial, payload: {<<: *payload, prose: own-note}}
        G: {<<: *trial, payload: {<<: *payload, trial_id: 0}}
        H: {<<: *trial, payload: {<<: *payload, candidate_ref: own-note}}
        I: {<<: *trial, payload: {<<: *payload, parent_ref: own-note}}
        J: {<<: *trial, payload: {<<: *payload, verdict: own-note}}
        K: {<<: *trial, payload: {<<: *payload, reason_code: own-note}}
        L: {<<: *trial, payload: {<<: *payload, source_reason_code: An own-note}}
        M: {<<: *trial, payload: {<<: *payload, mechanism_ref: own-note}}
        N: {<<: *trial, payload: {<<: *payload, mechanism_id: own-note}}
        O: {<<: *trial, payload: {<<: *payload, candidate_digest: *zero}}
        P: {<<: *trial, payload: {<<: *payload, parent_digest: *zero}}
        Q: {<<: *trial, payload: {<<: *payload, artifact_refs: [own-note]}}
        R: {<<: *trial, payload: {<<: *payload, artifact_refs: [artifact-1, artifact-1]}}
        S: {<<: *trial, payload: {<<: *payload, artifact_refs: own-note}}
        T: {<<: *trial, payload: {<<: *payload, selection_metrics: {own-note: 1}}}
        U: {<<: *trial, payload: {<<: *payload, selection_metrics: {delta_ns: own-note}}}
        V: {<<: *trial, payload: {<<: *payload, selection_metrics: {valid: own-note}}}
        Y: {<<: *trial, payload: {<<: *payload, selection_metrics: {delta_ns: 1.0e+16}}}
        X: {<<: *trial, payload: {<<: *payload, confirmation_metrics: own-note}}
    expect:
      hides: [own-note]
      documents: {public/summary.json: {annotations_dropped: 22, counts_by_kind: {annotation: 2}}}
      ledger:
        - {kind: annotation, stage_id: A, stage_visit_id: s-1, anchor_sequence: 4, annotation: *trial}
        - {kind: annotation, annotation: {namespace: own/v1, kind: note, payload: *marker}, redacted_fields: [/annotation/payload]}
