"""NemoTrace: the recorder's configuration for a job, and the runtime's report on an archive."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import Any

import nemoir_runtime as runtime

from .link import Fields

# A vault's key takes 600,000 rounds, and a case opens many copies of one vault.
vars(hashlib)["pbkdf2_hmac"] = lru_cache(maxsize=8)(hashlib.pbkdf2_hmac)
_REPORTED: tuple[str, ...] = ("ok", "content_identity", "errors", "warnings")
_REPORTED += ("integrity", "structural", "semantic", "replayability")


def trace_config(recording: Fields) -> Any:
    """Only what the job sets, so that the runtime's own defaults are judged."""
    annotations = recording["annotations"]
    settings = {
        "profile": recording["profile"] != "audit" and recording["profile"],
        "vault_passphrase": recording["vault_passphrase"],
        "vault_capture": (flags := recording["vault_capture"]) and runtime.VaultCapture(**flags),
        "secrets": tuple(recording["secrets"]),
        "approved_metrics": frozenset(recording["approved_metrics"]),
        "path_aliases": recording["path_aliases"],
        "safe_path_aliases": frozenset(recording["safe_path_aliases"]),
        "on_stage_completed": annotations and (lambda visit: annotations.get(visit["stage_id"])),
    }
    return runtime.TraceConfig(Path(recording["file"]), **{k: v for k, v in settings.items() if v})


async def examine(job: Fields) -> Fields:
    """Verify the job's archive, or with a passphrase replay it."""
    file, report = Path(job["file"]), {}
    outputs: list[object] = []

    async def note(event: Any) -> None:
        if event.kind == "stage_completed":
            outputs.append(event.output)

    if job["passphrase"] is None:
        verified = runtime.verify_archive(file)
    else:
        replay = await runtime.replay_trace(file, job["passphrase"], event_sink=note)
        verified = replay.verification
        report = {
            "matched": replay.matched,
            "divergences": replay.divergences,
            "steps": replay.steps,
            "status": replay.replayed_status,
            "outputs": outputs,
        }
    return report | {name: getattr(verified, name) for name in _REPORTED}
