"""A simulation and conformance harness for agent runtimes."""

import lazy_loader

__version__ = "0.2.0"

# The names of `__init__.pyi` load on first use, so the pytest plugin and `--help` stay quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
