"""What an app under test needs of Tracemark. docs/apps.md describes it.

It imports the standard library alone, so it also runs in an environment that has no Tracemark.
"""

from tracemark_app.app import App, Unsupported
from tracemark_app.declaration import declare

__all__ = ["App", "Unsupported", "declare"]
