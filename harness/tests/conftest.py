import pytest


@pytest.fixture(autouse=True)
def inner_runs_keep_signal_handlers(request, monkeypatch):
    """pytest within pytest would reset the handler by which wasmtime catches a trap."""
    if "pytester" in request.fixturenames:
        request.getfixturevalue("pytester")
        monkeypatch.setenv("PYTEST_ADDOPTS", "-p no:faulthandler")
