"""The report of `tracemark lab doctor`: the device, and how each model fits it."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from tracemark.errors import InputError, SetupError, did_you_mean
from tracemark.lab.devices import FIT_CLASSES, MB, Device, Fit, default_model
from tracemark.lab.session import WebLLMSession, kept_profile


@dataclass(frozen=True)
class DeviceReport:
    """`fits` has every model, the best first."""

    chromium: Path
    device: Device
    default_model: str
    fits: list[Fit]

    def matching(self, text: str) -> list[Fit]:
        """The models with `text` in their id. Raises `InputError` if there is none."""
        if found := [fit for fit in self.fits if text.lower() in fit.model.lower()]:
            return found
        hint = did_you_mean(text, (fit.model for fit in self.fits))
        raise InputError(f"no model's id holds {text!r}", hint=hint)

    def notable(self) -> list[Fit]:
        """The models that are recommended or cached."""
        return [fit for fit in self.fits if fit.cached or fit.category == "recommended"]

    def as_json(self, listed: list[Fit]) -> dict[str, object]:
        """The report for programs, with the models in `listed`."""
        return {
            "chromium": str(self.chromium),
            "device": asdict(self.device),
            "default_model": self.default_model,
            "classes": self._counts(),
            "models": [fit._asdict() for fit in listed],
        }

    def lines(self, listed: list[Fit]) -> Iterator[str]:
        """The report for people, with the models in `listed`."""
        device = self.device
        kind = "software" if device.software else "hardware"
        facts = {
            "Chromium": self.chromium,
            "WebGPU adapter": f"{device.adapter} ({kind})" if device.adapter else "none",
            "shader-f16": "yes" if "shader-f16" in device.features else "no",
            "Storage buffer": f"{device.max_buffer_bytes // MB} MB",
            "Free storage": f"{device.free_storage_bytes // MB} MB",
            "Default model": self.default_model,
        }
        yield from (f"{name:<16} {value}" for name, value in facts.items())
        yield ""
        yield from (f"{name:<16} {count:>3}" for name, count in self._counts().items())
        yield ""
        width = max((len(fit.model) for fit in listed), default=0)
        for fit in listed:
            size = f"{fit.vram_mb:.0f} MB" if fit.vram_mb else ""
            reason = fit.reason + "; cached" * fit.cached
            yield f"{fit.model:<{width}}  {size:>8}  {fit.category:<15}  {reason}"
        if len(listed) < len(self.fits):
            yield f"\n{len(listed)} of {len(self.fits)} models; --all lists every one."
        yield "A class is advice: any model can be tried."

    def _counts(self) -> dict[str, int]:
        return {name: sum(fit.category == name for fit in self.fits) for name in FIT_CLASSES}


async def examine(
    chromium: str | Path | None, profile: Path | None, *, delete: str | None, delete_all: bool
) -> DeviceReport:
    """Open a browser on `profile`, delete the models that are asked for, and report."""
    profile = profile or kept_profile()
    async with WebLLMSession(load=False, profile=profile, chromium=chromium) as session:
        if delete is not None or delete_all:
            await _delete(session, None if delete_all else delete)
        device, fits = await session.device(), await session.fits()
        fits.sort(key=lambda fit: (FIT_CLASSES.index(fit.category), fit.vram_mb or 0))
        default = default_model(await session.catalog(), device)
        return DeviceReport(session.page.browser.program, device, default, fits)


async def _delete(session: WebLLMSession, model: str | None) -> None:
    if session.page.profile is None:
        raise SetupError("nothing can be deleted while another run uses the browser's profile")
    if model is not None:
        if model not in (catalog := await session.catalog()):
            cause = f"{model!r} is no model that the browser downloads"
            raise InputError(cause, hint=did_you_mean(model, catalog))
        await session.delete(model)
        print(f"deleted: {model}", file=sys.stderr)
        return
    deleted, failures = await session.delete_all()
    print(f"deleted: {', '.join(deleted) or 'nothing'}", file=sys.stderr)
    if failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in failures.items())
        raise SetupError(f"these models could not be deleted:{causes}")
