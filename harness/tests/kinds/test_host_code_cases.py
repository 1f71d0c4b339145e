"""The notation of cases with a user's own code."""

import pytest

from tracemark import parse_case
from tracemark.errors import InputError


@pytest.mark.parametrize("name", ["lokup", "verify_archive", ["io"]])
def test_only_an_error_can_be_raised(name):
    case = {
        "name": "x",
        "host_code": {},
        "workflow": 'workflow W { stage A { exec: user.confirm(message: "m") } }',
        "tools": {"ask": {"capability": "user.confirm", "always": {"$raise": name}}},
        "expect": {"error": "ToolInvocationError"},
    }
    with pytest.raises(InputError, match="knows no error"):
        parse_case(case)
