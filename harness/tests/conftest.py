import signal

import pytest

# A shell starts a background job with Ctrl-C ignored, and the processes that tests interrupt would
# inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def pytester(pytester, monkeypatch):
    """pytest within pytest would reset the signal handler by which wasmtime catches a trap."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:faulthandler")
    return pytester
