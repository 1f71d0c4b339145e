import pytest


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    """An empty project, as the working folder."""
    (tmp_path / "pyproject.toml").touch()
    monkeypatch.chdir(tmp_path)
    return tmp_path
