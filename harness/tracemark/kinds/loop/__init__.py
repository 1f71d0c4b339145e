"""Cases for any agent loop: a prompt, tools and replies, with no workflow."""

from tracemark.kinds.loop.account import account_of
from tracemark.kinds.loop.case import LoopCase
from tracemark.kinds.loop.checks import check_approvals
from tracemark.suite.case import Kind
from tracemark.suite.expect import Check

KIND = Kind(
    case=LoopCase,
    feature="loops",
    events={},
    checks=(Check(lambda case, run: check_approvals(run)),),
    runner="tracemark.kinds.loop.runner:loop_runner",
    account=account_of,
)
