"""Firefox, driven over WebDriver BiDi. Playwright drives only its own build of it."""

import json
import re
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

# It is to reach no other machine.
_OFFLINE = {
    "network.dns.disabled": True,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
}


@contextmanager
def open_firefox(profile):
    """A tab of a headless Firefox, whose profile lies in the folder `profile`."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need Firefox"
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _OFFLINE.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = (re.search(r"ws://\S+", line) for line in process.stderr)
            address = next(filter(None, said))[0]
            with connect(f"{address}/session", proxy=None, max_size=None) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    """The few methods of Playwright's `Page` that our tests use, with real clicks and keys."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        # A late answer to a failed test's command is passed over.
        while (answer := json.loads(self._socket.recv(timeout=60))).get("id") != number:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="complete")

    def reload(self):
        self._send("browsingContext.reload", context=self._context, wait="complete")

    def set_viewport_size(self, size):
        self._send("browsingContext.setViewport", context=self._context, viewport=size)

    def evaluate(self, expression):
        done = self._send(
            "script.evaluate",
            expression=f"(async () => JSON.stringify(await ({expression}) ?? null))()",
            target={"context": self._context},
            awaitPromise=True,
        )
        assert done["type"] == "success", done
        return json.loads(done["result"]["value"])

    def click(self, selector):
        element = f"document.querySelector({json.dumps(selector)})"
        self.evaluate(f"{element}.scrollIntoView({{block: 'center'}})")
        # Its first line: the middle of a link that wraps may lie beside the text.
        box = self.evaluate(f"{element}.getClientRects()[0]")
        x, y = int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        self._act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])

    def type(self, selector, text):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        keys = text.replace("\n", "\ue007")
        self._act("key", [{"type": t, "value": key} for key in keys for t in ("keyDown", "keyUp")])

    def _act(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])
