# Every case here also checks the whole archive against the run that the harness saw: its digests,
# manifest, graph, summary and ledger, and that it holds no registered secret.
# A vault's key takes long to derive, so the cases with a vault run in one mode.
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
  - &replays {ok: true, matched: true, semantic: passed, replayability: taped-replay, warnings: 0}
  - &one_stage
    workflow: |
      workflow W { stage A { prompt: "a" } }
    inputs: {}
    tools: {}
    model: {A: *done}
  - &sealed private/vault.enc
  - &snapshot {record_type: stage_snapshot}
  - &diverges {renew: vault, report: {matched: false}}
  - &marker {$redacted: {}}
  - &trial
    namespace: nemoir.autoresearch/v1
    kind: trial_finished
    payload: {trial_id: 1, candidate_ref: candidate-2, verdict: accepted, reason_code: accepted, selection_metrics: {}, artifact_refs: []}

cases:
  - name: an audit archive holds the run and none of its text
    covers: [archive.holds-the-run, archive.redacted]
    expect:
      output: {said: last-word}
      same_requests: true
      hides: *private
      report: {ok: true, replayability: playback-only, warnings: 0}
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

  - name: more than ten visits, replies, transitions and policies keep their order
    covers: [archive.holds-the-run]
    every_mode: false
    workflow: |
      workflow W {
        policy {
          deny user.elicit(question) if question.eq("a") deny user.elicit(question) if question.eq("b")
          deny user.elicit(question) if question.eq("c") deny user.elicit(question) if question.eq("d")
          deny user.elicit(question) if question.eq("e") deny user.elicit(question) if question.eq("f")
          deny user.elicit(question) if question.eq("g") deny user.elicit(question) if question.eq("h")
          deny user.elicit(question) if question.eq("i") deny user.elicit(question) if question.eq("j")
          deny user.elicit(question) if question.eq("k")
        }
        stage A {
          prompt: "a" requires: user.elicit output: { n: number }
          transition if n > 11 => A transition if n > 10 => A transition if n > 9 => A transition if n > 8 => A
          transition if n > 7 => A transition if n > 6 => A transition if n > 5 => A transition if n > 4 => A
          transition if n > 3 => A transition if n > 2 => A
          transition if n > 1 => A transition else => B
        }
        stage B { prompt: "b" }
      }
    inputs: {}
    tools: {ask: {capability: user.elicit, always: a}}
    model:
      A: [{output: {n: 2}, times: 10}, {calls: [*question]}, {output: {n: 0}}]
      B: *done
    expect:
      ledger:
        - {kind: transition_selected, stage_visit_id: s-10, metadata: {priority: 10}}
        - {kind: policy_checked, stage_visit_id: s-11, metadata: {policy_ref: p-11}}
        - {kind: model_completed, stage_visit_id: s-12, model_call_id: m-13}

  - name: the reply after an unreadable one has its own call id
    covers: [archive.call-ids]
    <<: *one_stage
    model: {A: [{malformed: unreadable}, {output: {}}]}
    expect: {ledger: [{kind: model_retry, model_call_id: m-1}, {kind: model_completed, model_call_id: m-2}]}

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

  - name: a vault holds the run and replays
    covers: [archive.vault, archive.replays, archive.secrets, archive.changed]
    every_mode: false
    archive: *vault
    adapters: {stages: {Tell: unstreamed}}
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
      # A failed call and a retry need their evidence too.
      changed:
        - {where: {kind: tool_call_failed}, set: {tool_call_id: t-99}, <<: &unproven {renew: vault, report: {ok: false, semantic: failed, errors: 1}}}
        - {where: {kind: model_retry}, set: {model_call_id: m-99}, <<: *unproven}

  - name: a vault holds no secret or credential, and the run replays without them
    covers: [archive.secrets, archive.replays]
    every_mode: false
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

  - name: a refused approval replays as a failed run
    covers: [archive.replays, archive.vault, archive.unservable]
    every_mode: false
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
      report: {<<: *replays, steps: 1, status: failed, outputs: [{tags: [a, b]}]}
      vault: [{payload: {policy_ref: p-1, outcome: allowed}}, {payload: {policy_ref: p-1, outcome: denied}}, {payload: {policy_ref: p-2, outcome: denied}}]
      changed:
        - {entry: manifest.json, set: {status: complete}, <<: *diverges}
        - {entry: *sealed, where: *snapshot, set: {payload/output/tags: $V}, each: {$V: [[a], [a, c], [a, b, c], ab, {}]}, <<: *diverges}
        - {entry: *sealed, where: {payload: {outcome: denied}}, set: {payload/outcome: other}, renew: vault, report: {matched: true}}
        - {where: {kind: policy_denied}, set: {capability: user.confirm}, <<: *diverges}
        - {where: {kind: run_failed}, set: {stage_id: A}, renew: vault, report: {matched: true}}
        - {entry: *sealed, where: {record_type: tool_result}, remove: [payload/args], renew: vault, report: {matched: true}}
        # With A requiring its capability too, B's taped tool gives `tags` as a list and `note` as text.
        - &shared
          <<: &in_workflow {entry: *sealed, where: {record_type: full_workflow_ir}, renew: vault}
          set: {payload/manifest/stages/0/requires: [http.fetch, user.elicit], payload/manifest/stages/1/writes: [$V]}
          each: {$V: [{name: note, type: path, optional: false}, &may_count {name: tags, type: number, optional: true}]}
          report: {raised: $absent}
        - <<: *shared
          each: {$V: [{name: tags, type: path, optional: false}, &counts {name: note, type: number, optional: false}]}
          report: &unservable {raised: {$contains: Error}}
        # With B requiring none, the tool gives A's outputs alone, or nothing.
        - <<: *in_workflow
          set: {payload/manifest/stages/0/requires: $V, payload/manifest/stages/1/requires: [], payload/manifest/stages/1/writes: [{<<: *counts, name: n}]}
          each: {$V: [[http.fetch, user.elicit], [user.elicit]]}
          report: *unservable
        - {<<: *in_workflow, set: {payload/manifest/stages/1/requires: [], payload/manifest/stages/1/writes: [*may_count]}, report: {steps: 1, status: failed}}
        # The stages name their capabilities too.
        - {<<: *in_workflow, set: {payload/manifest/capabilities: [user.confirm]}, report: {matched: true}}

  - name: a run that fails in a model stage replays
    covers: [archive.replays]
    every_mode: false
    <<: *one_stage
    archive: *vault
    model: {A: [{text: not-json, times: 4}]}
    expect: {error: ModelOutputValidationError, report: {matched: true, status: failed}}

  - name: a run whose tool only fails replays
    covers: [archive.replays]
    every_mode: false
    archive: *vault
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    inputs: {}
    tools: {ask: {capability: user.elicit, results: [{error: keeper-away}]}}
    model: {A: [{calls: [*question]}, {output: {}}]}
    expect: {report: {matched: true}}

  - name: a run in the envelope protocol replays
    covers: [archive.replays]
    every_mode: false
    archive: *vault
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    inputs: {}
    options: {protocol: envelope}
    tools: {ask: {capability: user.elicit, always: a}}
    model: {A: [{calls: [*question]}, {output: {}}]}
    expect: {report: {matched: true}}

  - name: a vault holds no secret as a key
    covers: [archive.secret-keys]
    every_mode: false
    <<: *one_stage
    archive: {<<: *vault, secrets: [correct-horse-battery]}
    workflow: |
      workflow W { input { v: json } stage A { prompt: "a" } }
    inputs: {v: {correct-horse-battery: 1}}
    expect: {vault_hides: [correct-horse-battery]}

  - name: a call with a list among its arguments replays
    covers: [archive.replays]
    every_mode: false
    archive: *vault
    workflow: |
      workflow W { stage A { prompt: "a" requires: user.elicit } }
    inputs: {}
    tools: {ask: {capability: user.elicit, params: {options: "string[]"}, always: a}}
    model: {A: [{calls: [{tool: ask, args: {question: q, options: [a]}}]}, {output: {}}]}
    expect: {report: {matched: true}}

  - name: a vault holds paths by alias or by number
    covers: [archive.secrets, archive.replays]
    every_mode: false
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
    every_mode: false
    archive:
      <<: *vault
      vault_capture: {include_model_messages: false, include_tool_results: false, include_stage_snapshots: false, include_transition_policy: false, include_ir: false}
    tools: {<<: *tools, ask: {capability: user.elicit, results: [{error: keeper-away}, {value: keeper-answer}]}}
    model: {<<: *script, Tell: [{error: aborted}]}
    cancel: {after: {kind: stage_started, stage: Tell}}
    expect:
      cancelled: true
      vault_hides: [otters, keeper-, -shelf, fetched-text, candidates, policy_ref, workflow_id]
      report: {matched: false, steps: 0}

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
        stage I { prompt: "p" }
      }
    model: {A: *done, B: *done, C: *done, D: *done, E: *done, F: *done, G: *done, H: *done, I: *done}
    archive:
      secrets: [own-namespace]
      annotations:
        A: *trial
        B: {namespace: own/v1, kind: note, payload: {text: own-note}}
        C: {namespace: own/v1, payload: {}}
        D: {kind: note, payload: {}}
        E: own-note
        F: {namespace: own/v1, kind: note, payload: 7}
        G: {<<: *trial, payload: {trial_id: 1}}
        H: {namespace: own-namespace, kind: note, payload: {}}
    expect:
      hides: [own-note]
      documents:
        public/summary.json:
          counts_by_kind: {annotation: 2}
          annotations_dropped: 6
          annotation_warnings: ["C:invalid_spec", "D:invalid_spec", "E:invalid_spec", "F:invalid_payload", "G:invalid_payload", "H:invalid_payload"]
      ledger:
        - {kind: annotation, stage_id: A, stage_visit_id: s-1, anchor_sequence: 4, sequence: $absent, annotation: *trial, redacted_fields: []}
        - {kind: annotation, annotation: {namespace: own/v1, kind: note, payload: *marker}, redacted_fields: [/annotation/payload]}
