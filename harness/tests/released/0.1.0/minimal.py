"""A whole Tracemark backend for workflows of one model stage, with no retries and no checks.

tracemark test fixtures/backends --backend "cmd:python fixtures/backends/minimal.py"
"""

import json
import re
import sys
from typing import Any


def send(**message: Any) -> None:
    print(json.dumps(message), flush=True)


def run(number: int, job: dict[str, Any]) -> None:
    def event(kind: str, **fields: Any) -> None:
        send(type="event", run=number, event={"kind": kind, **fields})

    stages = re.findall(r"\bstage\s+(\w+)", job["source"])
    if len(stages) != 1:
        send(type="done", run=number, status="unsupported", message="one stage only")
        return
    event("run_started", entry=stages[0])
    event("stage_started", stage=stages[0])
    send(type="model", run=number, stage=stages[0])
    output = json.loads(json.loads(sys.stdin.readline())["text"])
    event("model_completed", stage=stages[0])
    event("stage_completed", stage=stages[0], output=output)
    event("run_completed", output=output)
    send(type="done", run=number, status="completed", output=output)


send(type="hello", protocol_version=1, name="minimal", version="1", features=["workflows"])
for line in sys.stdin:
    order = json.loads(line)
    run(order["run"], order["job"])
