"""What a backend can declare. A case that uses or `needs` an undeclared feature is unsupported."""

from collections.abc import Iterable

from tracemark.errors import did_you_mean

IR_ONLY = "ir-only"

FEATURES: dict[str, str] = {
    # Read off the case.
    "workflows": "Compiles and runs `.nemo` source.",
    "raw-ir": "Takes a workflow as IR.",
    "visual": "Takes a workflow as a visual document.",
    "paths": "Has `path` values, `fs.*` and `os.shell`.",
    "ungated-js": "Takes `browser.js.*` in forms that the web target refuses.",
    "web-target": "Applies the web target's checks when asked to.",
    "python-target": "Applies the Python target's checks when asked to.",
    "native": "Takes native tool calls.",
    "envelope": "Takes tool calls in tagged envelopes.",
    "streaming": "Reads streamed replies.",
    "validators": "Runs semantic validators inside the retry loop.",
    "cancellation": "Can be cancelled.",
    "generation": "Takes generation parameters.",
    "constrained-decoding": "Hands the output schema to the model on tool-less stages.",
    "base-dir": "Takes the option `base_dir`, at which relative paths start.",
    "adapters": "Takes a model adapter for each stage.",
    "raw-replies": "Takes raw arguments, and the finish reasons `content_filter` and `none`.",
    "tool-schemas": "Shows the schemas of the tools that it offers to the model.",
    "loops": "Runs an agent loop on a prompt and tools.",
    "approvals": "Asks a person before a loop calls a tool that needs approval.",
    "structured-output": "Ends a loop with an object of given fields.",
    "step-limit": "Takes a limit on a loop's replies.",
    "reuse": "Runs an agent again, also while one of its runs waits for an answer.",
    "model-config": "Builds its own model adapter from a configuration.",
    "host-code": "Runs with a user's own executor, event sink and values that are no JSON.",
    "public-api": "Answers questions about its exported catalog and errors.",
    "read-only-types": "Can say which of its exported types are read-only.",
    "archives": "Records, verifies and replays NemoTrace archives.",
    "file-tools": "Has the tools `read_file`, `write_file` and `edit_file`.",
    "shell-tool": "Has the tool `run_shell`.",
    "console-tools": "Has the tools `ask_user` and `confirm_user`.",
    "ui-host": "Makes the tools `elicit` and `confirm` of a UI host.",
    "http-tool": "Has the tool `http_fetch`.",
    "storage-tools": "Has the tools `storage_read` and `storage_write`.",
    "code-tools": "Has the tools `js_run` and `js_sandbox`.",
    "cells": "Runs cells.",
    "agents": "Runs agentic methods.",
    "agent-classes": "Runs a user's own `Agent` class, in Python.",
    "session": "Loads in-browser models and has the browser's tools.",
    "in-app": "Has a session for an app's own page, with options, advice and downloads.",
    # Asked for by a backend.
    IR_ONLY: "Has no compiler, and is sent every workflow as IR.",
    # Reports that a backend promises, and that every workflow case then checks.
    "event-ids": "Reports each event's run id, sequence number and time.",
    "call-ids": "Shows native calls and their results, with ids, in its messages.",
    "tool-context": "Reports the context that each tool gets.",
    "run-state": "Reports the state in a run's result.",
    "interruptions": "Reports whether the call that was running was told to stop.",
    # Differences by design, which a case names in `needs`.
    "provider": "Asks the scripted provider for its replies, over HTTP.",
    "real-tools": "Brings tools of its own, and reports their calls.",
    "ir-validation": "Validates raw IR as a compiler does.",
    "repair": "Repairs a reply that is not strict JSON.",
    "empty-reply-fails": "Ends the run on an empty reply, with no retry.",
    "repetition-guard": "Interrupts a stream that repeats itself.",
    "generation-defaults": "Has the web runtime's default generation parameters.",
    "scalar-results": "Fills a single output from a result that is no object.",
    "keyword-names": "Takes Python's keywords as names of workflows, inputs and exit outputs.",
    "tool-choice-errors": "Raises WorkflowValidationError when several tools fit an exec.",
    "typed-tools": "Derives a tool's schema from its signature, required parameters included.",
    "reply-limits": "Has Tracemark's limits for replies and its thresholds for loops.",
    "assistant-echo": "Repeats a refused reply as a message of the assistant.",
    "own-messages": "Words its errors and its feedback as Tracemark does.",
    "approval-shows-code": "Shows the source when dynamic code is to be approved.",
    "cell-extensions": "Has Tracemark's additions to the cell language.",
    "cell-limits": "Has Tracemark's fuel costs and limits for cells.",
}
# Features of users' own backends start with this, so that a mistyped one is still caught.
CUSTOM_PREFIX = "x-"


def feature_fault(names: Iterable[str]) -> str | None:
    """What is wrong with the first unknown name, or None if all are features."""
    for name in names:
        if name not in FEATURES and not name.startswith(CUSTOM_PREFIX):
            return f"unknown feature {name!r}; {did_you_mean(name, FEATURES)}"
    return None
