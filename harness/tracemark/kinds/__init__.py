"""The kinds of case. Each folder holds one: its record `KIND`, case model, runner and checks."""

from functools import cache
from importlib import import_module

from tracemark.suite.case import Kind

# The key that marks a case, and the name of its kind: that of its folder and of its jobs.
# The first four are workflow cases with more keys, and their jobs are workflow jobs.
KIND_BY_KEY = {
    "bundled": "bundled",
    "archive": "archive",
    "provider": "model_config",
    "host_code": "host_code",
    "workflow": "workflow",
    "agent": "agent",
    "cells": "cells",
    "session": "session",
    "prompt": "loop",
    "public_api": "public_api",
}


@cache
def load_kind(name: str) -> Kind:
    """The record of the kind `name`, which is imported when a suite first uses it."""
    kind: Kind = import_module(f"{__name__}.{name}").KIND
    return kind
