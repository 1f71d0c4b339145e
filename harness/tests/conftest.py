import pytest


@pytest.fixture
def pytester(pytester, monkeypatch):
    """pytest within pytest would reset the signal handler by which wasmtime catches a trap."""
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:faulthandler")
    return pytester
