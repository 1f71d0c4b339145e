"""The steps that need the feature `in-app`."""

import asyncio
from typing import TYPE_CHECKING

from tracemark._support.files import read_bytes
from tracemark._support.values import JsonObject
from tracemark.kinds.session.app_steps import Configuration, Diagnose, Pretence
from tracemark.kinds.session.attempt import attempt
from tracemark.kinds.session.driver import Advice, AppDriver
from tracemark.kinds.session.probe_functions import OPEN_DEVICES
from tracemark.kinds.session.stated_sizes import states_only
from tracemark.lab.page import LabPage

if TYPE_CHECKING:
    from playwright.async_api import Download

# Every byte, so that it does not survive as text.
_ARCHIVE = bytes(range(256))


class AppSteps:
    """Each kind of step has a method of its name. `probe` is the page with the probe's module."""

    def __init__(self, probe: LabPage, driver: AppDriver) -> None:
        self._probe, self._driver = probe, driver

    async def configure(self, configuration: Configuration) -> None:
        """Open a session with options."""
        await self._driver.configure(configuration)

    async def pretend(self, pretence: Pretence) -> None:
        """Change what the page's browser seems to offer."""
        await self._probe.call("pretend", pretence.model_dump())

    async def inspect(self) -> JsonObject:
        """The runtime's description of the browser."""
        return await self._driver.inspect() | {"open_devices": await self._probe.get(OPEN_DEVICES)}

    async def advise(self, model: str) -> JsonObject:
        """Whether there is room for a model."""
        return advice_fields(await self._driver.advise(model))

    async def diagnose(self, step: Diagnose) -> JsonObject:
        """What the runtime makes of a load's error."""
        error = step.error * step.times
        fields = await self._driver.diagnose(error)
        return fields | {"shortened": len(str(fields["message"])) < len(error)}

    async def download(self, name: str) -> JsonObject:
        """Have the runtime save an archive, and look at the file that the browser gets."""
        page, downloads = self._probe.browser.page, asyncio.Queue["Download"]()

        def listen(download: "Download") -> None:
            downloads.put_nowait(download)

        offered = await self._driver.can_download()
        page.on("download", listen)
        try:
            fields = await attempt(self._driver.download(_ARCHIVE, name)) | {"offered": offered}
            if not fields["ok"]:
                return fields
            saved = await downloads.get()
        finally:
            page.remove_listener("download", listen)
        return fields | {
            "file": saved.suggested_filename,
            "intact": await saved.failure() is None and read_bytes(await saved.path()) == _ARCHIVE,
            "server_saw": bool(self._probe.server.requests),
        }


def advice_fields(advice: Advice) -> JsonObject:
    """The advice's own fields, and whether the sizes in its words are true."""
    is_true = states_only(advice.text, advice.sizes)
    return advice.fields | {"true_sizes": is_true, "message": advice.text}
