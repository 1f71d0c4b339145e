"""Finding Chromium and starting it with WebGPU."""

import os
import re
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracemark._support import cache
from tracemark.errors import SetupError
from tracemark.lab.snap import writable_profile

if TYPE_CHECKING:
    from playwright.async_api import BrowserContext, Page, Playwright

PROGRAM_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
WEBGPU_FLAGS = ("--enable-unsafe-webgpu",)
VULKAN_FLAGS = ("--use-angle=vulkan", "--enable-features=Vulkan", "--disable-vulkan-surface")
# Headless Chromium otherwise leaves the hardware unused. On Linux its default, OpenGL, needs X11.
HARDWARE_FLAGS = ("--enable-gpu", *(VULKAN_FLAGS if sys.platform == "linux" else ()))
# On Linux a driver reaches its GPU through one of these: DRM, NVIDIA, Tegra, Mali, and WSL's.
GPU_DEVICES = ("dri", "nvidia*", "nvhost*", "mali*", "dxg")
ADAPTER_SECONDS = 30.0
OFFLINE_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--no-proxy-server",  # A proxy would resolve names in the browser's place.
)
DESCRIBE_ADAPTER = """async (seconds) => {
  const adapter = await Promise.race([
    navigator.gpu?.requestAdapter({powerPreference: "high-performance"}),
    new Promise((giveUp) => setTimeout(giveUp, seconds * 1000)),
  ]);
  if (!adapter) return null;
  const {vendor, architecture, isFallbackAdapter} = adapter.info;
  return {vendor, architecture, software: Boolean(isFallbackAdapter ?? adapter.isFallbackAdapter)};
}"""

_without_hardware: set[Path] = set()


@dataclass(frozen=True)
class Adapter:
    """The WebGPU adapter that WebLLM gets."""

    vendor: str
    architecture: str
    software: bool

    def __str__(self) -> str:
        return f"{self.vendor} {self.architecture} ({'software' if self.software else 'hardware'})"


@dataclass(frozen=True)
class LabBrowser:
    """A running Chromium and its one page."""

    context: "BrowserContext"
    page: "Page"
    program: Path
    adapter: Adapter | None
    """None only with `need_webgpu=False`."""


def find_chromium(chromium: str | Path | None = None) -> Path | None:
    """The program that the argument or TRACEMARK_CHROMIUM names, else the first one on PATH."""
    if chosen := chromium or os.environ.get("TRACEMARK_CHROMIUM"):
        if found := shutil.which(chosen):
            return Path(found)
        raise SetupError(
            f"the chosen Chromium, {chosen}, is not a program",
            hint="correct TRACEMARK_CHROMIUM, or unset it to search PATH",
        )
    return next((Path(found) for name in PROGRAM_NAMES if (found := shutil.which(name))), None)


@asynccontextmanager
async def open_browser(
    url: str,
    *,
    chromium: str | Path | None = None,
    offline: bool = True,
    headless: bool = True,
    profile: Path | None = None,
    need_webgpu: bool = True,
) -> AsyncIterator[LabBrowser]:
    """Chromium with one page open at `url`, which is on loopback, since WebGPU needs that or TLS.

    Offline, it reaches no other host. `profile` is a folder that keeps downloaded models between
    runs; without it the browser starts empty. The page may be loaded twice, by a browser that looks
    for a hardware adapter and by one that settles for software.
    """
    try:
        from playwright.async_api import async_playwright
    except ImportError:
        raise SetupError(
            "the browser lab needs Playwright", hint="pip install 'tracemark[lab]'"
        ) from None
    program = find_chromium(chromium)
    async with AsyncExitStack() as outer:
        playwright = await outer.enter_async_context(async_playwright())
        program = program or _install_chromium(playwright)
        profile = outer.enter_context(writable_profile(program, profile))
        flags = [*WEBGPU_FLAGS, *(OFFLINE_FLAGS if offline else ())]
        launch = partial(_launch, playwright, program, url, headless, profile)
        if program not in _without_hardware and _may_have_gpu():
            async with AsyncExitStack() as stack:
                tried = None
                with suppress(SetupError):  # A bad driver can keep Chromium from starting.
                    tried = await stack.enter_async_context(launch([*flags, *HARDWARE_FLAGS]))
                if tried and tried.adapter and not tried.adapter.software:
                    yield tried
                    return
            # Sent to hardware that is not there, Chromium offers its software adapter unreliably.
            _without_hardware.add(program)
        async with launch(flags) as browser:
            if need_webgpu and not browser.adapter:
                raise SetupError(
                    f"{program} offers no WebGPU adapter, not even a software one",
                    hint="set TRACEMARK_CHROMIUM to a current Chromium or Chrome",
                )
            yield browser


def _may_have_gpu() -> bool:
    """Asking Chromium costs a start of its own, which a machine such as a CI runner is spared."""
    return sys.platform != "linux" or any(any(Path("/dev").glob(name)) for name in GPU_DEVICES)


@asynccontextmanager
async def _launch(
    playwright: "Playwright",
    program: Path,
    url: str,
    headless: bool,
    profile: Path | None,
    flags: list[str],
) -> AsyncIterator[LabBrowser]:
    from playwright.async_api import Error

    try:
        context = await playwright.chromium.launch_persistent_context(
            profile or "",
            executable_path=program,
            headless=headless,
            no_viewport=not headless,
            args=flags,
        )
    except Error as error:
        raise _start_failure(program, error.message) from None
    try:
        page = context.pages[0]
        try:
            await page.goto(url)
            described = await page.evaluate(DESCRIBE_ADAPTER, ADAPTER_SECONDS)
        except Error as error:
            raise SetupError(f"{program} cannot open {url}: {error.message}") from None
        yield LabBrowser(context, page, program, Adapter(**described) if described else None)
    finally:
        # Ctrl-C reaches Playwright's driver too, and closing then fails with a bare Exception.
        with suppress(Exception):
            await context.close()


def _start_failure(program: Path, message: str) -> SetupError:
    """Playwright's message has what Chromium printed, twice, after a page of arguments."""
    printed = list(dict.fromkeys(re.findall(r"\]\[err\] (.+)", message)))
    cause = "\n  ".join([message.partition("\n")[0], *printed[:10]])
    hint = "set TRACEMARK_CHROMIUM to a current Chromium or Chrome"
    if "shared libraries" in cause:
        hint = f"`{sys.executable} -m playwright install-deps chromium` installs its libraries"
    return SetupError(f"cannot start {program}: {cause}", hint=hint)


def _install_chromium(playwright: "Playwright") -> Path:
    program = Path(playwright.chromium.executable_path)
    if not program.exists():
        cache.run_step(
            "installing Chromium, since none is on PATH or in TRACEMARK_CHROMIUM",
            [sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"],
        )
    return program
