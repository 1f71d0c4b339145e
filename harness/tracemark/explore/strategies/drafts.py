"""A draft: the plain data that a generated case is made from, and that shrinking edits.

A draft is looser than a case. A value that no longer fits its workflow is replaced, and where the
drafted answers run out a plain, valid one is given. So any part can be removed, and what is left
still makes a case.
"""

from typing import TypedDict

from tracemark._support.values import Json, JsonObject


class AnswerDraft(TypedDict, total=False):
    """The inputs, a reply, a call or a result: valid `values`, and how to corrupt them."""

    values: JsonObject
    corruption: str
    # A reply that makes calls, and the capability of such a call.
    calls: "list[AnswerDraft]"
    capability: str


class Draft(TypedDict, total=False):
    """It has one of `workflow`, `source` and `cells`, and the keys that go with that one."""

    workflow: str
    inputs: AnswerDraft
    options: JsonObject
    defaults: JsonObject
    adapters: JsonObject
    # By stage, the replies of its model or the results of its tool.
    stages: dict[str, list[AnswerDraft]]
    verdicts: dict[str, list[bool]]
    # The corruption of each confirmation's answer, and the results of the other calls.
    approvals: list[str]
    results: list[JsonObject]
    # The type of a parameter that a second tool of the first capability has.
    spare_tool: str
    no_confirm_tool: bool
    # The number of calls before the one that is cancelled.
    cancel: int

    source: str

    cells: list[str]
    variables: JsonObject
    fields: JsonObject
    tools: dict[str, dict[str, Json]]
