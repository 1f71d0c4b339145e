"""The kinds of case, each told by one key. A kind is imported when a suite first uses it."""

from functools import cache
from pkgutil import resolve_name

from tracemark.suite.case import Case

KINDS = {
    "workflow": "tracemark.kinds.workflow.case:WorkflowCase",
    "agent": "tracemark.kinds.agent.case:AgentCase",
    "cells": "tracemark.kinds.cells.case:CellCase",
    "session": "tracemark.kinds.session.case:SessionCase",
}


@cache
def case_class(kind: str) -> type[Case]:
    found: type[Case] = resolve_name(KINDS[kind])
    return found
