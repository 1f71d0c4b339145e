"""Suites in Chromium, with scripted replies or through WebLLM. docs/lab.md describes both."""

from tracemark._support.settings import Settings
from tracemark.backends.browser.backend import BrowserBackend, WebLLMBackend


def open_backend(settings: Settings) -> BrowserBackend:
    """The backend `browser`. Chromium starts on its first use."""
    return BrowserBackend(settings)


def open_webllm_backend(settings: Settings) -> WebLLMBackend:
    """The backend `webllm`. Its first use starts Chromium, and builds the model if need be."""
    return WebLLMBackend(settings)
