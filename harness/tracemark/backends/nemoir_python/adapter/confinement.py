"""Keeps a runtime from the network, other programs and the disk, beyond what a job allows."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_NETWORK = frozenset({"socket.connect", "socket.sendto", "socket.getaddrinfo"})
_FILES = frozenset({"os.mkdir", "os.remove", "os.rename", "os.rmdir"})
_OTHERS = frozenset({"socket.gethostbyname", "os.system", "os.exec", "os.posix_spawn", "os.fork"})
_WATCHED = _NETWORK | _FILES | _OTHERS | {"subprocess.Popen"}
_WRITING = os.O_WRONLY | os.O_RDWR
# These choose a runtime's provider, keys and proxy. No verdict may hang on the user's.
_PREFIXES = ("NEMOIR_", "OPENAI_", "LITELLM_")


@dataclass
class _Allowed:
    folder: str | None = None
    port: int | None = None
    command: str | None = None


#: What the current job may write to, connect to on 127.0.0.1, and run in a shell.
allowed = _Allowed()


def confine() -> None:
    """For the rest of the process. It stops mistakes, and is no sandbox for a hostile runtime."""
    set_variables({})
    # No case uses TLS, and each new HTTP client would load a whole bundle of certificates.
    os.environ.pop("SSL_CERT_FILE", None)
    os.environ["SSL_CERT_DIR"] = os.devnull
    sys.addaudithook(_refuse)


def set_variables(variables: Mapping[str, str]) -> None:
    """Of the variables that choose a provider, leave only these."""
    for name in list(os.environ):
        if name.startswith(_PREFIXES) or name.upper().endswith("_PROXY"):
            del os.environ[name]
    # LiteLLM would fetch a price list, and read a `.env` file.
    os.environ.update(variables, LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")


def _refuse(event: str, args: tuple[Any, ...]) -> None:
    is_watched = event in _WATCHED or (event == "open" and args[2] & _WRITING)
    if is_watched and not _is_allowed(event, args):
        raise PermissionError(f"a case may not reach the host ({event})")


def _is_allowed(event: str, args: tuple[Any, ...]) -> bool:
    if event in _NETWORK:
        address = args[:2] if event == "socket.getaddrinfo" else args[1]
        return address in (("127.0.0.1", allowed.port), (b"127.0.0.1", allowed.port))
    if event == "subprocess.Popen":
        return list(args[1]) == ["/bin/sh", "-c", allowed.command]
    if event in _OTHERS or allowed.folder is None:
        return False
    paths = args[:2] if event == "os.rename" else args[:1]
    return all(Path(os.path.realpath(str(path))).is_relative_to(allowed.folder) for path in paths)
