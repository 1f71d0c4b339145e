"""Cases that load models and use tools in a browser. Their backends need one, so none runs here."""

from tracemark.kinds.session.case import SessionCase, check_steps
from tracemark.kinds.session.steps import SESSION_EVENTS
from tracemark.suite.case import Kind
from tracemark.suite.expect import Check

KIND = Kind(
    case=SessionCase, feature="session", events=SESSION_EVENTS, checks=(Check(check_steps),)
)
