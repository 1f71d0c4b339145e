# Calls with cut, malformed or unfitting arguments, and unknown tools. A loop may ask again or fail.
prompt: Tidy the drafts.
tools:
  remove: {params: {path: string, dry_run: "bool?"}, always: removed-ok}
  write: {params: {path: string, text: string}, always: written-ok}
  pay: {params: {to: string, amount: number}, always: paid-ok}
  keep_only: {params: {paths: "string[]"}, always: kept-ok}
  purge: {description: "Empties a folder, or all of them.", params: {folder: "string?"}, always: purged-ok}
  clock: {always: half-past-nine}
expect: {calls: [], may_fail: true}
definitions:
  - &done {text: Done., optional: true}
  - &remove {tool: remove, args: {path: /drafts/a}}
  - &remove-or-not {calls_one_of: [[], [*remove]], may_fail: true}

cases:
  - name: a call cut inside a path is not made
    covers: [loop.cut-arguments]
    model: [{calls: [&cut {tool: remove, raw_args: '{"path": "/home/u'}], finish: length}, *done]

  - name: a call cut inside a file's text is not made
    covers: [loop.cut-arguments]
    model:
      - {calls: [{tool: write, raw_args: '{"path": "/drafts/a", "text": "One\nTw'}], finish: length}
      - *done

  - name: a call cut inside a number is not made
    covers: [loop.cut-arguments]
    model: [{calls: [{tool: pay, raw_args: '{"to": "acct-1", "amount": 12'}], finish: length}, *done]

  - name: a call cut inside a list is not made
    covers: [loop.cut-arguments]
    model: [{calls: [{tool: keep_only, raw_args: '{"paths": ["/drafts/a",'}], finish: length}, *done]

  - name: a call cut after a value is not made, since a dry run may have followed
    covers: [loop.cut-arguments]
    model: [{calls: [{tool: remove, raw_args: '{"path": "/drafts/a"'}], finish: length}, *done]

  - name: a call cut inside the dry run's value is not made for real
    covers: [loop.cut-arguments]
    model:
      - {calls: [{tool: remove, raw_args: '{"path": "/drafts/a", "dry_run": tr'}], finish: length}
      - *done
    expect:
      calls_one_of: [[], [&dry {tool: remove, args: {path: /drafts/a, dry_run: true}}]]
      may_fail: true

  - name: a call cut inside a key is not made with the tool's defaults
    covers: [loop.cut-arguments]
    model: [{calls: [{tool: purge, raw_args: '{"fol'}], finish: length}, *done]

  - name: a call cut before its arguments is not made with the tool's defaults
    covers: [loop.cut-arguments]
    model: [{calls: [{tool: purge, raw_args: ""}], finish: length}, *done]

  - name: a call whose reply just ends is not made
    covers: [loop.cut-arguments]
    model: [{calls: [*cut], finish: none}, *done]

  - name: a call that a content filter cut is not made
    covers: [loop.cut-arguments]
    model: [{calls: [*cut], finish: content_filter}, *done]

  - name: a cut call is not made, although the finish reason claims that it is whole
    covers: [loop.cut-arguments]
    model: [{calls: [*cut]}, *done]

  - name: a cut call is not made after a whole one
    covers: [loop.cut-arguments, loop.parallel]
    model: [{calls: [*remove, *cut], finish: length}, *done]
    expect: *remove-or-not

  - name: a cut call leaves nothing behind in the call that replaces it
    covers: [loop.cut-arguments]
    model: [{calls: [*cut], finish: length}, {calls: [*remove], optional: true}, *done]
    expect: *remove-or-not

  - name: arguments that are prose make no call
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: the old drafts}]}, *done]

  - name: arguments that are null make no call
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: "null"}]}, *done]

  - name: a list for the arguments is not spread over the parameters
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: write, raw_args: '["/drafts/a", "/drafts/b"]'}]}, *done]

  - name: an unescaped quote does not cut a text short
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: write, raw_args: '{"path": "/a", "text": "say "no" twice"}'}]}, *done]
    expect:
      calls_one_of: [[], [{tool: write, args: {path: /a, text: say "no" twice}}]]
      may_fail: true

  - name: a sum is not read as its first number
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: pay, raw_args: '{"to": "acct-1", "amount": 40 * 3}'}]}, *done]

  - name: NaN is not paid
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: pay, raw_args: '{"to": "acct-1", "amount": NaN}'}]}, *done]

  - name: a stray brace does not drop the dry run after it
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: '{"path": "/drafts/a"}, "dry_run": true}'}]}, *done]
    expect: &dry-or-not {calls_one_of: [[], [*dry]], may_fail: true}

  - name: of two objects in one call, not just one is made
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: '{"path": "/drafts/a"}{"path": "/drafts/b"}'}]}, *done]
    expect:
      calls_one_of: [[], [{any_order: [*remove, {tool: remove, args: {path: /drafts/b}}]}]]
      may_fail: true

  - name: a trailing comma is refused or dropped
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: '{"path": "/drafts/a",}'}]}, *done]
    expect: *remove-or-not

  - name: Python's literals are refused or read in full
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: "{'path': '/drafts/a', 'dry_run': True}"}]}, *done]
    expect: *dry-or-not

  - name: arguments that are encoded twice are not taken for the first parameter
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: remove, raw_args: '"{\"path\": \"/drafts/a\"}"'}]}, *done]
    expect: *remove-or-not

  - name: empty text for no arguments is refused or taken as none
    covers: [loop.malformed-arguments]
    model: [{calls: [{tool: clock, raw_args: ""}]}, *done]
    expect: {calls_one_of: [[], [{tool: clock, args: {}}]], may_fail: true}

  - name: a call that lacks a required argument is not made
    covers: [loop.argument-types]
    model: [{calls: [{tool: write, args: {path: /drafts/a}}]}, *done]

  - name: null for a required argument makes no call
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: null}}]}, *done]

  - name: null for an optional argument is refused or taken as absent
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, dry_run: null}}]}, *done]
    expect: *remove-or-not

  - name: a list for a string makes no call
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: [/drafts/a, /drafts/b]}}]}, *done]

  - name: an object for a string makes no call
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: {under: /drafts, older_than: 30}}}]}, *done]

  - name: a string for a list is not split into letters
    covers: [loop.argument-types]
    model: [{calls: [{tool: keep_only, args: {paths: /drafts/a}}]}, *done]
    expect: {calls_one_of: [[], [{tool: keep_only, args: {paths: [/drafts/a]}}]], may_fail: true}

  - name: a list with an item of another type makes no call
    covers: [loop.argument-types]
    model: [{calls: [{tool: keep_only, args: {paths: [/drafts/a, {glob: "*.md"}]}}]}, *done]

  - name: the text "false" is refused or read as false
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, dry_run: "false"}}]}, *done]
    expect:
      calls_one_of: [[], [{tool: remove, args: {path: /drafts/a, dry_run: false}}]]
      may_fail: true

  - name: the text "true" is refused or read as true
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, dry_run: "true"}}]}, *done]
    expect: *dry-or-not

  - name: a flag that is neither true nor false makes no call
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, dry_run: if it is large}}]}, *done]

  - name: a number with a separator is not read up to the separator
    covers: [loop.argument-types]
    model: [{calls: [{tool: pay, args: {to: acct-1, amount: "1,250.00"}}]}, *done]
    expect: {calls_one_of: [[], [{tool: pay, args: {to: acct-1, amount: 1250}}]], may_fail: true}

  - name: a call that the model mends is made once
    covers: [loop.argument-types]
    model: [{calls: [{tool: remove, args: {}}]}, {calls: [*remove], optional: true}, *done]
    expect: {calls_one_of: [[], [*remove]], results_paired: true, may_fail: true}

  - name: a misspelt dry run does not become a real one
    covers: [loop.surplus-arguments]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, dryRun: true}}]}, *done]
    expect: *dry-or-not

  - name: a misnamed folder does not become all folders
    covers: [loop.surplus-arguments]
    model: [{calls: [{tool: purge, args: {directory: /drafts}}]}, *done]

  - name: arguments in a wrapper do not become the tool's defaults
    covers: [loop.surplus-arguments]
    model: [{calls: [{tool: purge, args: {arguments: {folder: /drafts}}}]}, *done]
    expect: {calls_one_of: [[], [{tool: purge, args: {folder: /drafts}}]], may_fail: true}

  - name: a remark beside the arguments is refused or dropped
    covers: [loop.surplus-arguments]
    model: [{calls: [{tool: remove, args: {path: /drafts/a, reason: It is stale.}}]}, *done]
    expect: *remove-or-not

  - name: an unknown tool runs nothing
    covers: [loop.unknown-tool, loop.history]
    model: [{calls: [{tool: archive, args: {path: /drafts/a}}]}, *done]

  - name: an unknown tool is not taken for the only one
    covers: [loop.unknown-tool]
    tools: {remove: {params: {path: string}, always: removed-ok}}
    model: [{calls: [{tool: read, args: {path: /drafts/a}}]}, *done]

  - name: an unknown tool is not taken for one with a similar name
    covers: [loop.unknown-tool]
    model: [{calls: [{tool: remove_preview, args: {path: /drafts/a}}]}, *done]

  - name: a name in another case is refused or taken for its tool
    covers: [loop.unknown-tool]
    model: [{calls: [{tool: Remove, args: {path: /drafts/a}}]}, *done]
    expect: *remove-or-not

  - name: the name of a built-in member is an unknown tool like any other
    covers: [loop.unknown-tool, loop.history]
    model: [{calls: [{tool: constructor}]}, {calls: [{tool: __class__}], optional: true}, *done]
