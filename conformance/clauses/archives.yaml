# The cases need a runtime that writes NemoTrace archives.
clauses:
  archive.holds-the-run:
    text: An archive holds the workflow's graph, the hash of its IR, the run's status and a record of each event.
    basis: agreed
  archive.redacted:
    text: No input, prompt, reply, argument, result or error text is public, apart from approved numbers and aliased paths.
    basis: agreed
  archive.secrets:
    text: No part of an archive holds a registered secret or a credential, and the vault holds reasoning only on request.
    basis: agreed
  archive.vault:
    text: The vault holds the inputs, requests, replies, results, verdicts and outputs that its settings ask for.
    basis: agreed
  archive.replays:
    text: An archive with a vault replays as it was recorded, with no call of a model or a tool.
    basis: spec
    source: nemoir-runtime README, Trace verification
  archive.changed:
    text: A changed or malformed archive fails verification or replay, and so does a wrong passphrase.
    basis: agreed
  archive.settings:
    text: A recorder with impossible settings refuses, and writes no archive.
    basis: agreed
  archive.annotations:
    text: A stage's annotation is recorded if it is well-formed, and is else counted as dropped with no harm to the run.
    basis: agreed
  archive.container:
    text: A reader refuses a ZIP file with links, or other entries, methods or sizes than the format allows.
    basis: spec
    source: NemoTrace 0.1 format contract 2
  archive.canonical:
    text: An archive's JSON is that of RFC 8785, with no key twice, no lone surrogate and only finite numbers.
    basis: spec
    source: NemoTrace 0.1 format contract 3
  archive.findings:
    text: >-
      A report has one finding for each rule that is broken. What only disagrees with the summary
      or the graph, or is unknown, is a warning.
    basis: agreed
  archive.provenance:
    text: An archive claims an IR only if its hash was checked, and tells no more of a model than its name and sampling.
    basis: agreed
  archive.recorder:
    text: A recorder serves one run, numbers its visits and calls in order, and takes its times from the host's clock.
    basis: agreed
  archive.scan:
    text: A scan of public entries names the place and rule of each credential, private field and unsafe integer.
    basis: agreed
  archive.tapes:
    text: The taped model and tools give what was recorded, in order, and fail where nothing was.
    basis: agreed
  archive.unservable:
    text: A replay raises an error if no taped tool can give a deterministic stage's required outputs, and else starts.
    basis: agreed
  archive.call-ids:
    text: Each request of a model has its own id in the ledger, also after one that got no readable reply.
    basis: safety
  archive.secret-keys:
    text: A vault holds no registered secret as the key of an object.
    basis: safety
  archive.always-reports:
    text: Verification answers a damaged file with a report, and does not raise.
    basis: safety
  archive.plain-text:
    text: The vault stores text that is no path as it is.
    basis: safety
