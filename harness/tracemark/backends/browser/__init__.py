"""Suites in Chromium, with scripted replies or through WebLLM. docs/lab.md describes both."""

from tracemark._support.settings import Settings
from tracemark.backends.browser.backend import BrowserBackend, WebLLMBackend


def open_backend(settings: Settings) -> BrowserBackend:
    return BrowserBackend(settings)


def open_webllm_backend(settings: Settings) -> WebLLMBackend:
    return WebLLMBackend(settings)
