# Changed copies of an archive. Each breaks one rule, or stays just inside it.
archive: {}
every_mode: false
workflow: |
  workflow W { stage A { exec: user.confirm(message: "m") } stage B { prompt: "b" } }
tools: {approve: {capability: user.confirm, always: true}}
options: {protocol: native}
model: {B: [{output: {}}]}

definitions:
  - &index integrity.json
  - &manifest manifest.json
  - &graph public/workflow.graph.json
  - &summary public/summary.json
  - &sealed private/vault.enc
  - &meta private/vault.meta.json
  - &zero "sha256:0000000000000000000000000000000000000000000000000000000000000000"
  - &unsafe 9007199254740992
  - &marker {$redacted: {}}
  - &no_object [null, 7, []]
  - &sound {ok: true, errors: 0, warnings: 0, integrity: passed, structural: passed, replayability: playback-only}
  - &warned {<<: *sound, warnings: 1}
  - &refused {ok: false}
  - &broken {ok: false, integrity: failed, replayability: none}
  - &unread {<<: *broken, structural: failed, errors: 1}
  - &malformed {ok: false, integrity: passed, structural: failed, replayability: none, errors: 1}
  - &started {kind: stage_started}
  - &note {namespace: n, kind: k, payload: *marker}
  - &trial {trial_id: 1, candidate_ref: candidate-2, verdict: accepted, reason_code: accepted, selection_metrics: {}, artifact_refs: []}

cases:
  - name: a flawed ZIP file is refused
    covers: [archive.container]
    expect:
      changed:
        - {report: {ok: true}}
        - {container: comment, report: *refused}
        - {container: unsorted, report: *refused}
        - {container: duplicate, report: *refused}
        - {container: stored, report: *refused}
        - {container: no-zip, report: *refused}
        - {container: bad-directory, report: *refused}
        - {entry: $V, text: more, each: {$V: [notes.txt, ../notes.txt, /manifest.json, public/]}, report: *refused}
        - {entry: $V, drop: true, each: {$V: [*index, *manifest, *graph, public/events.ndjson]}, report: *refused}
        - {entry: *summary, drop: true, report: {ok: true}}

  - name: an archive over a limit of size is refused
    covers: [archive.container]
    expect:
      changed:
        - {container: large-file, report: *refused}
        - {container: large-entry, report: *refused}
        - {container: large-total, report: *refused}
        - {container: high-ratio, report: *refused}
        - {entry: *graph, padding: 20000, report: {ok: true}}
        - {entry: *graph, padding: 200000, report: *refused}

  - name: an entry that is a symbolic link is refused
    covers: [archive.container]
    expect: {changed: [{container: symlink, report: *refused}]}

  - name: an entry that cannot be unpacked gets a report
    covers: [archive.always-reports]
    expect: {changed: [{container: encrypted, report: *refused}, {container: bad-stream, report: *refused}]}

  - name: an index that is no object gets a report
    covers: [archive.always-reports]
    expect: {changed: [{entry: *index, text: "null", report: *refused}]}

  - name: an entry that does not fit the index fails verification
    covers: [archive.changed, archive.findings]
    expect:
      changed:
        - {container: extra-fields, report: *sound}
        - {container: no-zip, report: *unread}
        - {entry: *graph, drop: true, report: *unread}
        # Its digest and its length.
        - {entry: $V, padding: 1, renew: nothing, each: {$V: [*manifest, *graph, *summary]}, report: {<<: *broken, errors: 2}}
        - {entry: *summary, drop: true, renew: nothing, report: {<<: *broken, structural: passed, errors: 1}}
        - {entry: *index, set: {content_identity: *zero}, report: {<<: *broken, structural: passed, errors: 1}}
        - {entry: *index, add: {entries: $V}, each: {$V: *no_object}, report: &once {<<: *broken, errors: 1}}
        - {entry: *index, add: {entries: {path: 7, sha256: *zero, uncompressed_bytes: 1}}, report: *once}
        - {entry: *index, add: {entries: {path: other, sha256: $V, uncompressed_bytes: 1}}, each: {$V: [7, x, [*zero]]}, report: *once}
        - {entry: *index, add: {entries: {path: other, sha256: *zero, uncompressed_bytes: $V}}, each: {$V: [-1, 0.5, "1", true]}, report: *once}
        - {entry: *index, add: {entries: {path: *summary, sha256: *zero, uncompressed_bytes: 1}}, report: *once}
        - {entry: *index, set: {more: *unsafe}, report: *once}
        # These also change the content identity.
        - {entry: *index, set: {entries/0/sha256: *zero}, report: &twice {<<: *broken, errors: 2}}
        - {entry: *index, set: {entries/0/uncompressed_bytes: 0}, report: *twice}
        - {entry: *index, add: {entries: {path: other, sha256: *zero, uncompressed_bytes: 0}}, report: *twice}
        # The entry is not listed, the list is not whole, and the identity differs.
        - {entry: *index, remove: [entries/0], report: {<<: *broken, errors: 3}}
        # Likewise for four entries, and the list is none.
        - {entry: *index, set: {entries: 7}, report: {<<: *broken, errors: 7}}
        - {entry: *index, text: "{", report: *unread}

  - name: a malformed manifest or graph fails verification
    covers: [archive.changed, archive.findings]
    expect:
      changed:
        - {entry: *manifest, set: {$F: $V}, each: {$F: [format, status], $V: [x, 7]}, report: *malformed}
        - {entry: *manifest, set: {status: $V}, each: {$V: [failed, interrupted]}, report: *sound}
        - {entry: *manifest, set: {trace_id: $V}, each: {$V: ["", null]}, report: *malformed}
        - {entry: *manifest, set: {workflow: $V}, each: {$V: *no_object}, report: *malformed}
        - {entry: *manifest, remove: [$F], each: {$F: [created_at, provenance, integrity, viewer, workflow/id, workflow/ir_sha256, workflow/exits]}, report: *malformed}
        - {entry: *manifest, set: {capture/profile: x}, report: *malformed}
        - {entry: *manifest, set: {capture/profile: publication}, report: *sound}
        - {entry: *manifest, set: {capture/profile: replay}, report: &inconsistent {ok: false, integrity: passed, errors: 1}}
        - {entry: *manifest, set: {capture/vault_present: true}, report: *malformed}
        - {entry: *manifest, set: {more: 1}, report: *warned}
        # These leave no profile either.
        - {entry: *manifest, set: {capture: $V}, each: {$V: *no_object}, report: {<<: *malformed, errors: 2}}
        - {entry: *manifest, text: $V, each: {$V: ["null", "7", "[]"]}, report: {<<: *malformed, errors: 2}}
        - {entry: *manifest, text: "{", report: {<<: *unread, errors: 2}}
        - {entry: *manifest, prefix: '"st\u0061tus" : "failed",', report: {<<: *unread, errors: 2}}
        - {entry: $V, text: "{}", each: {$V: [*meta, *sealed]}, report: *inconsistent}
        - {entry: *graph, text: "{", report: *unread}
        - {entry: *graph, text: $V, each: {$V: ["null", "7", "[]"]}, report: &only_malformed {<<: *malformed, warnings: 0}}
        - {entry: *graph, set: {$F: 7}, each: {$F: [format, nodes]}, report: *only_malformed}
        - {entry: *graph, remove: [$F], each: {$F: [nodes, entry, policies]}, report: *only_malformed}
        - {entry: $E, set: {viewer: [$V]}, each: {$E: [*manifest, *graph], $V: [*unsafe, -9007199254740992, 1.0e+16]}, report: *malformed}
        - {entry: *summary, set: {more: *unsafe}, report: *inconsistent}
        - {entry: *graph, set: {more: [9007199254740991, -9007199254740991, 9007199254740991.0, -9007199254740991.0, 0.5, null]}, report: *sound}
        - {passphrase: for no vault, report: {ok: false, matched: false, semantic: failed, errors: 1}}

  - name: a summary or graph that disagrees with the ledger gets a warning
    covers: [archive.findings]
    expect:
      changed:
        - {entry: *summary, set: {$F: 99}, each: {$F: [event_count, stage_visit_count, counts_by_kind/run_started, events_sha256]}, report: *warned}
        - {entry: *summary, text: "{", report: *warned}
        - {entry: *graph, set: {$F: $V}, each: {$F: [nodes/0, transitions/0], $V: *no_object}, report: &doubtful {<<: *warned, structural: passed-with-warnings}}
        - {entry: *graph, set: {transitions: 7}, report: *doubtful}
        - {where: *started, set: {stage_id: Other}, report: *doubtful}
        - {where: {kind: transition_selected}, set: {transition_to: Other}, report: *doubtful}

  - name: a report names ten unknown stages or transitions, and counts the rest
    covers: [archive.findings]
    workflow: |
      workflow W {
        stage A { prompt: "p" } stage B { prompt: "p" } stage C { prompt: "p" } stage D { prompt: "p" } stage E { prompt: "p" }
        stage F { prompt: "p" } stage G { prompt: "p" } stage H { prompt: "p" } stage I { prompt: "p" } stage J { prompt: "p" }
        stage K { prompt: "p" } stage L { prompt: "p" }
      }
    tools: {}
    model: {A: &done [{output: {}}], B: *done, C: *done, D: *done, E: *done, F: *done, G: *done, H: *done, I: *done, J: *done, K: *done, L: *done}
    expect:
      changed:
        - {entry: *graph, set: {nodes: [{id: A}, {id: B}], transitions: [{from: A, to: B}]}, report: {ok: true, warnings: 20}}
        - {entry: *graph, set: {nodes: [{id: A}], transitions: []}, report: {ok: true, warnings: 22}}

  - name: a malformed record of the ledger fails verification
    covers: [archive.changed, archive.findings]
    expect:
      changed:
        - {text: "{\n", report: *unread}
        - {set: {"": $V}, each: {$V: *no_object}, report: *malformed}
        - {set: {more: 1}, report: *warned}
        - {set: {kind: $V}, each: {$V: [x, 7]}, report: *malformed}
        - {set: {kind: x, run_id: x}, report: *malformed}
        - {set: {run_id: $V}, each: {$V: [x, 7, "00000000000000000000000000000000"]}, report: *malformed}
        - {set: {timestamp: $V}, each: {$V: ["2026-01-01T00:00:00Z", 7]}, report: *malformed}
        - {set: {redacted_fields: $V}, each: {$V: [[/b, /a], [/a, /a], 7]}, report: *malformed}
        - {set: {$F: $V}, each: {$F: [sequence, anchor_sequence], $V: [0, 1.5, "1"]}, report: *malformed}
        - {set: {anchor_sequence: true}, report: *malformed}
        - {set: {anchor_sequence: 1, channel: $V}, each: {$V: [null, assistant, progress, reasoning, reasoning_summary, debug]}, report: *sound}
        - {remove: [sequence], report: *malformed}
        - {set: {$F: $V}, each: {$F: [metadata, args, output, text, result, annotation], $V: *no_object}, report: *malformed}
        - {set: {$F: $V}, each: {$F: [text, result], $V: [{in: the clear}, $redacted]}, report: *malformed}
        - {set: {metadata/n: *unsafe}, report: *malformed}
        - {set: {$F: $V}, each: {$F: [stage_visit_id, channel, error, tool_name], $V: [Not one, 7]}, report: *malformed}
        - {set: {stage_visit_id: s-1}, report: *sound}
        - {where: *started, remove: [$F], each: {$F: [stage_id, stage_visit_id]}, report: *malformed}
        - {where: *started, set: {stage_visit_id: $V}, each: {$V: [s-0, 7]}, report: *malformed}
        - {where: {kind: model_completed}, set: {model_call_id: $V}, each: {$V: [m-0, 7]}, report: *malformed}
        - {where: {kind: tool_call_started}, set: {tool_call_id: $V}, each: {$V: [t-0, 7]}, report: *malformed}

  - name: the names in a record have limits of length
    covers: [archive.changed, archive.findings]
    expect:
      changed:
        - {set: {stage_id: a, transition_to: a, capability: a, tool_name: a, error: a, annotation: *note}, report: *sound}
        - set:
            stage_id: &256 {$repeat: [a, 256]}
            transition_to: *256
            capability: &128 {$repeat: [a, 128]}
            tool_name: *128
            error: {$repeat: [a, 64]}
            annotation: {<<: *note, namespace: *128, kind: *128}
          report: *sound
        - {set: {$F: $V}, each: {$F: [stage_id, transition_to], $V: &not_256 ["", 7, {$repeat: [a, 257]}]}, report: *malformed}
        - {set: {$F: $V}, each: {$F: [capability, tool_name], $V: &not_128 ["", 7, {$repeat: [a, 129]}]}, report: *malformed}
        - {set: {error: {$repeat: [a, 65]}}, report: *malformed}
        - {where: {kind: stage_completed}, set: {stage_id: *256}, report: *sound}
        - {where: {kind: stage_completed}, set: {stage_id: $V}, each: {$V: *not_256}, report: *malformed}
        - {set: {annotation: *note, annotation/$F: $V}, each: {$F: [namespace, kind], $V: *not_128}, report: *malformed}

  - name: a malformed annotation fails verification
    covers: [archive.changed, archive.findings]
    expect:
      changed:
        - {set: {kind: annotation, annotation: *note}, remove: [sequence], report: {ok: true}}
        - {set: {kind: annotation, annotation: *note}, report: *malformed}
        - {set: {kind: annotation}, remove: [sequence], report: *malformed}
        - {set: {annotation: *note}, remove: [annotation/$F], each: {$F: [namespace, kind, payload]}, report: *malformed}
        - {set: {annotation: {<<: *note, payload: $V}}, each: {$V: [null, 7, [], {in: the clear}, $redacted]}, report: *malformed}
        - {set: {annotation: &known {namespace: nemoir.autoresearch/v1, kind: trial_finished, payload: *trial}}, report: *sound}
        - {set: {annotation: {<<: *known, payload: $V}}, each: {$V: [null, 7, [], {}, *marker]}, report: *malformed}
        - {set: {annotation: {<<: *known, $F: other}}, each: {$F: [namespace, kind]}, report: *malformed}
