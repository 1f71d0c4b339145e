"""The frontends: `.nemo` source or a visual document to a validated workflow IR."""

from tracemark.dsl.compiler import compile_policies, compile_source
from tracemark.dsl.files import load_workflow
from tracemark.dsl.visual import compile_visual

__all__ = ["compile_policies", "compile_source", "compile_visual", "load_workflow"]
