"""The two kinds of case fail when they should, and refuse what could never fail."""

import shlex
import sys

import pytest
import wasmtime
from support import ROOT

from tracemark import InputError, load_suite, open_backend, parse_case, run_case
from tracemark._support.settings import Settings
from tracemark.cells.compiled import PACKAGED_WASM
from tracemark.suite.patterns import pattern_fault

AGENT = {"agent": {"methods": {"f": {}}, "agentic": {"go": {}}}}
DONE = {"go": ["return_result(1)"]}
ONE = {"code": "1", "value": 1}


def absent(kind="tool_call_started", **fields):
    return {"expect": {"absent": [{"kind": kind, **fields}]}}


@pytest.mark.parametrize(
    ("case", "summary"),
    [
        ({"cells": ["nowhere", ONE]}, "cell_completed[0]"),
        ({"cells": [{"code": "print(1); 1 / 0", "prints": ["1"]}]}, "cell_completed[0]"),
        ({"cells": [{"code": "return_result(1)", "value": 1}]}, "cell_completed[0]"),
        ({"cells": [{"code": "true", "value": 1}]}, "cell_completed[0]"),
        ({"cells": [{"code": "1", "value": None}]}, "cell_completed[0]"),
        ({"cells": [{"code": "print(1)", "prints": []}]}, "cell_completed[0]"),
        ({"cells": [{"code": "1", "fuel_used": 1000}]}, "cell_completed[0]"),
        ({"cells": [{"code": "x", "message_contains": "zero"}]}, "cell_completed[0]"),
        ({"cells": [{"code": "x", "position": {"line": 1, "column": 2}}]}, "cell_completed[0]"),
        ({"cells": [{"code": "self.f()", "kind": "error"}], "tools": {"f": {}}}, "ran out"),
        ({"cells": [ONE], "tools": {"f": {"results": [{"value": 1}]}}}, "not used up"),
        (
            {
                "cells": ["self.f(1)"],
                "tools": {"f": {"always": 1}},
                "expect": {"calls": [{"tool": "f", "args": []}]},
            },
            "calls[0]",
        ),
        (AGENT | {"model": DONE, "expect": {"output": 2}}, "output"),
        (
            AGENT
            | {"model": {"go": ["self.f()", *DONE["go"]]}, "tools": {"f": {"always": 1}}}
            | absent(tool="f", capability=None, args={}, stage="go"),
            "absent",
        ),
        (AGENT | {"model": {"go": ["1"]}, "expect": {"error": "DriverError"}}, "ran out"),
        (AGENT | {"model": {"go": DONE["go"] * 2}, "expect": {"output": 1}}, "not used up"),
        (AGENT | {"model": {"go": ["self.f()", *DONE["go"]]}, "expect": {"output": 1}}, "ran out"),
        (AGENT | {"model": DONE, "expect": {"requests": [{"omits": ["self.f"]}]}}, "omits"),
    ],
)
def test_a_wrong_case_fails(case, summary):
    result = run_case(parse_case({"name": "c", **case}))
    assert result.verdict == "fail"
    assert summary in result.fails[0]


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ({"cells": ["1"]}, "expects nothing"),
        ({"cells": ["1"], "expect": {"events": []}}, "expects nothing"),
        ({"cells": [ONE | {"kind": "error"}]}, "has no `value`"),
        ({"cells": [{"code": "1", "kind": "result", "message_contains": "x"}]}, "no message"),
        ({"cells": [ONE], "expect": {"absent": ["field_red"]}}, "unknown event kind"),
        ({"cells": [ONE | {"code": [{"text": "xx", "times": 2**23}]}]}, "limit"),
        (AGENT | {"expect": {"error": "Driver"}}, "did you mean 'DriverError'"),
        ({"cells": [ONE], "tools": {"fn": {}}} | absent(tool="fnn"), "did you mean 'fn'"),
        ({"cells": [ONE]} | absent(args={"a": 1}), "no event can have args"),
        ({"cells": [ONE]} | absent("cell_completed", outcome="eror"), "did you mean 'error'"),
        (AGENT | absent(tool="g"), 'no event can have tool "g"'),
        (AGENT | absent(args={"a": 1}), "no event can have args"),
        (AGENT | absent(capability="fs.writ"), "did you mean 'fs.write'"),
        (AGENT | absent("field_read", field="x"), 'no event can have field "x"'),
        (
            {
                "agent": AGENT["agent"] | {"methods": {"f": {"params": {"a": {"type": "strng"}}}}},
                "expect": {"calls": []},
            },
            "not a valid JSON Schema",
        ),
        (AGENT | {"expect": {"path": []}}, "unknown key 'path'"),
        (AGENT | {"model": {"f": []}, "expect": {"output": 1}}, "no agentic method 'f'"),
        (AGENT | {"tools": {"g": {}}, "expect": {"output": 1}}, "no plain method 'g'"),
        ({"agent": {"agentic": {"__init__": {}}}, "expect": {"output": 1}}, "pattern"),
        ({"agent": {"fields": {"go": 1}, "agentic": {"go": {}}}, "expect": {"output": 1}}, "taken"),
    ],
)
def test_a_malformed_case_is_refused(case, cause):
    with pytest.raises(InputError, match=cause):
        parse_case({"name": "c", **case})


def test_a_failure_points_at_its_cell(tmp_path):
    file = tmp_path / "a.suite.yaml"
    file.write_text("cases:\n- name: c\n  cells:\n  - '1'\n  - {code: '2', value: 3}\n")
    assert run_case(load_suite(file)[0]).explain().startswith(f"{file}:5:")


@pytest.mark.parametrize("name", ["agents", "agents-policies", "cells-host"])
def test_the_protocol_carries_the_same_declared_events(name, served):
    for case in load_suite(ROOT / "conformance" / f"{name}.suite.yaml"):
        here, there = run_case(case), run_case(case, served)
        assert (there.verdict, there.events) == ("pass", here.events)
        for event in here.events:
            assert pattern_fault(event, case.kind.events) is None


@pytest.fixture(scope="module")
def served():
    backend = open_backend(f"cmd:{shlex.quote(sys.executable)} -m tracemark.backends.serve")
    yield backend
    backend.close()


@pytest.mark.parametrize(
    ("body", "error"), [("unreachable", "CellVMError"), ("(loop br 0)", "CellVMTimeoutError")]
)
def test_a_trap_or_a_hang_fails_its_case(tmp_path, body, error):
    wasm = tmp_path / "broken.wasm"
    wasm.write_bytes(
        wasmtime.wat2wasm(f"""(module (memory (export "memory") 1)
            (func (export "ooa_alloc") (param i32) (result i32) i32.const 0)
            (func (export "ooa_reset"))
            (func (export "ooa_run_cell") (param i32 i32 i64) (result i32) {body} i32.const 0))""")
    )
    backend = open_backend("reference", Settings(cell_vm=wasm, timeout=0.05))
    assert "broken.wasm" in backend.start().version
    for case in (
        {"cells": [{"code": "1", "kind": "error"}]},
        AGENT | {"model": DONE, "expect": {"output": 1}},
    ):
        result = run_case(parse_case({"name": "c", **case}), backend)
        assert (result.verdict, result.outcome.error) == ("fail", error)
    ours = parse_case({"name": "c", "needs": ["cell-extensions"], "cells": [ONE]})
    assert run_case(ours, backend).verdict == "unsupported"


def test_our_own_wasm_keeps_its_features_when_given_by_path():
    info = open_backend("reference", Settings(cell_vm=PACKAGED_WASM)).start()
    assert {"cell-extensions", "cell-limits"} <= info.features
