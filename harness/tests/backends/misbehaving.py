"""The reference over the protocol, except that the workflow's name can tell it to misbehave."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from tracemark.backends.reference import ReferenceBackend
from tracemark.backends.serve import serve
from tracemark.protocol.jobs import Outcome


def say(text):
    print(text if isinstance(text, str) else json.dumps(text), flush=True)


class Misbehaving(ReferenceBackend):
    def run(self, job, harness):
        name = job.body["source"].split()[1]
        print(f"log of {name}", file=sys.stderr, flush=True)
        if name == "Crash":
            os._exit(3)
        if name in ("Hang", "Orphan"):
            child = subprocess.Popen(["sleep", "600"])
            Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
            Path("pids.tmp").rename("pids")
            os._exit(4) if name == "Orphan" else time.sleep(600)
        if name == "Chatter":
            say("starting up")
        if name == "Huge":
            say("x" * 33 * 2**20)
        if name == "Unknown":
            say({"type": "done", "run": 1, "status": "fine"})
        if name == "Stale":
            say({"type": "tool", "run": 0, "tool": "fetch", "args": {}})
        if name == "Noisy":
            print("x" * 2**20, file=sys.stderr)
        while name == "Endless":
            harness.tool("nothing", {})
        if name == "Declines" and Path("decline").exists():
            return Outcome("unsupported", message="not today")
        if name == "Deep":
            say('{"type":"event","run":1,"event":{"kind":"x","a":' + "[" * 600 + "]" * 600 + "}}")
        if name == "Surrogate":
            harness.emit({"kind": "model_delta", "text": "\ud800"})
        return super().run(job, harness)


serve(Misbehaving(), sys.stdin.buffer, sys.stdout.buffer)
if Path("late").exists():
    say({"type": "tool", "run": 1, "tool": "fetch", "args": {}})
