# The NemoTrace library, called as by a host that drives it by hand. The clock stands at the start of 2026.
archive: {}
every_mode: false
workflow: |
  workflow W { stage A { prompt: "a" output: { n: number? ok: bool? note: string? stdout: number? } } }
model: {A: [{output: {}}]}

definitions:
  - &begin {call: [begin_run]}
  - &audit {call: [recorder, {}]}
  - &vault {profile: replay, vault_passphrase: open sesame}
  - &visit {call: [begin_stage_visit, A], returns: s-1}
  - &see observe_workflow_event
  - &in_a {sequence: 1, stage_id: A}
  - &starts {<<: *in_a, kind: tool_call_started, tool_name: t, capability: user.elicit}
  - &ends {<<: *in_a, kind: stage_completed}
  - &marker {$redacted: {}}
  - &credential {$redacted: {reason: credential}}
  - &secret correct-horse-battery
  - &id 0123456789abcdef0123456789abcdef
  - &zero "sha256:0000000000000000000000000000000000000000000000000000000000000000"
  - &safe 9007199254740991
  - &nan {$number: NaN}
  - &aliased {path_aliases: {$repo: /srv/repo, $keys: /srv/repo/keys}, safe_path_aliases: [$repo]}
  - &space nemoir.autoresearch/v1
  - &trial {trial_id: 1, candidate_ref: candidate-2, verdict: accepted, reason_code: accepted, selection_metrics: {}, artifact_refs: []}

cases:
  # Canonical JSON

  - name: numbers and text are written as RFC 8785 asks
    covers: [archive.canonical]
    expect:
      library:
        - call: [to_canonical_bytes, [0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 12.25, 100.0, 1.0e+16, 1.0e+20, 1.25e+20, 1.0e+21, 1.5e+21, -1.25e+30]]
          returns: "[0,0,1,-1,0.5,-0.5,1.5,12.25,100,10000000000000000,100000000000000000000,125000000000000000000,1e+21,1.5e+21,-1.25e+30]"
        - {call: [to_canonical_bytes, [0.1, 0.01, 1.0e-5, 1.5e-6, 1.0e-7, 1.5e-7, 5.0e-324]], returns: "[0.1,0.01,0.00001,0.0000015,1e-7,1.5e-7,5e-324]"}
        - {call: [to_canonical_bytes, [null, true, false, 7, {$tuple: [1]}, {}, []]], returns: "[null,true,false,7,[1],{},[]]"}
        - {call: [to_canonical_bytes, "\b\t\n\f\r\x1f \"\\/é"], returns: '"\b\t\n\f\r\u001f \"\\/é"'}
        - {call: [to_canonical_bytes, {"\uFF21": 1, "😀": 2, b: 3, a: 4}], returns: "{\"a\":4,\"b\":3,\"😀\":2,\"\uFF21\":1}"}
        - {call: [to_canonical_bytes, "\uD7FF\uE000\U00010000\U0010FFFF"], returns: "\"\uD7FF\uE000\U00010000\U0010FFFF\""}
        - {call: [to_canonical_bytes, {$number: $V}], each: {$V: [NaN, Infinity, -Infinity]}, raises: true}
        - {call: [to_canonical_bytes, {$units: $V}], each: {$V: [[0xD800], [0xDBFF], [0xDC00], [0xDFFF], [0x61, 0xDC00], [0xD800, 0x61], [0xD800, 0xE000]]}, raises: true}
        - {call: [to_canonical_bytes, [{$function: 1}]], raises: true}

  - name: a key twice in one object is refused, however it is spelled
    covers: [archive.canonical]
    expect:
      library:
        - call: [parse_json_strict, $V]
          raises: true
          each:
            $V:
              - '{"a":1,"a":2}'
              - '{ "a":1,  "a":2}'
              - '{"a":1, "a":2}'
              - '{"":1,"":2}'
              - '{"ab":1,"\u0061b":2}'
              - '{"\n/x":1,"\u000a\/x":2}'
              - '{"a":"\"","a":2}'
              - '{"a":"\\","a":2}'
              - '{"a":{},"a":2}'
              - '{"a":[],"a":2}'
              - '{"a":[[1]],"a":2}'
              - '{"a":{"b":{}},"a":2}'
              - '[{"a":1,"a":2}]'
              - '[[{"a":1,"a":2}]]'
              - '{"b":[1,{"a":1,"a":2}]}'
        - {call: [parse_json_strict, '{"a":"a","b":["a","a","b"],"c":{"a":{"c":1}},"d":[{"d":1},{"d":2}]}'], returns: {a: a, b: [a, a, b], c: {a: {c: 1}}, d: [{d: 1}, {d: 2}]}}
        - {call: [parse_json_strict, '{"\u0061":1,"\u0062":2,"\n":3,"\t":4,"n":5,"":6,"\u0061b":7}'], returns: {a: 1, b: 2, "\n": 3, "\t": 4, n: 5, "": 6, ab: 7}}
        - {call: [parse_json_strict, '"a"'], returns: a}

  # Provenance

  - name: a model is described by its name and sampling alone
    covers: [archive.provenance]
    expect:
      library:
        - call: [safe_model_descriptor, $V]
          each: {$V: [&model {name: m, api: responses, temperature: 1, max_tokens: 1, api_key: own-key}, {$object: *model}]}
          returns: {name: m, api_mode: responses, temperature: 1, max_tokens: 1, api_key: $absent}
        - {call: [safe_model_descriptor, {name: {$repeat: [n, 300]}, api: {$repeat: [a, 70]}}], returns: {name: {$repeat: [n, 256]}, api_mode: {$repeat: [a, 64]}}}
        - call: [safe_model_descriptor, {name: m, api: 7, temperature: $T, max_tokens: $N}]
          each: {$T: [true, "1"], $N: [0, 1.5, true, "1"]}
          returns: {name: m, api_mode: $absent, temperature: $absent, max_tokens: $absent}
        - {call: [safe_model_descriptor, $V], each: {$V: [null, m, [], {}, {name: ""}, {name: 7}]}, returns: null}

  - name: provenance is complete only if its hash is that of the workflow
    covers: [archive.provenance]
    expect:
      library:
        # The SHA-256 of `{}`.
        - call: [load_generated_provenance, {}, &claim {format: nemoir.trace-provenance/0.1, ir_sha256: &hash "sha256:44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a", frontend: visual, target: imported, compiler_version: "9"}]
          returns: {frontend: visual, target: imported, compiler_version: "9", ir_version: "0.1", ir_sha256: *hash}
        - {call: [load_generated_provenance, {}, {<<: *claim, frontend: 7, compiler_version: 7}], returns: {frontend: unknown, compiler_version: unknown, ir_sha256: *hash}}
        - {call: [load_generated_provenance, $V, *claim], each: {$V: [{more: 1}, null, 7]}, returns: &incomplete {frontend: manual, target: manual, ir_sha256: null}}
        - {call: [load_generated_provenance, {}, $V], each: {$V: [null, 7, {<<: *claim, format: other}, {<<: *claim, ir_sha256: null}]}, returns: *incomplete}

  - name: a host's own provenance and model win over the agent's
    covers: [archive.provenance]
    expect:
      library:
        - {call: [resolve_trace_recorder, $V, {}], each: {$V: [null, {$function: null}]}, returns: false}
        - {call: [resolve_trace_recorder, $V, {}], each: {$V: [7, {$function: 7}]}, raises: TraceError}
        - {call: [resolve_trace_recorder, $V, {}], each: {$V: [{$recorder: {trace_id: *id}}, {$function: {$recorder: {trace_id: *id}}}]}, returns: true}
        - {call: [properties], returns: {trace_id: *id, vault_enabled: false}}
        - call:
            - resolve_trace_recorder
            - $config: {model: {name: own, max_tokens: 5}, provenance: &own {frontend: own, target: other, compiler_version: "1", ir_version: "0.1", ir_sha256: *zero}}
            - &defaults {model: {name: default}, provenance: {<<: *own, frontend: default, target: web, ir_sha256: *hash}}
        - *begin
        - call: [finish_run, complete]
          returns: {manifest.json: {workflow: {ir_sha256: *zero}, provenance: {complete: true, frontend: own, target: manual, model: {name: own, api_mode: $absent, sampling: {max_tokens: 5, temperature: $absent}}}}}
        - {call: [resolve_trace_recorder, {$config: {}}, {model: {name: default}, provenance: {<<: *own, ir_sha256: null}}]}
        - *begin
        - call: [finish_run, failed]
          returns: {manifest.json: {status: failed, workflow: {ir_sha256: null}, provenance: {complete: false, frontend: manual, model: {name: default, sampling: $absent}}}}
        - {call: [resolve_trace_recorder, {$config: {model: {name: own}}}, *defaults]}
        - *begin
        - {call: [finish_run, interrupted], returns: {manifest.json: {status: interrupted, provenance: {frontend: default, target: web, model: {name: own}}}}}

  # The recorder

  - name: a recorder serves one run, from its beginning to its end
    covers: [archive.recorder, archive.settings]
    expect:
      library:
        - {call: [recorder, $V], each: {$V: [{trace_id: x}, {<<: *vault, vault_passphrase: ""}, {<<: *vault, vault_passphrase: {$bytes: "\xff"}}]}, raises: TraceError}
        - {call: [recorder, {vault_passphrase: ""}]}
        - {call: [recorder, {<<: *vault, vault_passphrase: {$bytes: open}}]}
        - {call: [properties], returns: {vault_enabled: true, annotations_dropped: 0, annotation_warnings: []}}
        - *audit
        - &too_soon_or_late
          call: $V
          raises: TraceError
          each:
            $V:
              - [finish_run, complete]
              - [begin_stage_visit, A]
              - [begin_model_call]
              - [begin_tool_call]
              - [record_run_inputs, {}]
              - [record_run_error, {$error: [Error, x]}]
              - [record_model_request, m-1, {}]
              - [record_model_response, m-1]
              - [record_tool_result, t-1, 7]
              - [record_tool_error, t-1, {$error: [Error, x]}]
              - [record_policy_evaluation, s-1, p, {}, allowed]
              - [record_transition_evaluation, s-1, []]
              - [record_annotation, n, k, {}, null, {stage_id: A, stage_visit_id: s-1}]
              - [*see, *ends]
        - *begin
        - {call: [begin_run], raises: TraceError}
        - {call: [finish_run, other], raises: TraceError}
        - {call: [finish_run, complete], returns: {ledger: [], manifest.json: {provenance: {model: $absent}}, public/summary.json: {event_count: 0, duration_ms: 0}}}
        - *too_soon_or_late

  - name: a disabled recorder takes every call and keeps nothing
    covers: [archive.recorder]
    expect:
      library:
        - {call: [no_op_recorder]}
        - {call: [properties], returns: {vault_enabled: false}}
        - {call: [$V, A], each: {$V: [begin_stage_visit, begin_model_call, begin_tool_call]}, returns: ""}
        - {call: $V, each: {$V: [[record_annotation, n, k], [*see, *ends], [record_model_request, m-1, {}], [finish_run, complete]]}, returns: null}

  - name: recorded verdicts of policies are given back in order, and once
    covers: [archive.recorder]
    expect:
      library:
        - *audit
        - &no_tape {call: [consume_taped_policy, p], returns: null}
        - {call: [set_policy_tape, &tape {p: [denied, allowed], "7": [denied]}]}
        - &not_taped {call: [consume_taped_policy, $V], each: {$V: [other, 7]}, returns: null}
        - &first {call: [consume_taped_policy, p], returns: denied}
        - &second {call: [consume_taped_policy, p], returns: allowed}
        - *no_tape
        - {call: [no_op_recorder]}
        - *no_tape
        - {call: [set_policy_tape, *tape]}
        - *not_taped
        - *first
        - *second
        - *no_tape
        - *audit
        - {call: [set_policy_tape, {$map: [[p, [denied]]]}]}
        - *first

  - name: times are those of the host's clock, in UTC and cut to milliseconds
    covers: [archive.recorder]
    expect:
      library:
        - {call: [recorder, {trace_id: *id}]}
        - *begin
        - {call: [begin_tool_call], returns: t-1}
        - {call: [set_clock, {$date: "2026-01-01T02:00:02.999900+02:00"}]}
        - {call: [*see, &completes {<<: *starts, kind: tool_call_completed}], returns: {run_id: *id, timestamp: "2026-01-01T00:00:02.999Z"}}
        - {call: [begin_tool_call], returns: t-3}
        - {call: [*see, *starts], returns: {tool_call_id: t-3}}
        - {call: [*see, *completes], returns: {metadata: {duration_ms: 0}}}
        - {call: [set_clock, {$date: "2026-01-01T00:00:05Z"}]}
        - {call: [begin_tool_call]}
        - {call: [set_clock, {$date: "2026-01-01T00:00:06Z"}]}
        - {call: [*see, *starts]}
        - {call: [set_clock, {$date: "2026-01-01T00:00:07.500Z"}]}
        - {call: [*see, *completes], returns: {metadata: {duration_ms: 2500}}}
        - {call: [finish_run, complete], returns: {manifest.json: {trace_id: *id, created_at: "2026-01-01T00:00:00.000Z"}, public/summary.json: {duration_ms: 7500}}}

  - name: visits and calls that no hook announced are numbered as they come
    covers: [archive.recorder]
    expect:
      library:
        - *audit
        - *begin
        - {call: [*see, &delta {<<: *in_a, kind: model_delta}], returns: {stage_visit_id: s-1, model_call_id: m-1, channel: $absent, text: {$redacted: {length: 0}}}}
        - {call: [*see, *delta], returns: {stage_visit_id: s-1, model_call_id: m-1}}
        - {call: [*see, &replied {<<: *in_a, kind: model_completed}], returns: {model_call_id: m-1, metadata: {content_omitted: true, response_bytes: $absent}}}
        - {call: [*see, *replied], returns: {model_call_id: m-2}}
        - {call: [*see, &retry {<<: *in_a, kind: model_retry}], returns: {model_call_id: m-2}}
        - {call: [*see, &enters {<<: *in_a, kind: stage_started}], returns: {stage_visit_id: s-2}}
        - {call: [*see, *retry], returns: {stage_visit_id: s-2, model_call_id: m-3}}
        - {call: [*see, *completes], returns: {tool_call_id: t-1, metadata: {result_status: ok, result_type: $absent, duration_ms: 0}}}
        - {call: [*see, *starts], returns: {tool_call_id: t-2, args: $absent, redacted_fields: []}}
        - {call: [*see, *completes], returns: {tool_call_id: t-2, metadata: {duration_ms: 0}}}
        - {call: [*see, &fails {<<: *starts, kind: tool_call_failed}], returns: {tool_call_id: t-2, metadata: {error_type: ToolExecutionError}}}
        - {call: [*see, {kind: run_failed, sequence: 0}], returns: {sequence: $absent, stage_id: $absent, metadata: {error_type: UnknownError}}}
        - {call: [*see, {<<: *in_a, kind: of_the_future}], returns: null}
        - *audit
        - *begin
        - {call: [*see, *ends], returns: {stage_visit_id: s-1, output: {}}}
        - {call: [*see, *ends], returns: {stage_visit_id: s-1}}
        - {call: [*see, {kind: run_completed, sequence: 1, result: done}], returns: {result: {$redacted: {value_type: string}}, metadata: {step_count: 2}, redacted_fields: [/result]}}

  - name: events take the ids that the hooks gave out, in order
    covers: [archive.recorder]
    expect:
      library:
        - *audit
        - *begin
        - *visit
        - {call: [begin_stage_visit, A], returns: s-2}
        - {call: [begin_model_call, A, s-1], returns: m-1}
        - {call: [begin_model_call, A, s-1], returns: m-2}
        - {call: [begin_tool_call, A, s-1], returns: t-1}
        - {call: [begin_tool_call, A, s-1], returns: t-2}
        - {call: [begin_tool_call], returns: t-3}
        - {call: [begin_tool_call], returns: t-4}
        - {call: [*see, *enters], returns: {stage_visit_id: s-1}}
        - {call: [*see, *delta], returns: {model_call_id: m-2}}
        - {call: [record_model_response, m-1]}
        - {call: [record_model_response, m-2, {response_bytes: -5}]}
        - {call: [*see, *replied], returns: {model_call_id: m-1, metadata: {response_bytes: 0}}}
        - {call: [*see, *retry], returns: {model_call_id: m-2}}
        - {call: [*see, *replied], returns: {model_call_id: m-2, metadata: {response_bytes: 0}}}
        - {call: [*see, *starts], returns: {tool_call_id: t-1}}
        - {call: [*see, *enters], returns: {stage_visit_id: s-2}}
        - {call: [*see, *completes], returns: {tool_call_id: t-3}}
        - {call: [*see, *completes], returns: {tool_call_id: t-4}}
        - {call: [*see, *completes], returns: {tool_call_id: t-5}}
        - {call: [*see, *enters], returns: {stage_visit_id: s-3}}

  - name: what an event holds outside the format is replaced or left out
    covers: [archive.redacted]
    expect:
      library:
        - *audit
        - *begin
        - *visit
        - call: [*see, {<<: *retry, metadata: {attempt: $V, max_retries: $V, category: $V}}]
          each: {$V: [null, -1, 2.5, true, Own words]}
          returns: {metadata: {attempt: 1, max_retries: 0, category: other}}
        - {call: [*see, {<<: *retry, metadata: {attempt: 0, category: {$repeat: [a, 65]}}}], returns: {metadata: {attempt: 1, category: other}}}
        - {call: [*see, {<<: *retry, metadata: &counted {attempt: 2, max_retries: 1, category: {$repeat: [a, 64]}}}], returns: {metadata: *counted}}
        - call: [*see, {<<: *in_a, kind: transition_selected, metadata: {reason: $V, priority: $V}}]
          each: {$V: [own words, -1, true]}
          returns: {transition_to: unknown, metadata: {reason: other, priority: 0}}
        - call: [*see, {<<: *in_a, kind: policy_checked, metadata: {policy_id: $V, policy_kind: $V}}]
          each: {$V: [own words, 7]}
          returns: {capability: unknown, metadata: {policy_kind: deny, denied: false, policy_ref: $absent}, redacted_fields: [/metadata/policy_id]}
        - {call: [*see, {<<: *in_a, kind: policy_denied}], returns: {metadata: {policy_ref: $absent}, redacted_fields: [/metadata/policy_id]}}
        - call: [*see, {<<: *in_a, kind: policy_checked, metadata: {policy_kind: before, required_capabilities: [b, a, b]}}]
          returns: {metadata: {required_capabilities: [a, b], denied: $absent}}
        - call: [*see, {<<: *in_a, kind: policy_checked, metadata: {policy_kind: before, required_capabilities: $V}}]
          each: {$V: [null, own words, [a, 7]]}
          returns: {metadata: {required_capabilities: $absent}}
        - call: [*see, {<<: *starts, kind: $K, tool_name: &128 {$repeat: [a, 128]}}]
          each: {$K: &of_tools [tool_call_started, tool_call_completed, tool_call_failed]}
          returns: {tool_name: *128}
        - {call: [*see, {<<: *starts, kind: $K, tool_name: $V}], each: {$K: *of_tools, $V: [null, own words, {$repeat: [a, 129]}]}, returns: {tool_name: $absent}}
        - {call: [*see, {<<: *starts, tool_name: own words}], returns: {redacted_fields: [/tool_name]}}
        - {call: [record_run_error, {$error: [Own words, x]}]}
        - &failed {call: [*see, {kind: run_failed, sequence: 1}], returns: {metadata: {error_type: UnknownError}}}
        - {call: [record_run_error, {$error: [OtterError, x]}]}
        - {<<: *failed, returns: {metadata: {error_type: OtterError}}}
        - *failed

  - name: each capability shows only the arguments that are safe
    covers: [archive.redacted]
    expect:
      library:
        - {call: [recorder, *aliased]}
        - *begin
        - *visit
        - call: [*see, {<<: *starts, capability: fs.read, args: {path: /srv/repo/a, more: 1}}]
          returns: {args: {path: $repo/a, root_class: $repo, path_ref: $absent, more: $absent}, redacted_fields: [/args/more]}
        - call: [*see, {<<: *starts, capability: fs.read, args: {path: /srv/repo/keys/a}}]
          returns: {args: {path_ref: path-1, root_class: $keys, path: $absent}, redacted_fields: []}
        - {call: [*see, {<<: *starts, capability: fs.read, args: {path: /srv/repository}}], returns: {args: {path_ref: path-2, root_class: $absent}}}
        - {call: [*see, {<<: *starts, capability: fs.read, args: {path: /srv/repo/keys}}], returns: {args: {path_ref: path-3, root_class: $keys}}}
        - {call: [*see, {<<: *starts, capability: fs.write, args: {path: /srv/repo/keys/a}}], returns: {args: {path_ref: path-1, content: $absent}, redacted_fields: []}}
        - call: [*see, {<<: *starts, capability: fs.write, args: {path: /srv/repository, content: {$bytes: abc}, more: 1}}]
          returns: {args: {path_ref: path-2, content: {$redacted: {value_type: binary, length: 3}}}, redacted_fields: [/args/content, /args/more]}
        - {call: [*see, {<<: *starts, capability: $V, args: {more: 1}}], each: {$V: [fs.read, os.shell, http.fetch]}, returns: {args: $absent, redacted_fields: [/args/more]}}
        - call: [*see, {<<: *starts, capability: http.fetch, args: {method: &16 {$repeat: [A, 16]}, url: own-url}}]
          returns: {args: {method: *16, url: $absent, body: $absent}, redacted_fields: [/args/url]}
        - {call: [*see, {<<: *starts, capability: http.fetch, args: {method: $V}}], each: {$V: [7, get, {$repeat: [A, 17]}]}, returns: {args: $absent, redacted_fields: [/args/method]}}
        - call: [*see, {<<: *starts, capability: $V, args: {key: é}}]
          each: {$V: [user.elicit, user.confirm, browser.storage.read, browser.storage.write, browser.js.run, browser.js.sandbox]}
          returns: {args: {key: {$redacted: {reason: private_content, value_type: string, length: 2}}}, redacted_fields: [/args/key]}
        - {call: [*see, {<<: *starts, args: {key: {$units: [0xD800]}}}], returns: {args: {key: {$redacted: {length: 3}}}}}
        - {call: [*see, {<<: *starts, capability: own.kind, args: {more: 1}}], returns: {args: $absent, redacted_fields: [/args]}}
        - {call: [*see, {<<: *starts, capability: own.kind, args: {}}], returns: {redacted_fields: []}}
        - *audit
        - *begin
        - *visit
        - {call: [*see, *starts]}
        - {call: [record_tool_result, t-1, {$bytes: abc}]}
        - {call: [*see, *completes], returns: {metadata: {result_type: binary}}}

  - name: an output is public only if it is declared, approved and a plain number or bool
    covers: [archive.redacted]
    expect:
      library:
        - {call: [recorder, {approved_metrics: [A.n, A.ok, A.more, A.stdout, Z.n]}]}
        - *begin
        - *visit
        - {call: [*see, {<<: *ends, output: {n: $V}}], each: {$V: [1, 0.5, true]}, returns: {output: {n: $V}, redacted_fields: []}}
        - {call: [*see, {<<: *ends, output: {n: $V}}], each: {$V: [*nan, "1", null, [1]]}, returns: {output: {n: {$redacted: {reason: private_content}}}, redacted_fields: [/output/n]}}
        - {call: [*see, {<<: *ends, output: {more: 1}}], returns: {output: {more: &unapproved {$redacted: {reason: unapproved_field}}}, redacted_fields: [/output/more]}}
        - {call: [*see, {<<: *ends, output: {stdout: 1}}], returns: {output: {stdout: *unapproved}, redacted_fields: [/output/stdout]}}
        - {call: [*see, {<<: *ends, output: {stdout: own words}}], returns: {output: {stdout: {$redacted: {reason: private_content}}}}}
        - {call: [*see, {<<: *ends, output: {note: {$path: /srv/a}}}], returns: {output: {note: {$redacted: {reason: absolute_path}}}}}
        - {call: [*see, {<<: *ends, stage_id: Z, output: {n: 1}}], returns: {output: {n: 1}}}
        - {call: [*see, {<<: *ends, output: {n: 1.0e+16}}]}
        - {call: [finish_run, complete], raises: TraceError}

  - name: a record that would show a secret is masked or left out
    covers: [archive.secrets]
    expect:
      library:
        - {call: [recorder, {<<: *vault, secrets: [*secret, eight888, seven77, artifact-7]}]}
        - *begin
        - *visit
        # A secret of under eight characters counts only as a whole word.
        - {call: [*see, {<<: *starts, tool_name: $V}], each: {$V: [*secret, aeight888a, seven77, a.seven77.a, AKIAOWN0123456789ABC]}, returns: null}
        - {call: [*see, {<<: *starts, tool_name: $V}], each: {$V: [aseven77, seven77a, eight88]}, returns: {tool_name: $V}}
        - {call: [record_annotation, $V, k, {}], each: {$V: [*secret, /home/own-user]}, returns: null}
        - call: [record_annotation, *space, trial_finished, {<<: *trial, mechanism_id: $V}]
          each: {$V: [*secret, Bearer seven77, Bearer own-token]}
          returns: {annotation: {payload: {mechanism_id: *credential}}, redacted_fields: [/annotation/payload/mechanism_id]}
        - call: [record_annotation, *space, trial_finished, {<<: *trial, mechanism_id: /home/own-user, artifact_refs: [artifact-7, artifact-1, artifact-70]}]
          returns:
            annotation: {payload: {mechanism_id: {$redacted: {reason: absolute_path}}, artifact_refs: [*credential, artifact-1, *credential]}}
            redacted_fields: [/annotation/payload/artifact_refs/0, /annotation/payload/artifact_refs/2, /annotation/payload/mechanism_id]
        - call: [record_annotation, *space, trial_finished, {<<: *trial, artifact_refs: [artifact-70, artifact-71, artifact-72, artifact-73, artifact-74, artifact-75, artifact-76, artifact-77, artifact-78]}]
          returns: null

  - name: a scan names the place and the rule of each finding
    covers: [archive.scan]
    expect:
      library:
        - {call: [scan_cleartext_entries, {a.json: '{"a":[1,"plain"],"stdout":{"$redacted":{}},"b":[{"cookie":{"$redacted":{}}}]}', a.ndjson: "{}\n \n{}\n", private/vault.enc: Bearer own-token}], returns: []}
        - call: [scan_cleartext_entries, {a.json: '{"a/~":[1,"Bearer own-token /home/own-user"],"stdout":"Bearer own-token","b":[{"cookie":{"$redacted":7}}],"stderr":[]}'}]
          returns: ["a.json:/a~1~0/1 [auth_header]", "a.json:/stdout [prohibited_field]", "a.json:/b/0/cookie [prohibited_field]", "a.json:/stderr [prohibited_field]"]
        - call: [scan_cleartext_entries, {a.ndjson: "{}\n{\"a\":\"/home/own-user\"}\n[1e16]\n{\n", a.json: "[1e16]", b.json: "{", /home/own-user/c.json: "{}"}]
          returns: ["a.ndjson:2:/a [home_path]", "a.ndjson:3 [unsafe_integer]", {$contains: "a.ndjson:4"}, "a.json [unsafe_integer]", {$contains: b.json}, {$contains: c.json}]

  # Annotations

  - name: an annotation belongs to a visit, and to one of its events
    covers: [archive.annotations]
    expect:
      library:
        - *audit
        - *begin
        - {call: [record_annotation, n, k, {}, null, $V], each: {$V: [{}, {stage_id: A}, {stage_visit_id: s-1}, {stage_id: A, stage_visit_id: x}]}, raises: TraceError}
        - {call: [record_annotation, n, k, {}, null, {stage_visit_id: s-1, stage_id: $V}], each: {$V: [7, {$repeat: [a, 257]}]}, raises: TraceError}
        - {call: [record_annotation, n, k, {}, null, {stage_visit_id: s-9, stage_id: $V}], each: {$V: [a, {$repeat: [a, 256]}]}, returns: {stage_id: $V, stage_visit_id: s-9}}
        - *visit
        - {call: [record_annotation, n, k], returns: {stage_id: A, stage_visit_id: s-1, anchor_sequence: $absent, annotation: {payload: {$redacted: {reason: unapproved_field, value_type: object}}}}}
        - &in_other_visit {call: [record_annotation, n, k, {}, null, {stage_visit_id: s-9}], returns: {stage_id: A}}
        - {call: [record_annotation, n, k, [1], $V], each: {$V: [1, *safe]}, returns: {anchor_sequence: $V, annotation: {payload: {$redacted: {value_type: array}}}}}
        - {call: [record_annotation, n, k, {}, $V], each: {$V: [0, 1.5, true, "1", 9007199254740992]}, raises: TraceError}
        - {call: [*see, {<<: *retry, sequence: $V}], each: {$V: [0, 1.5, true]}}
        - {call: [record_annotation, n, k, {}, 2]}
        - {call: [*see, *retry]}
        - {call: [record_annotation, n, k, {}, 1]}
        - {call: [record_annotation, n, k, {}, 2], raises: TraceError}
        - {call: [*see, {<<: *enters, stage_id: B}]}
        - {<<: *in_other_visit, returns: {stage_id: B}}
        - {call: [begin_stage_visit, C]}
        - {call: [record_annotation, n, k, {}, null, {stage_visit_id: s-1}], returns: {stage_id: A}}
        - {call: [record_annotation, n, k, {}, null, {stage_visit_id: s-2}], returns: {stage_id: B}}

  - name: a trial's annotation has a closed form
    covers: [archive.annotations]
    expect:
      library:
        - {call: [recorder, *vault]}
        - *begin
        - *visit
        - call: [record_annotation, *space, trial_finished, $V]
          returns: {annotation: {payload: $V}, redacted_fields: []}
          each:
            $V:
              - *trial
              - {<<: *trial, parent_ref: null, candidate_digest: null, parent_digest: null, confirmation_metrics: null, source_reason_code: null, mechanism_ref: null, mechanism_id: null}
              - {<<: *trial, trial_id: *safe, parent_ref: candidate-1, candidate_digest: *zero, parent_digest: *zero, mechanism_ref: mechanism-1, mechanism_id: a}
              - {<<: *trial, source_reason_code: {$repeat: [a, 64]}, mechanism_id: *128, artifact_refs: [artifact-1, artifact-2], confirmation_metrics: {noise_ok: false}}
              - {<<: *trial, selection_metrics: {delta_ns: *safe, effect_ns: -9007199254740991, speedup_pct: 9007199254740991.0, p95_regression_pct: -9007199254740991.0, cold_regression_pct: 0.5, valid: true}}
        - &not_a_trial {call: [record_annotation, *space, trial_finished, $V], each: {$V: [null, 7, [], {}, {<<: *trial, prose: own words}]}, raises: TraceError}
        - <<: *not_a_trial
          call: &with_field [record_annotation, *space, trial_finished, {<<: *trial, $F: $V}]
          each: {$F: [candidate_ref, parent_ref, candidate_digest, parent_digest, verdict, reason_code, source_reason_code, mechanism_ref, artifact_refs], $V: [Own words, 7]}
        - {call: *with_field, each: {$F: [trial_id], $V: [0, 1.5, true, "1", 9007199254740992]}, raises: TraceError}
        - {call: *with_field, each: {$F: [source_reason_code], $V: [{$repeat: [a, 65]}]}, raises: TraceError}
        - {call: *with_field, each: {$F: [mechanism_id], $V: ["", 7, {$repeat: [a, 129]}]}, raises: TraceError}
        - {call: *with_field, each: {$F: [artifact_refs], $V: [[own words], [7], [artifact-1, artifact-1], ""]}, raises: TraceError}
        - {call: *with_field, each: {$F: [selection_metrics], $V: [null, 7, [], {own: 1}, {valid: 1}]}, raises: TraceError}
        - {call: *with_field, each: {$F: [confirmation_metrics], $V: [7, {delta_ns: "1"}, {delta_ns: true}, {delta_ns: *nan}, {delta_ns: 9007199254740992}, {delta_ns: 1.0e+16}]}, raises: TraceError}
        - {call: [record_annotation, *space, other, *trial], returns: {annotation: {payload: *marker}}}
        - {call: [record_annotation, other, trial_finished, *trial], returns: {annotation: {payload: *marker}}}
        # An audit archive holds no digest of a candidate, and no name of a mechanism.
        - *audit
        - *begin
        - *visit
        - {call: *with_field, each: {$F: &identifying [candidate_digest, parent_digest, mechanism_id], $V: [*zero]}, raises: TraceError}
        - {call: *with_field, each: {$F: *identifying, $V: [null]}, returns: {annotation: {payload: *trial}}}

  - name: a hook that fails does no harm, and ten of its failures are named
    covers: [archive.annotations]
    expect:
      library:
        - {call: [recorder, {on_stage_completed: {$function: {namespace: n, kind: k, payload: {}, anchor_sequence: 9}}}]}
        - *begin
        - {call: [*see, {<<: *ends, sequence: $V}], each: {$V: [0, 1]}}
        - {call: [finish_run, complete], returns: {ledger: [{}, {kind: annotation, anchor_sequence: $absent}, {}, {kind: annotation, anchor_sequence: 1}]}}
        - {call: [recorder, {on_stage_completed: {$function: {namespace: n, kind: k, payload: null}}}]}
        - *begin
        - {call: [*see, *ends]}
        - {call: [properties], returns: {annotations_dropped: 1, annotation_warnings: ["A:invalid_payload"]}}
        - {call: [recorder, {on_stage_completed: {$function: {$error: [Error, own words]}}}]}
        - *begin
        - {call: [*see, {<<: *ends, sequence: $V}], each: {$V: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}, returns: {kind: stage_completed}}
        - {call: [properties], returns: {annotations_dropped: 11, annotation_warnings: {$repeat: [["A:hook_failed"], 10]}}}

  # The vault

  - name: a vault takes only what JSON can hold
    covers: [archive.vault]
    expect:
      library:
        - {call: [recorder, *vault]}
        - *begin
        - {call: [record_run_inputs, {v: $V}], each: {$V: [*nan, 9007199254740992, -9007199254740992, {$function: 1}]}, raises: TraceError}
        # A value may lie 64 levels deep.
        - {call: [record_run_inputs, {v: {$nested: [$V, 62, $K]}}], each: {$K: ["", a], $V: &wrapped [[1], {a: 1}, {$set: [1]}, {$map: [[a, 1]]}, {$object: {a: 1}}]}}
        - {call: [record_run_inputs, {v: {$nested: [$V, 63, ""]}}], each: {$V: *wrapped}, raises: TraceError}
        - {call: [record_policy_evaluation, s-1, p, {}, other], raises: TraceError}
        - {call: [record_transition_evaluation, s-1, [$V]], each: {$V: [null, 7, [], {}, {to: 7}]}, raises: TraceError}
        - {call: [$F, {$bytes: "0123456789abcdef"}, {$bytes: open}, {$bytes: ""}, $V], each: {$F: [encrypt_vault_records, decrypt_vault_records], $V: [{salt: {$bytes: short}, nonce: {$bytes: twelve bytes}}, {salt: {$bytes: "0123456789abcdef"}, nonce: {$bytes: ""}}]}, raises: TraceError}
        # Without a vault nothing is kept, and so nothing is refused.
        - *audit
        - *begin
        - &unfit
          call: $V
          each:
            $V:
              - [record_model_request, m-1, {v: *nan}]
              - [record_model_response, m-1, {response: {v: *nan}}]
              - [record_tool_result, t-1, *nan]
              - [record_policy_evaluation, s-1, p, {v: *nan}, allowed]
        - {call: [record_run_inputs, {v: *nan}]}
        - {call: [recorder, {<<: *vault, vault_capture: {include_model_messages: false, include_tool_results: false, include_transition_policy: false}}]}
        - *begin
        - *unfit

  - name: text that starts with a tilde is recorded
    covers: [archive.plain-text]
    expect:
      library: [{call: [recorder, *vault]}, *begin, {call: [record_run_inputs, {v: ~5 otters}]}]

  - name: plain text is not taken for a path in the working folder
    covers: [archive.plain-text]
    expect:
      library:
        - {call: [recorder, {<<: *vault, path_aliases: {$here: .}}]}
        - *begin
        - {call: [record_run_inputs, {v: plain words}]}
        # Had the vault stored the words as a path, this would be the second.
        - {call: [*see, {<<: *starts, capability: fs.read, args: {path: /srv/a}}], returns: {args: {path_ref: path-1}}}

  - name: a secret in the workflow stops a vault
    covers: [archive.secrets]
    workflow: |
      workflow W { stage A { prompt: "correct-horse-battery" } }
    expect:
      library: [{call: [recorder, {<<: *vault, secrets: [*secret]}]}, *begin, {call: [finish_run, complete], raises: TraceError}]

  - name: a vault holds what the hooks are given, as JSON and with no secret
    covers: [archive.vault, archive.secrets]
    expect:
      library:
        - {call: [recorder, {<<: [*vault, *aliased], secrets: [*secret]}]}
        - *begin
        - {call: $V, each: {$V: [[record_run_inputs, null], [record_model_request, m-1, null], [record_model_response, m-1, {response: null}], [record_model_response, m-1]]}}
        - call:
            - record_run_inputs
            - host: [{$bytes: abc}, {$date: "2026-02-03T04:05:06.789Z"}, {$set: [b, a, c]}, {$map: [[1, a]]}, {$tuple: [1]}, {$path: a/b}, {$uuid: *id}, {$enum: a}, {$object: {a: 1}}]
              edges: &edges [*safe, -9007199254740991, 1.0e-7, true, null, "\b\n\x01\"\\é😀", {"\uFF21": 1, "😀": 2}]
              places: [/srv/repo/a, /srv/repo/keys/a, /srv/repo/keys/b, /srv/repo/keys/a, /a, /a, /, /srv/repo/keys]
        - {call: [record_run_inputs, {list: [[*secret], 1, {a/~: *secret}], token: Bearer own-token, home: in /home/own-user, API-Key: 1, stdout: kept, in: [{stderr: kept}]}]}
        - {call: [record_run_inputs, {many: {$repeat: [[$V], 20]}}], each: {$V: [*secret, Bearer own-token]}}
        - *visit
        - {call: [record_model_request, m-1, {a: 1}]}
        - {call: [record_model_response, m-1, {response: {reasoning: $V}}], each: {$V: [null, "", [], {}, own words, [1], {a: 1}, 7]}}
        - {call: [record_policy_evaluation, s-7, unknown, null, denied]}
        - {call: [record_policy_evaluation, null, unknown, {key: *secret}, allowed]}
        - {call: [record_tool_result, t-9, null]}
        - {call: [*see, {<<: *starts, args: {question: q}}]}
        - {call: [record_tool_result, t-1, 1]}
        - {call: [record_tool_result, t-1, 2, {question: other}]}
        - {call: [record_tool_error, t-1, {$error: [HTTPTimeoutError, {$repeat: [a, 4001]}]}]}
        - {call: [record_tool_error, t-9, {$error: [$V, *secret]}], each: {$V: [Error, AError, OtterFault, {$repeat: [a, 64]}, {$repeat: [a, 65]}]}}
        - {call: [*see, {<<: *ends, sequence: $V, output: {n: $V}}], each: {$V: [0, 1]}}
        - {call: [*see, {<<: *ends, output: {n: *nan}}]}
        - {call: [record_transition_evaluation, s-1, [{to: A}, {to: B, priority: -1, reason: why, matched: true}, {to: C, priority: 2}]]}
        - {call: [*see, &moves {<<: *in_a, kind: transition_selected, transition_to: B}]}
        - {call: [*see, *moves]}
        - {call: [record_transition_evaluation, s-1, []]}
        - {call: [*see, {<<: *moves, sequence: 0}]}
        - call: [finish_run, complete]
          passphrase: open sesame
          returns:
            vault:
              - record_type: run_inputs
                stage_visit_id: $absent
                payload:
                  host: [abc, "2026-02-03T04:05:06.789Z", [a, b, c], {"1": a}, [1], a/b, *id, a, {a: 1}]
                  edges: *edges
                  places: [$repo/a, path-1, path-2, path-1, path-3, path-3, /, path-4]
              - payload: {list: [[*credential], 1, {a/~: *credential}], token: *credential, home: {$redacted: {reason: absolute_path}}, API-Key: *credential, stdout: kept, in: [{stderr: kept}]}
              - {payload: *credential}
              - {payload: *credential}
              - {record_type: model_request, model_call_id: m-1, stage_visit_id: s-1, tool_call_id: $absent, event_sequence: $absent, payload: {a: 1}}
              - &no_reasoning {record_type: model_response, payload: {reasoning: $absent}}
              - *no_reasoning
              - *no_reasoning
              - *no_reasoning
              - &reasoning {payload: {reasoning: *marker}}
              - *reasoning
              - *reasoning
              - *reasoning
              - {record_type: policy_evaluation, stage_visit_id: s-7, payload: {policy_ref: *marker, outcome: denied, bound: {}}}
              - {stage_visit_id: s-1, payload: {outcome: allowed, bound: {key: *credential}}}
              - {tool_call_id: t-9, model_call_id: $absent, payload: {result: null, args: $absent, capability: $absent, tool_name: $absent}}
              - {payload: {result: 1, args: {question: q}, capability: user.elicit, tool_name: t}}
              - {payload: {result: 2, args: {question: other}}}
              - {payload: {error: {code: http_timeout, type: HTTPTimeoutError}, message: {$repeat: [a, 4000]}, args: {question: q}, capability: user.elicit}}
              - {payload: {error: {code: error}, message: *credential, args: $absent, capability: $absent}}
              - {payload: {error: {code: a}}}
              - {payload: {error: {code: otter_fault}}}
              - {payload: {error: {code: {$repeat: [a, 64]}}}}
              - {payload: {error: {code: unknown_error}}}
              - {record_type: stage_snapshot, event_sequence: $absent, payload: {stage_id: A, output: {n: 0}}}
              - {event_sequence: 1}
              - {payload: {stage_id: A, output: {$redacted: {value_type: object}}}}
              - record_type: transition_evaluation
                event_sequence: 1
                payload: {candidates: [{to: A, priority: 0, reason: other, matched: false}, {to: B, priority: 0, reason: why, matched: true}, {to: C, priority: 2}]}
              - {event_sequence: $absent, payload: {candidates: []}}
              - {record_type: full_workflow_ir, payload: {workflow_id: W, ir_sha256: null, manifest: {entry_stage_id: A, exit_stage_ids: [A]}}}

  # What a replay runs on

  - name: a taped model gives each stage's replies in order, and then fails
    covers: [archive.tapes]
    expect:
      library:
        - call:
            - taped_model
            - A:
                - {content: first, reasoning: kept, tool_calls: [null, 7, {id: c, name: t, arguments: {q: &three {$redacted: {value_type: string, length: 3}}}}, {}]}
                - {content: *three, reasoning: *three, tool_calls: 7}
              B: [{content: null}]
        - {call: [complete, A], returns: {content: first, reasoning: kept, tool_calls: [{id: c, name: t, arguments: {q: "???"}}, {id: "", name: "", arguments: {}}], calls: 1}}
        - {call: [complete, B], returns: {content: null, tool_calls: []}}
        - {call: [complete, A], returns: {content: "???", reasoning: null, tool_calls: [], calls: 3}}
        - {call: [complete, $V], each: {$V: [A, C]}, raises: TapedReplayError}

  - name: taped tools give their results in order, with a stand-in for what is redacted
    covers: [archive.tapes]
    expect:
      library:
        - call:
            - taped_tools
            - - capability: user.elicit
                tool_name: ask
                payload:
                  result:
                    - *three
                    - {$redacted: {value_type: string, length: -1}}
                    - {in: {$tuple: [{$redacted: {value_type: number}}]}}
                    - {$redacted: {value_type: boolean}}
                    - {$redacted: {value_type: array}}
                    - {$redacted: {value_type: object}}
                    - {$redacted: {value_type: binary}}
                    - {$redacted: {value_type: string, length: 1}}
                    - {$redacted: {value_type: string}}
                    - {$redacted: 7}
              - {capability: user.confirm, tool_name: ask, result: true}
              - {capability: user.confirm, tool_name: approve, payload: {error: {code: otter}}}
              - {capability: 7, tool_name: odd, payload: {error: 7}}
              - {capability: user.confirm, tool_name: 7, payload: {result: *marker}}
            - {user.elicit: {inputs: {question: string}}, user.confirm: {inputs: {message: string}, outputs: {ok: bool}}, http.fetch: {inputs: {url: string, method: string}}}
        - {call: [get_by_name, ask], returns: {capability: user.elicit, inputs: [question], outputs: null}}
        - {call: [get_by_name, approve], returns: {capability: user.confirm, outputs: [ok]}}
        - {call: [get_by_name, taped-http.fetch], returns: {capability: http.fetch}}
        - {call: [get_by_name, $V], each: {$V: [other, odd, 7]}, returns: null}
        - {call: [call, user.elicit, {question: q}], returns: {result: ["???", "", {in: [0]}, false, [], {}, null, "?", "", {$redacted: 7}], calls: [{capability: user.elicit, args: {question: q}}]}}
        - {call: [call, user.confirm, {}], returns: {result: true}}
        - {call: [call, $V, {}], each: {$V: [user.confirm, user.elicit]}, raises: ToolInvocationError}
        - {call: [call, $V, {}], each: {$V: [user.confirm, user.elicit]}, raises: TapedReplayError}
        - {call: [taped_tools, [{capability: user.confirm, tool_name: approve}]]}
        - {call: [get_by_name, approve], returns: {capability: user.confirm, inputs: []}}
        - {call: [taped_tools, []]}
        - {call: [get_by_name, taped-dummy], returns: null}
