"""Cases that compile and run a workflow."""

from tracemark.errors import RUN_ERRORS
from tracemark.kinds.workflow.case import WorkflowCase
from tracemark.kinds.workflow.checks import check_lowering, check_refusal_cause
from tracemark.kinds.workflow.details import check_details
from tracemark.kinds.workflow.trace_consistency import check_trace_consistency
from tracemark.protocol.events import WorkflowEvent, event_fields
from tracemark.suite.case import Kind
from tracemark.suite.expect import Check

KIND = Kind(
    case=WorkflowCase,
    feature="workflows",
    events=event_fields(WorkflowEvent, without={"call"}),
    errors=RUN_ERRORS,
    checks=(
        Check(check_refusal_cause),
        Check(check_lowering),
        Check(check_details),
        Check(lambda case, run: check_trace_consistency(run.outcome, run.seen), needs_events=True),
    ),
    runner="tracemark.kinds.workflow.runner:workflow_runner",
)
