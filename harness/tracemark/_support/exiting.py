"""A quick end of the process. Freeing every class and module is a sixth of a short command."""

import atexit
import gc
from functools import cache


def skip_last_collections() -> None:
    """Leave the objects that exist now to the operating system. Call it when the work is done."""
    gc.freeze()


@cache
def finalize_users_objects() -> None:
    """Call it before a user's code is imported, whose open files must be flushed at the exit."""
    atexit.register(gc.unfreeze)
