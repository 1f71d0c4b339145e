"""What the Python target refuses on top of the rules of the IR."""

import re
from keyword import iskeyword

from tracemark.ir.faults import Fault, Faults
from tracemark.ir.models import Workflow

_WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|-")


def python_faults(workflow: Workflow) -> Faults:
    """Each name of a valid workflow that a generated Python package could not have."""
    header = workflow.workflow
    package = _WORD_BREAK.sub("_", header.id).lower()
    if cause := _unusable(package):
        message = f"the workflow name {header.id!r} gives the package {package!r}, which {cause}"
        yield Fault("python.package-name", message, header, "id", hint="rename the workflow")
    for name, part, key in workflow.public_fields():
        if cause := _unusable(name):
            hint = "rename it: inputs and the outputs of exits become attributes"
            yield Fault("python.field-names", f"{name!r} {cause}", part, key, hint=hint)


def _unusable(name: str) -> str | None:
    if iskeyword(name):
        return "is a keyword of Python"
    return None if name.isidentifier() else "is no Python identifier"
