"""`tracemark lab doctor`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, get_args

import typer

if TYPE_CHECKING:
    from tracemark._support.values import JsonObject
    from tracemark.lab.session import WebLLMSession


def doctor(
    matching: Annotated[
        str, typer.Argument(help="List the models with this text in their id.", show_default=False)
    ] = "",
    everything: Annotated[bool, typer.Option("--all", help="List every model.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the report as JSON.")] = False,
    delete: Annotated[
        str | None, typer.Option(metavar="ID", help="Delete this model's downloaded files.")
    ] = None,
    delete_all: Annotated[
        bool, typer.Option("--delete-all", help="Delete every model's downloaded files.")
    ] = False,
    profile: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The browser's profile. By default, that of the cache."),
    ] = None,
) -> None:
    """Show what the browser's device offers, and which models fit it. Nothing is downloaded."""
    import asyncio
    import json

    from tracemark._support.settings import load_settings
    from tracemark._support.values import printable
    from tracemark.errors import InputError, SetupError, did_you_mean
    from tracemark.lab.session import WebLLMSession, kept_profile

    async def examine() -> "JsonObject":
        chromium, kept = load_settings(Path.cwd()).chromium, profile or kept_profile()
        async with WebLLMSession(load=False, profile=kept, chromium=chromium) as session:
            if delete is not None or delete_all:
                await _delete(session, None if delete_all else delete)
            return await _report(session)

    report = asyncio.run(examine())
    listed = [model for model in report["models"] if matching.lower() in model["model"].lower()]
    if not listed:
        hint = did_you_mean(matching, (model["model"] for model in report["models"]))
        raise InputError(f"no model's id holds {matching!r}", hint=hint)
    if as_json:
        print(json.dumps(report | {"models": listed}, indent=2))
    else:
        if not (matching or everything):
            listed = [m for m in listed if m["cached"] or m["category"] == "recommended"]
        print(printable("\n".join(_lines(report, listed))))
    if report["device"]["adapter"] is None:
        raise SetupError(
            "the browser offers no WebGPU adapter, so no model can run",
            hint="set TRACEMARK_CHROMIUM to a current Chromium or Chrome",
        )


async def _delete(session: "WebLLMSession", model: str | None) -> None:
    from tracemark.errors import InputError, SetupError, did_you_mean

    if session.page.profile is None:
        raise SetupError("nothing can be deleted while another run uses the browser's profile")
    if model is not None:
        if model not in (catalog := await session.catalog()):
            raise InputError(f"unknown model {model!r}", hint=did_you_mean(model, catalog))
        await session.delete(model)
        typer.echo(f"deleted: {model}", err=True)
        return
    sweep = await session.delete_all()
    typer.echo(f"deleted: {', '.join(sweep.deleted) or 'nothing'}", err=True)
    if sweep.failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in sweep.failures.items())
        raise SetupError(f"these models could not be deleted:{causes}")


async def _report(session: "WebLLMSession") -> "JsonObject":
    from dataclasses import asdict

    from tracemark.lab.devices import FitClass, default_model

    device, classes = await session.device(), get_args(FitClass)
    fits = sorted(await session.fits(), key=lambda f: (classes.index(f.category), f.vram_mb or 0))
    return {
        "chromium": str(session.page.browser.program),
        "device": asdict(device),
        "default_model": default_model((await session.catalog()).values(), device),
        "classes": {name: sum(fit.category == name for fit in fits) for name in classes},
        "models": [fit._asdict() for fit in fits],
    }


def _lines(report: "JsonObject", listed: "list[JsonObject]") -> Iterator[str]:
    device = report["device"]
    kind = "software" if device["software"] else "hardware"
    facts = {
        "Chromium": report["chromium"],
        "WebGPU adapter": f"{device['adapter']} ({kind})" if device["adapter"] else "none",
        "shader-f16": "yes" if "shader-f16" in device["features"] else "no",
        "Storage buffer": f"{device['max_buffer_bytes'] // 2**20} MB",
        "Free storage": f"{device['free_storage_bytes'] // 2**20} MB",
        "Default model": report["default_model"],
    }
    yield from (f"{name:<16} {value}" for name, value in facts.items())
    yield ""
    yield from (f"{name:<16} {count:>3}" for name, count in report["classes"].items())
    yield ""
    width = max((len(model["model"]) for model in listed), default=0)
    for model in listed:
        size = f"{model['vram_mb']:.0f} MB" if model["vram_mb"] else ""
        reason = model["reason"] + "; cached" * model["cached"]
        yield f"{model['model']:<{width}}  {size:>8}  {model['category']:<15}  {reason}"
    if len(listed) < len(report["models"]):
        yield f"\n{len(listed)} of {len(report['models'])} models; --all lists every one."
    yield "A class is advice: any model can be tried."
