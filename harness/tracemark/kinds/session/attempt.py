"""From what a step does to the fields of its event."""

from collections.abc import Awaitable

from tracemark._support.values import JsonObject
from tracemark.errors import TracemarkError
from tracemark.kinds.session.driver import Cancelled, RefusedBeforeApproval
from tracemark.lab.page import BrowserGoneError


async def attempt(step: Awaitable[JsonObject | None]) -> JsonObject:
    """The step's fields with `ok`, or how the runtime refused it."""
    try:
        return {"ok": True} | (await step or {})
    except Cancelled:
        return {"ok": True, "cancelled": True}
    except BrowserGoneError:
        raise
    except RefusedBeforeApproval as error:
        return {"ok": False, "before_approval": True, "message": str(error)}
    except TracemarkError as error:
        return {"ok": False, "message": str(error)}
