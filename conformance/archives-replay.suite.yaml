# Changed copies of an archive with a vault. One recording serves them all, since its key takes long.
definitions:
  - &manifest manifest.json
  - &sealed private/vault.enc
  - &meta private/vault.meta.json
  - &marker {$redacted: {}}
  - &no_object [null, 7, []]
  - &not_run {matched: false, steps: 0, status: unknown, divergences: 1}
  - &locked {<<: *not_run, ok: false, semantic: failed, errors: 1}
  - &replays {renew: vault, report: {ok: true, semantic: passed, matched: true, steps: 5, status: complete}}
  - &diverges {renew: vault, report: {ok: true, matched: false}}
  - &differs_once {renew: vault, report: {ok: true, matched: false, divergences: 1, status: complete}}
  - &unusable {entry: *sealed, renew: vault, report: {<<: *not_run, ok: true}}
  - &workflow {entry: *sealed, where: {record_type: full_workflow_ir}}
  - &bad_workflow {<<: [*workflow, *unusable]}
  - &reply {entry: *sealed, where: {record_type: model_response}}
  - &verdict {entry: *sealed, where: {record_type: policy_evaluation}}
  - &fetched {entry: *sealed, where: {payload: {capability: browser.storage.write}}}
  - &snapshot {entry: *sealed, where: {payload: {stage_id: D, output: {}}}}

cases:
  - name: no changed copy of a vault opens or replays as if it were whole
    covers: [archive.changed, archive.findings]
    archive: {profile: replay, vault_passphrase: "cafe\u0301 au lait"}
    every_mode: false
    options: {protocol: native}
    workflow: |
      workflow W {
        input { pond: string v: json }
        policy {
          deny browser.storage.write(key) if not key.eq(pond) or key.contains("locked")
          before browser.storage.write(key) requires browser.storage.read(key)
        }
        stage A { prompt: "a" requires: user.elicit output: { note: string? } }
        stage B { prompt: "b" input: A.note output: { on: bool {true => C false => A} } }
        stage C { prompt: "c" output: { n: number } transition if n * 2 > 3 and not n > 9 => D transition else => C }
        stage D { exec: browser.storage.write(key: pond, value: v) output: { kept: json } }
        stage E { prompt: "e" input: D.kept }
      }
    inputs: {pond: millpond, v: {a: 1}}
    tools:
      ask: {capability: user.elicit, always: a}
      read: {capability: browser.storage.read, always: {}}
      write: {capability: browser.storage.write, always: {kept: &kept {deep: [1], flat: 2, none: null}}}
    model:
      A: [{calls: [{tool: ask, args: {question: q}}]}, {output: {note: seen}}]
      B: [{output: {on: true}}]
      C: [{output: {n: 2}}]
      E: [{output: {}}]
    expect:
      report: {matched: true, outputs: [{note: seen}, {on: true}, {n: 2}, {kept: *kept}, {}]}
      changed:
        # The vault's description.
        - {entry: *meta, set: {$F: other}, each: {$F: [format, codec, passphrase/normalization, passphrase/encoding, kdf/name, cipher/name, cipher/tag_placement]}, report: *locked}
        - {entry: *meta, set: {$F: other}, each: {$F: [plaintext/compression, plaintext/encoding, plaintext/media_type, aad/format, aad/trace_id, aad/events_sha256, aad/manifest_sha256, aad/workflow_graph_sha256]}, report: *locked}
        - {entry: *meta, set: {$F: 64}, each: {$F: [kdf/iterations, kdf/derived_key_bits, cipher/tag_length_bits]}, report: *locked}
        - {entry: *meta, set: {$F: $V}, each: {$F: [kdf/salt_base64url, cipher/nonce_base64url], $V: [AAAA, A]}, report: *locked}
        - {entry: *meta, set: {cipher/nonce_base64url: AAAAAAAAAAAAAAAA}, report: *locked}
        - {entry: *meta, set: {$F: 7}, each: {$F: ["", kdf, cipher, passphrase, plaintext, aad]}, report: *locked}
        - {entry: *meta, remove: [aad/ir_sha256], report: *locked}
        - {entry: *meta, text: "{", report: *locked}
        - {entry: *sealed, text: $V, each: {$V: [short, other bytes than were sealed]}, report: *locked}
        - {container: deflated, report: {ok: false, integrity: failed, semantic: failed, matched: false}}
        # The vault is declared, and is bound to the public entries.
        - {passphrase: null, report: {ok: true, replayability: taped-replay}}
        - {entry: *manifest, set: {capture/vault_present: false, capture/profile: audit}, passphrase: null, report: &refused {ok: false, errors: 1}}
        - {entry: *manifest, set: {capture/profile: publication}, passphrase: null, report: *refused}
        - {entry: *sealed, drop: true, passphrase: null, report: {ok: false, errors: 2}}
        - {set: {metadata/entry: B}, report: *locked}
        - {entry: *manifest, set: {status: failed}, report: *locked}
        - {entry: public/workflow.graph.json, set: {entry: B}, report: *locked}
        - {entry: *manifest, set: {workflow/ir_sha256: null}, <<: *replays}
        # One who has the passphrase changes the vault. It must be well-formed, and hold evidence of each step.
        - {entry: *sealed, text: "{", renew: vault, report: *locked}
        - {entry: *sealed, set: {"": $V}, each: {$V: *no_object}, renew: vault, report: &ill_formed {<<: *not_run, semantic: failed, errors: 1}}
        - {entry: *sealed, set: {$F: $V}, each: {$F: [record_id, record_type], $V: [x, 7]}, renew: vault, report: *ill_formed}
        - {entry: *sealed, where: {record_type: $V}, drop: true, each: {$V: [tool_result, transition_evaluation]}, renew: vault, report: *locked}
        - {where: {kind: model_completed}, set: {model_call_id: m-99}, renew: vault, report: *locked}
        # Five replies, three results and four transitions.
        - {entry: *sealed, text: "", renew: vault, report: {ok: false, semantic: failed, errors: 12}}
        - {entry: *sealed, where: {record_type: model_request}, drop: true, <<: *replays}
        - {entry: *sealed, where: {record_type: model_request}, set: {payload: $V}, each: {$V: *no_object}, <<: *replays}
        # A replay needs a run that ended, its inputs and its workflow.
        - {<<: *unusable, entry: *manifest, set: {status: interrupted}}
        - {<<: *unusable, where: {record_type: $V}, drop: true, each: {$V: [run_inputs, full_workflow_ir]}}
        - {<<: *unusable, where: {record_type: run_inputs}, set: {payload: $V}, each: {$V: *no_object}}
        - {<<: *bad_workflow, set: {payload/manifest/stages/0: $V}, each: {$V: *no_object}}
        - {<<: *bad_workflow, set: {payload/manifest/stages/0/execution: $V}, each: {$V: [7, [7]]}}
        - {<<: *bad_workflow, set: {payload/manifest/$F: 7}, each: {$F: [workflow_id, entry_stage_id, stages]}}
        - {<<: *bad_workflow, set: {payload/manifest/exit_stage_ids: E}}
        - {<<: *bad_workflow, set: {payload/manifest/stages/4/requires: user.elicit}}
        - {<<: *bad_workflow, set: {payload/manifest/$F/kind: x}, each: {$F: [stages/0/transitions/0/guard, stages/1/reads/0/ref, policies/0/condition]}}
        - {<<: *bad_workflow, set: {payload/manifest/stages/1/reads/0/ref: null}}
        - {<<: [*workflow, *diverges], set: {payload/manifest/policies/1/requires: []}}
        - {<<: [*workflow, *diverges], set: {payload/manifest/stages/2/transitions: []}}
        - <<: [*workflow, *replays]
          set:
            payload/manifest/stages/1/transitions/0/guard:
              {kind: eq, left: {kind: ref, ref: {kind: node_output, node: B, field: "on"}}, right: {kind: literal, type: bool, value: true}}
        - {<<: [*workflow, *diverges], set: {payload/manifest/stages/2/transitions/0/priority: 5}}
        # It tells where the ledger and the run part.
        - {<<: *differs_once, where: {kind: policy_checked}, set: {$F: $V}, each: {$F: [metadata/denied, metadata/policy_kind, capability], $V: [other]}}
        - {<<: *differs_once, where: {kind: policy_checked}, remove: [metadata]}
        - {<<: *differs_once, where: {kind: transition_selected}, set: {transition_to: C}}
        - {<<: *differs_once, where: {kind: $V}, set: {capability: user.confirm}, each: {$V: [tool_call_started, tool_call_completed]}}
        - {<<: *differs_once, where: {kind: stage_started}, set: {stage_id: E}}
        - {<<: *differs_once, where: {kind: run_started}, set: {kind: run_completed}}
        - {<<: *differs_once, where: {kind: run_completed}, drop: true}
        - {<<: *differs_once, entry: *manifest, set: {status: failed}}
        - {<<: *replays, where: {kind: $V}, set: {stage_id: A}, each: {$V: [run_started, run_completed]}}
        # The length, and the first place.
        - {where: {kind: run_started}, drop: true, renew: vault, report: {matched: false, divergences: 2}}
        # And where an output differs, unless it is redacted.
        - {<<: [*snapshot, *differs_once], set: {payload/output/$F: 9}, each: {$F: [more, kept/flat, kept/deep/0]}}
        - {<<: [*snapshot, *differs_once], set: {payload/output/kept/$F: $V}, each: {$F: [flat, deep], $V: [{}, [], {$redacted: 7}]}}
        - {<<: [*snapshot, *differs_once], set: {stage_visit_id: s-9}}
        - {<<: [*snapshot, *replays], set: {payload/output/kept/deep/0: *marker}}
        - {<<: [*snapshot, *replays], set: {payload: 7}}
        - {<<: [*snapshot, *differs_once], set: {payload/output/kept/none: $V}, each: {$V: [{}, []]}}
        - {<<: *differs_once, entry: *sealed, where: {record_type: stage_snapshot}, set: {payload/output/note: [s, e, e, n]}}
        - {<<: [*fetched, *replays], set: {payload/args: null}}
        - {<<: [*fetched, *differs_once], set: {payload/result/kept/flat: 3}}
        - {<<: [*fetched, *differs_once], set: {payload/result/kept: $V}, each: {$V: [7, []]}}
        # The length, the first place, two outputs that never came, and the ending.
        - {<<: *fetched, set: {payload/result: *marker}, renew: vault, report: &ends_in_d {matched: false, steps: 3, status: failed, divergences: 5}}
        - {<<: *verdict, set: {payload/outcome: denied}, renew: vault, report: *ends_in_d}
        - {<<: [*reply, *diverges], drop: true}
        - {<<: [*reply, *replays], add: {payload/tool_calls: $V}, each: {$V: [null, 7]}}
        - {<<: [*reply, *diverges], set: {payload/tool_calls/0/arguments: null}}
        - {entry: *sealed, where: {record_type: model_response, stage_visit_id: s-5}, drop: true, renew: vault, report: {matched: false, steps: 4, status: failed}}
        # A policy with no recorded verdict is evaluated.
        - {<<: [*verdict, *replays], set: {payload: $V}, each: {$V: [null, 7, {policy_ref: p-1, outcome: other}, {policy_ref: p-9, outcome: denied}]}}
        - {<<: [*verdict, *replays], set: {record_type: private_fields, payload/outcome: denied}}
        - {passphrase: "caf\u00e9 au lait", <<: *replays}
        - {passphrase: $V, each: {$V: ["", another]}, report: *locked}
