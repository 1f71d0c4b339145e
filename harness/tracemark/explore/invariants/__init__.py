"""A user's rules about every run of a workflow. Reading and checking them needs no solver."""

from tracemark.explore.invariants.checking import Breach, TraceCheck, check_trace
from tracemark.explore.invariants.loading import Invariant, load_invariants

__all__ = ["Breach", "Invariant", "TraceCheck", "check_trace", "load_invariants"]
